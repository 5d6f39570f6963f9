package plan

import (
	"slices"

	"reckon/store/table"
)

// A Merge describes a result put together from plans with the same keys. Its measures are those of the parts, in order.
type Merge struct {
	Parts []Part
	// Derived are further columns: arithmetic over Refs to the parts' measures and to earlier Derived.
	Derived []Output
	// Columns are the names of the result, in order: the period if there is one, the other keys, and then the measures.
	Columns []string
	// Periods, where the result is split by period, are the labels that each member gets a row
	// for even if it has no data.
	Periods []string

	// Top lists the members to keep, in order. The rest are aggregated as one more member, which is called (other).
	// If Top is nil, every member is kept.
	Top [][]table.Value
	// Sort goes by Columns.
	// Without it, rows come by period and then member or, with no periods, the highest value first.
	Sort []Order
	// Limit, if above 0, applies in place of the row cap.
	Limit int
}

// A Share is a column of a Merge as a fraction of its total in the period. It can stand only in Derived.
type Share struct{ Of Ref }

func (e Share) children() []Expr { return []Expr{e.Of} }

// A Part is one side of a Merge: the actuals, the targets or the earlier values.
type Part struct {
	Name string
	Plan Plan
	// Moves carry the rows of Plan into the result's periods. If Moves is nil, the rows stay in their own periods.
	// If it is empty but not nil, the part contributes no rows.
	Moves []Move
	// Dated says that the plan's first key is matched to each Move's From.
	Dated bool
	// Fills says that in a period that a move leads to, a group with no rows
	// has the measure's value over no rows, and not NULL.
	Fills bool

	// Spans, in place of the three fields above, choose the rows of each period. Then no key of the plan is a period.
	Spans *Spans
}

// A Move carries rows into a period of the result, scaled by Share.
type Move struct {
	From  Literal
	To    string // "" where the result is not split by period
	Share float64
}

// Spans say which days each period of a result covers. They may overlap.
// In a period with no span, the measures are NULL.
type Spans struct {
	Timing // its Time is not nil
	List   []Span
	// OnceADay says that no member has two rows on one day, although their times of day may differ.
	OnceADay bool
}

// A Span is the days behind one period of a result.
type Span struct {
	To    string // as in Move
	Days  Range  // with Until or Each, only the last of them matters
	Dates int    // for an average, how many of the days the dataset has rows on
}

// A Timing says how a measure's rows belong to a span of days.
// With the zero Timing, they count if the dataset's time lies in it.
type Timing struct {
	// Time is the date that periods apply to, in place of the dataset's.
	Time *Field
	// Until makes a row count from its Time up to the day before this date, or for ever if this is NULL.
	Until *Field
	// Each makes a row count from its Time until a later one has the same values in these fields.
	Each []Field
	// Last counts only the span's last date with rows, and Average takes the mean of each such date's value.
	Last, Average bool
}

// IsLevel reports whether the measure is a state on a day, which does not add up over time.
func (t Timing) IsLevel() bool { return t.Until != nil || t.Last || t.Average }

// Fields returns all that the timing reads.
func (t Timing) Fields() []Field {
	fields := slices.Clone(t.Each)
	for _, f := range []*Field{t.Time, t.Until} {
		if f != nil {
			fields = append(fields, *f)
		}
	}
	return fields
}

// Equal reports whether both timings choose the same rows.
func (t Timing) Equal(u Timing) bool {
	return t.Last == u.Last && t.Average == u.Average && len(t.Each) == len(u.Each) &&
		slices.EqualFunc(t.Fields(), u.Fields(), Field.Equal)
}
