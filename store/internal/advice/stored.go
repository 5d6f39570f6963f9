package advice

import (
	"cmp"
	"fmt"
	"slices"

	"reckon/store/internal/bind"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// Everything returns the lineage of what may depend on any column of the datasets.
func Everything(read table.Datasets) rel.Lineage {
	lineage := rel.Lineage{Datasets: read}
	for _, d := range read {
		for i := range d.Columns {
			lineage.Columns = append(lineage.Columns, rel.Origin{Dataset: d, Column: &d.Columns[i]})
		}
	}
	return lineage
}

// stored returns the doubts that the snapshot holds about a lineage's datasets and columns,
// apart from those whose rows the query leaves out.
func (r *review) stored(lineage rel.Lineage) []doubt.Doubt {
	var doubts []doubt.Doubt
	add := func(d *table.Dataset, stored []doubt.Doubt) {
		for _, one := range stored {
			leavesOut := func(filter string) bool { return filter != "" && !r.meetsRowsAtStake(d, filter) }
			switch {
			case one.WhenAdded && r.exact: // see doubtsWhenAdded
			case leavesOut(one.Filter), one.Filter != "" && leavesOut(one.OtherFilter):
			case cmp.Or(one.Silences, one.Kind) == doubt.Overlap && r.ignoresRepeats(d):
			default:
				doubts = append(doubts, one)
			}
		}
	}
	for _, d := range lineage.Datasets {
		add(d, r.Doubts.OfDataset(d))
	}
	for _, o := range lineage.Columns {
		add(o.Dataset, r.Doubts.OfColumn(o.Dataset, o.Column))
	}
	return doubts
}

// meetsRowsAtStake reports whether the query may read a row of d that does not pass the filter.
func (r *review) meetsRowsAtStake(d *table.Dataset, filter string) bool {
	alone := table.Datasets{d}
	passes, err := bind.Catalog{Datasets: alone, Dataset: alone.Find}.RowCondition(d, filter)
	if err != nil || !r.exact || len(passes.Lookups) > 0 {
		return true
	}
	for _, q := range r.queries {
		meets := slices.ContainsFunc(q.From, func(source *rel.Source) bool {
			if source.Dataset != d {
				return false
			}
			probe, _ := ownRows(source)
			own := rel.Rewrite(passes.Query.Outputs[0].Expr, func(e *rel.Expr) *rel.Expr {
				if e.Op != rel.Column {
					return nil
				}
				return probe.From[0].Column(e.Ref.Index)
			})
			passing, all, ok := r.share(probe, own)
			return !ok || passing < all
		})
		if meets {
			return true
		}
	}
	return false
}

// doubtsWhenAdded raises the stored doubts that are about the sum of a column,
// for each sum that does not deal with them.
func doubtsWhenAdded(r *review) {
	for _, a := range amountsIn(r) {
		for _, stored := range r.Doubts.OfColumn(a.Dataset, a.Column) {
			if !stored.WhenAdded || !a.isSummed() {
				continue
			}
			isAboutNulls := cmp.Or(stored.Silences, stored.Kind) == doubt.Missing
			if stored.Kind == doubt.Missing {
				stored.Fault = fault(doubt.Missing, a.Dataset.Name, a.Column.Name)
			}
			if !isAboutNulls && !a.isRegrouped() {
				r.raise(stored)
			}
			if !isAboutNulls || !a.keepsNulls {
				continue
			}
			nulls, known := r.nullsIn(a)
			if known && nulls < stored.Rows {
				stored.Fact += fmt.Sprintf(" This result has %s of them.", numeral(nulls))
				stored.Rows = nulls
			}
			if !known || nulls > 0 {
				r.raise(stored)
			}
		}
	}
}

// nullsIn returns how many NULLs of the amount its sum meets.
func (r *review) nullsIn(a amount) (nulls int64, known bool) {
	own := r.beside(a, a.stored().Index)
	if own == nil {
		return 0, false
	}
	nulls, _, known = r.share(a.rows(), rel.NewIsNull(own))
	return nulls, known
}

// ignoresRepeats reports whether each query that reads the dataset gives the same result however often a row is there.
func (r *review) ignoresRepeats(d *table.Dataset) bool {
	counts := func(call *rel.Expr) bool { return !call.Distinct && !call.PicksRow() }
	return r.exact && !slices.ContainsFunc(r.queries, func(q *rel.Query) bool {
		reads := slices.ContainsFunc(q.From, func(s *rel.Source) bool { return s.Dataset == d })
		return reads && (slices.ContainsFunc(q.Aggregates(), counts) || !q.Distinct && !q.IsGrouped())
	})
}
