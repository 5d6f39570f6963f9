package config

import (
	"maps"
	"slices"
	"strings"

	sqlparse "reckon/store/internal/parse"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// ColumnsForImport returns the settings of the columns that say how a file is read.
// A change to any other is no reason to read it again.
func (t Table) ColumnsForImport() map[string]Column {
	columns := maps.Clone(t.Columns)
	maps.DeleteFunc(columns, func(name string, c Column) bool {
		if t.isBarredFromImport("columns." + name) {
			return true // a type was allowed there only for what the column's value gives
		}
		return !c.Hide && c.From == nil && c.Type+c.Dates+c.Decimal == ""
	})
	for name, c := range columns {
		if c.mendsText(name) && !t.isBarredFromImport("columns."+name+".value") {
			c.Type, c.Dates, c.Decimal = string(table.String), "", ""
			columns[name] = c
		}
	}
	return columns
}

// UnpivotForImport returns the unpivot that has a say in how the file is read, or nil.
func (t Table) UnpivotForImport() *Unpivot {
	if t.isBarredFromImport("unpivot") {
		return nil
	}
	return t.Unpivot
}

// isBarredFromImport reports whether a key was saved for a table whose files are read as if nothing was.
func (t Table) isBarredFromImport(key string) bool { return t.closed && t.added[key] }

// mendsText reports whether the value of the named column works on that column as a text, as replace(weight, ' kg', ”) does.
// Its type is then that of the result alone: the file's cells are not yet of it.
func (c Column) mendsText(name string) bool {
	isOwn := func(other string) bool { return strings.EqualFold(other, name) }
	value, err := sqlparse.Formula(c.Value, isOwn)
	if err != nil || c.Type+c.Dates+c.Decimal == "" {
		return false
	}
	isColumn := func(e *rel.Expr) bool { return e.Op == rel.Column && isOwn(e.Name) }
	isNumber := c.Type == string(table.Number) || c.Decimal != ""
	return value.Has(func(e *rel.Expr) bool {
		takesText := e.Op == rel.Concat || e.Op == rel.Like ||
			e.IsCall("replace", "trim", "ltrim", "rtrim", "substr", "substring", "instr", "lower", "upper", "concat", "concat_ws")
		meetsText := (e.Op.IsEquality() || e.Op == rel.In || e.Op == rel.Switch) && slices.ContainsFunc(e.Args, (*rel.Expr).IsText)
		return (takesText || meetsText && isNumber) && slices.ContainsFunc(e.Args, isColumn)
	})
}
