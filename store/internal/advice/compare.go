package advice

import (
	"reckon/guard"
	"reckon/store/internal/rel"
)

// A comparison is "subject op other", seen from one side. Every test of one value against others is broken into
// these, once from each side, so a rule need only look for a mistake in other.
type comparison struct {
	subject, other *rel.Expr
	op             rel.Op
	clause         *rel.Expr
}

func comparisonsIn(nodes []node) []comparison {
	var all []comparison
	for _, n := range nodes {
		var add func(a *rel.Expr, op rel.Op, b *rel.Expr)
		add = func(a *rel.Expr, op rel.Op, b *rel.Expr) {
			if a.Op != rel.Row || b.Op != rel.Row || len(a.Args) != len(b.Args) {
				all = append(all, comparison{a, b, op, n.clause}, comparison{b, a, op.Mirrored(), n.clause})
			} else if op.IsEquality() {
				for i := range a.Args {
					add(a.Args[i], op, b.Args[i])
				}
			}
		}
		switch {
		case n.Op.IsComparison():
			add(n.Args[0], n.Op, n.Args[1])
		case n.Op == rel.Between:
			add(n.Args[0], rel.GreaterOrEqual, n.Args[1])
			add(n.Args[0], rel.LessOrEqual, n.Args[2])
		case n.Op == rel.Switch:
			tests, _ := n.Branches()
			for _, when := range tests[1:] {
				add(tests[0], rel.Equal, when)
			}
		case n.Op == rel.In && n.Query != nil:
			members := &rel.Expr{Op: rel.Subquery, Query: n.Query, Text: "the subquery"}
			members.Infer(guard.SQLite)
			add(n.Args[0], rel.Equal, members)
		case n.Op == rel.In || n.Op == rel.Is:
			for _, member := range n.Args[1:] {
				if !member.IsNull() {
					add(n.Args[0], rel.Equal, member)
				}
			}
		}
	}
	return all
}
