package bind

import (
	"fmt"

	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// The comparisons of a KPI follow the rules of a filter: a constant is read as the type of
// what it is compared with, and a day, month, quarter or year stands for all of it.

// compare binds "a op b".
func (f *formulaBinder) compare(a *rel.Expr, op rel.Op, b *rel.Expr) (*rel.Expr, error) {
	if a.Op == rel.Literal {
		a, op, b = b, op.Mirrored(), a
	}
	if err := checkTimesOfDay(a, b); err != nil {
		return nil, err
	}
	field, ok := asField(a)
	// Texts have an order, but that of a column which may be meant as numbers or dates would mislead.
	ordersText := ok && field.Column.Type == table.String && !op.IsEquality() && b.IsText() &&
		len(field.Column.Doubts) == 0
	if ok && b.Op == rel.Literal && !ordersText {
		condition, err := f.scope.Calendar.Compare(field, string(op), constantFor(field, b))
		return conditionOn(a, condition, err)
	}
	if b.IsNull() {
		_, err := plan.Typed(b.Value, table.String)
		return nil, err
	}
	if err := checkComparable(a, string(op), b); err != nil {
		return nil, err
	}
	if a.Type.Kind.IsDate() && b.Type.Kind.IsDate() && a.Type.Kind != b.Type.Kind { // a day stands for the whole day
		a, b = wholeDay(a), wholeDay(b)
	}
	return rel.New(op, a, b), nil
}

// checkTimesOfDay refuses to compare a time of day with a value that has one in some rows only.
func checkTimesOfDay(a, b *rel.Expr) error {
	if b.Type.SomeDays {
		a, b = b, a
	}
	isInstant := b.IsText() && len(b.Value.String()) > len(rel.DayShape)
	if a.Type.SomeDays && (b.Type.Kind == rel.Timestamp || isInstant) {
		return fmt.Errorf("%s gives a day in some rows and a timestamp in others, "+
			"so it cannot be compared with a time of day. "+
			"Put date(...) around it to compare days, or datetime(...) to take a day for its midnight.", a)
	}
	return nil
}

// constantFor returns the value of a literal.
// Beside text, TRUE is the word: a file's true and false are stored as they are spelled.
func constantFor(field plan.Field, literal *rel.Expr) table.Value {
	if literal.Type.Kind == rel.Boolean && field.Column.Type == table.String {
		return table.Text(literal.Text)
	}
	return literal.Value
}

func wholeDay(date *rel.Expr) *rel.Expr {
	if date.Type.Kind == rel.Day {
		return date
	}
	return rel.NewCall("date", date)
}

// asField describes an expression as a field, so that the rules of filters apply to it.
// It reports false where they do not.
func asField(e *rel.Expr) (plan.Field, bool) {
	column := e.Ref.Column()
	switch kind := e.Type.Kind; {
	case kind == rel.Unknown || kind == rel.Null && column != nil || e.Op == rel.Literal:
		return plan.Field{}, false
	case column != nil:
	case kind.IsDate():
		column = &table.Column{Name: e.String(), Type: table.Date, Timed: kind == rel.Timestamp}
	case kind.IsNumber():
		column = &table.Column{Name: e.String(), Type: table.Number}
	}
	return plan.Field{Column: column}, column != nil
}

// conditionOn translates a condition on the field that stands for subject.
func conditionOn(subject *rel.Expr, condition plan.Expr, err error) (*rel.Expr, error) {
	if err != nil {
		return nil, err
	}
	return translator{field: func(plan.Field) *rel.Expr { return subject }}.expr(condition), nil
}

// checkComparable refuses a number beside a text or a date, which SQLite orders by no sensible rule.
func checkComparable(a *rel.Expr, op string, b *rel.Expr) error {
	mismatched := func(x, y *rel.Expr) bool {
		return x.Type.Kind.IsNumber() && isTextOrDate(y) ||
			x.Type.Kind.IsDate() && y.Op == rel.Column && y.Type.Kind == rel.Text
	}
	if mismatched(a, b) || mismatched(b, a) {
		return fmt.Errorf("The two sides of %s cannot be compared: %s and %s.", op, describe(a), describe(b))
	}
	return nil
}

func (f *formulaBinder) between(e *rel.Expr) (*rel.Expr, error) {
	low, err := f.compare(e.Args[0], rel.GreaterOrEqual, e.Args[1])
	if err != nil {
		return nil, err
	}
	high, err := f.compare(e.Args[0], rel.LessOrEqual, e.Args[2])
	if err != nil {
		return nil, err
	}
	if e.Negated {
		return rel.Negation(rel.All(low, high)), nil
	}
	return rel.All(low, high), nil
}

// among binds IN with a list.
func (f *formulaBinder) among(e *rel.Expr) (*rel.Expr, error) {
	subject, members := e.Args[0], e.Args[1:]
	field, allConstant := asField(subject)
	var values []table.Value
	for _, member := range members {
		if err := checkTimesOfDay(subject, member); err != nil {
			return nil, err
		}
		allConstant = allConstant && member.Op == rel.Literal
		if allConstant {
			values = append(values, constantFor(field, member))
		}
	}
	switch {
	case allConstant && e.Negated:
		condition, err := f.scope.Calendar.NotIn(field, values)
		return conditionOn(subject, condition, err)
	case allConstant:
		condition, err := f.scope.Calendar.In(field, values)
		return conditionOn(subject, condition, err)
	}
	for _, member := range members {
		if _, err := f.compare(subject, rel.Equal, member); err != nil {
			return nil, err
		}
	}
	return e, nil
}
