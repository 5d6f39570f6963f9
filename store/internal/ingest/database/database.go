// Package database reads the tables of a SQLite file as rows. The file belongs to
// another program, so it is copied into memory first, and nothing in it is run.
package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/sqlite"
	"reckon/store/table"
)

var errNoTable = errors.New("has no table with rows of its own. " +
	"Views and virtual tables are not read: store their rows in a table.")

// shadowSuffixes end the names of the tables in which a full-text or a spatial index keeps its copy of the data.
var shadowSuffixes = []string{
	"data", "idx", "content", "docsize", "config", "segments", "segdir", "stat", "node", "parent", "rowid",
}

// Read returns the tables of a database that Copy gave.
func Read(ctx context.Context, data *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	db, err := sqlite.OpenForeign(data)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	objects, err := db.Objects()
	if err != nil {
		return nil, err
	}
	budget.Reading.Expect(data.Size())
	r := reader{ctx: ctx, db: db, budget: budget, tables: map[string]storedTable{}}
	var sheets []grid.Sheet
	var leftOut []string
	shadows := shadowNames(objects)
	for _, o := range objects {
		if shadows[strings.ToLower(o.Name)] {
			continue
		}
		sheet, err := r.read(o)
		switch {
		case errors.Is(err, sqlite.ErrUnsupported):
			leftOut = append(leftOut, o.Name)
		case err != nil:
			return nil, err
		default:
			sheets = append(sheets, sheet)
		}
	}
	if sheets == nil {
		return nil, errNoTable
	}
	for i := range sheets {
		sheets[i].References = r.references(r.tables[foldName(sheets[i].Name)])
	}
	if leftOut != nil {
		text := fmt.Sprintf("The database also has views, or tables that only its own program can read, "+
			"which are left out: %.300s. A view can be written as a dataset with sql in reckon.yaml.",
			printable(strings.Join(leftOut, ", ")))
		sheets[0].Listed = []table.Notice{{Text: text}}
	}
	return sheets, nil
}

func shadowNames(objects []sqlite.Object) map[string]bool {
	names := map[string]bool{}
	for _, o := range objects {
		if o.Virtual {
			for _, suffix := range shadowSuffixes {
				names[strings.ToLower(o.Name)+"_"+suffix] = true
			}
		}
	}
	return names
}

// A storedTable is what the schema says of a table that was read.
type storedTable struct {
	name    string
	columns []sqlite.ForeignColumn // those that were read
	keys    []sqlite.ForeignKey
}

type reader struct {
	ctx    context.Context
	db     *sqlite.Foreign
	budget *grid.Budget
	tables map[string]storedTable // by foldName
}

func (r *reader) read(o sqlite.Object) (grid.Sheet, error) {
	sheet := grid.Sheet{Name: printable(o.Name)}
	if !o.Stored {
		return sheet, sqlite.ErrUnsupported
	}
	if err := r.ctx.Err(); err != nil {
		return sheet, err
	}
	columns, err := r.db.Columns(o.Name)
	if err != nil {
		return sheet, err
	}
	isComputed := func(c sqlite.ForeignColumn) bool { return c.Computed }
	t := storedTable{name: sheet.Name, columns: slices.DeleteFunc(slices.Clone(columns), isComputed)}
	if len(t.columns) < len(columns) {
		sheet.Notices = []string{"Columns that the database computes and does not store were left out. " +
			"Such a column can be given a value in reckon.yaml."}
	}
	t.keys, err = r.db.Keys(o.Name)
	if err != nil {
		return sheet, err
	}
	var names []string
	for _, c := range t.columns {
		names, sheet.Columns = append(names, c.Name), append(sheet.Columns, printable(c.Name))
	}
	rows := grid.NewMemory(r.ctx, r.budget)
	var row grid.Row
	var text []byte
	err = r.db.Rows(o.Name, names, func(values []driver.Value) error {
		row, text = grid.Row{Cells: row.Cells[:0], Kinds: row.Kinds[:0], Line: row.Line + 1}, text[:0]
		for _, value := range values {
			start := len(text)
			var kind grid.Kind
			text, kind = appendValue(text, value)
			if len(text)-start > grid.MaxCell {
				text, kind, sheet.Marked = cutShort(text, start), kind.With(grid.Cut), true
			}
			row.Cells, row.Kinds = append(row.Cells, text[start:]), append(row.Kinds, kind)
		}
		r.budget.Reading.Add(int64(len(text)))
		return rows.Add(&row)
	})
	if err != nil {
		return sheet, err
	}
	sheet.Source, r.tables[foldName(sheet.Name)] = rows, t
	return sheet, nil
}

// references returns the table's foreign keys that lead to a column that was read.
func (r *reader) references(t storedTable) []grid.Reference {
	var references []grid.Reference
	for _, key := range slices.Backward(t.keys) { // SQLite lists the last first
		target := r.tables[foldName(printable(key.Table))]
		if from, to := t.place(key.From), target.place(key.To); from >= 0 && to >= 0 {
			references = append(references, grid.Reference{Place: from, Sheet: target.name, KeyPlace: to})
		}
	}
	return references
}

// place returns the index of the named column or, if the name is "", of the one column of the primary key.
// It returns -1 unless there is exactly one such column.
func (t storedTable) place(column string) int {
	fits := func(c sqlite.ForeignColumn) bool { return foldName(c.Name) == foldName(column) }
	if column == "" {
		fits = func(c sqlite.ForeignColumn) bool { return c.InKey }
	}
	at := slices.IndexFunc(t.columns, fits)
	if slices.ContainsFunc(t.columns[at+1:], fits) {
		return -1
	}
	return at
}

// foldName is what SQLite matches names by: only ASCII letters have a case.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, name)
}

func printable(name string) string { return strings.ToValidUTF8(name, "\ufffd") }

// appendValue appends a value by the type that it is stored with, whatever its column declares.
func appendValue(text []byte, value driver.Value) ([]byte, grid.Kind) {
	switch value := value.(type) {
	case int64:
		return strconv.AppendInt(text, value, 10), grid.Number
	case float64:
		return grid.AppendFloat(text, value, 64)
	case string:
		return grid.AppendBytes(text, []byte(value), true), grid.Text
	case []byte:
		return grid.AppendBytes(text, value, false), grid.Text
	}
	return text, grid.Untyped
}

// cutShort keeps only the start of the last value in text, so that one photo does not cost a whole database.
func cutShort(text []byte, start int) []byte {
	kept := strings.ToValidUTF8(string(text[start:start+grid.CutTo]), "")
	return append(text[:start], kept+"…"...)
}
