package shape

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// readCSV imports a text as the dataset t.
func readCSV(t *testing.T, text string) ingest.Table {
	file := ingest.File{FS: fstest.MapFS{"t.csv": {Data: []byte(text)}}, Name: "t.csv"}
	settings := func(ingest.Place) ingest.Settings { return ingest.Settings{Dataset: "t"} }
	tables, err := ingest.Read(t.Context(), file, settings, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return tables[0]
}

// shaped applies the entries under tables to an imported table. It returns the catalog and the rows of each dataset.
func shaped(t *testing.T, f *Files, read ingest.Table, entries string) (*Data, []*pages.Table) {
	var c config.Config
	c.Add("reckon.yaml", []byte("tables: {"+entries+"}"))
	if c.Problems != nil {
		t.Fatal(c.Problems)
	}
	f.Limits = Limits{Time: time.Minute, Memory: 1 << 30, Data: 1 << 30}
	data := &Data{Datasets: table.Datasets{{Name: read.Name, Rows: read.Pages.Rows(), Columns: slices.Clone(read.Columns)}}}
	return data, f.Shape(t.Context(), data, []*pages.Table{read.Pages}, &c)
}

const stock = "item,qty,price\nAwl,2,10\nBit,3,7\nCog,5,1\n"

func TestStepsChangeTheRows(t *testing.T) {
	for _, c := range []struct{ name, text, entries, want string }{
		{"a value", stock, "t: {columns: {worth: {value: qty * price}}}", "[[Awl 2 10 20] [Bit 3 7 21] [Cog 5 1 5]]"},
		{"a value in place of the file's", stock, "t: {columns: {qty: {value: qty * 12}}}", "[[Awl 24 10] [Bit 36 7] [Cog 60 1]]"},
		{"a where on a value", stock, "t: {where: worth > 20, columns: {worth: {value: qty * price}}}", "[[Bit 3 7 21]]"},
		{"sql sees only the kept rows", stock, "t: {where: qty > 2}, a: {sql: SELECT sum(qty) AS n FROM t}", "[[8]]"},
		{
			"an unpivot drops totals and empty cells", "item,Jan 2026,Feb 2026,Total\nAwl,1,2,3\nBit,,4,4\n",
			"t: {unpivot: {names: month, values: qty}}", "[[Awl 2026-01-01 1] [Awl 2026-02-01 2] [Bit 2026-02-01 4]]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, tables := shaped(t, &Files{}, readCSV(t, c.text), c.entries)
			if data.Problems != nil {
				t.Fatal(data.Problems)
			}
			var rows [][]table.Value
			for n := range tables[0].Rows() {
				rows = append(rows, tables[0].Row(n))
			}
			if got := fmt.Sprint(rows); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAFaultLeavesOutOnlyWhatDependsOnIt(t *testing.T) {
	const entries = "bad: {sql: SELECT nothing FROM t}, later: {sql: SELECT * FROM bad}, good: {sql: SELECT qty FROM t}"
	data, _ := shaped(t, &Files{}, readCSV(t, stock), entries)
	if got := data.Datasets.Names(); !slices.Equal(got, []string{"good", "t"}) {
		t.Errorf("got the datasets %q, want good and t", got)
	}
	if got := fmt.Sprint(data.Failed["later"]); !strings.Contains(got, "It needs bad") {
		t.Errorf("got %q, want it to name bad", got)
	}
}

func TestAStepIsTakenAgainOnlyIfItChanged(t *testing.T) {
	files, read := &Files{}, readCSV(t, stock)
	_, first := shaped(t, files, read, "t: {where: qty > 2}")
	_, same := shaped(t, files, read, "t: {where: qty > 2, about: Stock}")
	_, changed := shaped(t, files, read, "t: {where: qty > 3}")
	if same[0] != first[0] {
		t.Error("the same where was run again")
	}
	if rows := changed[0].Rows(); rows != 1 {
		t.Errorf("the changed where keeps %d rows, want 1", rows)
	}
}
