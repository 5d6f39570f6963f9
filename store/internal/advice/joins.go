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
	switch {
	case e.op == "and":
		r.addCondition(c, e.args[0])
		r.addCondition(c, e.args[1])
	case (e.op == "=" || e.op == opIs || e.op == opIn) && !e.negated && len(e.args) == 2:
		a, b := r.read(c, e.args[0]), r.read(c, e.args[1])
		// f(x) = y counts as fixing x. That finds fewer repeats than there are, never more.
		left, right := a.all(), b.all()
		c.joins.links = append(c.joins.links, link{left, right}, link{right, left})
		sameSource := len(left) > 0 && len(right) > 0 && left[0].source == right[0].source
		if a.opaque || b.opaque {
			r.addFilter(c, e)
		} else if sameSource || slices.ContainsFunc(e.args, isFlag) {
			c.joins.doubt(slices.Concat(left, right))
		}
	default:
		r.addFilter(c, e)
	}
}

// addFilter takes in a condition that fixes no column. A test of one stored
// column thins the repeats but is no way to end them; anything else may be.
func (r *analysis) addFilter(c *core, e *expr) {
	if e.op == "and" || e.op == "or" || e.op == opNot {
		for _, arg := range e.args {
			r.addFilter(c, arg)
		}
		return
	}
	g := r.read(c, e)
	columns := g.all()
	other := func(col ref) bool { return col != columns[0] || len(col.field().value.origins) == 0 }
	flag := (e.op == "=" || e.op == opIs && !e.negated) && slices.ContainsFunc(e.args, isFlag)
	switch {
	case g.opaque && len(columns) == 0: // such as EXISTS, which can look at any source
		for _, src := range c.sources {
			c.joins.vague[src] = true
		}
	case g.opaque && e.op != "<" && e.op != ">", !e.isTest(), flag, slices.ContainsFunc(columns, other):
		c.joins.doubt(columns)
	}
}

func (j *joins) doubt(columns []ref) {
	for _, col := range columns {
		j.vague[col.source] = true
	}
}

func isFlag(e *expr) bool {
	return e.op == opNull || e.isTruth() || e.value.literal != nil && flags[strings.ToLower(e.value.literal.name)]
}
