package store_test

import (
	"strings"
	"testing"

	"reckon/store"
)

func TestAColumnThatWasRenamedIsOfferedFrom(t *testing.T) {
	t.Parallel()
	const stack = "tables: {sales: {files: s*.csv}}"
	f := open(t, store.Options{}, map[string]string{
		"reckon.yaml": stack, "s1.csv": "item,Amount\na,1\n", "s2.csv": "item,Net Amount,note\nb,2,x\n",
	})
	line := offered(t, f.ask(`SELECT sum("Net Amount") FROM sales`))
	want(t, line, `tables: {sales: {columns: {Amount: {from: ["Net Amount"]}}}}`)
	want(t, f.ask("SELECT sum(amount) FROM sales"), "[[1]]", line)
	f.change("reckon.yaml", strings.Replace(line, "{columns", "{files: s*.csv, columns", 1))
	want(t, f.ask("SELECT sum(amount) FROM sales"), "[[3]] []")

	f.change("s3.csv", "item,AMOUNT,net amount\nc,4,3\n")
	want(t, f.ask("SELECT sum(amount) FROM sales"), "[[3]]", `lacks the rows of s3.csv`, `has both "AMOUNT" and "net amount"`)
}

func TestFromAndFileColumnInASingleFile(t *testing.T) {
	t.Parallel()
	for columns, wanted := range map[string]string{
		"columns: {Zip: {from: [PLZ, Postcode], type: string}}": "[Zip string, a number, b date]",
		"columns: {a: {from: [b]}, b: {from: [a]}}":             "[plz number, b number, a date]",
		"file_column: Source":                                   "[plz number, a number, b date, Source string]",
		"file_column: A":                                        `already has a column "A"`,
		"columns: {x: {from: [a]}, y: {from: [A]}}":             `both "x" and "y" are from "A"`,
		"columns: {x: {from: [a, plz]}}":                        `has both "plz" and "a"`,
	} {
		f := open(t, store.Options{}, map[string]string{"t.csv": "plz,a,b\n10115,1,2026-01-02\n", "reckon.yaml": "tables: {t: {" + columns + "}}"})
		want(t, f.about("t"), wanted)
	}
}

func TestFileColumnOfLargeAndUnevenFiles(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{
		"reckon.yaml": "tables: {s: {files: '*.csv', file_column: f}}",
		"1.csv":       "n,m\n" + strings.Repeat("1,2\n", 400_000), "2.csv": "n,m\n1,2\n1\n1,2\nTotal,4\n", "3.csv": "n,m\n",
	})
	want(t, f.ask("SELECT f, count(*) FROM s GROUP BY 1"), "[[1.csv 400000] [2.csv 3]]")
	f.change("0.csv", "m,n,extra\n1,2,3\n")
	want(t, f.ask("SELECT f, count(*) FROM s GROUP BY 1"), "[[0.csv 1] [1.csv 400000] [2.csv 3]]")
}

func TestAHideHoldsUnderEveryHeader(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"s1.csv": "name,Salary\nIda,7777\n", "s2.csv": "name,Wage\nBo,7777\n", "s3.csv": "name,Wage,pay\nCy,7777,7777\n",
		"staff.csv": "name,Wage\nDag,7777\n",
	}
	for _, columns := range []string{
		"pay: {from: [Salary, Wage], hide: true}",
		"pay: {from: [Salary, Wage]}, salary: {hide: true}",
		"pay: {from: [Wage]}, cost: {from: [Salary, pay], hide: true}",
	} {
		files["reckon.yaml"] = "tables: {staff: {files: 's?.csv', columns: {" + columns + "}}}"
		f := open(t, store.Options{}, files)
		want(t, f.ask("SELECT * FROM staff"), "[[Ida] [Bo] [Cy]] []")
		want(t, f.ask("SELECT * FROM staff_2"), "[[Dag]] []")
	}
}
