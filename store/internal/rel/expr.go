package rel

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// An Op is the form of an expression.
type Op string

// The forms that are not infix operators.
const (
	Literal  Op = "literal"  // Value
	Column   Op = "column"   // Ref, which has no Source where Table and Name matched nothing
	Alias    Op = "alias"    // Output, a result column of the same query, by its name or number
	Star     Op = "star"     // Table.* in a select list, until it is bound
	Param    Op = "param"    // :Name, until it is bound
	Call     Op = "call"     // Name(Args), with Distinct, OrderBy, Filter and Window. count(*) has no Args
	Cast     Op = "cast"     // CAST(Args[0] AS Name), or Trino's DATE '...'
	Collate  Op = "collate"  // Args[0] COLLATE Name
	Case     Op = "case"     // Args are a condition and its result for each WHEN, and then the ELSE
	Switch   Op = "switch"   // CASE Args[0] WHEN ..., with the other Args as in Case
	In       Op = "in"       // Args[0] IN (Args[1:]), or IN (Query)
	Between  Op = "between"  // Args[0] BETWEEN Args[1] AND Args[2]
	Is       Op = "is"       // also IS NULL and IS NOT DISTINCT FROM
	Like     Op = "like"     // Name is like, glob, regexp or match. Args[2] is any ESCAPE
	Not      Op = "not"      // of Args[0]
	Prefix   Op = "prefix"   // Name is -, + or ~
	Row      Op = "row"      // (Args)
	Subquery Op = "subquery" // the one value of Query
	Exists   Op = "exists"   // of Query
	Other    Op = "other"    // what is not understood, with the expressions inside it as Args

	// Plans and KPIs have these, and each dialect prints them in its own way.
	Ratio    Op = "ratio"    // a division that keeps its fraction, and is NULL by zero
	Period   Op = "period"   // the label of the period that holds Args[0]. Name is the grain
	Contains Op = "contains" // Args[0] has the text Args[1] in it, ignoring case
)

// The infix operators, as SQL writes them. The others, such as "&" and "->>", need no name here.
// And and Or take any number of Args.
const (
	And            Op = "AND"
	Or             Op = "OR"
	Equal          Op = "="
	NotEqual       Op = "<>"
	Less           Op = "<"
	LessOrEqual    Op = "<="
	Greater        Op = ">"
	GreaterOrEqual Op = ">="
	Add            Op = "+"
	Subtract       Op = "-"
	Multiply       Op = "*"
	Divide         Op = "/"
	Remainder      Op = "%"
	Concat         Op = "||"
)

var (
	mirrored = map[Op]Op{
		Equal: Equal, NotEqual: NotEqual, Less: Greater, Greater: Less,
		LessOrEqual: GreaterOrEqual, GreaterOrEqual: LessOrEqual,
	}
	opposite = map[Op]Op{
		Equal: NotEqual, NotEqual: Equal, Less: GreaterOrEqual, GreaterOrEqual: Less,
		Greater: LessOrEqual, LessOrEqual: Greater,
	}
)

// IsComparison reports whether op is =, <>, <, <=, > or >=.
func (op Op) IsComparison() bool { return mirrored[op] != "" }

// IsEquality reports whether op is = or <>.
func (op Op) IsEquality() bool { return op == Equal || op == NotEqual }

// Mirrored returns the comparison that means the same with its sides swapped.
func (op Op) Mirrored() Op { return mirrored[op] }

// IsArithmetic reports whether op calculates with two numbers.
func (op Op) IsArithmetic() bool {
	return op == Add || op == Subtract || op == Multiply || op == Divide || op == Remainder || op == Ratio
}

// IsCondition reports whether op gives true, false or NULL.
func (op Op) IsCondition() bool {
	return op.IsComparison() || slices.Contains([]Op{And, Or, Not, In, Between, Is, Like, Exists, Contains}, op)
}

// An Expr is a value or a condition. Its Op says which of the other fields it uses.
type Expr struct {
	Op   Op
	Args []*Expr
	Type Type
	Text string // the span of the SQL that it was read from, or "" if it was not written

	Name    string // in lower case, unless it is a column's or a parameter's
	Table   string // the qualifier before a column's name, as written
	Negated bool   // NOT IN, IS NOT, NOT BETWEEN or NOT LIKE

	Value  table.Value
	Ref    Ref
	Output *Output
	Query  *Query

	Distinct bool
	OrderBy  []Order
	Filter   *Expr
	Window   *Window
}

// A Window is what follows OVER, or one definition of a WINDOW clause.
type Window struct {
	Name      string // that the WINDOW clause gives it
	BaseName  string // of the window that it builds on
	Base      *Window
	OnlyBase  bool // as in OVER w, with no parentheses
	Partition []*Expr
	OrderBy   []Order
	Frame     string // as written, such as "ROWS 2 PRECEDING". It holds only constants
}

// PartitionKeys returns the window's own keys, or else those of the window that it builds on.
func (w *Window) PartitionKeys() []*Expr {
	for len(w.Partition) == 0 && w.Base != nil {
		w = w.Base
	}
	return w.Partition
}

// Resolved returns the expression that e names if it is an Alias, and otherwise e.
func (e *Expr) Resolved() *Expr {
	if e.Op == Alias && e.Output.Expr != nil {
		return e.Output.Expr
	}
	return e
}

// Function returns what is known of the function that e calls. It is the zero Function for any other expression.
func (e *Expr) Function() Function {
	if e.Op != Call {
		return Function{}
	}
	f := functions[e.Name]
	if (e.Name == "min" || e.Name == "max") && len(e.Args) > 1 {
		f.Class = Scalar
	}
	return f
}

// IsAggregate reports whether e combines the rows of a group into one value.
func (e *Expr) IsAggregate() bool { return e.Window == nil && e.Function().Class == Aggregate }

// HasWindow reports whether e calls a window function, outside any subquery.
func (e *Expr) HasWindow() bool { return e.Has(func(part *Expr) bool { return part.Window != nil }) }

// PicksRow reports whether e is a min or a max, whose row gives SQLite the group's bare columns.
func (e *Expr) PicksRow() bool { return e.IsAggregate() && e.IsCall("min", "max") }

// IsCall reports whether e calls one of these functions.
func (e *Expr) IsCall(names ...string) bool { return e.Op == Call && slices.Contains(names, e.Name) }

// IsNull reports whether e is the literal NULL.
func (e *Expr) IsNull() bool { return e.Op == Literal && e.Value.IsNull() }

// IsTruth reports whether e is TRUE or FALSE. After IS, those are not the numbers 1 and 0.
func (e *Expr) IsTruth() bool { return e.Op == Literal && e.Type.Kind == Boolean }

// IsText reports whether e is a literal text.
func (e *Expr) IsText() bool { return e.Op == Literal && e.Value.Kind() == table.KindText }

// IsNumber reports whether e is the literal n.
func (e *Expr) IsNumber(n float64) bool {
	return e.Op == Literal && e.Value.IsNumber() && e.Value.Float() == n
}

// Branches returns what a CASE or an iif tests, and the values that it chooses among.
// It returns none for any other expression.
func (e *Expr) Branches() (tests, results []*Expr) {
	args := e.Args
	switch {
	case e.Op == Switch:
		tests, args = args[:1:1], args[1:]
	case e.Op != Case && !e.IsCall("iif", "if"):
		return nil, nil
	}
	for i, arg := range args {
		if i%2 == 0 && i < len(args)-1 {
			tests = append(tests, arg)
		} else {
			results = append(results, arg)
		}
	}
	return tests, results
}

// Conjuncts splits a condition at each AND. A nil condition has none.
func (e *Expr) Conjuncts() []*Expr {
	if e == nil {
		return nil
	}
	if e.Op != And {
		return []*Expr{e}
	}
	var all []*Expr
	for _, arg := range e.Args {
		all = append(all, arg.Conjuncts()...)
	}
	return all
}

// Same reports whether two bound expressions are the same, however they were written.
// One with a subquery or a window is the same only as its own copies.
func Same(a, b *Expr) bool {
	if a == nil || b == nil {
		return a == b
	}
	a, b = a.Resolved(), b.Resolved()
	if a.Op == Column && b.Op == Column {
		return a.Ref.Source != nil && a.Ref == b.Ref
	}
	sameOrder := func(x, y Order) bool {
		return x.Descending == y.Descending && x.Nulls == y.Nulls && Same(x.Expr, y.Expr)
	}
	return a == b || a.Op == b.Op && a.Op != Other && a.Name == b.Name && a.Negated == b.Negated &&
		a.Value == b.Value && a.IsTruth() == b.IsTruth() &&
		a.Output == b.Output && a.Query == b.Query && a.Window == b.Window &&
		a.Distinct == b.Distinct && slices.EqualFunc(a.Args, b.Args, Same) && Same(a.Filter, b.Filter) &&
		slices.EqualFunc(a.OrderBy, b.OrderBy, sameOrder)
}

// maxShown is how many characters of an expression a message repeats.
const maxShown = 80

// Clip cuts a text to what a message repeats.
func Clip(text string) string {
	count := 0
	for i := range text {
		count++
		if count > maxShown {
			return text[:i] + "..."
		}
	}
	return text
}

// String returns the expression for a message: as it was written, but short and on one line.
func (e *Expr) String() string {
	switch {
	case e.Text != "":
		return strings.Join(strings.Fields(Clip(e.Text)), " ")
	case e.Op == Literal:
		return Clip(e.Value.String())
	case e.Op == Column && e.Ref.Source != nil:
		return Clip(e.Ref.Source.Label() + "." + e.Ref.Name())
	case e.Op == Call && len(e.Args) == 1:
		return e.Name + "(" + e.Args[0].String() + ")"
	case e.Op == Call:
		return e.Name + "(...)"
	default:
		return "an expression"
	}
}
