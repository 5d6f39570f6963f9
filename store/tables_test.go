package store_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store"
)

const (
	salesTable = "region,sales\nN,10\nS,20\n"
	twoTables  = salesTable + "\nproduct,returned\nx,1\ny,2\n"
)

// bookOf returns a workbook with a sheet for each pair of a name and a CSV text.
func bookOf(t *testing.T, pairs ...string) string {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	for i := 0; i < len(pairs); i += 2 {
		_, err := book.NewSheet(pairs[i])
		check(err)
		for n, line := range strings.Split(pairs[i+1], "\n") {
			cell, err := excelize.CoordinatesToCellName(1, n+1)
			check(err)
			check(book.SetSheetRow(pairs[i], cell, new(strings.Split(line, ","))))
		}
	}
	content, err := book.WriteToBuffer()
	check(err)
	return content.String()
}

func TestFurtherTablesTakeNoNameFromAFile(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{"t.csv": twoTables})
	want(t, f.ask("SELECT sum(sales) FROM t"), "[[30]]", "t.csv holds 2 tables", "t_2 (from line 5)")
	want(t, f.ask("SELECT sum(returned) FROM t_2"), "[[3]]", "t (from line 1)")

	f.change("t.tsv", "a\tb\n7\t8\n")
	f.change("t_3.csv", oneRow)
	want(t, f.ask("SELECT a, n, sum(returned) FROM t_2, t_3, t_4 GROUP BY 1, 2"), "[[7 1 3]]", "t_4 (from line 5)")

	f.change("reckon.yaml", "tables: {t_4: {columns: {returned: {type: string}}}}")
	want(t, f.ask("SELECT DISTINCT typeof(returned) FROM t_4"), "[[text]]")

	f.change("t.csv", unreadable)
	want(t, f.ask("SELECT count(*) FROM t_4"), "[[2]]", "last good version")
	f.change("t.csv", salesTable)
	want(t, f.ask("SELECT sum(sales) FROM t"), "[[30]] []")
	want(t, f.list(), "[t t_2 t_3]")
}

func TestAStackHasADatasetForEachHeader(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{"m1.csv": twoTables, "m2.csv": twoTables, "reckon.yaml": "tables: {all: {files: m*.csv}}"})
	const both = `SELECT (SELECT sum(sales) FROM "all"), sum(returned) FROM all_2`
	want(t, f.ask(both), "[[60 6]]", "The files of all hold 2 tables")
	f.change("m3.csv", "returned,product\n4,z\n")
	want(t, f.ask(both), "[[60 10]]")
	f.change("m1.csv", salesTable)
	want(t, f.ask(both), "[[60 7]]")
}

func TestAHideHoldsInFurtherTables(t *testing.T) {
	t.Parallel()
	const contacts = "\nname,email,n\nann,secret@example.org,1\nbo,secret@example.com,2\n"
	f := open(t, store.Options{}, map[string]string{
		"people.csv":  contacts + "\nmail,bonus\nsecret@example.org,5\nsecret@example.com,6\n",
		"reckon.yaml": hideEmail,
	})
	want(t, f.list(), "[people_2]", "people, from people.csv, is left out")
	want(t, f.ask("SELECT * FROM people_2"), "[[ann 1] [bo 2]]")

	f.change("people.csv", contacts+"\nmail,who,bonus\nsecret@example.org,cy,5\n")
	want(t, f.list(), "[people] []")
	want(t, f.ask("SELECT * FROM people"), "[[ann 1] [bo 2]]", "another table")

	f.change("people.csv", "name,team,,name,email\nann,red,,ann,secret@example.org\nbo,red,,bo,secret@example.com\ncy,blue,,,\ndi,blue,,,\n")
	want(t, f.list(), "[people people_2] []")
	want(t, f.ask("SELECT * FROM people_2"), "[[ann] [bo]]")

	f.change("reckon.yaml", strings.Replace(hideEmail, "people", "people_2", 1))
	want(t, f.list(), "[people people_2] []")
	checkHidden(t, f, "people", "people_2")
}

func TestHeaderSetting(t *testing.T) {
	t.Parallel()
	const text = "North,Pro\nSouth,Pro\n"
	f := open(t, store.Options{}, map[string]string{"t.csv": text, "u.csv": twoTables, "b.xlsx": bookOf(t, "A", "x,y\n"+text, "B", "x,y\np,q\n"+text)})
	_, remedy, _ := strings.Cut(f.ask("SELECT count(*) FROM t"), "reckon.yaml: ")
	remedy, _, _ = strings.Cut(remedy, ";")
	f.change("reckon.yaml", remedy)
	want(t, f.ask("SELECT count(*) FROM t"), "[[2]] []")

	f.change("reckon.yaml", "tables:\n  b: {header: 2}\n  b_b: {header: 3}\n  u_2: {header: 6}\n  t:\n    header: top")
	want(t, f.ask("SELECT * FROM b_a UNION ALL SELECT * FROM b_b"), "[[South Pro] [South Pro]] []")
	want(t, f.list(), "[b_a b_b u u_2]", "line 6, t: t.csv cannot be read with header: top", "line 4, u_2: header has no effect here. Put it under u")
	want(t, f.ask("SELECT * FROM t"), "error: ", "line 6")
}

func TestSheetsSetting(t *testing.T) {
	t.Parallel()
	book := bookOf(t, "Data", salesTable, "More", "region,sales\nW,5", "Pay", "name,salary\nann,7391")
	f := open(t, store.Options{}, map[string]string{"b.xlsx": book, "t.csv": oneRow})
	want(t, f.list(), "[b_data b_more b_pay t]")

	f.change("reckon.yaml", "tables: {b: {sheets: [data]}}")
	want(t, f.list()+f.ask("SELECT sum(sales) FROM b"), "[b t] []", "[[30]] []")

	f.change("reckon.yaml", "tables: {b: {sheets: []}}")
	want(t, f.list(), "[t]", "line 1, b: b.xlsx has no sheet that sheets lets it read")

	f.change("reckon.yaml", "tables:\n  b:\n    sheets: [Dta]")
	want(t, f.list(), "[t]", `line 3, b: b.xlsx has none of the sheets to read. Unknown sheet "Dta"`)

	f.change("reckon.yaml", "tables:\n  b: {sheets: [Data, More, Les], columns: {sales: {type: string}}}\n  t: {sheets: Data}")
	want(t, f.list(), "[b_data b_more t]", `line 2, b: Unknown sheet "Les"`, "line 3, t: sheets is for a workbook")
	want(t, f.ask("SELECT typeof(sales) FROM b_more"), "[[text]]", `sheet "Les" are not there`)

	// The last good version has sheets that are now left out.
	f.change("b.xlsx", "damaged")
	f.change("reckon.yaml", "tables: {b: {sheets: [Pay, Data], columns: {sales: {type: string}}}}")
	want(t, f.list(), "[t]")

	f.change("b.xlsx", book)
	f.change("c.xlsx", book)
	f.change("reckon.yaml", "tables: {s: {files: '*.xlsx', sheets: [Data, More], accept: overlap}}")
	want(t, f.list()+f.ask("SELECT sum(sales) FROM s"), "[s t] []", "[[70]] []")
	f.change("reckon.yaml", "tables: {s: {files: '*.xlsx', sheets: [Data, More], accept: overlap}, c: {sheets: [Data]}}")
	want(t, f.list()+f.ask("SELECT sum(sales) FROM s"), "[s t] []", "[[65]] []")
}
