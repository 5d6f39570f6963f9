package kpi

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// members says who has a target, and for when.
type members struct {
	// periods has the period of each value of the time column. It is nil where each target holds for every period.
	periods map[table.Value]plan.Range
	// maybeTime is a column that could say which period a target is for, but was not taken to.
	maybeTime string
	// ofOtherYear is one of the targets' dates if they seem to go by a fiscal
	// year that the calendar lacks, and otherwise NULL.
	ofOtherYear table.Value

	index index
	has   map[int]bool // by the id of the period's label, if dated, and the link values
}

// members reads the target's table, and refuses one that gives a member two targets for a period.
func (t *target) members(ctx context.Context, s *store.Snapshot) (*members, error) {
	if _, err := s.Calendar(); err != nil && !t.timeless {
		return nil, err
	}
	p := t.rows()
	if t.time != nil {
		p.Keys = []plan.Output{{Name: periodColumn, Expr: *t.time}}
	}
	for _, l := range t.links {
		p.Keys = append(p.Keys, plan.Output{Name: l.own.Name, Expr: plan.Field{Column: l.own}})
	}
	p.Measures = []plan.Output{{Name: "rows", Expr: plan.Aggregate{Func: plan.Count}}}
	found, err := s.Inquire().Look(ctx, p)
	if err != nil {
		return nil, err
	}
	if found.Truncated {
		return nil, fmt.Errorf("%s passed the limit of %d targets.", t.scope.Dataset.Name, maxGroups)
	}

	m := &members{index: index{}, has: map[int]bool{}}
	if t.time != nil && !t.timeless && t.isDated(found.Rows) {
		m.periods = map[table.Value]plan.Range{}
	} else {
		m.maybeTime, err = t.findMaybeTime(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	for _, row := range found.Rows {
		key, count := row[:len(row)-1], row[len(row)-1].Int()
		if m.periods != nil {
			period, err := t.periodOf(key[0])
			if err != nil {
				return nil, err
			}
			m.periods[key[0]], key[0] = period, table.Text(t.scope.Calendar.Label(t.per, period.From))
		} else if t.time != nil {
			key = key[1:]
		}
		id := m.index.id(key)
		if m.has[id] || count > 1 {
			return nil, t.repeated(key, m.periods != nil)
		}
		m.has[id] = true
	}
	dates := slices.SortedFunc(maps.Keys(m.periods), table.Value.Compare)
	if len(dates) > 0 && t.per != plan.Month && !slices.ContainsFunc(dates, t.fitsCalendar) {
		m.ofOtherYear = dates[0]
	}
	return m, nil
}

// isDated reports whether each row is the target of one period. A time column that nobody declared
// may be something else, such as the day a shop opened: it is, where no member has two rows
// and the dates neither start or end periods nor lie in a run of them.
func (t *target) isDated(rows [][]table.Value) bool {
	seen, periods, aligned := index{}, map[time.Time]bool{}, true
	ids := map[int]bool{}
	for _, row := range rows {
		ids[seen.id(row[1:len(row)-1])] = true
		day, _ := plan.DayOf(row[0].String())
		period := t.scope.Calendar.Period(t.per, day)
		periods[period.From] = true
		aligned = aligned && !row[0].IsNull() && (day.Equal(period.From) || day.Equal(period.To))
	}
	runs := 0
	for start := range periods {
		if !periods[start.AddDate(0, t.per.Months(), 0)] {
			runs++
		}
	}
	return t.scope.Dataset.TimeDeclared || t.sameRows || len(ids) < len(rows) || aligned || runs == 1
}

// findMaybeTime returns the first column that holds dates or periods, unless reckon.yaml has settled the matter.
func (t *target) findMaybeTime(ctx context.Context, s *store.Snapshot) (string, error) {
	d := t.scope.Dataset
	if d.TimeDeclared || t.timeless {
		return "", nil
	}
	p := t.rows()
	p.EachRow, p.Limit = true, 1
	for i, c := range d.Columns {
		if c.Type != table.Number || yearName.MatchString(c.Name) && c.Name != t.column.Column.Name {
			p.Keys = append(p.Keys, plan.Output{Name: c.Name, Expr: plan.Field{Column: &d.Columns[i]}})
		}
	}
	if p.Keys == nil {
		return "", nil
	}
	first, err := s.Inquire().Look(ctx, p)
	if err != nil || len(first.Rows) == 0 {
		return "", err
	}
	for i, key := range p.Keys {
		text := first.Rows[0][i].String()
		_, _, isPeriod := plan.Calendar{}.ParseLabel(text)
		isMoreThanANumber := len(text) > len("2026") || yearName.MatchString(key.Name)
		if key.Expr.(plan.Field).Column.Type == table.Date || isPeriod && isMoreThanANumber {
			return key.Name, nil
		}
	}
	return "", nil
}

var yearName = regexp.MustCompile(`(?i)year|^(yr|fy)$`)

// periodOf reads a value of the time column: a date, or a period such as 2026-07, Jul 2026, 2026-Q3 or FY2026.
func (t *target) periodOf(v table.Value) (plan.Range, error) {
	c := t.scope.Calendar
	day, isDay := plan.DayOf(v.String())
	days, isFiscal, ok := c.ParseLabel(v.String())
	const longestMonth = 31
	isUsual := t.time.Column.FromUsualLabels || ok && !isFiscal && days.Days() > longestMonth
	switch {
	case isUsual && c.IsFiscal(t.per) && c.YearStarts != time.January:
		return days, fmt.Errorf("The targets in %s are labelled in %q as 2026 or 2026-Q3 are, "+
			"which means the usual calendar, but the year starts in %s. "+
			"Write a fiscal period with FY, as FY2026 or FY2026-Q1, or write its first date.",
			t.scope.Dataset.Name, t.time.Column.Name, c.YearStarts)
	case isDay:
		return c.Period(t.per, day), nil
	case ok && c.Whole(t.per, days) == c.Period(t.per, days.From):
		return c.Period(t.per, days.From), nil
	}
	return days, fmt.Errorf("A target in %s has %q in %q, which is not one %s. "+
		"Write a date in the period, or the period as 2026-07, 2026-Q3 or 2026.",
		t.scope.Dataset.Name, v.String(), t.time.Column.Name, t.per)
}

// fitsCalendar reports whether a value of the time column starts or ends a period of the calendar.
func (t *target) fitsCalendar(v table.Value) bool {
	c := t.scope.Calendar
	days, isFiscal, _ := c.ParseLabel(v.String())
	if day, ok := plan.DayOf(v.String()); ok {
		days = plan.Range{From: day, To: day}
	}
	period := c.Period(t.per, days.From)
	return (days.From.Equal(period.From) || days.To.Equal(period.To)) && (!isFiscal || c.IsFiscal(t.per))
}

func (t *target) repeated(key []table.Value, dated bool) error {
	name := t.scope.Dataset.Name
	who := cmp.Or(describeKey(key), "everything")
	advice := fmt.Sprintf("If each row is for one period, name the column that says which in reckon.yaml: "+
		"tables: {%s: {time: COLUMN}}", name)
	if dated {
		advice = "Check that per is the period that one row is for."
	}
	return fmt.Errorf("%s gives a target for %s more than once, and they must be unique. "+
		"Remove the repeat, or declare a join for each column that the targets are split by. %s", name, who, advice)
}

func describeKey(key []table.Value) string {
	var texts []string
	for _, v := range key {
		texts = append(texts, cmp.Or(fmt.Sprintf("%.60s", v), "(empty)"))
	}
	return strings.Join(texts, " ")
}
