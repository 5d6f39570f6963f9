package config

import (
	"maps"
	"slices"
	"strings"

	sqlparse "reckon/store/internal/parse"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// ColumnsForImport returns the settings of the columns that affect how a file is read.
// A change to another column's settings does not make the file be read again.
func (t Table) ColumnsForImport() map[string]Column {
	columns := maps.Clone(t.Columns)
	maps.DeleteFunc(columns, func(name string, c Column) bool {
		if t.isBarredFromImport("columns." + name) {
			return true // its saved type applies only to its computed value
		}
		return !c.Hide && c.From == nil && !c.SetsType()
	})
	for name, c := range columns {
		if c.readsAsText(name) && !t.isBarredFromImport("columns."+name+".value") {
			c.Type, c.Dates, c.Decimal = string(table.String), "", ""
			columns[name] = c
		}
	}
	return columns
}

// UnpivotForImport returns the unpivot if it affects how the file is read, and otherwise nil.
func (t Table) UnpivotForImport() *Unpivot {
	if t.isBarredFromImport("unpivot") {
		return nil
	}
	return t.Unpivot
}

// isBarredFromImport reports whether the import must ignore a key,
// because it was saved and the table is closed to saved settings.
func (t Table) isBarredFromImport(key string) bool { return t.closed && t.added[key] }

// readsAsText reports whether the column's value treats the file's column of the same name as text, as trim(weight)
// does. The column's type then applies only to the result, and the file's cells are read as text.
func (c Column) readsAsText(name string) bool {
	isOwn := func(other string) bool { return strings.EqualFold(other, name) }
	value, err := sqlparse.Formula(c.Value, isOwn)
	if err != nil || !c.SetsType() {
		return false
	}
	isColumn := func(e *rel.Expr) bool { return e.Op == rel.Column && isOwn(e.Name) }
	isNumber := c.Type == string(table.Number) || c.Decimal != ""
	return value.Has(func(e *rel.Expr) bool {
		takesText := e.Op == rel.Concat || e.Op == rel.Like ||
			e.IsCall("replace", "trim", "ltrim", "rtrim", "substr", "substring",
				"instr", "lower", "upper", "concat", "concat_ws")
		meetsText := (e.Op.IsEquality() || e.Op == rel.In || e.Op == rel.Switch) &&
			slices.ContainsFunc(e.Args, (*rel.Expr).IsText)
		return (takesText || meetsText && isNumber) && slices.ContainsFunc(e.Args, isColumn)
	})
}
