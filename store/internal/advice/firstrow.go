package advice

import "reckon/store/internal/rel"

// firstOfMany warns where a subquery looks up a value by keys that have several. SQLite takes the first that it finds.
func firstOfMany(r *review) {
	for _, n := range r.nodes {
		q := n.Query
		if n.Op != rel.Subquery || len(q.From) != 1 || len(q.Outputs) != 1 ||
			q.IsGrouped() || q.OrderBy != nil || q.Limit != nil {
			continue
		}
		value, keys := q.Outputs[0].Expr, lookupKeys(q)
		if value == nil || value.Ref.Source != q.From[0] || value.Ref.Column() == nil || keys == nil {
			continue
		}
		rows, onto := ownRows(q.From[0])
		if r.most(rows, rel.RewriteAll(keys, onto), countDistinct(onto(value))) > 1 {
			r.warn("%s has several values of %q for one %q, and the subquery gives only the first that it finds.\n"+
				"Say which with ORDER BY and LIMIT 1, or use an aggregate.",
				title(q.From[0]), value.Ref.Name(), keys[0].Ref.Name())
		}
	}
}

// lookupKeys returns the columns of a subquery's one dataset that must equal those of the outer row.
// It returns none if any other condition than the equality with a constant is there, since that may leave one row.
func lookupKeys(q *rel.Query) (keys []*rel.Expr) {
	for _, condition := range q.Where.Conjuncts() {
		if condition.Op != rel.Equal {
			return nil
		}
		own, other := condition.Args[0], condition.Args[1]
		if own.Ref.Source != q.From[0] {
			own, other = other, own
		}
		switch {
		case own.Ref.Source != q.From[0]:
			return nil
		case isConstant(other):
		case other.Op == rel.Column && other.Ref.Source != q.From[0]:
			keys = append(keys, own)
		default:
			return nil
		}
	}
	return keys
}
