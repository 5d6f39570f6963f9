package ingest

import (
	"strings"
	"testing"
)

func TestMissingTexts(t *testing.T) {
	type reading struct {
		Place string  `parquet:"place"`
		Level float64 `parquet:"level"`
	}
	missing := []string{"NULL", "n.v.", "-999", "9999-12-31", "NA"}
	for _, e := range []example{
		{name: "in columns of each type", data: "a,b,c\nx,1,2026-01-05\nNULL,n.v.,9999-12-31\ny,-999,\" n.v. \"\nz,2,NULL\n",
			want: "a|b|c / x|#1|@2026-01-05 / || / y|| / z|#2|"},
		{name: "only whole cells, in the same case", data: "a,b\nnull,-9990\nNULL x,-999.5\n", want: "a|b / null|~-9990 / NULL x|~-999.5"},
		{name: "not in the header", data: "k,NA\nx,1\nk,NA\ny,NA\nz,2\n", want: "k|NA / x|#1 / y| / z|#2", notices: said("repeating the header")},
		{name: "in the last row", data: "k,n\nx,1\ny,2\nz,3\nw,n.v.\n", want: "k|n / x|#1 / y|#2 / z|#3 / w|"},
		{name: "in the first row", data: "k,n,m\nw,n.v.,n.v.\nx,1,2\ny,2,3\n", want: "k|n|m / w|| / x|#1|#2 / y|#2|#3"},
		{name: "in hundreds of first rows", data: "k,n\n" + strings.Repeat("1,n.v.\n", 20_000) + "2,5\n",
			want: "k|n" + strings.Repeat(" / #1|", 20_000) + " / #2|#5"},
		{name: "JSON", file: "d.json", data: `[{"a": "NULL", "b": -999.0}, {"a": "x", "b": 2}]`, want: "a|b / | / x|#2"},
		{name: "Parquet", file: "d.parquet", data: parquetOf(t, reading{"NA", 1.5}, reading{"x", -999}), want: "place|level / |~1.5 / x|"},
		sheetOf(t, "xlsx", [][]any{{"a", "b"}, {"x", 2}, {"NULL", 3}, {"y", -999}}, nil, "a|b / x|#2 / |#3 / y|"),
	} {
		t.Run(e.name, func(t *testing.T) {
			settings := func(Place) Settings { return Settings{Missing: missing} }
			for _, size := range []int64{0, 1 + int64(len(e.data))/5} {
				tables, err := Read(t.Context(), fileOf(e.file, e.data), settings, Options{chunkSize: size})
				must(t, err)
				e.compare(t, tables[0], nil)
			}
		})
	}
}

func TestMissingTextsInAFileThatIsReadAgain(t *testing.T) {
	files := []File{fileOf("a.csv", "k,n\nNULL,1\nx,-999\n"), fileOf("b.csv", "k,n\ny,1.5\n")}
	got, _, err := stackOf(t, files, Settings{Missing: []string{"NULL", "-999"}}, Options{})
	example{want: "k|n / |~1 / x| / y|~1.5"}.compare(t, got, err)
}
