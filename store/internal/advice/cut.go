package advice

import (
	"context"
	"fmt"

	"reckon/store/internal/rel"
)

// CutByLimit returns a notice if a result that should be complete has that many rows only because of a LIMIT.
// Otherwise it returns "".
func (a Advisor) CutByLimit(ctx context.Context, tree *rel.Query, exact bool, rows int64) string {
	r, stop := a.newReview(ctx, tree)
	defer stop()
	r.exact = exact
	const remedy = "For all of them, leave out the LIMIT."
	for _, q := range r.queries {
		if q.Limit == nil {
			continue
		}
		limit, fixed := integer(q.Limit)
		if !fixed || limit != rows {
			continue
		}
		var skipped int64
		if q.Offset != nil {
			skipped, fixed = integer(q.Offset)
		}
		probe := *q
		probe.Limit, probe.Offset = rel.NewInt(1), rel.NewInt(int(max(skipped, 0)+limit))
		switch more, asked := r.ask(&probe, 1); {
		case !fixed || !asked:
			return fmt.Sprintf("The rows stop at the query's LIMIT %d, so there may be more. %s", limit, remedy)
		case len(more) > 0:
			return fmt.Sprintf("The rows stop at the query's LIMIT %d, and there are more. %s", limit, remedy)
		}
	}
	return ""
}
