// Package compile owns the SQL that a plan stands for, in any engine's dialect.
package compile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// A Dialect spells what engines spell differently. Its arguments are SQL.
type Dialect interface {
	// Column returns the value of the column that ref names.
	Column(ref string, c *table.Column) string
	// Date returns the literal for a quoted day or timestamp.
	Date(quoted string) string
	// Real returns a number as a floating-point one.
	Real(number string) string
	// Bucket returns the label of the period that holds a date.
	Bucket(date string, g plan.Grain) string
	// Contains returns the condition that a text has another in it, ignoring case.
	Contains(text, quoted string) string
	// Aggregate returns a call of Sum, Avg, Min, Max or Median. filter is "" or " FILTER (WHERE ...)".
	Aggregate(f plan.Function, of, filter string) string
	// Page returns the clause that cuts a result.
	Page(limit, offset int) string
	// RowOrder returns what sorts the dataset's rows as they are stored, or "".
	RowOrder(d *table.Dataset) string
}

// A speller is a Dialect in which CAST does not spell every number as results do.
type speller interface {
	// Text returns the value of a number or date column as text.
	Text(value string, c *table.Column) string
}

// Name quotes an identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Text quotes a text.
func Text(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Literal spells a constant without losing a digit.
func Literal(d Dialect, l plan.Literal) string {
	switch v := l.Value; {
	case v.IsNull():
		return "NULL"
	case v.Kind() == table.KindReal:
		digits := strconv.FormatFloat(v.Float(), 'g', -1, 64)
		if !strings.ContainsAny(digits, ".e") {
			digits += ".0"
		}
		return digits
	case v.Kind() == table.KindDecimal && !strings.Contains(v.String(), "."): // it may be too long for an integer
		return v.String() + "."
	case v.IsNumber():
		return v.String()
	case l.Date:
		return d.Date(Text(v.String()))
	default:
		return Text(v.String())
	}
}

// Plan returns the SELECT that gives the plan's rows.
func Plan(d Dialect, p plan.Plan) string {
	q := newQuery(d, p)
	var order []string
	for _, o := range p.Order() {
		term := strconv.Itoa(o.Output + 1)
		if o.Descending {
			term += " DESC"
		}
		order = append(order, term+" NULLS LAST")
	}
	// A plain scan keeps the stored order by itself. A sort or a join does not.
	if stored := d.RowOrder(p.Dataset); p.EachRow && len(order)+len(q.paths) > 0 && stored != "" {
		order = append(order, stored)
	}
	return q.unordered() + clause(" ORDER BY ", order, ", ") + " " + d.Page(p.Limit, p.Offset)
}

// Matched returns the SELECT that counts the rows that pass the plan's filters.
func Matched(d Dialect, p plan.Plan) string {
	count := plan.Output{Name: "matched", Expr: plan.Aggregate{Func: plan.Count}}
	return newQuery(d, plan.Plan{Dataset: p.Dataset, Where: p.Where, Measures: []plan.Output{count}}).unordered()
}

// A query spells the expressions of one plan.
type query struct {
	dialect Dialect
	plan    plan.Plan
	paths   []plan.Path
	aliases []string // of each path's last dataset
}

func newQuery(d Dialect, p plan.Plan) *query {
	q := &query{dialect: d, plan: p, paths: p.Paths()}
	for _, path := range q.paths {
		alias := path[len(path)-1].To.Name
		for alias == p.Dataset.Name || slices.Contains(q.aliases, alias) {
			alias += "_"
		}
		q.aliases = append(q.aliases, alias)
	}
	return q
}

// unordered returns the statement up to and including GROUP BY.
func (q *query) unordered() string {
	var outputs, groups []string
	for i, o := range q.plan.Outputs() {
		outputs = append(outputs, aliased(q.expr(o.Expr), o.Name))
		if i < len(q.plan.Keys) && !q.plan.EachRow {
			groups = append(groups, strconv.Itoa(i+1))
		}
	}
	var sql strings.Builder
	sql.WriteString(clause("SELECT ", outputs, ", ") + " FROM " + Name(q.plan.Dataset.Name))
	for i, path := range q.paths {
		hop := path[len(path)-1]
		key, from := plan.Field{Via: path, Column: hop.Key}, plan.Field{Via: path[:len(path)-1], Column: hop.From}
		fmt.Fprintf(&sql, " LEFT JOIN %s ON %s = %s", aliased(Name(hop.To.Name), q.aliases[i]), q.expr(key), q.expr(from))
	}
	return sql.String() + clause(" WHERE ", q.each(q.plan.Where), " AND ") + clause(" GROUP BY ", groups, ", ")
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
