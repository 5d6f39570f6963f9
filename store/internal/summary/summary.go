// Package summary owns a faster way to run a SELECT that adds up one dataset.
//
// Rows that agree in every column which the query reads outside its aggregates are alike
// to its WHERE, GROUP BY and everything else. So a plan first merges them, and the engine runs
// the query on those few rows, with only its aggregates changed: count(*) becomes a sum of counts.
// The engine stays the judge of all other SQL. What is not plainly of this form is left alone.
package summary

import (
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/compile"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Summary is a query in two steps.
type Summary struct {
	Plan    plan.Plan      // merges the rows; it has no Limit yet
	Dataset *table.Dataset // describes the plan's result, under the name of the original
	SQL     string         // gives the query's rows from that, but under other column names
}

// partial starts the name of each of the plan's measures.
const partial = "summary of "

// barred are the words that bring in other rows than the dataset's, or tell its rows apart.
var barred = strings.Fields("select values from over filter window rowid _rowid_ oid")

// Of splits a SELECT that the engine has found valid, or reports false.
// needsEachRow says which functions do: the aggregates, and those whose result differs from call to call.
func Of(sql string, d *table.Dataset, needsEachRow func(function string) bool) (Summary, bool) {
	tokens, err := guard.Lex(sql, guard.SQLite)
	from := slices.IndexFunc(tokens, func(t guard.Token) bool { return t.Is("from") })
	if err != nil || from < 0 || !tokens[0].Is("select") || !isOneTable(tokens[from+1:], d) {
		return Summary{}, false
	}
	r := &rewriter{original: sql, source: d, needsEachRow: needsEachRow}
	r.Plan.Dataset, r.Dataset = d, &table.Dataset{Name: d.Name}
	selected := tokens[1:from]
	if !r.read(selected) || !r.read(withoutSortAliases(tokens[from+2:], selected)) || len(r.Plan.Measures) == 0 {
		return Summary{}, false
	}
	r.Dataset.Columns = append(r.Dataset.Columns, r.partials...)
	r.SQL += sql[r.done:]
	return r.Summary, true
}

func isName(t guard.Token) bool { return t.Kind == guard.Word || t.Kind == guard.Name }

// names reports whether t is surely that name to SQLite, which ignores the case of A to Z only.
func names(t guard.Token, name string) bool {
	ascii := !strings.ContainsFunc(t.Value()+name, func(r rune) bool { return r > 127 })
	return isName(t) && (t.Value() == name || ascii && strings.EqualFold(t.Value(), name))
}

// isOneTable reports whether what follows FROM is the dataset, with at most an alias.
func isOneTable(tokens []guard.Token, d *table.Dataset) bool {
	end := slices.IndexFunc(tokens, func(t guard.Token) bool {
		return slices.ContainsFunc([]string{"where", "group", "having", "order", "limit"}, t.Is)
	})
	if end >= 0 {
		tokens = tokens[:end]
	}
	n := len(tokens)
	return n > 0 && names(tokens[0], d.Name) && isName(tokens[n-1]) && (n <= 2 || n == 3 && tokens[1].Is("as"))
}

// withoutSortAliases drops each term of ORDER BY that is just an alias, since there it
// hides the column of its name: sum(revenue) AS revenue ... ORDER BY revenue.
func withoutSortAliases(tokens, selected []guard.Token) (kept []guard.Token) {
	isAlias := func(t guard.Token) bool {
		for i, as := range selected[:len(selected)-1] {
			if as.Is("as") && names(t, selected[i+1].Value()) {
				return true
			}
		}
		return false
	}
	sorting := false
	for i, t := range tokens {
		starts := sorting && (tokens[i-1].Is("by") || tokens[i-1].Is(","))
		ends := i+1 == len(tokens) || slices.ContainsFunc([]string{",", "asc", "desc", "nulls", "limit"}, tokens[i+1].Is)
		if sorting = sorting || t.Is("order"); !starts || !ends || !isAlias(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// A rewriter builds a Summary from left to right.
type rewriter struct {
	Summary
	original     string
	done         int // bytes of the original that SQL stands for so far
	source       *table.Dataset
	partials     []table.Column // of the measures
	needsEachRow func(string) bool
}

// read makes a key of each name that may be a column, since one too many does no harm.
func (r *rewriter) read(tokens []guard.Token) bool {
	for i := 0; i < len(tokens); i++ {
		t, before, after := tokens[i], guard.Token{Kind: guard.Symbol, Text: ","}, guard.Token{Kind: guard.Symbol}
		if i > 0 {
			before = tokens[i-1]
		}
		if i+1 < len(tokens) {
			after = tokens[i+1]
		}
		switch name := strings.ToLower(t.Value()); {
		case t.Is("*") && slices.ContainsFunc([]string{",", ".", "distinct", "all"}, before.Is), t.Is("in") && after.Kind != guard.Group:
			return false
		case t.Kind == guard.Group:
			if !r.read(t.Inner) {
				return false
			}
		case t.Kind == guard.String && !before.Is(".") || t.Kind != guard.String && !isName(t):
		case slices.Contains(barred, name) || strings.HasPrefix(name, partial):
			return false
		case after.Kind == guard.Group && r.needsEachRow(name):
			if i++; !r.call(t, after) {
				return false
			}
		case !before.Is("as"):
			r.addKey(t.Value())
		}
	}
	return true
}

func (r *rewriter) addKey(name string) {
	column, err := r.source.Column(name)
	if _, absent := r.Dataset.Column(name); err == nil && absent != nil {
		r.Plan.Keys = append(r.Plan.Keys, plan.Output{Name: column.Name, Expr: plan.Field{Column: column}})
		r.Dataset.Columns = append(r.Dataset.Columns, *column)
	}
}

// call rewrites an aggregate, or reads on if repeated rows make no difference to it.
func (r *rewriter) call(name, group guard.Token) bool {
	function, args, column := plan.Function(strings.ToLower(name.Value())), group.Inner, r.column(group.Inner)
	extreme, adds := function == plan.Min || function == plan.Max, function == plan.Sum || function == plan.Avg
	var sql string
	switch {
	case function == plan.Count && (column != nil || len(args) == 1 && (args[0].Is("*") || args[0].Kind == guard.Number)):
		sql = fmt.Sprintf("coalesce(sum(%s), 0)", r.addMeasure(plan.Count, column))
	case column != nil && (function == plan.Sum && column.Type == table.Number || extreme && column.Type != table.String):
		sql = fmt.Sprintf("%s(%s)", function, r.addMeasure(function, column))
	case column != nil && function == plan.Avg && column.Type == table.Number:
		sql = fmt.Sprintf("(total(%s) / sum(%s))", r.addMeasure(plan.Sum, column), r.addMeasure(plan.Count, column))
	case extreme, (adds || function == plan.Count) && len(args) > 0 && args[0].Is("distinct"):
		return r.read(args)
	default:
		return false
	}
	r.SQL, r.done = r.SQL+r.original[r.done:name.Pos]+" "+sql, group.Pos+len(group.Text)
	return true
}

// column returns the column that the tokens are, or nil.
func (r *rewriter) column(tokens []guard.Token) *table.Column {
	if len(tokens) == 3 && tokens[1].Is(".") {
		tokens = tokens[2:]
	}
	for i, c := range r.source.Columns {
		// Without quotes, these are constants even beside a column of their name.
		if len(tokens) == 1 && names(tokens[0], c.Name) && !slices.ContainsFunc([]string{"null", "current_date", "current_time", "current_timestamp"}, tokens[0].Is) {
			return &r.source.Columns[i]
		}
	}
	return nil
}

// addMeasure returns the quoted name of an aggregate of the column, or with nil of the count of rows.
func (r *rewriter) addMeasure(function plan.Function, of *table.Column) string {
	a, stored := plan.Aggregate{Func: function}, table.Column{Name: partial + string(function), Type: table.Number, Whole: true}
	if of != nil {
		a.Of, stored.Name = plan.Field{Column: of}, stored.Name+" "+of.Name
		if function != plan.Count {
			stored.Type, stored.Whole = of.Type, of.Whole
		}
	}
	if !slices.Contains(r.Plan.Names(), stored.Name) {
		r.Plan.Measures, r.partials = append(r.Plan.Measures, plan.Output{Name: stored.Name, Expr: a}), append(r.partials, stored)
	}
	return compile.Name(stored.Name)
}
