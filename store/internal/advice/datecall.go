package advice

import (
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
)

var (
	readsText = words("year quarter month day date_trunc") // these do not take a Julian day number

	// The specifiers and modifiers that SQLite knows. A test checks them against the engine.
	unknownSpecifier = regexp.MustCompile(
		`^(?:[^%]|%[%FGHIJMPRSTUVWYdefgjklmpsuw])*(%(?:[^%FGHIJMPRSTUVWYdefgjklmpsuw]|$))`)
	knownModifier = regexp.MustCompile(`(?i)^(?:[-+\d][\d.e]*\s+(?:second|minute|hour|day|month|year)s?|` +
		`[-+]?\d+[-:]\d.*|(?:start|end) of (?:day|month|year)|weekday\s+(?:[-+]\d|0?[0-6])|` +
		`unixepoch|julianday|auto|localtime|utc|subsec(?:ond)?|ceiling|floor)$`)

	numberModifiers = words("unixepoch julianday auto")
)

// The Julian day numbers that are taken for dates: from about 2000 BC to the last day that SQLite knows.
const minJulianDay, maxJulianDay = 1_000_000, 5_373_484

// dateCalls warns of a call of a date function that gives NULL or nonsense for every row.
func dateCalls(r *review) {
	for _, n := range r.nodes {
		f := n.Function()
		if r.sqlite() && f.ReadsDate && f.DateAt < len(n.Args) && (n.Name != "strftime" || checkFormat(r, n.Expr)) {
			checkDateCall(r, n.Expr, n.Args[f.DateAt], n.Args[f.DateAt+1:])
		}
	}
}

func checkDateCall(r *review, call, date *rel.Expr, modifiers []*rel.Expr) {
	explained := false // a modifier may say how a number is a date
	for _, modifier := range modifiers {
		explained = explained || !modifier.IsText() || numberModifiers[strings.ToLower(written(modifier))]
		if modifier.IsText() && !knownModifier.MatchString(written(modifier)) {
			r.warn("%s is NULL, because SQLite has no modifier %s.\n"+
				"Use the likes of '-7 days', '+3 months' and 'start of month', "+
				"one to an argument, or date_trunc('week', x) and date_trunc('quarter', x).", call, modifier)
		}
	}
	switch t := r.trace(date); {
	case isConstant(date) && date.Type.Kind == rel.Text && !readsText[call.Name]:
		// The functions also read 'now', a time of day and a number.
		shape := rel.ShapeOf(written(date))
		looksLikeDate := strings.Contains(shape, "0") && strings.ContainsAny(shape[1:], "-/ ")
		if looksLikeDate && !strings.HasPrefix(shape, rel.DayShape) && !strings.HasPrefix(shape, "00:") {
			r.warn("%s is NULL, because %s is not written YYYY-MM-DD.\n"+
				"Write the date in that form.", call, quote(written(date)))
		}
	case date.Type.Kind.IsNumber() && len(t.origins) == 1 && !t.altered && !explained && r.mayAsk():
		o := t.origins[0]
		looksLikeDates := func(d doubt.Doubt) bool { return d.LooksLikeDates }
		if slices.ContainsFunc(r.Doubts.OfColumn(o.Dataset, o.Column), looksLikeDates) {
			return // the import's own doubt goes with the result, and says how to read the column as dates
		}
		x, ok := r.Facts.Extent(r.ctx, o.Dataset, o.Column)
		isJulianDay := x.Max.Float() >= minJulianDay && x.Min.Float() <= maxJulianDay
		if ok && !x.Max.IsNull() && (readsText[call.Name] || !isJulianDay) {
			r.warnAbout(about(doubt.Reading, o),
				"%s is NULL or a wrong date, because %q holds numbers and not dates.\n"+
					"Use a year or a month as it is. For seconds since 1970, write datetime(x, 'unixepoch').",
				call, o.Column.Name)
		}
	}
}

// checkFormat warns of a mistake in strftime's format, and reports whether there was none.
func checkFormat(r *review, call *rel.Expr) bool {
	format, date := call.Args[0], call.Args[1]
	switch specifier, lacking := captured(unknownSpecifier, written(format)); {
	case date.IsText() && strings.Contains(written(date), "%"):
		r.warn("%s is NULL, because strftime takes the format first.\nWrite strftime(%s, %s).", call, date, format)
	case !format.IsText():
		return true
	case lacking:
		r.warn("%s is NULL, because SQLite's strftime has no %s.\n"+
			"It has %%Y, %%m, %%d, %%H, %%M, %%S, %%V (week) and %%w (weekday), "+
			"and no names of months or days. For a quarter, write quarter(x).", call, specifier)
	case !strings.ContainsAny(written(format), "%0123456789"):
		r.warn("%s gives the same text for every row, because its format has no %%.\n"+
			"Write the likes of '%%Y-%%m-%%d'.", call)
	default:
		return true
	}
	return false
}
