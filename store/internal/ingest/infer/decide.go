package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// A Request names a column and holds what reckon.yaml says of it.
type Request struct {
	Dataset, Column string
	Type            table.Type
	Dates           string            // "day-first", "month-first" or ""
	Decimal         string            // ",", "." or ""
	Calendar        calendar.Calendar // by which a date such as FY2026 is read
	Conventions     Conventions       // of the dataset's columns; may be nil
}

// A Group is a column's cells from the files that have one separator. Such
// files are taken to write numbers and dates alike.
type Group struct {
	Tally
	Separator byte // 0 for a format without one
}

// A Decision is how a column is imported.
type Decision struct {
	Column  table.Column
	Readers []Reader // for each group
	Notices []string
	Doubts  []doubt.Doubt // the caller ties them to the dataset and the column
}

// A judge decides one column.
type judge struct {
	Request
	Decision
	groups []*Group
	all    Tally
}

// Decide returns the type and style that fit every cell of a column.
func Decide(r Request, groups []*Group) Decision {
	j := &judge{Request: r, groups: groups, all: NewTally(r.Type)}
	j.Decision.Column = table.Column{Name: r.Column, Type: table.String}
	j.Readers = make([]Reader, len(groups))
	for _, g := range groups {
		j.all.Merge(&g.Tally, 0)
	}
	switch cmp.Or(r.Type, j.likelyType()) {
	case table.Number:
		j.numbers()
	case table.Date:
		j.dates()
	}
	j.doubtRoundedIDs()
	j.doubtMarks()
	column := &j.Decision.Column
	if j.all.counts[marker] > 0 && column.Type != table.String {
		j.noteMissing()
	}
	for i := range j.Readers {
		j.Readers[i].form, j.Readers[i].calendar = formOf(*column), r.Calendar
	}
	return j.Decision
}

// noteMissing tells of the cells that were read as missing. Numbers that the file calls unknown
// cast a doubt on their sum. A dash often stands for 0, and does not.
func (j *judge) noteMissing() {
	t := &j.all
	fact := fmt.Sprintf("has %s read as missing: %s.", Count(t.counts[marker], "cell"), t.show(marker))
	isWord := func(e example) bool {
		cell, _ := strconv.QuotedPrefix(e.text) // its file may follow
		return strings.ContainsFunc(cell, unicode.IsLetter)
	}
	if j.Decision.Column.Type != table.Number || !slices.ContainsFunc(t.examples[marker], isWord) {
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q %s", j.Request.Column, fact))
		return
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Missing, Rows: t.counts[marker], WhenAdded: true, Fact: fact + " Its sum counts those as 0.",
		Remedy: "To compare it with other sums, keep only the rows where it is not NULL.",
	})
}

func (j *judge) likelyType() table.Type {
	t := &j.all
	switch {
	case t.values() == 0:
		return table.String
	case j.Decimal != "" && j.Dates == "":
		return table.Number
	case j.Dates != "" && j.Decimal == "", t.dates() > t.numbers():
		return table.Date
	case t.numbers() > 0 && (t.counts[code] == 0 || t.count(pointOnly, commaOnly) > 0):
		// 007 beside 12 is a code, but beside 1.5 it is a mistake.
		return table.Number
	}
	return table.String
}

// raise adds a doubt, once. Its Fact goes on from the name of the column.
func (j *judge) raise(d doubt.Doubt) {
	d.Fact = fmt.Sprintf("Column %q %s", j.Request.Column, d.Fact)
	same := slices.IndexFunc(j.Doubts, func(other doubt.Doubt) bool { return other.String() == d.String() })
	if same < 0 {
		j.Doubts = append(j.Doubts, d)
	} else {
		j.Doubts[same].Rows += d.Rows // of another group
	}
}

// Setting returns the line of reckon.yaml that gives the column a setting.
func (r Request) Setting(text string) string {
	return fmt.Sprintf("this in reckon.yaml: tables: {%s: {columns: {%s: {%s}}}}",
		table.YAMLText(r.Dataset), table.YAMLText(r.Column), text)
}

// misfits are the cells that a type cannot take.
type misfits struct {
	count    int64
	examples []example
}

func (m *misfits) add(t *Tally, of ...class) {
	for _, c := range of {
		m.count += t.counts[c]
		m.examples = append(m.examples, t.examples[c]...)
	}
}

func (m *misfits) String() string {
	slices.SortStableFunc(m.examples, func(a, b example) int { return a.line - b.line })
	var shown []string
	for _, e := range m.examples[:min(len(m.examples), maxExamples)] {
		if e.line == NoLine {
			shown = append(shown, e.text)
		} else {
			shown = append(shown, fmt.Sprintf("%s (line %d)", e.text, e.line))
		}
	}
	if more := m.count - int64(len(shown)); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

func (t *Tally) show(c class) string {
	var m misfits
	m.add(t, c)
	return m.String()
}

// first returns the first cell of a class that has one.
func (t *Tally) first(c class) string { return t.examples[c][0].text }

// accept reports whether the column can be of a type despite its misfits, and raises the doubt that they call for.
func (j *judge) accept(wanted table.Type, m *misfits) bool {
	fits := j.all.values() - m.count
	switch {
	case m.count == 0:
		return true
	case j.Type != "":
		j.raise(doubt.Doubt{
			Kind: doubt.Missing, Rows: m.count,
			Fact: fmt.Sprintf("has type %s in reckon.yaml, but %s could not be read so and became NULL: %s.",
				wanted, Count(m.count, "cell"), m),
			Remedy: "Correct the file or the setting.",
		})
		return true
	case j.Dates != "" || j.Decimal != "":
		j.raise(doubt.Doubt{
			Kind: doubt.Settings, Rows: m.count,
			Fact: fmt.Sprintf("is kept as text, because its setting in reckon.yaml does not fit %s: %s.",
				Count(m.count, "cell"), m),
			Remedy: "Correct the file or the setting.",
		})
	case m.count <= maxExamples && m.count <= fits || m.count*4 <= fits:
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: m.count,
			Fact:   fmt.Sprintf("is kept as text: it holds %ss but for %s: %s.", wanted, Count(m.count, "cell"), m),
			Remedy: "Correct the file or, to read such cells as NULL, put " + j.Setting("type: "+string(wanted)),
		})
	}
	return false
}

// Count formats a number of things: "1 row", "2 rows".
func Count(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
