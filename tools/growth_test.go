package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"reckon/kpi"
	"reckon/store"
	"reckon/tools"
)

func TestALongFilterKeepsItsAnswerAndItsDoubts(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"t.csv":       "id,amount,big\n1,$5,4611686018427387904\n2,€8,1\n",
		"reckon.yaml": "tables: {t: {columns: {amount: {type: number}, big: {type: number}}}}",
	}), store.Options{}))
	ids := make([]int, 30_000) // over 100 KB as SQL
	for i := range ids {
		ids[i] = i
	}
	values, err := json.Marshal(ids)
	if err != nil {
		t.Fatal(err)
	}
	// The arrays add up amount. They leave big, which could overflow, to SQLite.
	for _, also := range []string{"", `, {"op": "sum", "column": "big"}`} {
		c.call("query", fmt.Sprintf(`{"dataset": "t", "aggregate": [{"op": "sum", "column": "amount"}%s],
			"filters": {"column": "id", "op": "in", "values": %s}}`,
			also, values)).wants(t, `"sum_amount":13`, "mixed currencies")
	}
}

func manyKPIs(n int) map[string]string {
	var yaml strings.Builder
	for i := range n {
		fmt.Fprintf(&yaml, "  k%d: {from: t, value: sum(n)}\n", i)
	}
	return map[string]string{"t.csv": "n\n1\n", "reckon.yaml": "kpis:\n" + yaml.String()}
}

func TestListingKPIsStopsWithItsContext(t *testing.T) {
	err := openData(t, folderOf(t, manyKPIs(50)), store.Options{}).View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		ended, stop := context.WithCancel(ctx)
		stop()
		all, _ := kpi.List(ctx, s)
		if some, problems := kpi.List(ended, s); len(all) != 50 || len(some)+len(problems) > 0 {
			t.Errorf("listed %d, and after the end %d with %d problems", len(all), len(some), len(problems))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func manyColumns(n int) map[string]string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "c%d,", i)
	}
	text.WriteString("last\n")
	for row := range 2000 {
		text.WriteString(strings.Repeat(fmt.Sprintf("v%d,", row%7), n) + "v\n")
	}
	return map[string]string{"t.csv": text.String()}
}

func TestASearchOfAWideTableFindsEachValueInItsOwnColumn(t *testing.T) {
	var header, first, second []string
	for i := range 900 { // the rows overflow their pages
		header, first, second = append(header, fmt.Sprint("c", i)), append(first, fmt.Sprint("word", i)), append(second, "other")
	}
	text := strings.Join(header, ",") + "\n" + strings.Repeat(strings.Join(first, ",")+"\n"+strings.Join(second, ",")+"\n", 40)
	c := connect(t, openData(t, folderOf(t, map[string]string{"t.csv": text}), store.Options{}))
	for _, i := range []int{0, 31, 32, 577, 899} {
		c.call("find_values", fmt.Sprintf(`{"text": "word%d"}`, i)).wants(t, fmt.Sprintf(`[{"dataset":"t","column":"c%d","value":"word%[1]d","rows":40}`, i))
	}
}

func manyDatasets(n int) map[string]string {
	files := map[string]string{"t.csv": "id,a_id,b_id,name\n1,1,1,x\n2,2,2,y\n"}
	for i := range n {
		files[fmt.Sprintf("d%d.csv", i)] = fmt.Sprintf("id,c%d,name\n1,a,x\n2,b,y\n", i)
	}
	return files
}

// BenchmarkGrowth times a first call at two sizes. Ten times the size should cost about ten times as much, or less.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range []struct {
		what, tool, arguments string
		files                 func(n int) map[string]string
	}{
		{"columns", "find_values", `{"text": "v3"}`, manyColumns},
		{"KPIs", "list_datasets", `{}`, manyKPIs},
		{"datasets", "describe_dataset", `{"name": "t"}`, manyDatasets},
	} {
		for _, n := range []int{199, 1990} {
			b.Run(fmt.Sprint(n, " ", c.what), func(b *testing.B) {
				dir := folderOf(b, c.files(n))
				for b.Loop() {
					b.StopTimer()
					data := openData(b, dir, store.Options{})
					server := tools.NewServer(data, tools.Options{})
					if _, err := server.Call(b.Context(), "run_select", []byte(`{"sql": "SELECT 1"}`)); err != nil {
						b.Fatal(err)
					}
					b.StartTimer()
					if _, err := server.Call(b.Context(), c.tool, []byte(c.arguments)); err != nil {
						b.Fatal(err)
					}
					data.Close()
				}
			})
		}
	}
}
