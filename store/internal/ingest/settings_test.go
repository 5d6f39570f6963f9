package ingest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

var hideEmail = map[string]ColumnSettings{"EMAIL": {Hide: true}}

func TestHideFailsClosed(t *testing.T) {
	examples := []example{
		{name: "plain", data: "a, Email ,n\nx,secret,1\n", want: "a|n / x|#1"},
		{name: "repeated", data: "email,a,email\nsecret,x,secret\n", want: "a / x"},
		{name: "slipped", data: "a,email,b\nx,secret,p\nLin, Mei,secret,q\n", want: "a|b / x|p / Lin|", notices: said("!extra")},
		{name: "slipped into an empty cell", data: "a,email,b\nx,secret,p\nLin, Mei,secret,\ny,secret,q\n", want: "a|b / x|p / Lin| / y|q", notices: said("!extra")},
		{name: "slipped past the end", data: "a,email\nx,secret\nLin, Mei,secret\n", want: "a / x / Lin", notices: said("!extra")},
		{name: "slipped in every row", data: "a,email,n\n1,x,secret,5\n2,y,secret,6\n", want: "a|n / #1| / #2|", notices: said("!extra")},
		{name: "slipped back", data: "a,b,email,n\n1,x,secret,5\n2,secret,6\n3,y,secret,7\n", want: "a|b|n / #1|x|#5 / #2|| / #3|y|#7", notices: said("!missing cells")},
		{name: "slipped back into numbers", data: "a,n,email\nx,5,secret\ny,6,secret\nz,secret\n", want: "a|n / x|#5 / y|#6 / z|", notices: said("!missing cells")},
		{name: "left off a short row", data: "a,n,email\nx,5,secret\ny,6\n", want: "a|n / x|#5 / y|#6", notices: said("Padded")},
		{name: "in the upper row of a header", data: "a,email,n,\n,secret,,m\n1,secret,5,6\n2,secret,7,8\n", want: "a|n|m / #1|#5|#6 / #2|#7|#8", notices: said("two rows")},
		{name: "a separator at each row's end", data: "a,email,n\nx,secret,5,\ny,secret,6,\n", want: "a|n / x|#5 / y|#6"},
		{name: "between stray quotes", data: "n,email,a\n0,secret,w\n1,secret,\"x\n2,secret,y\"\n", want: "n|a / #0|w / |", notices: said("!extra", "!ambiguous")},
		{name: "with a doubt of its own", data: "a,email\nx,1\ny,2\nz,secret\n", want: "a / x / y / z"},
		{name: "above and below the table", data: "For secret\n\nemail,n\nsecret,1\n\nSent to secret\n", want: "n / #1", notices: said("Skipped", "notes")},
		{name: "under a group's name", data: "Id,Buyer,,Seller,\n,email,n,email,n\n1,secret,2,secret,3\n", want: "Id|Buyer n|Seller n / #1|#2|#3", notices: said("two rows")},
		{name: "as a total's label", data: "email,n\nsecret,10\nsecret,20\nsecret total,30\n", want: "n / #10 / #20", notices: said("total")},
		{name: "in JSON", file: "data.json", data: `[{"email":"secret","a":1,"email":"secret"},{" Email":"secret","a":2}]`, want: "a / #1 / #2"},
		{name: "in broken JSON", file: "data.json", data: `[{"email":secret}]`, err: "not valid JSON"},
		{name: "alone", data: "email\nsecret\n", err: "no column that is not hidden"},
	}
	for i := range examples {
		examples[i].columns = hideEmail
		got, err := examples[i].read(t, 0)
		if all := fmt.Sprint(err, remarksOf(got)); strings.Contains(all, "secret") || err == nil && len(got.Hidden) == 0 {
			t.Errorf("%s: hid %q, and said %s", examples[i].name, got.Hidden, all)
		}
	}
	check(t, examples)
}

func TestPeriodsAreDatesOnlyWhereDeclared(t *testing.T) {
	const data = "p,n\n2026-02,1\n2026-Q3,2\n2025,3\n"
	check(t, []example{
		{name: "declared", data: data, columns: map[string]ColumnSettings{"p": {Type: "date"}}, want: "p|n / @2026-02-01|#1 / @2026-07-01|#2 / @2025-01-01|#3"},
		{name: "not declared", data: data, want: "p|n / 2026-02|#1 / 2026-Q3|#2 / 2025|#3"},
	})
}

func TestStack(t *testing.T) {
	for _, c := range []struct {
		example
		files    []string
		problems []string
	}{
		{example: example{name: "by name", want: "a|B / ~1|x / ~2.5|y"}, files: []string{"a,B\n1,x\n", "b,A\ny,2.5\n"}},
		{example: example{name: "one file settles the order", want: "d / @2026-04-03 / @2026-04-13"}, files: []string{"d\n03/04/2026\n", "d\n13/04/2026\n"}},
		{example: example{name: "a style for each separator", want: "k|n / x|~1234.5 / y|~1234.5"}, files: []string{"k,n\nx,\"1,234.5\"\n", "k;n\ny;1.234,5\n"}},
		{example: example{name: "a word in one", want: "n / 1 / 2 / x / 3", notices: said(`!"x" in 1.csv \(line 2\)`)}, files: []string{"n\n1\n2\n", "n\nx\n3\n"}},
		{example: example{name: "a lacking column", want: "a|b / #1| / #2|#3", notices: said(`!"b" is missing from 0.csv`)}, files: []string{"a\n1\n", "a,b\n2,3\n"}},
		{example: example{name: "a total in each", want: "a|n / x|#5 / y|#6", notices: said("^0.csv: Left out", "^1.csv: Left out")},
			files: []string{"a,n\nx,5\nTotal,5\n", "a,n\ny,6\nTotal,6\n"}},
		{example: example{name: "a bad file", want: "a / #1"}, files: []string{"a\n\xe9\n", "a\n1\n", ""}, problems: []string{"0.csv", "2.csv"}},
		{example: example{name: "only bad files", err: "None of.*0.csv is not UTF-8"}, files: []string{"a\n\xe9\n"}, problems: []string{"0.csv"}},
		{example: example{name: "a hidden column renamed", columns: hideEmail, want: "n / #1 / #4"},
			files: []string{"n,email\n1,secret\n", "n,e-mail\n2,secret\n", "3,secret\n3,secret\n", "n\n4\n"}, problems: []string{"1.csv", "2.csv"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var files []File
			for i, data := range c.files {
				files = append(files, fileOf(fmt.Sprintf("%d.csv", i), data))
			}
			got, problems, err := Stack(t.Context(), files, Settings{Dataset: "data", Columns: c.columns}, Options{})
			c.compare(t, got, err)
			var left []string
			for _, p := range problems {
				left = append(left, p.File)
			}
			if !slices.Equal(left, c.problems) {
				t.Errorf("got problems %v, want %v", problems, c.problems)
			}
		})
	}
}
