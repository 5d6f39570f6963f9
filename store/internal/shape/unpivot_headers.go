package shape

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// headers are those of the columns that become rows.
type headers struct {
	periods map[string]calendar.Range // of those that name one
	asText  bool
	doubt   doubt.Doubt // about how they were read, if it has a Fact
}

// readHeaders finds the periods that the names stand for. r is the request for the column that is to hold them.
func readHeaders(names []string, r infer.Request) (headers, error) {
	if r.Calendar.Fault != "" && slices.ContainsFunc(names, calendar.IsFiscalLabel) {
		return headers{}, errors.New(r.Calendar.Fault)
	}
	dayFirst, monthFirst := periodsOf(names, date.DayFirst, r.Calendar), periodsOf(names, date.MonthFirst, r.Calendar)
	h := headers{periods: dayFirst, asText: r.Type == table.String}
	differs := slices.IndexFunc(names, func(name string) bool { return dayFirst[name] != monthFirst[name] })
	switch {
	case r.Dates == "month-first", r.Dates == "" && len(monthFirst) > len(dayFirst):
		h.periods = monthFirst
	case r.Dates != "" || h.asText || differs < 0 || len(dayFirst) > len(monthFirst):
	case startMonths(dayFirst) == startMonths(monthFirst):
		return h, fmt.Errorf("The header %q could have the day or the month first. "+
			"Say which: put %s; or use dates: month-first",
			names[differs], r.Setting("dates: day-first"))
	default:
		read, other := "day-first", "month-first"
		if startMonths(monthFirst) {
			h.periods, read, other = monthFirst, other, read
		}
		h.doubt.Fact = fmt.Sprintf("Headers such as %q could have the day or the month first. "+
			"Each was read as the first day of a month.", names[differs])
		h.doubt.Remedy = fmt.Sprintf("To confirm that, put %s; otherwise use dates: %s",
			r.Setting("dates: "+read), other)
	}
	isUnread := func(name string) bool { return calendar.NamesPeriod(name) && h.periods[name].From.IsZero() }
	if unread := slices.IndexFunc(names, isUnread); unread >= 0 && !h.asText {
		return h, fmt.Errorf("The header %q has its day and month in another order than the others, "+
			"or than dates says. Correct it in the file.", names[unread])
	}
	if !h.asText && mayBeDays(names, h.periods) {
		h.doubt.Fact = fmt.Sprintf("Headers such as %q were read as a month and a year, but may be days of one month.",
			names[0])
		h.doubt.Remedy = "Write their years with four digits."
	}
	return h, nil
}

func periodsOf(names []string, order date.Order, c calendar.Calendar) map[string]calendar.Range {
	periods := map[string]calendar.Range{}
	for _, name := range names {
		if period, ok := c.ParseHeader(name, order); ok {
			periods[name] = period
		}
	}
	return periods
}

// startMonths reports whether each of the periods starts on the first of a month.
func startMonths(periods map[string]calendar.Range) bool {
	for _, period := range periods {
		if period.From.Day() != 1 {
			return false
		}
	}
	return true
}

var monthAndTwoDigits = regexp.MustCompile(`^\pL{3,}\W*\d\d$`)

// mayBeDays reports whether one month comes with several numbers that could be its days, as in Jan 12, Jan 19 and Jan
// 26, and the months are too few to be those of several years.
func mayBeDays(names []string, periods map[string]calendar.Range) bool {
	months := map[time.Month]bool{}
	count := 0
	for _, name := range names {
		if period, ok := periods[name]; ok && monthAndTwoDigits.MatchString(name) && period.From.Year()%100 <= 31 {
			months[period.From.Month()] = true
			count++
		}
	}
	return count > len(months) && (len(months) < 12 || count > 36)
}

// values returns the value that each header gets in the new rows:
// the first day of its period if all headers name a period, and otherwise its text.
func (h headers) values(names []string) []table.Value {
	asDates := !h.asText && !slices.ContainsFunc(names, func(name string) bool { return h.periods[name].From.IsZero() })
	var values []table.Value
	for _, name := range names {
		if asDates {
			name = string(date.Append(nil, h.periods[name].From))
		}
		values = append(values, table.Text(name))
	}
	return values
}

// isLonger reports whether a names a longer kind of period than b does, such as a quarter beside a month.
func (h headers) isLonger(a, b string) bool {
	const longestMonth = 31 // a date may stand for its month
	x, y := h.periods[a], h.periods[b]
	return !x.From.IsZero() && !y.From.IsZero() && x.Days() > longestMonth && 2*x.Days() > 3*y.Days()
}

// differInLength returns two of the names whose periods are of different kinds.
func (h headers) differInLength(names []string) (longer, shorter string, found bool) {
	names = slices.DeleteFunc(names, func(name string) bool { return h.periods[name].From.IsZero() })
	if len(names) == 0 {
		return "", "", false
	}
	byLength := func(a, b string) int { return h.periods[a].Days() - h.periods[b].Days() }
	longer, shorter = slices.MaxFunc(names, byLength), slices.MinFunc(names, byLength)
	return longer, shorter, h.isLonger(longer, shorter)
}
