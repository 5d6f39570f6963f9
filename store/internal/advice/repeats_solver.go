package advice

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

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

// solve works out how many rows of each source of q are left,
// once the rows behind amounts and the values of known are fixed.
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
	case q != nil && (q.Limit != nil && q.Limit.IsNumber(1) || len(q.Rows) == 1 ||
		len(q.GroupBy) == 0 && q.IsGrouped()):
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
	if !asked && s.mayAsk() {
		if unique, ok := s.Facts.Unique(s.ctx, d, columns); ok && unique {
			rows = one
		} else if ok {
			rows = many
		}
		s.unique[question] = rows
	}
	return rows
}
