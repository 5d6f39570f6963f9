package infer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/number"
	"reckon/store/table"
)

// A Request names a column and holds what reckon.yaml says of it.
type Request struct {
	Dataset, Column string
	Type            table.Type
	Dates           string // "day-first", "month-first" or ""
	Decimal         string // ",", "." or ""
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
	j.Decision = Decision{Column: table.Column{Name: r.Column, Type: table.String}, Readers: make([]Reader, len(groups))}
	for _, g := range groups {
		j.all.Merge(&g.Tally, 0)
	}
	switch wanted := cmp.Or(r.Type, j.likelyType()); wanted {
	case table.Number:
		j.numbers()
	case table.Date:
		j.dates()
	}
	column := &j.Decision.Column
	if n := j.all.counts[marker]; n > 0 && column.Type != table.String {
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q has %s read as missing: %s.", r.Column, Count(n, "cell"), j.all.show(marker)))
	}
	for i := range j.Readers {
		j.Readers[i].form = formOf(*column)
	}
	return j.Decision
}

func (j *judge) likelyType() table.Type {
	switch t := &j.all; {
	case t.values() == 0:
		return table.String
	case j.Decimal != "" && j.Dates == "":
		return table.Number
	case j.Dates != "" && j.Decimal == "", t.dates() > t.numbers():
		return table.Date
	case t.numbers() > 0 && t.counts[code] == 0:
		return table.Number
	}
	return table.String
}

func (j *judge) doubt(format string, args ...any) {
	doubts := &j.Decision.Column.Doubts
	if text := fmt.Sprintf("Column %q ", j.Request.Column) + fmt.Sprintf(format, args...); !slices.Contains(*doubts, text) {
		*doubts = append(*doubts, text)
	}
}

var plainKey = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

// setting spells the line of reckon.yaml that gives the column a setting.
func (j *judge) setting(text string) string {
	key := func(name string) string {
		if plainKey.MatchString(name) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(name)) {
			return name
		}
		return strconv.Quote(name)
	}
	return fmt.Sprintf("this in reckon.yaml: tables: {%s: {columns: {%s: {%s}}}}", key(j.Dataset), key(j.Request.Column), text)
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
		shown = append(shown, fmt.Sprintf("%s (line %d)", e.text, e.line))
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
		j.doubt("has type %s in reckon.yaml, but %s could not be read so and became NULL: %s. Correct the file or the setting.",
			wanted, Count(m.count, "cell"), m)
		return true
	case j.Dates != "" || j.Decimal != "":
		j.doubt("is kept as text, because its setting in reckon.yaml does not fit %s: %s. Correct the file or the setting.", Count(m.count, "cell"), m)
	case m.count <= maxExamples && m.count <= fits || m.count*4 <= fits:
		j.doubt("is kept as text: it holds %ss but for %s: %s. Correct the file or, to read such cells as NULL, put %s",
			wanted, Count(m.count, "cell"), m, j.setting("type: "+string(wanted)))
	}
	return false
}

// Style returns the style that the setting names, or else the one that more
// cells prove, or else the one usual with the separator.
func (g *Group) style(decimal string) number.Style {
	point, comma := g.counts[pointOnly], g.counts[commaOnly]
	if decimal == "," || decimal == "" && (comma > point || comma == point && g.Separator == ';') {
		return number.Comma
	}
	return number.Point
}

// Numbers returns a reader for the group's numbers, whatever else it holds, and their most decimals.
func (g *Group) Numbers(decimal string) (r Reader, decimals int) {
	r.style = g.style(decimal)
	return r, g.decimals[r.style]
}

func (j *judge) numbers() {
	var m misfits
	whole := true
	for i, g := range j.groups {
		style := g.style(j.Decimal)
		if j.Type == "" && j.Decimal == "" && g.counts[pointOnly] > 0 && g.counts[commaOnly] > 0 && j.all.numbers() == j.all.values() {
			j.doubt("is kept as text: its decimal mark is ambiguous, since it has both %s and %s. Correct the file or, to read "+
				"the cells with the other mark as NULL, put %s", g.first(pointOnly), g.first(commaOnly), j.setting("type: number, "+decimalSetting(style)))
			return
		}
		m.add(&g.Tally, word, code, anyOrder, eitherOrder, dayOnly, monthOnly, [...]class{commaOnly, pointOnly}[style])
		j.Readers[i].style, whole = style, whole && !g.fraction[style]
	}
	if !j.accept(table.Number, &m) || !j.acceptUnits() {
		return
	}
	if j.all.huge || j.all.inexact && !whole {
		if j.Type == "" {
			j.doubt("is kept as text: it has both fractions and integers of over 15 digits, which would be rounded. To accept that, put %s", j.setting("type: number"))
			return
		}
		j.doubt("has integers of over 15 digits, which were rounded. To keep every digit, put %s", j.setting("type: string"))
	}
	j.Decision.Column.Type, j.Decision.Column.Whole = table.Number, whole
	for i, g := range j.groups {
		plain := !g.ornate && (g.Separator == ',' || g.Separator == 0)
		if style := j.Readers[i].style; j.Decimal == "" && g.counts[eitherStyle] > 0 && g.counts[pointOnly] == g.counts[commaOnly] && !plain {
			j.doubt("is ambiguous: the mark in %s could set off thousands or decimals. It was read with a decimal %s. To confirm that, put %s; otherwise use %s",
				g.first(eitherStyle), [...]string{"point, as in 1,234.5", "comma, as in 1.234,5"}[style], j.setting(decimalSetting(style)), decimalSetting(1-style))
		}
	}
	if j.Type == "" && j.looksLikeSerials() {
		j.doubt("looks like Excel serial dates, but was read as numbers. To read it as dates, put %s; otherwise use type: number", j.setting("type: date"))
	}
}

func decimalSetting(style number.Style) string {
	return [...]string{`decimal: "."`, `decimal: ","`}[style]
}

// acceptUnits reports whether the column's units allow it to be numbers, and sets the one that it has.
func (j *judge) acceptUnits() bool {
	units := j.all.units
	if len(units) == 0 {
		return true
	}
	if slices.ContainsFunc(units, func(unit string) bool { return !number.SameUnit(units[0], unit) }) {
		if list := strings.Join(units, ", "); j.Type == "" {
			j.doubt("is kept as text: it has mixed currencies or units (%s), which cannot be added up. Give the currency a column of its own, or convert the amounts to one.", list)
		} else {
			j.doubt("has mixed currencies or units (%s), so its sums and averages mean nothing. Give the currency a column of its own, or convert the amounts to one.", list)
		}
		return j.Type != ""
	}
	if units[0] == number.Percent && j.all.bare {
		j.doubt("is ambiguous: only some of its numbers have a percent sign. 5%% was read as 0.05, and 5 as 5. Write them all one way or, to keep them as text, put %s", j.setting("type: string"))
	}
	j.Decision.Column.Unit = units[0]
	return true
}

var dateName = regexp.MustCompile(`(?i:date|datum|fecha|timestamp|дата|日付|日期)|[a-z](At|On|Day|Time)$|(?i:[_ ](at|on)$|(^|[^\pL])(day|time|when|dt|dob|data|dia|tag|jour|` +
	`month|week|period|created|updated|modified|posted|paid|booked|due|start|started|end|ended|opened|closed|shipped|ordered|delivered|joined|hired|born|birthday|expires|expiry|deadline)$)`)

// looksLikeSerials reports whether a column is named like a date and holds what a spreadsheet would count from 1954 to 2064.
func (j *judge) looksLikeSerials() bool {
	return j.all.low >= 20_000 && j.all.high <= 60_000 && len(j.all.units) == 0 && dateName.MatchString(j.Request.Column)
}

func (j *judge) dates() {
	var m misfits
	for i, g := range j.groups {
		order, day, month := date.DayFirst, g.counts[dayOnly], g.counts[monthOnly]
		if j.Dates == "month-first" || j.Dates == "" && month > day {
			order = date.MonthFirst
		}
		m.add(&g.Tally, word, code, anyStyle, eitherStyle, pointOnly, commaOnly, [...]class{monthOnly, dayOnly}[order])
		j.Readers[i].order = order
	}
	mostly := j.Type != "" || 2*j.all.dates() >= j.all.values()
	if j.Dates == "" && mostly && slices.ContainsFunc(j.groups, j.doubtOrder) || !j.accept(table.Date, &m) {
		return
	}
	t := &j.all
	j.Decision.Column.Type, j.Decision.Column.Timed = table.Date, t.timed
	if t.shifted {
		j.doubt("has times with an offset, which were converted to UTC, so some may fall on another day than in the file. To keep them as written, put %s", j.setting("type: string"))
	}
	if t.subsecond {
		j.Notices = append(j.Notices, fmt.Sprintf("Column %q has fractions of a second, which were dropped. To keep them, put %s", j.Request.Column, j.setting("type: string")))
	}
	// In 26-01-15, 26-02-03 and 26-02-27 it is the first number that behaves like a year.
	if years := t.ends.high - t.ends.low; j.Dates == "" && t.counts[monthOnly] == 0 && t.ends.low >= 1 && t.ends.high <= 31 && years >= 5 && years > 2*(t.starts.high-t.starts.low) {
		j.doubt("is ambiguous: its dates were read as day, month, year, but could begin with the year. If they do, save them with four-digit years. If not, put %s", j.setting("dates: day-first"))
	}
}

// doubtOrder raises a doubt, and reports it, if the group's cells do not settle the order of day and month.
func (j *judge) doubtOrder(g *Group) bool {
	day, month := g.counts[dayOnly] > 0, g.counts[monthOnly] > 0
	switch {
	case day && month:
		j.doubt("is kept as text: its dates are ambiguous, since %s has the day first and %s the month. Correct the file or, to read the dates "+
			"in the other order as NULL, put %s", g.first(dayOnly), g.first(monthOnly), j.setting("type: date, dates: day-first"))
	case g.counts[eitherOrder] > 0 && (!day && !month || len(g.marks) > 1):
		j.doubt("is kept as text: its dates are ambiguous, since %s could have the day or the month first. Put %s; or use dates: month-first",
			g.first(eitherOrder), j.setting("dates: day-first"))
	default:
		return false
	}
	return true
}

// Count spells a number of things: "1 row", "2 rows".
func Count(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
