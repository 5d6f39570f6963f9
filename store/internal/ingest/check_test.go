package ingest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store/table"
)

// An example is a file and all that must come of it.
type example struct {
	name     string
	file     string // data.csv by default
	data     string
	columns  map[string]ColumnSettings
	encoding string

	want    string   // as render spells a table
	notices []string // a pattern for each, in the order of remarksOf; "!" begins that of a doubt
	err     string   // a pattern
}

// render spells a table with | between cells and " / " between rows. Texts are
// as they are, dates have @ before them, integers #, reals ~, and NULL is empty.
func render(t Table) string {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	rows := []string{strings.Join(names, "|")}
	for n := range t.Pages.Rows() {
		var cells []string
		for i, v := range t.Pages.Row(n) {
			mark := map[table.Kind]string{table.KindInt: "#", table.KindReal: "~"}[v.Kind()]
			if t.Columns[i].Type == table.Date && !v.IsNull() {
				mark = "@"
			}
			cells = append(cells, mark+v.String())
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return strings.Join(rows, " / ")
}

func remarksOf(t Table) []string {
	all := slices.Clone(t.Notices)
	for _, d := range t.Doubts {
		all = append(all, "!"+d.String())
	}
	return all
}

func fileOf(name, data string) File {
	if name == "" {
		name = "data.csv"
	}
	return File{FS: fstest.MapFS{name: {Data: []byte(data)}}, Name: name}
}

func (e example) read(t testing.TB, chunkSize int64) (Table, error) {
	settings := func(Place) Settings { return Settings{Dataset: "data", Columns: e.columns} }
	tables, err := Read(t.Context(), fileOf(e.file, e.data), settings, Options{Encoding: e.encoding, chunkSize: chunkSize})
	if err != nil {
		return Table{}, err
	}
	if len(tables) != 1 {
		t.Fatalf("got %d tables", len(tables))
	}
	return tables[0], nil
}

func (e example) compare(t *testing.T, got Table, err error) {
	t.Helper()
	if e.err != "" || err != nil {
		if e.err == "" || err == nil || !regexp.MustCompile(e.err).MatchString(err.Error()) {
			t.Fatalf("got error %v, want %q", err, e.err)
		}
		return
	}
	if text := render(got); text != e.want {
		t.Fatalf("\n got %.600q\nwant %.600q\n%q", text, e.want, remarksOf(got))
	}
	matches := func(remark, pattern string) bool {
		text, isDoubt := strings.CutPrefix(pattern, "!")
		return isDoubt == strings.HasPrefix(remark, "!") && regexp.MustCompile(text).MatchString(remark)
	}
	if remarks := remarksOf(got); !slices.EqualFunc(remarks, e.notices, matches) {
		t.Fatalf("\n got notices %q\nwant %q", remarks, e.notices)
	}
}

// check reads each example whole and in chunks.
func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			for _, size := range []int64{0, 1 + int64(len(e.data))/40, 1 + int64(len(e.data))/3} {
				got, err := e.read(t, size)
				e.compare(t, got, err)
			}
		})
	}
}

func said(patterns ...string) []string { return patterns }
