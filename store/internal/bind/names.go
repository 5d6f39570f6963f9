package bind

import (
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A scope holds the names that one WITH clause or one query brings.
type scope struct {
	outer *scope

	// Of a WITH clause: the place of each name in with, and how many of them can be seen.
	with    []*rel.CTE
	places  map[string]int
	visible int
	ofCTE   bool // it is the scope around the query of one of them

	query   *rel.Query
	sources []*rel.Source
	aliases map[string]*rel.Output // where the result's columns can be used
}

// lower returns a name as the engine compares it. SQLite ignores the case of A to Z only.
func (b *binder) lower(name string) string {
	if b.dialect == guard.Trino {
		return strings.ToLower(name)
	}
	return strings.Map(func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			return c + 'a' - 'A'
		}
		return c
	}, name)
}

func (b *binder) sameName(x, y string) bool { return len(x) == len(y) && b.lower(x) == b.lower(y) }

// with returns the scope in which the CTEs of q can be seen.
func (b *binder) with(q *rel.Query, outer *scope) *scope {
	if len(q.With) == 0 {
		return outer
	}
	s := &scope{outer: outer, query: q, with: q.With, places: map[string]int{}, visible: len(q.With)}
	for i, cte := range q.With {
		s.places[b.lower(cte.Name)] = i
	}
	return s
}

// source finds what a source of the FROM clause stands for. s holds the sources before it.
func (b *binder) source(source *rel.Source, s *scope) {
	switch {
	case source.Query != nil:
		b.query(source.Query, s.outer)
	case source.Call != nil:
		b.exprs(s, source.Call)
	case source.Schema == "" && b.useCTE(source, s):
	default:
		named := func(d *table.Dataset) bool { return b.sameName(d.Name, source.Name) }
		if at := slices.IndexFunc(b.datasets, named); at >= 0 {
			source.Dataset = b.datasets[at]
		}
	}
}

// useCTE binds a source to the CTE of its name, if there is one. As in SQLite, a CTE's query is bound at its first use.
func (b *binder) useCTE(source *rel.Source, s *scope) bool {
	for name := b.lower(source.Name); s != nil; s = s.outer {
		at, defined := s.places[name]
		if !defined || at >= s.visible {
			continue
		}
		cte := s.with[at]
		if !cte.Used {
			// In SQLite a CTE sees all those of its clause.
			// On Trino it sees the earlier ones, and itself under RECURSIVE.
			inside := *s
			inside.ofCTE = true
			if b.dialect == guard.Trino && s.query.Recursive {
				inside.visible = at + 1
			} else if b.dialect == guard.Trino {
				inside.visible = at
			}
			cte.Used, b.binding[cte] = true, true
			b.query(cte.Query, &inside)
			delete(b.binding, cte)
		}
		source.CTE = cte
		if len(source.Renames) == 0 {
			source.Renames = cte.Columns
		}
		if !b.binding[cte] {
			source.Query = cte.Query
		} else if arms := cte.Query.Arms; len(source.Renames) == 0 && len(arms) > 0 && arms[0] != source.Owner {
			source.Renames = (&rel.Source{Query: arms[0]}).ColumnNames()
		}
		return true
	}
	return false
}

// joinUsing adds the conditions that a source's USING or NATURAL stands for.
func (b *binder) joinUsing(source *rel.Source, s *scope) {
	names := source.Using
	if source.Natural {
		b.expanded += source.Width()
		if b.expanded <= maxExpanded {
			names = source.ColumnNames()
		}
	}
	for _, name := range names {
		left := b.matches(s, "", name)
		at, found := b.find(source, name)
		if len(left) == 0 || !found {
			s.query.Unclear = s.query.Unclear || !source.Natural
			continue
		}
		right := rel.Ref{Source: source, Index: at}
		sides := []*rel.Expr{b.column(left[0], true), b.column(right, true)}
		source.On = rel.All(source.On, rel.New(rel.Equal, sides...))
		b.merged[right] = true
		if source.Join == rel.RightJoin || source.Join == rel.FullJoin {
			b.shared[left[0]] = rel.NewCall("coalesce", sides...)
		}
	}
}

// column returns an expression for a source's column. With no qualifier, a column of USING may come from either side.
func (b *binder) column(ref rel.Ref, unqualified bool) *rel.Expr {
	e := rel.NewColumn(ref)
	if either := b.shared[ref]; either != nil && unqualified {
		*e = *either
		e.Text = ref.Name()
		return e
	}
	e.Name, e.Text = ref.Name(), ref.Name()
	return e
}

// An indexKey identifies a list of columns, which many sources may share.
type indexKey struct {
	renames *string
	dataset *table.Dataset
	query   *rel.Query
}

// find returns the place of a source's first column of that name.
func (b *binder) find(source *rel.Source, name string) (int, bool) {
	key := indexKey{dataset: source.Dataset, query: source.Query}
	if len(source.Renames) > 0 {
		key.renames = &source.Renames[0]
	}
	index := b.indexes[key]
	if index == nil {
		index = make(map[string]int, source.Width())
		for i, column := range slices.Backward(source.ColumnNames()) {
			index[b.lower(column)] = i
		}
		b.indexes[key] = index
	}
	at, found := index[b.lower(name)]
	return at, found
}

// qualifies reports whether a name with that qualifier, which may be "", can be one of the source's.
func (b *binder) qualifies(qualifier string, source *rel.Source) bool {
	label := source.Label()
	return qualifier == "" || b.sameName(qualifier, label) ||
		source.Dataset != nil && b.sameName(qualifier, "main."+label)
}

// matches returns the columns of a scope's own sources that qualifier.name can mean.
func (b *binder) matches(s *scope, qualifier, name string) []rel.Ref {
	var found []rel.Ref
	for _, source := range s.sources {
		if !b.qualifies(qualifier, source) {
			continue
		}
		at, has := b.find(source, name)
		if ref := (rel.Ref{Source: source, Index: at}); has && (qualifier != "" || !b.merged[ref]) {
			found = append(found, ref)
		}
	}
	if found != nil || b.dialect != guard.SQLite || !slices.Contains(rel.RowIDNames, b.lower(name)) {
		return found
	}
	for _, source := range s.sources {
		if source.Dataset != nil && b.qualifies(qualifier, source) {
			found = append(found, rel.Ref{Source: source, Index: rel.RowID})
		}
	}
	return found
}

// resolve binds a column's name: to a column of a source, else to a column of the result, else the same further out.
func (b *binder) resolve(e *rel.Expr, own *scope) {
	failure := Unresolved{Expr: e, In: own.query}
	leftCTE := false
	for s := own; s != nil && !failure.MayExist; s = s.outer {
		leftCTE = leftCTE || s.ofCTE
		if found := b.matches(s, e.Table, e.Name); len(found) > 0 {
			// SQLite looks up a CTE's outer names anew at each place that uses it.
			own.query.Unclear = own.query.Unclear || leftCTE
			if len(found) > 1 {
				failure.Matches = found
				b.unresolved = append(b.unresolved, failure)
			}
			bound := b.column(found[0], e.Table == "")
			if bound.Op == rel.Column {
				bound.Table, bound.Name = e.Table, e.Name
			}
			bound.Text = e.Text
			*e = *bound
			return
		}
		if len(s.sources) > 0 {
			failure.Visible = append(failure.Visible, s.sources)
		}
		failure.MayExist = slices.ContainsFunc(s.sources, func(source *rel.Source) bool {
			return source.Open() && b.qualifies(e.Table, source)
		})
		if output := s.aliases[b.lower(e.Name)]; output != nil && e.Table == "" && !failure.MayExist {
			e.Op, e.Output, e.Type = rel.Alias, output, output.Type
			// An aggregate that a subquery reaches by its alias is still the outer query's.
			own.query.Unclear = own.query.Unclear || s.query != own.query
			return
		}
	}
	if !asTruth(e) {
		b.unresolved = append(b.unresolved, failure)
	}
}

// asTruth turns a name that no column has into a literal if it is TRUE or FALSE, and reports whether it was.
func asTruth(e *rel.Expr) bool {
	n := slices.IndexFunc([]string{"false", "true"}, func(word string) bool { return strings.EqualFold(e.Text, word) })
	if n >= 0 {
		text := e.Text
		*e = *rel.NewInt(n)
		e.Text, e.Type.Kind = text, rel.Boolean
	}
	return n >= 0
}
