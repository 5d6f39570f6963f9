package advice

import (
	"regexp"
	"strings"
)

// dateArguments gives the place of the date among each function's arguments. Modifiers follow it.
var dateArguments = map[string]int{
	"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1,
	"year": 0, "quarter": 0, "month": 0, "day": 0, "date_trunc": 1,
}

var (
	readsText = words("year quarter month day date_trunc") // and no Julian day number

	// What SQLite knows, which a test holds against the engine.
	unknownSpecifier = regexp.MustCompile(`^(?:[^%]|%[%FGHIJMPRSTUVWYdefgjklmpsuw])*(%(?:[^%FGHIJMPRSTUVWYdefgjklmpsuw]|$))`)
	knownModifier    = regexp.MustCompile(`(?i)^(?:[-+\d][\d.e]*\s+(?:second|minute|hour|day|month|year)s?|[-+]?\d+[-:]\d.*|` +
		`(?:start|end) of (?:day|month|year)|weekday\s+(?:[-+]\d|0?[0-6])|unixepoch|julianday|auto|localtime|utc|subsec(?:ond)?|ceiling|floor)$`)

	numberModifiers = words("unixepoch julianday auto")
)

// The Julian day numbers that are taken for dates: from about 2000 BC to the last day that SQLite knows.
const minJulianDay, maxJulianDay = 1_000_000, 5_373_484

// checkDateCall warns of a call of a date function that gives NULL or nonsense for every row.
func (r *analysis) checkDateCall(e *expr) {
	at, takesDate := dateArguments[e.name]
	if !takesDate || !r.sqlite() || at >= len(e.args) || e.name == "strftime" && !r.checkFormat(e) {
		return
	}
	date, explained := e.args[at].value, false
	r.checkQuoted(e.scope, e.args[at])
	for _, modifier := range e.args[at+1:] {
		explained = explained || modifier.op != opString || numberModifiers[strings.ToLower(modifier.name)]
		if modifier.op == opString && !knownModifier.MatchString(modifier.name) {
			r.warn("%s is NULL, because SQLite has no modifier %s. Use the likes of '-7 days', '+3 months' and 'start of month', "+
				"one to an argument, or date_trunc('week', x) and date_trunc('quarter', x).", e, modifier)
		}
	}
	switch {
	case date.literal != nil && date.kind == text && !readsText[e.name]:
		// The functions also read 'now', a time of day and a number.
		if shape := shapeOf(date.literal.name); !strings.HasPrefix(shape, dayShape) && strings.Contains(shape, "0") && strings.ContainsAny(shape[1:], "-/ ") && !strings.HasPrefix(shape, "00:") {
			r.warn("%s is NULL, because %s is not written YYYY-MM-DD. Write the date in that form.", e, quote(date.literal.name))
		}
	case date.kind.isNumber() && len(date.origins) == 1 && !date.altered && !explained:
		r.suspect(date.origins[0], func(x Extent) {
			if !x.Max.IsNull() && (readsText[e.name] || x.Max.Float() < minJulianDay || x.Min.Float() > maxJulianDay) {
				r.warn("%s is NULL or a wrong date, because %q holds numbers and not dates. Use a year or a month as it is. "+
					"For seconds since 1970, write datetime(x, 'unixepoch').", e, date.origins[0].column.Name)
			}
		})
	}
}

// checkFormat warns of a mistake in strftime's format, and reports whether there was none.
func (r *analysis) checkFormat(e *expr) bool {
	format, date := e.args[0], e.args[1]
	switch specifier, lacking := captured(unknownSpecifier, format.name); {
	case date.op == opString && strings.Contains(date.name, "%"):
		r.warn("%s is NULL, because strftime takes the format first. Write strftime(%s, %s).", e, date, format)
	case format.op != opString:
		return true
	case lacking:
		r.warn("%s is NULL, because SQLite's strftime has no %s. It has %%Y, %%m, %%d, %%H, %%M, %%S, %%V (week) and %%w (weekday), "+
			"and no names of months or days. For a quarter, write quarter(x).", e, specifier)
	case !strings.Contains(format.name, "%") && !strings.ContainsAny(format.name, "0123456789"):
		r.warn("%s gives the same text for every row, because its format has no %%. Write the likes of '%%Y-%%m-%%d'.", e)
	default:
		return true
	}
	return false
}
