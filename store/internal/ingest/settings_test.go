package ingest

import "testing"

func TestPeriodsAreDatesOnlyWhereDeclared(t *testing.T) {
	const data = "p,n\n2026-02,1\n2026-Q3,2\n2025,3\n"
	check(t, []example{
		{name: "declared", data: data, columns: map[string]ColumnSettings{"p": {Type: "date"}}, want: "p|n / @2026-02-01|#1 / @2026-07-01|#2 / @2025-01-01|#3"},
		{name: "not declared", data: data, want: "p|n / 2026-02|#1 / 2026-Q3|#2 / 2025|#3"},
	})
}
