package columns

import (
	"errors"
	"math/bits"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
)

// A slotSet has a bit for each slot.
type slotSet uint64

const maxSlots = 64

func (s slotSet) first() int                { return bits.TrailingZeros64(uint64(s)) }
func (s slotSet) within(other slotSet) bool { return s&^other == 0 }

// A member is a source with the join that brings it in.
type member struct {
	*source
	keepsEarlier, keepsOwn bool // rows that have no match
	mustDrive              bool
	on                     *rel.Expr
}

// A conjunct is one of the conditions that AND joins.
type conjunct struct {
	*rel.Expr
	slots slotSet
	// owner is the slot of the join whose matches it decides, or -1 if it filters the joined rows.
	owner int
	used  bool
}

// A planner orders the sources of a join. The largest drives it. Each of the others is searched by its index,
// and of those that could come next, the one that gives the fewest rows goes first.
type planner struct {
	*flow
	members   []member
	conjuncts []*conjunct
	joined    slotSet
	// asWritten says that a RIGHT or FULL JOIN fixes the order, and that WHERE must wait for the last join.
	asWritten bool
	passing   map[int][]int32 // the rows of a slot that pass its own conditions, or nil if it has none
	steps     map[[2]int]*step
}

// join returns the flow of the members' joined rows that pass a condition, which may be nil.
func (r *Run) join(members []member, where *rel.Expr) (*flow, error) {
	if len(members) > maxSlots {
		return nil, errNotNative
	}
	p := &planner{flow: &flow{frame: &frame{Run: r}}, members: members, passing: map[int][]int32{}, steps: map[[2]int]*step{}}
	for slot, m := range members {
		p.sources, p.optional = append(p.sources, m.source), append(p.optional, m.keepsEarlier)
		for earlier := 0; m.keepsOwn && earlier < slot; earlier++ {
			p.optional[earlier], p.asWritten = true, true
		}
	}
	for slot, m := range members {
		if m.keepsEarlier || p.asWritten {
			p.add(m.on, slot)
		} else {
			p.add(m.on, -1)
		}
	}
	p.add(where, -1)
	if err := p.order(); err != nil {
		return nil, err
	}

	// What is left needs the joined rows as one source.
	var late []*rel.Expr
	for _, c := range p.conjuncts {
		if !c.used && c.owner >= 0 {
			return nil, errSeveralSources
		} else if !c.used {
			late = append(late, c.Expr)
		}
	}
	if len(late) > 0 && p.explodes() {
		return nil, refusal("it joins on a function or a subquery over several tables")
	}
	return p.thenFilter(late)
}

// add splits a condition, which may be nil, into its conjuncts.
func (p *planner) add(condition *rel.Expr, owner int) {
	for _, e := range rel.WithoutAliases(condition).Conjuncts() {
		if e.Op == rel.Between && !e.Negated && e.Args[0].Op == rel.Column { // each half can rule rows out by itself
			p.add(rel.All(rel.New(rel.GreaterOrEqual, e.Args[0], e.Args[1]), rel.New(rel.LessOrEqual, e.Args[0], e.Args[2])), owner)
			continue
		}
		for _, part := range factored(e) {
			p.conjuncts = append(p.conjuncts, &conjunct{Expr: part, slots: p.slotsOf(part), owner: owner})
		}
	}
}

// factored pulls the conditions that all branches of an OR share out of it. It returns them, and then what is left.
func factored(e *rel.Expr) []*rel.Expr {
	if e.Op != rel.Or {
		return []*rel.Expr{e}
	}
	shared := slices.Clone(e.Args[0].Conjuncts())
	for _, branch := range e.Args[1:] {
		own := branch.Conjuncts()
		shared = slices.DeleteFunc(shared, func(c *rel.Expr) bool { return !hasCondition(own, c) })
	}
	var branches []*rel.Expr
	for _, branch := range e.Args {
		rest := slices.DeleteFunc(slices.Clone(branch.Conjuncts()), func(c *rel.Expr) bool { return hasCondition(shared, c) })
		if len(rest) == 0 {
			return shared
		}
		branches = append(branches, rel.All(rest...))
	}
	return append(shared, rel.New(rel.Or, branches...))
}

// hasCondition reports whether a list has the condition, perhaps with its sides swapped.
func hasCondition(list []*rel.Expr, c *rel.Expr) bool {
	return indexOf(list, c) >= 0 ||
		c.Op == rel.Equal && !carriesMore(c) && indexOf(list, rel.New(rel.Equal, c.Args[1], c.Args[0])) >= 0
}

func (p *planner) order() error {
	p.driver = p.largest()
	p.joined, p.estimate = 1<<p.driver, float64(p.sources[p.driver].rows)
	var err error
	p.first, err = p.filters()
	for err == nil && len(p.flow.steps) < len(p.members)-1 {
		var next *step
		next, err = p.best()
		if err == nil {
			err = p.take(next)
		}
	}
	return err
}

// largest returns the slot that drives the join. Of two that are as large, that is one with a filter.
func (p *planner) largest() int {
	weight := func(slot int) int {
		isOwn := func(c *conjunct) bool { return c.slots == 1<<slot }
		return 2*p.members[slot].rows + vector.One(slices.ContainsFunc(p.conjuncts, isOwn))
	}
	largest := 0
	for slot, m := range p.members {
		if !p.asWritten && !p.members[0].mustDrive && !m.keepsEarlier && weight(slot) > weight(largest) {
			largest = slot
		}
	}
	return largest
}

// prepare takes the conjuncts of an owner that are not used yet and read only some slots.
func (p *planner) prepare(owner int, slots slotSet) ([]*operand, error) {
	var ready []*conjunct
	for _, c := range p.conjuncts {
		// A correlated subquery is costly, so it waits for the other conditions.
		if !c.used && c.owner == owner && c.slots.within(slots) && (owner >= 0 || !p.hasCorrelated(c.Expr)) {
			ready = append(ready, c)
		}
	}
	var conditions []*operand
	for len(ready) > 0 {
		// Neighbours that test the same text, as the two ends of a period do, take one look-up together.
		count, test := 1, ready[0].Expr
		for count < min(len(ready), 4) && p.onlyText(rel.All(test, ready[count].Expr)) != nil {
			count, test = count+1, rel.All(test, ready[count].Expr)
		}
		condition, err := p.condition(test)
		if err != nil && !errors.Is(err, errSeveralSources) {
			return nil, err
		} else if err == nil {
			conditions = append(conditions, condition)
		}
		for _, c := range ready[:count] {
			c.used = err == nil
		}
		ready = ready[count:]
	}
	return conditions, nil
}

func (r *Run) hasCorrelated(e *rel.Expr) bool {
	return e.Has(func(part *rel.Expr) bool { return part.Query != nil && len(r.outerColumns(part.Query)) > 0 })
}

// filters returns the conditions that can be tested on the rows that are joined so far.
func (p *planner) filters() ([]*operand, error) {
	if p.asWritten && bits.OnesCount64(uint64(p.joined)) < len(p.members) {
		return nil, nil
	}
	return p.prepare(-1, p.joined)
}

// ownerOf returns the owner of the conjuncts that decide which rows of a slot match.
func (p *planner) ownerOf(slot int) int {
	if p.members[slot].keepsEarlier || p.asWritten {
		return slot
	}
	return -1
}

// best returns the step to take next.
func (p *planner) best() (*step, error) {
	var best *step
	for slot := range p.members {
		waits := func(c *conjunct) bool { return c.owner == slot && !c.slots.within(p.joined|1<<slot) }
		if p.joined&(1<<slot) != 0 || slices.ContainsFunc(p.conjuncts, waits) || p.asWritten && p.joined != 1<<slot-1 {
			continue
		}
		s, err := p.step(slot)
		if err != nil {
			return nil, err
		}
		if best == nil || s.cost() < best.cost() {
			best = s
		}
	}
	if best == nil {
		return nil, errNotNative
	}
	return best, nil
}

// cost orders the steps that could come next. One that pairs each row with several others comes last.
func (s *step) cost() float64 {
	if len(s.sought) == 0 && s.fanOut > 1 {
		return maxRows + s.fanOut
	}
	return s.fanOut
}

// A key is a conjunct that compares something of one slot with something of those that are joined.
type key struct {
	*conjunct
	own, sought *rel.Expr
}

func isEquality(e *rel.Expr) bool { return e.Op == rel.Equal || e.Op == rel.Is && !e.Negated }

// keysOf returns the keys of a slot among the comparisons that fit.
func (p *planner) keysOf(slot int, fits func(*rel.Expr) bool) (keys []key) {
	for _, c := range p.conjuncts {
		if c.used || c.owner != p.ownerOf(slot) || !fits(c.Expr) || c.Args[0].Op == rel.Row || carriesMore(c.Expr) {
			continue
		}
		for side, own := range c.Args {
			sought := c.Args[1-side]
			if others := p.slotsOf(sought); p.slotsOf(own) == 1<<slot && others != 0 && others.within(p.joined) {
				keys = append(keys, key{c, own, sought})
			}
		}
	}
	return slices.DeleteFunc(keys, func(k key) bool { return p.hasCorrelated(k.Expr) })
}

// step returns the way to join a slot to those that are joined so far.
func (p *planner) step(slot int) (*step, error) {
	keys, m := p.keysOf(slot, isEquality), p.members[slot]
	if known := p.steps[[2]int{slot, len(keys)}]; known != nil {
		return known, nil
	}
	s := &step{member: m, slot: slot}
	var vectors []*vector.Vector
	for _, k := range keys {
		sought, err := p.operand(k.sought)
		if errors.Is(err, errSeveralSources) {
			continue
		} else if err != nil {
			return nil, err
		}
		own, err := p.vectorOf(m.source, k.own)
		if err != nil {
			return nil, err
		}
		sought, own, err = p.alikeKeys(sought, own)
		if err != nil {
			return nil, err
		}
		s.keys, s.sought, vectors = append(s.keys, k), append(s.sought, sought), append(vectors, own)
	}
	passing, err := p.rowsPassing(slot)
	if err != nil {
		return nil, err
	}
	s.index, err = p.index(vectors, m.rows, p.sources[p.driver].rows)
	if err != nil {
		return nil, err
	}
	s.buckets = s.index.all
	if passing != nil {
		s.buckets = s.index.buckets(passing)
	}
	s.fanOut = float64(s.buckets.size) / float64(max(s.index.Len(), 1))
	if m.keepsEarlier {
		s.fanOut = max(s.fanOut, 1)
	}
	p.steps[[2]int{slot, len(keys)}] = s
	return s, nil
}

// rowsPassing returns the rows of a slot that pass the conditions which read nothing else, or nil if there are no such conditions.
func (p *planner) rowsPassing(slot int) ([]int32, error) {
	if rows, known := p.passing[slot]; known {
		return rows, nil
	}
	p.imply(slot)
	conditions, err := p.prepare(p.ownerOf(slot), 1<<slot)
	if err != nil {
		return nil, err
	}
	if len(conditions) > 0 {
		alone := &flow{frame: p.frame, driver: slot, first: conditions}
		rows, err := alone.rows()
		if err != nil {
			return nil, err
		}
		p.passing[slot] = rows[slot]
	}
	return p.passing[slot], nil
}

// imply adds what each OR over several slots says of one alone: a row must pass its part of one of the branches.
func (p *planner) imply(slot int) {
	isForeign := func(e *rel.Expr) bool { return p.slotsOf(e) != 1<<slot || e.Has(hasQuery) }
	for _, c := range p.conjuncts {
		if c.Op != rel.Or || c.owner != p.ownerOf(slot) || c.slots == 1<<slot {
			continue
		}
		var parts []*rel.Expr
		for _, branch := range c.Args {
			parts = append(parts, rel.All(slices.DeleteFunc(slices.Clone(branch.Conjuncts()), isForeign)...))
		}
		if !slices.Contains(parts, nil) {
			p.add(rel.New(rel.Or, parts...), c.owner)
		}
	}
}

// leastIndexed is from how many rows on SQLite searches an index faster than the arrays try them all.
const leastIndexed = 500

// joinsByOr reports whether a slot is joined by an OR, each branch of which equates it with those that are joined.
func (p *planner) joinsByOr(slot int) bool {
	joins := func(e *rel.Expr) bool {
		return isEquality(e) && p.slotsOf(e)&p.joined != 0 && p.slotsOf(e)&(1<<slot) != 0
	}
	return slices.ContainsFunc(p.conjuncts, func(c *conjunct) bool {
		return c.Op == rel.Or && all(c.Args, func(branch *rel.Expr) bool { return slices.ContainsFunc(branch.Conjuncts(), joins) })
	})
}

func hasQuery(e *rel.Expr) bool { return e.Query != nil }

// take adds a step to the flow, with the conditions that can be tested from then on.
func (p *planner) take(s *step) (err error) {
	for _, k := range s.keys {
		k.used = true
	}
	if err := p.bound(s); err != nil {
		return err
	}
	if len(s.keys) == 0 && s.fanOut > leastIndexed && p.joinsByOr(s.slot) {
		return refusal("it joins on one key or another, for which SQLite can use indexes")
	}
	p.joined |= 1 << s.slot
	p.estimate *= s.fanOut
	p.flow.steps = append(p.flow.steps, s)
	if p.ownerOf(s.slot) >= 0 {
		s.matches, err = p.prepare(s.slot, p.joined)
		if err != nil {
			return err
		}
	}
	s.filters, err = p.filters()
	return err
}
