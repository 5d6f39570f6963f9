package objects

import (
	"fmt"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
)

func TestObjectsBecomeRows(t *testing.T) {
	for _, c := range []struct {
		name, data, want string
		paging           grid.Paging
	}{
		{name: "keys in any order", data: `[{"a":1,"b":"x"},{"c":true,"a":2}]`, want: "a|b|c\n1|x\n2||true"},
		{name: "one after another", data: "{\"a\":1}\n{\"a\":2}", want: "a\n1\n2"},
		{name: "a repeated key", data: `[{"a":1,"a":2}]`, want: "a|a\n1|2"},
		{name: "nested values stay JSON", data: `[{"a":{"k": [1, 2]}}]`, want: "a\n" + `{"k":[1,2]}`},
		{
			name: "a page of a longer answer", data: `{"page":1,"total_pages":4,"total":7,"items":[{"a":1},{"a":2}]}`,
			want: "a\n1\n2", paging: grid.Paging{Held: 1, Pages: 4, Rows: 7},
		},
		{name: "a total of money", data: `{"total":70,"items":[{"a":70}]}`, want: "a\n70", paging: grid.Paging{Held: 1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			sheets, err := ReadArray(t.Context(), gridtest.File(c.data), grid.NewBudget(0))
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(sheets[0].Columns, "|") + "\n" + gridtest.Text(t, sheets[0])
			if got != c.want || sheets[0].Paging != c.paging {
				t.Errorf("got %q with %+v, want %q with %+v", got, sheets[0].Paging, c.want, c.paging)
			}
		})
	}
}

func TestFaultsNameTheirLineAndQuoteNothing(t *testing.T) {
	for data, want := range map[string]string{
		"{\"a\":1}\n{\"a\":2}\n{\"a\":secret}": "is not valid JSON (line 3)",
		"{\"a\":1}\n\"secret\"":                "has a row that is not a JSON object (line 2)",
	} {
		_, err := ReadLines(t.Context(), gridtest.File(data), grid.NewBudget(0))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}
