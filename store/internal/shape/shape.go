// Package shape owns the keys of reckon.yaml that change a dataset once it is read: sql, unpivot, value and where.
//
// Each key is a step, and a step first takes the steps that it reads from. Since that goes column by column, two
// datasets may each have columns that are computed from the other. On files, a step's rows are stored. On Trino,
// they are a subquery.
package shape

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"reckon/guard"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// maxSteps bounds the computed columns, conditions and sql datasets of one reckon.yaml.
const maxSteps = 2000

// Data is a catalog, before or after shaping.
type Data struct {
	Datasets table.Datasets // shaping changes them in place
	Doubts   []doubt.Doubt
	Problems []table.Problem
	Failed   map[string]error // why each dataset that is left out failed, by its name in lower case

	// Expires is when to shape again even if no source has changed, as for a step that reads the clock.
	// The zero time means never.
	Expires time.Time
}

// Limits say what one step may cost.
type Limits struct {
	Time   time.Duration
	Memory int64 // bytes of working memory
	Data   int64 // bytes in one dataset
}

// An engine does the work of the steps on the rows, and keeps the rows of each draft as they are so far.
type engine interface {
	// rules returns what the SQL of a dataset may use, given the names of all datasets.
	rules(names []string) guard.Rules
	// isEmpty reports whether a column is known to have no value.
	isEmpty(d *table.Dataset, c *table.Column) bool
	// query makes a dataset from its SQL.
	query(ctx context.Context, j job) outcome
	// unpivot turns columns into rows.
	unpivot(ctx context.Context, d *draft) outcome
	// compute fills the column at that place. Its outcome has the one column.
	compute(ctx context.Context, j job, place int) outcome
	// filter keeps the rows for which the job's value is true.
	filter(ctx context.Context, j job) outcome
	// finish puts a draft's columns together, after its last step.
	finish(ctx context.Context, d *draft) error
}

// An outcome is what a step found out.
type outcome struct {
	columns []table.Column
	origins map[string][]string // of unpivot: the columns that went into each new one
	doubts  []doubt.Doubt       // each about the named Column, or else about all that the step made
	settled []string            // the filters of the doubts whose rows the step does not read
	notices []string
	err     error
}

// A shaper takes the steps of one reckon.yaml.
type shaper struct {
	*Data
	engine engine
	config *config.Config
	limit  time.Duration

	drafts map[string]*draft // by name in lower case
	taken  map[step]bool     // true once the step has ended
	stack  []step            // those under way, outermost first
}

// run shapes the data. It returns the drafts that are to be served, in the order of the datasets.
func run(ctx context.Context, data *Data, c *config.Config, e engine, limit time.Duration) []*draft {
	s := &shaper{Data: data, engine: e, config: c, limit: limit, taken: map[step]bool{}}
	s.Failed = maps.Collect(maps.All(s.Failed))
	all := s.startDrafts()
	// The datasets of files come first, so that SQL mostly finds them finished.
	for _, bySQL := range []bool{false, true} {
		for _, d := range all {
			if d.bySQL == bySQL {
				s.finish(ctx, d)
			}
		}
	}
	failDependents(all)

	var served []*draft
	s.Datasets, s.Doubts = nil, nil
	for _, d := range all {
		d.Joins = d.ownJoins
		if d.err == nil {
			served = append(served, d)
			s.Datasets = append(s.Datasets, d.Dataset)
			s.Doubts = append(s.Doubts, s.allDoubts(d)...)
			continue
		}
		s.Failed[fold(d.Name)] = d.leftOut()
		s.Problems = append(s.Problems, table.Problem{File: d.settings.File, Reason: d.leftOut().Error(), Err: d.err})
	}
	return served
}

func fold(name string) string { return strings.ToLower(name) }

// finish takes all steps of a draft. A fault is left in its err.
func (s *shaper) finish(ctx context.Context, d *draft) {
	if s.needRows(ctx, d) != nil {
		return
	}
	for _, name := range d.settings.Computed() {
		if s.needColumn(ctx, d, name) != nil {
			return
		}
	}
	d.fail("", s.engine.finish(ctx, d))
}

// A step is a key of a dataset's settings: sql, unpivot, where, or the value of a column.
type step struct {
	draft  *draft
	key    string
	column string
}

func (st step) path() string {
	if st.column == "" {
		return st.key
	}
	return "columns." + st.column + "." + st.key
}

func (st step) String() string {
	switch st.key {
	case "value":
		return st.draft.Name + "." + st.column
	case "where":
		return "the where of " + st.draft.Name
	default:
		return st.draft.Name
	}
}

// take runs a step, unless it has been run. If the step fails, its dataset is left out.
func (s *shaper) take(st step, work func() error) error {
	ended, begun := s.taken[st]
	switch {
	case st.draft.err != nil || ended:
	case begun:
		var names []string
		for _, other := range append(slices.Clone(s.stack[slices.Index(s.stack, st):]), st) {
			names = append(names, other.String())
		}
		return fmt.Errorf("These depend on each other in a circle: %.400s. Write one of them without the other.",
			strings.Join(names, " -> "))
	case len(s.taken) == maxSteps:
		st.draft.fail(st.path(), errors.New("This passes the limit of 2,000 computed columns, "+
			"conditions and sql datasets. "+
			"Remove those that you do not need."))
	default:
		s.taken[st], s.stack = false, append(s.stack, st)
		st.draft.fail(st.path(), work())
		s.taken[st], s.stack = true, s.stack[:len(s.stack)-1]
	}
	return st.draft.leftOut()
}

// failDependents leaves out whatever was computed from a dataset that failed at a later step.
func failDependents(all []*draft) {
	for again := true; again; {
		again = false
		for _, d := range all {
			for _, need := range d.needs {
				if d.err == nil && need.on.err != nil {
					d.fail(need.path, need.on.leftOut())
					again = true
				}
			}
		}
	}
}
