package ingest

import (
	"os"
	"strings"
	"testing"

	"reckon/store/table"
)

// cells returns an example of a file whose column v has these cells, and must give these values.
func cells(name string, separator rune, written, values string, notices ...string) example {
	e := example{name: name, data: "k" + string(separator) + "v\n", want: "k|v", notices: notices}
	for cell := range strings.SplitSeq(written, "|") {
		e.data += "x" + string(separator) + `"` + cell + "\"\n"
	}
	if values == asWritten {
		values = written
	}
	for value := range strings.SplitSeq(values, "|") {
		e.want += " / x|" + value
	}
	return e
}

const asWritten = "as written"

func (e example) with(s ColumnSettings) example {
	e.columns = map[string]ColumnSettings{"V": s}
	return e
}

func TestNumbers(t *testing.T) {
	check(t, []example{
		cells("whole", ',', "1|-2|+3|4.0|0|-0", "#1|#-2|#3|#4|#0|#0"),
		cells("the limits of int64", ',', "9223372036854775807|-9223372036854775808|9,007,199,254,740,993",
			"#9223372036854775807|#-9223372036854775808|#9007199254740993"),
		cells("past them", ',', "9223372036854775808|1", asWritten),
		cells("long integers beside fractions", ',', "9007199254740993|1.5", asWritten, "!rounded"),
		cells("exponents", ',', "1e-05|1.5E3|2E+2|.5", "~0.00001|~1500|~200|~0.5"),
		cells("codes", ',', "12E3|5", asWritten),
		cells("leading zeros", ';', "10115|01067|80331", asWritten),
		cells("phone numbers", ',', "+4930123456|+4989123456", asWritten),
		cells("names like amounts", ',', "CAD-104|CAD-105", asWritten),
		cells("rooms", ',', "RM101|RM102", asWritten),
		cells("references", ',', "R1|R2", asWritten),
		cells("rand", ';', "R 1 234,56|-R5,00", "~1234.56|~-5"),
		cells("a currency in words", ';', "5 Euro|6,50 eur|\u200e-7 €", "~5|~6.5|~-7"),
		cells("a code among fractions", ',', "1.5|2.5|1E5", asWritten, `!"1E5" \(line 4\)`),
		cells("decimal commas in a comma file", ',', "1,5|2.000|1,234", "~1.5|~2000|~1.234"),
		cells("decimal points in a semicolon file", ';', "1.5|2.000", "~1.5|~2"),
		cells("spaces", ';', "1 234,5|12\u00a0345|1\u202f000\u202f000", "~1234.5|~12345|~1000000"),
		cells("apostrophes", ';', "1'234.50|12’000|CHF 5.–", "~1234.5|~12000|~5"),
		cells("lakhs", ',', "₹12,34,567|Rs.1,00,000|999", "#1234567|#100000|#999"),
		cells("marks out of place", ',', "1,23,4|12,34,56|1 2", asWritten),
		cells("currencies", ';', "1.234,50 €|€ 5|-3 EUR|€-2|12,- €", "~1234.5|~5|~-3|~-2|~12"),
		cells("negatives", ',', "(5)|$(1,200.50)|7-|\u22128|(2.5) USD| $ -  ", "~-5|~-1200.5|~-7|~-8|~-2.5|", "missing"),
		cells("two signs", ',', "(-5)|--5|-5-|(5", asWritten),
		cells("percent", ';', "12,5 %|-3%|0|(1%)", "~0.125|~-0.03|~0|~-0.01"),
		cells("some percent", ',', "5%|5", "~0.05|~5", "!ambiguous.*percent"),
		cells("mixed currencies", ',', "$5|€5|7", asWritten, `!mixed currencies.*\$, €`),
		cells("markers", ',', "1|na|N/a|#n/a|Null|-|NaN| ", "#1|||||||", "!7 cells read as missing"),
		cells("markers among words", ',', "NA|-|null|x", asWritten),
		cells("a few words", ',', "1|2|tbd|4|#DIV/0!", asWritten, `!"v".*"tbd" \(line 4\), "#DIV/0!" \(line 6\).*\{v: \{type: number\}\}`),
		cells("a few numbers", ',', "a|b|1984|c", asWritten),
		cells("both styles", ',', "1.5|2,5", asWritten, "!ambiguous"),
		cells("either, with commas", ',', "1,234|5", "#1234|#5", `!"v" is ambiguous.*tables: \{data: \{columns: \{v: \{decimal: "."\}\}\}\}`),
		cells("either, with tabs", '\t', "1,234|5", "#1234|#5", "!ambiguous"),
		cells("either, with semicolons", ';', "1,234|5", "~1.234|~5", "!ambiguous"),
		cells("either, with points and semicolons", ';', "1.234|5", "#1234|#5", "!ambiguous"),
		cells("a plain decimal", ',', "1.234|5.678", "~1.234|~5.678"),
		cells("settled by a zero", ',', "0,125|1,234", "~0.125|~1.234"),
		cells("settled by two marks", ';', "1,234,567|1,234", "#1234567|#1234"),
		cells("settled by a setting", ',', "1,234", "~1.234").with(ColumnSettings{Decimal: ","}),
		cells("a setting that does not fit", ',', "1,5|2.5", asWritten, `!setting.*"2.5"`).with(ColumnSettings{Decimal: ","}),
		cells("forced", ',', "007|12E3", "#7|#12000").with(ColumnSettings{Type: table.Number}),
		cells("forced past a word", ',', "1|tbd", "#1|", `!NULL.*"tbd"`).with(ColumnSettings{Type: table.Number}),
		cells("forced past int64", ',', "9223372036854775808", "~9.22337203685478e+18", "!rounded").with(ColumnSettings{Type: table.Number}),
		cells("forced past currencies", ',', "$5|€6", "#5|#6", "!mixed").with(ColumnSettings{Type: table.Number}),
		cells("forced to text", ',', "1,234|NA", asWritten).with(ColumnSettings{Type: table.String}),
		cells("a late fraction", ',', strings.Repeat("1|", 3000)+"0.5", strings.Repeat("~1|", 3000)+"~0.5"),
		cells("a late word", ',', strings.Repeat("1.0|", 3000)+"x", asWritten, `!"x" \(line 3002\)`),
	})
}

func TestDates(t *testing.T) {
	check(t, []example{
		cells("year first", ',', "2026-01-05|2026/1/6|2026.01.07|2026年1月8日|NA", "@2026-01-05|@2026-01-06|@2026-01-07|@2026-01-08|", "missing"),
		cells("dots", ';', "03.04.2026|13.4.2026", "@2026-04-03|@2026-04-13"),
		cells("month first", ',', "03-04-2026|04-13-2026", "@2026-03-04|@2026-04-13"),
		cells("the pivot", ',', "31/12/68|01/02/69", "@2068-12-31|@1969-02-01", "!2068, but could mean 1968"),
		cells("names", ',', "Jan 5, 2026|05-FEB-26|Monday, March 2nd 2026|5. März 2026|1er août 2026|5 de enero de 2026|05SEP2026",
			"@2026-01-05|@2026-02-05|@2026-03-02|@2026-03-05|@2026-08-01|@2026-01-05|@2026-09-05"),
		cells("times", ',', "2026-01-05T09:30|2026-01-05 12:00 am|5 Jan 2026 1:02:03PM|2026-01-06|2026-01-05T10:00:00.000Z",
			"@2026-01-05 09:30:00|@2026-01-05 00:00:00|@2026-01-05 13:02:03|@2026-01-06 00:00:00|@2026-01-05 10:00:00"),
		cells("offsets", ',', "2026-01-01T00:30:00+02:00|2026-01-05 20:00:00 -0530|Mon, 05 Jan 2026 10:00:00 GMT",
			"@2025-12-31 22:30:00|@2026-01-06 01:30:00|@2026-01-05 10:00:00", "!converted to UTC"),
		cells("parts of seconds", ',', "2026-01-05 10:00:59.9", "@2026-01-05 10:00:59", "fractions of a second"),
		cells("open order", ';', "03/04/2026|05/06/2026 10:00", asWritten, `!"v".*ambiguous.*\{v: \{dates: day-first\}\}`),
		cells("either order gives one day", ',', "01/01/2025|01/01/2026", "@2025-01-01|@2026-01-01"),
		cells("both orders", ',', "13/01/2026|01/13/2026", asWritten, "!ambiguous"),
		cells("two layouts", ',', "13.01.2026|02/03/2026", asWritten, "!ambiguous"),
		cells("perhaps year first", ',', "26-01-15|26-02-03", "@2015-01-26|@2003-02-26", "!ambiguous.*begin with the year"),
		cells("not dates", ',', "3-4|1/2|1.2.10|2026-01|10:30|May", asWritten),
		cells("terse", ';', "13.1.26|5.2.26", "@2026-01-13|@2026-02-05"),
		cells("terse, or versions", ',', "1.1.10|2.2.11", asWritten, "!ambiguous"),
		cells("versions", ',', "1.13.10|1.14.11", asWritten),
		cells("more names", ';', "5 października 2026|6 февраля 2026 г.|7 Şubat 2026|Mo, 9. Feb 2026", "@2026-10-05|@2026-02-06|@2026-02-07|@2026-02-09"),
		cells("zones", ',', "Jan 5, 2026 9:05:00 PM PST|5.7.2026 10:00 CEST|13.7.2026 10:00 Uhr",
			"@2026-01-06 05:05:00|@2026-07-05 08:00:00|@2026-07-13 10:00:00", "!converted to UTC"),
		cells("a name of several zones", ',', "2026-01-05 10:00 CST", asWritten),
		{name: "compact", data: "Datum,id\n20260105,20260105\n", want: "Datum|id / #20260105|#20260105", notices: said(`!YYYYMMDD.*\{Datum: \{type: date\}\}`)},
		cells("no such day", ',', "2026-02-28|2024-02-29|2026-02-29", asWritten, `!"2026-02-29" \(line 4\)`),
		cells("settled by a setting", ',', "03/04/2026", "@2026-03-04").with(ColumnSettings{Dates: "month-first"}),
		cells("a setting that does not fit", ',', "03/04/2026|13/04/2026", asWritten, `!setting.*"13/04/2026"`).with(ColumnSettings{Dates: "month-first"}),
		cells("a type settles no order", ',', "03/04/2026", asWritten, "!ambiguous").with(ColumnSettings{Type: table.Date}),
		cells("forced", ',', "46027|20260106|soon", "@2026-01-05|@2026-01-06|", `!NULL.*"soon"`).with(ColumnSettings{Type: table.Date}),
		{name: "serials", data: "Order Date,salary\n46027,46027\n",
			want: "Order Date|salary / #46027|#46027", notices: said(`!Excel serial.*\{"Order Date": \{type: date\}\}`)},
		{name: "not serials", data: "day,n\n46027,1\n", columns: map[string]ColumnSettings{"day": {Type: table.Number}}, want: "day|n / #46027|#1"},
	})
}

func TestTheDocsQuoteANotice(t *testing.T) {
	page, err := os.ReadFile("../../../docs/types.md")
	must(t, err)
	ledger := func(Place) Settings { return Settings{Dataset: "ledger"} }
	tables, err := Read(t.Context(), fileOf("", "posted\n03/04/2026\n"), ledger, Options{})
	must(t, err)
	if notice := tables[0].Doubts[0].String(); !strings.Contains(strings.Join(strings.Fields(string(page)), " "), notice) {
		t.Errorf("docs/types.md should show: %s", notice)
	}
}

func TestColumnsDescribeTheirValues(t *testing.T) {
	got, err := example{data: "a;b;c;d;e\n5 €;1,5%;2026-01-05;2026-01-05 10:00;\n"}.read(t, 0)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []table.Column{
		{Type: table.Number, Whole: true, Unit: "€"}, {Type: table.Number, Unit: "%"},
		{Type: table.Date}, {Type: table.Date, Timed: true}, {Type: table.String},
	} {
		if c := got.Columns[i]; c.Type != want.Type || c.Whole != want.Whole || c.Timed != want.Timed || c.Unit != want.Unit {
			t.Errorf("got %+v, want %+v", c, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	check(t, []example{
		{name: "UTF-16 little-endian", data: "\xff\xfea\x00\t\x00b\x00\r\x00\n\x00\xe9\x00\t\x001\x00", want: "a|b / é|#1"},
		{name: "UTF-16 big-endian", data: "\xfe\xff\x00a\x00\n\x04\x16", want: "a / Ж"},
		{name: "UTF-16 without its mark", data: "a\x00,\x00b\x00\n\x00", err: "not UTF-8"},
		{name: "half a surrogate pair", data: "\xff\xfea\x00\n\x00\x00\xd8b\x00", err: "not valid.*line 2"},
		{name: "a bad byte far in", data: "a,b\r\n" + strings.Repeat("\"x\r\ny\",1\r\n", 20_000) + "caf\xe9,2\r\n",
			err: `^data.csv is not UTF-8 \(line 40002\).*CSV UTF-8.*encoding.*reckon.yaml`},
		{name: "a bad byte after a BOM", data: "\ufeffa\n\xe9", encoding: "windows-1252", err: "not UTF-8.*line 2"},
		{name: "UTF-8 by name", data: "a\n\xe9", encoding: "UTF-8", err: "not UTF-8"},
		{name: "Cyrillic", data: "a\n\xc6\n", encoding: "windows-1251", want: "a / Ж"},
		{name: "Japanese", data: "a|b\n\x83\x7c|1\n", encoding: "Shift_JIS", want: "a|b / ポ|#1"},
		{name: "not the named one", data: "a\n\x81\n", encoding: "shift_jis", err: "not valid.*line 2"},
		{name: "a BOM overrules the name", data: "\ufeffa\né", encoding: "windows-1252", want: "a / é"},
		{name: "separate accents", data: "cafe\u0301\ne\u0301\n", want: "café / é"},
	})
	if err := CheckEncoding("klingon"); err == nil || !strings.Contains(err.Error(), "windows-1252") {
		t.Errorf("got %v, want an error with some choices", err)
	}
}
