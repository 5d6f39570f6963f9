package exec

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"reckon/store/internal/columns"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/sqlite"
	"reckon/store/table"
)

// A remainder is what is left for SQLite of a query that the arrays declined. They may still give it
// the groups of its SELECTs, as small tables, and indexes.
type remainder struct {
	x     *Executor
	run   *columns.Run
	tree  *rel.Query
	loops func() []sqlite.Loop // in SQLite's plan for the tree as it is

	standIns map[*rel.Query]*rel.Query
	datasets table.Datasets // of the groups
	tables   []*pages.Table
	indexes  []sqlite.Index
	seen     map[*rel.Query]bool
	// lendsType has the arms by whose form SQLite decides whether to convert the values of a compound.
	lendsType  map[*rel.Query]bool
	takesFirst map[*rel.Query]bool // the subqueries of which only the first row counts
	// whyNotGrouped is why the arrays first declined to give some groups, or nil.
	whyNotGrouped error
}

func (x *Executor) remainder(run *columns.Run, tree *rel.Query) *remainder {
	return &remainder{
		x: x, run: run, tree: tree, standIns: map[*rel.Query]*rel.Query{}, seen: map[*rel.Query]bool{},
		takesFirst: map[*rel.Query]bool{}, lendsType: map[*rel.Query]bool{},
		loops: sync.OnceValue(func() []sqlite.Loop { return x.loops(run.Context(), tree) }),
	}
}

// visit finds help for a query and for those that SQLite will still run inside it.
// With mayGroup, that is not only indexes.
func (r *remainder) visit(q *rel.Query, mayGroup bool) error {
	if q == nil || r.seen[q] {
		return nil
	}
	r.seen[q] = true
	hasGroups := q.IsSelect() && q.IsGrouped() && columns.SortsGroups(q)
	if mayGroup && hasGroups && !r.lendsType[q] && len(q.OuterColumns()) == 0 {
		if err := r.group(q); err != nil {
			return err
		}
	}
	if finish := r.standIns[q]; finish != nil {
		q = finish
	} else if err := r.index(q); err != nil {
		return err
	}
	if len(q.Arms) > 0 && q != r.tree {
		r.markArms(q)
	}
	inner := slices.Clone(q.Arms)
	for _, s := range q.From {
		inner = append(inner, s.Query)
	}
	for _, clause := range q.Clauses() {
		for e := range clause.Parts() {
			inner = append(inner, e.Query)
			if e.Op == rel.Subquery && !e.Query.IsGrouped() {
				r.takesFirst[e.Query] = true
			}
		}
	}
	for _, next := range inner {
		if err := r.visit(next, mayGroup); err != nil {
			return err
		}
	}
	return nil
}

// markArms finds the arms of a compound that lend it a type.
func (r *remainder) markArms(q *rel.Query) {
	for i := range q.Outputs {
		isUnclear := (&rel.Source{Query: q}).Column(i).Affinity() == rel.UnclearAffinity
		for _, arm := range q.Arms {
			e := arm.Values(i)[0]
			isComputed := e.Affinity() == rel.NoAffinity && e.Op != rel.Literal && !e.IsAggregate()
			r.lendsType[arm] = r.lendsType[arm] || isUnclear && isComputed
		}
	}
}

// group has a table of its groups stand in for a SELECT, if the arrays can make one.
func (r *remainder) group(q *rel.Query) error {
	held, groups, err := r.run.Groups(q)
	if errors.Is(err, columns.ErrDeclined) {
		if r.whyNotGrouped == nil {
			r.whyNotGrouped = err
		}
		return nil
	} else if err != nil {
		return err
	}
	// A name with a space cannot be a dataset's.
	if finish := finishing(q, fmt.Sprint("groups ", len(r.tables)+1), held); finish != nil {
		r.standIns[q] = finish
		r.datasets, r.tables = append(r.datasets, finish.From[0].Dataset), append(r.tables, groups)
	}
	return nil
}

// open returns a database of the groups, of the datasets of these names, and of their indexes.
func (r *remainder) open(names []string) (*sqlite.Database, error) {
	datasets, tables := slices.Clip(r.datasets), slices.Clip(r.tables)
	for i, d := range r.x.datasets {
		if !slices.Contains(names, d.Name) {
			continue
		}
		stored, err := r.x.tables()
		if err != nil {
			return nil, err
		}
		datasets, tables = append(datasets, d), append(tables, stored[i])
	}
	isUnread := func(index sqlite.Index) bool { return !slices.Contains(names, index.Dataset) }
	return sqlite.Open(datasets, tables, r.x.calendar, slices.DeleteFunc(slices.Clone(r.indexes), isUnread)...)
}

// withIndexes lends work a database on which the tree can run as it is.
func (r *remainder) withIndexes(work func(Database) error) error {
	if len(r.indexes) == 0 {
		return work(r.x.Database)
	}
	db, err := r.open(r.x.Rules.Tables)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}

// selectInto prints the tree with its stand-ins, and runs that.
func (r *remainder) selectInto(sink table.Sink) error {
	rules := FileRules(slices.Concat(r.x.Rules.Tables, r.datasets.Names()))
	checked, err := guarded(r.x.Dialect, rules, r.tree, r.standIns)
	if err != nil {
		return err
	}
	db, err := r.open(checked.Tables())
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Select(r.run.Context(), checked, nil, sink)
}
