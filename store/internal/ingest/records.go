package ingest

import "reckon/store/internal/ingest/totals"

// doubtedAs has the kinds of row that a table of records is doubted for, each with the kind that it counts as there.
var doubtedAs = map[totals.Kind]totals.Kind{
	totals.Total: totals.MaybeTotal, totals.MaybeTotal: totals.MaybeTotal, totals.MaybeLabelled: totals.MaybeLabelled,
	totals.Derived: totals.MaybeDerived, totals.Balance: totals.MaybeBalance,
}

// asRecords returns the findings for a table of a database, which has no layout, and whose rows are all kept as they are.
func asRecords(found totals.Findings) totals.Findings {
	var kept totals.Findings
	for _, row := range found.Rows {
		if kind, doubted := doubtedAs[row.Kind]; doubted {
			row.Kind = kind
			kept.Rows = append(kept.Rows, row)
		}
	}
	return kept
}
