package exec

import (
	"context"
	"slices"
	"strings"

	"reckon/store/internal/columns"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
)

// loops returns those of SQLite's plan for a tree. It returns none if there is no plan.
func (x *Executor) loops(ctx context.Context, tree *rel.Query) []sqlite.Loop {
	checked, err := guarded(x.Dialect, x.Rules, tree, nil)
	if err != nil {
		return nil
	}
	db, err := x.files()
	if err != nil {
		return nil
	}
	loops, _ := db.Loops(ctx, checked) // any real fault shows when the tree runs
	return loops
}

// isOver reports whether a loop may be one over the source.
// The printer adds underscores to an alias that would hide another.
func isOver(loop sqlite.Loop, s *rel.Source) bool {
	label := s.Label()
	if label == "" {
		label = "subquery"
	}
	return strings.TrimRight(strings.TrimPrefix(loop.Label, "main."), "_") == strings.TrimRight(label, "_")
}

// looped returns the source that SQLite's loop is over: s itself, or the dataset behind a subquery that it merges.
// It returns nil for any other subquery that it may merge.
func looped(s *rel.Source) *rel.Source {
	switch q := s.Query; {
	case q == nil || q.IsGrouped() || q.Distinct:
		return s
	case columns.IsListing(q) && q.Limit == nil:
		return q.From[0]
	default:
		return nil
	}
}

// nesting returns how SQLite nests its loops over the sources of a tree that lists joined rows, or nil if
// that is not plain.
func (x *Executor) nesting(ctx context.Context, tree *rel.Query) (nested []columns.Loop) {
	isUnknown := func(s *rel.Source) bool { return looped(s) == nil }
	if len(tree.From) < 2 || tree.IsGrouped() || slices.ContainsFunc(tree.From, isUnknown) {
		return nil
	}
	rest := slices.Clone(tree.From)
	for _, loop := range x.loops(ctx, tree) {
		if !loop.Outermost {
			continue
		}
		isIt := func(s *rel.Source) bool { return isOver(loop, looped(s)) }
		at := slices.IndexFunc(rest, isIt)
		if at < 0 || slices.ContainsFunc(rest[at+1:], isIt) || loop.Way == sqlite.OtherWay {
			return nil
		}
		s := rest[at]
		byColumns := loop.Way == sqlite.OwnIndex
		nested = append(nested, columns.Loop{Source: s, ByColumns: byColumns, IsMerged: looped(s) != s})
		rest = slices.Delete(rest, at, at+1)
	}
	if len(rest) > 0 {
		return nil
	}
	return nested
}
