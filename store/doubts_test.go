package store

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store/internal/doubt"
)

func TestDoubtsFromFilesKnowTheirKindAndSubject(t *testing.T) {
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"costs.csv":    "item,cost\nink,$1\npen,€2\n",
		"ledger.csv":   "posted,n\n03/04/2026,1\n05/06/2026,2\n2026-07-01,7\n",
		"ledger.tsv":   "item\tn\nink\t1\npen\t2\nTotal\t9\n",
		"long.csv":     "item,n\nink,1\npen,2,x\npad,4\ncap,8,y\nnib,16\n",
		"sales-1.csv":  "item,n,region\nink,1,North\n",
		"sales-2.csv":  "item,n\npen,2\npad,3\n",
		"sales. 3.csv": "item,n\ncaf\xe9,4\n",
		"reckon.yaml":  "tables:\n  sales: {files: [sales*.csv]}\n  costs: {time: day}\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	want := []struct{ about, factEnd, remedyStart string }{
		{"settings costs. 0", "item, cost.", ""},
		{"currency costs.cost 0", "cannot be added up.", "Give the currency"},
		{"reading ledger.posted 2", "the month first.", "Put this in reckon.yaml"},
		{"aggregate ledger_2. 1", "sums count it too.", "To leave it out"},
		{"layout long. 2", "wrong columns.", "Look there"},
		{"file sales. 0", "sales. 3.csv is not UTF-8 (line 2).", "Save it as"},
		{"missing sales.region 2", "NULL in those rows.", ""},
	}
	data, err := OpenFS(files, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	var got []doubt.Doubt
	err = data.View(t.Context(), func(_ context.Context, s *Snapshot) error {
		for _, d := range s.datasets {
			got = append(got, s.advisor.Doubts.OfDataset(d)...)
			for i := range d.Columns {
				got = append(got, s.advisor.Doubts.OfColumn(d, &d.Columns[i])...)
			}
		}
		return nil
	})
	if err != nil || len(got) != len(want) {
		t.Fatalf("got %q and the error %v, want %d doubts", got, err, len(want))
	}
	for i, w := range want {
		d := got[i]
		about := fmt.Sprintf("%s %s.%s %d", d.Kind, d.Dataset, d.Column, d.Rows)
		if about != w.about || !strings.HasSuffix(d.Fact, w.factEnd) || !strings.HasPrefix(d.Remedy, w.remedyStart) {
			t.Errorf("got %#v, want %q", d, w)
		}
	}
}
