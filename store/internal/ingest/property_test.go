package ingest

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

var seeds = flag.Uint64("seeds", 400, "how many random inputs each property test tries")

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A generator gives a cell as written and as render must spell it. That of row 0 leaves no doubt of the style.
type generator func(row int) (written, want string)

func amounts(r *rand.Rand) generator {
	marks := pick(r, [2]string{"", "."}, [2]string{",", "."}, [2]string{".", ","}, [2]string{"", ","}, [2]string{"\u00a0", ","}, [2]string{"'", "."})
	unit, negative := pick(r, "%s", "$%s", "%s €", "CHF %s"), pick(r, "-%s", "(%s)", "\u2212%s", "%s-")
	return func(row int) (string, string) {
		cents := 1 + r.IntN(pick(r, 1000, 1_000_000_000))
		if row == 0 {
			cents |= 1
		}
		whole := strconv.Itoa(cents / 100)
		for i := len(whole) - 3; i > 0; i -= 3 {
			whole = whole[:i] + marks[0] + whole[i:]
		}
		written := fmt.Sprintf(unit, fmt.Sprintf("%s%s%02d", whole, marks[1], cents%100))
		if r.IntN(4) == 0 {
			written, cents = fmt.Sprintf(negative, written), -cents
		}
		return written, "~" + strconv.FormatFloat(float64(cents)/100, 'f', -1, 64)
	}
}

func integers(r *rand.Rand) generator {
	return func(int) (string, string) {
		n := strconv.FormatInt(pick(r, 3000+r.Int64N(9000), -r.Int64()), 10)
		return n, "#" + n
	}
}

func moments(r *rand.Rand) generator {
	day := pick(r, "2006-01-02", "02/01/2006", "1/2/2006", "02.01.2006", "01-02-2006", "2 Jan 2006", "January 2, 2006", "02-Jan-06")
	clock := pick(r, "", "", " 15:04", " 3:04:05 PM")
	return func(row int) (string, string) {
		t := time.Date(1970+r.IntN(90), time.Month(1+r.IntN(12)), 1+r.IntN(28), r.IntN(24), r.IntN(60), 0, 0, time.UTC)
		if row == 0 {
			t = t.AddDate(0, 0, 25-t.Day())
		}
		if clock == "" {
			return t.Format(day), "@" + t.Format(time.DateOnly)
		}
		return t.Format(day + clock), "@" + t.Format(time.DateTime)
	}
}

func texts(r *rand.Rand) generator {
	return func(int) (string, string) {
		text := pick(r, "Awl", "Łódź", "東京")
		for range r.IntN(4) {
			text += pick(r, " a", ", b", ";c", "|d", "\te", ` "f"`, "\ng", "#")
		}
		return text, text
	}
}

// randomFile returns a random table in a random dialect and locale.
func randomFile(t *testing.T, r *rand.Rand) example {
	var columns []generator
	var names []string
	for i := range 2 + r.IntN(5) {
		columns, names = append(columns, pick(r, amounts, integers, moments, texts)(r)), append(names, fmt.Sprintf("name%c", 'a'+i))
	}
	separator, end, quoteAll := pick(r, ",", ";", "\t", "|"), pick(r, "\n", "\r\n", "\r"), r.IntN(4) == 0
	join, last := pick(r, separator, separator, separator+" "), pick(r, "", "", separator)
	line := func(cells []string) string {
		quoted := slices.Clone(cells)
		for i, cell := range cells {
			if quoteAll || strings.ContainsAny(cell, separator+"\"\n") {
				quoted[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		return strings.Join(quoted, join) + last + end
	}
	e := example{data: line(names), want: strings.Join(names, "|")}
	title := ""
	if r.IntN(4) == 0 {
		title = pick(r, "Report"+end, "# Made on May 1, 2026"+end, "Sales, by day"+end+end)
	}
	rows := 3 + r.IntN(pick(r, 5, 60))
	for row := range rows {
		written, want := make([]string, len(columns)), make([]string, len(columns))
		for i, next := range columns {
			if row == 0 || row == rows-1 || i == 0 || r.IntN(8) > 0 {
				written[i], want[i] = next(row)
			}
		}
		e.data, e.want = e.data+line(written)+pick(r, "", "", "", "", "", "", "", end), e.want+" / "+strings.Join(want, "|")
	}
	// Over two columns of text, two words and a blank line are just what a header that is set off looks like.
	isAmbiguous := strings.HasPrefix(title, "Sales"+separator) && len(columns) == 2 && !strings.ContainsAny(e.want, "0123456789")
	if title != "" && !isAmbiguous {
		e.data, e.notices = title+e.data, said("Skipped")
	}
	if r.IntN(5) == 0 {
		var err error
		e.data, err = pick(r, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)).NewEncoder().String(e.data)
		must(t, err)
	}
	return e
}

func TestRandomTablesReadBack(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		e := randomFile(t, r)
		got, err := e.read(t, r.Int64N(300))
		if err != nil || render(got) != e.want || len(got.Notices)+len(got.Doubts) < len(e.notices) {
			t.Errorf("seed %d: %q\n got %q\nwant %q", seed, e.data, outcome(got, err), e.want)
		}
	}
}

// The numbers of these rows take one, two and three bytes, and drafts start from poor estimates of them.
func TestDraftsAreNumberedAfresh(t *testing.T) {
	var data, want strings.Builder
	for n := range 20_000 {
		text := strings.Repeat("x", 1+n/1000)
		fmt.Fprintf(&data, "%d,%s\n", -n, text)
		fmt.Fprintf(&want, " / #%d|%s", -n, text)
	}
	check(t, []example{{name: "rows that grow", data: "n,text\n" + data.String(), want: "n|text" + want.String()}})
}

func outcome(t Table, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %q", render(t), remarksOf(t))
}

func outcomes(tables []Table, err error) string {
	text := fmt.Sprint(err)
	for _, t := range tables {
		text += "\n" + outcome(t, nil)
	}
	return text
}

func sameInAnyChunks(t *testing.T, e example, size int64) {
	t.Helper()
	d := division{data: e.data, settings: Settings{Columns: e.columns}}
	whole, parts := outcomes(d.read(t, 0)), outcomes(d.read(t, size))
	if whole != parts || !utf8.ValidString(whole) {
		t.Fatalf("%q\nwhole:        %q\nin chunks of %d: %q", e.data, whole, size, parts)
	}
}

func TestAnyChunkSizeGivesTheSameTable(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 1))
		e := example{data: "a,b,c\n", columns: pick(r, nil, map[string]ColumnSettings{"b": {Hide: true}})}
		for range r.IntN(120) {
			e.data += pick(r, ",", ",", ",", "\n", "\n", "\r\n", "\r", `"`, `""`, " ",
				"1", "2", ".5", "x", "é", "NA", "Total", "a,b,c\n", "1,2,3\n", "13/01/2026")
		}
		sameInAnyChunks(t, e, 1+r.Int64N(40))
	}
}

func TestOwnExportReadsBack(t *testing.T) {
	var out strings.Builder
	out.WriteString("\ufeff")
	must(t, csv.NewWriter(&out).WriteAll([][]string{{"sum(x)", "note"}, {"1e-07", " a, \"b\"\nc"}, {"-1.234", ""}}))
	check(t, []example{{name: "CSV", data: out.String(), want: "sum(x)|note / ~1e-07| a, \"b\"\nc / ~-1.234|"}})
}
