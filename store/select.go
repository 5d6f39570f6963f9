package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/exec"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Statement is one SELECT, with a value for each :name in it.
type Statement struct {
	SQL    string
	Params map[string]plan.Literal
	// MaxRows, if above zero, applies to Select in place of the row cap.
	MaxRows int
	// Printed says that SQL came from a result's SQL, and so may pass the usual limit on length.
	Printed bool
}

// WithPaths returns a context in which note is told how each query on files ran: "arrays", or else "SQLite" and
// why the arrays declined it. The words are for people, and quote no data. note must be safe for concurrent use.
func WithPaths(ctx context.Context, note func(path string)) context.Context {
	return exec.WithPaths(ctx, note)
}

func (s *Snapshot) guard(st Statement) (guard.Select, error) {
	rules := s.executor.Rules
	for name := range st.Params {
		rules.Params = append(rules.Params, name)
	}
	if st.Printed {
		rules.MaxBytes = exec.MaxPrinted
	}
	checked, err := guard.Check(st.SQL, rules)
	if unknown, ok := errors.AsType[*guard.TableError](err); ok {
		return checked, s.whyAbsent(unknown.Name, s.advisor.Explain(st.SQL, err))
	}
	return checked, s.advisor.Explain(st.SQL, err)
}

// Check returns the datasets that the statement reads, or what is wrong with it, without running it.
func (s *Snapshot) Check(ctx context.Context, st Statement) (table.Datasets, error) {
	checked, err := s.guard(st)
	if err != nil {
		return nil, err
	}
	return s.read(checked), s.advisor.Explain(st.SQL, s.executor.Database.Prepare(ctx, checked))
}

func (s *Snapshot) read(checked guard.Select) table.Datasets {
	names := checked.Tables()
	return slices.DeleteFunc(slices.Clone(s.datasets), func(d *table.Dataset) bool {
		return !slices.Contains(names, d.Name)
	})
}

// Stream runs the statement into the sink, with no row cap, and returns the notices on it.
// One of them says if the statement's own LIMIT cut the rows.
func (s *Snapshot) Stream(ctx context.Context, st Statement, sink table.Sink) ([]string, error) {
	counted := &countingSink{Sink: sink}
	doubts, bound, err := s.stream(ctx, st, counted)
	notices := doubt.Notices(doubts)
	if bound != nil {
		if cut := s.advisor.CutByLimit(ctx, bound.Query, bound.Exact(), counted.rows); cut != "" {
			notices = slices.Insert(notices, 0, cut)
		}
	}
	return notices, err
}

type countingSink struct {
	table.Sink
	rows int64
}

func (c *countingSink) Row(row []table.Value) error {
	c.rows++
	return c.Sink.Row(row)
}

// stream also returns the statement's tree, if it has one and has run.
func (s *Snapshot) stream(ctx context.Context, st Statement, sink table.Sink) ([]doubt.Doubt, *bind.Statement, error) {
	checked, err := s.guard(st)
	if err != nil {
		return nil, nil, err
	}
	// The binder is given only the datasets that the guard found, so a tree can read no others.
	read := s.read(checked)
	bound, _ := bind.SQL(checked.SQL(), s.advisor.Dialect, read, st.Params) // the engine is the judge of the syntax
	var exact *rel.Query
	if bound != nil && bound.Exact() {
		exact = bound.Query
	}
	if err := s.executor.Select(ctx, checked, exact, st.Params, sink); err != nil && !errors.Is(err, exec.ErrEnough) {
		return nil, nil, s.advisor.Explain(st.SQL, err)
	}
	return doubt.OnResult(append(s.config.LeftOut(), s.advisor.ReviewSQL(ctx, bound, read)...)), bound, nil
}

// Select runs the statement and returns its first rows, up to the row cap.
func (s *Snapshot) Select(ctx context.Context, st Statement) (*table.Result, error) {
	rows := &exec.Collector{Limit: cmp.Or(max(st.MaxRows, 0), s.maxRows)}
	doubts, _, err := s.stream(ctx, st, rows)
	if err != nil {
		return nil, err
	}
	result := &rows.Result
	result.Notices, result.Caveats = doubt.Notices(doubts), doubt.Caveats(doubts)
	if result.Truncated {
		result.Notices = append(result.Notices, fmt.Sprintf(
			"The result has more than %d rows and is cut, so do not add up or count its rows. "+
				"Aggregate or filter in SQL, or page with LIMIT and OFFSET.", len(result.Rows)))
	}
	return result, nil
}

// Spell returns the statement with each parameter written out, for people to read or run.
func (s *Snapshot) Spell(st Statement) string {
	return compile.Inline(s.executor.Dialect, s.advisor.Dialect, st.SQL, st.Params)
}
