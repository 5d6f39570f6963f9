package totals

import (
	"math"
	"slices"
)

const (
	// How many starts of each kind a row is tried against, besides the table's own.
	maxTries, fewTries = 200, 3
	// How many rows of one look may fail for each that adds up, before the rest get only a few tries.
	maxMisses = 16
)

// A look is what a sweep takes rows to be alike by.
type look struct {
	label   Label
	pattern uint64
}

// A direction is the way that a sweep goes: down for totals under their rows, up for totals on top.
type direction int

const (
	down direction = 1
	up   direction = -1
)

// A sweep goes through the entries, and tries each candidate as the total of those just before it.
// Its steps count entries in the order in which it meets them.
type sweep struct {
	*outline
	direction
	counts []int // by step, of the rows of data before it; their sums are in the outline
	starts []int // the steps at which a row or a group with its total begins
	bounds []int // those at which a group is likely to: after a total, a heading or a blank line
	tried  block
	misses map[look]int
}

// sweep marks as totals the candidates that accept approves. accept is told whether the group starts at a likely row.
func (o *outline) sweep(d direction, isCandidate func(*entry) bool, accept func(e *entry, p proof, likely bool) bool) {
	if !slices.ContainsFunc(o.rows, func(e *entry) bool { return e.isOpen() && isCandidate(e) }) {
		return
	}
	if o.sums == nil {
		o.sums = make([]float64, (len(o.rows)+1)*len(o.measures))
	}
	s := sweep{
		outline: o, direction: d, counts: make([]int, len(o.rows)+1), bounds: []int{0},
		tried: o.newBlock(), misses: map[look]int{},
	}
	for step := range o.rows {
		e := s.at(step)
		if d == down && e.setOff || d == up && s.at(step-1).setOff {
			s.bound(step)
		}
		if e.isOpen() && isCandidate(e) {
			kind, most := look{e.label, e.pattern}, maxTries
			if s.misses[kind] >= maxMisses {
				most = fewTries
			}
			s.try(step, most, accept)
			s.misses[kind]++
			if e.kind == Total {
				s.misses[kind] = min(s.misses[kind], maxMisses) - maxMisses
			}
		}
		after := block{rows: s.counts[step], sums: s.before(step + 1)}
		copy(after.sums, s.before(step))
		if e.isData() {
			after.add(e, 1)
			s.starts = append(s.starts, step)
		}
		s.counts[step+1] = after.rows
		if !e.isData() || e.label != None || e.role != noRole || step == 0 && e.marked {
			s.bound(step + 1)
		}
	}
}

func (s *sweep) index(step int) int {
	if s.direction == up {
		return len(s.rows) - 1 - step
	}
	return step
}

func (s *sweep) at(step int) *entry { return s.row(s.index(step)) }

func (s *sweep) before(step int) []float64 {
	return s.sums[step*len(s.measures) : (step+1)*len(s.measures)]
}

func (s *sweep) bound(step int) {
	if s.bounds[len(s.bounds)-1] < step {
		s.bounds = append(s.bounds, step)
	}
}

// try looks for the rows that the entry at a step sums up: from the likely starts first, and the nearest of these.
func (s *sweep) try(step, most int, accept func(*entry, proof, bool) bool) {
	e, tries := s.at(step), 0
	from := func(start int, likely bool) bool {
		s.tried.rows = s.counts[step] - s.counts[start]
		if s.tried.rows == 0 {
			return false
		}
		tries++
		here, there := s.before(step), s.before(start)
		for _, f := range e.figures {
			s.tried.sums[f.measure] = here[f.measure] - there[f.measure]
		}
		if !s.isClose(e, s.tried) {
			return false
		}
		p := proof{first: min(s.index(start), s.index(step-1)), last: max(s.index(start), s.index(step-1))}
		s.tried.of = s.rows[p.first : p.last+1]
		p.fit = s.compare(e, s.tried)
		if p.sums == 0 {
			return false
		}
		p.echoed = e.echoes(s.row(p.first)) || e.echoes(s.row(p.first-1))
		p.bits -= math.Log2(float64(tries))
		if !accept(e, p, likely || p.echoed) {
			return false
		}
		e.kind, e.proof = Total, p
		s.close(start)
		return true
	}
	for _, start := range slices.Backward(latest(s.bounds, most)) {
		if from(start, true) {
			return
		}
	}
	if len(s.bounds) > most && from(0, true) || !e.marked {
		return
	}
	for _, start := range slices.Backward(latest(s.starts, most)) {
		// The row after a total may be a result, such as a profit, which the next total leaves out.
		if from(start, e.label != None && s.at(start-2).kind == Total) {
			return
		}
	}
}

func latest(steps []int, most int) []int { return steps[max(0, len(steps)-most):] }

// isClose reports whether any figure of a row is near enough to its sum to be worth comparing.
func (o *outline) isClose(e *entry, b block) bool {
	for _, f := range e.figures {
		if math.Abs(b.sums[f.measure]-f.value) <= math.Abs(f.value)/20+f.step {
			return true
		}
	}
	return false
}

// close makes one group of all from a step on.
func (s *sweep) close(start int) {
	for _, steps := range []*[]int{&s.starts, &s.bounds} {
		kept, _ := slices.BinarySearch(*steps, start)
		*steps = append((*steps)[:kept], start)
	}
}
