package columns

import (
	"context"
	"fmt"
	"slices"

	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// The arrays have their own arithmetic, comparisons and choices, and nothing more. Any other expression goes to SQLite,
// once for each set of values that its inputs hold together. So it is fast, and cannot differ from SQLite.

// manySets is how many sets of values SQLite is given at once. It takes it some hundredths of a second.
const manySets = 1 << 16

// inputsOf returns the parts of an expression that SQLite is given as
// values: those that a source holds, and subqueries.
func (f *frame) inputsOf(e *rel.Expr, inputs []*rel.Expr) []*rel.Expr {
	isHeld := e.Op != rel.Literal && f.slotOf(e) >= 0
	if isHeld || e.Op == rel.Column || e.Query != nil || e.IsAggregate() || e.Window != nil {
		return appendNew(inputs, e)
	}
	for _, arg := range e.Args {
		inputs = f.inputsOf(arg, inputs)
	}
	return inputs
}

// slotsOf returns the slots that an expression reads, also from within its subqueries.
func (f *frame) slotsOf(e *rel.Expr) (slots slotSet) {
	if slot := f.slotOf(e); slot >= 0 {
		return 1 << slot
	}
	for _, arg := range e.Args {
		slots |= f.slotsOf(arg)
	}
	if e.Query != nil {
		for _, outer := range f.outerColumns(e.Query) {
			slots |= f.slotsOf(outer)
		}
	}
	return slots
}

// onlyText returns the one input of an expression of several steps, if that is a text whose values repeat.
// Otherwise it returns nil.
func (f *frame) onlyText(e *rel.Expr) *rel.Expr {
	isHeld := func(part *rel.Expr) bool { return f.slotOf(part) >= 0 }
	if e.Op == rel.Call || e.Op.IsComparison() && slices.ContainsFunc(e.Args, isHeld) { // those take one step anyway
		return nil
	}
	inputs := f.inputsOf(e, nil)
	if len(inputs) != 1 || !isHeld(inputs[0]) {
		return nil
	}
	v, err := f.sources[f.slotOf(inputs[0])].read(inputs[0], nil)
	if err != nil || v.Kind != vector.Text || 2*(v.Texts.Len()+1) > f.mostRows() {
		return nil
	}
	return inputs[0]
}

// perText works out an expression once for each value of its only input, and then looks it up.
func (f *frame) perText(e, input *rel.Expr) (*operand, error) {
	inputs := []*rel.Expr{input}
	return f.perSet(inputs, func(args *arguments) (*vector.Vector, error) {
		return f.vectorOf((&values{inputs, args.values()}).source(args.count), e)
	})
}

// perSet returns an operand whose value depends only on some inputs. work gives its vector for their distinct sets.
func (f *frame) perSet(inputs []*rel.Expr, work func(*arguments) (*vector.Vector, error)) (*operand, error) {
	var slots slotSet
	for _, input := range inputs {
		slots |= f.slotsOf(input)
	}
	if slots == 0 {
		vectors, err := f.vectorsOf(new(values).source(1), inputs)
		if err != nil {
			return nil, err
		}
		v, err := work(&arguments{count: 1, values: func() []*vector.Vector { return vectors }})
		if err != nil {
			return nil, err
		}
		return constant(v.Domain, v.Words()[1]), nil
	}
	slot := slots.first()
	isHeld := func(e *rel.Expr) bool { return f.sources[slot].holds(e) }
	if slots != 1<<slot || f.optional[slot] && !all(inputs, isHeld) { // only what is held is NULL in row 0
		return nil, errSeveralSources
	}
	vectors, err := f.vectorsOf(f.sources[slot], inputs)
	if err != nil {
		return nil, err
	}
	args, err := f.arguments(slot, vectors)
	if err != nil {
		return nil, err
	}
	v, err := work(args)
	if err != nil {
		return nil, err
	}
	table := v.Words()[1:]
	return &operand{Domain: v.Domain, steps: 1, eval: func(b *batch) []int64 { return args.lookUp(b, table) }}, nil
}

func all[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !test(item) })
}

// evaluated has SQLite work out an expression.
func (f *frame) evaluated(e *rel.Expr) (*operand, error) {
	inputs := f.inputsOf(e, nil)
	comparesUnclear := func(part *rel.Expr) bool {
		isUnclear := func(arg *rel.Expr) bool {
			return arg.Affinity() == rel.UnclearAffinity && indexOf(inputs, arg) >= 0
		}
		compares := part.Op.IsCondition() && part.Op != rel.Like || part.Op == rel.Switch
		return (compares || part.Op == rel.Collate || part.Op == rel.Row) && slices.ContainsFunc(part.Args, isUnclear)
	}
	if e.Has(comparesUnclear) {
		return nil, errMixed
	}
	return f.perSet(inputs, func(args *arguments) (*vector.Vector, error) {
		name := nameFrom(fingerprint(e, inputs), args.name)
		if e.Has((*rel.Expr).ReadsClock) {
			name = ""
		}
		if f.mostSets > 0 && args.count > f.mostSets && !f.engine.has(name) {
			return nil, refusal("a function in it has too many different inputs")
		}
		kept, err := cached(f.ctx, f.engine, name, func() (keptVector, error) {
			v, err := f.evaluate(e, inputs, args)
			if err == nil && v.Texts != nil {
				v.Texts.Name = name
			}
			return keptVector{v}, err
		})
		return kept.Vector, err
	})
}

// evaluate gives SQLite the sets of values, a part at a time on each core.
func (r *Run) evaluate(e *rel.Expr, inputs []*rel.Expr, args *arguments) (*vector.Vector, error) {
	vectors := args.values()
	builders := make([]columnSink, Shares(8*args.count))
	err := inParallel(r.ctx, len(builders), func(ctx context.Context, share int) error {
		builders[share] = columnSink{run: r, columns: make([]vector.Builder, 1)}
		end := ShareStart(args.count, share+1, len(builders))
		for first := ShareStart(args.count, share, len(builders)); first < end; first += manySets {
			rows := tableOf(vectors, first, min(first+manySets, end))
			if err := r.engine.sqlite.Evaluate(ctx, e, inputs, rows, &builders[share]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, r.failed(err)
	}
	whole := &builders[0].columns[0]
	for i := range builders[1:] {
		whole.Append(&builders[i+1].columns[0])
	}
	v, ok := whole.Vector()
	if !ok {
		return nil, errMixed
	}
	return v, nil
}

// failed turns an error of SQLite's into a refusal, since it may be about a row that the whole query never reaches.
func (r *Run) failed(err error) error {
	switch {
	case r.ctx.Err() != nil:
		return r.stopped()
	case isDeclined(err):
		return err
	default:
		return refusal("a part of it fails on some rows")
	}
}

// tableOf returns the rows of some vectors from first up to end, counting from 0. With no vectors, they hold a NULL.
func tableOf(vectors []*vector.Vector, first, end int) *pages.Table {
	w, columns := pages.NewWriter(0), make([][]int64, len(vectors))
	for i, v := range vectors {
		columns[i] = v.Span(first+1, make([]int64, end-first))
	}
	for row := range end - first {
		for i, v := range vectors {
			if word := columns[i][row]; v.Kind == vector.Text && word != 0 {
				w.Text(v.Texts.Text(word))
			} else {
				w.Value(v.Value(word))
			}
		}
		if len(vectors) == 0 {
			w.Null()
		}
		w.EndRow()
	}
	return pages.Join(w)
}

// A columnSink builds a vector of each column that SQLite gives.
type columnSink struct {
	run     *Run
	columns []vector.Builder
	rows    int
	most    int // rows, or 0 for any number
	owed    int // bytes that the run has not been charged yet
}

func (*columnSink) Columns([]string) error { return nil }

func (s *columnSink) Row(row []table.Value) error {
	s.rows++
	if s.rows == s.most {
		return refusal("a recursion in it may have no end")
	}
	for i, v := range row {
		s.columns[i].Add(v)
		s.owed += 24
		if !v.IsNumber() {
			s.owed += len(v.String())
		}
	}
	if s.owed < 1<<16 {
		return nil
	}
	owed := s.owed
	s.owed = 0
	return s.run.spend(owed)
}

// fingerprint returns the same text for equal expressions of any two queries, whatever their inputs are called.
func fingerprint(e *rel.Expr, inputs []*rel.Expr) string {
	var text []byte
	var add func(e *rel.Expr)
	add = func(e *rel.Expr) {
		if at := indexOf(inputs, e); at >= 0 {
			text = fmt.Appendf(text, " $%d %s", at, e.Affinity())
			return
		}
		text = fmt.Appendf(text, " %s %q %t %d %d %s",
			e.Op, e.Name, e.Negated, len(e.Args), e.Type.Kind, quoted(e.Value))
		for _, arg := range e.Args {
			add(arg)
		}
	}
	add(e)
	return string(text)
}

// quoted returns a different text for each value.
func quoted(v table.Value) string { return fmt.Sprintf("%d%q%x", v.Kind(), v.String(), v.Float()) }
