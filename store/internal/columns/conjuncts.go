package columns

import (
	"errors"
	"math/bits"
	"slices"

	"reckon/store/internal/rel"
)

// A conjunct is one of the conditions that AND joins.
type conjunct struct {
	*rel.Expr
	slots slotSet
	// owner is the slot of the join whose matches it decides, or -1 if it filters the joined rows.
	owner int
	used  bool
}

// add splits a condition, which may be nil, into its conjuncts.
func (p *planner) add(condition *rel.Expr, owner int) {
	for _, e := range rel.WithoutAliases(condition).Conjuncts() {
		if e.Op == rel.Between && !e.Negated && e.Args[0].Op == rel.Column { // each half can rule rows out by itself
			p.add(rel.New(rel.GreaterOrEqual, e.Args[0], e.Args[1]), owner)
			p.add(rel.New(rel.LessOrEqual, e.Args[0], e.Args[2]), owner)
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
	isShared := func(c *rel.Expr) bool { return hasCondition(shared, c) }
	for _, branch := range e.Args {
		rest := slices.DeleteFunc(slices.Clone(branch.Conjuncts()), isShared)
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

func hasQuery(e *rel.Expr) bool { return e.Query != nil }
