package ingest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A madeTable is a random table, as it is written and as render must spell it. Both begin with the header.
type madeTable struct{ written, want [][]string }

// makeTable returns a table with a column of text, one of values, and perhaps more. Its names begin with prefix.
func makeTable(r *rand.Rand, prefix string, rows int) madeTable {
	columns := []generator{texts(r), pick(r, amounts, integers, moments)(r)}
	for range r.IntN(4) {
		columns = append(columns, pick(r, amounts, integers, moments, texts)(r))
	}
	r.Shuffle(len(columns), func(a, b int) { columns[a], columns[b] = columns[b], columns[a] })
	var names []string
	for i := range columns {
		names = append(names, fmt.Sprintf("%s%c", prefix, 'a'+i))
	}
	m := madeTable{[][]string{names}, [][]string{names}}
	for row := range rows {
		written, want := make([]string, len(columns)), make([]string, len(columns))
		for i, next := range columns {
			written[i], want[i] = next(row)
		}
		m.written, m.want = append(m.written, written), append(m.want, want)
	}
	return m
}

func (m madeTable) rendered() string {
	var rows []string
	for _, row := range m.want {
		rows = append(rows, strings.Join(row, "|"))
	}
	return strings.Join(rows, " / ")
}

// A writer spells rows in one random dialect.
type writer struct {
	separator, end string
	quoteAll       bool
}

func newWriter(r *rand.Rand) writer {
	return writer{pick(r, ",", ";", "\t", "|"), pick(r, "\n", "\r\n"), r.IntN(4) == 0}
}

func quoted(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

func (w writer) line(cells []string) string {
	cells = slices.Clone(cells)
	for i, cell := range cells {
		if w.quoteAll || strings.ContainsAny(cell, w.separator+"\"\n") {
			cells[i] = quoted(cell)
		}
	}
	return strings.Join(cells, w.separator)
}

// text spells the rows, each with at least so many cells.
func (w writer) text(rows [][]string, width int) string {
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(w.line(slices.Concat(row, make([]string, max(0, width-len(row))))) + w.end)
	}
	return text.String()
}

// readsBack checks that each seed's file gives its tables, in any order.
func readsBack(t *testing.T, stream uint64, write func(*rand.Rand) (string, []madeTable)) {
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, stream))
		data, made := write(r)
		var want []string
		for _, m := range made {
			want = append(want, m.rendered())
		}
		tables, err := division{data: data}.read(t, r.Int64N(300))
		if got := renderAll(tables); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("seed %d: %q\n got %s\nwant %q", seed, data, outcomes(tables, err), want)
		}
	}
}

func TestRandomSectionsReadBack(t *testing.T) {
	readsBack(t, 10, func(r *rand.Rand) (string, []madeTable) {
		var made []madeTable
		var rows [][]string
		for i := range 2 + r.IntN(3) {
			m := makeTable(r, fmt.Sprintf("name%c", 'a'+i), 3+r.IntN(pick(r, 3, 30)))
			above := pick(r, [][]string{nil}, [][]string{nil, nil}, [][]string{nil, {"Next part"}}, [][]string{nil, {"Next part"}, nil})
			made, rows = append(made, m), slices.Concat(rows, above, m.written)
		}
		if r.IntN(3) == 0 { // the first goes on
			again := slices.Clone(made[0].want[1:])
			rows, made[0].want = slices.Concat(rows, [][]string{nil}, made[0].written), slices.Concat(made[0].want, again)
		}
		return newWriter(r).text(rows, pick(r, 0, 0, 6)), made
	})
}

func TestRandomTablesSideBySideReadBack(t *testing.T) {
	readsBack(t, 11, func(r *rand.Rand) (string, []madeTable) {
		var made []madeTable
		rows, left := make([][]string, 30), 0
		for i, height := range r.Perm(8)[:2+r.IntN(2)] {
			m := makeTable(r, fmt.Sprintf("name%c", 'a'+i), 3+3*height)
			for line, cells := range m.written {
				rows[line] = slices.Concat(rows[line], make([]string, left-len(rows[line])), cells)
			}
			made, left = append(made, m), left+len(m.written[0])+1+r.IntN(2)
		}
		return newWriter(r).text(rows, left), made
	})
}

func TestRandomTablesWithNoHeaderReadBack(t *testing.T) {
	readsBack(t, 12, func(r *rand.Rand) (string, []madeTable) {
		m, w := makeTable(r, "", pick(r, 1, 2, 3, 20)), newWriter(r)
		// A lone row of words and dates is also how a header with a column for each day looks.
		for len(m.written) == 2 && !strings.Contains(strings.Join(m.want[1], ""), "~") {
			m = makeTable(r, "", 1)
		}
		for i := range m.want[0] {
			m.want[0][i] = spareName(i)
		}
		var data strings.Builder
		uneven := r.IntN(2) == 0
		for _, row := range m.written[1:] {
			if uneven {
				row = slices.Concat(row, make([]string, r.IntN(3)))
			}
			data.WriteString(w.line(row) + w.end)
		}
		return data.String(), []madeTable{m}
	})
}

func TestRandomLinesQuotedWholeReadBack(t *testing.T) {
	readsBack(t, 13, func(r *rand.Rand) (string, []madeTable) {
		m, w := makeTable(r, "name", 1+r.IntN(20)), newWriter(r)
		all := r.IntN(2) == 0
		var data strings.Builder
		for _, row := range m.written {
			line := w.line(row)
			if all || strings.Contains(line, `"`) {
				line = quoted(line)
			}
			data.WriteString(line + w.end)
		}
		return data.String(), []madeTable{m}
	})
}
