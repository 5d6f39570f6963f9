package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

const defaultLimit = 20

type queryArgs struct {
	Dataset   string        `json:"dataset"`
	Filters   []plan.Filter `json:"filters,omitempty" jsonschema:"All must match. eq is exact; contains ignores case. A day means the whole day"`
	GroupBy   []string      `json:"group_by,omitempty" jsonschema:"Columns. Without aggregate, rows are counted"`
	Grain     plan.Grain    `json:"grain,omitempty" oneof:"day week month quarter year" jsonschema:"Buckets the date columns of group_by"`
	Aggregate []aggregate   `json:"aggregate,omitempty" jsonschema:"Each is named op_column, or count"`
	Columns   []string      `json:"columns,omitempty" jsonschema:"What to return when not aggregating; all by default"`
	Sort      []plan.Sort   `json:"sort,omitempty" jsonschema:"By result columns"`
	Limit     *int          `json:"limit,omitempty" jsonschema:"20 by default"`
	Offset    int           `json:"offset,omitempty"`
}

type aggregate struct {
	Op     plan.Function `json:"op" oneof:"count sum avg min max count_distinct median"`
	Column string        `json:"column,omitempty"`
}

type queryResult struct {
	rows[record]
	Matched int64 `json:"matched" jsonschema:"Rows that passed the filters, before grouping and the limit"`
	remarks
}

func query() *tool {
	return spec[queryArgs, queryResult]{
		name:  "query",
		title: "Query a dataset",
		description: "Filter, group, aggregate and sort one dataset without SQL. " +
			"Prefer it to run_select where it is enough: it is faster and checks types. " +
			"Write a column of a joined dataset as regions.manager.",
		handle: runQuery,
	}.build()
}

func runQuery(ctx context.Context, c call, args queryArgs) (out queryResult, err error) {
	d, err := c.Dataset(args.Dataset)
	if err != nil {
		return out, err
	}
	calendar, err := c.Calendar()
	if err != nil && slices.Contains([]plan.Grain{plan.Week, plan.Quarter, plan.Year}, args.Grain) {
		return out, err
	}
	p, err := args.plan(plan.Scope{Datasets: c.Datasets(), Dataset: d, Calendar: calendar}, c.MaxRows())
	if err != nil {
		return out, err
	}
	found, err := c.Run(ctx, p)
	if err != nil {
		return out, err
	}
	if p.EachRow && p.Offset > 0 && d.Remote {
		found.Notices = append(found.Notices, "A remote table keeps its rows in no order, "+
			"so pages can overlap or miss rows, unless they are sorted by a column that is unique.")
	}
	out.Matched = found.Matched
	fill(&out, &out.rows, &out.remarks, found, func(row []table.Value) record {
		return record{out.Columns, row}
	})
	// Whoever asks for the top three knows that there are more.
	top := args.Limit != nil && len(p.Sort) > 0 && len(out.Rows) == p.Limit && p.Limit < c.MaxRows()
	if out.Truncated && len(out.Rows) > 0 && !top {
		out.Notices = append(out.Notices, fmt.Sprintf("There are more rows than these %d, so do not add them up. "+
			"Aggregate, or go on with offset %d. limit can be up to %d.",
			len(out.Rows), p.Offset+len(out.Rows), c.MaxRows()))
	}
	c.record.add(found.SQL, len(out.Rows))
	return out, nil
}

func (args queryArgs) plan(scope plan.Scope, maxRows int) (p plan.Plan, err error) {
	p = plan.Plan{Dataset: scope.Dataset, Limit: min(defaultLimit, maxRows), Offset: args.Offset, CountMatched: true}
	if args.Limit != nil {
		p.Limit = *args.Limit
	}
	if p.Limit < 1 || p.Limit > maxRows || p.Offset < 0 {
		return p, fmt.Errorf("limit must be from 1 to %d, and offset 0 or more. "+
			"For more rows, aggregate, page with offset, or use export.", maxRows)
	}
	p.Where, err = scope.Where(args.Filters)
	if err != nil {
		return p, err
	}

	p.EachRow = len(args.GroupBy)+len(args.Aggregate) == 0
	var keys []string
	switch {
	case !p.EachRow:
		keys = args.GroupBy
		p.Measures, err = measures(scope, args.Aggregate)
		if err != nil {
			return p, err
		}
	case len(args.Columns) > 0:
		keys = args.Columns
	default:
		keys = scope.Dataset.ColumnNames()
	}
	p.Keys, err = scope.Columns(keys, p.Names())
	if err != nil {
		return p, err
	}
	for _, name := range args.Columns {
		if _, err := output(scope, p, name); err != nil {
			return p, fmt.Errorf("columns is for listing rows. "+
				"With group_by or aggregate, leave it out and put %q in one of those.", name)
		}
	}
	for _, order := range args.Sort {
		at, err := output(scope, p, order.Column)
		if err != nil {
			return p, err
		}
		p.Sort = append(p.Sort, plan.Order{Output: at, Descending: order.Direction == "desc"})
	}
	return p, bucket(p, args.Grain, scope.Calendar)
}

func measures(scope plan.Scope, aggregates []aggregate) ([]plan.Output, error) {
	if len(aggregates) == 0 {
		aggregates = []aggregate{{Op: plan.Count}}
	}
	var outputs []plan.Output
	for _, a := range aggregates {
		measure := plan.Output{Name: string(a.Op), Expr: plan.Aggregate{Func: plan.Count}}
		if cmp.Or(a.Column, "*") != "*" {
			field, err := scope.Field(a.Column)
			if err != nil {
				return nil, err
			}
			measure.Expr, err = field.Aggregate(a.Op)
			if err != nil {
				return nil, err
			}
			measure.Name += "_" + field.Column.Name
		} else if a.Op != plan.Count {
			return nil, fmt.Errorf(`%s needs a column, as in {"op": %[1]q, "column": "revenue"}.`, a.Op)
		}
		named := func(o plan.Output) bool { return strings.EqualFold(o.Name, measure.Name) }
		if slices.ContainsFunc(outputs, named) { // the same column of a joined dataset keeps its prefix
			measure.Name = string(a.Op) + "_" + a.Column
		}
		if !slices.ContainsFunc(outputs, named) && measure.Name != "count_" {
			outputs = append(outputs, measure)
		}
	}
	return outputs, nil
}

// output finds a column of the result by its name, or by how it was asked for.
func output(scope plan.Scope, p plan.Plan, name string) (int, error) {
	if at := slices.IndexFunc(p.Names(), func(n string) bool { return strings.EqualFold(n, name) }); at >= 0 {
		return at, nil
	}
	if field, err := scope.Field(name); err == nil {
		isField := func(o plan.Output) bool { return field.Equal(o.Expr.(plan.Field)) }
		if at := slices.IndexFunc(p.Keys, isField); at >= 0 {
			return at, nil
		}
	}
	unknown := &table.UnknownError{Kind: "result column", Name: name, Choices: p.Names()}
	return 0, fmt.Errorf("sort takes columns of the result. %w", unknown)
}

// bucket turns the plan's date keys into periods.
func bucket(p plan.Plan, grain plan.Grain, calendar plan.Calendar) error {
	if grain == "" {
		return nil
	}
	err := errors.New("grain buckets the date columns of group_by, and there is none. Add one, or leave grain out.")
	for i, key := range p.Keys {
		if field := key.Expr.(plan.Field); field.Column.Type == table.Date && !p.EachRow {
			p.Keys[i].Expr, err = plan.Bucket{Field: field, Grain: grain, Calendar: calendar}, nil
		}
	}
	return err
}
