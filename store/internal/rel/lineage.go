package rel

import (
	"slices"

	"reckon/store/table"
)

// An Origin is a stored column.
type Origin struct {
	Dataset *table.Dataset
	Column  *table.Column
}

// A Lineage is all that some result columns depend on: what gives their values, and also what
// filters, joins, groups and orders their rows. Each list is in the order of first use, with no repeats.
type Lineage struct {
	Datasets table.Datasets
	Columns  []Origin
	Joins    []*Source // each is joined to the sources before it
}

// Lineage returns what the whole result depends on.
func (q *Query) Lineage() Lineage {
	t := newTracer()
	t.allOutputs(q)
	return t.Lineage
}

// LineageOf returns what one column of the result depends on.
func (q *Query) LineageOf(column int) Lineage {
	t := newTracer()
	t.output(q, column)
	return t.Lineage
}

// LineageOfRows returns what decides which rows the result has, and in what order.
func (q *Query) LineageOfRows() Lineage {
	t := newTracer()
	t.rows(q)
	return t.Lineage
}

// A tracer follows columns back through the tree. It visits each part once, however often that is used.
type tracer struct {
	Lineage
	queries map[*Query]bool
	outputs map[*Output]bool
	windows map[*Window]bool
	columns map[*table.Column]bool
}

func newTracer() *tracer {
	return &tracer{
		queries: map[*Query]bool{}, outputs: map[*Output]bool{},
		windows: map[*Window]bool{}, columns: map[*table.Column]bool{},
	}
}

// firstVisit marks the key as seen, and reports whether it was not before.
func firstVisit[K comparable](seen map[K]bool, key K) bool {
	first := !seen[key]
	seen[key] = true
	return first
}

func (t *tracer) allOutputs(q *Query) {
	for i := range q.Outputs {
		t.output(q, i)
	}
	t.rows(q)
}

func (t *tracer) output(q *Query, i int) {
	if i >= len(q.Outputs) || !firstVisit(t.outputs, q.Outputs[i]) {
		return
	}
	for _, e := range q.Values(i) {
		t.expr(q, e)
	}
	t.rows(q)
}

// rows follows what decides which rows q gives.
func (t *tracer) rows(q *Query) {
	if !firstVisit(t.queries, q) {
		return
	}
	for i, s := range q.From {
		if i > 0 {
			t.Joins = append(t.Joins, s)
		}
		switch {
		case s.Dataset != nil && !slices.Contains(t.Datasets, s.Dataset):
			t.Datasets = append(t.Datasets, s.Dataset)
		case s.Query != nil && !s.Query.Open:
			t.rows(s.Query)
		case s.Query != nil:
			t.allOutputs(s.Query)
		case s.CTE != nil: // in a recursion, any column may decide the next rows
			t.allOutputs(s.CTE.Query)
		}
	}
	for _, arm := range q.Arms {
		if q.Open {
			t.allOutputs(arm)
		}
		t.rows(arm)
	}
	for _, e := range q.Shaping() {
		t.expr(q, e)
	}
	if len(q.BareColumns(q.AfterGrouping()...)) > 0 {
		for _, e := range q.Aggregates() {
			if e.PicksRow() {
				t.expr(q, e)
			}
		}
	}
	if q.ComparesRows() || q.Unclear {
		t.allOutputs(q)
	}
}

func (t *tracer) expr(in *Query, e *Expr) {
	for part := range e.Parts() {
		switch {
		case part.Op == Column:
			t.column(part.Ref)
		case part.Op == Alias && part.Output.Expr != nil:
			if firstVisit(t.outputs, part.Output) {
				t.expr(in, part.Output.Expr)
			}
		case part.Op == Alias:
			t.output(in, slices.Index(in.Outputs, part.Output))
		case part.Op == Exists:
			t.rows(part.Query)
		case part.Query != nil:
			t.allOutputs(part.Query)
		case part.Window != nil:
			for w := part.Window.Base; w != nil && firstVisit(t.windows, w); w = w.Base {
				for _, key := range w.Exprs() {
					t.expr(in, key)
				}
			}
		}
	}
}

func (t *tracer) column(r Ref) {
	if c := r.Column(); c != nil && firstVisit(t.columns, c) {
		t.Columns = append(t.Columns, Origin{r.Source.Dataset, c})
	}
	if r.Output() != nil {
		t.output(r.Source.Query, r.Index)
	}
}
