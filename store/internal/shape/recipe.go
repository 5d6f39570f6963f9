package shape

import (
	"context"
	"fmt"
	"strings"

	"reckon/store/internal/pages"
	"reckon/store/table"
)

// A recipe lists everything that a product depends on. Two recipes with the same key give the same product.
type recipe struct {
	key    strings.Builder
	inputs []pages.Part
}

func (r *recipe) add(format string, args ...any) { fmt.Fprintf(&r.key, format+"\n", args...) }

func (r *recipe) addColumn(c table.Column, part pages.Part) {
	r.add("%q %s %t %t %q %p %d", c.Name, c.Type, c.Whole, c.Timed, c.Unit, part.Table, part.Index)
	r.inputs = append(r.inputs, part)
}

// recipeOfWhole starts a recipe that takes all columns of a draft.
func (e *fileEngine) recipeOfWhole(d *draft, action string) *recipe {
	r := &recipe{}
	r.add("%s %q", action, d.Name)
	for i, part := range e.partsOf(d.Dataset) {
		r.addColumn(d.Columns[i], part)
	}
	return r
}

// addJob adds the job's text and what its names stand for.
func (e *fileEngine) addJob(r *recipe, j job) {
	r.add("%q %q %q", j.draft.Name, j.path(), j.text)
	if j.readsClock() {
		r.add("%s", today())
	}
	for _, read := range j.reads {
		d := read.Dataset
		r.add("%q %d", d.Name, d.Rows)
		if at := indexOfColumn(d, read.Column); at >= 0 {
			r.addColumn(d.Columns[at], e.rows[d].parts[at])
		}
	}
}

// addTypes adds what reckon.yaml says of the types of a draft's columns.
func (r *recipe) addTypes(d *draft) {
	for _, name := range d.settings.ColumnNames() {
		if c := d.settings.Columns[name]; c.SetsType() {
			r.add("%q %q %q %q %t", name, c.Type, c.Dates, c.Decimal, c.Value != "")
		}
	}
}

// produce returns the product of a recipe, which it makes unless this load or the last one did.
// A fault is kept too, so that a step which runs into the time limit does not hold up every reload.
func (e *fileEngine) produce(ctx context.Context, r *recipe, work func(p *product) error) *product {
	key := fmt.Sprintln(e.calendar) + r.key.String()
	if e.made[key] == nil {
		e.made[key] = e.old[key]
	}
	if e.made[key] == nil {
		p := &product{inputs: r.inputs}
		p.err = work(p)
		if p.err != nil && ctx.Err() != nil {
			p.err = context.Cause(ctx)
		}
		e.made[key] = p
	}
	return e.made[key]
}
