package advice

import (
	"errors"
	"slices"
	"sync"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A rule that needs to know whether a result really depends on something asks a probe: a small query over the
// same rows. Facts keeps the answers, so a repeated query costs no more scans. On clean data, what is known of
// whole columns makes nearly all probes unnecessary.

// ErrSlow is what Facts gives for a question that ran out of time.
var ErrSlow = errors.New("the check ran out of time")

// rowsOf returns a probe over the rows that q reads, before any grouping, that also pass the conditions.
func rowsOf(q *rel.Query, conditions ...*rel.Expr) *rel.Query {
	return rowsWithout(q, nil, conditions...)
}

// rowsWithout is like rowsOf, but leaves out the part of q's WHERE that holds e.
func rowsWithout(q *rel.Query, e *rel.Expr, conditions ...*rel.Expr) *rel.Query {
	others := slices.DeleteFunc(slices.Clone(q.Where.Conjuncts()), func(c *rel.Expr) bool {
		return e != nil && c.Has(func(part *rel.Expr) bool { return part == e })
	})
	return &rel.Query{From: q.From, Where: rel.WithoutAliases(rel.All(append(others, conditions...)...))}
}

// ownRows returns a probe over one source alone, with those conditions of its query that read nothing else.
// It has at least the rows of the source that the query reads. onto moves an expression over the source to the probe.
func ownRows(source *rel.Source) (probe *rel.Query, onto func(*rel.Expr) *rel.Expr) {
	probe = &rel.Query{}
	alone := probe.Read(&rel.Source{
		Name: source.Name, Schema: source.Schema, Alias: source.Alias, Renames: source.Renames,
		Dataset: source.Dataset, Query: source.Query, CTE: source.CTE,
	})
	onto = func(e *rel.Expr) *rel.Expr {
		return rel.Rewrite(rel.WithoutAliases(e), func(part *rel.Expr) *rel.Expr {
			if part.Ref.Source != source {
				return nil
			}
			return alone.Column(part.Ref.Index)
		})
	}
	for _, condition := range ownConditions(source) {
		probe.Where = rel.All(probe.Where, onto(condition))
	}
	return probe, onto
}

// ownConditions returns the conditions of a source's query that read only that source,
// and that every row which the query takes from it must pass.
func ownConditions(source *rel.Source) (own []*rel.Expr) {
	conditions := source.Owner.Where.Conjuncts()
	if source.Join != rel.RightJoin && source.Join != rel.FullJoin {
		conditions = slices.Concat(conditions, source.On.Conjuncts())
	}
	foreign := func(e *rel.Expr) bool {
		return e.Op == rel.Column && e.Ref.Source != source || e.Query != nil && e.Query.IsCorrelated()
	}
	for _, condition := range conditions {
		if plain := rel.WithoutAliases(condition); !plain.Has(foreign) {
			own = append(own, plain)
		}
	}
	return own
}

// ask returns the first rows of a probe. It reports false where they cannot be had.
func (r *review) ask(probe *rel.Query, limit int) ([][]table.Value, bool) {
	if !r.mayProbe() || !r.mayAsk() || !standAlone(probe) {
		return nil, false
	}
	if probe.Limit == nil {
		probe.Limit = rel.NewInt(limit)
	}
	rows, err := r.Facts.Ask(r.ctx, probe, limit)
	r.skipped = r.skipped || errors.Is(err, ErrSlow)
	return rows, err == nil
}

// maxProbed bounds the size, in expressions, of a query that is probed, since each probe goes through them again.
const maxProbed = 5_000

// mayProbe reports whether the rule may still put probes. Where a limit is the reason why not, the result will say so.
func (r *review) mayProbe() bool {
	if !r.exact || !r.sqlite() {
		return false
	}
	within := len(r.nodes) <= maxProbed && (r.questions < maxQuestions || r.surveying)
	r.skipped = r.skipped || !within
	return within
}

// standAlone gives a probe the tables of WITH that it reads.
// It reports false if it needs anything else of the query that it came from.
func standAlone(probe *rel.Query) bool {
	if slices.ContainsFunc(probe.From, func(s *rel.Source) bool { return s.CTE != nil && s.Query == nil }) {
		return false
	}
	sources, defined := map[*rel.Source]bool{}, map[*rel.CTE]bool{}
	queries := probe.Queries()
	for _, q := range queries {
		for _, s := range q.From {
			sources[s] = true
		}
		for _, cte := range q.With {
			defined[cte] = true
		}
	}
	foreign := func(e *rel.Expr) bool { return e.Op == rel.Column && !sources[e.Ref.Source] || e.Function().Random }
	for _, q := range queries {
		if slices.ContainsFunc(q.Clauses(), func(clause *rel.Expr) bool { return clause.Has(foreign) }) {
			return false
		}
		for _, s := range q.From {
			if s.CTE != nil && !defined[s.CTE] {
				defined[s.CTE] = true
				probe.With = append(slices.Clip(probe.With), s.CTE)
			}
		}
	}
	return true
}

// replaceColumns returns e with a value in place of every column.
func replaceColumns(e, value *rel.Expr) *rel.Expr {
	return rel.Rewrite(e, func(part *rel.Expr) *rel.Expr {
		if part.Op != rel.Column {
			return nil
		}
		return value
	})
}

func countRows(conditions ...*rel.Expr) *rel.Expr {
	count := rel.NewCall("count")
	count.Filter = rel.All(conditions...)
	return count
}

func countDistinct(e *rel.Expr) *rel.Expr {
	count := rel.NewCall("count", e)
	count.Distinct = true
	return count
}

func isNotNull(e *rel.Expr) *rel.Expr { return rel.Negation(rel.NewIsNull(e)) }

// share returns how many of a probe's rows pass the conditions, and how many it has.
func (r *review) share(probe *rel.Query, conditions ...*rel.Expr) (some, all int64, ok bool) {
	probe.Select("some", rel.WithoutAliases(countRows(conditions...)))
	probe.Select("all", countRows())
	rows, ok := r.ask(probe, 1)
	if !ok {
		return 0, 0, false
	}
	return rows[0][0].Int(), rows[0][1].Int(), true
}

// most returns the greatest value that an aggregate has in any group of a probe's rows.
// It is 0 where that is not known.
func (r *review) most(probe *rel.Query, keys []*rel.Expr, aggregate *rel.Expr) int64 {
	probe = &rel.Query{From: probe.From, Where: probe.Where}
	for _, key := range keys {
		probe.GroupBy = append(probe.GroupBy, rel.WithoutAliases(key))
	}
	probe.OrderBy = []rel.Order{{Expr: rel.NewAlias(probe.Select("most", aggregate)), Descending: true}}
	if rows, _ := r.ask(probe, 1); len(rows) > 0 {
		return rows[0][0].Int()
	}
	return 0
}

// commonest returns the values that an expression has in a probe's rows, each with its number of rows,
// the most common first.
func (r *review) commonest(probe *rel.Query, e *rel.Expr, limit int) []table.Count {
	probe = &rel.Query{From: probe.From, Where: probe.Where, GroupBy: []*rel.Expr{rel.WithoutAliases(e)}}
	value, count := probe.Select("value", probe.GroupBy[0]), probe.Select("rows", countRows())
	probe.OrderBy = []rel.Order{{Expr: rel.NewAlias(count), Descending: true}, {Expr: rel.NewAlias(value)}}
	rows, _ := r.ask(probe, limit)
	var counts []table.Count
	for _, row := range rows {
		counts = append(counts, table.Count{Value: row[0], Rows: row[1].Int()})
	}
	return counts
}

func textsOf(counts []table.Count) (texts []string) {
	for _, c := range counts {
		texts = append(texts, c.Value.String())
	}
	return texts
}

// happens reports whether a test of a node's expression is true in any row or group that the node is computed for.
func (r *review) happens(n node, test *rel.Expr) (happens, ok bool) {
	if !r.mayProbe() {
		return false, false
	}
	test = rel.WithoutAliases(test)
	each := rowsWithout(n.in, n.Expr)
	switch {
	case !test.Has(func(e *rel.Expr) bool {
		return e.Op == rel.Column || e.IsAggregate() || e.Query != nil && e.Query.IsCorrelated()
	}):
		each = &rel.Query{}
	case test.Has(isAggregateOrWindow):
		each.GroupBy, each.Windows = rel.RewriteAll(n.in.GroupBy, rel.WithoutAliases), n.in.Windows
	}
	each.Select("test", test)
	probe := &rel.Query{}
	probe.Where = probe.Read(&rel.Source{Alias: "each", Query: each}).Column(0)
	probe.Select("found", rel.NewInt(1))
	rows, ok := r.ask(probe, 1)
	return len(rows) > 0, ok
}

// Memory keeps what the rules work out about the datasets of one snapshot. The zero Memory is ready to use.
type Memory struct{ facts sync.Map }

// remember returns the named fact about a subject, and calls find unless it is known.
// A fact whose probes were cut short is not kept.
func remember[Subject comparable, Fact any](r *review, name string, subject Subject, find func() Fact) Fact {
	type key struct {
		name    string
		subject Subject
	}
	about := key{name, subject}
	if r.Memory == nil {
		return find()
	}
	if known, ok := r.Memory.facts.Load(about); ok {
		return known.(Fact)
	}
	questions := r.questions
	r.questions = 0 // a fact is found out once, so it does not count against a query
	fact := find()
	if r.exact && !r.skipped && r.ctx.Err() == nil {
		r.Memory.facts.Store(about, fact)
	}
	r.questions = questions
	return fact
}
