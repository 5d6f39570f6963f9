package advice

import (
	"slices"

	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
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

// stored returns the doubts that the snapshot holds about a lineage's datasets and columns, apart from those whose rows the query leaves out.
func (r *review) stored(lineage rel.Lineage) []doubt.Doubt {
	var doubts []doubt.Doubt
	add := func(d *table.Dataset, stored []doubt.Doubt) {
		for _, one := range stored {
			if (!one.WhenAdded || !r.exact) && (one.Filter == "" || r.meetsRowsAtStake(d, one.Filter)) {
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
	st, err := bind.SQL("SELECT CASE WHEN "+filter+" THEN 0 ELSE 1 END FROM "+compile.Name(d.Name), r.Dialect, table.Datasets{d}, nil)
	if err != nil || !st.Exact() || !r.exact {
		return true
	}
	for _, q := range r.queries {
		meets := slices.ContainsFunc(q.From, func(source *rel.Source) bool {
			if source.Dataset != d {
				return false
			}
			probe, _ := ownRows(source)
			atStake := rel.Rewrite(st.Query.Outputs[0].Expr, func(e *rel.Expr) *rel.Expr {
				if e.Op != rel.Column {
					return nil
				}
				return probe.From[0].Column(e.Ref.Index)
			})
			rows, _, ok := r.share(probe, rel.New(rel.Equal, atStake, rel.NewInt(1)))
			return !ok || rows > 0
		})
		if meets {
			return true
		}
	}
	return false
}
