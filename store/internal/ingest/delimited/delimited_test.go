package delimited

import (
	"cmp"
	"encoding/csv"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"reckon/store/internal/ingest/grid"
)

func sectionOf(data string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
}

func records(t *testing.T, data string, separator byte) [][]string {
	return scanAll(t, &source{dialect: newDialect(separator), text: sectionOf(data)}, len(data))
}

func scanAll(t *testing.T, s grid.Source, size int) [][]string {
	var all [][]string
	_, err := s.Scan(0, int64(size), func(row *grid.Row) bool {
		var record []string
		for _, cell := range row.Cells {
			record = append(record, string(cell))
		}
		all = append(all, record)
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// agree compares the readers on a text that encoding/csv accepts.
func agree(t *testing.T, data string, separator byte) {
	oracle := csv.NewReader(strings.NewReader(data))
	oracle.Comma, oracle.FieldsPerRecord = rune(separator), -1
	want, err := oracle.ReadAll()
	got := records(t, data, separator)
	if err != nil {
		return
	}
	want = slices.DeleteFunc(want, func(record []string) bool { return strings.Join(record, "") == "" })
	if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		t.Fatalf("%.500q\n got %.500q\nwant %.500q", data, got, want)
	}
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	pieces := []string{"a", "12", "é", "x y", ",", ";", "|", `"`, "\n", "\r\n", "a long run of plain text"}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		var data strings.Builder
		w := csv.NewWriter(&data)
		w.Comma, w.UseCRLF = rune(separators[r.IntN(len(separators))]), r.IntN(2) == 0
		rows := r.IntN(30)
		if seed%100 == 0 {
			rows = 20_000 // several windows
		}
		for range rows {
			record := make([]string, 1+r.IntN(5))
			for range r.IntN(12) {
				record[r.IntN(len(record))] += pieces[r.IntN(len(pieces))]
			}
			if err := w.Write(record); err != nil {
				t.Fatal(err)
			}
		}
		w.Flush()
		agree(t, data.String(), byte(w.Comma))
	}
}

// rowLike returns lines that would pass as rows of about that width.
func rowLike(r *rand.Rand, separator string, width int) string {
	pieces := []string{"12", "3.5", "2026-01-05", "Main St", "x", `27"`, `"`, ""}
	lines := make([]string, 1+r.IntN(4))
	for i := range lines {
		cells := make([]string, 1+r.IntN(width+1))
		for j := range cells {
			cells[j] = pieces[r.IntN(len(pieces))]
		}
		lines[i] = strings.Join(cells, separator+strings.Repeat(" ", r.IntN(2)))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// The separator is not given here, and the cells hold lines with any of them.
func TestValidFilesAreNeverRepaired(t *testing.T) {
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 1))
		separator, width := separators[r.IntN(len(separators))], 2+r.IntN(4)
		want := [][]string{[]string{"a", "b", "c", "d", "e"}[:width]}
		for range 1 + r.IntN(8) {
			record := make([]string, width)
			for i := range record {
				record[i] = strconv.Itoa(r.IntN(500))
				switch r.IntN(6) {
				case 0, 1:
					record[i] = cmp.Or(rowLike(r, string(separator), width), "x")
				case 2:
					record[i] = cmp.Or(rowLike(r, string(separators[r.IntN(len(separators))]), width), "x")
				}
			}
			want = append(want, record)
		}
		var data strings.Builder
		w := csv.NewWriter(&data)
		w.Comma, w.UseCRLF = rune(separator), r.IntN(2) == 0
		if err := w.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		agree(t, data.String(), separator)
		sheet, err := Open(sectionOf(data.String()))
		if err != nil {
			t.Fatal(err)
		}
		if got := scanAll(t, sheet, data.Len()); !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: %q\n got %q\nwant %q", seed, data.String(), got, want)
		}
	}
}

func FuzzRecords(f *testing.F) {
	f.Add("a,\"b\"\"c\",d\r\n\"e\nf\",,\n")
	f.Add("\"a\"b,\"c\n")
	f.Fuzz(func(t *testing.T, data string) {
		if !utf8.ValidString(data) {
			return
		}
		// The readers differ on purpose over padding and a CR alone.
		if strings.ContainsAny(strings.ReplaceAll(data, "\r\n", ""), " \t\x00\x1a\r") {
			records(t, data, ',')
			return
		}
		agree(t, data, ',')
	})
}
