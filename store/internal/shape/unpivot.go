package shape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reckon/store/internal/calendar"
	"reckon/store/internal/columns"
	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/pages"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// A wide is a dataset that is being unpivoted.
type wide struct {
	*draft
	config.Unpivot
	parts []pages.Part
	*product

	kept, turned []int // the places of the columns that stay, and of those that become rows
	headers      headers
}

func (e *fileEngine) unpivot(ctx context.Context, d *draft) outcome {
	r := e.recipeOfWhole(d, "unpivot")
	r.add("%#v", *d.settings.Unpivot)
	r.addTypes(d)
	return e.replace(d, e.produce(ctx, r, func(p *product) error {
		w := &wide{draft: d, Unpivot: *d.settings.Unpivot, parts: e.partsOf(d.Dataset), product: p}
		if err := w.choose(); err != nil {
			return err
		}
		if err := w.leaveOutTotals(ctx); err != nil {
			return err
		}
		if err := checkNames(append(w.names(w.kept), w.Names, w.Values)); err != nil {
			return err
		}
		w.checkTurned()
		w.checkKept()
		return w.write(ctx, e.limits.Data)
	}))
}

func (w *wide) name(place int) string { return w.Dataset.Columns[place].Name }

func (w *wide) names(places []int) []string {
	var names []string
	for _, place := range places {
		names = append(names, w.name(place))
	}
	return names
}

// choose decides which columns become rows.
func (w *wide) choose() (err error) {
	if w.Unpivot.Columns != nil && w.Keep != nil {
		return errors.New("unpivot takes columns or keep, but not both. Remove one.")
	}
	for _, name := range slices.Concat(w.Unpivot.Columns, w.Keep) {
		if _, err := w.Column(name); err != nil {
			return err
		}
	}
	chosen := ingest.Wide{Columns: w.Unpivot.Columns, Keep: w.Keep}
	for place, c := range w.Dataset.Columns {
		if chosen.Turns(c.Name) {
			w.turned = append(w.turned, place)
		} else {
			w.kept = append(w.kept, place)
		}
	}
	if w.turned == nil && w.Keep != nil {
		return errors.New("keep leaves no column to turn into rows. List only those that say what a row is.")
	} else if w.turned == nil {
		return fmt.Errorf("No header is just a period with its year, such as Jan 2026, 2026-Q1 or FY2026. "+
			"Say which columns stay, as in unpivot: {keep: [%q]}, or list those to turn into rows under columns.",
			w.name(0))
	}
	w.headers, err = readHeaders(w.names(w.turned), w.request(w.Names))
	return err
}

// write stores a row for each cell of the turned columns that is not empty.
func (w *wide) write(ctx context.Context, limit int64) error {
	result := newResult(limit)
	sink, labels := result.share(0), w.headers.values(w.names(w.turned))
	err := w.eachRow(ctx, func(row []table.Value) error {
		long := make([]table.Value, len(w.kept)+2)
		for i, place := range w.kept {
			long[i] = row[place]
		}
		for i, place := range w.turned {
			if row[place].IsNull() {
				continue
			}
			long[len(w.kept)], long[len(w.kept)+1] = labels[i], row[place]
			if err := sink.Row(long); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, place := range w.kept {
		w.columns = append(w.columns, w.Dataset.Columns[place])
		w.product.parts = append(w.product.parts, result.column(i).Part)
	}
	names, values := result.column(len(w.kept)), result.column(len(w.kept)+1)
	namesRequest := w.requestBeforeValue(w.Names)
	namesRequest.Dates = "" // the headers have been read by it
	if kindOf(labels[0]) == days {
		names.expected.Kind = rel.Day
	}
	values.expected = rel.Type{Kind: rel.Integer, Unit: cmp.Or(w.units()...)}
	w.origins = map[string][]string{w.Names: nil, w.Values: w.names(w.turned)}
	first, last := w.name(w.turned[0]), w.name(w.turned[len(w.turned)-1])
	w.product.notices = append(w.product.notices,
		fmt.Sprintf("Turned %s into rows, from %q to %q. Their headers are in %q and their cells in %q.",
			infer.Count(int64(len(w.turned)), "column"), first, last, w.Names, w.Values))
	namesErr := w.addColumn(ctx, names, namesRequest)
	valuesErr := w.addColumn(ctx, values, w.requestBeforeValue(w.Values))
	if err := cmp.Or(namesErr, valuesErr); err != nil {
		return err
	}
	w.columns[len(w.kept)].FromUsualLabels = slices.ContainsFunc(w.names(w.turned), calendar.IsUsualLabel)
	return w.dropEmptied(ctx, limit)
}

// dropEmptied drops the rows whose cell turned out to be empty once it had a type, as in a month that has only dashes.
func (w *wide) dropEmptied(ctx context.Context, limit int64) error {
	values := w.product.parts[len(w.product.parts)-1]
	keep := make([]bool, values.Rows())
	for row, cell := range values.Table.Column(values.Index, 0, len(keep)) {
		keep[row] = !cell.IsNull()
	}
	if !slices.Contains(keep, false) {
		return nil
	}
	kept, err := zip(ctx, w.product.parts, len(keep), keep, limit)
	if err == nil {
		w.product.parts = kept.Parts(len(w.product.parts))
	}
	return err
}

// eachRow visits the rows of the wide table in order.
func (w *wide) eachRow(ctx context.Context, visit func(row []table.Value) error) error {
	whole := commonTable(w.parts)
	if whole == nil {
		var err error
		whole, err = zip(ctx, w.parts, int(w.Rows), nil, 0)
		if err != nil {
			return err
		}
		w.parts = whole.Parts(len(w.parts))
	}
	return columns.InBlocks(ctx, int(w.Rows), 1, func(_, first, end int) error {
		for n := first; n < end; n++ {
			if err := visit(whole.Row(int64(n))); err != nil {
				return err
			}
		}
		return nil
	})
}
