package advice

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// maxPeriods is how many rows of a window are looked through for a gap.
const maxPeriods = 20_000

var (
	countsRowsBack = regexp.MustCompile(`(?i)^rows\b.*\d\s+(preceding|following)`)
	periodName     = regexp.MustCompile(`(?i)year|month|^yr$|^y$`)
)

// windowsOverGaps warns where the row before is taken for the period before, and some period has no row.
func windowsOverGaps(r *review) {
	for _, n := range r.nodes {
		if n.Window == nil || len(n.Args) == 0 {
			continue
		}
		w := n.Window
		for len(w.OrderBy) == 0 && w.Base != nil {
			w = w.Base
		}
		if len(w.OrderBy) != 1 || !n.IsCall("lag", "lead") && !countsRowsBack.MatchString(n.Window.Frame+w.Frame) {
			continue
		}
		key := w.OrderBy[0].Expr
		// A query that also fetches the earlier period knows that it may be any.
		fetchesKey := func(other node) bool {
			return other.IsCall("lag", "lead") && len(other.Args) > 0 && rel.Same(other.Args[0], key)
		}
		if !mayBePeriod(key) || slices.ContainsFunc(r.nodes, fetchesKey) {
			continue
		}
		probe := rowsOf(n.in)
		probe.GroupBy = rel.RewriteAll(n.in.GroupBy, rel.WithoutAliases)
		probe.Having = rel.WithoutAliases(n.in.Having)
		for _, e := range append(slices.Clone(n.Window.PartitionKeys()), key) {
			output := probe.Select("key", rel.WithoutAliases(e))
			probe.OrderBy = append(probe.OrderBy, rel.Order{Expr: rel.NewAlias(output)})
		}
		rows, _ := r.ask(probe, maxPeriods)
		if missing, found := firstGap(rows, isTotalled(n.in, key)); found {
			r.warn("%s counts rows, not periods, and %s has a gap, the first at %s. "+
				"So it reaches further than it seems to.\n"+
				"Join a full list of the periods first, or join each period to the one before it.",
				n.Expr, key, missing)
			r.gapReported = true
			return
		}
	}
}

func mayBePeriod(key *rel.Expr) bool {
	key = key.Resolved()
	if key.Type.Kind.IsWhole() {
		return periodName.MatchString(key.String())
	}
	return key.Type.Kind == rel.Day || key.Type.Kind == rel.Text
}

// isTotalled reports whether the rows are totals for each value of the key, and not events that happen to have a date.
func isTotalled(q *rel.Query, key *rel.Expr) bool {
	for key = key.Resolved(); len(q.GroupBy) == 0; key = key.Ref.Output().Expr.Resolved() {
		if key.Ref.Output() == nil || key.Ref.Output().Expr == nil {
			return false
		}
		q = key.Ref.Source.Query
	}
	return slices.ContainsFunc(q.GroupBy, func(e *rel.Expr) bool { return rel.Same(e, key) })
}

// firstGap takes sorted rows of partition keys and a period.
// It returns the first period that lies between two of a partition and has no row.
func firstGap(rows [][]table.Value, totalled bool) (missing string, found bool) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row []table.Value) bool { return row[len(row)-1].IsNull() })
	var days []time.Time
	ofMonths := false // the periods are the numbers of months
	for _, row := range rows {
		label := row[len(row)-1].String()
		if len(label) <= len("12") {
			label, ofMonths = "2000-"+label, true
		}
		period, ok := calendar.ParsePeriod(label)
		if !ok {
			return "", false
		}
		days = append(days, period.From)
	}
	grain := grainOf(days)
	isWeekend := func(day time.Time) bool { return day.Weekday() == time.Saturday || day.Weekday() == time.Sunday }
	if len(days) < 2 {
		return "", false
	}
	// Dated rows are a daily series, and not events, if nearly every day has one.
	const leastDays = 14
	span := calendar.Range{From: slices.MinFunc(days, time.Time.Compare), To: slices.MaxFunc(days, time.Time.Compare)}
	isSeries := totalled || span.Days() >= leastDays && 5*len(days) >= 4*span.Days()
	// Trading days skip weekends and holidays, and are counted in rows on purpose.
	if grain == calendar.Day && (!isSeries || !slices.ContainsFunc(days, isWeekend)) {
		return "", false
	}
	// With no two periods in a row, the data may have another step, such as five years or each December.
	adjacent, steps := false, map[int]bool{}
	for i := 1; i < len(rows); i++ {
		last := len(rows[i]) - 1
		if !slices.Equal(rows[i][:last], rows[i-1][:last]) {
			continue
		}
		next := grain.Period(days[i-1]).To.AddDate(0, 0, 1)
		switch period := grain.Period(days[i]); {
		case period.From.Before(next): // a period with several rows is no series
			return "", false
		case period.From.Equal(next):
			adjacent = true
		default:
			steps[len(slices.Collect(calendar.Range{From: next, To: period.From}.Split(grain)))] = true
		}
		if missing == "" && next.Before(grain.Period(days[i]).From) {
			missing = grain.Label(next)
			if ofMonths {
				missing = next.Month().String()
			}
			if last > 0 {
				missing += " of " + quote(strings.TrimSpace(rows[i][0].String()))
			}
		}
	}
	return missing, missing != "" && (adjacent || totalled && grain != calendar.Year && len(steps) > 1)
}

// grainOf returns the longest grain of whose periods all the days are the first, or all the last.
func grainOf(days []time.Time) calendar.Grain {
	for _, g := range []calendar.Grain{calendar.Year, calendar.Quarter, calendar.Month, calendar.Week} {
		notFirst := func(day time.Time) bool { return !g.Period(day).From.Equal(day) }
		notLast := func(day time.Time) bool { return !g.Period(day).To.Equal(day) }
		if !slices.ContainsFunc(days, notFirst) || !slices.ContainsFunc(days, notLast) {
			return g
		}
	}
	return calendar.Day
}
