package bind

import (
	"fmt"
	"slices"

	"reckon/store/internal/calendar"
	"reckon/store/internal/rel"
	"reckon/store/plan"
)

// maxSpanColumns bounds the aggregates of a part that needs one for each span. SQLite's limit is 2,000 columns.
const maxSpanColumns = 1500

// A spanner builds the rows of a part whose periods are spans of days, which may overlap.
//
// It aggregates the dataset once, by member and piece of time, and then each span from its pieces. An aggregate that
// cannot be put together from pieces, such as a distinct count,
// is instead worked out once for each span, with a filter.
type spanner struct {
	*plan.Spans
	name  string
	root  *rel.Query // which defines the CTEs
	j     *joiner    // over the dataset, with the members as its outputs
	piece calendar.Grain
	// dates are the labels of the piece in which a row starts to count, and of any in which it no longer does.
	dates []*rel.Expr
	list  *rel.CTE // with the columns period, first and last, and for an average, dates
}

func newSpanner(root *rel.Query, p plan.Part, j *joiner) *spanner {
	s := &spanner{Spans: p.Spans, name: p.Name, root: root, j: j, piece: calendar.Month}
	endsOnly := s.Until != nil || s.Each != nil
	for _, span := range s.List {
		months := span.Days.Whole(plan.Month)
		if s.Average || months.To != span.Days.To || !endsOnly && months.From != span.Days.From {
			s.piece = calendar.Day
		}
	}
	s.dates = []*rel.Expr{s.pieceOf(j, *s.Time)}
	if s.Until != nil {
		s.dates = append(s.dates, s.pieceOf(j, *s.Until))
	} else if s.Each != nil {
		s.dates = s.joinLatest()
	}

	columns := []string{"period", "first", "last"}
	if s.Average {
		columns = append(columns, "dates")
	}
	var rows [][]*rel.Expr
	for _, span := range s.List {
		first, last := s.ends(span)
		rows = append(rows, []*rel.Expr{text(span.To), first, last, rel.NewInt(span.Dates)}[:len(columns)])
	}
	s.list = defineValues(root, p.Name+" periods", rows, columns...)
	return s
}

func (s *spanner) pieceOf(j *joiner, date plan.Field) *rel.Expr {
	return rel.Named(rel.Period, string(s.piece), j.field(date))
}

func (s *spanner) ends(span plan.Span) (first, last *rel.Expr) {
	return text(s.piece.Label(span.Days.From)), text(s.piece.Label(span.Days.To))
}

// counts returns the condition that a row with these dates belongs to the span from first to last.
func counts(dates []*rel.Expr, first, last *rel.Expr) *rel.Expr {
	if len(dates) == 1 {
		return rel.New(rel.Between, dates[0], first, last)
	}
	stillOpen := rel.New(rel.Or, rel.NewIsNull(dates[1]), rel.New(rel.Greater, dates[1], last))
	return rel.All(rel.New(rel.LessOrEqual, dates[0], last), stillOpen)
}

// joinLatest keeps only the latest rows of each member in each piece, which it finds before any filter.
// It returns the piece of such a row, and the next in which the member has one.
func (s *spanner) joinLatest() []*rel.Expr {
	all := newJoiner(s.j.query.From[0].Dataset)
	for _, f := range s.Each {
		groupBy(all.query, f.Column.Name, all.field(f))
	}
	groupBy(all.query, "piece", s.pieceOf(all, *s.Time))
	all.query.Select("latest", rel.NewCall("max", all.field(*s.Time)))
	all.query.Where = rel.Negation(rel.NewIsNull(all.field(*s.Time)))

	withNext, members := &rel.Query{}, len(s.Each)
	pieces := withNext.Read(s.root.Define(s.name+" latest", all.query).Source(""))
	columns := selectAll(withNext, pieces)
	next := rel.NewCall("lead", columns[members])
	next.Window = &rel.Window{Partition: columns[:members], OrderBy: []rel.Order{{Expr: columns[members]}}}
	withNext.Select("next", next)

	var own []*rel.Expr // their joins come before that of the latest rows
	for _, f := range s.Timing.Fields() {
		own = append(own, s.j.field(f))
	}
	q := s.j.query
	latest := q.Read(s.root.Define(s.name+" versions", withNext).Source("v"))
	latest.Join = rel.CrossJoin // which has SQLite read the dataset once, and look up each row here
	q.Where = rel.All(q.Where, rel.New(rel.Equal, own[members], latest.Column(members+1)))
	for i := range members {
		q.Where = rel.All(q.Where, rel.New(rel.Is, own[i], latest.Column(i)))
	}
	return []*rel.Expr{latest.Column(members), latest.Column(members + 2)}
}

// rows returns the query that gives the period if there are several, the members, and then each of the values.
// Those are whole measures for an average, and otherwise bare aggregates.
func (s *spanner) rows(values []*rel.Output, periods bool) (*rel.Query, error) {
	pieces, q := s.j.query, &rel.Query{}
	members := len(pieces.Outputs)
	needsRows := func(o *rel.Output) bool { return !mergesFromPieces(o.Expr) }
	fromPieces := s.Average || !slices.ContainsFunc(values, needsRows)
	if !fromPieces && len(values)*len(s.List) > maxSpanColumns {
		return nil, fmt.Errorf("A distinct count, a median or the like is worked out anew for each period, "+
			"so it is limited to %d periods here. "+
			"Narrow the range, or use a longer grain.", maxSpanColumns/len(values))
	}
	rows := q.Read(s.root.Define(s.name+" pieces", pieces).Source("r"))
	spans := q.Read(s.list.Source("p"))
	if periods {
		q.Select("period", spans.Column(0))
	}
	for i, key := range pieces.Outputs[:members] {
		q.Select(key.Name, rows.Column(i))
	}
	// add puts a column in the pieces, and returns it as the spans read it.
	add := func(name string, e *rel.Expr) *rel.Expr {
		pieces.Select(name, e)
		return rows.Column(len(pieces.Outputs) - 1)
	}
	if !fromPieces {
		spans.Join = rel.CrossJoin
		s.selectBySpan(q, values, spans.Column(0), add)
		return q, nil
	}

	for _, key := range q.Outputs {
		q.GroupBy = append(q.GroupBy, rel.NewAlias(key))
	}
	var dates []*rel.Expr
	for i, date := range s.dates {
		dates = append(dates, add([]string{"piece", "until"}[i], date))
		pieces.GroupBy = append(pieces.GroupBy, rel.NewAlias(pieces.Outputs[members+i]))
	}
	spans.On = counts(dates, spans.Column(1), spans.Column(2))
	for _, value := range values {
		if s.Average {
			dateCount := rel.NewCall("max", spans.Column(3))
			q.Select(value.Name, meanOverDates(value.Expr, add(value.Name, value.Expr), dateCount))
		} else {
			q.Select(value.Name, merged(value, add))
		}
	}
	return q, nil
}

// selectBySpan gives each aggregate a column for each span, and selects that of the period.
func (s *spanner) selectBySpan(
	q *rel.Query, values []*rel.Output, period *rel.Expr, add func(string, *rel.Expr) *rel.Expr,
) {
	var conditions []*rel.Expr
	for _, span := range s.List {
		first, last := s.ends(span)
		conditions = append(conditions, counts(s.dates, first, last))
	}
	s.j.query.Where = rel.All(s.j.query.Where, rel.New(rel.Or, conditions...))
	for _, value := range values {
		choice := []*rel.Expr{period}
		for i, span := range s.List {
			inSpan := *value.Expr
			inSpan.Filter = rel.All(conditions[i], inSpan.Filter)
			choice = append(choice, text(span.To), add(fmt.Sprint(value.Name, " ", i+1), &inSpan))
		}
		q.Select(value.Name, rel.New(rel.Switch, append(choice, null())...))
	}
}

func mergesFromPieces(aggregate *rel.Expr) bool {
	collates := aggregate.Has(func(e *rel.Expr) bool { return e.Op == rel.Collate })
	return aggregate.IsCall("sum", "total", "count", "avg", "min", "max") && !aggregate.Distinct && !collates
}

// merged returns an aggregate as it is put together from those of the pieces, which it adds.
func merged(value *rel.Output, add func(string, *rel.Expr) *rel.Expr) *rel.Expr {
	sumOf := func(function string) *rel.Expr {
		ofPiece := rel.NewCall(function, value.Expr.Args...)
		ofPiece.Filter = value.Expr.Filter
		return rel.NewCall("sum", add(value.Name, ofPiece))
	}
	switch e := value.Expr; e.Name {
	case "min", "max":
		return rel.NewCall(e.Name, add(value.Name, e))
	case "avg":
		return rel.New(rel.Ratio, sumOf("sum"), sumOf("count"))
	default:
		return sumOf(e.Name)
	}
}

// meanOverDates returns the mean of a measure's daily values. On a date when a member has no rows,
// it has the measure's value over no rows: 0 for a sum, which counts, or NULL for a ratio, which does not.
func meanOverDates(measure, daily, dates *rel.Expr) *rel.Expr {
	if (&resolver{}).addsUp(measure) {
		return rel.New(rel.Ratio, rel.NewCall("sum", daily), dates)
	}
	empty := overNoRows(measure)
	absent := rel.New(rel.Case, rel.NewIsNull(empty), rel.NewInt(0), rel.New(rel.Subtract, dates, rel.NewCall("count")))
	sum := rel.New(rel.Add, rel.NewCall("total", daily), rel.New(rel.Multiply, orZero(empty), absent))
	return rel.New(rel.Ratio, sum, rel.New(rel.Add, rel.NewCall("count", daily), absent))
}

// overNoRows returns what a measure that is a number gives for a group with no rows.
func overNoRows(measure *rel.Expr) *rel.Expr {
	return rel.Rewrite(measure, func(e *rel.Expr) *rel.Expr {
		if !e.IsAggregate() {
			return nil
		}
		if empty := e.Function().OverNoRows; !empty.IsNull() {
			return rel.NewLiteral(empty)
		}
		return nullOf(e.Type.Kind)
	})
}

func groupBy(q *rel.Query, name string, key *rel.Expr) {
	q.GroupBy = append(q.GroupBy, rel.NewAlias(q.Select(name, key)))
}

// selectAll selects each column of a source, and returns them.
func selectAll(q *rel.Query, s *rel.Source) (columns []*rel.Expr) {
	for i, name := range s.ColumnNames() {
		columns = append(columns, q.Select(name, s.Column(i)).Expr)
	}
	return columns
}
