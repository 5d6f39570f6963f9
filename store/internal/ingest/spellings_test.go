package ingest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"reckon/store/table"
)

// called gives the column v of an example another name.
func (e example) called(name string) example {
	e.data, e.want = strings.Replace(e.data, "v\n", name+"\n", 1), strings.Replace(e.want, "k|v", "k|"+name, 1)
	e.columns = map[string]ColumnSettings{name: e.columns["V"]}
	return e
}

func TestAmountsOfBanksAndLedgers(t *testing.T) {
	check(t, []example{
		cells("a bare point", ',', "3504.|-12.|2.5|(7.)|1.E-1", "~3504|~-12|~2.5|~-7|~0.1"),
		cells("a bare comma", ';', "100,|1.200,|2,5", "~100|~1200|~2.5"),
		cells("a bare point settles the mark", ';', "3504.|1.234", "~3504|~1.234"),
		cells("padded", ';', "+0001900,00|-0000012,50|0000003,00|-0000019,", "~1900|~-12.5|~3|~-19"),
		cells("padded, with the sign last", ',', "00001900.00|00000012.50-", "~1900|~-12.5"),
		cells("codes with a point", ',', "01.11|0101.21|001.1", asWritten),
		cells("offsets", ',', "+0100|-0500", asWritten),
		cells("both sides", ',', "2,100.00 CR|9.00 DR|$5.50Dr.|0.00", "~2100|~-9|~-5.5|~0", `!Debits \(DR\) were read as negative.*type: number`),
		cells("marks before, or in brackets", ',', "DR 9.00|Cr $2.50|3.00 (Dr)", "~-9|~2.5|~-3", "!Debits"),
		cells("an overdraft", ',', "10.50|9.00 DR", "~10.5|~-9", "!Debits"),
		cells("a card", ',', "10.50|9.00 CR", "~10.5|~-9", `!Credits \(CR\) were read as negative`),
		cells("credits beside minus signs", ',', "-10.50|9.00 CR", "~-10.5|~9", "!Debits"),
		cells("sides that are confirmed", ',', "1.50 CR|9.00 DR", "~1.5|~-9").with(ColumnSettings{Type: table.Number}),
		cells("Soll and Haben", ';', "1.200,50 S|3,00 H", "~-1200.5|~3", "!Debits"),
		cells("hours", ';', "1,50 H|3,00 H", asWritten),
		cells("not sides", ',', "12CR|CR 104|3 dB|5 C|-9.00 DR", asWritten),
		{name: "the total of a card", data: "k,v\na,10.50\nb,9.00 CR\nc,2.00\nTotal,3.50\n", want: "k|v / a|~10.5 / b|~-9 / c|~2",
			notices: said("total", "!Credits")},
	})
}

func TestDotsThatMayMeanThousands(t *testing.T) {
	const doubt = `!"v" is ambiguous.*decimal: ","`
	check(t, []example{
		cells("beside a small integer", ',', "12.345|790", "~12.345|~790", doubt),
		cells("all ending in 0", ',', "425.000|12.990", "~425|~12.99", doubt),
		cells("confirmed", ',', "425.000|790", "#425000|#790").with(ColumnSettings{Decimal: ","}),
		cells("beside a large integer", ',', "1.500|2500", "~1.5|~2500"),
		cells("measurements", ',', "1.234|5.670|0", "~1.234|~5.67|~0"),
		{name: "in a file with decimal points", data: "v,price\n1.500,2.25\n3,4.10\n", want: "v|price / ~1.5|~2.25 / ~3|~4.1"},
		{name: "in one with decimal commas", data: "v,price\n1.234,\"2,25\"\n", want: "v|price / ~1.234|~2.25", notices: said(doubt)},
	})
}

func TestCodesThatPassForValues(t *testing.T) {
	check(t, []example{
		cells("merged", ',', "4000.1|4000.2|4000.10", "~4000.1|~4000.2|~4000.1", `!"4000.1" and "4000.10" became one.*type: string`),
		cells("merged, far apart", ',', "1.10|"+strings.Repeat("2.25|", 3000)+"1.1", "~1.1|"+strings.Repeat("~2.25|", 3000)+"~1.1", "!became one"),
		cells("named like a code", ',', "1.9|1.10", "~1.9|~1.1", "!1.10 became 1.1").called("Version"),
		cells("typed unevenly", ',', "2.5|3.50|4.0|4.00", "~2.5|~3.5|~4|~4"),
		cells("named like an amount", ',', "2.5|2.50", "~2.5|~2.5").called("Unit price"),
		cells("confirmed", ',', "2.5|2.50", "~2.5|~2.5").with(ColumnSettings{Type: table.Number}),

		cells("rounded ids", ',', "4.02E+15|4.02E+15|123", "#4020000000000000|#4020000000000000|#123", `!2 long numbers.*"4.02E\+15".*count as one`),
		cells("longer ones", ';', "1,23457E+17", "~1.23457e+17", "!rounded"),
		cells("masses", ',', "5.97E+24", "~5.97e+24"),
		cells("beside codes", ',', "4.02E+12|0012345|0012346", asWritten, "!1 long number "),
		cells("ids that end in zeros", ',', "4021234567890120|4021234567890130|4021234567890990",
			"#4021234567890120|#4021234567890130|#4021234567890990", "!rounded").called("card_id"),
		cells("long ids", ',', "4021234567890120|4021234567890121", "#4021234567890120|#4021234567890121").called("id"),
		cells("scientific throughout", ',', "4.02E+12|1.50E+03", "#4020000000000|#1500"),

		cells("sort codes", ',', "20-11-05|30-09-12", asWritten, "kept as text.*named like a code.*type: date").called("Sort code"),
		cells("of which some are no dates", ',', "20-11-05|30-09-12|40-47-84", asWritten).called("Sort code"),
		cells("under another name", ',', "20-11-05|30-09-12", "@2005-11-20|@2012-09-30", "!could hold codes"),
		cells("dates of one year", ',', "20-11-25|30-09-25", "@2025-11-20|@2025-09-30"),
		cells("declared dates", ',', "20-11-25", "@2025-11-20").with(ColumnSettings{Type: table.Date}).called("ref"),
	})
}

func TestCenturies(t *testing.T) {
	check(t, []example{
		cells("births", ',', "14/01/65|20/03/85|03/04/02", "@1965-01-14|@1985-03-20|@2002-04-03", "!1965, not 2065").called("Date of birth"),
		cells("with names of months", ',', "14-Jan-65", "@1965-01-14", "!century").called("DOB"),
		cells("none in the future", ',', "20/03/85|03/04/02", "@1985-03-20|@2002-04-03").called("born"),
		cells("other dates", ',', "14/01/65|20/03/85", "@2065-01-14|@1985-03-20", "!2065, but could mean 1965").called("hired"),
		cells("deadlines", ',', "14/01/65", "@2065-01-14").called("Maturity"),
	})
}

func TestTimesOfPrograms(t *testing.T) {
	check(t, []example{
		cells("the year last", ',', "Wed Jan 14 09:05:01 UTC 2026|Mon Feb  2 23:00:00 2026|Wed Jan 14 09:05:01 +0000 2026",
			"@2026-01-14 09:05:01|@2026-02-02 23:00:00|@2026-01-14 09:05:01"),
		cells("in other zones", ',', "Wed Jan 14 09:05:01 CET 2026|Wed Jan 14 2026 09:05:01 GMT+0100 (Central European Standard Time)|"+
			"14/Jan/2026:09:05:01 +0100|2026-01-14 09:05:01 +0100 CET", strings.Repeat("|@2026-01-14 08:05:01", 4)[1:], "!converted to UTC"),
		cells("no year", ',', "Jan 14 09:05:01|Wed Jan 14 09:05:01 UTC", asWritten),
		cells("a zone of several meanings", ',', "Wed Jan 14 09:05:01 IST 2026", asWritten),
	})
}

func TestOrderOfDayAndMonth(t *testing.T) {
	file := func(name, row, want string, notices ...string) example {
		return example{name: name, data: "a,b,c\n" + row + "\n", want: "a|b|c / " + want, notices: notices}
	}
	declared := file("from a setting", "01/02/2026,03/04/2026,x", "@2026-01-02|@2026-03-04|x")
	declared.columns = map[string]ColumnSettings{"a": {Dates: "month-first"}}
	check(t, []example{
		cells("dots", ';', "02.03.2026|5.3.2026", "@2026-03-02|@2026-03-05"),
		cells("dots that prove otherwise", ';', "02.03.2026|02.13.2026", "@2026-02-03|@2026-02-13"),
		cells("dots with short years", ';', "02.03.26", asWritten, "!ambiguous"),
		file("from another column", "13/01/2026,03/04/2026,x", "@2026-01-13|@2026-04-03|x"),
		file("from two", "01/13/2026,03/04/2026,2/14/26", "@2026-01-13|@2026-03-04|@2026-02-14"),
		file("from two that differ", "01/13/2026,03/04/2026,14/02/2026", "@2026-01-13|03/04/2026|@2026-02-14", `!"b".*ambiguous`),
		file("not from one with the year first", "2026-01-13,03/04/2026,x", "@2026-01-13|03/04/2026|x", "!ambiguous"),
		file("dots from dots", "01.13.2026,03.04.2026,x", "@2026-01-13|@2026-03-04|x"),
		file("dots not from slashes", "01/13/2026,03.04.2026,x", "@2026-01-13|@2026-04-03|x"),
		file("an unproved order only for dots", "01.02.2026,03.04.26,03/04/2026", "@2026-02-01|@2026-04-03|03/04/2026", `!"c".*ambiguous`),
		file("not for versions", "13.01.2026,1.2.10,x", "@2026-01-13|1.2.10|x", "!ambiguous"),
		declared,
	})
}

// bankAmounts writes cents as one bank or ledger does.
func bankAmounts(r *rand.Rand) generator {
	mark, style := pick(r, ".", ","), r.IntN(4)
	sides := pick(r, [2]string{" DR", " CR"}, [2]string{"Dr", "Cr"}, [2]string{" S", " H"})
	return func(row int) (string, string) {
		cents := 1 + r.IntN(pick(r, 1000, 100_000_000))
		isDebit := row == 0 || row > 1 && r.IntN(2) == 0
		if row == 0 {
			cents |= 1
		} else if style == 0 && r.IntN(2) == 0 {
			cents *= 100
		}
		sign, side := "+", sides[1]
		if isDebit {
			sign, side = "-", sides[0]
		}
		figure := fmt.Sprintf("%d%s%02d", cents/100, mark, cents%100)
		written := []string{
			strings.TrimSuffix(sign+figure, "00"), fmt.Sprintf("%s%012s", sign, figure),
			fmt.Sprintf("%012s%s", figure, strings.Trim(sign, "+")), figure + side,
		}[style]
		return written, "~" + strings.Trim(sign, "+") + strconv.FormatFloat(float64(cents)/100, 'f', -1, 64)
	}
}

func programTimes(r *rand.Rand) generator {
	layout := pick(r, time.ANSIC, time.UnixDate, time.RubyDate, "02/Jan/2006:15:04:05 -0700", "Mon Jan 02 2006 15:04:05 GMT-0700 (MST)")
	return func(int) (string, string) {
		moment := time.Unix(r.Int64N(1<<31), 0).UTC()
		return moment.Format(layout), "@" + moment.Format(time.DateTime)
	}
}

// earlyDays writes dates that fit both orders, but for the first if it is to prove one.
func earlyDays(r *rand.Rand, layout string, proves bool) generator {
	return func(row int) (string, string) {
		day := time.Date(2000+r.IntN(25), time.Month(1+r.IntN(12)), 1+r.IntN(12), 0, 0, 0, 0, time.UTC)
		if proves && row == 0 {
			day = day.AddDate(0, 0, 12)
		}
		return day.Format(layout), "@" + day.Format(time.DateOnly)
	}
}

func TestRandomSpellingsReadBack(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 2))
		layout, separator := pick(r, "02/01/2006", "1/2/2006", "01-02-2006"), pick(r, ",", ";", "\t")
		columns := []generator{
			earlyDays(r, layout, true), earlyDays(r, layout, false), earlyDays(r, pick(r, "02.01.2006", "2.1.2006"), false),
			bankAmounts(r), programTimes(r),
		}
		r.Shuffle(len(columns), func(i, j int) { columns[i], columns[j] = columns[j], columns[i] })
		e := example{data: strings.Join(strings.Split("abcde", ""), separator) + "\n", want: "a|b|c|d|e"}
		for row := range 2 + r.IntN(30) {
			var written, want []string
			for _, next := range columns {
				cell, value := next(row)
				written, want = append(written, `"`+cell+`"`), append(want, value)
			}
			e.data, e.want = e.data+strings.Join(written, separator)+"\n", e.want+" / "+strings.Join(want, "|")
		}
		got, err := e.read(t, r.Int64N(300))
		remarks := strings.Join(remarksOf(got), "")
		if err != nil || render(got) != e.want || len(remarksOf(got)) != strings.Count(remarks, "Debits (DR)") {
			t.Errorf("seed %d: %q\n got %q\nwant %q", seed, e.data, outcome(got, err), e.want)
		}
	}
}

// Numbers as programs write them, with fixed decimals or with no more than they need, must raise no doubt.
func TestRandomCleanNumbersAreQuiet(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 3))
		places := 1 + r.IntN(4)
		precision, scale := pick(r, -1, places), []float64{1, 10, 100, 1000, 10_000}[places]
		e := example{data: "k," + pick(r, "v", "amount", "weight") + "\n"}
		for range 60 {
			e.data += "x," + strconv.FormatFloat(float64(r.IntN(pick(r, 500, 500_000)))/scale, 'f', precision, 64) + "\n"
		}
		got, err := e.read(t, r.Int64N(300))
		if err != nil || got.Columns[1].Type != table.Number || len(remarksOf(got)) > 0 {
			t.Errorf("seed %d: %q\n got %q", seed, e.data, outcome(got, err))
		}
	}
}
