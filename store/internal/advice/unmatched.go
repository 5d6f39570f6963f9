package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A pointer is a join by which the rows of one source each name a row of a whole dataset.
type pointer struct {
	from, to      *rel.Source
	columns, keys []*rel.Expr  // of from and of to, pair by pair
	origins, ends []rel.Origin // the stored columns behind those
	conditions    []*rel.Expr  // that set each pair equal
	after         *pointer     // that leads to from, or nil
	declared      bool
}

// unmatchedRows warns of rows that point at a key which is not there.
func unmatchedRows(r *review) {
	for _, q := range r.queries {
		pointers := slices.DeleteFunc(r.equalColumns(q), func(p *pointer) bool { return !r.points(p) })
		for _, p := range pointers {
			if at := slices.IndexFunc(pointers, func(other *pointer) bool { return other.to == p.from && other.from != p.to }); at >= 0 {
				p.after = pointers[at]
			}
		}
		for _, p := range pointers {
			if !r.isDeliberate(p) {
				checkMatches(r, p)
			}
		}
	}
	for _, n := range r.nodes {
		if p := r.lookupBy(n); p != nil && r.points(p) {
			checkMatches(r, p)
		}
	}
}

// lookupBy returns the pointer that a subquery follows to fetch one value for the outer row, or nil. One with a default for no match gives none.
func (r *review) lookupBy(n node) *pointer {
	q := n.Query
	if n.Op != rel.Subquery || len(q.From) != 1 || q.IsGrouped() || q.Where == nil || q.Where.Op != rel.Equal ||
		n.clause.Has(func(e *rel.Expr) bool {
			return (e.IsCall("coalesce", "ifnull") || e.Op == rel.Is) && slices.Contains(e.Args, n.Expr)
		}) {
		return nil
	}
	for i, key := range q.Where.Args {
		if column := q.Where.Args[1-i]; key.Ref.Source == q.From[0] && slices.Contains(n.in.From, column.Ref.Source) {
			return &pointer{from: column.Ref.Source, to: q.From[0], columns: []*rel.Expr{column}, keys: []*rel.Expr{key}, conditions: []*rel.Expr{q.Where}}
		}
	}
	return nil
}

// untidied returns the column inside lower, upper and trim.
func untidied(e *rel.Expr) *rel.Expr {
	for e.IsCall("lower", "upper", "trim") && len(e.Args) == 1 {
		e = e.Args[0]
	}
	return e
}

// equalColumns returns each pair of sources whose columns a query sets equal, once in each direction.
func (r *review) equalColumns(q *rel.Query) (pairs []*pointer) {
	for _, condition := range q.Conditions() {
		if condition.Op != rel.Equal || !r.spend(len(pairs)) {
			continue
		}
		for i, side := range condition.Args {
			column, key := untidied(side), untidied(condition.Args[1-i])
			from, to := column.Ref.Source, key.Ref.Source
			if from == to || !slices.Contains(q.From, from) || !slices.Contains(q.From, to) {
				continue
			}
			at := slices.IndexFunc(pairs, func(p *pointer) bool { return p.from == from && p.to == to })
			if at < 0 {
				at, pairs = len(pairs), append(pairs, &pointer{from: from, to: to})
			}
			pairs[at].columns, pairs[at].keys = append(pairs[at].columns, column), append(pairs[at].keys, key)
			pairs[at].conditions = append(pairs[at].conditions, condition)
		}
	}
	return pairs
}

// points reports whether the keys are unique in a whole dataset, and the other side points at them.
// Where that is unique too, only a declared join says so.
func (r *review) points(p *pointer) bool {
	p.origins, p.ends = nil, nil
	for i, key := range p.keys {
		end, isWhole := rel.Origin{Dataset: p.to.Dataset, Column: key.Ref.Column()}, key.Ref.Column() != nil
		if p.to.Query != nil && key.Ref.Output() != nil {
			end, isWhole = r.wholeColumn(p.to.Query, key.Ref.Index)
		}
		t := r.trace(p.columns[i])
		if !isWhole || len(t.origins) != 1 || t.altered || t.computed || i > 0 && t.origins[0].Dataset != p.origins[0].Dataset ||
			kindOf(t.origins[0]) != kindOf(end) && (kindOf(end).IsDate() || kindOf(t.origins[0]).IsDate()) { // other rules tell of that
			return false
		}
		p.origins, p.ends = append(p.origins, t.origins[0]), append(p.ends, end)
	}
	from, to := p.origins[0].Dataset, p.ends[0].Dataset
	if from.Remote || r.isFiltered(to) {
		return false
	}
	if unique, ok := r.unique(p.ends); !ok || !unique {
		return false
	}
	p.declared = slices.Contains(from.Joins, table.Join{Column: p.origins[0].Column.Name, Dataset: to.Name, Key: p.ends[0].Column.Name}) ||
		r.defining != nil && !r.defining.BySQL && p.to.Join == rel.LeftJoin
	if p.declared {
		return true
	}
	unique, ok := r.unique(p.origins)
	return ok && !unique && from != to
}

// unique reports whether no two rows of a dataset have the same values in some of its columns.
func (r *review) unique(origins []rel.Origin) (unique, ok bool) {
	var columns []*table.Column
	for _, o := range origins {
		columns = append(columns, o.Column)
	}
	if !r.mayLook() {
		return false, false
	}
	return r.Facts.Unique(r.ctx, origins[0].Dataset, columns)
}

// isFiltered reports whether reckon.yaml may have left rows out of a dataset on purpose.
func (r *review) isFiltered(d *table.Dataset) bool {
	return r.Config != nil && r.Config.Table(d.Name).Where+r.Config.Table(d.Name).SQL != ""
}

// isDeliberate reports whether the query filters the rows that are pointed at as it joins them, or deals with those that find none.
func (r *review) isDeliberate(p *pointer) bool {
	if p.from.Join == rel.FullJoin || p.to.Join == rel.FullJoin {
		return true
	}
	isOwn := func(e *rel.Expr) bool { return e.Ref.Source == p.to }
	isOther := func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref.Source != p.to }
	for _, condition := range p.to.On.Conjuncts() {
		if condition.Has(isOwn) && !condition.Has(isOther) {
			return true
		}
	}
	keepsAll := p.to.Join == rel.LeftJoin || p.from.Join == rel.RightJoin
	isUsed := func(n node) bool { return isOwn(n.Expr) && n.clause != p.to.On }
	if keepsAll && !slices.ContainsFunc(r.nodes, isUsed) {
		return true
	}
	return keepsAll && slices.ContainsFunc(r.nodes, func(n node) bool {
		if n.in != p.to.Owner || len(n.Args) == 0 || !isOwn(n.Args[0]) {
			return false
		}
		isKey := slices.ContainsFunc(p.keys, func(key *rel.Expr) bool { return key.Ref == n.Args[0].Ref })
		// The filters of a plan test for NULL as a part of "not equal".
		looksForNull := n.Op == rel.Is && n.Args[1].IsNull() && (n.Text != "" || isKey || slices.Contains(n.in.Where.Conjuncts(), n.Expr))
		return looksForNull || n.IsCall("coalesce", "ifnull") || n.IsCall("count") && isKey && !n.Distinct
	})
}

// follow joins a probe to the dataset that the pointer leads to, given what stands there for its columns. It returns that dataset's source.
func (p *pointer) follow(probe *rel.Query, columns []*rel.Expr) *rel.Source {
	d := p.ends[0].Dataset
	to := probe.Read(&rel.Source{Name: d.Name, Schema: "main", Alias: "pointed at", Dataset: d, Join: rel.LeftJoin})
	for i, condition := range p.conditions {
		to.On = rel.All(to.On, rel.Rewrite(condition, func(e *rel.Expr) *rel.Expr {
			switch e {
			case p.columns[i]:
				return columns[i]
			case p.keys[i]:
				return to.Column(placeOf(p.ends[i]))
			}
			return nil
		}))
	}
	return to
}

// unmatchedIn is like follow, and returns the condition that a row matches nothing.
func (p *pointer) unmatchedIn(probe *rel.Query, columns []*rel.Expr) *rel.Expr {
	conditions := []*rel.Expr{rel.NewIsNull(p.follow(probe, columns).Column(placeOf(p.ends[0])))}
	for _, column := range columns {
		conditions = append(conditions, isNotNull(column))
	}
	return rel.All(conditions...)
}

// rows returns a probe over the rows at stake, what stands there for the pointing columns, and whose rows they are.
// Where the pointing dataset is itself looked up, they are those that look it up.
func (p *pointer) rows(hops int) (probe *rel.Query, columns []*rel.Expr, first *rel.Source) {
	const mostHops = 4
	if p.after == nil || p.from.Dataset == nil || hops == mostHops {
		probe, onto := ownRows(p.from)
		return probe, rel.RewriteAll(p.columns, onto), p.from
	}
	probe, columns, first = p.after.rows(hops + 1)
	own := p.after.follow(probe, columns)
	onto := func(e *rel.Expr) *rel.Expr {
		if e.Ref.Source != p.from {
			return nil
		}
		return own.Column(e.Ref.Index)
	}
	probe.Where = rel.All(append(rel.RewriteAll(ownConditions(p.from), onto), probe.Where)...)
	return probe, rel.RewriteAll(p.columns, onto), first
}

func placeOf(o rel.Origin) int {
	return slices.IndexFunc(o.Dataset.Columns, func(c table.Column) bool { return c.Name == o.Column.Name })
}

func checkMatches(r *review, p *pointer) {
	whole := &rel.Query{}
	source := whole.Read(&rel.Source{Name: p.origins[0].Dataset.Name, Dataset: p.origins[0].Dataset})
	var stored []*rel.Expr
	for _, o := range p.origins {
		stored = append(stored, source.Column(placeOf(o)))
	}
	if lost, _, _ := r.share(whole, p.unmatchedIn(whole, stored)); lost == 0 {
		return
	}

	probe, columns, first := p.rows(0)
	// A value that the query asks of the key is one that it asks of the pointing column too.
	for _, condition := range ownConditions(p.to) {
		if !condition.Has(func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref != p.keys[0].Ref }) {
			probe.Where = rel.All(probe.Where, rel.Rewrite(condition, func(e *rel.Expr) *rel.Expr {
				if e.Op != rel.Column {
					return nil
				}
				return columns[0]
			}))
		}
	}
	// Two series with one row for each date are set side by side, and neither points at the other.
	if !p.declared && p.ends[0].Column.Type == table.Date && r.most(probe, columns, countRows()) == 1 {
		return
	}
	unmatched, shown := p.unmatchedIn(probe, columns), columns[0]
	for _, column := range columns[1:] {
		shown = rel.New(rel.Concat, rel.New(rel.Concat, shown, text(", ")), column)
	}
	values := r.commonest(&rel.Query{From: probe.From, Where: rel.All(probe.Where, unmatched)}, shown, maxMended)
	lost, all, _ := r.share(probe, unmatched)
	examples, remedy, misspelt := r.explainUnmatched(p, values)
	// A join that nobody declared, to some rows of a table, picks rows on purpose, unless a spelling is what keeps them out.
	if lost == 0 || !p.declared && !misspelt && len(ownConditions(p.to)) > 0 {
		return
	}
	r.unmatched[p.to] = true
	d := about(doubt.Unmatched, p.origins[0])
	d.Joined, d.Rows, d.Fault = p.ends[0].Dataset.Name, lost, fault(doubt.Unmatched, d.Dataset, d.Column, p.ends[0].Dataset.Name)
	effect := "they are left out"
	if p.to.Owner != p.from.Owner || p.to.Join == rel.LeftJoin && len(ownConditions(p.to)) == 0 {
		effect = "they get empty values from it"
	}
	var names []string
	for _, o := range p.origins {
		names = append(names, strconv.Quote(o.Column.Name))
	}
	whose := "of " + title(first)
	if first.Dataset != nil && all < first.Dataset.Rows {
		whose = "taken from " + title(first)
	}
	r.warnAbout(d, "%s %s match no row of %s, so %s. Their %s is %s.\n%s",
		someRows(lost, all), whose, d.Joined, effect, joinList(names, "and"), examples, remedy)
}

// Of the values that match nothing, a notice names maxUnmatched, and its remedy mends maxMended.
const maxUnmatched, maxMended = 3, 12

// explainUnmatched spells the values, each with the nearest key, and says what to do. It reports whether any is near a key.
func (r *review) explainUnmatched(p *pointer, values []table.Count) (examples, remedy string, misspelt bool) {
	from, end := p.origins[0], p.ends[0]
	var items, mends []string
	for _, v := range values {
		item := spellValue(v.Value)
		if meant := r.nearestKey(p, v.Value); meant != "" {
			item, mends = fmt.Sprintf("%s (near %s)", item, quote(meant)), append(mends, v.Value.String(), meant)
		}
		items = append(items, item)
	}
	if len(items) > maxUnmatched {
		items = append(items[:maxUnmatched], "another")
	}
	switch {
	case mends == nil:
		remedy = fmt.Sprintf("Add what is missing to %s, or correct those rows.", end.Dataset.Name)
	case r.isComputed(from):
		remedy = fmt.Sprintf("If that is meant, mend it in the value of %q in reckon.yaml.", from.Column.Name)
	default:
		remedy = "If that is meant, put " + valueSetting(from, replacing(sqlName(from.Column.Name), mends...))
	}
	return joinList(items, "or"), remedy, mends != nil
}

// nearestKey returns the key that a value may be a misspelling of, or "".
func (r *review) nearestKey(p *pointer, value table.Value) string {
	end := p.ends[0]
	if len(p.ends) > 1 || value.IsNumber() || end.Column.Type != table.String {
		return ""
	}
	switch near, _ := r.Facts.Near(r.ctx, end.Dataset, end.Column, value.String()); {
	case len(near.Spellings) > 0:
		return near.Spellings[0]
	case len(near.Close) == 1, len(near.Close) > 1 && !strings.ContainsAny(value.String(), "123456789"): // every code is near some other
		return near.Close[0]
	default:
		return ""
	}
}

// replacing returns an expression that gives a column with some values swapped for others. They come in pairs, the old one first.
func replacing(column string, pairs ...string) string {
	var cases []string
	for pair := range slices.Chunk(pairs, 2) {
		cases = append(cases, fmt.Sprintf("WHEN %s THEN %s", compile.Text(pair[0]), compile.Text(pair[1])))
	}
	return fmt.Sprintf("CASE %s %s ELSE %[1]s END", column, strings.Join(cases, " "))
}

func (r *review) isComputed(o rel.Origin) bool {
	return r.Config != nil && r.Config.Table(o.Dataset.Name).Column(o.Column.Name).Value != ""
}
