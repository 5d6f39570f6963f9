package advice

import (
	"slices"
	"strings"

	"reckon/store/internal/rel"
)

// quotedNames warns of a column's name in single quotes, where a constant makes no sense.
func quotedNames(r *review) {
	names := map[*rel.Query]set{}
	isQuotedName := func(in *rel.Query, e *rel.Expr) bool {
		if !e.IsText() || !strings.HasPrefix(e.Text, "'") {
			return false
		}
		if names[in] == nil {
			names[in] = namesIn(r, in)
		}
		return names[in][strings.ToLower(written(e))]
	}
	check := func(in *rel.Query, list ...*rel.Expr) {
		for _, e := range list {
			if e.Op == rel.Collate {
				e = e.Args[0]
			}
			if isQuotedName(in, e) {
				r.warn("%s in single quotes is a fixed text, the same for every row.\n"+
					"For the column, use double quotes: %s.", e, quoteName(written(e)))
			}
		}
	}

	for _, n := range r.nodes {
		check(n.in, needsColumn(n.Expr)...)
		// 'region' IN (a, b) looks for a text, and 'units' = 'revenue' is a filled-in template.
		varies := func(e *rel.Expr) bool { return e.Op != rel.Literal || isQuotedName(n.in, e) }
		compares := n.Op.IsComparison() || n.Op == rel.In || n.Op == rel.Is || n.Op == rel.Between || n.Op == rel.Like
		if compares && n.Query == nil && !slices.ContainsFunc(n.Args[1:], varies) {
			check(n.in, n.Args[0])
		}
	}
	for _, q := range r.queries {
		for _, key := range q.GroupBy {
			// A label may be repeated in GROUP BY: SELECT 'revenue' AS measure.
			if !slices.ContainsFunc(q.Outputs, func(o *rel.Output) bool { return o.Aliased && rel.Same(o.Expr, key) }) {
				check(q, key)
			}
		}
		for _, term := range q.OrderBy {
			check(q, term.Expr)
		}
	}
}

// namesIn returns the names of a query's columns: those of its sources, and its aliases for anything but a constant.
func namesIn(r *review, q *rel.Query) set {
	names := set{}
	for _, s := range q.From {
		if r.spend(s.Width()) {
			for _, name := range s.ColumnNames() {
				names[strings.ToLower(name)] = true
			}
		}
	}
	for _, o := range q.Outputs {
		isOwnName := func(e *rel.Expr) bool { return e.IsText() && strings.EqualFold(written(e), o.Name) }
		if o.Aliased && !o.Expr.Has(isOwnName) {
			names[strings.ToLower(o.Name)] = true
		}
	}
	return names
}

// needsColumn returns the parts of e that make no sense as a fixed text.
func needsColumn(e *rel.Expr) []*rel.Expr {
	if e.Op.IsArithmetic() {
		return e.Args
	}
	if e.Op != rel.Call {
		return nil
	}
	parts := e.Children()[len(e.Args):] // those of FILTER, ORDER BY and OVER
	f := e.Function()
	switch {
	case len(e.Args) == 0:
	case e.IsAggregate() && !strings.HasSuffix(e.Name, "_object"), f.Adds, e.Name == "round":
		parts = append(parts, e.Args[0])
	case f.ReadsDate && f.DateAt < len(e.Args):
		parts = append(parts, e.Args[f.DateAt])
	}
	return parts
}
