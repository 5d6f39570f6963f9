package advice

import (
	"slices"

	"reckon/store/internal/rel"
)

// maxRanked is the greatest LIMIT that is taken for a ranking, and not for a page.
const maxRanked = 100

// cutRankings warns of a LIMIT whose first rows have no value to rank by, or that falls within a tie.
func cutRankings(r *review) {
	for _, q := range r.queries {
		if q.Limit == nil || q.Offset != nil || len(q.OrderBy) == 0 || !q.IsSelect() {
			continue
		}
		limit, fixed := integer(q.Limit)
		term := q.OrderBy[0]
		key := term.Expr.Resolved()
		nullsFirst := term.Nulls == "FIRST" || term.Nulls == "" && !term.Descending
		mayTie := len(q.OrderBy) == 1 && r.mayTie(q, key)
		if !fixed || limit < 1 || limit > maxRanked || !mayTie && (!nullsFirst || !r.mayGiveNull(key)) {
			continue
		}
		probe := *q
		probe.Outputs, probe.Limit = slices.Clone(q.Outputs), rel.NewInt(int(limit)+1)
		probe.Select("rank by", rel.WithoutAliases(key))
		rows, _ := r.ask(&probe, int(limit)+1)
		last := len(q.Outputs)
		switch {
		case len(rows) <= int(limit):
		case rows[0][last].IsNull() && nullsFirst:
			r.warn("The first rows by %s are those where it is empty, since NULL sorts before every value.\n"+
				"Add NULLS LAST after it in ORDER BY.", term.Expr)
		case mayTie && rows[limit-1][last] == rows[limit][last] && !slices.Equal(rows[limit-1], rows[limit]):
			r.warn("The limit of %d cuts a tie: the next row also has %s for %s, so which is shown is arbitrary.\n"+
				"Raise the limit, or sort by a second column.",
				limit, formatValue(rows[limit][last]), nameOfKey(term.Expr))
		}
	}
}

func nameOfKey(e *rel.Expr) string {
	if e.Op == rel.Alias {
		return rel.Clip(e.Output.Name)
	}
	return e.String()
}

// mayTie reports whether a tie is likely enough to be worth running the query again.
// Sums and averages of fractions hardly ever tie, and a listing by date or by name is no ranking unless it picks one
// row.
func (r *review) mayTie(q *rel.Query, key *rel.Expr) bool {
	if len(q.GroupBy) == 1 && rel.Same(q.GroupBy[0], key) || !key.Type.Kind.IsNumber() && !q.Limit.IsNumber(1) {
		return false
	}
	if key.Ref.Column() != nil && len(q.From) == 1 {
		unique, ok := r.unique(originOf(key.Ref))
		return !ok || !unique
	}
	addsFractions := func(e *rel.Expr) bool { return e.Function().Adds && e.Type.Kind == rel.Number }
	for key.Ref.Output() != nil && key.Ref.Output().Expr != nil {
		key = key.Ref.Output().Expr
	}
	return !key.Has(addsFractions) || r.isSmall(q)
}

// isSmall reports whether all that a query reads is so small that running it again costs next to nothing.
func (r *review) isSmall(q *rel.Query) bool {
	const smallRows = 20_000
	isLarge := func(s *rel.Source) bool { return s.Dataset != nil && s.Dataset.Rows > smallRows }
	return !slices.ContainsFunc(q.Sources(), isLarge)
}

// mayGiveNull reports whether an expression reads a column that may be NULL, or divides.
func (r *review) mayGiveNull(e *rel.Expr) bool {
	return !e.IsCall("count", "coalesce", "ifnull") && e.Has(func(part *rel.Expr) bool {
		isColumn := part.Op == rel.Column && part.Ref.Source != nil
		return part.Op == rel.Divide || isColumn && (part.Ref.Output() != nil || r.mayBeNull(part.Ref))
	})
}
