package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/store/table"
)

// A Filter is a condition as the query and get_kpi tools take it.
type Filter struct {
	Column string        `json:"column"`
	Op     string        `json:"op" oneof:"eq neq gt gte lt lte contains in not_in is_null not_null"`
	Value  table.Value   `json:"value,omitzero" jsonschema:"Text, a number, or a date as YYYY-MM-DD"`
	Values []table.Value `json:"values,omitempty" jsonschema:"For in and not_in"`
}

// A Sort is a term of sort, as the query and get_kpi tools take it.
type Sort struct {
	Column    string `json:"column"`
	Direction string `json:"direction,omitempty" oneof:"asc desc"`
}

var comparisons = map[string]string{"eq": "=", "neq": "<>", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}

// Where resolves filters that must all match.
func (s Scope) Where(filters []Filter) (All, error) {
	var all All
	for _, filter := range filters {
		field, err := s.Field(filter.Column)
		if err != nil {
			return nil, err
		}
		condition, err := filter.on(field, s.Calendar)
		if err != nil {
			return nil, err
		}
		all = append(all, condition)
	}
	return all, nil
}

func (filter Filter) on(f Field, c Calendar) (Expr, error) {
	values := slices.Clone(filter.Values)
	// For in and not_in, the list may also come as JSON text in Value.
	isList := false
	if strings.HasSuffix(filter.Op, "in") {
		isList = json.Unmarshal([]byte(filter.Value.String()), &values) == nil
	}
	if !isList && !filter.Value.IsNull() {
		values = append([]table.Value{filter.Value}, values...)
	}
	switch op := filter.Op; {
	case op == "is_null" || op == "not_null":
		if len(values) > 0 {
			return nil, fmt.Errorf("%s on %q takes no value. "+
				"For the opposite, use the other of is_null and not_null.", op, f.Column.Name)
		}
		return IsNull{Of: f, Not: op == "not_null"}, nil
	case op == "in":
		return c.In(f, values)
	case op == "not_in":
		return c.NotIn(f, values)
	case op != "contains" && comparisons[op] == "":
		return nil, fmt.Errorf("Unknown op %.40q. "+
			"Use eq, neq, gt, gte, lt, lte, contains, in, not_in, is_null or not_null.", op)
	case len(values) != 1:
		return nil, fmt.Errorf(`%s on %q needs one "value". `+
			`For several use in or not_in, and for empty cells is_null or not_null.`, op, f.Column.Name)
	case op == "contains":
		return Contains{Field: f, Text: values[0].String()}, nil
	default:
		return c.Compare(f, comparisons[op], values[0])
	}
}

var decimalPattern = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// Compare returns the condition "f op v", reading v as the field's type.
// A day, month, quarter or year given for a date stands for all of it.
func (f Field) Compare(op string, v table.Value) (Expr, error) { return Calendar{}.Compare(f, op, v) }

// Compare is like [Field.Compare], and also reads the calendar's fiscal periods, such as FY2026.
func (c Calendar) Compare(f Field, op string, v table.Value) (Expr, error) {
	literal, err := Typed(v, f.Column.Type)
	period, isPeriod := c.ParsePeriod(v.String())
	switch equality := op == "=" || op == "<>"; {
	case f.Column.Type == table.Date && isPeriod && (!equality || err == nil || period.Days() > 1):
		return f.comparePeriod(op, period), nil
	case err != nil:
		return nil, fmt.Errorf("Column %q: %w", f.Column.Name, err)
	case f.Column.Type == table.String && !equality:
		return nil, f.isText("it has no order to compare by. Use eq, in or contains")
	case f.Column.Exact && literal.Value.Kind() == table.KindReal && v.Kind() == table.KindText &&
		decimalPattern.MatchString(v.String()):
		literal.Value = table.Decimal(v.String())
	case literal.Date && !f.Column.Timed:
		// As text, a day sorts before its own midnight.
		literal.Value = table.Text(strings.TrimSuffix(literal.Value.String(), " 00:00:00"))
	}
	return Comparison{op, f, literal}, nil
}

func (f Field) comparePeriod(op string, r Range) Expr {
	day := func(op string, t time.Time) Expr {
		return Comparison{op, f, Literal{table.Text(t.Format(time.DateOnly)), true}}
	}
	through, after := day("<=", r.To), day(">", r.To)
	if next := r.To.AddDate(0, 0, 1); f.Column.Timed && next.Year() <= 9999 {
		through, after = day("<", next), day(">=", next)
	} else if f.Column.Timed { // as text, the year 10000 would sort first
		end := Literal{table.Text("9999-12-31 23:59:59"), true}
		through, after = Comparison{"<=", f, end}, Comparison{">", f, end}
	}
	switch {
	case op == "<" || op == ">=" || r.Days() == 1 && !f.Column.Timed:
		return day(op, r.From)
	case op == "<=":
		return through
	case op == ">":
		return after
	case op == "=":
		return All{day(">=", r.From), through}
	default:
		return Any{day("<", r.From), after}
	}
}

// During returns the condition that a date field lies in r.
func (f Field) During(r Range) Expr { return f.comparePeriod("=", r) }

// In returns the condition that the field equals one of the values.
func (f Field) In(values []table.Value) (Expr, error) { return Calendar{}.In(f, values) }

// In is like [Field.In], and also reads the calendar's fiscal periods.
func (c Calendar) In(f Field, values []table.Value) (Expr, error) {
	listed, others, err := f.list("=", values, c)
	if len(listed) > 0 {
		others = append(others, In{Of: f, Values: listed})
	}
	return Any(others), err
}

// NotIn returns the condition that the field has a value and equals none of these.
func (f Field) NotIn(values []table.Value) (Expr, error) { return Calendar{}.NotIn(f, values) }

// NotIn is like [Field.NotIn], and also reads the calendar's fiscal periods.
func (c Calendar) NotIn(f Field, values []table.Value) (Expr, error) {
	listed, others, err := f.list("<>", values, c)
	if len(listed) > 0 {
		others = append(others, In{Of: f, Values: listed, Not: true})
	}
	return All(others), err
}

// list splits values into plain literals, which can go in an IN list, and conditions for the periods, which are ranges.
func (f Field) list(op string, values []table.Value, cal Calendar) (listed []Literal, others []Expr, err error) {
	if len(values) == 0 {
		return nil, nil, fmt.Errorf(`The list for %q is empty. Give at least one of "values", or drop the filter.`,
			f.Column.Name)
	}
	for _, v := range values {
		condition, err := cal.Compare(f, op, v)
		if err != nil {
			return nil, nil, err
		}
		if c, ok := condition.(Comparison); ok {
			listed = append(listed, c.Right.(Literal))
		} else {
			others = append(others, condition)
		}
	}
	return listed, others, nil
}

var instantLayouts = []string{time.DateTime, "2006-01-02 15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04Z07:00"}

// Typed reads v as a value of the given type, so that "5" is the number 5.
func Typed(v table.Value, t table.Type) (Literal, error) {
	text := strings.TrimSpace(v.String())
	switch {
	case v.IsNull():
		return Literal{}, errors.New("null equals nothing. Use is_null or not_null for empty cells.")
	case t == table.String && strings.ContainsRune(text, 0):
		return Literal{}, fmt.Errorf("%.40q holds a NUL character, which no stored text does.", text)
	case t == table.String:
		return Literal{Value: table.Text(v.String())}, nil
	case t == table.Date:
		if day, ok := DayOf(text); ok && len(text) == len(time.DateOnly) {
			return Literal{table.Text(day.Format(time.DateOnly)), true}, nil
		}
		for _, layout := range instantLayouts {
			if instant, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil {
				return Literal{table.Text(instant.UTC().Format(time.DateTime + ".999999999")), true}, nil
			}
		}
		return Literal{}, fmt.Errorf("%.40q is not a date. "+
			"Write a real day as YYYY-MM-DD, or a time as YYYY-MM-DD HH:MM:SS.", text)
	case v.IsNumber():
		return Literal{Value: v}, nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Literal{Value: table.Int(n)}, nil
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return Literal{Value: table.Real(f)}, nil
	}
	return Literal{}, fmt.Errorf("%.40q is not a number. Write plain digits, such as 1234.5.", text)
}
