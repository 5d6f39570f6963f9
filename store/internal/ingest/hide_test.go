package ingest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store/internal/doubt"
)

const (
	slipped    = "!Left out .* may be in the wrong columns"
	otherTable = "!Left out .* another table"
)

var hideEmail = map[string]ColumnSettings{"EMAIL": {Hide: true}}

func TestHideFailsClosed(t *testing.T) {
	examples := []example{
		{name: "plain", data: "a, Email ,n\nx,secret,1\n", want: "a|n / x|#1"},
		{name: "repeated", data: "email,a,email\nsecret,x,secret\n", want: "a / x"},
		{name: "slipped", data: "a,email,b\nx,secret,p\nLin, Mei,secret,q\n", want: "a|b / x|p", notices: said(slipped)},
		{name: "slipped into an empty cell", data: "a,email,b\nx,secret,p\nLin, Mei,secret,\ny,secret,q\n", want: "a|b / x|p / y|q", notices: said(slipped)},
		{name: "slipped past the end", data: "a,email\nx,secret\nLin, Mei,secret\n", want: "a / x", notices: said(slipped)},
		{name: "slipped in every row", data: "a,email,n\n1,x,secret,5\n2,y,secret,6\n", want: "a|n", notices: said(slipped)},
		{name: "slipped back", data: "a,b,email,n\n1,x,secret,5\n2,secret,6\n3,y,secret,7\n", want: "a|b|n / #1|x|#5 / #3|y|#7", notices: said(slipped)},
		{name: "slipped back into numbers", data: "a,n,email\nx,5,secret\ny,6,secret\nz,secret\n", want: "a|n / x|#5 / y|#6", notices: said(slipped)},
		{name: "left off a short row", data: "a,n,email\nx,5,secret\ny,6\n", want: "a|n / x|#5 / y|#6", notices: said("!Padded")},
		{name: "in the upper row of a header", data: "a,email,n,\n,secret,,m\n1,secret,5,6\n2,secret,7,8\n",
			want: "a|n|m / #1|#5|#6 / #2|#7|#8", notices: said("two rows")},
		{name: "a separator at each row's end", data: "a,email,n\nx,secret,5,\ny,secret,6,\n", want: "a|n / x|#5 / y|#6"},
		{name: "between stray quotes", data: "n,email,a\n0,secret,w\n1,secret,\"x\n2,secret,y\"\n", want: "n|a / #0|w", notices: said(slipped)},
		{name: "with a doubt of its own", data: "a,email\nx,1\ny,2\nz,secret\n", want: "a / x / y / z"},
		{name: "above and below the table", data: "For secret\n\nemail,n\nsecret,1\n\nSent to secret\n", want: "n / #1", notices: said("Skipped", "notes")},
		{name: "under a group's name", data: "Id,Buyer,,Seller,\n,email,n,email,n\n1,secret,2,secret,3\n",
			want: "Id|Buyer n|Seller n / #1|#2|#3", notices: said("two rows")},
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

func TestDamagedRowsShowNothing(t *testing.T) {
	const head = "name,email,n,city\nAnn,ann@x.org,1,Ayr\nBo,bo@x.org,2,Ely\nCy,cy@x.org,3,Rye\n"
	const tail, want = "Zed,zed@x.org,4,Ayr\n", "name|n|city / Ann|#1|Ayr / Bo|#2|Ely / Cy|#3|Rye"
	var examples []example
	for _, row := range []string{
		`"Di,secret@x.org,5"`, `"Di,secret@x.org,5,Ayr",,,`, "Di;secret@x.org;5;Ayr", "Di\tsecret\t5\tAyr,,,",
		"Di secret 5 Ayr", "Di;secret@x.org,5,Ayr", "Lin, Di,secret@x.org,5", "Lin,Di,secret,5", "Lin,Di,secret@x.org,Ayr",
		"Di,,secret@x.org,5", "secret@x.org,5,Ayr,UK", "secret@x.org,5,Ayr", "secret@x.org,Di,5,Ayr",
		"Di,di@x.org,5,\"Ayr\nEd,secret@x.org,6,Ely\"",
	} {
		examples = append(examples, example{
			name: row, data: head + row + "\n" + tail, want: want + " / Zed|#4|Ayr", notices: said(slipped + ` \(line 5\)`),
		})
	}
	for _, table := range []string{
		"\nemail,name,n,city\nsecret,Di,5,Ayr\n", "EMAIL,Name,N,City\nsecret,Di,5,Ayr\n",
		"\nmail,who,count,town\nsecret,Di,5,Ayr\n", "id,bonus,email,team\nDi,di@x.org,secret,Ayr\n",
	} {
		examples = append(examples, example{name: table, data: head + table + tail, want: want, notices: said(otherTable)})
	}
	examples = append(examples, example{
		name: "like a second row of the header", data: "name,email,n,m\nLin, Di,secret,Ayr\nAnn,a@x.org,1,2\nBo,b@x.org,3,4\n",
		want: "name|n|m / Ann|#1|#2 / Bo|#3|#4", notices: said(slipped),
	}, example{
		name: "in a workbook", file: "d.xlsx", want: "name|n / Ann|#1 / Bo|#2 / Cy|#3", notices: said(slipped, otherTable),
		data: workbook(t, func(f *excelize.File) {
			setRows(t, f, "Sheet1", 1, 1, []any{"name", "email", "n"}, []any{"Ann", "a", 1}, []any{"Di,secret,5"},
				[]any{"Bo", "b", 2}, []any{"Cy", "c", 3}, nil, []any{"email", "name", "n"}, []any{"secret", "Ed", 6})
		}),
	})
	for i := range examples {
		examples[i].columns = hideEmail
	}
	check(t, examples)
}

func TestOrdinaryRowsStayBesideAHiddenColumn(t *testing.T) {
	const head = "name,email,n,note\nAnn,ann@x.org,1,new\nBo,bo@x.org,2,old\nCy,cy@x.org,3,old\n"
	for _, row := range []string{
		`"Lin, Di",di@x.org,5,new`, `"Di,di@x.org,5,new"`, "Di,,5,new", "Di,none,5,new", "Di,di@x.org,pending,new", "Di,di@x.org,N/A,",
		"Di,di@x.org,5", "Di,,,", `"Lin, Di",,,`, "Di,di@x.org,5,new,", "Di, di@x.org, 5, new", "Di,di@x.org,5,a;b;c;d",
		"Di,di@x.org,5,email", "Di,di@x.org,5,wrote to ed@x.org", "Di,di@x.org,5,\"Flat 2, Main St, Ayr\nScotland, UK\"",
		"\nDi,di@x.org,5,new", "Total Gas,gas@x.org,5,new", `Di,di@x.org,5,27" screen`,
	} {
		got, err := example{data: head + row + "\nZed,zed@x.org,4,old\n", columns: hideEmail}.read(t, 0)
		must(t, err)
		onRows := slices.ContainsFunc(got.Doubts, func(d doubt.Doubt) bool { return d.Column == "" && !strings.HasPrefix(d.Fact, "Padded") })
		if got.Pages.Rows() != 5 || onRows {
			t.Errorf("%q gave %s", row, outcome(got, nil))
		}
	}
}

// Whatever its columns and wherever the damage, a table shows no hidden value and keeps its sound rows.
func TestRandomDamageShowsNothing(t *testing.T) {
	const secret = "7391"
	for seed := range 2 * *seeds {
		r := rand.New(rand.NewPCG(seed, 2))
		formats := []string{"%d", "%d.50", "2026-01-1%d", "K-%d", "Ayr", "Main St"}
		r.Shuffle(len(formats), func(a, b int) { formats[a], formats[b] = formats[b], formats[a] })
		formats = formats[:2+r.IntN(4)]
		hidden := r.IntN(len(formats) + 1)
		formats = slices.Insert(formats, hidden, pick(r, "p%d@"+secret+".org", "555-"+secret+"-%d"))
		newRow := func() []string {
			row := slices.Clone(formats)
			for i, format := range formats {
				row[i] = strings.ReplaceAll(format, "%d", fmt.Sprint(1+r.IntN(9)))
			}
			return row
		}
		names := []string{"a", "b", "c", "d", "e", "f"}[:len(formats)]
		names[hidden] = "email"
		sound := 4 + r.IntN(30)
		lines := []string{strings.Join(names, ",")}
		for range sound {
			lines = append(lines, strings.Join(newRow(), ","))
		}
		row, at, other := newRow(), r.IntN(len(formats)), r.IntN(len(formats))
		var damaged string
		switch r.IntN(6) {
		case 0:
			damaged = `"` + strings.Join(row, ",") + `"` + strings.Repeat(",", r.IntN(2)*(len(row)-1))
		case 1:
			damaged = strings.Join(row, pick(r, ";", "\t", "|"))
		case 2:
			damaged = strings.Join(slices.Delete(row, at, at+1), ",")
		case 3:
			damaged = strings.Join(slices.Insert(row, at, pick(r, "Jr", " Jr", "", "50")), ",")
		case 4:
			damaged = strings.Join(slices.Insert(slices.Delete(row, at, at+1), other, pick(r, "Jr", " Jr", "", "50")), ",")
		case 5:
			moved := func(cells []string) string { return strings.Join(slices.Concat(cells[1:], cells[:1]), ",") }
			lines = append(lines, pick(r, "", "\n")+moved(names), moved(row))
		}
		lines = slices.Insert(lines, 1+r.IntN(sound+1), damaged)
		e := example{data: strings.Join(lines, "\n") + "\n", columns: hideEmail}
		got, err := e.read(t, r.Int64N(300))
		must(t, err)
		text := outcome(got, nil)
		// The second table may be taken for the file's own, with a doubt.
		lost := got.Pages.Rows() < int64(sound) && !strings.Contains(text, "look like a table too")
		if strings.Contains(text, secret) || lost {
			t.Errorf("seed %d: %q\ngave %q", seed, e.data, text)
		}
	}
}
