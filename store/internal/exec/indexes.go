package exec

import (
	"errors"
	"slices"

	"reckon/store/internal/columns"
	"reckon/store/internal/compile"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
)

// SQLite builds an index of its own for a plain join on equal columns. It builds none for a correlated subquery,
// for a RIGHT or FULL JOIN, for a key that is an expression, or for a key under an OR, and then scans a table for
// each row of another. So wherever its plan repeats a scan, it is given an index. That keeps its order of the rows.

const (
	leastIndexed = 16 // rows. Fewer are scanned as quickly as they are searched
	maxIndexes   = 16
)

// index adds the indexes that a SELECT needs.
func (r *remainder) index(q *rel.Query) error {
	for _, condition := range q.Conditions() {
		if condition.Op == rel.Or && r.takesFirst[q] { // one index after another would find another row first
			continue
		}
		for _, equality := range equalities(rel.WithoutAliases(condition)) {
			for i, key := range equality.Args {
				own, others := sourcesOf(key), sourcesOf(equality.Args[1-i])
				isOwn := len(own) == 1 && slices.Contains(q.From, own[0])
				if !isOwn || len(others) == 0 || slices.Contains(others, own[0]) {
					continue
				}
				if err := r.addIndex(own[0], key); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// equalities returns the comparisons by = or IS that a condition is made of, through AND and OR.
func equalities(e *rel.Expr) (found []*rel.Expr) {
	switch {
	case e.Op == rel.Equal, e.Op == rel.Is && !e.Negated:
		return []*rel.Expr{e}
	case e.Op == rel.And, e.Op == rel.Or:
		for _, arg := range e.Args {
			found = append(found, equalities(arg)...)
		}
	}
	return found
}

func sourcesOf(e *rel.Expr) (sources []*rel.Source) {
	for part := range e.Parts() {
		if part.Op == rel.Column && !slices.Contains(sources, part.Ref.Source) {
			sources = append(sources, part.Ref.Source)
		}
	}
	return sources
}

// addIndex adds an index on a key over one source, unless there can be none.
func (r *remainder) addIndex(s *rel.Source, key *rel.Expr) error {
	// SQLite merges a plain subquery into its query, and can then use an index of the dataset behind it.
	for s.Query != nil && s.Query.IsSelect() && !s.Query.IsGrouped() && !s.Query.Open {
		key = rel.Rewrite(key, func(e *rel.Expr) *rel.Expr {
			if e.Op != rel.Column {
				return nil
			}
			return e.Ref.Output().Expr
		})
		behind := sourcesOf(key)
		if len(behind) != 1 || !slices.Contains(s.Query.From, behind[0]) || !isIndexable(key) {
			return nil
		}
		s = behind[0]
	}
	if s.Dataset == nil || s.Dataset.Rows < leastIndexed || !isIndexable(key) || len(r.indexes) == maxIndexes {
		return nil
	}
	scansAgain := func(loop sqlite.Loop) bool { return loop.Repeats && loop.Way == sqlite.Scan && isOver(loop, s) }
	if !slices.ContainsFunc(r.loops(), scansAgain) {
		return nil
	}
	sql, err := compile.Over(r.x.Dialect, s, key)
	isKnown := func(index sqlite.Index) bool { return index.Dataset == s.Dataset.Name && index.Key == sql }
	if err != nil || slices.ContainsFunc(r.indexes, isKnown) {
		return nil //nolint:nilerr // the query can do without
	}
	built, err := r.run.Index(s, key)
	if errors.Is(err, columns.ErrDeclined) {
		return nil
	} else if err != nil {
		return err
	}
	r.indexes = append(r.indexes, sqlite.Index{Dataset: s.Dataset.Name, Key: sql, Index: built})
	return nil
}

// isIndexable reports whether an expression has the same value for a row at any time, and is no longer than
// a key usually is.
func isIndexable(key *rel.Expr) bool {
	const maxParts = 100
	parts := 0
	return !key.Has(func(e *rel.Expr) bool {
		parts++
		return parts > maxParts || e.Query != nil || e.Window != nil || e.Function().Random || e.ReadsClock() ||
			e.Op == rel.Column && (e.Ref.Source == nil || e.Ref.Index == rel.RowID)
	})
}
