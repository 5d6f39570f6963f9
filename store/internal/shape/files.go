package shape

import (
	"context"
	"fmt"
	"slices"

	"reckon/guard"
	"reckon/store/internal/advice"
	"reckon/store/internal/calendar"
	"reckon/store/internal/columns"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/exec"
	"reckon/store/internal/pages"
	"reckon/store/internal/profile"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// Files shapes imported files, one load at a time. It keeps what each step made until the next load,
// which takes only the steps whose inputs have changed. A copy of a Files shares nothing that changes.
type Files struct {
	Limits Limits
	kept   map[string]*product
}

// Shape changes the data as the settings say. tables holds the rows of each of data.Datasets before the call,
// and the result holds them after it.
func (f *Files) Shape(ctx context.Context, data *Data, tables []*pages.Table, c *config.Config) []*pages.Table {
	e := &fileEngine{
		limits: f.Limits, calendar: c.Calendar,
		old: f.kept, made: map[string]*product{}, rows: map[*table.Dataset]*rows{},
	}
	for i, d := range data.Datasets {
		e.rows[d] = &rows{whole: tables[i], parts: tables[i].Parts(len(d.Columns))}
	}
	tables = nil
	for _, d := range run(ctx, data, c, e, f.Limits.Time) {
		tables = append(tables, e.rows[d.Dataset].whole)
	}
	if ctx.Err() == nil {
		f.kept = e.made
	}
	return tables
}

// rows holds the rows of a draft.
type rows struct {
	parts []pages.Part // of each column. One that is still to be computed may have none
	whole *pages.Table // that has them all as its columns, or nil
}

// A product is what a step made.
type product struct {
	outcome
	parts  []pages.Part
	inputs []pages.Part // keeps these tables alive, since their addresses are in the product's key
}

type fileEngine struct {
	limits    Limits
	calendar  calendar.Calendar
	old, made map[string]*product // of the last load and of this one, by the key of their recipe
	rows      map[*table.Dataset]*rows
}

func (*fileEngine) rules(names []string) guard.Rules { return exec.FileRules(names) }

func (e *fileEngine) isEmpty(d *table.Dataset, c *table.Column) bool {
	at := indexOfColumn(d, c.Name)
	if e.rows[d] == nil || at < 0 || at >= len(e.rows[d].parts) || e.rows[d].parts[at].Table == nil {
		return false // it is still to be made
	}
	part := e.rows[d].parts[at]
	for _, cell := range part.Table.Column(part.Index, 0, part.Rows()) {
		if !cell.IsNull() {
			return false
		}
	}
	return true
}

// indexOfColumn returns the index of the column that has exactly that name, or -1.
func indexOfColumn(d *table.Dataset, name string) int {
	return slices.IndexFunc(d.Columns, func(c table.Column) bool { return c.Name == name })
}

// partsOf returns a part for each column of a dataset.
func (e *fileEngine) partsOf(d *table.Dataset) []pages.Part {
	parts := make([]pages.Part, len(d.Columns))
	copy(parts, e.rows[d].parts)
	return parts
}

// replace gives a draft the rows of a product that has all of its columns.
func (e *fileEngine) replace(d *draft, p *product) outcome {
	if p.err == nil {
		e.rows[d.Dataset] = &rows{parts: p.parts, whole: commonTable(p.parts)}
		d.Rows = p.parts[0].Table.Rows()
	}
	return p.outcome
}

// commonTable returns the table that already holds each part at the part's own index, if SQLite can read it.
// Otherwise it returns nil. Parts with no table are ignored.
func commonTable(parts []pages.Part) *pages.Table {
	var common *pages.Table
	for i, part := range parts {
		if part.Table == nil {
			continue
		}
		if part.Index != i || part.Table.IsStrip() || common != nil && part.Table != common {
			return nil
		}
		common = part.Table
	}
	return common
}

// tableFor returns a table of d's rows that has the columns which the job reads. The others may be NULL.
func (e *fileEngine) tableFor(ctx context.Context, j job, d *table.Dataset) (*pages.Table, error) {
	if whole := e.rows[d].whole; whole != nil {
		return whole, nil
	}
	all, needed := e.partsOf(d), make([]pages.Part, len(d.Columns))
	for _, read := range j.reads {
		if at := indexOfColumn(d, read.Column); at >= 0 && read.Dataset == d {
			needed[at] = all[at]
		}
	}
	if common := commonTable(needed); common != nil {
		return common, nil
	}
	return zip(ctx, needed, int(d.Rows), nil, e.limits.Data)
}

// executor returns an executor over the datasets that the job reads.
func (e *fileEngine) executor(ctx context.Context, j job) (*exec.Executor, error) {
	datasets := j.datasets()
	together := func() (tables []*pages.Table, err error) {
		tables = make([]*pages.Table, len(datasets))
		for i := 0; i < len(datasets) && err == nil; i++ {
			tables[i], err = e.tableFor(ctx, j, datasets[i])
		}
		return tables, err
	}
	if j.key != "sql" {
		var parts [][]pages.Part
		for _, d := range datasets {
			parts = append(parts, e.partsOf(d))
		}
		return exec.OnParts(datasets, parts, e.calendar, e.limits.Memory, together), nil
	}
	tables, err := together()
	if err != nil {
		return nil, err
	}
	return exec.OnFiles(datasets, tables, e.calendar, e.limits.Memory)
}

// execute calls work with the job's executor, and then adds the doubts that a query would get.
func (e *fileEngine) execute(ctx context.Context, j job, p *product, work func(*exec.Executor) error) error {
	x, err := e.executor(ctx, j)
	if err != nil {
		return err
	}
	defer x.Database.Close()
	for _, hop := range j.lookups {
		if err := profile.CheckKey(ctx, x, hop.To, hop.Key); err != nil {
			return err
		}
	}
	if err := work(x); err != nil {
		return err
	}
	facts := profile.Files{Executor: x}
	p.review(ctx, j, advice.Advisor{
		Dialect: guard.SQLite, Datasets: j.datasets(), Facts: facts, Memory: &advice.Memory{},
	})
	return context.Cause(ctx) // a review that was cut short must not pass for a clean one
}

func (e *fileEngine) query(ctx context.Context, j job) outcome {
	r := &recipe{}
	e.addJob(r, j)
	r.addTypes(j.draft)
	return e.replace(j.draft, e.produce(ctx, r, func(p *product) error {
		return e.execute(ctx, j, p, func(x *exec.Executor) error {
			var exact *rel.Query
			if j.exact {
				exact = j.tree
			}
			result := newResult(e.limits.Data)
			if err := x.Select(ctx, j.checked, exact, nil, result.share(0)); err != nil {
				return err
			}
			if err := checkNames(result.names); err != nil {
				return fmt.Errorf("%w List the columns in place of *, and name them with AS.", err)
			}
			for i, name := range result.names {
				cells := result.column(i)
				if j.exact {
					cells.expected = j.tree.Outputs[i].Type
				}
				if err := p.addColumn(ctx, cells, j.draft.requestBeforeValue(name)); err != nil {
					return err
				}
			}
			return nil
		})
	}))
}

func (e *fileEngine) compute(ctx context.Context, j job, place int) outcome {
	d, r := j.draft, &recipe{}
	request := d.request(d.Columns[place].Name)
	e.addJob(r, j)
	r.add("%+v", request)
	p := e.produce(ctx, r, func(p *product) error {
		return e.execute(ctx, j, p, func(x *exec.Executor) error {
			result := newResult(e.limits.Data)
			sinkFrom := func(first int) columns.Sink { return result.share(first).cells }
			if err := x.Compute(ctx, j.tree, sinkFrom); err != nil {
				return err
			}
			cells := result.column(0)
			cells.expected = j.tree.Outputs[0].Type
			if cells.found == 0 && d.Rows > 0 && !choosesNull(j.tree.Outputs[0].Expr) {
				p.doubts = append(p.doubts, doubt.Doubt{
					Kind: doubt.Missing, Rows: d.Rows,
					Fact: fmt.Sprintf("%q is empty in every row of %s, as %s gives NULL there.",
						request.Column, d.Name, rel.Clip(j.text)),
					Remedy: "Check what it reads: one empty cell makes a sum or a product empty, " +
						"unless coalesce fills it.",
				})
			}
			return p.addColumn(ctx, cells, request)
		})
	})
	if p.err == nil {
		parts := e.partsOf(d.Dataset)
		parts[place] = p.parts[0]
		e.rows[d.Dataset] = &rows{parts: parts}
	}
	return p.outcome
}

// choosesNull reports whether a value may well be meant to be NULL, as that of a CASE or a division is.
func choosesNull(value *rel.Expr) bool {
	tests, _ := value.Branches()
	return tests != nil || value.IsNull() || value.Op == rel.Ratio || value.IsCall("nullif")
}

func (e *fileEngine) filter(ctx context.Context, j job) outcome {
	d := j.draft
	r := e.recipeOfWhole(d, "filter")
	e.addJob(r, j)
	return e.replace(d, e.produce(ctx, r, func(p *product) error {
		return e.execute(ctx, j, p, func(x *exec.Executor) error {
			test := *j.tree
			test.Outputs = nil
			test.Select("kept", rel.New(rel.Case, j.tree.Outputs[0].Expr, rel.NewInt(1)))
			keep := make([]bool, d.Rows)
			sinkFrom := func(first int) columns.Sink { return marking(keep[first:]) }
			if err := x.Compute(ctx, &test, sinkFrom); err != nil {
				return err
			}
			kept, err := zip(ctx, e.partsOf(d.Dataset), len(keep), keep, e.limits.Data)
			if err != nil {
				return err
			}
			p.parts = kept.Parts(len(d.Columns))
			if kept.Rows() == 0 && d.Rows > 0 {
				p.doubts = append(p.doubts, doubt.Doubt{
					Kind: doubt.Settings, Rows: d.Rows,
					Fact: fmt.Sprintf("%s is empty, because none of its rows passes its where: %s.",
						d.Name, rel.Clip(j.text)),
					Remedy: "Check that condition.",
				})
			}
			return nil
		})
	}))
}

// marking returns a sink that sets one mark for each row in turn: true unless the row's value is NULL.
func marking(marks []bool) columns.Sink {
	return func(values []table.Value) error {
		for i, v := range values {
			marks[i] = !v.IsNull()
		}
		marks = marks[len(values):]
		return nil
	}
}

func (e *fileEngine) finish(ctx context.Context, d *draft) error {
	own := e.rows[d.Dataset]
	if own.whole != nil {
		return nil
	}
	p := e.produce(ctx, e.recipeOfWhole(d, "finish"), func(p *product) error {
		whole, err := zip(ctx, own.parts, int(d.Rows), nil, e.limits.Data)
		p.parts = []pages.Part{{Table: whole}}
		return err
	})
	own.whole = p.parts[0].Table
	return p.err
}
