package advice

import "reckon/store/internal/rel"

// nullComparisons warns of = NULL and of NULL in a list, which match nothing.
func nullComparisons(r *review) {
	for _, c := range r.comparisons {
		if c.other.IsNull() {
			r.warn("Comparing %s with NULL is never true, not even where it is missing.\n"+
				"Write %[1]s IS NULL or %[1]s IS NOT NULL.", c.subject)
		}
	}
	for _, n := range r.nodes {
		if n.Op != rel.In {
			continue
		}
		for _, member := range n.Args[1:] {
			if member.IsNull() && n.Negated {
				r.warn("%s NOT IN (...) is never true, because the list holds NULL.\n"+
					"Take NULL out of the list; to test for it, use IS NULL or IS NOT NULL.", n.Args[0])
			} else if member.IsNull() {
				r.warn("The NULL in %s IN (...) matches nothing.\n"+
					"To include missing values, add OR %[1]s IS NULL.", n.Args[0])
			}
		}
	}
}
