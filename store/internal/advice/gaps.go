package advice

import (
	"maps"
	"slices"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A gap is a period with no rows amid regular data.
type gap struct {
	grain calendar.Grain
	days  calendar.Range
	usual int64 // rows in a period
}

const (
	leastPeriods = 3 // with rows, for data to be regular
	leastUsual   = 5 // rows in a period, for an empty one to be unlikely
	maxGaps      = 6
)

// gapsOf returns the empty months of a dataset, or its empty quarters or years if it has one date for each of those.
// Of a stack, which may have a file for each week, it tries the weeks too.
func (r *review) gapsOf(o rel.Origin) []gap {
	return remember(r, "gaps", o.Column, func() []gap {
		grain, months := calendar.Month, r.periodsOf(o, calendar.Month)
		for _, longer := range []calendar.Grain{calendar.Quarter, calendar.Year} {
			places := map[int]bool{}
			for month := range months {
				places[int(month.Month())%longer.Months()] = true
			}
			if len(places) == 1 {
				grain = longer
			}
		}
		gaps := r.gapsAt(o, grain)
		if gaps == nil && len(o.Dataset.Files) > leastPeriods {
			gaps = r.gapsAt(o, calendar.Week)
		}
		return gaps
	})
}

// periodsOf returns the number of rows in each period that has any, by its first day.
func (r *review) periodsOf(o rel.Origin, grain calendar.Grain) map[time.Time]int64 {
	probe := &rel.Query{}
	day := probe.Read(&rel.Source{Name: o.Dataset.Name, Dataset: o.Dataset}).Column(placeOf(o))
	rows := map[time.Time]int64{}
	for _, c := range r.commonest(probe, rel.Named(rel.Period, string(grain), asDay(day)), maxPeriods) {
		if period, ok := calendar.ParsePeriod(c.Value.String()); ok {
			rows[period.From] = c.Rows
		}
	}
	return rows
}

func (r *review) gapsAt(o rel.Origin, grain calendar.Grain) (gaps []gap) {
	rows := r.periodsOf(o, grain)
	if len(rows) < leastPeriods {
		return nil
	}
	starts, counts := slices.SortedFunc(maps.Keys(rows), time.Time.Compare), slices.Sorted(maps.Values(rows))
	span := calendar.Range{From: starts[0], To: starts[len(starts)-1]}
	usual := counts[len(counts)/2]
	isSeries := counts[0] == counts[len(counts)-1] && len(counts) >= 2*leastPeriods // the same rows in each period
	isStack := len(o.Dataset.Files) >= leastPeriods
	if usual < leastUsual && !isSeries && (!isStack || len(o.Dataset.Files) != len(counts)) {
		return nil
	}
	var before int64
	for period := range span.Split(grain) {
		count := rows[period.From]
		// Near a stray date, or where the data starts thinly, an empty period is no surprise.
		if count == 0 && 2*before >= usual && (grain == calendar.Year || !isSeasonal(rows, span, period.From)) {
			gaps = append(gaps, gap{grain, grain.Period(period.From), usual})
		} else if count > 0 {
			if 2*count < usual {
				gaps = slices.DeleteFunc(gaps, func(g gap) bool { return isEmptyUpTo(rows, g, period.From) })
			}
			before = count
		}
	}
	if 2*len(gaps) > len(counts) || len(gaps) > maxGaps {
		return nil
	}
	return gaps
}

// isEmptyUpTo reports whether no period from a gap up to a day has rows.
func isEmptyUpTo(rows map[time.Time]int64, g gap, day time.Time) bool {
	for period := range (calendar.Range{From: g.days.From, To: day.AddDate(0, 0, -1)}).Split(g.grain) {
		if rows[period.From] > 0 {
			return false
		}
	}
	return true
}

// isSeasonal reports whether the same month is empty a year before or after too.
func isSeasonal(rows map[time.Time]int64, span calendar.Range, month time.Time) bool {
	return month.Day() == 1 && slices.ContainsFunc([]int{-1, 1}, func(years int) bool {
		other := month.AddDate(years, 0, 0)
		return other.After(span.From) && other.Before(span.To) && rows[other] == 0
	})
}

// emptyPeriods warns of a sum or a count over a time in which regular data has a period with no rows.
func emptyPeriods(r *review) {
	mayBeTooLow := func(n node) bool { return isTotal(n.Expr) && (len(r.nodes) > maxProbed || !isInRatio(n)) }
	if !slices.ContainsFunc(r.nodes, mayBeTooLow) {
		return
	}
	for _, q := range r.queries {
		for _, source := range q.From {
			d := source.Dataset
			// A subquery that only looks for the first or the last date is not changed by a gap.
			onlyPicks := q.IsGrouped() && !slices.ContainsFunc(q.Aggregates(), isTotal)
			if d == nil || onlyPicks || r.gapReported || d.Remote || r.isFiltered(d) && len(d.Files) == 0 {
				continue
			}
			if column := r.timeOf(d); column != nil {
				checkGaps(r, source, rel.Origin{Dataset: d, Column: column})
			}
		}
	}
}

// timeOf returns the column with the dates of a dataset's rows, or with labels such as 2026-03. It may return nil.
func (r *review) timeOf(d *table.Dataset) *table.Column {
	if column, err := d.Column(d.Time); err == nil && column.Type == table.Date {
		return column
	}
	return remember(r, "time", d, func() *table.Column {
		rows := r.sampleOf(d).Rows
		for i := range d.Columns {
			isOther := func(row []table.Value) bool {
				label := row[i].String()
				period, ok := calendar.ParsePeriod(label)
				return !ok || calendar.Month.Label(period.From) != label && calendar.Quarter.Label(period.From) != label
			}
			mayBeTime := d.Time == d.Columns[i].Name || !d.TimeDeclared
			if mayBeTime && len(rows) > 0 && !slices.ContainsFunc(rows, isOther) {
				return &d.Columns[i]
			}
		}
		return nil
	})
}

// asDay returns a column of dates, or the first days of a column of labels.
func asDay(column *rel.Expr) *rel.Expr {
	if column.Type.Kind.IsDate() {
		return column
	}
	return rel.NewCall("period_start", column)
}

func isTotal(e *rel.Expr) bool { return e.IsCall("sum", "total") || e.IsCall("count") && !e.Distinct }

// isInRatio reports whether a total is a side of a share or an average, which a lack of rows does not make too low.
func isInRatio(n node) bool {
	return n.clause.Has(func(e *rel.Expr) bool {
		isOwn := func(part *rel.Expr) bool { return part == n.Expr }
		// A growth compares totals over different times.
		readsDate := func(part *rel.Expr) bool { return part.Type.Kind.IsDate() || part.Window != nil }
		dividesTotals := (e.Op == rel.Divide || e.Op == rel.Ratio) && e.Args[0].Has(isTotal) && e.Args[1].Has(isTotal)
		return dividesTotals && e.Has(isOwn) && !e.Has(readsDate)
	})
}

// hasRowsNear reports whether the query's conditions on other columns leave any row within three periods of a gap.
func (r *review) hasRowsNear(date rel.Ref, g gap) bool {
	probe, onto := ownRows(date.Source)
	own := onto(rel.NewColumn(date))
	isDate := func(e *rel.Expr) bool { return e.Ref == own.Ref }
	others := slices.DeleteFunc(probe.Where.Conjuncts(), func(c *rel.Expr) bool { return c.Has(isDate) })
	if len(others) == 0 {
		return true
	}
	bound := func(day time.Time) *rel.Expr { return rel.NewDate(table.Text(day.Format(time.DateOnly))) }
	probe.Where = rel.All(others...)
	from, to := g.days.Back(3, g.grain).From, g.days.Back(-3, g.grain).To
	near, _, ok := r.share(probe, rel.New(rel.Between, asDay(own), bound(from), bound(to)))
	return !ok || near > 0
}

func checkGaps(r *review, source *rel.Source, o rel.Origin) {
	var touched []string
	gaps := r.gapsOf(o)
	for _, g := range gaps {
		if date := (rel.Ref{Source: source, Index: placeOf(o)}); r.admits(date, g) && r.hasRowsNear(date, g) {
			touched = append(touched, g.grain.Label(g.days.From))
		}
	}
	if touched == nil {
		return
	}
	d := about(doubt.Gap, o)
	d.Rows = gaps[0].usual * int64(len(touched))
	periods := joinList(touched, "or")
	if gaps[0].grain == calendar.Week {
		periods = "the week of " + periods
	}
	r.warnAbout(d, "%s has no rows in %s, though a %s usually has about %s. Totals over that time may be too low.\n"+
		"Check whether a file or an export is missing.", d.Dataset, periods, gaps[0].grain, numeral(gaps[0].usual))
}

// admits reports whether the conditions on a date column alone would let through a row from the start,
// the middle or the end of a gap.
func (r *review) admits(date rel.Ref, g gap) bool {
	days := g.days
	var anyDay []*rel.Expr
	for _, day := range []time.Time{days.From, days.From.AddDate(0, 0, days.Days()/2), days.To} {
		value := rel.NewDate(table.Text(day.Format(time.DateOnly)))
		if date.Column().Type != table.Date {
			value = text(g.grain.Label(day))
		} else if date.Column().Timed {
			value = rel.NewDate(table.Text(day.Add(12 * time.Hour).Format(time.DateTime)))
		}
		all := rel.New(rel.Equal, rel.NewInt(0), rel.NewInt(0))
		for _, condition := range ownConditions(date.Source) {
			if condition.Has(func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref != date }) {
				continue
			}
			// The cast converts what it is compared with, as the column does.
			all = rel.All(all, replaceColumns(condition, rel.Named(rel.Cast, "text", value)))
		}
		anyDay = append(anyDay, all)
	}
	probe := &rel.Query{Where: anyOf(anyDay)}
	probe.Select("admitted", rel.NewInt(1))
	rows, ok := r.ask(probe, 1)
	return !ok || len(rows) > 0
}
