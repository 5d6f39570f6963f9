package advice

import (
	"fmt"
	"slices"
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
	declared      bool
}

// unmatchedRows warns of rows that point at a key which is not there.
func unmatchedRows(r *review) {
	for _, q := range r.queries {
		for _, p := range r.equalColumns(q) {
			if r.points(p) && !r.isDeliberate(p) {
				checkMatches(r, p)
			}
		}
	}
}

// equalColumns returns each pair of sources whose columns a query sets equal, once in each direction.
func (r *review) equalColumns(q *rel.Query) (pairs []*pointer) {
	for _, condition := range q.Conditions() {
		if condition.Op != rel.Equal || !r.spend(len(pairs)) {
			continue
		}
		for i, column := range condition.Args {
			key := condition.Args[1-i]
			from, to := column.Ref.Source, key.Ref.Source
			if from == to || !slices.Contains(q.From, from) || !slices.Contains(q.From, to) {
				continue
			}
			at := slices.IndexFunc(pairs, func(p *pointer) bool { return p.from == from && p.to == to })
			if at < 0 {
				at, pairs = len(pairs), append(pairs, &pointer{from: from, to: to})
			}
			pairs[at].columns, pairs[at].keys = append(pairs[at].columns, column), append(pairs[at].keys, key)
		}
	}
	return pairs
}

// points reports whether the keys are unique in a whole dataset, and the other side points at them.
// Where that is unique too, only a declared join says so.
func (r *review) points(p *pointer) bool {
	for i, key := range p.keys {
		end, isWhole := rel.Origin{Dataset: p.to.Dataset, Column: key.Ref.Column()}, key.Ref.Column() != nil
		if p.to.Query != nil && key.Ref.Output() != nil {
			end, isWhole = r.wholeColumn(p.to.Query, key.Ref.Index)
		}
		t := r.trace(p.columns[i])
		if !isWhole || len(t.origins) != 1 || t.altered || t.computed || kindOf(t.origins[0]).IsNumber() != kindOf(end).IsNumber() ||
			end.Column.Type != table.Number && kindOf(t.origins[0]) != kindOf(end) ||
			i > 0 && t.origins[0].Dataset != p.origins[0].Dataset {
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

// unmatchedIn joins a probe over the pointing rows to the dataset that they point at. It returns the condition that a row matches none.
func unmatchedIn(probe *rel.Query, columns []*rel.Expr, ends []rel.Origin) *rel.Expr {
	to := probe.Read(&rel.Source{Name: ends[0].Dataset.Name, Schema: "main", Alias: "pointed at", Dataset: ends[0].Dataset, Join: rel.LeftJoin})
	var conditions []*rel.Expr
	for i, end := range ends {
		key := to.Column(placeOf(end))
		to.On, conditions = rel.All(to.On, rel.New(rel.Equal, key, columns[i])), append(conditions, isNotNull(columns[i]))
	}
	return rel.All(append(conditions, rel.NewIsNull(to.Column(placeOf(ends[0]))))...)
}

func placeOf(o rel.Origin) int {
	return slices.IndexFunc(o.Dataset.Columns, func(c table.Column) bool { return c.Name == o.Column.Name })
}

func checkMatches(r *review, p *pointer) {
	whole := &rel.Query{}
	source := whole.Read(&rel.Source{Name: p.origins[0].Dataset.Name, Dataset: p.origins[0].Dataset})
	var stored, columns []*rel.Expr
	for _, o := range p.origins {
		stored = append(stored, source.Column(placeOf(o)))
	}
	if lost, _, _ := r.share(whole, unmatchedIn(whole, stored, p.ends)); lost == 0 {
		return
	}

	probe, onto := ownRows(p.from)
	for _, column := range p.columns {
		columns = append(columns, onto(column))
	}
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
	unmatched, shown := unmatchedIn(probe, columns, p.ends), columns[0]
	for _, column := range columns[1:] {
		shown = rel.New(rel.Concat, rel.New(rel.Concat, shown, text(", ")), column)
	}
	values := r.commonest(&rel.Query{From: probe.From, Where: rel.All(probe.Where, unmatched)}, shown, maxUnmatched+1)
	lost, all, _ := r.share(probe, unmatched)
	examples, remedy, misspelt := r.explainUnmatched(p, values)
	// A join that nobody declared, to some rows of a table, picks rows on purpose, unless a spelling is what keeps them out.
	if lost == 0 || !p.declared && !misspelt && len(ownConditions(p.to)) > 0 {
		return
	}
	r.unmatched[p.to] = true
	d := about(doubt.Unmatched, p.origins[0])
	d.Joined, d.Rows, d.Fault = p.ends[0].Dataset.Name, lost, fault(doubt.Unmatched, d.Dataset, d.Column, p.ends[0].Dataset.Name)
	whose := "of " + title(p.from)
	if p.from.Dataset != nil && all < p.from.Dataset.Rows {
		whose = "taken from " + title(p.from)
	}
	r.warnAbout(d, "%s %s match no row of %s, so they are left out or have empty values from it: %s.\n%s",
		someRows(lost, all), whose, d.Joined, examples, remedy)
}

// maxUnmatched is how many of the values that match nothing a notice names.
const maxUnmatched = 3

// explainUnmatched spells the values, each with the nearest key, and says what to do about the first.
// It reports whether any is near a key.
func (r *review) explainUnmatched(p *pointer, values []table.Count) (examples, remedy string, misspelt bool) {
	from, end := p.origins[0], p.ends[0]
	remedy = fmt.Sprintf("Add what is missing to %s, or correct those rows.", end.Dataset.Name)
	var items []string
	for i, v := range values[:min(len(values), maxUnmatched)] {
		text := v.Value.String()
		if v.Value.IsNumber() {
			items = append(items, text)
			continue
		}
		near, _ := r.Facts.Near(r.ctx, end.Dataset, end.Column, text)
		meant := slices.Concat(near.Spellings, near.Close)
		// Among codes, every missing one is near some other.
		if len(p.ends) > 1 || len(meant) == 0 || len(near.Spellings) == 0 && strings.ContainsAny(text, "123456789") && len(meant) > 1 {
			items = append(items, quote(text))
			continue
		}
		items, misspelt = append(items, fmt.Sprintf("%s (near %s)", quote(text), quote(meant[0]))), true
		if i == 0 && !r.isComputed(from) {
			remedy = "If that is meant, put " + columnSetting(from, "value", replacing(sqlName(from.Column.Name), text, meant[0]))
		}
	}
	if len(values) > maxUnmatched {
		items = append(items, "others")
	}
	return joinList(items, "and"), remedy, misspelt
}

// replacing returns an expression that gives a column with one of its values swapped for another.
func replacing(column, old, right string) string {
	return fmt.Sprintf("iif(%s = %s, %s, %[1]s)", column, compile.Text(old), compile.Text(right))
}

func (r *review) isComputed(o rel.Origin) bool {
	return r.Config != nil && r.Config.Table(o.Dataset.Name).Column(o.Column.Name).Value != ""
}
