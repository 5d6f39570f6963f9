package advice

import "reckon/store/internal/rel"

// dateArithmetic warns of + and - on dates, and of a CAST to one, which Trino knows and SQLite does not.
func dateArithmetic(r *review) {
	for _, n := range r.nodes {
		switch {
		case !r.sqlite():
		case n.CastsToDate():
			r.warn("%s does not give a date: SQLite has no date type, "+
				"so this CAST keeps only the leading number, such as 2026.\n"+
				"Dates are YYYY-MM-DD text: use them with no CAST, or use date(...) to drop the time of day.", n.Expr)
		case (n.Op == rel.Add || n.Op == rel.Subtract) &&
			(n.Args[0].Type.Kind.IsDate() || n.Args[1].Type.Kind.IsDate()):
			r.warn("%s calculates with the year alone, because dates are text in SQLite.\n"+
				"Write julianday(a) - julianday(b) for the days between two dates, "+
				"and date(a, '+7 days') to move one.", n.Expr)
		}
	}
}
