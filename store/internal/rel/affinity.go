package rel

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// An Affinity is the type to which SQLite converts what an expression is compared with.
type Affinity string

// The affinities. Those that convert are named as a CAST names them.
const (
	NoAffinity      Affinity = ""
	IntegerAffinity Affinity = "integer"
	RealAffinity    Affinity = "real"
	TextAffinity    Affinity = "text"
	// UnclearAffinity is any other, such as that of a compound whose arms differ, where it depends on SQLite's plan.
	UnclearAffinity Affinity = "unclear"
)

// Affinity returns the affinity of a bound expression.
func (e *Expr) Affinity() Affinity {
	e = e.Resolved()
	switch e.Op {
	case Collate:
		return e.Args[0].Affinity()
	case Subquery:
		return e.Query.affinity(0)
	case Cast:
		return castAffinity(e.Name)
	case Column:
		return e.Ref.affinity()
	default:
		return NoAffinity
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func castAffinity(name string) Affinity {
	switch {
	case containsAny(name, "int"):
		return IntegerAffinity
	case containsAny(name, "char", "clob", "text"):
		return TextAffinity
	case containsAny(name, "real", "float", "double") && !containsAny(name, "blob"):
		return RealAffinity
	default:
		return UnclearAffinity
	}
}

func (r Ref) affinity() Affinity {
	switch stored := r.Column(); {
	case r.Index == RowID, stored != nil && stored.Whole:
		return IntegerAffinity
	case stored != nil && stored.Type == table.Number:
		return RealAffinity
	case stored != nil:
		return TextAffinity
	case r.Output() != nil:
		return r.Source.Query.affinity(r.Index)
	case r.Source != nil && r.Source.CTE != nil: // a recursion adds nothing of its own
		return NoAffinity
	default:
		return UnclearAffinity
	}
}

func (q *Query) affinity(column int) Affinity {
	values := q.Values(column)
	if len(values) == 0 || len(values) > 1 && len(q.Queries()) > maxCompoundQueries {
		return UnclearAffinity
	}
	first := values[0].Affinity()
	if slices.ContainsFunc(values[1:], func(e *Expr) bool { return e.Affinity() != first }) {
		return UnclearAffinity
	}
	return first
}

// maxCompoundQueries bounds the work on compounds of compounds, which doubles at each level.
const maxCompoundQueries = 30

// OuterColumns returns the columns that q reads from the queries around it, each once.
func (q *Query) OuterColumns() []*Expr {
	queries := q.Queries()
	inside, seen := map[*Source]bool{}, map[Ref]bool{}
	for _, s := range q.Sources() {
		inside[s] = true
	}
	var outer []*Expr
	for _, inner := range queries {
		for _, clause := range inner.Clauses() {
			for e := range clause.Parts() {
				if e.Op == Column && !inside[e.Ref.Source] && firstVisit(seen, e.Ref) {
					outer = append(outer, e)
				}
			}
		}
	}
	return outer
}
