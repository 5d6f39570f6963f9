package kpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A target is a KPI's target with its names resolved.
type target struct {
	scope  plan.Scope // of the table that holds it
	column plan.Field
	per    plan.Grain
	links  []link

	sameRows     bool        // it lies in the KPI's own dataset, beside the actuals
	timeless     bool        // the KPI's dataset has no dates, and is taken to be one period
	time         *plan.Field // of the target's table, or nil
	timeDeclared bool
}

func newTarget(s *store.Snapshot, d *definition, by []plan.Output) (*target, error) {
	if !addsUp(d.measures[0].Expr) {
		return nil, errors.New("A target is shared out over days and added up over members, so the value must be a sum or a count, not a ratio, an average or a distinct count.")
	}
	t := &target{scope: d.scope, per: plan.Grain(d.Target.Per), timeless: s.Config().Table(d.scope.Dataset.Name).Time == "none"}
	if _, err := timeField(d.scope.Dataset); err != nil && !t.timeless {
		return nil, fmt.Errorf("%w If all of it is one %s, set time: none for it.", err, t.per)
	}

	name := d.Target.Column
	if _, notOwn := d.scope.Dataset.Column(name); notOwn != nil {
		if dataset, column, qualified := strings.Cut(name, "."); qualified {
			var err error
			if t.scope.Dataset, err = s.Dataset(dataset); err != nil {
				return nil, err
			}
			name = column
		}
	}
	column, err := t.scope.Dataset.Column(name)
	if err != nil {
		return nil, err
	}
	t.column = plan.Field{Column: column}
	if _, err := t.column.Aggregate(plan.Sum); err != nil {
		return nil, err
	}
	if column, err := t.scope.Dataset.Column(t.scope.Dataset.Time); err == nil {
		t.time, t.timeDeclared = &plan.Field{Column: column}, s.Config().Table(t.scope.Dataset.Name).Time != ""
	}

	if t.sameRows = t.scope.Dataset == d.scope.Dataset; !t.sameRows {
		t.links = findLinks(d.scope, t.scope)
		return t, nil
	}
	for _, key := range by {
		if f := key.Expr.(plan.Field); len(f.Via) == 0 {
			t.links = append(t.links, link{actual: f, own: f.Column})
		}
	}
	return t, nil
}

// rows returns the plan for the rows of the target's table that hold a target.
func (t *target) rows() plan.Plan {
	return plan.Plan{Dataset: t.scope.Dataset, Where: plan.All{plan.IsNull{Of: t.column, Not: true}}, Limit: maxGroups}
}

// members says who has a target, and for when.
type members struct {
	// periods has the period of each value of the time column. It is nil where each target holds for every period.
	periods map[table.Value]plan.Range
	index   index
	has     map[int]bool // by the id of the period's label, if dated, and the link values
}

// members reads the target's table, and refuses one that gives a member two targets for a period.
func (t *target) members(ctx context.Context, s *store.Snapshot) (*members, error) {
	p := t.rows()
	if t.time != nil {
		p.Keys = []plan.Output{{Name: periodColumn, Expr: *t.time}}
	}
	for _, l := range t.links {
		p.Keys = append(p.Keys, plan.Output{Name: l.own.Name, Expr: plan.Field{Column: l.own}})
	}
	p.Measures = []plan.Output{{Name: "rows", Expr: plan.Aggregate{Func: plan.Count}}}
	found, err := s.Run(ctx, p)
	if err != nil {
		return nil, err
	}
	if found.Truncated {
		return nil, fmt.Errorf("%s passed the limit of %d targets.", t.scope.Dataset.Name, maxGroups)
	}

	m := &members{index: index{}, has: map[int]bool{}}
	if t.time != nil && !t.timeless && t.isDated(found.Rows) {
		m.periods = map[table.Value]plan.Range{}
	}
	for _, row := range found.Rows {
		key, count := row[:len(row)-1], row[len(row)-1].Int()
		if m.periods != nil {
			period, err := t.periodOf(key[0])
			if err != nil {
				return nil, err
			}
			m.periods[key[0]], key[0] = period, table.Text(t.per.Label(period.From))
		} else if t.time != nil {
			key = key[1:]
		}
		id := m.index.id(key)
		if m.has[id] || count > 1 {
			return nil, t.repeated(key, m.periods != nil)
		}
		m.has[id] = true
	}
	return m, nil
}

// isDated reports whether each row is the target of one period. A time column that nobody declared
// may be something else, such as the day a shop opened: it is, where no member has two rows
// and the dates neither start or end periods nor lie in one.
func (t *target) isDated(rows [][]table.Value) bool {
	seen, periods, aligned := index{}, map[plan.Range]bool{}, true
	ids := map[int]bool{}
	for _, row := range rows {
		ids[seen.id(row[1:len(row)-1])] = true
		day, _ := plan.DayOf(row[0].String())
		period := t.per.Period(day)
		periods[period], aligned = true, aligned && !row[0].IsNull() && (day.Equal(period.From) || day.Equal(period.To))
	}
	return t.timeDeclared || t.sameRows || len(ids) < len(rows) || aligned || len(periods) == 1
}

// periodOf reads a value of the time column: a date, or a period written as 2026-07, 2026-Q3 or 2026.
func (t *target) periodOf(v table.Value) (plan.Range, error) {
	if day, ok := plan.DayOf(v.String()); ok {
		return t.per.Period(day), nil
	}
	if days, ok := plan.ParsePeriod(v.String()); ok && days.Whole(t.per) == t.per.Period(days.From) {
		return days.Whole(t.per), nil
	}
	return plan.Range{}, fmt.Errorf("A target in %s has %q in %q, which is not one %s. Write a date in the period, or the period as 2026-07, 2026-Q3 or 2026.",
		t.scope.Dataset.Name, v.String(), t.time.Column.Name, t.per)
}

func (t *target) repeated(key []table.Value, dated bool) error {
	name := t.scope.Dataset.Name
	who := cmp.Or(spell(key), "everything")
	advice := fmt.Sprintf("If each row is for one period, name the column that says which in reckon.yaml: tables: {%s: {time: COLUMN}}", name)
	if dated {
		advice = "Check that per is the period that one row is for."
	}
	return fmt.Errorf("%s gives a target for %s more than once, and they must be unique. Remove the repeat, or declare a join for each column that the targets are split by. %s", name, who, advice)
}

func spell(key []table.Value) string {
	var texts []string
	for _, v := range key {
		texts = append(texts, cmp.Or(fmt.Sprintf("%.60s", v), "(empty)"))
	}
	return strings.Join(texts, " ")
}

// targetPart asks for the targets of the by members, and moves a share of each into each period.
func (q *question) targetPart(by []plan.Output, periods []period) (plan.Part, error) {
	t := q.target
	part := plan.Part{Name: targetColumn, Plan: t.rows(), Dated: q.members.periods != nil, Moves: []plan.Move{}}
	part.Plan.Measures = []plan.Output{{Name: targetColumn, Expr: plan.Aggregate{Func: plan.Sum, Of: t.column}}}
	var err error
	if part.Plan.Keys, err = t.keys(by); err != nil {
		return part, err
	}
	// A filter must narrow the target too. The KPI's own where does if it can: region = 'North', but not status = 'paid'.
	for i, condition := range slices.Concat(q.filters, q.where) {
		if translated, err := t.condition(condition); err == nil {
			part.Plan.Where = append(part.Plan.Where, translated)
		} else if i < len(q.filters) {
			return part, err
		}
	}

	if part.Dated {
		part.Plan.Keys = slices.Insert(part.Plan.Keys, 0, plan.Output{Name: "target period", Expr: *t.time})
	}
	sources := slices.SortedFunc(maps.Keys(q.members.periods), table.Value.Compare)
	for _, p := range periods {
		if !part.Dated {
			part.Moves = append(part.Moves, plan.Move{To: p.label, Share: q.share(p.days)})
		}
		for _, source := range sources {
			if days := q.members.periods[source].Within(p.days); days.Days() > 0 {
				from := plan.Literal{Value: source, Date: t.time.Column.Type == table.Date}
				part.Moves = append(part.Moves, plan.Move{From: from, To: p.label, Share: q.share(days)})
			}
		}
	}
	return part, nil
}

func (q *question) share(days plan.Range) float64 {
	if q.time == nil {
		return 1
	}
	return days.Share(q.target.per)
}

// noticeTarget says which share of the target was used, and who has rows but no target.
func (q *question) noticeTarget(ctx context.Context) error {
	t, dated := q.target, q.members.periods != nil
	source := t.scope.Dataset.Name + "." + t.column.Column.Name
	switch share := strconv.FormatFloat(q.share(q.days), 'g', 6, 64); {
	case q.time == nil:
		q.notice("All of %s is compared with one %s's target, %s.", q.scope.Dataset.Name, t.per, source)
	case dated:
		q.notice("The range is %s, a share of %s of a %s. Each %[3]s in it has its own target, %s by %q, and part of one gets that part of it.", q.days, share, t.per, source, t.time.Column.Name)
	default:
		q.notice("The range is %s, so the target is %s × %s, which is per %s.", q.days, share, source, t.per)
	}
	if t.time != nil && !dated {
		q.notice("Each target is taken to hold for every %s, since %q does not look like their periods. To settle it, set time: none or time: %[2]s for %s in reckon.yaml.", t.per, t.time.Column.Name, t.scope.Dataset.Name)
	}

	p := q.over(q.days)
	if p.Where = slices.Concat(p.Where, q.where); dated {
		p.Keys = []plan.Output{{Name: periodColumn, Expr: plan.Bucket{Field: *q.time, Grain: t.per}}}
	}
	for _, l := range t.links {
		p.Keys = append(p.Keys, plan.Output{Name: l.own.Name, Expr: l.actual})
	}
	if p.Keys == nil {
		return nil
	}
	active, err := q.run(ctx, p)
	if err != nil {
		return err
	}
	var lacking []string
	for _, key := range active.Rows {
		if !q.members.has[q.members.index.id(key)] {
			lacking = append(lacking, spell(key))
		}
	}
	if lacking != nil {
		q.notice("Some rows have no target (%d in all): %s. The total counts their %s against the others' targets, which raises its attainment.",
			len(lacking), strings.Join(lacking[:min(len(lacking), 5)], ", "), q.measures[0].Name)
	}
	return nil
}
