package plan

import (
	"slices"

	"reckon/store/internal/stats"
	"reckon/store/table"
)

// An Expr is a value or a condition. Conditions have no negation: NULL makes
// each of them false, so they are negated as they are built.
type Expr interface{ children() []Expr }

// A Field is a column of the plan's dataset, or of one that it joins.
type Field struct {
	Via    Path
	Column *table.Column
}

// A Path is a chain of joins from the plan's dataset.
type Path []Hop

// A Hop is one many-to-one join. A row with no match gets NULLs.
type Hop struct {
	From *table.Column
	To   *table.Dataset
	Key  *table.Column
}

// Equal reports whether both paths follow the same joins.
func (p Path) Equal(q Path) bool { return slices.Equal(p, q) }

// Equal reports whether both fields are the same column by the same path.
func (f Field) Equal(g Field) bool { return f.Column == g.Column && f.Via.Equal(g.Via) }

// A Literal is a constant. Date marks a text that is a day or a timestamp.
type Literal struct {
	Value table.Value
	Date  bool
}

// A Bucket is the label of the period that holds a date.
type Bucket struct {
	Field    Field
	Grain    Grain
	Calendar Calendar
}

// A Ref is a measure of a Merge, by name.
type Ref string

// Arithmetic is +, -, * or /. Division is never integer division, and is NULL by zero.
type Arithmetic struct {
	Op          byte
	Left, Right Expr
}

// Abs is the size of a number.
type Abs struct{ Of Expr }

// A Function is the name of an aggregate.
type Function string

// The aggregates.
const (
	Count         Function = "count"
	Sum           Function = "sum"
	Avg           Function = "avg"
	Min           Function = "min"
	Max           Function = "max"
	CountDistinct Function = "count_distinct"
	Median        Function = "median"
)

// An Aggregate sums up the rows of a group that pass Where.
type Aggregate struct {
	Func   Function
	Of     Expr // nil counts rows
	Where  All
	OrZero bool // 0 in place of NULL
}

// A Comparison is =, <>, <, <=, > or >=.
type Comparison struct {
	Op          string
	Left, Right Expr
}

// In holds where a value is among the literals, or with Not is not.
type In struct {
	Of     Expr
	Values []Literal
	Not    bool
}

// IsNull holds where a value is NULL, or with Not is not.
type IsNull struct {
	Of  Expr
	Not bool
}

// Contains holds where a value has the text in it, ignoring case.
type Contains struct {
	Field Field
	Text  string
}

// All holds where each of its conditions does, and so always when it is empty.
type All []Expr

// Any holds where one of its conditions does.
type Any []Expr

func (Field) children() []Expr        { return nil }
func (Literal) children() []Expr      { return nil }
func (Ref) children() []Expr          { return nil }
func (e Bucket) children() []Expr     { return []Expr{e.Field} }
func (e Arithmetic) children() []Expr { return []Expr{e.Left, e.Right} }
func (e Abs) children() []Expr        { return []Expr{e.Of} }
func (e Aggregate) children() []Expr  { return []Expr{e.Of, e.Where} }
func (e Comparison) children() []Expr { return []Expr{e.Left, e.Right} }
func (e In) children() []Expr         { return []Expr{e.Of} }
func (e IsNull) children() []Expr     { return []Expr{e.Of} }
func (e Contains) children() []Expr   { return []Expr{e.Field} }
func (e All) children() []Expr        { return e }
func (e Any) children() []Expr        { return e }

// Walk visits e and everything in it, parents first and left to right.
func Walk(e Expr, visit func(Expr)) {
	if e == nil {
		return
	}
	visit(e)
	for _, child := range e.children() {
		Walk(child, visit)
	}
}

// Evaluate computes arithmetic over literals. leaf gives the value of any other
// operand, and is called for them from left to right.
//
// Deprecated: It knows no function and none of a KPI's expressions. Run the plan instead.
func Evaluate(e Expr, leaf func(Expr) table.Value) table.Value {
	switch e := e.(type) {
	case Literal:
		return e.Value
	case Abs:
		v := Evaluate(e.Of, leaf)
		if v.Float() < 0 {
			return stats.Calculate('-', table.Int(0), v)
		}
		return v
	case Arithmetic:
		left := Evaluate(e.Left, leaf)
		return stats.Calculate(e.Op, left, Evaluate(e.Right, leaf))
	default:
		return leaf(e)
	}
}

// OverNoRows returns the value of a measure for a group that has no rows.
//
// Deprecated: It knows none of a KPI's expressions. Run the plan with a condition that no row passes instead.
func OverNoRows(measure Expr) table.Value {
	return Evaluate(measure, func(e Expr) table.Value {
		if a, _ := e.(Aggregate); a.OrZero || a.Func == Count || a.Func == CountDistinct {
			return table.Int(0)
		}
		return table.Value{}
	})
}
