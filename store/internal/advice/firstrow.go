package advice

import (
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// firstOfMany warns where a subquery looks up a value by keys that have several. SQLite takes the first that it finds.
func firstOfMany(r *review) {
	for _, n := range r.nodes {
		q := n.Query
		if n.Op != rel.Subquery || !r.sqlite() || len(q.From) != 1 || len(q.Outputs) != 1 || q.IsGrouped() || q.OrderBy != nil || q.Limit != nil {
			continue
		}
		value := q.Outputs[0].Expr
		if value == nil || value.Ref.Source != q.From[0] || value.Ref.Column() == nil {
			continue
		}
		keys, equal := lookupKeys(q)
		if keys == nil || !r.mayLook() {
			continue
		}
		d := q.From[0].Dataset
		if determined, ok := r.Facts.Determines(r.ctx, d, keys, equal, value.Ref.Column()); ok && !determined {
			r.warn("%s has several values of %q for one %q, and the subquery gives only the first that it finds.\n"+
				"Say which with ORDER BY and LIMIT 1, or use an aggregate.", d.Name, value.Ref.Column().Name, keys[0].Name)
		}
	}
}

// lookupKeys returns the columns of a subquery's one dataset that must equal those of the outer row, and those
// that must equal a constant. It returns none if there is any other condition, since that may leave one row.
func lookupKeys(q *rel.Query) (keys []*table.Column, equal map[*table.Column]table.Value) {
	equal = map[*table.Column]table.Value{}
	for _, condition := range q.Where.Conjuncts() {
		if condition.Op != rel.Equal {
			return nil, nil
		}
		own, other := condition.Args[0], condition.Args[1]
		if own.Ref.Source != q.From[0] {
			own, other = other, own
		}
		switch column := own.Ref.Column(); {
		case own.Ref.Source != q.From[0] || column == nil:
			return nil, nil
		case isConstant(other):
			equal[column] = other.Type.Constant
		case other.Op == rel.Column && other.Ref.Source != q.From[0]:
			keys = append(keys, column)
		default:
			return nil, nil
		}
	}
	return keys, equal
}
