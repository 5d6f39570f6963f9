package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const others = "!holds . tables, and each is a dataset"

// A division is a file and the tables that must come of it, each as render spells it.
type division struct {
	name, file, data string
	settings         Settings // of each first table; the others have only its columns
	want             []string
	notices          []string // of the first table; see example
}

func (d division) read(t testing.TB, chunkSize int64) ([]Table, error) {
	return Read(t.Context(), fileOf(d.file, d.data), d.settingsAt, Options{chunkSize: chunkSize})
}

func (d division) settingsAt(p Place) Settings {
	if p.First != "" {
		return Settings{Dataset: p.First + "_" + p.Other, Columns: d.settings.Columns}
	}
	s := d.settings
	s.Dataset = "t" + p.Sheet
	return s
}

func renderAll(tables []Table) []string {
	var all []string
	for _, t := range tables {
		all = append(all, render(t))
	}
	return all
}

func checkDivisions(t *testing.T, divisions []division) {
	t.Helper()
	for _, d := range divisions {
		t.Run(d.name, func(t *testing.T) {
			for _, size := range []int64{0, 1 + int64(len(d.data))/40, 1 + int64(len(d.data))/3} {
				tables, err := d.read(t, size)
				must(t, err)
				if got := renderAll(tables); !slices.Equal(got, d.want) {
					t.Fatalf("\n got %.300q\nwant %.300q\n%q", got, d.want, remarksOf(tables[0]))
				}
				example{want: d.want[0], notices: d.notices}.compare(t, tables[0], nil)
			}
		})
	}
}

const (
	sales, salesRead     = "region,sales\nN,10\nS,20\nE,35\n", "region|sales / N|#10 / S|#20 / E|#35"
	returns, returnsRead = "product,returned\nx,100\ny,250\n", "product|returned / x|#100 / y|#250"
	cash, cashRead       = "day,text,sum\n2026-01-13,Rent,5\n2026-01-14,Tea,6\n", "day|text|sum / @2026-01-13|Rent|#5 / @2026-01-14|Tea|#6"
	card, cardRead       = "day,ref,shop,sum\n2026-01-15,R1,Cafe,7\n", "day|ref|shop|sum / @2026-01-15|R1|Cafe|#7"
	staff, staffRead     = "name,team,city\nAnn,Red,Ayr\nBo,Blue,Ely\n", "name|team|city / Ann|Red|Ayr / Bo|Blue|Ely"
)

func TestTablesOneBelowAnother(t *testing.T) {
	long := strings.Repeat("N,1\n", 5000)
	checkDivisions(t, []division{
		{name: "of one shape", data: sales + "\n" + returns, want: []string{salesRead, returnsRead},
			notices: said(`!data.csv holds 2 tables.*t \(from line 1\), t_2 \(from line 6\)`)},
		{name: "under a title", data: sales + "Returns\n" + returns, want: []string{salesRead, returnsRead}, notices: said(others)},
		{name: "with nothing between", data: cash + sales + card, want: []string{cardRead, cashRead, salesRead}, notices: said(others)},
		{name: "a wider one is the first", data: "Cash\n" + cash + "\nOld balance,1000 EUR\n\nCard\n" + card,
			want: []string{cardRead, cashRead}, notices: said("Skipped 2 rows.*lines 6, 8", others)},
		{name: "a narrower one", data: cash + "\n" + returns, want: []string{returnsRead, cashRead}, notices: said(others)},
		{name: "padded by a spreadsheet", data: "day,text,sum\n2026-01-13,Rent,5\n2026-01-14,Tea,6\n,,\nproduct,returned,\nx,100,\ny,250,\n",
			want: []string{returnsRead, cashRead}, notices: said(others)},
		{name: "of one row", data: "From,To,Balance\n2026-01-01,2026-01-31,5\n\n" + sales,
			want: []string{salesRead, "From|To|Balance / @2026-01-01|@2026-01-31|#5"}, notices: said(others)},
		{name: "of text", data: cash + "\n" + staff, want: []string{cashRead, staffRead}, notices: said(others)},
		{name: "under one of text", data: staff + "\n" + returns, want: []string{returnsRead, staffRead}, notices: said(others)},
		{name: "each with its total", data: sales + "Total,65\n\n" + returns + "Total,350\n", want: []string{salesRead, returnsRead},
			notices: said("total.*line 5", others)},
		{name: "with years for names", data: "land,Q1,Q2\nA,5,6\nB,7,8\n\ncity,2025,2026\nC,1,2\n",
			want: []string{"land|Q1|Q2 / A|#5|#6 / B|#7|#8", "city|2025|2026 / C|#1|#2"}, notices: said(others)},
		{name: "with its columns in another order", data: cash + "sum,day,text\n8,2026-01-16,Bus\n",
			want: []string{"sum|day|text / #8|@2026-01-16|Bus", cashRead}, notices: said(others)},
		{name: "with one year", data: "land,2026\nA,5\nB,7\n\ncity,2026\nC,1\n",
			want: []string{"land|2026 / A|#5 / B|#7", "city|2026 / C|#1"}, notices: said(others)},
		{name: "with its name in each row",
			data: "Cash,Header,day,sum\nCash,Data,2026-01-13,5\nCash,Data,2026-01-14,6\nFees,Header,n,m\nFees,Data,1,2\nFees,Data,3,4\n",
			want: []string{
				"Fees|Header|n|m / Fees|Data|#1|#2 / Fees|Data|#3|#4",
				"Cash|Header|day|sum / Cash|Data|@2026-01-13|#5 / Cash|Data|@2026-01-14|#6",
			},
			notices: said(others)},
		{name: "a legend", data: cash + "\ncode,meaning\nA,Active\nB,Blocked\n",
			want: []string{cashRead, "code|meaning / A|Active / B|Blocked"}, notices: said(others)},
		{name: "with no rows", data: cash + "\nPending\nday,text,sum,due\n", want: []string{cashRead, "day|text|sum|due"}, notices: said(others)},
		{name: "far down", data: "region,sales\n" + long + "\n" + returns, notices: said("!from line 5003"),
			want: []string{"region|sales" + strings.Repeat(" / N|#1", 5000), returnsRead}},
		{name: "far down, with nothing between", data: "region,sales\n" + long + cash, notices: said("!from line 5002"),
			want: []string{"region|sales" + strings.Repeat(" / N|#1", 5000), cashRead}},
		{name: "with a blank line after each row", data: strings.ReplaceAll(sales+"\n"+returns, "\n", "\n\n"),
			want: []string{salesRead, returnsRead}, notices: said(others)},
	})
}

func TestARepeatedHeaderGoesOn(t *testing.T) {
	const more = " / W|#1"
	checkDivisions(t, []division{
		{name: "after a blank line", data: sales + "\nregion,sales\nW,1\n", want: []string{salesRead + more}, notices: said("repeating the header.*line 6")},
		{name: "in capitals", data: sales + "REGION,Sales\nW,1\n", want: []string{salesRead + more}, notices: said("repeating the header.*line 5")},
		{name: "under its title", data: "May\n" + sales + "June\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it.*lines 6, 7", "Skipped", "!another title.*line 6")},
		{name: "for another account", data: "Account 1111\n" + sales + "\nAccount 2222\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it", "Skipped", "!another title.*line 7")},
		{name: "in another currency", data: "Currency:,EUR\n\n" + sales + "\nCurrency:,USD\n\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it", "Skipped", "!another title.*line 8")},
		{name: "on page 2 of 2", data: "Sales,Page 1 of 2\n\n" + sales + "\nSales,Page 2 of 2\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it", "Skipped")},
		{name: "on the next page", data: "Page 1\n" + sales + "\nPage 2\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it.*lines 7, 8", "Skipped")},
		{name: "under its key and value", data: "Shop,1\n\n" + sales + "\nShop,2\n\nregion,sales\nW,1\n", want: []string{salesRead + more},
			notices: said("title above it.*lines 8, 10", "Skipped", "!another title.*line 8")},
		{name: "after another table", data: sales + "\n" + returns + "\nregion,sales\nW,1\n\nproduct,returned\nz,2\n",
			want: []string{salesRead + more, returnsRead + " / z|#2"}, notices: said("repeating the header.*line 10", others)},
	})
}

func TestWhatIsNoOtherTable(t *testing.T) {
	check(t, []example{
		{name: "groups", data: "a,n\nx,1\n\ny,2\nz,3\n", want: "a|n / x|#1 / y|#2 / z|#3"},
		{name: "a word among numbers", data: "a,n\nx,1\ny,due\nz,3\n", want: "a|n / x|1 / y|due / z|3", notices: said(`!"due"`)},
		{name: "a word that recurs", data: "a,n\nx,1\nw,2\n\ny,due\nz,3\nv,due\n", want: "a|n / x|1 / w|2 / y|due / z|3 / v|due", notices: said(`!"due"`)},
		{name: "a label that recurs", data: "a,n\nx,1\nw,2\n\nx,due\nz,3\n", want: "a|n / x|1 / w|2 / x|due / z|3", notices: said(`!"due"`)},
		{name: "a word after one of many blank lines", data: "a,n\nx,1\n\nw,2\nv,4\n\ny,due\nz,3\n",
			want: "a|n / x|1 / w|2 / v|4 / y|due / z|3", notices: said(`!"due"`)},
		{name: "amounts like years", data: "a,n,m\nx,1,2\nw,5,6\n\ny,2000,1950\nz,3,4\n", want: "a|n|m / x|#1|#2 / w|#5|#6 / y|#2000|#1950 / z|#3|#4"},
		{name: "a mere sign", data: "a,n,m\nx,1,2\nw,5,6\ny,due,late\nz,3,4\n", want: "a|n|m / x|1|2 / w|5|6 / y|due|late / z|3|4",
			notices: said("!may be the header of another table.*line 4", `!"due"`, `!"late"`)},
		{name: "keys and values above", data: "Bank,Ours\nAccount,1234\nBalance,5.50\n\n" + cash, want: cashRead, notices: said("Skipped 3 rows")},
		{name: "a period above", data: "Report,Cash\nFrom,2026-01-01\nTo,2026-01-31\n\n" + cash, want: cashRead, notices: said("Skipped 3 rows")},
	})
}

func TestTooManyTables(t *testing.T) {
	var data strings.Builder
	for n := range 150 {
		fmt.Fprintf(&data, "shop%d,sales%[1]d\nx,1\ny,2\n\n", n)
	}
	got, err := example{data: data.String()}.read(t, 0)
	must(t, err)
	if text := outcome(got, nil); got.Pages.Rows() != 449 || !strings.Contains(text, "more than 100 tables") {
		t.Errorf("got %d rows, with %q", got.Pages.Rows(), remarksOf(got))
	}
}

func TestTablesSideBySide(t *testing.T) {
	checkDivisions(t, []division{
		{name: "of two heights", data: "region,sales,,product,returned\nN,10,,x,100\nS,20,,y,250\nE,35,,,\n",
			want: []string{salesRead, returnsRead}, notices: said(others)},
		{name: "the left one shorter", data: "Returns,,,Sales,\nproduct,returned,,region,sales\nx,100,,N,10\ny,250,,S,20\n,,,E,35\n",
			want: []string{returnsRead, salesRead}, notices: said("Skipped", others)},
		{name: "beginning lower", data: "region,sales,,,\nN,10,,product,returned\nS,20,,x,100\nE,35,,y,250\n",
			want: []string{salesRead, returnsRead}, notices: said(others)},
		{name: "with one header", data: "region,sales,,region,sales\nN,10,,W,1\nS,20,,N,2\n",
			want: []string{"region|sales / N|#10 / S|#20", "region|sales / W|#1 / N|#2"}, notices: said(others)},
		{name: "two above each other on the right", data: "n,m,,a,b\n1,p,,x,5\n2,q,,y,6\n3,r,,,\n4,s,,c,d\n5,t,,z,7\n",
			want: []string{"n|m / #1|p / #2|q / #3|r / #4|s / #5|t", "a|b / x|#5 / y|#6", "c|d / z|#7"}, notices: said(others)},
		{name: "each with a title", data: "Sales,,,Returns,\nregion,sales,,product,returned\nN,10,,x,100\nS,20,,y,250\n",
			want: []string{"region|sales / N|#10 / S|#20", returnsRead}, notices: said("Skipped", others)},
		{name: "of one height", data: "region,sales,,product,returned\nN,10,,x,100\nS,20,,y,250\n",
			want: []string{"region|sales|column_3|product|returned / N|#10||x|#100 / S|#20||y|#250"}, notices: said("!side by side")},
		{name: "a spacer before figures", data: "month,plan,,done,gap\nJan,5,,4,1\nFeb,6,,6,0\nMar,7,,,\n",
			want: []string{"month|plan|column_3|done|gap / Jan|#5||#4|#1 / Feb|#6||#6|#0 / Mar|#7|||"}},
		{name: "a spacer before remarks", data: "a,n,,owner,note\nw,1,,Ann,late\nx,2,,Bo,lost\ny,3,,,\nz,4,,Cy,new\nv,5,,,\nu,6,,,\n",
			want: []string{"a|n|column_3|owner|note / w|#1||Ann|late / x|#2||Bo|lost / y|#3||| / z|#4||Cy|new / v|#5||| / u|#6|||"}},
	})
}

// laidOut returns a workbook with the rows of a CSV text from a cell on, for each pair of cell and text,
// and an Excel Table for each pair of range and name.
func laidOut(t testing.TB, pairs ...string) string {
	return workbook(t, func(f *excelize.File) {
		for pair := range slices.Chunk(pairs, 2) {
			if strings.Contains(pair[0], ":") {
				must(t, f.AddTable("Sheet1", &excelize.Table{Range: pair[0], Name: pair[1]}))
				continue
			}
			column, line, err := excelize.CellNameToCoordinates(pair[0])
			must(t, err)
			for i, text := range strings.Split(pair[1], "\n") {
				var row []any
				for cell := range strings.SplitSeq(text, ",") {
					row = append(row, cell)
				}
				if text != "" {
					setRows(t, f, "Sheet1", column, line+i, row)
				}
			}
		}
	})
}

func TestExcelTables(t *testing.T) {
	withAttribute := func(book, attribute string) string {
		const name = "xl/tables/table1.xml"
		parts := partsOf(t, book)
		return withPart(t, parts, name, strings.Replace(parts[name], "<table ", "<table "+attribute+" ", 1))
	}
	divisions := []division{
		{name: "alone", data: laidOut(t, "A1", sales, "A1:B4", "Sales"), want: []string{salesRead}},
		{name: "with a totals row", data: withAttribute(laidOut(t, "C3", sales+"Mean,22", "C3:D7", "Sales"), `totalsRowCount="1"`),
			want: []string{salesRead}, notices: said(`totals row.*"Sales" \(line 7\)`)},
		{name: "with no header", data: withAttribute(laidOut(t, "A1", "N,x\nS,y", "A1:B2", "Sales"), `headerRowCount="0"`),
			want: []string{"column_1|column_2 / N|x / S|y"}},
		{name: "of text that looks like its header", data: laidOut(t, "A1", "North,Pro\nSouth,Pro", "A1:B2", "Plans"), want: []string{"North|Pro / South|Pro"}},
		{name: "touching", data: laidOut(t, "B2", sales, "D2", returns, "B2:C5", "Sales", "D2:E4", "Returns"),
			want: []string{salesRead, returnsRead}, notices: said(`!t_Returns \(from line 2\)`)},
		{name: "with one header", data: laidOut(t, "A1", sales+sales, "A1:B4", "May", "A5:B8", "June"),
			want: []string{salesRead, salesRead}, notices: said("!t_June")},
		{name: "with a title and a note", data: laidOut(t, "A1", "Sales\n\n"+sales, "E4", "Checked", "A3:B6", "Sales"),
			want: []string{salesRead}, notices: said("titles or notes outside.*lines 1, 4")},
		{name: "with a row that it does not take in", data: laidOut(t, "A1", sales+"W,1", "A1:B4", "Sales"),
			want: []string{salesRead}, notices: said("!1 row outside.*line 5")},
		{name: "above a plain range", data: laidOut(t, "A1", cash+"\n"+sales, "A1:C3", "Cash"), want: []string{salesRead, cashRead}, notices: said("!t_Cash")},
		{name: "beside a plain range", data: laidOut(t, "A1", returns, "D1", sales, "D1:E4", "Sales"),
			want: []string{returnsRead, salesRead}, notices: said("!t_Sales")},
		{name: "only plain ranges", data: laidOut(t, "B2", sales+"\n\n"+returns, "F2", cash),
			want: []string{salesRead, cashRead, returnsRead}, notices: said(others)},
	}
	for i := range divisions {
		divisions[i].file = "d.xlsx"
	}
	checkDivisions(t, divisions)
}

func TestHeaderSetting(t *testing.T) {
	at := func(header string) Settings { return Settings{Header: header} }
	checkDivisions(t, []division{
		{name: "none, over text", data: "North,Pro\nSouth,Pro\n", settings: at("none"), want: []string{"column_1|column_2 / North|Pro / South|Pro"}},
		{name: "none, after a short row", data: "Awl\nSaw,Pro\nBit,Pro\n", settings: at("none"),
			want: []string{"column_1|column_2 / Awl| / Saw|Pro / Bit|Pro"}, notices: said("!Padded")},
		{name: "none, under a comment", data: "# made today\nx,y\nz,w\n", settings: at("none"),
			want: []string{"column_1|column_2 / x|y / z|w"}, notices: said("Skipped")},
		{name: "confirmed", data: "North,Pro\nSouth,Pro\n", settings: at("1"), want: []string{"North|Pro / South|Pro"}},
		{name: "of numbers", data: "size,10,50\nS,1,2\n", settings: at("1"), want: []string{"size|10|50 / S|#1|#2"}},
		{name: "the lower of two", data: "id,nm,ag\nNumber,Name,Age\n1,Ann,30\n", settings: at("2"), want: []string{"Number|Name|Age / #1|Ann|#30"}},
		{name: "blank lines and a sep line count", data: "sep=,\n\nx,y\n" + sales + "Total,65\n", settings: at("4"),
			want: []string{salesRead}, notices: said("line 8")},
		{name: "of the upper table", data: cash + "\n" + card, settings: at("1"), want: []string{cashRead, cardRead}, notices: said(others)},
		{name: "of the lower table", data: sales + "\n" + returns, settings: at("6"), want: []string{returnsRead}},
		{name: "a row of a sheet", file: "d.xlsx", data: laidOut(t, "B3", "a,b\n"+staff), settings: at("4"), want: []string{staffRead}},
	})
	for header, want := range map[string]string{"0": "from 1, or none", "x": "from 1, or none", "2.5": "from 1, or none",
		"5": "Line 5 is empty", "99": "nothing from line 99"} {
		_, err := division{data: sales + "\n" + returns, settings: at(header)}.read(t, 0)
		example{err: "^data.csv cannot be read with header: " + header + ".*" + want}.compare(t, Table{}, err)
	}
	_, err := division{file: "d.json", data: `[{"a":1}]`, settings: at("1")}.read(t, 0)
	example{err: "names its own columns"}.compare(t, Table{}, err)
}

func TestHideHoldsInEveryTable(t *testing.T) {
	const people, peopleRead = "name,email,n\nAnn,secret@x.org,1\nBo,secret@y.org,2\n", "name|n / Ann|#1 / Bo|#2"
	hiding := Settings{Columns: hideEmail}
	checkDivisions(t, []division{
		{name: "below it", data: people + "\nmail,who,bonus\nsecret,Di,5\nsecret,Ed,6\n", settings: hiding,
			want: []string{peopleRead}, notices: said(otherTable)},
		{name: "in its place under another name", data: "email,city,day\nsecret@x.org,Ely,2026-01-15\nsecret@y.org,Ayr,2026-01-20\n" +
			"mail,amount,city\nsecret@x.org,49.59,Ely\nsecret@y.org,91.62,Ely\n",
			settings: hiding, want: []string{"city|day / Ely|@2026-01-15 / Ayr|@2026-01-20"}, notices: said(otherTable)},
		{name: "above it", data: "mail,bonus\nsecret,5\nsecret,6\n\n" + people, settings: hiding, want: []string{peopleRead}, notices: said("Skipped")},
		{name: "with the column in its place", data: people + "\nshop,email,sum\nCafe,secret@z.org,5\n", settings: hiding,
			want: []string{peopleRead, "shop|sum / Cafe|#5"}, notices: said(others)},
		{name: "only in the second", data: cash + "\n" + people, settings: hiding, want: []string{cashRead, peopleRead}, notices: said(others)},
		{name: "beside it", data: "region,sales,,name,email,n\nN,10,,Ann,secret@x.org,1\nS,20,,Bo,secret@y.org,2\nE,35,,,,\n", settings: hiding,
			want: []string{salesRead, peopleRead}, notices: said(others)},
		{name: "an Excel Table below it", file: "d.xlsx", data: laidOut(t, "A1", people+"\nmail,who,bonus\nsecret,Di,5", "A1:C3", "People", "A5:C6", "Pay"),
			settings: hiding, want: []string{peopleRead}, notices: said(otherTable)},
		{name: "above an Excel Table", file: "d.xlsx", data: laidOut(t, "A1", "mail,bonus\nsecret1,5\nsecret2,6\n\n"+people, "A5:C7", "People"),
			settings: hiding, want: []string{peopleRead}, notices: said("outside.*lines 1, 2, 3")},
		{name: "by its number", data: "region,sales,,a,\nN,10,,x,secret\nS,20,,y,secret\nE,35,,,\n",
			settings: Settings{Columns: map[string]ColumnSettings{"column_5": {Hide: true}}},
			want:     []string{"region|sales|column_3|a / N|#10||x / S|#20||y / E|#35||"}},
	})
	for _, header := range []string{"none", "2"} {
		_, err := division{data: people, settings: Settings{Header: header, Columns: hideEmail}}.read(t, 0)
		example{err: "Line 1 names a hidden column"}.compare(t, Table{}, err)
	}
}

func TestStackOfFilesWithSeveralTables(t *testing.T) {
	const moreCash, moreCard = " / @2026-01-13|Rent|#5 / @2026-01-14|Tea|#6", " / @2026-01-15|R1|Cafe|#7"
	for name, c := range map[string]struct {
		settings Settings
		files    []string
		want     []string
	}{
		"each header has its dataset": {files: []string{cash + "\n" + card, card + "\n" + cash, cash, card},
			want: []string{cardRead + moreCard + moreCard, cashRead + moreCash + moreCash}},
		"types are of all the files": {files: []string{sales + "\n" + returns, sales + "\nproduct,returned\nz,0.5\n"},
			want: []string{salesRead + salesRead[len("region|sales"):], "product|returned / x|~100 / y|~250 / z|~0.5"}},
		"a header setting": {settings: Settings{Header: "2"}, files: []string{"p,q\na,b\nw,x\n", "r,s\na,b\ny,z\n"}, want: []string{"a|b / w|x / y|z"}},
		"a hide keeps the others back": {settings: Settings{Columns: hideEmail},
			files: []string{"email,n\nsecret,1\n", "email,n\nsecret,2\nsecret,3\n\nemail,m\nsecret,4\n"},
			want:  []string{"n / #1 / #2 / #3"}},
	} {
		var files []File
		for i, data := range c.files {
			files = append(files, fileOf(fmt.Sprintf("%d.csv", i), data))
		}
		for range 2 { // the second time from the surveys
			tables, problems, err := Stack(t.Context(), files, division{settings: c.settings}.settingsAt, Options{})
			must(t, err)
			if got := renderAll(tables); !slices.Equal(got, c.want) || problems != nil {
				t.Fatalf("%s:\n got %q, %v\nwant %q", name, got, problems, c.want)
			}
			if told := strings.Contains(outcome(tables[len(tables)-1], nil), "hold 2 tables, and each is a dataset: t, t_2"); told != (len(tables) > 1) {
				t.Errorf("%s: got %q", name, remarksOf(tables[0]))
			}
			for i := range files {
				files[i].Survey = tables[0].Surveys[i]
			}
		}
	}
}

func TestTablesThatTouchAreDoubted(t *testing.T) {
	check(t, []example{
		{name: "the same names twice", data: "who,n,who,n\na,1,c,30\nb,2,d,40\n",
			want: "who|n|who_2|n_2 / a|#1|c|#30 / b|#2|d|#40", notices: said("!side by side")},
		{name: "some of them", data: "who,n,who,m\na,1,c,30\nb,2,d,40\n", want: "who|n|who_2|m / a|#1|c|#30 / b|#2|d|#40"},
	})
}
