package advice

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"reckon/store/table"
)

// maxSources is the most tables that SQLite joins. A longer FROM clause is not followed.
const maxSources = 64

// A relation is the columns of a dataset or of a query's result.
type relation struct {
	fields  []field
	partial bool           // it has columns that are not known
	dataset *table.Dataset // that it is,
	core    *core          // or the one SELECT that gives it
	limited bool           // by a LIMIT,
	single  bool           // to one row

	index map[string]int
}

type field struct {
	name  string
	value value
}

// find returns the index of the first field of that name.
func (rel *relation) find(name string) (int, bool) {
	if rel.index == nil {
		rel.index = make(map[string]int, len(rel.fields))
		for i, f := range slices.Backward(rel.fields) {
			rel.index[strings.ToLower(f.name)] = i
		}
	}
	i, ok := rel.index[strings.ToLower(name)]
	return i, ok
}

// renamed returns rel under the column names that an alias or a CTE gives, if any.
func (rel *relation) renamed(names []string) *relation {
	if len(names) == 0 {
		return rel
	}
	fields := make([]field, len(names))
	for i, name := range names {
		fields[i].name = name
	}
	if rel.partial || len(names) != len(rel.fields) {
		return &relation{fields: fields}
	}
	for i, f := range rel.fields {
		fields[i].value = f.value
	}
	other := *rel
	other.fields, other.index = fields, nil
	return &other
}

// A ref is a column of a source.
type ref struct {
	source *source
	index  int
}

func (c ref) field() field { return c.source.relation.fields[c.index] }

// A scope holds the names that one WITH clause or one SELECT brings.
type scope struct {
	outer   *scope
	ctes    map[string]*cte
	core    *core
	sources []*source
	shared  map[ref]value    // of a USING column that takes its value from either side
	aliases map[string]*expr // of the select items, where they can be used
}

// query works out the result of q. Each query is visited once, however often it is used.
func (r *analysis) query(q *query, outer *scope) *relation {
	for _, c := range q.with {
		// In SQLite a CTE sees all those of its clause; on Trino, the earlier ones.
		if c.scope = outer; c == q.with[0] || !r.sqlite() {
			outer = &scope{outer: outer, ctes: map[string]*cte{}}
		}
		if outer.ctes[strings.ToLower(c.name)] = c; r.sqlite() {
			c.scope = outer
		}
	}
	var rel *relation
	if len(q.cores) == 1 {
		rel = r.core(q.cores[0], outer, q.orderBy)
	} else {
		rel = r.compound(q, outer)
	}
	// Dividing to get a number of rows is meant to give a whole number.
	first := len(r.quotients)
	r.clauses(q.limits, &scope{outer: outer})
	r.quotients = r.quotients[:first]
	if len(q.limits) > 0 {
		rel.limited, rel.single = true, len(q.limits) == 1 && q.limits[0].is("1")
	}
	return rel
}

func (r *analysis) compound(q *query, outer *scope) *relation {
	all := &relation{}
	for n, c := range q.cores {
		rel := r.core(c, outer, nil)
		if q.sets {
			r.useAll(rel)
		}
		switch {
		case n == 0:
			all.fields, all.partial = rel.fields, rel.partial
		case all.partial || rel.partial || len(rel.fields) != len(all.fields):
			r.useAll(all)
			r.useAll(rel)
			all = &relation{partial: true}
		default:
			for i, f := range rel.fields {
				all.fields[i].value = r.either(all.fields[i].value, f.value)
			}
		}
	}
	r.clauses(q.orderBy, &scope{outer: outer, sources: []*source{{relation: all}}})
	return all
}

func (r *analysis) core(c *core, outer *scope, orderBy []*expr) *relation {
	if c.nested != nil {
		return r.query(c.nested, outer)
	}
	s := &scope{outer: outer, core: c, shared: map[ref]value{}}
	written := c.conditions
	for _, src := range c.sources[:min(len(c.sources), maxSources)] {
		src.core, src.relation = c, r.source(src, s).renamed(src.columns)
		r.joinUsing(src, s)
		s.sources = append(s.sources, src)
	}
	c.odd = c.odd || len(c.sources) > maxSources
	rel := r.outputs(c, s)
	if c.distinct {
		r.useAll(rel)
	}

	// Later clauses can use the items' aliases: on Trino only ORDER BY can.
	named := *s
	named.aliases = map[string]*expr{}
	for _, it := range slices.Backward(c.items) {
		if it.alias != "" {
			named.aliases[strings.ToLower(it.alias)] = it.expr
		}
	}
	if r.sqlite() {
		s = &named
	}
	r.clauses(slices.Concat(written, c.having, c.rest), s)
	for i, key := range c.groupBy {
		// A label may be repeated in GROUP BY: SELECT 'revenue' AS measure.
		if !slices.ContainsFunc(c.items, func(it item) bool { return it.alias != "" && it.expr.text == key.text }) {
			r.checkQuoted(s, key)
		}
		c.groupBy[i] = r.key(key, s)
		c.groupBy[i].value.quotient.bucket()
	}
	for _, key := range orderBy {
		if item := named.aliases[strings.ToLower(key.name)]; key.op == opColumn && key.table == "" && item != nil {
			r.use(item.value)
		} else {
			r.key(key, &named)
		}
	}
	r.checkQuoted(&named, orderBy...)
	if c.aggregates && len(c.groupBy) == 0 {
		r.folds = append(r.folds, c)
	}
	return rel
}

// key works out a term of GROUP BY or ORDER BY, and returns the item if the term is its number.
func (r *analysis) key(e *expr, s *scope) *expr {
	if n, err := strconv.Atoi(e.name); e.op == opNumber && err == nil && n >= 1 && n <= len(s.core.outputs) {
		r.use(s.core.outputs[n-1].value)
		return s.core.outputs[n-1]
	}
	r.clauses([]*expr{e}, s)
	return e
}

// clauses works out expressions that have nothing to do with each other.
func (r *analysis) clauses(list []*expr, s *scope) {
	for _, e := range list {
		r.clause++
		r.eval(e, s)
	}
}

// outputs works out the select list. A column that is only passed on does not count as used yet.
func (r *analysis) outputs(c *core, s *scope) *relation {
	rel := &relation{core: c}
	add := func(name string, e *expr) {
		c.outputs = append(c.outputs, e)
		rel.fields = append(rel.fields, field{name, e.value})
	}
	for _, it := range c.items {
		switch {
		case it.expr == nil:
			rel.partial = rel.partial || c.odd
			for _, src := range s.sources {
				if it.table != "" && !strings.EqualFold(it.table, src.label()) {
					continue
				}
				if rel.partial = rel.partial || src.relation.partial; !r.spend(len(src.relation.fields)) {
					rel.partial = true
					break
				}
				for i, f := range src.relation.fields {
					if it.table != "" || !src.merged[i] {
						add(f.name, s.column(ref{src, i}))
					}
				}
			}
		case it.expr.op == opColumn:
			r.resolve(it.expr, s)
			add(cmp.Or(it.alias, it.expr.name), it.expr)
		default:
			r.clauses([]*expr{it.expr}, s)
			add(cmp.Or(it.alias, it.expr.text), it.expr)
		}
	}
	return rel
}
