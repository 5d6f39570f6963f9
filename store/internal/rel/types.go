package rel

import (
	"cmp"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/calendar"
	"reckon/store/table"
)

// A Kind is the sort of value that an expression gives, apart from NULL.
type Kind uint8

// The kinds. To SQLite, a Boolean is the integer 0 or 1, and a Day and a Timestamp are text.
const (
	Unknown Kind = iota
	Null         // it is always NULL
	Boolean
	Integer
	Number // it may have a fraction
	Text
	Day       // YYYY-MM-DD
	Timestamp // YYYY-MM-DD HH:MM:SS
)

// IsWhole reports whether the values are integers.
func (k Kind) IsWhole() bool { return k == Boolean || k == Integer }

// IsNumber reports whether the values are numbers.
func (k Kind) IsNumber() bool { return k.IsWhole() || k == Number }

// IsDate reports whether the values are days or timestamps.
func (k Kind) IsDate() bool { return k == Day || k == Timestamp }

// A Type is what is known about the values of an expression.
type Type struct {
	Kind Kind
	Unit string // such as "$" or "%"

	SomeDays bool        // it is a Timestamp, but some of its values are days with no time
	Decimal  bool        // on Trino, it has a fixed number of places
	Shape    string      // of a text that formats a date, with a 0 for each digit
	Digits   bool        // it is a text of digits alone, which arithmetic reads as an integer
	Constant table.Value // the value that it always has, or NULL
}

// TypeOf returns the type of a stored column.
func TypeOf(c *table.Column) Type {
	t := Type{Kind: Number, Unit: c.Unit, Decimal: c.Exact}
	switch {
	case c.Type == table.String:
		t.Kind = Text
	case c.Type == table.Date && c.Timed:
		t.Kind = Timestamp
	case c.Type == table.Date:
		t.Kind = Day
	case c.Whole:
		t.Kind = Integer
	}
	return t
}

// InArithmetic returns the kind that the value has as an operand of arithmetic.
func (t Type) InArithmetic() Kind {
	switch {
	case t.Kind.IsWhole() || t.Digits || t.Kind == Null: // NULL leaves the kind to the other operand
		return Integer
	case t.Kind == Number:
		return Number
	default:
		return Unknown
	}
}

// Infer sets the type of e from those of its parts.
func (e *Expr) Infer(d guard.Dialect) { e.Type = e.infer(d) }

func (e *Expr) infer(d guard.Dialect) Type {
	switch e.Op {
	case Literal:
		return e.literalType()
	case Column:
		return e.Ref.Type()
	case Alias:
		return e.Output.Type
	case Call:
		if gives := e.Function().gives; gives != nil {
			return gives(e, d)
		}
	case Cast:
		return e.castType(d)
	case Collate:
		return e.Args[0].Type
	case Case, Switch:
		_, results := e.Branches()
		return Either(results)
	case Prefix:
		return Type{Kind: e.Args[0].Type.InArithmetic(), Unit: e.Args[0].Type.Unit}
	case Subquery:
		if len(e.Query.Outputs) == 1 && !e.Query.Open {
			return e.Query.Outputs[0].Type
		}
	case Concat:
		return Type{Kind: Text}
	case Period:
		return Type{Kind: Text, Shape: patternShapes.Replace(calendar.Grain(e.Name).Pattern())}
	case "&", "|", "<<", ">>":
		return Type{Kind: Integer}
	}
	switch {
	case e.Op.IsCondition():
		return Type{Kind: Boolean}
	case e.Op.IsArithmetic():
		return arithmeticType(e.Op, e.Args[0].Type, e.Args[1].Type)
	default:
		return Type{}
	}
}

func (e *Expr) literalType() Type {
	t := Type{Constant: e.Value}
	switch e.Value.Kind() {
	case table.KindNull:
		t.Kind = Null
	case table.KindInt:
		t.Kind = Integer
	case table.KindReal, table.KindDecimal:
		t.Kind, t.Decimal = Number, !strings.ContainsAny(e.Text, "eE")
	case table.KindText:
		t.Kind = Text
	}
	return t
}

// CastsToDate reports whether e is a cast that is meant to give a date or a time.
func (e *Expr) CastsToDate() bool {
	dateTypes := []string{"date", "datetime", "timestamp", "timestamptz", "time"}
	return e.Op == Cast && slices.Contains(dateTypes, e.castBase())
}

// castBase returns the first word of a cast's type.
func (e *Expr) castBase() string {
	base, _, _ := strings.Cut(strings.ReplaceAll(e.Name, "(", " "), " ")
	return base
}

// castType follows SQLite, which goes by parts of the type's name. Trino's names fit the same rules.
func (e *Expr) castType(d guard.Dialect) Type {
	from := e.Args[0].Type
	switch base := e.castBase(); {
	case e.CastsToDate() && d == guard.SQLite, base == "interval":
	case base == "date":
		return Type{Kind: Day, Constant: from.Constant}
	case base == "timestamp":
		return Type{Kind: Timestamp}
	case containsAny(e.Name, "int"):
		return Type{Kind: Integer, Unit: from.Unit}
	case containsAny(e.Name, "char", "clob", "text"):
		return Type{Kind: Text}
	case containsAny(e.Name, "real", "float", "double"):
		return Type{Kind: Number, Unit: from.Unit}
	case containsAny(e.Name, "dec", "num") && d == guard.SQLite:
		return Type{Kind: from.InArithmetic(), Unit: from.Unit} // an integer stays one
	}
	return Type{}
}

func arithmeticType(op Op, a, b Type) Type {
	t := Type{Decimal: giveDecimal(a, b) && op != Ratio}
	switch x, y := a.InArithmetic(), b.InArithmetic(); {
	case op == Ratio:
		t.Kind = Number
	case x == Integer && y == Integer:
		t.Kind = Integer
	case x != Unknown && y != Unknown:
		t.Kind = Number
	}
	// A unit survives scaling: a price times a count, or less a rate of it, is still money.
	scales := func(t Type) bool { return t.Unit == "" || t.Unit == "%" }
	switch {
	case op == Add || op == Subtract:
		t.Unit = sharedUnit(a, b)
	case scales(b) && !scales(a), b.Unit == "" && !b.Constant.IsNull() && op != Multiply:
		t.Unit = a.Unit
	case op == Multiply && scales(a) && !scales(b):
		t.Unit = b.Unit
	}
	return t
}

// sharedUnit returns the unit of values that are added or chosen among. A constant fits any unit.
func sharedUnit(a, b Type) string {
	if a.Unit == b.Unit || !a.Constant.IsNull() || !b.Constant.IsNull() {
		return cmp.Or(a.Unit, b.Unit)
	}
	return ""
}

// giveDecimal reports whether a and b together give a decimal, and not an integer or a real.
func giveDecimal(a, b Type) bool {
	return a.Decimal && (b.Decimal || b.Kind.IsWhole()) || b.Decimal && a.Kind.IsWhole()
}

// Either returns the type of a value that is any one of these.
func Either(values []*Expr) Type {
	t := Type{Kind: Null}
	for _, e := range values {
		t = either(t, e.Type)
	}
	t.Constant = table.Value{} // it may be NULL too
	return t
}

func either(a, b Type) Type {
	if a.Kind == Null {
		return b
	}
	if b.Kind == Null {
		return a
	}
	t := Type{Unit: sharedUnit(a, b), Decimal: giveDecimal(a, b)}
	if !a.Constant.IsNull() && !b.Constant.IsNull() {
		t.Constant = a.Constant // so that it still fits any unit. Either drops it in the end
	}
	if a.Kind.IsDate() || b.Kind.IsDate() {
		a.Kind, b.Kind = a.asDate(), b.asDate()
	}
	switch {
	case a.Kind.IsDate() && b.Kind.IsDate():
		t.Kind, t.SomeDays = max(a.Kind, b.Kind), a.Kind != b.Kind || a.SomeDays || b.SomeDays
	case a.Kind == b.Kind:
		t.Kind = a.Kind
	case a.Kind.IsWhole() && b.Kind.IsWhole():
		t.Kind = Integer
	case a.Kind.IsNumber() && b.Kind.IsNumber():
		t.Kind = Number
	}
	return t
}

// asDate returns the kind that a value has beside a date, where a constant text may be written as one.
func (t Type) asDate() Kind {
	switch shape := ShapeOf(t.Constant.String()); {
	case t.Kind == Text && shape == DayShape:
		return Day
	case t.Kind == Text && shape == TimestampShape:
		return Timestamp
	default:
		return t.Kind
	}
}
