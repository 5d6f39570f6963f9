package compile

import (
	"slices"
	"strconv"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// Merge returns one SELECT that gives the numbers of a merged result. Each part
// is aggregated alone and the parts are then stacked, so no join multiplies any.
func Merge(d Dialect, m plan.Merge) string {
	first := m.Parts[0].Plan
	keys := plan.Plan{Keys: first.Keys}.Names()
	var measures []plan.Output
	for _, part := range m.Parts {
		measures = append(measures, part.Plan.Measures...)
	}

	// A name with a space cannot be a dataset's, so these tables hide none.
	var tables, stack []string
	for _, part := range m.Parts {
		rows := Name(part.Name + " rows")
		tables = append(tables, rows+" AS ("+newQuery(d, part.Plan).unordered()+")")
		if part.Moves != nil {
			tables = append(tables, movesTable(d, part))
		}
		stack = append(stack, stacked(d, part, keys, measures))
	}

	var merged, positions []string
	for i, key := range keys {
		merged, positions = append(merged, Name(key)), append(positions, strconv.Itoa(i+1))
	}
	for i, measure := range measures {
		// Only the parts after the first can bring several rows to one group.
		value := "sum(" + Name(measure.Name) + ")"
		if i < len(first.Measures) {
			value = "max(" + Name(measure.Name) + ")"
		}
		if a, ok := measure.Expr.(plan.Aggregate); ok && i < len(first.Measures) && (a.OrZero || a.Func == plan.Count) {
			value = "coalesce(" + value + ", 0)"
		}
		merged = append(merged, aliased(value, measure.Name))
	}
	tables = append(tables, `"merged rows" AS (SELECT `+strings.Join(merged, ", ")+" FROM (\n    "+
		strings.Join(stack, "\n    UNION ALL ")+")"+clause(" GROUP BY ", positions, ", ")+")")

	q := &query{dialect: d}
	outputs := make([]string, len(m.Columns))
	for i, name := range m.Columns {
		outputs[i] = Name(name)
		if at := slices.IndexFunc(m.Derived, func(o plan.Output) bool { return o.Name == name }); at >= 0 {
			outputs[i] = aliased(q.expr(m.Derived[at].Expr), name)
		}
	}
	return "WITH " + strings.Join(tables, ",\n  ") + "\nSELECT " + strings.Join(outputs, ", ") +
		` FROM "merged rows"` + clause(" ORDER BY ", positions, ", ")
}

func movesTable(d Dialect, part plan.Part) string {
	rows := make([]string, len(part.Moves))
	for i, m := range part.Moves {
		rows[i] = "(" + Literal(d, m.From) + ", " + Text(m.To) + ", " + Literal(d, plan.Literal{Value: table.Real(m.Share)}) + ")"
	}
	return Name(part.Name+" periods") + "(source, period, share) AS (VALUES " + strings.Join(rows, ", ") + ")"
}

// stacked selects a part's rows with the keys and every measure, NULL where it is another part's.
func stacked(d Dialect, part plan.Part, keys []string, measures []plan.Output) string {
	var outputs []string
	for i, key := range keys {
		if i == 0 && part.Moves != nil && part.Moves[0].To != "" {
			outputs = append(outputs, "p.period")
		} else {
			outputs = append(outputs, "r."+Name(key))
		}
	}
	scaled := slices.ContainsFunc(part.Moves, func(m plan.Move) bool { return m.Share != 1 })
	for _, measure := range measures {
		value := "r." + Name(measure.Name)
		if !slices.ContainsFunc(part.Plan.Measures, func(o plan.Output) bool { return o.Name == measure.Name }) {
			value = "NULL"
		} else if scaled {
			value = d.Real(value) + " * p.share"
		}
		outputs = append(outputs, aliased(value, measure.Name))
	}
	sql := "SELECT " + strings.Join(outputs, ", ") + " FROM " + Name(part.Name+" rows") + " r"
	switch periods := Name(part.Name+" periods") + " p"; {
	case part.Moves == nil:
		return sql
	case part.Dated:
		return sql + " JOIN " + periods + " ON p.source = r." + Name(part.Plan.Keys[0].Name)
	default:
		return sql + " CROSS JOIN " + periods
	}
}
