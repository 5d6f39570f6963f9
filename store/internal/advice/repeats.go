package advice

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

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

// A pin is what is fixed of one source, and what follows from that.
type pin struct {
	amounts map[int]bool // columns whose very rows are fixed
	known   map[int]bool // columns whose values are fixed
	settled bool         // the fields below are up to date
	count   count
	by      string  // with many: the table whose rows they are
	inner   pinning // of a subquery's sources
}

type pinning map[*source]*pin

// A solver answers for one query, and keeps what Facts told it.
type solver struct {
	*analysis
	ctx    context.Context
	unique map[string]count
}

// checkRepeats warns of sums and averages over rows that a join repeats.
func (r *analysis) checkRepeats(ctx context.Context) {
	s := solver{r, ctx, map[string]count{}}
	for _, e := range r.totals {
		c := e.scope.core
		if c == nil || e.distinct || len(c.sources) == 1 && c.sources[0].relation.dataset != nil {
			continue
		}
		keys := c.groupBy
		if e.window {
			if c.aggregates || len(keys) > 0 {
				continue // it reads groups, not the join's rows
			}
			if keys = e.partition; e.over != "" {
				keys = c.windows[e.over]
			}
		}
		arg, group := r.read(c, e.args[0]), r.read(c, keys...)
		if !e.window {
			arg.tests = append(arg.tests, r.read(c, e.rest...).all()...)
		}
		if c.odd || arg.opaque || group.opaque || len(arg.amounts) == 0 {
			continue
		}
		known := slices.Concat(group.all(), arg.tests)
		n, by := s.tally(c, s.solve(c, arg.amounts, known))
		// The average of one value is the same however often it is repeated.
		if n != many || e.name != "sum" && e.name != "total" && s.fixes(s.solve(c, nil, known), arg.amounts) {
			continue
		}
		r.warn("%s counts the same row more than once: a join repeats it for each matching row of %s. "+
			"Aggregate each table by the join key in a subquery of its own, and join the results.", e, by)
	}
}

// solve works out what fixing the rows behind amounts, and the values of known, leaves of each source of c.
func (s solver) solve(c *core, amounts, known []ref) pinning {
	pins := pinning{}
	for _, src := range c.sources {
		pins[src] = &pin{amounts: map[int]bool{}, known: map[int]bool{}}
	}
	for _, col := range amounts {
		pins[col.source].amounts[col.index] = true
	}
	learn := func(columns []ref) {
		for _, col := range columns {
			if p := pins[col.source]; !p.known[col.index] {
				p.known[col.index], p.settled = true, p.count == one
			}
		}
	}
	learn(known)
	links := s.joinsOf(c).links
	for s.spend(len(links) + len(pins) + len(known)) {
		for _, l := range links {
			if s.fixes(pins, l.needs) {
				learn(l.columns)
			}
		}
		// The source that most is known of goes first, which spares Facts questions whose answers would not count.
		var next *source
		for _, src := range c.sources {
			if p := pins[src]; !p.settled && (next == nil || p.weight() > pins[next].weight()) {
				next = src
			}
		}
		if next == nil {
			break
		}
		s.settle(next, pins[next])
	}
	return pins
}

func (p *pin) weight() int { return min(len(p.amounts), 1)*2 + min(len(p.known), 1) }

// fixes reports whether each of the columns is left with one value.
func (s solver) fixes(pins pinning, columns []ref) bool {
	for _, col := range columns {
		p := pins[col.source]
		if p.count == one || p.known[col.index] {
			continue
		}
		if p.inner == nil {
			return false
		}
		c := col.source.relation.core
		if g := s.read(c, c.outputs[col.index]); g.opaque || !s.fixes(p.inner, g.all()) {
			return false
		}
	}
	return true
}

// tally returns how many rows of the whole join are left.
func (s solver) tally(c *core, pins pinning) (n count, by string) {
	n = one
	for _, src := range c.sources {
		switch p := pins[src]; {
		case p.count == one:
		case p.count == unsure, s.joinsOf(c).vague[src], !s.spend(1):
			return unsure, ""
		case n == one:
			n, by = many, p.by
		}
	}
	return n, by
}

// settle works out how many rows of src the pin leaves.
func (s solver) settle(src *source, p *pin) {
	rel := src.relation
	p.settled, p.count, p.by = true, unsure, src.title()
	switch c := rel.core; {
	case rel.single, c != nil && c.aggregates && len(c.groupBy) == 0:
		p.count = one
	case c != nil && !c.odd && !rel.partial:
		s.settleQuery(c, p)
		if p.count == many && rel.limited {
			p.count = unsure
		}
	case len(p.amounts) > 0:
		p.count = one
	case rel.dataset != nil:
		p.count = s.rowsFor(rel.dataset, slices.Sorted(maps.Keys(p.known)))
	}
}

func (s solver) settleQuery(c *core, p *pin) {
	outputs := func(columns map[int]bool) (list []*expr) {
		for _, i := range slices.Sorted(maps.Keys(columns)) {
			list = append(list, c.outputs[i])
		}
		return list
	}
	amounts, known := s.read(c, outputs(p.amounts)...), s.read(c, outputs(p.known)...)
	if len(p.amounts) > 0 && (amounts.opaque || len(amounts.amounts) == 0) {
		p.count = one // the amount is made anew for each row of this query
		return
	}
	p.inner = s.solve(c, amounts.amounts, slices.Concat(amounts.tests, known.all()))
	n, by := s.tally(c, p.inner)
	switch {
	case len(c.groupBy) > 0:
		n = s.groupsLeft(c, c.groupBy, p.inner, n)
	case c.distinct:
		n = s.groupsLeft(c, c.outputs, p.inner, n)
	case len(c.sources) > 1 || len(p.amounts) > 0:
		p.by = by
	}
	if p.count = n; n == many && (known.opaque || len(c.having) > 0 || c.distinct && len(c.groupBy) > 0) {
		p.count = unsure
	}
}

// Names of columns that identify a thing, or that describe what another column identifies.
var describes = regexp.MustCompile(`(?i)(id|code|key|sku|name|title|label|description)$`)

// groupsLeft returns how many groups are left, given how many of their rows are.
func (s solver) groupsLeft(c *core, keys []*expr, pins pinning, rows count) count {
	var open, dated, described bool
	for _, key := range keys {
		g := s.read(c, key)
		fixed := !g.opaque && s.fixes(pins, g.all())
		open = open || !fixed
		for _, col := range g.all() {
			dated = dated || !fixed && col.field().value.kind.isDate()
			described = described || describes.MatchString(col.field().name)
		}
		if g.opaque {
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

// rowsFor returns how many rows of d can share their values in these columns.
func (s solver) rowsFor(d *table.Dataset, columns []int) count {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = d.Columns[column].Name
	}
	switch {
	case d.Rows == 0 || d.Rows == 1:
		return one
	case len(names) == 0 && d.Rows > 1:
		return many
	case len(names) == 0:
		return unsure
	}
	question := d.Name + "\x00" + strings.Join(names, "\x00")
	n, asked := s.unique[question]
	if !asked && s.Facts != nil && len(s.unique) < maxLooks && s.ctx.Err() == nil {
		if unique, ok := s.Facts.Unique(s.ctx, d, names); ok && unique {
			n = one
		} else if ok {
			n = many
		}
		s.unique[question] = n
	}
	return n
}
