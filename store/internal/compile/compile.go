// Package compile owns the way from a bound tree to SQL, in any engine's dialect.
package compile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A Dialect prints the SQL that differs between engines.
type Dialect interface {
	// Translate returns the SQL of an expression, or false where the printer's own is right.
	// A call's SQL must be able to stand beside any operator.
	Translate(p *Printer, e *rel.Expr) (sql string, ok bool)
	// Date returns the literal for a quoted day or timestamp.
	Date(quoted string) string
	// Page returns the clause that cuts a result. Either of the two may be "".
	Page(limit, offset string) string
	// HasBooleans reports whether a condition is a type of its own, and not the number 0 or 1.
	HasBooleans() bool
}

// Name quotes an identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Text quotes a text.
func Text(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// maxPrinted bounds the bytes of all the expressions and their parts.
// An alias is written out wherever it is used, so nested ones can grow exponentially.
const maxPrinted = 256 << 20

// A Printer prints one statement.
type Printer struct {
	dialect Dialect
	standIn map[*rel.Query]*rel.Query

	aliases map[*rel.Source]string
	inScope []string    // the aliases that the present query can see, in lower case
	only    *rel.Source // the present query's one source, whose columns need no qualifier, or nil
	names   map[*rel.Query][]string
	printed int
	err     error
}

// Query returns the SQL of a tree. It fails if the dialect has no equal of something in it.
func Query(d Dialect, q *rel.Query) (string, error) { return QueryWith(d, q, nil) }

// QueryWith is like Query, but in place of some queries of the tree it prints others, which have the same columns.
func QueryWith(d Dialect, q *rel.Query, standIns map[*rel.Query]*rel.Query) (string, error) {
	p := &Printer{dialect: d, standIn: standIns, aliases: map[*rel.Source]string{}, names: map[*rel.Query][]string{}}
	sql := p.query(q)
	return sql, p.err
}

// Over returns the SQL of an expression over the columns of one dataset, with no qualifiers.
func Over(d Dialect, s *rel.Source, e *rel.Expr) (string, error) {
	p := &Printer{dialect: d, only: s}
	sql := p.Value(e)
	return sql, p.err
}

// Refuse makes the statement fail with the first error that it is given. It returns a placeholder.
func (p *Printer) Refuse(err error) string {
	if p.err == nil {
		p.err = err
	}
	return "NULL"
}

func (p *Printer) count(sql string) string {
	p.printed += len(sql)
	if p.printed > maxPrinted {
		return p.Refuse(errors.New("The query is too long once its parts are written out. Make it simpler."))
	}
	return sql
}

func (p *Printer) query(q *rel.Query) string {
	names := p.columnNames(q)
	if other := p.standIn[q]; other != nil {
		q = other
	}
	outerScope, outerOnly := p.inScope, p.only
	defer func() { p.inScope, p.only = outerScope, outerOnly }()
	p.only = nil

	sql := p.with(q)
	switch {
	case len(q.Rows) > 0:
		sql += p.values(q)
	case len(q.Arms) > 0:
		arms := each(q.Arms, p.query)
		for i, operator := range q.Operators {
			arms[i+1] = operator + " " + arms[i+1]
		}
		sql += strings.Join(arms, "\n    ")
	default:
		sql += p.selection(q, names)
	}
	p.only = nil // in ORDER BY, a bare name would be an alias first
	sql += clause(" ORDER BY ", p.order(q, q.OrderBy), ", ")
	if q.Limit != nil || q.Offset != nil {
		sql += " " + p.dialect.Page(p.Value(q.Limit), p.Value(q.Offset))
	}
	return sql
}

// columnNames returns the names of a query's columns, each made unique so that another query can read it.
func (p *Printer) columnNames(q *rel.Query) []string {
	if len(q.Arms) > 0 {
		return p.columnNames(q.Arms[0])
	}
	if p.names[q] == nil {
		taken := map[string]bool{}
		for _, o := range q.Outputs {
			name := o.Name
			for n := len(taken); taken[strings.ToLower(name)]; n++ {
				name = fmt.Sprint(o.Name, ":", n)
			}
			taken[strings.ToLower(name)] = true
			p.names[q] = append(p.names[q], name)
		}
	}
	return p.names[q]
}

func (p *Printer) with(q *rel.Query) string {
	var tables []string
	for _, cte := range q.With {
		if !cte.Used {
			continue
		}
		header := Name(cte.Name)
		if len(cte.Columns) > 0 {
			header += "(" + strings.Join(each(cte.Columns, Name), ", ") + ")"
		}
		tables = append(tables, strings.TrimSpace(header+" AS "+cte.Hint)+" ("+p.query(cte.Query)+")")
	}
	switch {
	case tables == nil:
		return ""
	case q.Recursive:
		return clause("WITH RECURSIVE ", tables, ",\n  ") + "\n"
	default:
		return clause("WITH ", tables, ",\n  ") + "\n"
	}
}

func (p *Printer) values(q *rel.Query) string {
	return "VALUES " + strings.Join(each(q.Rows, func(row []*rel.Expr) string { return "(" + p.List(row) + ")" }), ", ")
}

// selection returns a SELECT up to its ORDER BY.
func (p *Printer) selection(q *rel.Query, names []string) string {
	from := p.from(q)
	sql := "SELECT "
	if q.Distinct {
		sql += "DISTINCT "
	}
	outputs := make([]string, len(q.Outputs))
	for i, o := range q.Outputs {
		outputs[i] = aliased(p.Value(o.Expr), names[i])
	}
	sql += strings.Join(outputs, ", ") + from
	if q.Where != nil {
		sql += " WHERE " + p.Condition(q.Where)
	}
	sql += clause(" GROUP BY ", each(q.GroupBy, func(key *rel.Expr) string { return p.term(q, key) }), ", ")
	if q.Having != nil {
		sql += " HAVING " + p.Condition(q.Having)
	}
	windows := each(q.Windows, func(w *rel.Window) string { return Name(w.Name) + " AS " + p.window(w) })
	return sql + clause(" WINDOW ", windows, ", ")
}

// from returns the FROM clause, and brings its sources into scope under aliases that hide no other.
func (p *Printer) from(q *rel.Query) string {
	tables := each(q.From, p.table)
	for _, s := range q.From {
		alias := s.Label()
		if alias == "" {
			alias = "subquery"
		}
		for slices.Contains(p.inScope, strings.ToLower(alias)) {
			alias += "_"
		}
		p.aliases[s] = alias
		p.inScope = append(slices.Clip(p.inScope), strings.ToLower(alias))
	}
	if len(q.From) == 1 {
		p.only = q.From[0]
	}
	var sql strings.Builder
	for i, s := range q.From {
		switch {
		case i == 0:
			sql.WriteString(" FROM ")
		case s.Join != rel.InnerJoin:
			sql.WriteString(" " + string(s.Join) + " JOIN ")
		case s.On == nil:
			sql.WriteString(", ")
		default:
			sql.WriteString(" JOIN ")
		}
		sql.WriteString(aliased(tables[i], p.aliases[s]))
		if s.On != nil {
			sql.WriteString(" ON " + p.Condition(s.On))
		}
	}
	return sql.String()
}

func (p *Printer) table(s *rel.Source) string {
	switch {
	case s.Call != nil:
		return p.Value(s.Call)
	case s.Query != nil && s.CTE == nil:
		return "(" + p.query(s.Query) + ")"
	case s.Schema != "":
		return Name(s.Schema) + "." + Name(s.Name)
	default:
		return Name(s.Name)
	}
}

// term returns a term of GROUP BY or ORDER BY. A column of the result goes by its number.
func (p *Printer) term(q *rel.Query, e *rel.Expr) string {
	if e.Op == rel.Collate {
		if inner := e.Args[0]; inner.Op == rel.Alias || inner.Op == rel.Collate {
			return p.term(q, inner) + " COLLATE " + Name(e.Name)
		}
	}
	if at := slices.Index(q.Outputs, e.Output); at >= 0 {
		return strconv.Itoa(at + 1)
	}
	return p.Value(e)
}

func (p *Printer) order(q *rel.Query, terms []rel.Order) []string {
	return each(terms, func(o rel.Order) string {
		sql := p.term(q, o.Expr)
		if o.Descending {
			sql += " DESC"
		}
		if o.Nulls != "" {
			sql += " NULLS " + o.Nulls
		}
		return sql
	})
}

// innerOrder returns the ORDER BY of a window or an aggregate, in which a number is only a number.
func (p *Printer) innerOrder(terms []rel.Order) string {
	return clause(" ORDER BY ", p.order(&rel.Query{}, terms), ", ")
}

func (p *Printer) window(w *rel.Window) string {
	if w.OnlyBase {
		return Name(w.BaseName)
	}
	sql := clause(" PARTITION BY ", each(w.Partition, p.Value), ", ") + p.innerOrder(w.OrderBy) + " " + w.Frame
	if w.BaseName != "" {
		sql = Name(w.BaseName) + sql
	}
	return "(" + strings.TrimSpace(sql) + ")"
}

// Constant returns a value without losing a digit. isDate marks a text that is a day or a timestamp.
func Constant(d Dialect, v table.Value, isDate bool) string {
	switch {
	case v.IsNull():
		return "NULL"
	case v.Kind() == table.KindReal:
		digits := strings.Replace(strconv.FormatFloat(v.Float(), 'g', -1, 64), "Inf", "9e999", 1)
		if !strings.ContainsAny(digits, ".e") {
			digits += ".0"
		}
		return strings.TrimPrefix(digits, "+")
	case v.Kind() == table.KindDecimal && !strings.Contains(v.String(), "."): // it may be too long for an integer
		return v.String() + "."
	case v.Kind() != table.KindText:
		return v.String()
	case isDate:
		return d.Date(Text(v.String()))
	default:
		return Text(v.String())
	}
}

func aliased(sql, name string) string {
	if sql == Name(name) {
		return sql
	}
	return sql + " AS " + Name(name)
}

// clause joins the items after the keyword, or returns "" if there are none.
func clause(keyword string, items []string, separator string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + strings.Join(items, separator)
}

func each[T any](items []T, printOne func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = printOne(item)
	}
	return texts
}
