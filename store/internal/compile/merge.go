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
		stack = append(stack, stacked(d, part, first, measures))
	}

	var merged, positions []string
	for i, key := range keys {
		merged, positions = append(merged, Name(key)), append(positions, strconv.Itoa(i+1))
	}
	for _, part := range m.Parts {
		for _, measure := range part.Plan.Measures {
			merged = append(merged, aliased(mergedValue(d, part, measure), measure.Name))
		}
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

// mergedValue gives a measure's value in a group of the stack. Only scaled rows can be several.
func mergedValue(d Dialect, part plan.Part, measure plan.Output) string {
	if part.Moves != nil && !part.Fills {
		return "sum(" + Name(measure.Name) + ")"
	}
	value, empty := "max("+Name(measure.Name)+")", plan.OverNoRows(measure.Expr)
	if empty.IsNull() || part.Moves != nil && len(part.Moves) == 0 {
		return value
	}
	filler := Literal(d, plan.Literal{Value: empty})
	if part.Dated {
		filler = "CASE WHEN period IN (SELECT period FROM " + Name(part.Name+" periods") + ") THEN " + filler + " END"
	}
	return "coalesce(" + value + ", " + filler + ")"
}

func movesTable(d Dialect, part plan.Part) string {
	header := Name(part.Name+" periods") + "(source, period, share) AS ("
	if len(part.Moves) == 0 {
		return header + "SELECT NULL, '', 1 WHERE FALSE)"
	}
	rows := make([]string, len(part.Moves))
	for i, m := range part.Moves {
		rows[i] = "(" + Literal(d, m.From) + ", " + Text(m.To) + ", " + Literal(d, plan.Literal{Value: table.Real(m.Share)}) + ")"
	}
	return header + "VALUES " + strings.Join(rows, ", ") + ")"
}

// stacked selects a part's rows with the keys and every measure, NULL where it is another part's.
func stacked(d Dialect, part plan.Part, first plan.Plan, measures []plan.Output) string {
	var outputs []string
	for _, key := range first.Keys {
		if _, isPeriod := key.Expr.(plan.Bucket); isPeriod && part.Moves != nil {
			outputs = append(outputs, "p.period")
		} else {
			outputs = append(outputs, "r."+Name(key.Name))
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
