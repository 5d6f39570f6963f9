package advice

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// source returns the relation that src stands for. s holds the sources before it.
func (r *analysis) source(src *source, s *scope) *relation {
	switch {
	case src.query != nil:
		return r.query(src.query, s.outer)
	case src.call != nil:
		r.eval(src.call, s)
		return &relation{partial: true}
	}
	name := strings.ToLower(src.name)
	for ; s != nil && !src.qualified && r.spend(1); s = s.outer {
		if c := s.ctes[name]; c != nil {
			if c.relation == nil {
				c.relation = (&relation{partial: true}).renamed(c.columns) // what it sees of itself
				c.relation = r.query(c.query, c.scope).renamed(c.columns)
			}
			return c.relation
		}
	}
	if !r.spend(1) {
		return &relation{partial: true}
	}
	if r.stored[name] == nil {
		r.stored[name] = r.dataset(name)
	}
	return r.stored[name]
}

func (r *analysis) dataset(name string) *relation {
	i := slices.IndexFunc(r.Datasets, func(d *table.Dataset) bool { return strings.EqualFold(d.Name, name) })
	if i < 0 {
		return &relation{partial: true}
	}
	rel := &relation{dataset: r.Datasets[i]}
	for i := range rel.dataset.Columns {
		o := origin{rel.dataset, &rel.dataset.Columns[i]}
		rel.fields = append(rel.fields, field{o.column.Name, value{kind: o.kind(), decimal: o.column.Exact, origins: []origin{o}}})
	}
	return rel
}

// joinUsing adds the conditions that src's USING or NATURAL stands for.
func (r *analysis) joinUsing(src *source, s *scope) {
	names := src.using
	if src.natural && r.spend(len(src.relation.fields)) {
		names = src.relation.names()
	}
	src.merged = map[int]bool{}
	for _, name := range names {
		left := s.matches("", name)
		i, found := src.relation.find(name)
		if len(left) == 0 || !found {
			s.core.odd = s.core.odd || !src.natural
			continue
		}
		a, b := s.column(left[0]), s.column(ref{src, i})
		r.use(a.value)
		r.use(b.value)
		s.core.conditions = append(s.core.conditions, &expr{op: "=", args: []*expr{a, b}})
		if src.merged[i] = true; src.keepsOwn {
			s.shared[left[0]] = r.either(a.value, b.value)
		}
	}
}

func (rel *relation) names() []string {
	names := make([]string, len(rel.fields))
	for i, f := range rel.fields {
		names[i] = f.name
	}
	return names
}

// column returns an expression that stands for c.
func (s *scope) column(c ref) *expr {
	v, shared := s.shared[c]
	if !shared {
		v = c.field().value
	}
	return &expr{op: opColumn, name: c.field().name, text: c.field().name, ref: c, value: v}
}

// matches returns the columns of this scope's own sources that table.name can mean.
func (s *scope) matches(table, name string) []ref {
	var found []ref
	for _, src := range s.sources {
		if table != "" && !strings.EqualFold(table, src.label()) {
			continue
		}
		if i, ok := src.relation.find(name); ok && (table != "" || !src.merged[i]) {
			found = append(found, ref{src, i})
		}
	}
	return found
}

// resolve finds what the column e names: a source's column, else an alias, else the same further out.
func (r *analysis) resolve(e *expr, s *scope) {
	e.scope = s
	r.columns = append(r.columns, e)
	for ; s != nil; s = s.outer {
		if found := s.matches(e.table, e.name); len(found) > 0 {
			e.ref, e.value = found[0], s.column(found[0]).value
			return
		}
		hidden := func(src *source) bool {
			return src.relation.partial && (e.table == "" || strings.EqualFold(e.table, src.label()))
		}
		if slices.ContainsFunc(s.sources, hidden) {
			return
		}
		if item := s.aliases[strings.ToLower(e.name)]; item != nil && e.table == "" {
			e.alias, e.value = item, item.value
			return
		}
		if !r.spend(1) {
			return
		}
	}
	if e.isTruth() && r.sqlite() {
		e.value.kind = whole
	}
}

// isTruth reports whether e is TRUE or FALSE.
func (e *expr) isTruth() bool {
	return e.ref.source == nil && (strings.EqualFold(e.text, "true") || strings.EqualFold(e.text, "false"))
}
