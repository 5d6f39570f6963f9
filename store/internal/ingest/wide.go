package ingest

import (
	"cmp"
	"slices"

	"reckon/store/internal/calendar"
	"reckon/store/internal/ingest/header"
)

// A Wide says which columns are to become rows once the table is read.
// Their cells will be one column, so they are read with the same settings.
type Wide struct {
	Columns, Keep []string       // as in unpivot. With neither, the columns whose headers name a period are turned
	Cells         ColumnSettings // of the column that they become
}

// Turns reports whether the named column becomes rows. w may be nil.
func (w *Wide) Turns(name string) bool {
	isName := func(other string) bool { return key(other) == key(name) }
	switch {
	case w == nil:
		return false
	case w.Keep != nil:
		return !slices.ContainsFunc(w.Keep, isName)
	case w.Columns != nil:
		return slices.ContainsFunc(w.Columns, isName)
	default:
		return calendar.NamesPeriod(name)
	}
}

// shareSettings gives the fields that become rows the settings of their new column, unless they have their own.
func (w *Wide) shareSettings(fields []field) {
	for i := range fields {
		f := &fields[i]
		if w.Turns(f.name) && f.Type == "" {
			f.Type = w.Cells.Type
			f.Dates, f.Decimal = cmp.Or(f.Dates, w.Cells.Dates), cmp.Or(f.Decimal, w.Cells.Decimal)
		}
	}
}

// addYears names the months and quarters of a header of two rows with the year that stands above them.
// It changes nothing if a year's periods go back, as from December to January, since that year is not the calendar's.
func (w *Wide) addYears(l *header.Layout) {
	if w == nil || w.Columns != nil || w.Keep != nil || l.Groups == nil {
		return
	}
	names := slices.Clone(l.Names)
	var year string
	var last calendar.Range
	for i := range names {
		if above := header.Name(l.Groups.Cell(i)); above != "" && above != year {
			year, last = above, calendar.Range{}
		}
		name := year + " " + header.Name(l.Header.Cell(i))
		period, isPeriod := calendar.ParseLabel(name)
		if !isPeriod || !calendar.NamesPeriod(year) {
			continue
		}
		if period.To.Before(last.To) {
			return
		}
		names[i], last = name, period
	}
	l.Names = names
}
