package folder

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// nameOf returns the dataset name for a file's stem: lower case, with each run of
// other characters than letters and digits as one underscore.
func nameOf(stem string) string {
	// macOS stores é as two characters, and many scripts write vowels as marks.
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(stem)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
	if len(words) == 0 || len(words) > 1 && words[0] == "sqlite" { // SQLite keeps sqlite_ for itself
		words = slices.Insert(words, 0, "data")
	}
	return strings.Join(words, "_")
}

// A naming is what one table of a unit was called, and the settings that it was read with.
type naming struct {
	unit     string
	place    ingest.Place
	wanted   string // differs from settings.Dataset if another table had the name first
	settings ingest.Settings
}

// A namer gives each table of a load a name of its own.
type namer struct {
	config   *config.Config
	taken    map[string]bool
	reserved map[string]bool // for files and queries, so that no further table of a sheet takes one
}

func newNamer(c *config.Config, units []unit) namer {
	n := namer{c, map[string]bool{}, map[string]bool{}}
	for _, u := range units {
		name := u.name
		for i := 2; n.reserved[name]; i++ {
			name = numbered(u.name, i)
		}
		n.reserved[name] = true
	}
	for _, t := range c.Tables {
		if t.SQL != "" {
			n.reserved[nameOf(t.Name)] = true
		}
	}
	return n
}

func numbered(name string, number int) string { return nameOf(fmt.Sprint(name, " ", number)) }

// claim takes the first free name for a table. It returns the names that it tried, of which the last is the one taken.
func (n namer) claim(u unit, place ingest.Place) (tried []string) {
	base, next := u.name, 2
	if place.Sheet != "" {
		base = nameOf(u.name + " " + place.Sheet)
	}
	if place.Sheet != "" && u.isDatabase() {
		base = nameOf(place.Sheet)
	}
	name := base
	if place.First != "" {
		name = nameOf(place.First + " " + place.Other)
		base = name
		if number, err := strconv.Atoi(place.Other); err == nil {
			base, next = place.First, number+1
		}
	}
	for ; n.taken[name] || place.First != "" && n.reserved[name]; next++ {
		tried, name = append(tried, name), numbered(base, next)
	}
	n.taken[name] = true
	return append(tried, name)
}

func (n namer) name(u unit, place ingest.Place) naming {
	tried := n.claim(u, place)
	name, wanted := tried[len(tried)-1], tried[0]
	entries := []config.Table{n.config.Table(name)}
	if place.Sheet != "" && place.First == "" {
		entries = append(entries, n.config.Table(u.name)) // what is set for a workbook holds for its sheets
	}
	s := settingsOf(name, entries)
	s.Unit = u.name

	// A column that is hidden under any name the table could have had stays hidden,
	// whether the table is a second file of that name, a sheet, a further table or a stack.
	others := []string{name, wanted, u.name, nameOf(u.name + " " + place.Sheet)}
	if place.First != "" {
		others, wanted = slices.Concat(others, tried, []string{place.First}), name
	}
	for _, f := range u.files {
		others = append(others, otherNames(f, n.config)...)
	}
	slices.Sort(others)
	for _, other := range slices.Compact(others) {
		for _, column := range hiddenHeaders(n.config.Table(other)) {
			own := s.Columns[strings.ToLower(column)]
			s.Columns[strings.ToLower(column)] = ingest.ColumnSettings{Name: own.Name, From: own.From, Hide: true}
		}
	}
	return naming{u.name, place, wanted, s}
}

// settingsOf returns how to read a dataset. Of the entries that set a key, the first counts.
func settingsOf(dataset string, entries []config.Table) ingest.Settings {
	s := ingest.Settings{Dataset: dataset, Columns: map[string]ingest.ColumnSettings{}}
	for _, t := range entries {
		s.FileColumn, s.Header = cmp.Or(s.FileColumn, t.FileColumn), cmp.Or(s.Header, string(t.Header))
		if s.Missing == nil {
			s.Missing = t.Missing
		}
		for name, c := range t.ColumnsForImport() {
			own := s.Columns[strings.ToLower(name)]
			own.Name, own.Type = cmp.Or(own.Name, name), cmp.Or(own.Type, table.Type(c.Type))
			own.Dates, own.Decimal = cmp.Or(own.Dates, c.Dates), cmp.Or(own.Decimal, c.Decimal)
			if own.Type == table.Date {
				own.Calendar = t.Calendar
			}
			if own.From == nil {
				own.From = c.From
			}
			s.Columns[strings.ToLower(name)] = own
		}
	}
	if u := entries[0].UnpivotForImport(); u != nil {
		s.Wide = &ingest.Wide{Columns: u.Columns, Keep: u.Keep, Cells: s.Columns[strings.ToLower(u.Values)]}
	}
	return s
}

// release frees the names, so that their tables can be named again.
func (n namer) release(namings []naming) {
	for _, naming := range namings {
		delete(n.taken, naming.settings.Dataset)
	}
}

func hidden(t config.Table) []string {
	var columns []string
	for name, c := range t.Columns {
		if c.Hide {
			columns = append(columns, name)
		}
	}
	slices.Sort(columns)
	return columns
}
