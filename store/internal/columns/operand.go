package columns

import (
	"errors"
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

// An operand is an expression that is ready to be worked out for batches, by any number of cores at once.
type operand struct {
	vector.Domain
	// eval returns a word for each row. They must not be changed, and hold until the batch's buffers are freed.
	eval func(b *batch) []int64
	// loose, where it is set, is a quicker eval of reals. It may give -0, and any NaN for NULL.
	loose func(b *batch) []int64
	// within, where it is set, is the same condition in a form that picks rows quickly.
	within     *interval
	isConstant bool
	steps      int // that eval takes, counting a part as often as it is worked out
}

// maxSteps bounds the work on one batch, during which nothing can stop a query.
const maxSteps = 100_000

// A frame is the sources that expressions can read, each at its slot.
type frame struct {
	*Run
	sources []*source
	// optional says of each slot whether an outer join may leave it without a row.
	optional []bool
}

func (r *Run) frameOf(s *source) *frame { return &frame{r, []*source{s}, []bool{false}} }

// errSeveralSources asks for the joined rows as one source, over which the expression can be prepared.
const errSeveralSources refusal = "a function or a subquery in an outer join's ON reads several tables"

// slotOf returns the slot whose source holds an expression, or -1.
func (f *frame) slotOf(e *rel.Expr) int {
	return slices.IndexFunc(f.sources, func(s *source) bool { return s.holds(e) })
}

// operand prepares an expression. What the arrays have no operator for goes to SQLite.
func (f *frame) operand(e *rel.Expr) (*operand, error) {
	if f.ctx.Err() != nil {
		return nil, f.stopped()
	}
	if slot := f.slotOf(e); slot >= 0 {
		v, err := f.sources[slot].read(e, nil)
		if err != nil {
			return nil, err
		}
		return f.column(slot, v), nil
	}
	e = f.byDay(e)
	switch {
	case e.Query != nil:
		return f.subquery(e)
	case e.Op == rel.Column || e.IsAggregate() || e.Window != nil:
		return nil, errBareColumn
	case !e.Op.IsCondition() && e.Has(func(part *rel.Expr) bool { return part.Op == rel.Collate }):
		return nil, errCollation // it reaches up to the comparison that has e in it
	}
	if input := f.onlyText(e); input != nil {
		return f.perText(e, input)
	}
	o, err := f.native(e)
	if err == nil && o.steps > maxSteps {
		return nil, errNotNative
	}
	if isDeclined(err) && !errors.Is(err, errSeveralSources) && !errors.Is(err, errMemory) {
		return f.evaluated(e)
	}
	return o, err
}

func (f *frame) operands(list []*rel.Expr) ([]*operand, error) {
	operands := make([]*operand, len(list))
	for i, e := range list {
		var err error
		operands[i], err = f.operand(e)
		if err != nil {
			return nil, err
		}
	}
	return operands, nil
}

// native prepares arithmetic, comparisons, logic and choices.
func (f *frame) native(e *rel.Expr) (*operand, error) {
	tests, results := e.Branches()
	switch {
	case e.Op == rel.Literal:
		return literal(e.Value)
	case e.Op == rel.And, e.Op == rel.Or, e.Op == rel.Not:
		return f.logic(e)
	case e.Op == rel.In:
		return f.inList(e)
	case e.Op == rel.Contains:
		return f.contains(e)
	case len(tests) > 0:
		return f.cases(e.Op == rel.Switch, tests, results)
	}
	apply := operatorOf(e)
	if apply == nil {
		return nil, errNotNative
	}
	args, err := f.operands(e.Args)
	if err != nil {
		return nil, err
	}
	return apply(f, args)
}

// operatorOf returns what makes the operand of e from those of its arguments, or nil.
func operatorOf(e *rel.Expr) func(f *frame, args []*operand) (*operand, error) {
	switch {
	case e.Op.IsArithmetic():
		return func(_ *frame, args []*operand) (*operand, error) { return arithmetic(e.Op, args[0], args[1]) }
	case e.Op == rel.Prefix && e.Name == "+":
		return func(_ *frame, args []*operand) (*operand, error) { return args[0], nil }
	case e.Op == rel.Prefix && e.Name == "-":
		return func(_ *frame, args []*operand) (*operand, error) { return negative(args[0]) }
	case e.Op == rel.Cast && e.Affinity() == rel.RealAffinity:
		return func(_ *frame, args []*operand) (*operand, error) { return asReal(args[0]) }
	case e.IsCall("abs") && len(e.Args) == 1:
		return (*frame).absolute
	case e.Op.IsComparison():
		return func(f *frame, args []*operand) (*operand, error) { return f.compare(args[0], e.Op, args[1]) }
	case e.Op == rel.Is && !e.Args[1].IsTruth():
		return func(f *frame, args []*operand) (*operand, error) { return f.is(args[0], args[1], e.Negated) }
	case e.Op == rel.Between:
		return func(f *frame, args []*operand) (*operand, error) { return f.between(args, e.Negated) }
	case e.IsCall("coalesce", "ifnull") && len(e.Args) > 1:
		return (*frame).coalesce
	case e.IsCall("min", "max") && len(e.Args) == 2:
		return func(f *frame, args []*operand) (*operand, error) { return f.extreme(args[0], args[1], e.Name == "max") }
	case e.IsCall("nullif") && len(e.Args) == 2:
		return (*frame).nullIf
	default:
		return nil
	}
}

// column returns the operand that reads a vector of the source at a slot.
func (f *frame) column(slot int, v *vector.Vector) *operand {
	o := &operand{Domain: v.Domain, steps: 1}
	o.Nullable = o.Nullable || f.optional[slot]
	o.eval = func(b *batch) []int64 {
		if b.consecutive == slot {
			return v.Span(b.first, b.buffer())
		}
		return v.Gather(b.rowsOf(slot), b.buffer())
	}
	return o
}

func constant(d vector.Domain, word int64) *operand {
	words := slices.Repeat([]int64{word}, blockRows)
	d.Nullable = word == d.Null()
	return &operand{Domain: d, isConstant: true, eval: func(b *batch) []int64 { return words[:b.size] }}
}

func null() *operand { return constant(vector.Domain{}, vector.Null) }

func integer(n int64) *operand { return constant(vector.Domain{Kind: vector.Int, Low: n, High: n}, n) }

func literal(value table.Value) (*operand, error) {
	var b vector.Builder
	b.Add(value)
	v, ok := b.Vector()
	if !ok {
		return nil, errNotNative
	}
	if v.Texts != nil {
		v.Texts.Name = quoted(value)
	}
	return constant(v.Domain, v.Words()[1]), nil
}

// word returns the value of a constant.
func (o *operand) word() int64 {
	b := newBatch(0)
	defer b.release()
	b.size = 1
	return o.eval(b)[0]
}

// derive returns an operand that is worked out from others. If those are constant, that is done at once.
func derive(d vector.Domain, eval func(b *batch) []int64, from ...*operand) *operand {
	o := &operand{Domain: d, eval: eval, steps: 1}
	for _, part := range from {
		o.steps += part.steps
	}
	if !slices.ContainsFunc(from, func(part *operand) bool { return !part.isConstant }) {
		return constant(d, o.word())
	}
	return o
}

// mapped returns an operand whose words a kernel makes of those of another.
func mapped(d vector.Domain, from *operand, kernel func(words, out []int64) []int64) *operand {
	return derive(d, func(b *batch) []int64 { return kernel(from.eval(b), b.buffer()) }, from)
}

// vectorOf works out an expression for each row of a source.
func (r *Run) vectorOf(s *source, e *rel.Expr) (*vector.Vector, error) {
	if known := s.fetched.of(e); known != nil {
		return known, nil
	}
	if s.holds(e) {
		return s.read(e, nil)
	}
	o, err := r.frameOf(s).operand(e)
	if err != nil {
		return nil, err
	}
	v, err := r.materialize(o, s.rows)
	if err == nil {
		s.fetched.add(e, v)
	}
	return v, err
}

func (r *Run) vectorsOf(s *source, list []*rel.Expr) ([]*vector.Vector, error) {
	vectors := make([]*vector.Vector, len(list))
	for i, e := range list {
		var err error
		vectors[i], err = r.vectorOf(s, e)
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// materialize returns the vector of an operand over one source of so many rows.
func (r *Run) materialize(o *operand, rows int) (*vector.Vector, error) {
	if err := r.spend(8 * rows); err != nil {
		return nil, err
	}
	words := make([]int64, rows+1)
	if err := r.evalInto(words, o, rows); err != nil {
		return nil, err
	}
	return vector.Compact(o.Kind, words, o.Texts), nil
}

// evalInto puts the word of each row at that row's place, sharing the rows among the cores.
func (r *Run) evalInto(words []int64, o *operand, rows int) error {
	batches := make([]*batch, Shares(rows))
	for share := range batches {
		batches[share] = newBatch(1)
		defer batches[share].release()
	}
	return InBlocks(r.ctx, rows, len(batches), func(share, first, end int) error {
		batches[share].fill(0, first, end)
		copy(words[first+1:], o.eval(batches[share]))
		return nil
	})
}

// carriesMore reports whether a value carries more than a word can: a collation, or that its text is JSON.
func carriesMore(e *rel.Expr) bool {
	if e.Op == rel.Collate || e.Op == "->" || e.Op == rel.Call && strings.HasPrefix(e.Name, "json") {
		return true
	}
	if e.Op == rel.Subquery && slices.ContainsFunc(e.Query.Values(0), carriesMore) {
		return true
	}
	return slices.ContainsFunc(e.Args, carriesMore)
}

func (f *frame) mostRows() (rows int) {
	for _, s := range f.sources {
		rows = max(rows, s.rows)
	}
	return rows
}
