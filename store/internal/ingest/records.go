package ingest

import "reckon/store/internal/ingest/totals"

// doubtedAs maps each kind of row that gets a doubt in a database's table to the kind that it counts as there.
var doubtedAs = map[totals.Kind]totals.Kind{
	totals.Total: totals.MaybeTotal, totals.MaybeTotal: totals.MaybeTotal, totals.MaybeLabelled: totals.MaybeLabelled,
	totals.Derived: totals.MaybeDerived, totals.Balance: totals.MaybeBalance,
}

// asRecords returns the findings for a table of a database. It has no layout, so all its rows are kept as they are.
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
