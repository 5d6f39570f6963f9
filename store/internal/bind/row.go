package bind

import (
	"fmt"
	"regexp"

	"reckon/store/internal/compile"
	"reckon/store/internal/config"
	"reckon/store/internal/parse"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Read is a dataset that an expression or a query reads, and one of its columns or "".
type Read struct {
	Dataset *table.Dataset
	Column  string
}

// A Row is a bound expression that has a value for each row of a dataset.
type Row struct {
	// Query selects the value. Its first source is the dataset, and the others are lookups.
	Query *rel.Query
	// Lookups are the joins that bring those in.
	Lookups []plan.Hop
	// Reads are known even if binding failed, as far as it got.
	Reads []Read
}

// RowValue binds the value of a computed column of d. Its arithmetic and comparisons are those of a KPI.
func (c Catalog) RowValue(d *table.Dataset, text string) (Row, error) {
	r := &resolver{Catalog: c, scope: plan.Scope{Datasets: c.Datasets, Dataset: d}, joiner: newJoiner(d)}
	r.Config = &config.Config{} // a row's value cannot name a KPI
	if c.Config != nil {
		r.Config.Calendar = c.Config.Calendar
	}
	f := &formulaBinder{resolver: r, forRows: true}
	if _, err := parse.Formula(text, func(string) bool { return true }); err != nil {
		if _, err := r.scope.Field(text); err == nil { // YAML has taken the quotes off a name
			text = compile.Name(text)
		}
	}
	value, err := f.read(text, ofRow)
	row := Row{Query: r.joiner.query, Reads: f.reads}
	if err != nil {
		return row, err
	}
	row.Query.Select("value", value)
	for _, path := range r.joiner.paths[1:] {
		row.Lookups = append(row.Lookups, path[len(path)-1])
	}
	return row, nil
}

// RowCondition is like RowValue for the condition on the rows to keep.
func (c Catalog) RowCondition(d *table.Dataset, text string) (Row, error) {
	row, err := c.RowValue(d, text)
	if err != nil {
		return row, err
	}
	return row, checkCondition(row.Query.Outputs[0].Expr)
}

// bareDate matches a date that has lost its quotes.
var bareDate = regexp.MustCompile(`^(19|20)\d\d-[01]\d(-[0-3]\d)?$`)

// column returns the value of a field. An empty column is text only by default, so it fits any type.
func (f *formulaBinder) column(field plan.Field) *rel.Expr {
	e := f.joiner.field(field)
	mayBeEmpty := f.forRows && field.Column.Type == table.String && f.IsEmpty != nil
	if mayBeEmpty && f.IsEmpty(e.Ref.Source.Dataset, field.Column) {
		e.Type.Kind = rel.Null
	}
	return e
}

// checkCallForRow refuses a function that does not give each row its own value.
func (f *formulaBinder) checkCallForRow(call *rel.Expr) error {
	switch {
	case call.Window == nil && call.Function().Class != rel.Scalar:
		return fmt.Errorf("%s looks at other rows than its own. "+
			"Say which with OVER (...), or write a subquery, a sql dataset or a KPI.", call)
	case call.Window != nil && f.scope.Dataset.Remote:
		return fmt.Errorf("%s looks at other rows than its own. On Trino, write a sql dataset for that.", call)
	case call.Window != nil && rel.RowIDName(f.scope.Dataset) == "":
		return fmt.Errorf("%s needs the numbers of the rows, "+
			"but the columns rowid, _rowid_ and oid stand in their way. Rename one with from.", call)
	}
	return nil
}

// noteField records the columns that a field and its joins read.
// The field's Column is nil if only its joins were found.
func (f *formulaBinder) noteField(field plan.Field) {
	here := Read{Dataset: f.scope.Dataset}
	for _, hop := range field.Via {
		here.Column = hop.From.Name
		f.reads = append(f.reads, here, Read{Dataset: hop.To, Column: hop.Key.Name})
		here = Read{Dataset: hop.To}
	}
	if field.Column != nil {
		here.Column = field.Column.Name
		f.reads = append(f.reads, here)
	}
}

// Reads returns every dataset and column that a bound query names.
func Reads(q *rel.Query) []Read {
	var reads []Read
	for _, inner := range q.Queries() {
		for _, s := range inner.From {
			if s.Dataset != nil {
				reads = append(reads, Read{Dataset: s.Dataset})
			}
		}
		for _, clause := range inner.Clauses() {
			for e := range clause.Parts() {
				if column := e.Ref.Column(); column != nil {
					reads = append(reads, Read{e.Ref.Source.Dataset, column.Name})
				}
			}
		}
	}
	return reads
}
