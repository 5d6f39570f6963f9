package exec

import (
	"fmt"
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A block is a SELECT that groups the rows of a dataset, at any depth of a tree, split in two.
// The arrays give the groups, and SQLite does what is left: HAVING, windows, order and formatting.
type block struct {
	original *rel.Query
	groups   *rel.Query     // gives each group's keys and aggregates
	result   *table.Dataset // describes those, as a table
	finish   *rel.Query     // gives the original's rows from that table
}

// findBlocks returns the blocks of a tree whose first dataset has at least so many rows.
func findBlocks(tree *rel.Query, leastRows int64) []*block {
	var blocks []*block
	for _, q := range tree.Queries() {
		if len(q.From) == 0 || q.From[0].Dataset == nil || q.From[0].Dataset.Rows < leastRows || !q.IsGrouped() {
			continue
		}
		// A name with a space cannot be a dataset's.
		if b, ok := split(q, fmt.Sprint("groups ", len(blocks)+1)); ok {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// isSmall reports whether splitting a user's tree is sure to be quick. It writes out each use of an alias, and
// looks through each subquery, so its work can grow with the square of the text.
func isSmall(tree *rel.Query) bool {
	const maxQueries, maxParts = 500, 20_000
	queries, parts := tree.Queries(), 0
	var count func(e *rel.Expr)
	count = func(e *rel.Expr) {
		parts++
		for _, child := range e.Resolved().Children() {
			if parts > maxParts {
				return
			}
			count(child)
		}
	}
	for _, q := range queries {
		for _, clause := range q.Clauses() {
			count(clause)
		}
	}
	return len(queries) <= maxQueries && parts <= maxParts
}

// keepsOrderWhenSplit reports whether rows that no ORDER BY sorts would come in the same order.
// Where a block is joined to something else, SQLite might turn the join around.
func keepsOrderWhenSplit(tree *rel.Query) bool {
	return !slices.ContainsFunc(tree.Sources(), func(s *rel.Source) bool { return s.Dataset == nil && len(s.Owner.From) > 1 })
}

// split reports false if anything after the grouping reads the rows in another way than through a key or an aggregate.
// SQLite gives such a column the value of an arbitrary row.
func split(q *rel.Query, name string) (*block, bool) {
	b := &block{
		original: q,
		groups:   &rel.Query{From: q.From, Where: rel.WithoutAliases(q.Where)},
		result:   &table.Dataset{Name: name},
		finish:   &rel.Query{With: q.With, Recursive: q.Recursive, Distinct: q.Distinct, Limit: q.Limit, Offset: q.Offset},
	}
	b.finish.Read(&rel.Source{Name: name, Schema: "main", Dataset: b.result})
	for _, key := range q.GroupBy {
		b.groups.GroupBy = append(b.groups.GroupBy, rel.WithoutAliases(key))
	}

	sound := true
	var replace func(e *rel.Expr) *rel.Expr
	replace = func(e *rel.Expr) *rel.Expr {
		switch {
		case e.IsAggregate():
			return rel.NewCall("max", b.column(rel.WithoutAliases(e)))
		case slices.ContainsFunc(b.groups.GroupBy, func(key *rel.Expr) bool { return rel.Same(e, key) }):
			return b.key(rel.WithoutAliases(e))
		case e.Op == rel.Alias:
			return rel.Rewrite(e.Resolved(), replace)
		}
		sound = sound && !slices.Contains(q.From, e.Ref.Source) && (e.Query == nil || !e.Query.IsCorrelated())
		return nil
	}
	// SQLite groups the small table again, so that it gives the groups in its usual order.
	b.finish.GroupBy = rel.RewriteAll(b.groups.GroupBy, replace)
	for _, o := range q.Outputs {
		b.finish.Select(o.Name, rel.Rewrite(o.Expr, replace))
	}
	b.finish.Having = rel.Rewrite(q.Having, replace)
	for _, w := range q.Windows {
		b.finish.Windows = append(b.finish.Windows, rel.RewriteWindow(w, replace))
	}
	b.finish.OrderBy = rel.RewriteOrder(q.OrderBy, func(e *rel.Expr) *rel.Expr {
		// Written out, a constant that an alias names could be taken for a column's number.
		if at := slices.Index(q.Outputs, e.Output); at >= 0 {
			return rel.NewAlias(b.finish.Outputs[at])
		}
		return replace(e)
	})
	return b, sound
}

// column returns the column of the small table that holds a key or an aggregate, adding it at the first use.
func (b *block) column(e *rel.Expr) *rel.Expr {
	at := slices.IndexFunc(b.groups.Outputs, func(o *rel.Output) bool { return rel.Same(e, o.Expr) })
	if at < 0 {
		at = len(b.groups.Outputs)
		b.result.Columns = append(b.result.Columns, columnFor(e.Ref, at))
		b.groups.Select(b.result.Columns[at].Name, e)
	}
	return b.finish.From[0].Column(at)
}

// columnFor describes the column that holds some values. SQLite converts what a stored column is compared with, so
// one that holds those of a stored column has its type. Any other is declared an integer, which gives back any value as it is.
func columnFor(of rel.Ref, at int) table.Column {
	c := table.Column{Name: fmt.Sprint("c", at), Type: table.Number, Whole: true}
	if stored := of.Column(); stored != nil {
		c.Type, c.Whole, c.Timed = stored.Type, stored.Whole, stored.Timed
	}
	return c
}

// key returns what stands for a key, and converts what it is compared with just as the key does.
func (b *block) key(e *rel.Expr) *rel.Expr {
	switch column := b.column(e); e.Op {
	case rel.Column:
		return column
	case rel.Cast:
		return rel.Named(rel.Cast, e.Name, column)
	default:
		return rel.Named(rel.Prefix, "+", column)
	}
}
