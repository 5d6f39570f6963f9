package advice

import (
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

// textTotals warns of a sum or the like over text. Trino refuses those itself.
func textTotals(r *review) {
	for _, n := range r.nodes {
		if !r.sqlite() || !n.Function().Adds || len(n.Args) == 0 {
			continue
		}
		arg := n.Args[0]
		origins := r.trace(arg).origins
		text := slices.IndexFunc(origins, func(o rel.Origin) bool { return kindOf(o) == rel.Text })
		if arg.Type.Kind.IsDate() {
			r.warn("%s is taken over dates, which are stored as text, so only their years are read.\n"+
				"Use julianday(%s) to calculate with days.", n.Expr, arg)
		} else if text >= 0 && !r.isKeptAsText(origins[text]) {
			r.warnAbout(about(doubt.Reading, origins[text]),
				"%s is taken over %q, a text column: a value that is not a plain number is cut short or counts as 0.\n"+
					"Use a number column, count(...) to count rows, or CAST(... AS REAL) once the values are clean.",
				n.Expr, origins[text].Column.Name)
		}
	}
}

// isKeptAsText reports whether the import's own doubt, which goes with the result, already says that a column looks
// like something else but was kept as text.
func (r *review) isKeptAsText(o rel.Origin) bool {
	return slices.ContainsFunc(r.Doubts.OfColumn(o.Dataset, o.Column), func(d doubt.Doubt) bool {
		return d.Kind == doubt.Reading || d.Kind == doubt.Currency
	})
}
