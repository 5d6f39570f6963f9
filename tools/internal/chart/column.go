package chart

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/store/table"
)

// A role is what a column is good for in a chart.
type role int

const (
	blank   role = iota // nothing but NULL
	label               // text
	date                // dates, buckets or years
	key                 // numbers that name something, such as an id or a month
	measure             // numbers that are amounts
)

var (
	keyName       = regexp.MustCompile(`(?i:(^|[_ .-])(id|key|code|zip|sku)|[_ ](no|number)|(row|order|customer|user|product)id|^(rank|day|weekday|hour))$|[a-z]I[dD]$`)
	aggregateName = regexp.MustCompile(`(?i)^(count|sum|avg|total|num|n|distinct)[_ (]`)
	yearName      = regexp.MustCompile(`(?i)(^|[_ ])(year|yr|fy)$`)
	partOfYear    = regexp.MustCompile(`(?i)^(month|quarter|week)([_ ]?(no|num|number))?$`)
)

// A column is one column of the result, with what its values suggest.
type column struct {
	name     string
	values   []table.Value
	role     role
	grain    grain // of a date column
	fiscal   bool  // its periods are labelled FY2026 or FY2026-Q1
	format   *table.Format
	distinct int
}

// columnsOf guesses which numbers are amounts only where there are no formats to say so.
func columnsOf(result *table.Result, formats map[string]table.Format) []*column {
	columns := make([]*column, len(result.Columns))
	for i, name := range result.Columns {
		c := &column{name: name}
		for _, row := range result.Rows {
			c.values = append(c.values, row[i])
		}
		c.distinct = combinations(c)
		c.role = c.findRole()
		if format, isAmount := formats[name]; isAmount {
			c.role, c.format = measure, new(format.For(c.values))
		} else if len(formats) > 0 && c.role == measure {
			c.role = key
		}
		if c.format == nil && (c.role == label || c.role != blank && yearName.MatchString(name)) {
			c.readDates()
		}
		columns[i] = c
	}
	if len(formats) > 0 {
		return columns
	}
	// Under any name, numbers such as 2024, 2025 and 2026 that lead other numbers are years.
	if measures := withRole(columns, measure); len(measures) > 1 && measures[0] == columns[0] {
		if c := columns[0]; c.distinct > 1 && c.within(1900, 2100) && !aggregateName.MatchString(c.name) {
			c.readDates()
		}
	}
	markGroupKeys(columns)
	return columns
}

// markGroupKeys finds numbers that the rows are grouped by, such as cylinders in GROUP BY cylinders, origin.
// Such a number repeats, and stands before a label that repeats too. Together they tell the rows apart.
func markGroupKeys(columns []*column) {
	for at, c := range columns {
		isRepeatedLabel := c.role == label && c.distinct < len(c.values)
		amountsFollow := len(withRole(columns[at:], measure)) > 0
		if !isRepeatedLabel || !amountsFollow || combinations(columns[:at+1]...) < len(c.values) {
			continue
		}
		for _, before := range withRole(columns[:at], measure) {
			if before.distinct < len(before.values) {
				before.role = key
			}
		}
	}
}

func (c *column) findRole() role {
	switch {
	case !slices.ContainsFunc(c.values, func(v table.Value) bool { return !v.IsNull() }):
		return blank
	case slices.ContainsFunc(c.values, isText):
		return label
	case slices.ContainsFunc(c.values, func(v table.Value) bool { return hasFraction(v.Float()) }):
		return measure
	case partOfYear.MatchString(c.name), keyName.MatchString(c.name) && !aggregateName.MatchString(c.name):
		return key
	}
	return measure
}

// readDates makes c a date column if all its values are dates of one grain.
func (c *column) readDates() {
	var grains []grain
	fiscal := 0
	for _, v := range c.values {
		if v.IsNull() {
			continue
		}
		_, g, ok := parseDate(v.String())
		if !ok {
			return
		}
		grains = append(grains, g)
		if strings.HasPrefix(v.String(), fiscalPrefix) {
			fiscal++
		}
	}
	if fiscal > 0 && fiscal < len(grains) { // the two calendars cannot share a scale
		return
	}
	// Days and timestamps mix. A year among months is a subtotal, not a point in time.
	if finest, coarsest := slices.Min(grains), slices.Max(grains); finest == coarsest || coarsest == day {
		c.role, c.grain, c.fiscal = date, finest, fiscal > 0
	}
}

func (c *column) within(least, most float64) bool {
	return !slices.ContainsFunc(c.values, func(v table.Value) bool {
		return !v.IsNull() && (v.Float() < least || v.Float() > most)
	})
}

// label formats a place on the column's scale as the result does.
func (c *column) label(at float64) string {
	if c.role == date {
		return c.prefix() + c.grain.label(time.Unix(int64(at), 0).UTC())
	}
	return table.Real(at).String()
}

// prefix returns what the labels of a date column start with.
func (c *column) prefix() string {
	if c.fiscal {
		return fiscalPrefix
	}
	return ""
}

func isText(v table.Value) bool { return !v.IsNull() && !v.IsNumber() }

// identity returns a text that two rows share only if they agree in all the columns.
func identity(row int, columns ...*column) string {
	var b strings.Builder
	for _, c := range columns {
		if v := c.values[row]; !v.IsNull() {
			b.WriteString(strconv.Quote(v.String()))
		}
		b.WriteByte(',')
	}
	return b.String()
}

// combinations counts the different rows that the columns make together.
func combinations(columns ...*column) int {
	seen := map[string]bool{}
	for row := range columns[0].values {
		seen[identity(row, columns...)] = true
	}
	return len(seen)
}

// caption returns what a row is called in the columns.
func caption(row int, columns ...*column) string {
	parts := make([]string, len(columns))
	for i, c := range columns {
		parts[i] = c.values[row].String()
		if c.values[row].IsNull() {
			parts[i] = "(empty)"
		} else if strings.TrimSpace(parts[i]) == "" && c.name != "" {
			parts[i] = "(blank)"
		}
	}
	return strings.Join(parts, " · ")
}

func withRole(columns []*column, roles ...role) []*column {
	return where(columns, func(c *column) bool { return slices.Contains(roles, c.role) })
}

func without(columns []*column, others ...*column) []*column {
	return where(columns, func(c *column) bool { return !slices.Contains(others, c) })
}

func where(columns []*column, keep func(*column) bool) []*column {
	return slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !keep(c) })
}

// list names columns in a sentence: "a, b and c".
func list(columns []*column) string {
	const most = 8
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, shorten(c.name, 60))
	}
	if len(columns) > most {
		names = append(names, strconv.Itoa(len(columns)-most)+" more")
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
