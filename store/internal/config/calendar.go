package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/table"
)

// calendarKeys are the settings under calendar.
type calendarKeys struct {
	YearStarts  Scalar `json:"year_starts,omitempty" yaml:"year_starts" jsonschema:"The first month of the fiscal year, by name or number."`
	YearNamedBy string `json:"year_named_by,omitempty" yaml:"year_named_by" oneof:"start end" jsonschema:"With end, July 2025 to June 2026 is FY2026; with start, FY2025."`
	WeekStarts  string `json:"week_starts,omitempty" yaml:"week_starts" jsonschema:"The first day of the week. By default, monday."`
}

// addCalendar reads the calendar. If it has a mistake, whatever depends on it fails,
// since falling back on the default calendar would give wrong periods.
func (c *Config) addCalendar(file string, key, part *yaml.Node) {
	var keys calendarKeys
	entry := read(file, key, part, &keys)
	found, err := keys.calendar(entry)
	if err == nil && c.hasCalendar && found != c.Calendar {
		err = entry.Wrap("", errors.New("another calendar is set above, or in another reckon.yaml. Keep one."))
	}
	if err != nil {
		c.report(file, err)
		c.Unsafe = c.Unsafe || hides(part)
		found = calendar.Calendar{Fault: err.Error()}
	}
	c.Calendar, c.hasCalendar = found, true
}

func (k calendarKeys) calendar(e Entry) (c calendar.Calendar, err error) {
	if e.Err != nil {
		return c, e.Err
	}
	month, err := strconv.Atoi(string(k.YearStarts))
	if err != nil {
		month = date.MonthOf(strings.ToLower(string(k.YearStarts)))
	}
	switch {
	case k.YearStarts == "" && k.YearNamedBy != "":
		return c, e.Wrap("year_named_by",
			errors.New("year_named_by needs year_starts, the first month of the fiscal year."))
	case k.YearStarts != "" && (month < 1 || month > 12):
		return c, e.Wrap("year_starts", fmt.Errorf("year_starts is %.40q, "+
			"but takes a month's name or its number, such as July or 7.", k.YearStarts))
	case month > 1 && k.YearNamedBy == "":
		return c, e.Wrap("year_starts", fmt.Errorf("year_starts needs year_named_by. The year from %s 2025 is FY2026 "+
			"with year_named_by: end, and FY2025 with year_named_by: start.", time.Month(month)))
	}
	c.YearStarts, c.NamedByStart = time.Month(month), k.YearNamedBy == "start"
	if k.WeekStarts != "" {
		c.WeekShift = slices.Index(weekdays, strings.ToLower(k.WeekStarts))
	}
	if c.WeekShift < 0 {
		return c, e.Wrap("week_starts",
			fmt.Errorf("week_starts is %.40q, but takes a day's name, such as sunday.", k.WeekStarts))
	}
	return c, nil
}

var weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")

var calendarFunction = regexp.MustCompile(`(?i)fiscal_|period_start`)

// keepsRowsByCalendar reports whether the calendar may affect which rows the table's where keeps.
func (t Table) keepsRowsByCalendar() bool {
	uses := t.Unpivot != nil || calendarFunction.MatchString(t.Where+" "+t.SQL)
	for _, c := range t.Columns {
		uses = uses || c.Type == string(table.Date) || calendarFunction.MatchString(c.Value)
	}
	return uses && t.Where != ""
}

// SavedCalendar returns the doubt that goes with a result whose periods the calendar decides, if it is a saved one.
func (c *Config) SavedCalendar() []doubt.Doubt {
	if !c.IsSaved("calendar") {
		return nil
	}
	return []doubt.Doubt{doubt.OfSaved("", "", "calendar")}
}
