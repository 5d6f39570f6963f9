package trino

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/compile"
	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	maxSearched   = 20    // tables in one search
	maxAtOnce     = 4     // of them
	maxCandidates = 5_000 // values of a table that come back to be ranked
	maxWidth      = 200   // columns of a table that are searched
)

// candidates returns the query for the values of a sample that a search should rank: those
// that hold the text, and then the commonest. The first row counts the rows of the sample.
func candidates(s sample, width int, text string) string {
	texts := []string{"''"}
	for i := range width {
		texts = append(texts, fmt.Sprint("c", i))
	}
	const plain = `regexp_replace(lower(normalize(%s, NFD)), '[\p{Mn}\s]', '')`
	return fmt.Sprintf("SELECT i - 1, substr(v, 1, %d), n FROM (%s) "+
		"ORDER BY i > 0, strpos("+plain+", "+plain+") = 0, n DESC, length(v), v LIMIT %d",
		maxSampleText, s.tally(texts), "v", compile.Text(text), maxCandidates)
}

// Find returns the values in the first rows of some tables that contain the text or are close to it, best first.
func (e *Engine) Find(
	ctx context.Context, text string, in table.Datasets, limit int,
) (matches []table.Match, notices []string, err error) {
	if len(in) > maxSearched {
		notices = append(notices, fmt.Sprintf("Only the first %d of %d datasets were searched, up to %s. "+
			"Give a dataset to search another.", maxSearched, len(in), in[maxSearched-1].Name))
		in = in[:maxSearched]
	}
	hits, gaps := make([][]spelling.Hit, len(in)), make([][]string, len(in))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxAtOnce)
	for i, d := range in {
		group.Go(func() (err error) {
			hits[i], gaps[i], err = e.search(ctx, d, text)
			if _, refused := errors.AsType[*refusal](err); refused && len(in) > 1 {
				gaps[i], err = []string{fmt.Sprintf("%s could not be searched: %s.", d.Name, withoutPosition(err))}, nil
			}
			hits[i] = slices.Clone(spelling.Best(hits[i], limit))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	return spelling.Matches(slices.Concat(hits...), limit), append(notices, slices.Concat(gaps...)...), nil
}

// search ranks a table's texts, and looks for the number or date that the text can be read as.
// gaps are notices on what it did not cover.
func (e *Engine) search(
	ctx context.Context, d *table.Dataset, text string,
) (hits []spelling.Hit, gaps []string, err error) {
	var searched []*table.Column
	var values []string
	for i := range d.Columns {
		c := &d.Columns[i]
		value, comparable := e.value(c)
		literal, err := plan.Typed(table.Text(text), c.Type)
		if err != nil || !comparable {
			continue
		}
		if len(values) == maxWidth {
			gaps = append(gaps, fmt.Sprintf("The columns of %s from %q on were not searched. "+
				"Use a contains filter on one.", d.Name, c.Name))
			break
		}
		if c.Type != table.String {
			constant := compile.Constant(e.Dialect, literal.Value, literal.Date)
			value = "IF(" + value + " = " + constant + ", " + compile.Text(text) + ")"
		}
		searched, values = append(searched, c), append(values, value)
	}
	if values == nil {
		return nil, nil, nil
	}
	s := e.sampleOf(d, values)
	rows, err := e.cluster.rows(ctx, candidates(s, len(values), text))
	if err != nil || len(rows) == 0 {
		return nil, nil, err
	}
	sought := spelling.Plain(text)
	for _, row := range rows[1:] {
		if rank, ok := spelling.Rank(sought, spelling.Plain(row[1].String())); ok {
			c := searched[row[0].Int()]
			match := table.Match{Dataset: d.Name, Column: c.Name, Value: typed(row[1], c), Rows: row[2].Int()}
			hits = append(hits, spelling.Hit{Match: match, Rank: rank})
		}
	}
	if rows[0][2].Int() == s.limit {
		gaps = append(gaps, fmt.Sprintf("The search of %s is approximate: it covers only the first %d rows, "+
			"so values may be missed and counts are too low. To search all of a column, use a contains filter.",
			d.Name, s.limit))
	} else if len(rows) == maxCandidates {
		gaps = append(gaps, fmt.Sprintf("The search of %s is approximate: "+
			"misspellings were looked for only among its %d commonest values.", d.Name, maxCandidates))
	}
	return hits, gaps, nil
}
