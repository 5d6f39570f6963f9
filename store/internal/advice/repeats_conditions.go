package advice

import (
	"slices"
	"strings"

	"reckon/store/internal/rel"
)

// joins is what the conditions of one SELECT say about which rows go together.
type joins struct {
	links []link
	vague map[*rel.Source]bool // a condition that is not understood may leave one row of the source
}

// A link says that columns are fixed once others are, or always if it needs none.
type link struct {
	columns, needs []rel.Ref
}

// Values that tend to mark the one current or main row among several.
var flags = words("0 1 y n yes no t f true false current latest primary main default active")

func isFlag(e *rel.Expr) bool {
	return e.IsNull() || isConstant(e) && flags[strings.ToLower(written(e))]
}

func (s solver) joinsOf(q *rel.Query) *joins {
	if s.joins[q] == nil {
		s.joins[q] = &joins{vague: map[*rel.Source]bool{}}
		for _, e := range q.Conditions() {
			s.addCondition(q, e)
		}
	}
	return s.joins[q]
}

func (s solver) addCondition(q *rel.Query, e *rel.Expr) {
	equates := (e.Op == rel.Equal || e.Op == rel.Is || e.Op == rel.In) && !e.Negated && len(e.Args) == 2
	if !equates {
		s.addFilter(q, e)
		return
	}
	j, a, b := s.joins[q], s.read(q, e.Args[0]), s.read(q, e.Args[1])
	// f(x) = y counts as fixing x. That finds fewer repeats than there are, never more.
	left, right := a.all(), b.all()
	j.links = append(j.links, link{left, right}, link{right, left})
	sameSource := len(left) > 0 && len(right) > 0 && left[0].Source == right[0].Source
	if a.opaque || b.opaque {
		s.addFilter(q, e)
	} else if sameSource || slices.ContainsFunc(e.Args, isFlag) {
		j.makeVague(slices.Concat(left, right))
	}
}

// addFilter takes in a condition that fixes no column. A test of one stored column may reduce the repeats, but is
// not taken to remove them. Any other condition may remove them, so its sources become vague.
func (s solver) addFilter(q *rel.Query, e *rel.Expr) {
	if e.Op == rel.And || e.Op == rel.Or || e.Op == rel.Not {
		for _, arg := range e.Args {
			s.addFilter(q, arg)
		}
		return
	}
	j, found := s.joins[q], s.read(q, e)
	columns := found.all()
	other := func(c rel.Ref) bool { return c != columns[0] || len(s.trace(rel.NewColumn(c)).origins) == 0 }
	flag := (e.Op == rel.Equal || e.Op == rel.Is && !e.Negated) && slices.ContainsFunc(e.Args, isFlag)
	switch {
	case found.opaque && len(columns) == 0: // such as EXISTS, which can look at any source
		for _, source := range q.From {
			j.vague[source] = true
		}
	case found.opaque && e.Op != rel.Less && e.Op != rel.Greater,
		!e.Op.IsCondition(), flag, slices.ContainsFunc(columns, other):
		j.makeVague(columns)
	}
}

func (j *joins) makeVague(columns []rel.Ref) {
	for _, c := range columns {
		j.vague[c.Source] = true
	}
}
