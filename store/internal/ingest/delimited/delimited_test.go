package delimited

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"reckon/store/internal/ingest/grid"
)

func records(t *testing.T, data string, separator byte) [][]string {
	s := &source{dialect: newDialect(separator), text: io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))}
	var all [][]string
	_, err := s.Scan(0, s.text.Size(), func(row *grid.Row) bool {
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
