package trino

import (
	"fmt"
	"regexp"
	"strings"

	"reckon/store/internal/calendar"
	"reckon/store/internal/compile"
	"reckon/store/internal/rel"
)

var partFormats = map[calendar.Part]string{
	calendar.YearDigits: "%Y", calendar.MonthDigits: "%m", calendar.DayDigits: "%d",
}

// label returns the label of the period that holds a date.
func (t translator) label(e *rel.Expr) string {
	date, g := t.Value(e.Args[0]), calendar.Grain(e.Name)
	if g.LabelNeedsFirstDay() {
		date = "date_trunc(" + compile.Text(string(g)) + ", " + date + ")"
	}
	var parts []string
	format := ""
	endFormat := func() {
		if format != "" {
			parts, format = append(parts, "date_format("+date+", "+compile.Text(format)+")"), ""
		}
	}
	for _, part := range g.Layout() {
		switch {
		case part == calendar.QuarterDigit: // which date_format lacks
			endFormat()
			parts = append(parts, "CAST(quarter("+date+") AS VARCHAR)")
		case partFormats[part] != "":
			format += partFormats[part]
		default:
			format += string(part)
		}
	}
	endFormat()
	return strings.Join(parts, " || ")
}

const now = "CAST(at_timezone(current_timestamp, 'UTC') AS TIMESTAMP)"

func (t translator) dateCall(e *rel.Expr) string {
	at := e.Function().DateAt
	moment := now
	if at < len(e.Args) {
		moment = t.moment(e, e.Args[at], e.Args[at+1:])
	}
	switch n := len(e.Args); {
	case e.IsCall("date", "current_date"):
		return "CAST(" + moment + " AS DATE)"
	case e.IsCall("datetime", "current_timestamp"):
		return "date_trunc('second', " + moment + ")"
	case e.IsCall("julianday"):
		return "(" + secondsSince1970(moment) + " / 86400e0 + 2440587.5e0)"
	case e.IsCall("unixepoch"):
		return secondsSince1970(moment)
	case e.IsCall("year", "quarter", "month", "day") && n == 1:
		return e.Name + "(" + moment + ")"
	case e.IsCall("date_trunc") && n == 2 && e.Args[0].IsText():
		if g, err := calendar.ParseGrain(e.Args[0].Value.String()); err == nil {
			return "CAST(date_trunc(" + compile.Text(string(g)) + ", " + moment + ") AS DATE)"
		}
	case e.IsCall("strftime") && n > 0 && e.Args[0].IsText():
		if sql, ok := formatDate(e.Args[0].Value.String(), moment); ok {
			return sql
		}
	}
	return t.unsupported(e)
}

func secondsSince1970(moment string) string {
	return "date_diff('second', TIMESTAMP '1970-01-01 00:00:00', " + moment + ")"
}

var (
	moves  = regexp.MustCompile(`^([-+]?\d{1,9}) +(second|minute|hour|day|month|year)s?$`)
	starts = regexp.MustCompile(`^start of (day|month|year)$`)
)

// moment returns the timestamp that a call of a date function works on: its date, with the modifiers applied.
func (t translator) moment(call, date *rel.Expr, modifiers []*rel.Expr) string {
	var sql string
	switch shape := rel.ShapeOf(date.Value.String()); {
	case date.IsText() && date.ReadsClock():
		sql = now
	case date.Type.Kind == rel.Timestamp:
		sql = t.Value(date)
	case date.Type.Kind == rel.Day, date.IsText() && (shape == rel.DayShape || shape == rel.TimestampShape):
		sql = "CAST(" + t.Value(date) + " AS TIMESTAMP)"
	default:
		return t.unsupported(call)
	}
	for _, modifier := range modifiers {
		text := strings.ToLower(modifier.Value.String())
		move, start := moves.FindStringSubmatch(text), starts.FindStringSubmatch(text)
		switch {
		case move != nil && (move[2] == "month" || move[2] == "year"):
			// In SQLite, a day that the new month lacks runs over into the next.
			// The lambda names the date, which is used three times.
			sql = fmt.Sprintf("transform(ARRAY[%s], t -> "+
				"date_add('%s', %s, date_trunc('month', t)) + (t - date_trunc('month', t)))[1]", sql, move[2], move[1])
		case move != nil:
			sql = fmt.Sprintf("date_add('%s', %s, %s)", move[2], move[1], sql)
		case start != nil:
			sql = fmt.Sprintf("date_trunc('%s', %s)", start[1], sql)
		default:
			return t.unsupported(call)
		}
	}
	return sql
}

var (
	specifier  = regexp.MustCompile(`%.?`)
	specifiers = map[string]string{
		"%Y": "%Y", "%m": "%m", "%d": "%d", "%H": "%H", "%M": "%i", "%S": "%s", "%j": "%j", "%V": "%v", "%G": "%x",
		"%F": "%Y-%m-%d", "%T": "%H:%i:%s", "%%": "%%",
	}
)

// formatDate translates a format of strftime. It reports false for one that Trino has no equal of.
func formatDate(format, moment string) (sql string, ok bool) {
	switch format {
	case "%w":
		return "CAST(day_of_week(" + moment + ") % 7 AS VARCHAR)", true
	case "%u":
		return "CAST(day_of_week(" + moment + ") AS VARCHAR)", true
	case "%s":
		return "CAST(" + secondsSince1970(moment) + " AS VARCHAR)", true
	}
	ok = true
	translated := specifier.ReplaceAllStringFunc(format, func(found string) string {
		ok = ok && specifiers[found] != ""
		return specifiers[found]
	})
	return "date_format(" + moment + ", " + compile.Text(translated) + ")", ok
}
