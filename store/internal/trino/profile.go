package trino

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"reckon/store/internal/compile"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	maxSampleRows  = 100_000   // that a profile, a search or a notice reads of a table
	maxSampleCells = 2_000_000 // so fewer rows are read of a wide table
	maxSampleText  = 2_001     // characters of a value that come back: one more than a result shows

	sampleRows = 3
	allValues  = 12 // a column with at most so many values has them all listed
	topValues  = 5  // of any other text column, the most common so many are
)

// A sample is some values of the first rows of a table, as a subquery with the columns c0, c1 and so on.
type sample struct {
	sql   string
	limit int64 // if the sample has this many rows, the table may have more
}

func (e *Engine) sampleOf(d *table.Dataset, values []string) sample {
	named := make([]string, len(values))
	for i, value := range values {
		named[i] = fmt.Sprint(value, " AS c", i)
	}
	limit := int64(min(maxSampleRows, maxSampleCells/max(1, len(values))))
	sql := fmt.Sprintf("(SELECT %s FROM %s LIMIT %d)", strings.Join(named, ", "), e.relation(d.Name), limit)
	return sample{sql, limit}
}

// tally returns the query for how many rows (n) of the sample hold each text (v) at each place (i, from 0).
func (s sample) tally(texts []string) string {
	var arrays []string
	for some := range slices.Chunk(texts, 100) { // one ARRAY takes at most 254
		arrays = append(arrays, "ARRAY["+strings.Join(some, ", ")+"]")
	}
	return "SELECT i - 1 AS i, v, count(*) AS n FROM " + s.sql + " CROSS JOIN UNNEST(" + strings.Join(arrays, " || ") +
		") WITH ORDINALITY AS u (v, i) WHERE v IS NOT NULL GROUP BY 1, 2"
}

func (e *Engine) value(c *table.Column) (sql string, comparable bool) {
	return e.Dialect[c].value(compile.Name(c.Name))
}

// Profile sums up the first rows of a table, and says so if it has more.
func (e *Engine) Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error) {
	var values, summary, texts, converted []string
	for i, c := range columns {
		value, comparable := e.value(c)
		extremes, text := "NULL, NULL", "CAST(NULL AS VARCHAR)"
		if c.Type != table.String {
			extremes = fmt.Sprintf("min(c%d), max(c%[1]d)", i)
		}
		if comparable {
			text = fmt.Sprintf("CAST(c%d AS VARCHAR)", i)
		}
		values = append(values, value)
		summary = append(summary, fmt.Sprintf("count(c%d), %s", i, extremes))
		texts = append(texts, text)
		if native := e.Dialect[c]; !comparable {
			converted = append(converted,
				fmt.Sprintf("%s is %.80s, whose distinct values are not counted", c.Name, native))
		} else if c.Type == table.String && native.base() != "varchar" {
			converted = append(converted, fmt.Sprintf("%s is %.80s", c.Name, native))
		}
	}

	s, profile := e.sampleOf(d, values), &table.Profile{Columns: make([]table.ColumnProfile, len(columns))}
	var totals, common [][]table.Value
	group, ctx := errgroup.WithContext(ctx)
	ask := func(rows *[][]table.Value, sql string) {
		group.Go(func() (err error) {
			*rows, err = e.cluster.rows(ctx, sql)
			return err
		})
	}
	ask(&profile.Sample,
		fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(values, ", "), e.relation(d.Name), sampleRows))
	ask(&totals, "SELECT count(*), "+strings.Join(summary, ", ")+" FROM "+s.sql)
	ask(&common, fmt.Sprintf(`SELECT i, substr(v, 1, %d), n, kinds FROM (
		SELECT *, count(*) OVER (PARTITION BY i) AS kinds,
			row_number() OVER (PARTITION BY i ORDER BY n DESC, v) AS place
		FROM (%s)
	) WHERE place <= IF(kinds > %d, %d, kinds) ORDER BY i, place`, maxSampleText, s.tally(texts), allValues, topValues))
	if err := group.Wait(); err != nil {
		return nil, err
	}

	profile.Rows = totals[0][0].Int()
	for i := range columns {
		row := totals[0][1+3*i:]
		profile.Columns[i] = table.ColumnProfile{Nulls: profile.Rows - row[0].Int(), Min: row[1], Max: row[2]}
	}
	for _, row := range common {
		c, p := columns[row[0].Int()], &profile.Columns[row[0].Int()]
		p.Distinct = row[3].Int()
		// The range says enough of numbers and dates, unless they are a few codes.
		if c.Type == table.String || p.Distinct <= allValues && p.Distinct < profile.Rows-p.Nulls {
			p.Top = append(p.Top, table.Count{Value: typed(row[1], c), Rows: row[2].Int()})
		}
	}
	if profile.Rows == s.limit {
		profile.Rows = -1
		profile.Notices = append(profile.Notices, fmt.Sprintf("This profile is approximate: "+
			"it covers only the first %d rows that Trino gave, "+
			"which are no random sample. The counts, ranges and lists of values hold for those rows alone. "+
			"For exact figures, aggregate the whole table.", s.limit))
	}
	if converted != nil {
		profile.Notices = append(profile.Notices,
			"These columns are shown as text, but keep their own types in SQL: "+strings.Join(converted, "; ")+".")
	}
	return profile, nil
}

// typed reads back a value of the column that was cast to text.
func typed(text table.Value, c *table.Column) table.Value {
	if literal, err := plan.Typed(text, c.Type); err == nil {
		return literal.Value
	}
	return text
}
