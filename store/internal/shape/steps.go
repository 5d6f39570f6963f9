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
	"reckon/store/internal/advice"
	"reckon/store/internal/bind"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/failure"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A job is a step that is bound, and whose inputs are ready.
type job struct {
	step
	text    string       // its SQL or its expression
	checked guard.Select // of sql
	tree    *rel.Query   // nil if the SQL could not be parsed
	exact   bool         // the tree holds the whole meaning
	lookups []plan.Hop   // of an expression
	reads   []bind.Read

	config  *config.Config
	filters map[*table.Dataset][]string // of the doubts about what it reads
}

// datasets returns those that the job reads.
func (j job) datasets() table.Datasets {
	var read table.Datasets
	for _, r := range j.reads {
		if !slices.Contains(read, r.Dataset) {
			read = append(read, r.Dataset)
		}
	}
	return read
}

// readsClock reports whether the job's values may depend on the present time.
func (j job) readsClock() bool {
	return j.tree != nil && j.tree.ReadsClock()
}

// needColumns makes sure that the draft has all of its columns, though the computed ones may lack their values.
func (s *shaper) needColumns(ctx context.Context, d *draft) error {
	if d.bySQL {
		if err := s.take(step{draft: d, key: "sql"}, func() error { return s.makeBySQL(ctx, d) }); err != nil {
			return err
		}
	}
	if d.settings.Unpivot != nil {
		if err := s.take(step{draft: d, key: "unpivot"}, func() error { return s.unpivot(ctx, d) }); err != nil {
			return err
		}
	}
	if d.computed == nil {
		d.fail("columns", d.declare())
	}
	return d.leftOut()
}

// needRows makes sure that the draft has only the rows that its where keeps.
func (s *shaper) needRows(ctx context.Context, d *draft) error {
	if err := s.needColumns(ctx, d); err != nil || d.settings.Where == "" {
		return err
	}
	return s.take(step{draft: d, key: "where"}, func() error { return s.filter(ctx, d) })
}

// needColumn makes sure that a column has its final values.
//
// Only the columns that where reads are computed before it. So no other expression
// can see a row that is not kept, and no such row can decide a column's type.
func (s *shaper) needColumn(ctx context.Context, d *draft, name string) error {
	key, isComputed := d.computed[fold(name)]
	if !isComputed {
		return nil
	}
	st := step{d, "value", key}
	return s.take(st, func() error { return s.compute(ctx, st) })
}

// prepare takes the steps that a job reads from.
// It reports whether there were any, in which case the job must be bound again.
func (s *shaper) prepare(ctx context.Context, j job) (changed bool, err error) {
	before := len(s.taken)
	for _, read := range j.datasets() {
		d := s.drafts[fold(read.Name)]
		if d != j.draft || j.key == "sql" {
			err = s.needRows(ctx, d)
			j.draft.needs = append(j.draft.needs, need{j.path(), d})
		}
		if err != nil {
			return false, err
		}
	}
	if len(s.taken) > before { // the names may now mean other columns
		return true, nil
	}
	for _, r := range j.reads {
		d := s.drafts[fold(r.Dataset.Name)]
		ownName := d == j.draft && j.column != "" && fold(r.Column) == fold(j.column)
		if ownName && d.place(r.Column) < d.stored {
			continue // it means the value in the file
		}
		if err := s.needColumn(ctx, d, r.Column); err != nil {
			return false, err
		}
	}
	return len(s.taken) > before, nil
}

// ready binds a job and takes the steps that it reads from, again and again until none is left to take.
func (s *shaper) ready(ctx context.Context, bindOnce func() (job, error)) (job, error) {
	for {
		j, unbound := bindOnce()
		changed, err := s.prepare(ctx, j)
		if err != nil {
			return j, err
		}
		if changed {
			continue
		}
		if j.readsClock() && s.Expires.IsZero() {
			s.Expires = today().AddDate(0, 0, 1)
		}
		j.config, j.filters = s.config, s.filtersOf(j.datasets())
		return j, unbound
	}
}

// today returns the day that SQL's 'now' falls on.
func today() time.Time { return time.Now().UTC().Truncate(24 * time.Hour) }

// work calls do with a context that ends at the time limit of one step.
func (s *shaper) work(ctx context.Context, j job, do func(context.Context) outcome) outcome {
	text := fmt.Sprintf("This was stopped at the time limit of %s.", s.limit)
	if j.key == "sql" {
		text += " Check that every join has a condition and every recursion an end."
	} else if j.tree != nil && len(j.tree.Queries()) > 1 {
		text += " A subquery that reads the row is run once for each row. " +
			"A window function, or a join to a sql dataset, is far quicker."
	}
	ctx, stop := context.WithTimeoutCause(ctx, s.limit, failure.New(text, table.ErrTimeLimit))
	defer stop()
	return do(ctx)
}

// dataset finds a dataset, or says why there is none.
func (s *shaper) dataset(name string) (*table.Dataset, error) {
	d, err := s.Datasets.Find(name)
	if why := s.Failed[fold(name)]; err != nil && why != nil {
		return nil, why
	}
	return d, err
}

// readyRow binds an expression for each row.
func (s *shaper) readyRow(ctx context.Context, st step, text string) (job, error) {
	catalog := bind.Catalog{Datasets: s.Datasets, Dataset: s.dataset, IsEmpty: s.engine.isEmpty}
	bindRow := catalog.RowValue
	if st.key == "where" {
		bindRow = catalog.RowCondition
	}
	j, err := s.ready(ctx, func() (job, error) {
		row, err := bindRow(st.draft.Dataset, text)
		reads := append([]bind.Read{{Dataset: st.draft.Dataset}}, row.Reads...)
		return job{step: st, text: text, tree: row.Query, exact: true, lookups: row.Lookups, reads: reads}, err
	})
	if unknown, ok := errors.AsType[*table.UnknownError](err); ok {
		if dataset, _, isJoined := strings.Cut(unknown.Name, "."); isJoined && s.Failed[fold(dataset)] != nil {
			return j, s.Failed[fold(dataset)]
		}
		if st.key == "value" && unknown.Name == text && unknown.Nearest() == "" {
			return j, fmt.Errorf(`%w A text takes single quotes, which YAML keeps only inside double ones: "'%s'".`,
				err, text)
		}
	}
	for i, hop := range j.lookups {
		from := j.tree.From[i+1].On.Args[1].Ref.Source.Dataset
		if !s.engine.isEmpty(from, hop.From) && !s.engine.isEmpty(hop.To, hop.Key) {
			err = errors.Join(err, config.CheckJoin(from, hop.From, hop.To, hop.Key))
		}
	}
	return j, err
}

func (s *shaper) compute(ctx context.Context, st step) error {
	d := st.draft
	j, err := s.readyRow(ctx, st, d.settings.Columns[st.column].Value)
	if err != nil {
		return err
	}
	if isFiltered := s.taken[step{draft: d, key: "where"}]; isFiltered && j.tree.Outputs[0].Expr.HasWindow() {
		return errors.New("A window function could look at all rows, or only at those that where keeps. " +
			"To say which, leave one of the two here, and put the other in a sql dataset that reads this one.")
	}
	place := d.place(st.column)
	lineage := j.tree.Lineage()
	found := s.work(ctx, j, func(ctx context.Context) outcome { return s.engine.compute(ctx, j, place) })
	if found.err != nil {
		return found.err
	}
	column, passed := &d.Columns[place], s.inherited(lineage, j, found)
	*column = found.columns[0]
	column.About = "Computed as " + j.text
	isUnsaved := func(old doubt.Doubt) bool { return old.Kind != doubt.Saved }
	saved := slices.DeleteFunc(slices.Clone(d.doubts[column.Name]), isUnsaved)
	d.setDoubts(column, slices.Concat(saved, passed, found.doubts))
	if place < d.stored {
		d.forgetFilters(column.Name)
	}
	d.Notices = append(d.Notices, found.notices...)
	return nil
}

func (s *shaper) filter(ctx context.Context, d *draft) error {
	j, err := s.readyRow(ctx, step{draft: d, key: "where"}, d.settings.Where)
	if err != nil {
		return err
	}
	found := s.work(ctx, j, func(ctx context.Context) outcome { return s.engine.filter(ctx, j) })
	for column, doubts := range d.doubts {
		d.doubts[column] = slices.DeleteFunc(doubts, found.settles)
	}
	d.doubts[""] = slices.Concat(d.doubts[""], s.inherited(j.tree.Lineage(), j, found), found.doubts)
	d.Notices = append(d.Notices, fmt.Sprintf("It has only the rows where %s.", j.text))
	return found.err
}

func (s *shaper) makeBySQL(ctx context.Context, d *draft) error {
	rules := s.engine.rules(s.Datasets.Names())
	advisor := advice.Advisor{Dialect: rules.Dialect, Datasets: s.Datasets, Facts: noFacts{}}
	checked, err := guard.Check(d.settings.SQL, rules)
	if unknown, ok := errors.AsType[*guard.TableError](err); ok && s.Failed[fold(unknown.Name)] != nil {
		return s.Failed[fold(unknown.Name)]
	} else if err != nil {
		return advisor.Explain(d.settings.SQL, err)
	}
	j, err := s.ready(ctx, func() (job, error) { return s.bindSQL(d, checked, rules.Dialect), nil })
	if err != nil {
		return err
	}
	found := s.work(ctx, j, func(ctx context.Context) outcome { return s.engine.query(ctx, j) })
	if found.err != nil {
		return advisor.Explain(j.text, found.err)
	}
	d.Columns, d.About, d.Notices = slices.Clone(found.columns), "Made by "+j.text, slices.Clone(found.notices)
	s.inheritBySQL(j, found)
	d.adopt(found.doubts)
	for _, read := range j.datasets() {
		for _, source := range read.Sources {
			if !slices.Contains(d.Sources, source) {
				d.Sources = append(d.Sources, source)
			}
		}
	}
	return nil
}

// bindSQL finds what the SQL of a dataset reads.
// If the tree may not show all of that, every column of the datasets that it names counts as read.
func (s *shaper) bindSQL(d *draft, checked guard.Select, dialect guard.Dialect) job {
	j := job{step: step{draft: d, key: "sql"}, text: checked.SQL(), checked: checked}
	var read table.Datasets
	for _, name := range checked.Tables() {
		read = append(read, s.drafts[fold(name)].Dataset)
		j.reads = append(j.reads, bind.Read{Dataset: read[len(read)-1]})
	}
	if bound, err := bind.SQL(j.text, dialect, read, nil); err == nil { // the engine is the judge of the syntax
		j.tree, j.exact = bound.Query, dialect == guard.SQLite && bound.Exact()
	}
	if j.exact {
		j.reads = append(j.reads, bind.Reads(j.tree)...)
		return j
	}
	for _, d := range read {
		for _, name := range d.ColumnNames() {
			j.reads = append(j.reads, bind.Read{Dataset: d, Column: name})
		}
	}
	return j
}

func (s *shaper) unpivot(ctx context.Context, d *draft) error {
	found := s.work(ctx, job{}, func(ctx context.Context) outcome { return s.engine.unpivot(ctx, d) })
	if found.err != nil {
		return found.err
	}
	s.checkColumnNames(d, slices.Concat(d.Columns, found.columns))
	d.Columns, d.Notices = slices.Clone(found.columns), append(d.Notices, found.notices...)
	merged := map[string][]doubt.Doubt{}
	for name, origins := range found.origins {
		merged[name] = d.doubtsOfTurned(origins, name)
	}
	maps.Copy(d.doubts, merged)
	d.adopt(slices.DeleteFunc(slices.Clone(found.doubts), func(raised doubt.Doubt) bool {
		hasRemedy := func(merged doubt.Doubt) bool { return merged.Remedy == raised.Remedy }
		return raised.Remedy != "" && slices.ContainsFunc(merged[raised.Column], hasRemedy)
	}))
	for _, turned := range found.origins[d.settings.Unpivot.Values] {
		d.forgetFilters(turned)
	}
	return nil
}

// checkColumnNames reports each column setting that names none of these columns and does not compute a new one.
func (s *shaper) checkColumnNames(d *draft, columns []table.Column) {
	all := table.Dataset{Name: d.Name, Columns: columns}
	for _, name := range d.settings.ColumnNames() {
		settings := d.settings.Columns[name]
		if _, err := all.Column(name); err != nil && !settings.Hide && settings.Value == "" {
			reason := d.settings.Wrap("columns."+name, err).Error()
			s.Problems = append(s.Problems, table.Problem{File: d.settings.File, Reason: reason})
		}
	}
}
