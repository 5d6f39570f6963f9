package advice

import (
	"slices"
	"strings"
)

// A reading is the columns of one SELECT's sources that some expressions read.
type reading struct {
	amounts []ref // whose values make up the result
	tests   []ref // that only choose a result
	opaque  bool  // there is also a subquery, a window or an aggregate
}

func (g reading) all() []ref { return slices.Concat(g.amounts, g.tests) }

// read returns what the expressions read of the sources of c. To c, a column of an outer query is a constant.
func (r *analysis) read(c *core, list ...*expr) reading {
	var g reading
	var walk func(e *expr, into *[]ref)
	walk = func(e *expr, into *[]ref) {
		switch {
		case !r.spend(1), e.query != nil, e.window, e.isAggregate():
			g.opaque = true
		case e.alias != nil:
			walk(e.alias, into)
		case e.op == opColumn && e.ref.source == nil:
			g.opaque = g.opaque || !e.isTruth()
		case e.op == opColumn && e.ref.source.core == c:
			*into = append(*into, e.ref)
		default:
			if e.subject != nil {
				walk(e.subject, &g.tests)
			}
			for i, arg := range e.args {
				if e.isTest() || i == 0 && e.op == opCall && (e.name == "iif" || e.name == "if") {
					walk(arg, &g.tests)
				} else {
					walk(arg, into)
				}
			}
			for _, part := range e.rest {
				walk(part, &g.tests)
			}
		}
	}
	for _, e := range list {
		walk(e, &g.amounts)
	}
	return g
}

// isTest reports whether e gives true or false.
func (e *expr) isTest() bool {
	bind := binding[string(e.op)]
	return bind >= bindOr && bind <= bindOrder
}

// joins is what the conditions of one SELECT say about which rows go together.
type joins struct {
	links []link
	vague map[*source]bool // a condition that is not understood may leave one row of the source
}

// A link says that columns are fixed once others are, or always if it needs none.
type link struct {
	columns, needs []ref
}

// Values that tend to mark the one current or main row among several.
var flags = words("0 1 y n yes no t f true false current latest primary main default active")

func (r *analysis) joinsOf(c *core) *joins {
	if c.joins == nil {
		c.joins = &joins{vague: map[*source]bool{}}
		for _, e := range c.conditions {
			r.addCondition(c, e)
		}
	}
	return c.joins
}

func (r *analysis) addCondition(c *core, e *expr) {
	if e.op == "and" {
		r.addCondition(c, e.args[0])
		r.addCondition(c, e.args[1])
		return
	}
	g := r.read(c, e)
	columns := g.all()
	var vague bool
	switch {
	case g.opaque && len(columns) == 0: // such as EXISTS, which can look at any source
		for _, src := range c.sources {
			c.joins.vague[src] = true
		}
	case g.opaque, !e.isTest(), e.op == opNot:
		vague = true
	case (e.op == "=" || e.op == opIs || e.op == opIn) && !e.negated && len(e.args) == 2:
		// f(x) = y counts as fixing x. That finds fewer repeats than there are, never more.
		a, b := r.read(c, e.args[0]).all(), r.read(c, e.args[1]).all()
		c.joins.links = append(c.joins.links, link{a, b}, link{b, a})
		vague = slices.ContainsFunc(e.args, isFlag) || len(a) > 0 && len(b) > 0 && a[0].source == b[0].source
	default:
		// A filter on one stored column thins the repeats but is no way to end them.
		vague = slices.ContainsFunc(columns, func(col ref) bool { return col != columns[0] || len(col.field().value.origins) == 0 })
	}
	for _, col := range columns {
		c.joins.vague[col.source] = c.joins.vague[col.source] || vague
	}
}

func isFlag(e *expr) bool {
	return e.op == opNull || e.isTruth() || e.value.literal != nil && flags[strings.ToLower(e.value.literal.name)]
}
