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
	mustDrive              bool // of the first member
	on                     *rel.Expr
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
	passing   map[int][]int32  // the rows of a slot that pass its own conditions, or nil if it has none
	tried     map[[2]int]*step // by their slot and their number of keys
}

// join returns the flow of the members' joined rows that pass a condition, which may be nil.
func (r *Run) join(members []member, where *rel.Expr) (*flow, error) {
	if len(members) > maxSlots {
		return nil, errNotNative
	}
	p := &planner{
		flow: &flow{frame: &frame{Run: r}}, members: members,
		passing: map[int][]int32{}, tried: map[[2]int]*step{},
	}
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

func (p *planner) order() error {
	p.driver = p.largest()
	p.joined, p.estimate = 1<<p.driver, float64(p.sources[p.driver].rows)
	var err error
	p.first, err = p.filters()
	for err == nil && len(p.steps) < len(p.members)-1 {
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
	if known := p.tried[[2]int{slot, len(keys)}]; known != nil {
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
	p.tried[[2]int{slot, len(keys)}] = s
	return s, nil
}

// rowsPassing returns the rows of a slot that pass the conditions which read nothing else, or nil if there
// are no such conditions.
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

// leastIndexed is from how many rows on SQLite searches an index faster than the arrays try them all.
const leastIndexed = 500

// joinsByOr reports whether a slot is joined by an OR, each branch of which equates it with those that are joined.
func (p *planner) joinsByOr(slot int) bool {
	joins := func(e *rel.Expr) bool {
		return isEquality(e) && p.slotsOf(e)&p.joined != 0 && p.slotsOf(e)&(1<<slot) != 0
	}
	hasKey := func(branch *rel.Expr) bool { return slices.ContainsFunc(branch.Conjuncts(), joins) }
	return slices.ContainsFunc(p.conjuncts, func(c *conjunct) bool { return c.Op == rel.Or && all(c.Args, hasKey) })
}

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
	p.steps = append(p.steps, s)
	if p.ownerOf(s.slot) >= 0 {
		s.matches, err = p.prepare(s.slot, p.joined)
		if err != nil {
			return err
		}
	}
	s.filters, err = p.filters()
	return err
}
