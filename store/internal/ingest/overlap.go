package ingest

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/table"
)

const (
	// maxHashed is the most rows of a stack that are all compared.
	// Of a larger stack, a sample is compared, and each file's first and last rows.
	maxHashed = 500_000
	// edgeRows is how many rows at a file's start or end must all be in another file, for the two to overlap.
	edgeRows = 3
	// maxOverlaps is how many pairs of files get a doubt.
	maxOverlaps = 10
)

// A sighting is where a row was first seen, and how often that file has it.
type sighting struct{ file, count int32 }

// An overlap is the rows of a later file that an earlier one has too.
type overlap struct {
	rows        int64  // among those compared
	rare        int64  // of those, the ones that the earlier file has only once, and so are not alike by chance
	edge        int    // how many of the later file's first or last rows are among the rare ones
	first, last int64  // rows of the table
	all         int64  // that were seen, whether compared or at an edge
	from, to    string // the dates of the first and the last day
}

// doubtOverlaps raises a doubt for files of a stack that repeat each other, as when one was downloaded twice
// or two exports cover some of the same days.
func (t *Table) doubtOverlaps(fileColumn string) {
	// Rows are compared in all columns before the one that names their file.
	isFileColumn := func(c table.Column) bool { return fileColumn != "" && key(c.Name) == key(fileColumn) }
	columns := slices.IndexFunc(t.Columns, isFileColumn)
	if columns < 0 {
		columns, fileColumn = len(t.Columns), ""
	}
	if len(t.Files) < 2 || columns == 0 {
		return
	}
	every := uint64(t.Pages.Rows()/maxHashed + 1)
	seen, compared := map[uint64]sighting{}, make([]int64, len(t.Files))
	dates := t.dateColumn()
	seed, first, raised := maphash.MakeSeed(), 0, 0
	for file, f := range t.Files {
		end := first + int(f.Rows)
		with := map[int32]*overlap{}
		var atStart, atEnd []int32 // the file that has each of the rows at the edges, or -1
		for row, hash := range t.Pages.Hashes(seed, columns, first, end) {
			isSampled := hash%every == 0
			if !isSampled && row >= first+1000 && row < end-1000 {
				continue
			}
			s, known := seen[hash]
			from := int32(-1)
			if !known || s.file == int32(file) {
				seen[hash] = sighting{int32(file), s.count + 1}
			} else {
				if with[s.file] == nil {
					with[s.file] = &overlap{first: int64(row)}
				}
				with[s.file].add(int64(row), isSampled, s.count == 1)
				with[s.file].addDay(t.dayOf(row, dates))
				if s.count == 1 {
					from = s.file
				}
			}
			if isSampled {
				compared[file]++
			}
			if row < first+edgeRows {
				atStart = append(atStart, from)
			}
			if row >= end-edgeRows {
				atEnd = append(atEnd, from)
			}
		}
		slices.Reverse(atEnd)
		for _, earlier := range slices.Sorted(maps.Keys(with)) {
			o := with[earlier]
			o.edge = max(leading(atStart, earlier), leading(atEnd, earlier))
			if raised == maxOverlaps {
				break
			}
			if o.isReal(min(compared[file], compared[earlier]), dates >= 0, columns) ||
				o.rare >= edgeRows && dates >= 0 &&
					isNearlyAll(o.rows*int64(every), t.rowsDuring(o, first, end), columns) {
				t.addDoubts("", []doubt.Doubt{t.overlapDoubt(o, f, t.Files[earlier], int64(every), fileColumn)})
				raised++
			}
		}
		first = end
	}
}

func (o *overlap) add(row int64, isSampled, isRare bool) {
	o.last = row
	o.all++
	if isSampled {
		o.rows++
	}
	if isSampled && isRare {
		o.rare++
	}
}

func (o *overlap) addDay(day string) {
	if day != "" {
		o.from, o.to = min(cmp.Or(o.from, day), day), max(o.to, day)
	}
}

// dayOf returns a row's value in the column of dates, or "" if there is none.
func (t *Table) dayOf(row, dates int) string {
	if dates >= 0 {
		for _, cell := range t.Pages.Column(dates, row, row+1) {
			return string(cell.Text())
		}
	}
	return ""
}

// rowsDuring returns how many of some rows lie within the days of an overlap.
func (t *Table) rowsDuring(o *overlap, first, end int) (rows int64) {
	for _, cell := range t.Pages.Column(t.dateColumn(), first, end) {
		if day := string(cell.Text()); day >= o.from && day <= o.to {
			rows++
		}
	}
	return rows
}

// isNearlyAll reports whether rows is too large a share of all to be alike by chance.
// With few columns, chance gives more, so the share must be larger.
func isNearlyAll(rows, all int64, columns int) bool {
	const fewColumns = 4
	return 100*rows >= 98*all || columns > fewColumns && 5*rows >= 4*all
}

// leading returns how many of the first items are the given one.
func leading(items []int32, item int32) int {
	if other := slices.IndexFunc(items, func(i int32) bool { return i != item }); other >= 0 {
		return other
	}
	return len(items)
}

// isReal reports whether the rows are too many, or lie too neatly, to be alike by chance.
// smaller is how many rows of the smaller file were compared.
func (o *overlap) isReal(smaller int64, dated bool, columns int) bool {
	mostOfOne := isNearlyAll(o.rows, smaller, columns) && 2*o.rare >= o.rows && (dated || o.rows > 1)
	// Rows with no date, such as a price list's, are often the same from one export to the next.
	atAnEdge := dated && o.last-o.first+1 == o.all && (o.edge == edgeRows || o.edge > 0 && columns >= edgeRows)
	return o.rows > 0 && mostOfOne || atAnEdge
}

// dateColumn returns the place of the first column of dates, or -1.
func (t *Table) dateColumn() int {
	return slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Type == table.Date })
}

func (t *Table) overlapDoubt(o *overlap, later, earlier table.FileRows, every int64, fileColumn string) doubt.Doubt {
	d := doubt.Doubt{Kind: doubt.Overlap, Rows: min(max(o.rows*every, int64(o.edge)), later.Rows)}
	count := fmt.Sprintf("%d of the %d rows", d.Rows, later.Rows)
	d.Remedy = "Export them again for times that do not overlap."
	if every > 1 {
		count = "About " + count
	}
	if 5*d.Rows >= 4*min(later.Rows, earlier.Rows) {
		d.Remedy = "If one is a copy of the other, or of a part of it, move it out of the folder."
	}
	d.Fact = fmt.Sprintf("%s of %s are also in %s, so %s counts them twice.", count, later.File, earlier.File, t.Name)
	var filters, otherFilters []string
	if o.from != "" && every == 1 {
		dates := compile.Name(t.Columns[t.dateColumn()].Name)
		outside := fmt.Sprintf("%s NOT BETWEEN '%s' AND '%s'", dates, o.from, o.to)
		filters, otherFilters = append(filters, outside), append(otherFilters, outside)
	}
	if fileColumn != "" { // either file may be left out
		filters = append(filters, compile.Name(fileColumn)+" <> "+compile.Text(later.File))
		otherFilters = append(otherFilters, compile.Name(fileColumn)+" <> "+compile.Text(earlier.File))
		d.OtherFilter = strings.Join(otherFilters, " OR ")
	}
	d.Filter = strings.Join(filters, " OR ")
	return d
}
