package advice

import "reckon/store/internal/rel"

// decimalDivision warns where Trino rounds a quotient to the places of its operands.
func decimalDivision(r *review) {
	for _, n := range r.nodes {
		if n.Op == rel.Divide && n.Type.Decimal && !n.Type.Kind.IsWhole() && !r.sqlite() {
			r.warn("%s divides decimals, which Trino rounds to as few places as they have: 1.0 * 2 / 3 is 0.7.\n"+
				"To keep the digits, divide CAST(... AS double).", n.Expr)
		}
	}
}
