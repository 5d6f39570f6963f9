package shape

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/columns"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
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
	r.add("%q", *d.settings.Unpivot)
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
	listed := map[int]bool{}
	for _, name := range slices.Concat(w.Unpivot.Columns, w.Keep) {
		if _, err := w.Column(name); err != nil {
			return err
		}
		listed[w.place(name)] = true
	}
	for place, c := range w.Dataset.Columns {
		turned := listed[place]
		if w.Keep != nil {
			turned = !listed[place]
		} else if w.Unpivot.Columns == nil {
			turned = namesPeriod(c.Name)
		}
		if turned {
			w.turned = append(w.turned, place)
		} else {
			w.kept = append(w.kept, place)
		}
	}
	if w.turned == nil && w.Keep != nil {
		return errors.New("keep leaves no column to turn into rows. List only those that say what a row is.")
	} else if w.turned == nil {
		return fmt.Errorf("No header names a period with its year, such as Jan 2026, 2026-Q1 or FY2026. "+
			"Say which columns stay, as in unpivot: {keep: [%q]}, or list those to turn into rows under columns.", w.name(0))
	}
	w.headers, err = readHeaders(w.names(w.turned), w.request(w.Names))
	return err
}

func (w *wide) raise(kind doubt.Kind, column, fact, remedy string) {
	w.product.doubts = append(w.product.doubts, doubt.Doubt{Kind: kind, Column: column, Fact: fact, Remedy: remedy})
}

// checkTurned raises a doubt wherever the cells that become one column may not be alike.
func (w *wide) checkTurned() {
	choose := fmt.Sprintf("List the right ones: tables: {%s: {unpivot: {columns: [%q, ...]}}}", w.Name, w.name(w.turned[0]))
	if longer, shorter, found := w.headers.differInLength(w.names(w.turned)); found {
		w.raise(doubt.Aggregate, w.Values, fmt.Sprintf("%s has rows for periods of different lengths, such as %q and %q, so one may include others.",
			w.Name, longer, shorter), choose)
	}
	for _, place := range w.turned {
		if isTotal(w.name(place)) && w.Keep != nil {
			w.raise(doubt.Aggregate, w.Values, fmt.Sprintf("%s has rows from the column %q, which is not the sum of the others, but may include them.",
				w.Name, w.name(place)), choose)
		}
	}
	for _, place := range w.kept {
		if c := w.Dataset.Columns[place]; isTotal(c.Name) && c.Type == table.Number {
			w.raise(doubt.Repeated, c.Name, fmt.Sprintf("%q is not the sum of the columns that became rows of %s, and each of those rows repeats it.",
				c.Name, w.Name), fmt.Sprintf("Add up %q in its place.", w.Values))
		}
		if base, isRepeat := repeatedHeader(w.name(place)); isRepeat && w.Keep == nil && w.Unpivot.Columns == nil && namesPeriod(base) {
			w.raise(doubt.Layout, w.Values, fmt.Sprintf("%s has several columns for %s, and only the first became rows.", w.Name, base), choose)
		}
	}
	if units := w.units(); len(units) > 1 {
		w.raise(doubt.Currency, w.Values, fmt.Sprintf("%q in %s holds values in different units: %s.", w.Values, w.Name, strings.Join(units, ", ")), choose)
	}
	if w.headers.doubt.Fact != "" {
		w.raise(doubt.Reading, w.Names, w.headers.doubt.Fact, w.headers.doubt.Remedy)
	}
}

// repeatedHeader returns the header that the import has numbered, as in "Jan 2026_2".
func repeatedHeader(name string) (string, bool) {
	base, isNumbered := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "_")
	return base, isNumbered
}

func (w *wide) units() []string {
	var units []string
	for _, place := range w.turned {
		if unit := w.Dataset.Columns[place].Unit; unit != "" && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	return units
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
		w.columns, w.product.parts = append(w.columns, w.Dataset.Columns[place]), append(w.product.parts, result.column(i).Part)
	}
	names, values := result.column(len(w.kept)), result.column(len(w.kept)+1)
	namesRequest := w.requestBeforeValue(w.Names)
	namesRequest.Dates = "" // the headers have been read by it
	if kindOf(labels[0]) == days {
		names.expected.Kind = rel.Day
	}
	values.expected = rel.Type{Kind: rel.Integer, Unit: cmp.Or(w.units()...)}
	w.origins = map[string][]string{w.Names: nil, w.Values: w.names(w.turned)}
	w.product.notices = append(w.product.notices, fmt.Sprintf("Turned %s into rows, from %q to %q. Their headers are in %q and their cells in %q.",
		infer.Count(int64(len(w.turned)), "column"), w.name(w.turned[0]), w.name(w.turned[len(w.turned)-1]), w.Names, w.Values))
	return cmp.Or(w.addColumn(ctx, names, namesRequest), w.addColumn(ctx, values, w.requestBeforeValue(w.Values)))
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
