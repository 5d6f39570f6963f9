package advice

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A sum is right if each row behind its amounts meets at most one row of every
// other source within a group. So the check fixes those rows and the group's
// keys, follows the join conditions to see which other columns that fixes, and
// asks of each source whether its fixed columns leave one row. For a subquery the
// same question is put to its own sources.

// A count is how many rows are left.
type count int

const (
	unsure count = iota
	one
	many
)

// A selection is what is fixed of one source, and what follows from that.
type selection struct {
	amounts map[int]bool // columns whose very rows are fixed
	known   map[int]bool // columns whose values are fixed
	settled bool         // the fields below are up to date
	count   count
	by      string     // with many: the table whose rows they are
	inner   selections // of a subquery's sources
}

type selections map[*rel.Source]*selection

// A solver answers for one tree, and keeps what it has found out.
type solver struct {
	*review
	joins  map[*rel.Query]*joins
	unique map[string]count
}

func newSolver(r *review) solver { return solver{r, map[*rel.Query]*joins{}, map[string]count{}} }

// repeatedRows warns of sums, averages and counts of keys over rows that a join repeats.
func repeatedRows(r *review) {
	s := newSolver(r)
	for _, n := range r.nodes {
		e, q := n.Expr, n.in
		if len(e.Args) == 0 || e.Distinct || q.Unclear || len(q.From) == 1 && q.From[0].Dataset != nil || !e.Function().Adds && !r.countsKey(n) {
			continue
		}
		keys := q.GroupBy
		if e.Window != nil {
			if !r.spend(len(q.Outputs)) || q.IsGrouped() {
				continue // it reads groups, not the join's rows
			}
			keys = e.Window.PartitionKeys()
		}
		arg, group := r.read(q, e.Args[0]), r.read(q, keys...)
		if arg.opaque || group.opaque || len(arg.amounts) == 0 {
			continue
		}
		known := slices.Concat(group.all(), arg.tests, r.read(q, e.Filter).all())
		rows, by := s.tally(q, s.solve(q, arg.amounts, known))
		// The average of one value is the same however often it is repeated.
		if rows == many && (e.IsCall("sum", "total", "count") || !s.fixes(s.solve(q, nil, known), arg.amounts)) {
			warnRepeated(r, n, keys, arg.amounts[0].Source, by)
		}
	}
}

// countsKey reports whether a node of SQL counts a column that tells the rows of its table apart, as if to count those rows.
func (r *review) countsKey(n node) bool {
	if !n.IsCall("count") || !r.written || n.Args[0].Ref.Column() == nil {
		return false
	}
	ref := n.Args[0].Ref
	unique, ok := r.unique([]rel.Origin{{Dataset: ref.Source.Dataset, Column: ref.Column()}})
	return ok && unique && (ref.Source.Join != rel.LeftJoin || !r.pointsAt(ref))
}

// pointsAt reports whether a query joins on the column. To count it after an outer join is to count the rows that match.
func (r *review) pointsAt(key rel.Ref) bool {
	return key.Source.On.Has(func(e *rel.Expr) bool { return e.Ref == key })
}

// warnRepeated says how often the rows of a source count, unless the data shows that it is only once.
func warnRepeated(r *review, n node, keys []*rel.Expr, source *rel.Source, by string) {
	d := doubt.Doubt{Kind: doubt.Repeated, Dataset: title(source), Joined: by, Fault: fault(doubt.Repeated, title(source), by)}
	often := ""
	if row := r.identity(source); row != nil && r.mayProbe() && len(r.read(n.in, n.Args[0]).tests) == 0 {
		most := r.most(rowsOf(n.in, n.Filter, isNotNull(row)), append(slices.Clone(keys), row), countRows())
		if most == 1 {
			return
		} else if most > 1 {
			often = fmt.Sprintf(", up to %s times", numeral(most))
		}
	}
	remedy := "Aggregate each table by the join key in a subquery of its own, and join the results."
	if n.IsCall("count") {
		remedy = fmt.Sprintf("To count the rows of %s, write count(DISTINCT %s).", d.Dataset, n.Args[0])
	} else if !r.written {
		remedy = fmt.Sprintf("To count each row once, take it from %s itself, as a KPI does with from: %[1]s. Or make it the KPI's target.", d.Dataset)
	}
	r.warnAbout(d, "%s counts the same row more than once: a join repeats it for each matching row of %s%s.\n%s", n.Expr, by, often, remedy)
}

// identity returns what tells the rows of a dataset's source apart: the key by which it is looked up, or else its row number. It may be nil.
func (r *review) identity(source *rel.Source) *rel.Expr {
	if source.Dataset == nil || source.Dataset.Remote {
		return nil
	}
	if on := source.On; on != nil && on.Op == rel.Equal {
		for _, side := range on.Args {
			if side.Ref.Source != source || side.Ref.Column() == nil {
				continue
			}
			if unique, _ := r.unique([]rel.Origin{{Dataset: source.Dataset, Column: side.Ref.Column()}}); unique {
				return side
			}
		}
	}
	if rel.RowIDName(source.Dataset) == "" {
		return nil
	}
	return source.Column(rel.RowID)
}

// title returns what a notice calls a source.
func title(s *rel.Source) string {
	if s.Name != "" {
		return rel.Clip(s.Name)
	}
	return strings.TrimSpace("the subquery " + rel.Clip(s.Alias))
}

// solve works out what fixing the rows behind amounts, and the values of known, leaves of each source of q.
func (s solver) solve(q *rel.Query, amounts, known []rel.Ref) selections {
	all := selections{}
	for _, source := range q.From {
		all[source] = &selection{amounts: map[int]bool{}, known: map[int]bool{}}
	}
	for _, c := range amounts {
		all[c.Source].amounts[c.Index] = true
	}
	learn := func(columns []rel.Ref) {
		for _, c := range columns {
			if sel := all[c.Source]; !sel.known[c.Index] {
				sel.known[c.Index], sel.settled = true, sel.count == one
			}
		}
	}
	learn(known)
	links := s.joinsOf(q).links
	for s.spend(len(links) + len(all) + len(known)) {
		for _, l := range links {
			if s.fixes(all, l.needs) {
				learn(l.columns)
			}
		}
		// The source that most is known of goes first, which spares Facts questions whose answers would not count.
		var next *rel.Source
		for _, source := range q.From {
			if sel := all[source]; !sel.settled && (next == nil || sel.weight() > all[next].weight()) {
				next = source
			}
		}
		if next == nil {
			break
		}
		s.settle(next, all[next])
	}
	return all
}

func (sel *selection) weight() int { return min(len(sel.amounts), 1)*2 + min(len(sel.known), 1) }

// fixes reports whether each of the columns is left with one value.
func (s solver) fixes(all selections, columns []rel.Ref) bool {
	for _, c := range columns {
		sel := all[c.Source]
		if sel.count == one || sel.known[c.Index] {
			continue
		}
		if sel.inner == nil {
			return false
		}
		if found := s.read(c.Source.Query, c.Output().Expr); found.opaque || !s.fixes(sel.inner, found.all()) {
			return false
		}
	}
	return true
}

// tally returns how many rows of the whole join are left.
func (s solver) tally(q *rel.Query, all selections) (rows count, by string) {
	rows = one
	for _, source := range q.From {
		switch sel := all[source]; {
		case sel.count == one:
		case sel.count == unsure, s.joinsOf(q).vague[source], !s.spend(1):
			return unsure, ""
		case rows == one:
			rows, by = many, sel.by
		}
	}
	return rows, by
}

// settle works out how many rows of a source the selection leaves.
func (s solver) settle(source *rel.Source, sel *selection) {
	sel.settled, sel.count, sel.by = true, unsure, title(source)
	switch q := source.Query; {
	case q != nil && !s.spend(len(q.Outputs)):
	case q != nil && (q.Limit != nil && q.Limit.IsNumber(1) || len(q.Rows) == 1 || len(q.GroupBy) == 0 && q.IsGrouped()):
		sel.count = one
	case q != nil && q.IsSelect() && !q.Unclear && !q.Open && source.Width() == len(q.Outputs):
		s.settleQuery(q, sel)
		if sel.count == many && q.Limit != nil {
			sel.count = unsure
		}
	case len(sel.amounts) > 0:
		sel.count = one
	case source.Dataset != nil:
		sel.count = s.rowsFor(source, slices.Sorted(maps.Keys(sel.known)))
	}
}

func (s solver) settleQuery(q *rel.Query, sel *selection) {
	outputs := func(columns map[int]bool) (list []*rel.Expr) {
		for _, i := range slices.Sorted(maps.Keys(columns)) {
			list = append(list, q.Outputs[i].Expr)
		}
		return list
	}
	amounts, known := s.read(q, outputs(sel.amounts)...), s.read(q, outputs(sel.known)...)
	if len(sel.amounts) > 0 && (amounts.opaque || len(amounts.amounts) == 0) {
		sel.count = one // the amount is made anew for each row of this query
		return
	}
	sel.inner = s.solve(q, amounts.amounts, slices.Concat(amounts.tests, known.all()))
	rows, by := s.tally(q, sel.inner)
	switch {
	case len(q.GroupBy) > 0:
		rows = s.groupsLeft(q, q.GroupBy, sel.inner, rows)
	case q.Distinct:
		rows = s.groupsLeft(q, q.Selected(), sel.inner, rows)
	case len(q.From) > 1 || len(sel.amounts) > 0:
		sel.by = by
	}
	sel.count = rows
	if rows == many && (known.opaque || q.Having != nil || q.Distinct && len(q.GroupBy) > 0) {
		sel.count = unsure
	}
}

// Names of columns that identify a thing, or that describe what another column identifies.
var describes = regexp.MustCompile(`(?i)(id|code|key|sku|name|title|label|description)$`)

// groupsLeft returns how many groups are left, given how many of their rows are.
func (s solver) groupsLeft(q *rel.Query, keys []*rel.Expr, all selections, rows count) count {
	var open, dated, described bool
	for _, key := range keys {
		found := s.read(q, key)
		fixed := !found.opaque && s.fixes(all, found.all())
		open = open || !fixed
		for _, c := range found.all() {
			dated = dated || !fixed && c.Type().Kind.IsDate()
			described = described || describes.MatchString(c.Name())
		}
		if found.opaque {
			rows = unsure
		}
	}
	switch {
	case !open:
		return one
	case described && !dated: // in GROUP BY customer_id, city the second key may add no groups
		return unsure
	}
	return rows
}

// rowsFor returns how many rows of a dataset can share their values in these columns.
func (s solver) rowsFor(source *rel.Source, indexes []int) count {
	d := source.Dataset
	var columns []*table.Column
	for _, i := range indexes {
		columns = append(columns, rel.Ref{Source: source, Index: i}.Column())
	}
	switch {
	case slices.Contains(indexes, rel.RowID), !d.Remote && d.Rows <= 1:
		return one
	case len(columns) == 0 && !d.Remote:
		return many
	case len(columns) == 0, slices.Contains(columns, nil):
		return unsure
	}
	question := fmt.Sprint(d.Name, indexes)
	rows, asked := s.unique[question]
	if !asked && s.mayLook() {
		if unique, ok := s.Facts.Unique(s.ctx, d, columns); ok && unique {
			rows = one
		} else if ok {
			rows = many
		}
		s.unique[question] = rows
	}
	return rows
}
