package tools_test

import (
	"encoding/json"
	"strings"
	"testing"

	"reckon/store"
)

// remedyIn returns the first sentence or notice of a reply that ends in YAML for define, and that YAML.
func remedyIn(t *testing.T, r reply) (said, yaml string) {
	t.Helper()
	var result struct {
		Notices  []string
		Problems []struct{ Reason string }
	}
	texts := []string{r.text}
	if json.Unmarshal([]byte(r.text), &result) == nil {
		texts = result.Notices
		for _, problem := range result.Problems {
			texts = append(texts, problem.Reason)
		}
	}
	for _, text := range texts {
		start, depth := strings.Index(text, "tables: {"), 0
		for end := start; start >= 0 && end < len(text); end++ {
			depth += strings.Count(text[end:end+1], "{") - strings.Count(text[end:end+1], "}")
			if text[end] == '}' && depth == 0 {
				return text[:start], text[start : end+1]
			}
		}
	}
	t.Fatalf("no remedy for define in %.1000s", r.text)
	return "", ""
}

// Each remedy is given to define as it stands. The same call must then succeed, and no longer say what it said.
func TestRemediesWorkAsGiven(t *testing.T) {
	const (
		all     = `{"sql": "SELECT * FROM t"}`
		total   = "kpis: {k: {from: t, value: sum(n)}}"
		against = "kpis: {k: {from: t, value: sum(n), target: {column: goals.goal, per: month}}}"
		january = `{"name": "k", "period": "2026-01"}`
	)
	type files = map[string]string
	for name, test := range map[string]struct {
		files           files
		tool, arguments string
		want            string // in the reply afterwards
	}{
		"encoding":         {files{"t.csv": "town\nN\xeemes\n"}, "run_select", all, "Nîmes"},
		"encoding, listed": {files{"Towns 2026.csv": "town\nN\xeemes\n"}, "list_datasets", `{}`, `"problems":[]`},
		"encoding, of stack": {
			files{"t_1.csv": "town\nAgen\n", "t_2.csv": "town\nN\xeemes\n", "reckon.yaml": "tables: {t: {files: t_*.csv}}"},
			"run_select", all, "Nîmes",
		},
		"order of dates": {files{"t.csv": "\"Day, local\",n\n03/01/2026,1\n01/03/2026,2\n"}, "run_select", all, "2026-01-03"},
		"decimal mark":   {files{"t.csv": "k,price: net\na,1.500\nb,2.250\n"}, "run_select", all, "2.25"},
		"text among numbers": {
			files{"t.csv": "k,n\n" + strings.Repeat("a,1\nb,2\n", 20) + "c,lost\n"},
			"run_select", `{"sql": "SELECT sum(n) FROM t"}`, "[[60]]",
		},
		"files to stack": {files{"t_1.csv": "k,n\na,1\n", "t_2.csv": "k,n\nb,2\n"}, "list_datasets", `{}`, `"rows":2`},
		"renamed column": {
			files{"t_1.csv": "k,Amount\na,1\n", "t_2.csv": "k,Net Amount\nb,2\n", "reckon.yaml": "tables: {t: {files: t_*.csv}}"}, "run_select", all, `["b",2]`,
		},
		"header that may be data": {files{"t.csv": "north,awl\nnorth,saw\nsouth,awl\n"}, "run_select", `{"sql": "SELECT count(*) FROM t"}`, "[[3]]"},
		"row that may be a total": {files{"t.csv": "item,n\nawl,1\nsaw,2\nfile,4\nTotal,9\n"}, "run_select", `{"sql": "SELECT sum(n) FROM t"}`, "[[7]]"},
		"two date columns":        {files{"t.csv": "\"Day, ordered\",shipped,n\n2026-01-31,2026-02-01,5\n", "reckon.yaml": total}, "get_kpi", january, "[[5]]"},
		"types of a join": {
			files{"t.csv": "zip,n\n1001,5\n", "zips.csv": "zip,town\n1001,Agen\nX1,Nice\nX2,Pau\n", "reckon.yaml": "tables: {t: {joins: {zip: zips.zip}}}"},
			"list_datasets", `{}`, `"problems":[]`,
		},
		"target with no join": {
			files{"t.csv": "day,Sales Area,n\n2026-01-01,a,2\n2026-01-31,a,3\n", "goals.csv": "Sales Area,goal\na,10\n", "reckon.yaml": against},
			"get_kpi", january, "[[5,10,0.5]]",
		},
		"target with a column of periods": {
			files{"t.csv": "day,n\n2026-01-01,2\n2026-01-31,3\n", "goals.csv": "month,goal\nJan 2026,10\n", "reckon.yaml": against},
			"get_kpi", january, "[[5,10,0.5]]",
		},
		"order of dates in headers": {
			files{"t.csv": "k,01/02/2026,01/03/2026\na,1,2\n", "reckon.yaml": "tables: {t: {unpivot: {names: month, values: n}}}"},
			"run_select", all, "2026-03-01",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := connect(t, openData(t, folderOf(t, test.files), store.Options{}))
			said, yaml := remedyIn(t, c.call(test.tool, test.arguments))
			c.define(yaml).wants(t, `"saved":true`)
			after := c.call(test.tool, test.arguments)
			after.wants(t, test.want)
			quoted, _ := json.Marshal(said)
			after.omits(t, strings.Trim(string(quoted), `"`))
		})
	}
}
