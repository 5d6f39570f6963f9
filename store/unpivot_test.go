package store_test

import (
	"strings"
	"testing"
)

func TestUnpivot(t *testing.T) {
	const plain = "{names: p, values: v}"
	for _, c := range []struct{ name, file, unpivot, want string }{
		{"months, with a total and an empty cell", "s,Jan 2026,Feb-26,2026-03,Total\na,1,2,,3\nb,4,5,6.5,15.5\n", plain,
			"[[a 2026-01-01 1] [a 2026-02-01 2] [b 2026-01-01 4] [b 2026-02-01 5] [b 2026-03-01 6.5]] []"},
		{"quarters and a year among the months", "s,Jan 26,Feb 26,Q1 2026,Apr 26,Q2 2026,FY2026\na,1,2,3,4,4,7\n", plain,
			"[[a 2026-01-01 1] [a 2026-02-01 2] [a 2026-04-01 4]] []"},
		{"a total with no such word, in front", "s,Plan,Q1 2026,Q2 2026\na,3,1,2\nb,9,4,5\n", plain,
			"[[a 2026-01-01 1] [a 2026-04-01 2] [b 2026-01-01 4] [b 2026-04-01 5]] []"},
		{"a total of rounded numbers", "s,FY2025,FY2026,Total\na,1000,2000,3001\n", plain, "[[a 2025-01-01 1000] [a 2026-01-01 2000]] []"},
		{"a month that happens to be the sum of two", "s,Jan 2026,Feb 2026,Mar 2026\na,1,2,3\nb,2,2,4\n", plain + ", where: s = 'a'",
			"[[a 2026-01-01 1] [a 2026-02-01 2] [a 2026-03-01 3]] []"},
		{"a number that says what the row is", "s,account,Jan 2026,Feb 2026\na,3,1,2\n", plain, "[[a 3 2026-01-01 1] [a 3 2026-02-01 2]] []"},
		{"dates", "store,31/01/2026,28/02/2026\na,1,2\n", plain, "[[a 2026-01-31 1] [a 2026-02-28 2]] []"},
		{"dates in a given order", "store,01/02/2026,01/09/2026\na,1,2\n", plain + ", header: 1, columns: {p: {dates: month-first}}",
			"[[a 2026-01-02 1] [a 2026-01-09 2]] []"},
		{"a month of dashes gives no rows", "s,Jan 2026,Feb 2026\na,1,-\nb,2,-\n", plain, "[[a 2026-01-01 1] [b 2026-01-01 2]] []"},
		{"years above the months", ",2025,2026,,\ns,Dec,Jan,Feb,Dec\na,1,2,4,8\n", plain,
			"[[a 2025-12-01 1] [a 2026-01-01 2] [a 2026-02-01 4] [a 2026-12-01 8]] []"},
		{"the total of one year", "s,Dec 2025,Jan 2026,Feb 2026,Total\na,1,2,4,6\n", plain, "[[a 2025-12-01 1] [a 2026-01-01 2] [a 2026-02-01 4]] []"},
		{"a total of zeros", "s,Jan 2026,Total\na,0,0\n", plain, "[[a 2026-01-01 0]] []"},
		{"a total that only its digits show", "s,N,W,All\na,100,20,120\nb,400,50,450\n", "{names: p, values: v, keep: s}",
			"[[a N 100] [a W 20] [b N 400] [b W 50]] []"},
		{"other headers are text", "s,North,South,Total\na,1,2,3\n", "{names: p, values: v, keep: s}", "[[a North 1] [a South 2]] []"},
		{"listed columns", "s,North,South\na,1,2\n", "{names: p, values: v, columns: [south]}", "[[a 1 South 2]] []"},
		{"months with no year get one", "s,Jan,Feb\na,1,2\n", `{names: p, values: v, keep: s}, columns: {p: {value: "p || ' 2026'", type: date}}`,
			"[[a 2026-01-01 1] [a 2026-02-01 2]] []"},
		{"a hidden month gives no rows", "s,Jan 2026,Feb 2026\na,1,2\n", plain + ", columns: {Feb 2026: {hide: true}}", "[[a 2026-01-01 1]] []"},
	} {
		t.Run(c.name, func(t *testing.T) {
			exactly(t, shaped(t, "  b: {unpivot: "+c.unpivot+"}", "b.csv", c.file).ask("SELECT * FROM b"), c.want)
		})
	}
	for _, c := range []struct{ name, file, unpivot, want string }{
		{"no period", "s,Jan,Feb\na,1,2\n", plain, `keep: ["s"]`},
		{"a name that is taken", "p,Jan 2026\na,1\n", plain, `two columns named "p"`},
		{"an unknown column", "s,Jan 2026\na,1\n", "{names: p, values: v, keep: t}", `Unknown column "t"`},
		{"both lists", "s,Jan 2026\na,1\n", "{names: p, values: v, keep: s, columns: s}", "not both"},
		{"an open order", "store,05/02/2026,06/03/2026\na,1,2\n", plain + ", header: 1", "could have the day or the month first"},
		{"an order that gives firsts", "store,01/02/2026,01/03/2026\na,1,2\n", plain + ", header: 1", "[a 2026-03-01 2]] [Headers such as"},
		{"the remedy confirms that order", "store,2/1/2026,3/1/2026\na,1,2\n", plain + ", header: 1", "{p: {dates: month-first}}}}; otherwise"},
		{"a year that is not the sum", "s,Jan 2026,Feb 2026,FY2026\na,1,2,40\n", plain, "periods of different lengths"},
		{"a total that is not the sum", "s,Jan 2026,Feb 2026,Total\na,1,2,40\n", plain, "each of those rows repeats it"},
		{"a month twice", "s,Jan 2026,Jan 2026\na,1,2\n", plain, `such as "Jan 2026_2", whose header is repeated`},
		{"a month with a remark", "s,Jan 2026,Feb 2026 (forecast)\na,1,2\n", plain,
			`no rows for 1 column that may be of a period, such as "Feb 2026 (forecast)"`},
		{"a misspelt month", "s,Jan 26,Fbr 26,Mar 26\na,1,2,4\n", plain, `{unpivot: {names: p, values: v, columns: ["Jan 26", "Mar 26"]}}`},
		{"an estimated year", "s,FY2025,2026E\na,1,2\n", plain, `may be of a period, such as "2026E"`},
		{"a year above months of the next", ",2026,,\ns,Nov,Dec,Jan\na,1,2,4\n", plain, "No header is just a period"},
		{"a row with only a total", "s,Jan 2026,Feb 2026,Total\na,1,2,3\nb,,,9\n", plain, `"v" may be incomplete`},
		{"a figure beside the months", "s,Jan 2026,Feb 2026,Last year\na,1,2,30\n", plain, `"Last year" is one figure`},
		{"a sum that may be chance", "s,a,b,c\nx,1,1,2\ny,2,1,3\n", "{names: p, values: v, keep: s}", `no rows for "c"`},
		{"days that look like years", "s,Jan 12,Jan 19,Feb 02\na,1,2,4\n", plain, "may be days"},
		{"a word among the numbers", "s,Jan 2026,Feb 2026\na,1,2\nb,3,tbd\n", plain,
			`"tbd" (line 3). Correct the file or, to read such cells as NULL, put this in reckon.yaml: tables: {b: {columns: {v: {type: number}}}}`},
		{"two currencies", "s,Jan 2026,Feb 2026\na,$1,€2\n", plain, "different units"},
	} {
		t.Run(c.name, func(t *testing.T) {
			want(t, shaped(t, "  b: {unpivot: "+c.unpivot+"}", "b.csv", c.file).ask("SELECT * FROM b"), c.want)
		})
	}
}

func TestUnpivotOfStackedYears(t *testing.T) {
	f := shaped(t, "  b: {files: b_*.csv, unpivot: {names: p, values: v}}",
		"b_25.csv", "s,Nov 2025,Dec 2025,Total\na,1,2,3\n", "b_26.csv", "s,Jan 2026,Feb 2026,Total\na,4,5,9\n")
	exactly(t, f.ask("SELECT * FROM b"), "[[a 2025-11-01 1] [a 2025-12-01 2] [a 2026-01-01 4] [a 2026-02-01 5]] []")
}

func TestTurnedColumnsShareOneDoubtAndItsRemedy(t *testing.T) {
	const unpivot = "tables:\n  b: {unpivot: {names: p, values: v}"
	f := shaped(t, "  b: {unpivot: {names: p, values: v}}", "b.csv", "s,Jan 2026,Feb 2026,Mar 2026\na,1.000,2.000,4.000\n")
	got := f.ask("SELECT sum(v) FROM b")
	want(t, got, "[[7]]", "2 more columns", `{b: {columns: {v: {decimal: "."}}}}`)
	if strings.Count(got, "ambiguous") != 1 {
		t.Errorf("want one doubt, got %s", got)
	}
	f.change("reckon.yaml", unpivot+`, columns: {v: {decimal: ","}, Mar 2026: {decimal: "."}, Apr 2026: {type: number}}}`)
	exactly(t, f.ask("SELECT sum(v) FROM b"), "[[3004]] []")
	if problems := f.list(); strings.Count(problems, "Unknown column") != 1 || !strings.Contains(problems, `Unknown column "Apr 2026"`) {
		t.Errorf("want only Apr 2026 to be unknown, got %s", problems)
	}
}
