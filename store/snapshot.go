package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reckon/guard"
	"reckon/store/internal/advice"
	"reckon/store/internal/compile"
	"reckon/store/internal/config"
	"reckon/store/plan"
	"reckon/store/table"
)

// An engine answers questions about the datasets of one snapshot.
// It takes SQL only as a guard.Select, so that no caller can forget the guard.
type engine interface {
	advice.Facts
	// Prepare reports what is wrong with a statement, as far as can be told without running it.
	Prepare(ctx context.Context, s guard.Select) error
	Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error
	// Shortcut answers a plan without SQL, or returns no result if it cannot.
	Shortcut(ctx context.Context, p plan.Plan) (*table.Result, error)
	Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error)
	Find(ctx context.Context, text string, in table.Datasets, limit int) (matches []table.Match, notices []string, err error)
	Close()
}

// A Snapshot is the data as it was at one moment. It is safe for concurrent use.
type Snapshot struct {
	engine   engine
	dialect  compile.Dialect
	rules    guard.Rules
	advisor  advice.Advisor
	datasets table.Datasets
	config   *config.Config
	problems []table.Problem
	failed   map[string]error // why each dataset that has a file is absent
	err      error            // why there is no data to show

	maxRows int
	users   int      // guarded by the store's mutex
	keys    sync.Map // from a join's *table.Column key to a value that it repeats, or NULL
}

// Datasets returns the datasets, ordered by name. They must not be changed.
func (s *Snapshot) Datasets() table.Datasets { return s.datasets }

// Dataset returns the dataset of that name, ignoring case, or an error that says why there is none.
func (s *Snapshot) Dataset(name string) (*table.Dataset, error) {
	d, err := s.datasets.Find(name)
	if why := s.failed[strings.ToLower(name)]; err != nil && why != nil {
		return nil, why
	}
	return d, err
}

// MaxRows returns the row cap.
func (s *Snapshot) MaxRows() int { return s.maxRows }

// Problems returns the files and table settings that could not be used.
func (s *Snapshot) Problems(ctx context.Context) []table.Problem {
	return slices.Concat(s.problems, s.joinProblems(ctx))
}

// Find returns the stored values that contain the text or are close to it, best first.
func (s *Snapshot) Find(ctx context.Context, text string, in table.Datasets, limit int) (matches []table.Match, notices []string, err error) {
	return s.engine.Find(ctx, text, in, limit)
}

// A Statement is one SELECT, with a value for each :name in it.
type Statement struct {
	SQL    string
	Params map[string]plan.Literal
	// MaxRows, if above zero, applies to Select in place of the row cap.
	MaxRows int
}

func (s *Snapshot) guard(st Statement) (guard.Select, error) {
	rules := s.rules
	for name := range st.Params {
		rules.Params = append(rules.Params, name)
	}
	checked, err := guard.Check(st.SQL, rules)
	if unknown, ok := errors.AsType[*guard.TableError](err); ok && s.failed[strings.ToLower(unknown.Name)] != nil {
		return checked, s.failed[strings.ToLower(unknown.Name)]
	}
	return checked, s.explain(st, err)
}

func (s *Snapshot) explain(st Statement, err error) error {
	if err == nil {
		return nil
	}
	return s.advisor.Explain(st.SQL, err)
}

// Check returns the datasets that the statement reads, or what is wrong with it, without running it.
func (s *Snapshot) Check(ctx context.Context, st Statement) (table.Datasets, error) {
	checked, err := s.guard(st)
	if err != nil {
		return nil, err
	}
	return s.read(checked), s.explain(st, s.engine.Prepare(ctx, checked))
}

func (s *Snapshot) read(checked guard.Select) table.Datasets {
	return slices.DeleteFunc(slices.Clone(s.datasets), func(d *table.Dataset) bool { return !slices.Contains(checked.Tables(), d.Name) })
}

// Stream runs the statement into the sink, with no row cap, and returns the notices on it.
func (s *Snapshot) Stream(ctx context.Context, st Statement, sink table.Sink) ([]string, error) {
	checked, err := s.guard(st)
	if err != nil {
		return nil, err
	}
	if err := s.engine.Select(ctx, checked, st.Params, sink); err != nil && !errors.Is(err, errEnough) {
		return nil, s.explain(st, err)
	}
	return s.review(ctx, s.Spell(st), s.read(checked)), nil
}

func (s *Snapshot) review(ctx context.Context, sql string, read table.Datasets) []string {
	var notices []string
	for _, d := range read {
		notices = append(notices, d.Doubts...)
	}
	return append(notices, s.advisor.Review(ctx, sql)...)
}

// Select runs the statement and returns its first rows, up to the row cap.
func (s *Snapshot) Select(ctx context.Context, st Statement) (*table.Result, error) {
	rows := &collector{limit: cmp.Or(max(st.MaxRows, 0), s.maxRows)}
	notices, err := s.Stream(ctx, st, rows)
	if err != nil {
		return nil, err
	}
	if rows.result.Notices = notices; rows.result.Truncated {
		rows.result.Notices = append(rows.result.Notices, fmt.Sprintf("The result has more than %d rows and is cut, so do not add up or count its rows. Aggregate or filter in SQL, or page with LIMIT and OFFSET.", len(rows.result.Rows)))
	}
	return &rows.result, nil
}

// Spell returns the statement with each parameter written out, for people to read or run.
func (s *Snapshot) Spell(st Statement) string {
	return compile.Inline(s.dialect, s.rules.Dialect, st.SQL, st.Params)
}

// maxCollected bounds the text in a collected result, in bytes. Rows may be 2,000 values of 1 MiB each.
const maxCollected = 64 << 20

// errEnough stops a query whose further rows are not wanted.
var errEnough = errors.New("enough rows")

// A collector keeps a result's first rows. Stopping the query, in place of adding
// a LIMIT to it, leaves the meaning of its text alone.
type collector struct {
	result table.Result
	limit  int
	bytes  int
}

func (c *collector) Columns(names []string) error {
	c.result.Columns = names
	return nil
}

func (c *collector) Row(row []table.Value) error {
	if len(c.result.Rows) == c.limit || c.bytes > maxCollected {
		c.result.Truncated = true
		return errEnough
	}
	for _, v := range row {
		if !v.IsNumber() {
			c.bytes += len(v.String())
		}
	}
	c.result.Rows = append(c.result.Rows, row)
	return nil
}
