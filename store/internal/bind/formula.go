package bind

import (
	"errors"
	"fmt"
	"slices"

	"reckon/guard"
	"reckon/store/internal/config"
	"reckon/store/internal/parse"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// maxParts bounds an expression once the KPIs and the operands that it repeats are written out.
const maxParts = 500_000

// A level says what an expression is worked out for.
type level int

const (
	ofRow   level = iota // in where and inside an aggregate, a name is a column
	ofGroup              // around the aggregates, a name is another KPI
)

// A formulaBinder binds the value and the where of one KPI, or an expression that shapes a dataset. They are
// SQLite's expressions, except that division keeps its fraction, a sum over no rows is 0,
// and what would silently mean something else is refused.
type formulaBinder struct {
	*resolver
	kpi     config.KPI
	forRows bool // it binds an expression that shapes a dataset
	reads   []Read
}

// withSQL names the kind of definition that can do what an expression cannot.
func (f *formulaBinder) withSQL() string {
	if f.forRows {
		return "a sql dataset"
	}
	return "a sql KPI"
}

func (f *formulaBinder) where(text string) (*rel.Expr, error) {
	condition, err := f.read(text, ofRow)
	if err == nil {
		err = checkCondition(condition)
	}
	if err != nil {
		return nil, err
	}
	return condition, f.check(countWhere(condition))
}

func (f *formulaBinder) value(text string) (*rel.Expr, error) {
	value, err := f.read(text, ofGroup)
	if err != nil {
		return nil, err
	}
	if !readsRows(value) {
		return nil, errors.New("A value needs an aggregate, such as sum(revenue) or count(*).")
	}
	return value, f.check(value)
}

// check has the engine check a value: the number of each function's arguments, and whether it has an equal on Trino.
func (f *formulaBinder) check(value *rel.Expr) error {
	q := &rel.Query{}
	if f.kpi.From != "" {
		q.From = f.joiner.query.From
	}
	q.Select("value", rel.Rewrite(value, func(e *rel.Expr) *rel.Expr {
		if f.isTerm(e) { // which is checked already
			return nullOf(e.Type.Kind)
		}
		return nil
	}))
	return f.Check(q)
}

func (f *formulaBinder) read(text string, at level) (*rel.Expr, error) {
	parsed, err := parse.Formula(text, func(name string) bool {
		_, isKPI := f.Config.Definition(name)
		_, err := f.scope.Dataset.Column(name)
		return isKPI || err == nil
	})
	if err != nil {
		return nil, err
	}
	return f.expr(parsed, at)
}

// expr binds a parsed expression, which it may change, and returns what stands in its place.
func (f *formulaBinder) expr(e *rel.Expr, at level) (*rel.Expr, error) {
	if e.Op == rel.Column {
		return f.name(e, at)
	}
	e = new(*e) // the result may hold e, and will be written over the original
	if err := f.checkForm(e, at); err != nil {
		return nil, err
	}
	if e.IsAggregate() {
		at = ofRow
	}
	children := e.Children()
	for i, child := range children {
		bound, err := f.expr(child, at)
		_, unknown := errors.AsType[*table.UnknownError](err)
		if unknown && i > 0 && child.Op == rel.Column && e.Op.IsCondition() && isTextOrDate(children[0]) {
			return nil, fmt.Errorf("%w If that is a value, put it in single quotes.", err)
		} else if err != nil {
			return nil, err
		}
		*child = *bound
	}
	if e.Query != nil {
		if err := f.subquery(e.Query); err != nil {
			return nil, err
		}
	}
	if e.Op == rel.Divide {
		e.Op = rel.Ratio
	}
	e.Infer(guard.SQLite)
	bound, err := f.typed(e)
	if err != nil {
		return nil, err
	}
	return bound, f.checkSize(bound)
}

func dottedName(column *rel.Expr) string {
	if column.Table == "" {
		return column.Name
	}
	return column.Table + "." + column.Name
}

func (f *formulaBinder) name(e *rel.Expr, at level) (*rel.Expr, error) {
	name := dottedName(e)
	if at == ofRow {
		field, err := f.scope.Field(name)
		f.noteField(field)
		if err == nil {
			return f.column(field), nil
		} else if asTruth(e) {
			return e, nil
		}
		return nil, err
	}
	if _, isKPI := f.Config.Definition(name); !isKPI && asTruth(e) {
		return e, nil
	}
	other, err := f.find(name, f.kpi)
	if err != nil {
		return nil, err
	}
	if f.standsApart(other) {
		return f.apart(other)
	}
	return f.resolver.value(other)
}

// checkForm refuses what is not a value of one row or one group.
func (f *formulaBinder) checkForm(e *rel.Expr, at level) error {
	switch function := e.Function(); {
	case f.forRows && (e.Op == rel.Param || e.Op == rel.Other):
		return fmt.Errorf("%s cannot be used here. Write the value itself, or a sql dataset.", e)
	case e.Op == rel.Param || e.Op == rel.Other:
		return fmt.Errorf("A KPI with value cannot use %s. For parameters, write a sql KPI.", e)
	case f.forRows && e.Op == rel.Subtract && bareDate.MatchString(e.Text):
		return fmt.Errorf(`%s would be worked out as a subtraction. `+
			`A date takes single quotes, which YAML keeps only inside double ones: "'%[1]s'".`, e.Text)
	case e.Op != rel.Call:
	case !function.InSQLite:
		text := fmt.Sprintf("SQLite has no function %.40q.", e.Name)
		if near := (&table.UnknownError{Name: e.Name, Choices: rel.SQLiteFunctions}).Nearest(); near != "" {
			text += fmt.Sprintf(" Did you mean %s?", near)
		}
		return errors.New(text)
	case f.forRows:
		return f.checkCallForRow(e)
	case e.Window != nil || function.Class == rel.WindowOnly:
		return fmt.Errorf("%s looks at other rows than those of its group, so it cannot be sliced. Write a sql KPI.", e)
	case e.IsAggregate() && f.kpi.From == "":
		return errIncomplete
	case e.IsAggregate() && at == ofRow:
		return fmt.Errorf("%s cannot stand in where or inside an aggregate. "+
			"Compare with a subquery, or write a sql KPI.", e)
	}
	return nil
}

// subquery binds a SELECT inside an expression. It sees the datasets. In a KPI, it does not see the row.
func (f *formulaBinder) subquery(q *rel.Query) error {
	b := newBinder(guard.SQLite, f.Datasets)
	b.keepsFractions = true
	var outer *scope
	if f.forRows {
		outer = &scope{query: f.joiner.query, sources: f.joiner.query.From[:1]}
	}
	b.query(q, outer)
	f.reads = append(f.reads, Reads(q)...)
	for _, s := range q.Sources() {
		if isUnknownTable(s) {
			if _, err := f.Dataset(s.Name); err != nil {
				return err
			}
		}
	}
	for _, u := range b.unresolved {
		name := dottedName(u.Expr)
		_, notInRow := f.scope.Field(name)
		switch {
		case u.MayExist:
		case u.Matches != nil:
			return fmt.Errorf("In the subquery, more than one table has the column %s. "+
				"Put its table's name before it.", u.Expr)
		case notInRow == nil && !f.forRows:
			return fmt.Errorf("A subquery cannot read the KPI's row, as %s would. "+
				"Write key IN (SELECT key FROM ...), or declare a join.", u.Expr)
		default:
			unknown := &table.UnknownError{Kind: "column", Name: name, In: "the subquery"}
			for _, s := range slices.Concat(u.Visible...) {
				unknown.Choices = append(unknown.Choices, s.ColumnNames()...)
			}
			return unknown
		}
	}
	if !(&Statement{Query: q}).Exact() {
		return fmt.Errorf("The subquery is of a form that only %s can use. "+
			"Write one, or a plainer subquery.", f.withSQL())
	}
	return nil
}

// checkSize refuses an expression that has grown too large. Parts of it can be shared, so their sizes are kept.
func (r *resolver) checkSize(e *rel.Expr) error {
	if r.sizes == nil {
		r.sizes = map[*rel.Expr]int{}
	}
	if r.size(e) > maxParts {
		return fmt.Errorf("Written out, the expression has more than %d parts. "+
			"Make it simpler, or write it with sql.", maxParts)
	}
	return nil
}

func (r *resolver) size(e *rel.Expr) int {
	size, known := r.sizes[e]
	if !known {
		size = 1
		for _, child := range e.Children() {
			size += r.size(child)
		}
		r.sizes[e] = size
	}
	return size
}
