package ingest

import "testing"

const keptFirst = "not a header"

func TestFilesWithNoHeader(t *testing.T) {
	const three = "column_1|column_2|column_3"
	check(t, []example{
		{name: "one row", data: "17 Mar 2026,POS,9.40\n", want: three + " / @2026-03-17|POS|~9.4", notices: said(keptFirst)},
		{name: "one row, with a decimal comma", data: "Miete;-5,5;EUR", want: three + " / Miete|~-5.5|EUR", notices: said(keptFirst)},
		{name: "one row, with a semicolon", data: "Rent; flat,5.5,EUR", want: three + " / Rent; flat|~5.5|EUR", notices: said(keptFirst)},
		{name: "one row, with two dates", data: "2026-01-05,2026-01-06,Rent", want: three + " / @2026-01-05|@2026-01-06|Rent", notices: said(keptFirst)},
		{name: "one row under a title", data: "Account 7\n\n2026-01-05,Rent,5\n", want: three + " / @2026-01-05|Rent|#5", notices: said("Skipped", keptFirst)},
		{name: "only a header, with a year", data: "land,2026\n", want: "land|2026"},
		{name: "only a header, with days", data: "land,2026-01-01,2026-01-02\n", want: "land|2026-01-01|2026-01-02"},
		{name: "an amount like a year", data: "2026-01-05,Rent,2000\n2026-01-06,Tea,3\n",
			want: three + " / @2026-01-05|Rent|#2000 / @2026-01-06|Tea|#3", notices: said(keptFirst)},
		{name: "a last cell that is seldom filled", data: "a,1,\nb,2,late\nc,3,\n", want: three + " / a|#1| / b|#2|late / c|#3|", notices: said(keptFirst)},
	})
}

func TestSeparatorOfUnevenRows(t *testing.T) {
	for data, want := range map[string]string{
		"Markt;-31,80;EUR;;\nLaden;-23,55;EUR;;\nKiosk;-4,10;EUR\nBahn;-8,90;EUR;\n": "Markt|~-31.8|EUR / Laden|~-23.55|EUR / Kiosk|~-4.1|EUR / Bahn|~-8.9|EUR",
		"Lark, J;31;EUR;\nWren, A;23;EUR\n":                                          "Lark, J|#31|EUR / Wren, A|#23|EUR",
		"Lark, J\t3,5\tEUR\t\nWren, A\t2,5\tEUR\n":                                   "Lark, J|~3.5|EUR / Wren, A|~2.5|EUR",
		"a;b,31,EUR\nc;d;e,23,EUR\n":                                                 "a;b|#31|EUR / c;d;e|#23|EUR",
	} {
		got, err := example{data: data}.read(t, 0)
		if err != nil || render(got) != "column_1|column_2|column_3 / "+want {
			t.Errorf("%q gave %s", data, outcome(got, err))
		}
	}
}

func TestLinesQuotedWhole(t *testing.T) {
	const lark, want = `"2026-01-14,""Lark, J"",5.00"` + "\n", "Date|Name|Amount / @2026-01-14|Lark, J|~5 / @2026-01-15|Shop|~6.5"
	const all = `"Date,Name,Amount"` + "\n" + lark + `"2026-01-15,Shop,6.50"` + "\n"
	check(t, []example{
		{name: "all", data: all, want: want},
		{name: "all, under a title", data: "\"Statement\"\n" + all, want: want, notices: said("Skipped")},
		{name: "those with quotes", data: "Date,Name,Amount\n" + lark + "2026-01-15,Shop,6.50\n", want: want},
		{name: "all but the header", data: "Date,Name,Amount\n" + lark + "\"2026-01-15,Shop,6.50\"", want: want},
		{name: "with semicolons", data: "\"a;b\"\r\n\"x;1,5\"\r\n\"y;2,5\"\r\n", want: "a|b / x|~1.5 / y|~2.5"},
		{name: "with a line end in a cell", data: "\"a,b\"\n\"\"\"x\ny\"\",1\"\n\"z,2\"\n", want: "a|b / x\ny|#1 / z|#2"},
		{name: "one column of names", data: "\"Last, first\"\n\"Lark, J\"\n\"Wren, A\"\n", want: "Last, first / Lark, J / Wren, A"},
		{name: "one column of lists", data: "\"tags\"\n\"a,b\"\n\"c,d\"\n", want: "tags / a,b / c,d"},
		{name: "one column of numbers", data: "\"1,5\"\n\"2,5\"\n", want: "column_1 / ~1.5 / ~2.5", notices: said(keptFirst)},
		{name: "a title and a note", data: "\"Stock, March\"\na,b\nx,1\ny,2\n\n\"Value: 1,250\"\n",
			want: "a|b / x|#1 / y|#2", notices: said("Skipped", "notes")},
		{name: "a cell of a valid file", data: "a,b\n\"x,y\",\nz,2\n", want: "a|b / x,y| / z|#2"},
	})
}
