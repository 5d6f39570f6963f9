package ingest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const hiddenMark = "zq"

// A canvas is a sheet that tables are drawn on.
type canvas [][]string

func (c *canvas) draw(top, left int, rows [][]string) {
	for i, row := range rows {
		for len(*c) <= top+i {
			*c = append(*c, nil)
		}
		for len((*c)[top+i]) < left {
			(*c)[top+i] = append((*c)[top+i], "")
		}
		(*c)[top+i] = append((*c)[top+i], row...)
	}
}

func (c canvas) width(from int) int {
	width := 0
	for _, row := range c[from:] {
		width = max(width, len(row))
	}
	return width
}

func (c canvas) text(padded bool) string {
	var text strings.Builder
	for _, row := range c {
		if padded {
			row = slices.Concat(row, make([]string, c.width(0)-len(row)))
		}
		text.WriteString(strings.Join(row, ",") + "\n")
	}
	return text.String()
}

// markedTable returns a table with a header and perhaps a title. If it has an email column, each value there has the mark.
func markedTable(r *rand.Rand, hasEmail bool) (rows [][]string) {
	names := []string{"name", "city", "day", "amount", "ref", "team", "kind", "2025", "Q1"}
	r.Shuffle(len(names), func(a, b int) { names[a], names[b] = names[b], names[a] })
	names = names[:1+r.IntN(4)]
	var formats []string
	for range names {
		formats = append(formats, pick(r, "#", "#.50", "2026-01-1#", "K-#", "Ayr", "Main St", "~"))
	}
	if hasEmail {
		at := r.IntN(len(names) + 1)
		if r.IntN(10) == 0 {
			names, formats, at = nil, nil, 0
		}
		names = slices.Insert(names, at, pick(r, "email", "Email"))
		formats = slices.Insert(formats, at, pick(r, hiddenMark+"#@x.org", hiddenMark+"~", hiddenMark+"-#", "7391#"))
	}
	if r.IntN(3) == 0 {
		rows = append(rows, []string{pick(r, "Staff", "Card payments in March", "Part 2")})
	}
	rows = append(rows, names)
	for range pick(r, 1, 2, 3, 5, 25) {
		var row []string
		for _, format := range formats {
			row = append(row, strings.NewReplacer("#", fmt.Sprint(1+r.IntN(9)), "~", pick(r, "ann", "bo", "cy", "di")).Replace(format))
		}
		rows = append(rows, row)
	}
	return rows
}

// markedSheet lays out tables below and beside each other. One at least has an email column.
func markedSheet(r *rand.Rand) (c canvas) {
	count := 2 + r.IntN(3)
	marked, top := r.IntN(count), 0
	for i := range count {
		rows := markedTable(r, i == marked || r.IntN(4) == 0)
		if i > 0 && r.IntN(3) == 0 {
			c.draw(top+pick(r, 0, 0, 1, 2), c.width(top)+pick(r, 1, 1, 2), rows)
			continue
		}
		top = len(c) + min(i, pick(r, 0, 1, 1, 2))
		c.draw(top, pick(r, 0, 0, 0, 1), rows)
	}
	return c
}

// Wherever a table stands, and whether or not it is found, nothing under a hidden header shows.
func TestRandomLayoutsShowNothingHidden(t *testing.T) {
	for seed := range 2 * *seeds {
		r := rand.New(rand.NewPCG(seed, 31))
		d := division{file: "d.csv", settings: Settings{Columns: hideEmail}}
		text := markedSheet(r).text(r.IntN(2) == 0)
		d.data = text
		if r.IntN(20) == 0 {
			d.file, d.data = "d.xlsx", laidOut(t, "A1", text)
		}
		tables, err := d.read(t, r.Int64N(300))
		got := outcomes(tables, err)
		files := []File{fileOf("a.csv", "name,email\nAnn,a@x.org\n"), fileOf(d.file, d.data)}
		tables, problems, err := Stack(t.Context(), files[r.IntN(2):], d.settingsAt, Options{})
		got += "\nstacked: " + outcomes(tables, err) + fmt.Sprint(problems)
		if strings.Contains(got, hiddenMark) || strings.Contains(got, "7391") {
			t.Errorf("seed %d, %s:\n%s\ngave %s", seed, d.file, text, got)
		}
	}
}

func TestAHiddenNameEndsAnyTable(t *testing.T) {
	const teams, teamsRead = "team,town\nRed,Ayr\nBlue,Ely\n", "team|town / Red|Ayr / Blue|Ely"
	hiding := Settings{Columns: hideEmail}
	checkDivisions(t, []division{
		{name: "that lacks the column", data: teams + "name,email\nAnn,secret\n", settings: hiding, want: []string{teamsRead}, notices: said(otherTable)},
		{name: "that has it", data: "id,email,n,m\n1,secret@x.org,2,3\n4,secret@y.org,5,6\n\n" + teams, settings: hiding,
			want: []string{"id|n|m / #1|#2|#3 / #4|#5|#6"}, notices: said(otherTable)},
		{name: "but not as a value", data: "n,note,channel\n1,,email\n2,new,post\n,new,email\n", settings: hiding,
			want: []string{"n|note|channel / #1||email / #2|new|post / |new|email"}},
		{name: "or as a common one among words", data: "who,channel\nAnn,email\nBo,email\nCy,post\nDi,email\nEd,email\n", settings: hiding,
			want: []string{"who|channel / Ann|email / Bo|email / Cy|post / Di|email / Ed|email"}},
		{name: "or in a preamble", data: "Email,Sales team\nn,email,m,k\n1,secret,2,3\n", settings: hiding,
			want: []string{"n|m|k / #1|#2|#3"}, notices: said("Skipped")},
	})
	for _, data := range []string{
		"email,,,,\nsecret,,day,n,m\nsecret,,2026-01-15,1,2\n",
		"email,street,town\nsecret,Main St,Ayr\n,kind,email,n\n,Main St,secret,9.50\n,Main St,secret,3.50\n",
	} {
		_, err := division{data: data, settings: hiding}.read(t, 0)
		example{err: "names a hidden column in line 1"}.compare(t, Table{}, err)
	}
}
