package columns

import (
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/internal/vector"
	"reckon/store/table"
)

const errWindow refusal = "the arrays lack one of its window functions or frames"

// A window is the rows of a source, sorted into partitions.
type window struct {
	*Run
	*sorted
	of        *source
	partition []*rel.Expr
	order     []term
	// settled says that rows which tie in the window's order are in the order in which SQLite takes them.
	settled bool
}

func windowOf(w *rel.Window) *window {
	ordered := w
	for len(ordered.OrderBy) == 0 && ordered.Base != nil {
		ordered = ordered.Base
	}
	return &window{partition: rel.RewriteAll(w.PartitionKeys(), rel.WithoutAliases), order: termsOf(ordered.OrderBy)}
}

func boundsOf(w *rel.Window) string {
	for w.Frame == "" && w.Base != nil {
		w = w.Base
	}
	return strings.ToUpper(strings.Join(strings.Fields(w.Frame), " "))
}

func (w *window) terms() []term { return append(ascending(w.partition), w.order...) }

func (w *window) isSame(other *window) bool {
	return len(w.partition) == len(other.partition) && slices.EqualFunc(w.terms(), other.terms(), func(a, b term) bool {
		return a.Direction == b.Direction && rel.Same(a.Expr, b.Expr)
	})
}

func (w *window) startsPartition(place int) bool { return !w.tie(place, len(w.partition)) }
func (w *window) startsPeers(place int) bool     { return !w.tie(place, len(w.partition)+len(w.order)) }

// withWindows returns a result whose source also holds the calls of window functions in some expressions.
func (r *Run) withWindows(of *result, list []*rel.Expr) (*result, error) {
	var calls []*rel.Expr
	var windows, distinct []*window
	for _, e := range list {
		for call := range e.Parts() {
			if call.Window == nil || slices.Contains(calls, call) {
				continue
			}
			w := windowOf(call.Window)
			at := slices.IndexFunc(distinct, w.isSame)
			if at < 0 {
				at, distinct = len(distinct), append(distinct, w)
			}
			calls, windows = append(calls, call), append(windows, distinct[at])
		}
	}
	if len(calls) == 0 {
		return of, nil
	}
	// SQLite sorts for one window after another, so only with one is it known how ties come.
	before := of.ordering
	before.settled = before.settled && len(distinct) == 1
	for _, w := range distinct {
		s, err := r.sort(of.source, before.by(w.terms()).terms)
		if err != nil {
			return nil, err
		}
		w.Run, w.sorted, w.of, w.settled = r, s, of.source, before.settled
	}
	var held values
	for i, call := range calls {
		v, err := windows[i].call(call)
		if err != nil {
			return nil, err
		}
		held.add(call, v)
	}
	var after ordering
	if before.settled {
		after = before.by(distinct[0].terms())
	}
	both := r.beside(of.rows, selection{from: held.source(of.rows)}, selection{from: of.source})
	return &result{both, of.outputs, after}, r.spend(8 * of.rows * len(calls))
}

func (w *window) call(e *rel.Expr) (*vector.Vector, error) {
	frame := boundsOf(e.Window)
	byRows := frame == "ROWS UNBOUNDED PRECEDING" || frame == "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW"
	if byRows || e.IsCall("row_number", "ntile", "lag", "lead", "first_value") {
		for place := 0; !w.settled && place < len(w.rows); place++ {
			if !w.startsPeers(place) {
				return nil, errOrder
			}
		}
	}
	switch {
	case carriesMore(e):
		return nil, errCollation
	case frame != "" && !byRows:
		return nil, errWindow
	case e.IsCall("row_number", "rank", "dense_rank"):
		return w.rank(e.Name), nil
	case e.IsCall("ntile"):
		return w.tiles(e.Args[0])
	case e.IsCall("lag", "lead", "first_value"):
		return w.neighbour(e)
	case e.IsCall("count", "sum", "total", "avg", "min", "max"):
		return w.running(e, byRows)
	default:
		return nil, errWindow
	}
}

// tiles divides each partition into so many parts, of which the first are larger by a row where that is needed.
func (w *window) tiles(count *rel.Expr) (*vector.Vector, error) {
	if count.Op != rel.Literal || count.Value.Kind() != table.KindInt || count.Value.Int() < 1 {
		return nil, errWindow
	}
	words, start := make([]int64, len(w.rows)+1), 0
	for end := 1; end <= len(w.rows); end++ {
		if end < len(w.rows) && !w.startsPartition(end) {
			continue
		}
		rows, parts := int64(end-start), count.Value.Int()
		tile, left := int64(0), int64(0)
		for _, row := range w.rows[start:end] {
			if left == 0 {
				tile, left = tile+1, rows/parts+int64(vector.One(tile < rows%parts))
			}
			words[row], left = tile, left-1
		}
		start = end
	}
	return vector.New(vector.Int, words, nil), nil
}

func (w *window) rank(name string) *vector.Vector {
	words, countsPeers, isDense := make([]int64, len(w.rows)+1), name == "row_number", name == "dense_rank"
	var number, rank int64
	for place, row := range w.rows {
		number++
		switch {
		case w.startsPartition(place):
			number, rank = 1, 1
		case !countsPeers && !w.startsPeers(place):
		case isDense:
			rank++
		default:
			rank = number
		}
		words[row] = rank
	}
	return vector.New(vector.Int, words, nil)
}

// neighbour takes first_value, and lag and lead with a constant distance and no default.
func (w *window) neighbour(e *rel.Expr) (*vector.Vector, error) {
	distance := 1
	if len(e.Args) > 1 {
		n := e.Args[1].Value
		if len(e.Args) > 2 || e.Args[1].Op != rel.Literal || n.Kind() != table.KindInt || n.Int() < 0 {
			return nil, errWindow
		}
		distance = int(min(n.Int(), int64(len(w.rows))))
	}
	v, err := w.vectorOf(w.of, e.Args[0])
	if err != nil {
		return nil, err
	}
	neighbours, start := make([]int32, len(w.rows)), 0
	for place, row := range w.rows {
		if w.startsPartition(place) {
			start = place
		}
		switch earlier := place - distance; {
		case e.Name == "first_value":
			neighbours[row-1] = w.rows[start]
		case earlier < start:
		case e.Name == "lag":
			neighbours[row-1] = w.rows[earlier]
		default:
			neighbours[w.rows[earlier]-1] = row
		}
	}
	return v.Take(neighbours), nil
}

// running takes an aggregate from the start of the partition. Each set of peers, or else each row, is a group.
// Each group is then merged into the next.
func (w *window) running(e *rel.Expr, byRows bool) (*vector.Vector, error) {
	m, err := w.frameOf(w.of).measure(e)
	if err != nil {
		return nil, err
	}
	groups, next := make([]int32, len(w.rows)), []int32{0}
	for place, row := range w.rows {
		if !w.startsPartition(place) && (byRows || w.startsPeers(place)) {
			next[len(next)-1] = int32(len(next))
		}
		if byRows || w.startsPeers(place) {
			next = append(next, 0)
		}
		groups[row-1] = int32(len(next) - 1)
	}
	a, b, scratch := m.plain(), newBatch(1), make([]int32, blockRows)
	defer b.release()
	if err := w.spend(a.grow(len(next) - 1)); err != nil {
		return nil, err
	}
	err = InBlocks(w.ctx, len(groups), 1, func(_, first, end int) error {
		b.fill(0, first, end)
		m.add(a, b, groups[first:end], scratch)
		return nil
	})
	if err == nil {
		err = a.merge(w.Run, a, next)
	}
	if err == nil && dependsOnOrder(a) {
		err = errOrder
	}
	if err != nil {
		return nil, err
	}
	v, err := a.result(w.Run)
	if err != nil {
		return nil, err
	}
	return v.Take(groups), nil
}
