package ingest

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"reckon/store/internal/doubt"
)

// A randomTable is the lines of a file, and the rows of data among them as render spells these.
type randomTable struct {
	lines [][]string
	want  []string
}

func (table *randomTable) header(names ...string) {
	table.lines, table.want = [][]string{names}, []string{strings.Join(names, "|")}
}

func (table *randomTable) example(t *testing.T, r *rand.Rand) example {
	var out strings.Builder
	w := csv.NewWriter(&out)
	w.Comma = pick(r, ',', ';', '\t')
	must(t, w.WriteAll(table.lines))
	return example{data: out.String(), want: strings.Join(table.want, " / ")}
}

// checkRandom reads the table of each seed in chunks of a random size. It must give its rows of data, and the doubts
// on its rows must hold a text, which is empty for none.
func checkRandom(t *testing.T, stream uint64, write func(r *rand.Rand) (table randomTable, doubts string)) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, stream))
		table, wanted := write(r)
		e := table.example(t, r)
		got, err := e.read(t, pick(r, 0, 1+int64(len(e.data))/(1+r.Int64N(30))))
		must(t, err)
		var doubts string
		for _, d := range got.Doubts {
			if d.Kind == doubt.Layout || d.Kind == doubt.Aggregate || d.Kind == doubt.Missing {
				doubts += d.Fact
			}
		}
		if render(got) != e.want || !strings.Contains(doubts, wanted) || wanted == "" && doubts != "" {
			t.Errorf("seed %d:\n%.900s\n got %.900q\nwant %.900q\n%q", seed, e.data, render(got), e.want, remarksOf(got))
		}
	}
}

// randomLength is mostly short, and at times past the rows that are looked at one by one.
func randomLength(r *rand.Rand, short int) int {
	if r.IntN(60) == 0 {
		return 1200 + r.IntN(500)
	}
	return 3 + r.IntN(short)
}

func counts(r *rand.Rand) generator {
	most, unit := pick(r, 3, 9, 60, 900), pick(r, 1, 1, 50)
	return func(int) (string, string) {
		n := strconv.Itoa(unit * (1 + r.IntN(most)))
		return n, "#" + n
	}
}

func serials(*rand.Rand) generator {
	return func(row int) (string, string) { return strconv.Itoa(row + 1), "#" + strconv.Itoa(row+1) }
}

func prices(r *rand.Rand) generator {
	return func(int) (string, string) { return inCents(pick(r, 999, 999, 1998, 2997, 1249)) }
}

func categories(r *rand.Rand) generator {
	return func(int) (string, string) {
		text := pick(r, "North", "South", "Max", "New Balance", "Good", "Profit share")
		return text, text
	}
}

// inCents spells an amount as written, and as render does in a column with fractions.
func inCents(cents int) (written, want string) {
	amount := float64(cents) / 100
	return strconv.FormatFloat(amount, 'f', 2, 64), "~" + strconv.FormatFloat(amount, 'f', -1, 64)
}

func TestCleanTablesLoseNoRowAndGetNoDoubt(t *testing.T) {
	checkRandom(t, 10, func(r *rand.Rand) (table randomTable, doubts string) {
		columns, names := []generator{pick(r, serials, moments, texts, categories)(r)}, []string{"key"}
		for i := range 1 + r.IntN(5) {
			columns = append(columns, pick(r, amounts, counts, counts, prices, integers, moments, categories)(r))
			names = append(names, fmt.Sprintf("name%c", 'a'+i))
		}
		table.header(names...)
		gaps := pick(r, 3, 8, 40, 1000)
		for row := range randomLength(r, pick(r, 6, 80)) {
			written, want := make([]string, len(columns)), make([]string, len(columns))
			for i, next := range columns {
				if row == 0 || i == 0 || r.IntN(gaps) > 0 {
					written[i], want[i] = next(row)
				}
			}
			table.lines, table.want = append(table.lines, written), append(table.want, strings.Join(want, "|"))
		}
		return table, ""
	})
}

// A report is a table with subtotals, as a ledger or a pivot table writes it.
type report struct {
	randomTable
	r                         *rand.Rand
	levels, measures, largest int
	label                     string // of a subtotal, with %s for its group
	onTop                     bool
	groups                    int
}

func (w *report) line(path []string, cents []int) []string {
	cells := append(slices.Clone(path), make([]string, w.levels+1-len(path))...)
	for _, amount := range cents {
		written, _ := inCents(amount)
		cells = append(cells, written)
	}
	return cells
}

// group writes the rows under a path, with their subtotals, and returns their sums.
func (w *report) group(path []string) []int {
	sums, top := make([]int, w.measures), len(w.lines)
	if len(path) == w.levels+1 {
		want := slices.Clone(path)
		for i := range sums {
			sums[i] = 1001 + 2*w.r.IntN(w.largest)
			_, amount := inCents(sums[i])
			want = append(want, amount)
		}
		w.lines, w.want = append(w.lines, w.line(path, sums)), append(w.want, strings.Join(want, "|"))
		return sums
	}
	members := 1 + w.r.IntN(4)
	if len(path) == 0 {
		members = randomLength(w.r, 3) / w.levels / w.levels
	}
	if len(path) == 0 || top < 3 {
		members = max(2, members)
	}
	for range members {
		w.groups++
		for i, sum := range w.group(append(slices.Clone(path), fmt.Sprintf("G%d", w.groups))) {
			sums[i] += sum
		}
	}
	if len(path) > 0 {
		total := w.line(path, sums)
		if w.onTop {
			w.lines = slices.Insert(w.lines, top, total)
		} else {
			total[len(path)-1] = strings.ReplaceAll(w.label, "%s", path[len(path)-1])
			w.lines = append(w.lines, total)
		}
	}
	return sums
}

// nameOnce empties each label that only repeats the one above it.
func (w *report) nameOnce() {
	for level := range w.levels {
		last := ""
		for _, line := range w.lines[1:] {
			if line[level] == last {
				line[level] = ""
			} else if line[level+1] != "" || w.onTop {
				last = line[level]
			}
		}
	}
}

func TestRandomReportsGiveTheirRowsOfData(t *testing.T) {
	checkRandom(t, 11, func(r *rand.Rand) (randomTable, string) {
		w := report{r: r, levels: 1 + r.IntN(3), measures: 1 + r.IntN(3), largest: pick(r, 2000, 500_000), onTop: r.IntN(4) == 0}
		w.label = pick(r, "%s Total", "Total for %s", "Subtotal", "%s Ergebnis", "%s 集計", "Cộng %s", "%s", "", "*")
		w.header(slices.Concat([]string{"a", "b", "c"}[:w.levels], []string{"item"}, []string{"x", "y", "z"}[:w.measures])...)
		grand := w.line([]string{pick(r, "Grand Total", "Yekûn", "", "**")}, w.group(nil))
		if r.IntN(3) == 0 {
			w.nameOnce()
		}
		switch r.IntN(4) {
		case 0:
			w.lines = slices.Insert(w.lines, 1, grand)
		case 1, 2:
			w.lines = append(w.lines, grand)
		}
		return w.randomTable, ""
	})
}

func TestRandomStatementsGiveTheirTransactions(t *testing.T) {
	checkRandom(t, 12, func(r *rand.Rand) (table randomTable, doubts string) {
		names := pick(r, [2]string{"Opening balance", "Closing balance"}, [2]string{"Alter Kontostand", "Neuer Kontostand"},
			[2]string{"SALDO ANTERIOR", "SALDO"}, [2]string{"Balance b/f", "Balance c/f"}, [2]string{"Upphafsstaða", "Lokastaða"})
		hasRunning, day := r.IntN(2) == 0, "2026-01-31"
		if names[0] == "Upphafsstaða" || r.IntN(3) == 0 {
			day = ""
		}
		balance := r.IntN(900_000)
		balanceRow := func(name string) []string {
			written, _ := inCents(balance)
			if hasRunning {
				return []string{day, name, "", written}
			}
			return []string{day, name, written}
		}
		table.lines = [][]string{balanceRow(names[0])}
		for row := range randomLength(r, 20) {
			cents := 1 + 2*r.IntN(90_000) - 120_000
			balance += cents
			amount, wantAmount := inCents(cents)
			line := []string{fmt.Sprintf("2026-01-%02d", 1+row%28), pick(r, "Rent", "Pay", "Balance transfer"), amount}
			want := "@" + line[0] + "|" + line[1] + "|" + wantAmount
			written, wantBalance := inCents(balance)
			if hasRunning {
				line, want = append(line, written), want+"|"+wantBalance
			}
			table.lines, table.want = append(table.lines, line), append(table.want, want)
		}
		table.lines = append(table.lines, balanceRow(names[1]))
		if r.IntN(2) == 0 {
			slices.Reverse(table.lines)
			slices.Reverse(table.want)
		}
		header := []string{"day", "text", "amount", "balance"}[:len(table.lines[0])]
		table.lines, table.want = slices.Insert(table.lines, 0, header), slices.Insert(table.want, 0, strings.Join(header, "|"))
		return table, ""
	})
}

func TestARandomBrokenRowDecidesNoType(t *testing.T) {
	checkRandom(t, 13, func(r *rand.Rand) (table randomTable, doubts string) {
		table.header("name", "value", "town", "note")
		next := pick(r, counts, prices, moments)(r)
		for row := range randomLength(r, 40) {
			written, want := next(row)
			table.lines, table.want = append(table.lines, []string{"Ann", written, "Ayr", ""}), append(table.want, "Ann|"+want+"|Ayr|")
		}
		at := 2 + r.IntN(len(table.lines)-1)
		broken, want := []string{"Bo", "Ely", ""}, "Bo|||"
		if r.IntN(2) == 0 {
			broken, want = []string{"Lin", "Mei", "x", "Ely", ""}, "Lin||x|Ely"
		}
		table.lines, table.want = slices.Insert(table.lines, at, broken), slices.Insert(table.want, at, want)
		return table, fmt.Sprintf("wrong number of cells (line %d)", at+1)
	})
}

// Among a thousand columns, some always add up.
func TestAWideTableLosesNoRow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 14))
	var table randomTable
	table.header(numbered("c%d")[:1000]...)
	for range 30 {
		written, want := make([]string, 1000), make([]string, 1000)
		for i := range written {
			if r.IntN(10) > 0 {
				written[i] = strconv.Itoa(r.IntN(99))
				want[i] = "#" + written[i]
			}
		}
		table.lines, table.want = append(table.lines, written), append(table.want, strings.Join(want, "|"))
	}
	check(t, []example{table.example(t, r)})
}

func TestAnyRowsGiveTheSameTableInAnyChunks(t *testing.T) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 15))
		e := example{data: "a,b,c,d\n", columns: pick(r, nil, nil, map[string]ColumnSettings{"b": {Hide: true}})}
		for range r.IntN(25) {
			cells := []string{
				pick(r, "", "", "x", "y", "x total", "Total", "Average", "Net profit", "2026-01-13", "2026-01-14", "*"),
				pick(r, "", "p", "q", "Opening balance", "Saldo", "2025"),
				pick(r, "", "0", "1", "2", "3", "-3", "1.5", "300"), pick(r, "", "1", "2", "4", "x", "50%"), pick(r, "", "9"),
			}
			e.data += strings.Join(cells[:pick(r, 4, 4, 4, 4, 4, 4, 1, 3, 5)], ",") + pick(r, "\n", "\n", "\n", "\n\n")
		}
		sameInAnyChunks(t, e, 1+r.Int64N(60))
	}
}
