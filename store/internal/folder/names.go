package folder

import (
	"fmt"
	"slices"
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
	sheet    string
	wanted   string // differs from settings.Dataset if another table had the name first
	settings ingest.Settings
}

// A namer gives each table of a load a name of its own.
type namer struct {
	config *config.Config
	taken  map[string]bool
}

func (n namer) name(u unit, sheet string) naming {
	wanted := u.name
	if sheet != "" {
		wanted = nameOf(u.name + " " + sheet)
	}
	if sheet != "" && u.isDatabase() {
		wanted = nameOf(sheet)
	}
	name := wanted
	for i := 2; n.taken[name]; i++ {
		name = nameOf(fmt.Sprint(wanted, " ", i))
	}
	n.taken[name] = true

	columns := map[string]ingest.ColumnSettings{}
	t := n.config.Table(name)
	for column, c := range t.ColumnsForImport() {
		columns[strings.ToLower(column)] = ingest.ColumnSettings{Name: column, Hide: c.Hide, From: c.From, Type: table.Type(c.Type), Dates: c.Dates, Decimal: c.Decimal}
	}
	// What is hidden under a name stays hidden in a second file, a sheet or a stack that has it.
	others := []string{name, wanted, u.name}
	for _, f := range u.files {
		others = append(others, otherNames(f, n.config)...)
	}
	slices.Sort(others)
	for _, other := range slices.Compact(others) {
		for _, column := range hiddenHeaders(n.config.Table(other)) {
			own := columns[strings.ToLower(column)]
			columns[strings.ToLower(column)] = ingest.ColumnSettings{Name: own.Name, From: own.From, Hide: true}
		}
	}
	return naming{u.name, sheet, wanted, ingest.Settings{
		Dataset: name, Unit: u.name, Columns: columns, FileColumn: t.FileColumn, Header: string(t.Header), Missing: t.Missing,
	}}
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
