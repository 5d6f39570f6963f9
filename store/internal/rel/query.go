// Package rel owns the tree: the one form that a query takes, whether it came as SQL, as a plan or
// as a KPI. Package parse builds it from text, and package bind resolves its names and gives it types.
// After that it does not change. The advice, the arrays and the printer of SQL all read it.
//
// A tree means what it means to SQLite, unless it was parsed from Trino's dialect.
package rel

import (
	"slices"
	"strings"

	"reckon/store/table"
)

// A Query is a relation. It is a SELECT, unless it has Arms or Rows.
type Query struct {
	With      []*CTE
	Recursive bool

	// Outputs are the columns of the result. Binding expands each * among them.
	Outputs []*Output
	// Open says that the result has more columns, which are not known.
	Open bool

	Distinct bool
	From     []*Source
	Where    *Expr
	GroupBy  []*Expr
	Having   *Expr
	Windows  []*Window

	// Arms are the operands of a compound. Operators[i], such as "UNION ALL", stands before Arms[i+1].
	// A query in parentheses, which Trino allows, is a compound of one arm.
	Arms      []*Query
	Operators []string

	// Rows are those of VALUES.
	Rows [][]*Expr

	OrderBy       []Order
	Limit, Offset *Expr

	// Unclear says that a part was not understood, so that nothing is sure about which rows the query gives.
	// Stray holds the expressions that were found in such parts.
	Unclear bool
	Stray   []*Expr
}

// A CTE is a table that WITH defines.
type CTE struct {
	Name    string
	Columns []string // new names for the query's columns
	Hint    string   // "", "MATERIALIZED" or "NOT MATERIALIZED"
	Query   *Query
	Used    bool // only a CTE that is used gets bound
}

// An Output is a column of a query's result.
type Output struct {
	Name    string
	Aliased bool  // the query gave it that name
	Expr    *Expr // nil in a compound and in VALUES
	Type    Type
}

// An Order is a term of ORDER BY.
type Order struct {
	Expr       *Expr
	Descending bool
	Nulls      string // "", "FIRST" or "LAST"
}

// A JoinKind says which rows without a match a join keeps.
type JoinKind string

// The kinds of join, as SQL writes them.
const (
	InnerJoin JoinKind = ""
	CrossJoin JoinKind = "CROSS"
	LeftJoin  JoinKind = "LEFT"
	RightJoin JoinKind = "RIGHT"
	FullJoin  JoinKind = "FULL"
)

// A Source is a dataset, a query or a table function in a FROM clause, with the join that brings it in.
type Source struct {
	Name    string // of a dataset, a CTE or a function, as written
	Schema  string // the qualifier before Name, if any
	Alias   string
	Renames []string // new names for its columns

	Dataset *table.Dataset
	Query   *Query // a subquery, or the query of CTE
	Call    *Expr  // a table function
	// CTE is set for a table that WITH defines. Inside that table's own definition, Query is nil.
	CTE *CTE

	Join    JoinKind
	Natural bool
	Using   []string
	On      *Expr // binding adds what Natural and Using stand for

	Owner *Query
}

// Label returns the name by which the query refers to s.
func (s *Source) Label() string {
	if s.Alias != "" {
		return s.Alias
	}
	return s.Name
}

// Width returns how many columns s is known to have.
func (s *Source) Width() int {
	switch {
	case len(s.Renames) > 0:
		return len(s.Renames)
	case s.Dataset != nil:
		return len(s.Dataset.Columns)
	case s.Query != nil:
		return len(s.Query.Outputs)
	default:
		return 0
	}
}

// Open reports whether s has columns that are not known.
func (s *Source) Open() bool {
	return len(s.Renames) == 0 && s.Dataset == nil && (s.Query == nil || s.Query.Open)
}

// ColumnNames returns the names of the columns that s is known to have.
func (s *Source) ColumnNames() []string {
	names := make([]string, s.Width())
	for i := range names {
		names[i] = Ref{s, i}.Name()
	}
	return names
}

// RowID is the index of the number that SQLite gives each row of a dataset.
const RowID = -1

// A Ref identifies one column of one source. Refs can be compared, and can be map keys.
type Ref struct {
	Source *Source
	Index  int
}

// Column returns the stored column that r is, or nil.
func (r Ref) Column() *table.Column {
	if r.Source == nil || r.Source.Dataset == nil || r.Index == RowID || r.Index >= len(r.Source.Dataset.Columns) {
		return nil
	}
	return &r.Source.Dataset.Columns[r.Index]
}

// Output returns the column of a query that r is, or nil.
func (r Ref) Output() *Output {
	if r.Source == nil || r.Source.Query == nil || r.Source.Query.Open ||
		r.Index == RowID || r.Index >= len(r.Source.Query.Outputs) {
		return nil
	}
	return r.Source.Query.Outputs[r.Index]
}

// Name returns what the source calls the column.
func (r Ref) Name() string {
	switch s := r.Source; {
	case r.Index == RowID:
		return RowIDName(s.Dataset)
	case len(s.Renames) > 0:
		return s.Renames[r.Index]
	case s.Dataset != nil:
		return s.Dataset.Columns[r.Index].Name
	default:
		return s.Query.Outputs[r.Index].Name
	}
}

// Type returns what is known of the column's values.
func (r Ref) Type() Type {
	switch column, output := r.Column(), r.Output(); {
	case r.Index == RowID:
		return Type{Kind: Integer}
	case column != nil && r.Source.Dataset.Rows != 0: // with no values, the type was only a default
		return TypeOf(column)
	case output != nil:
		return output.Type
	default:
		return Type{}
	}
}

// RowIDNames are the names of a row's number, unless a column has them.
var RowIDNames = []string{"rowid", "_rowid_", "oid"}

// RowIDName returns a name of the row's number that no column of d hides, or "".
func RowIDName(d *table.Dataset) string {
	for _, name := range RowIDNames {
		if _, absent := d.Column(name); absent != nil {
			return name
		}
	}
	return ""
}

// IsSelect reports whether q is neither a compound nor VALUES.
func (q *Query) IsSelect() bool { return len(q.Arms)+len(q.Rows) == 0 }

// Values returns the expressions that give the values of a result column: one for a SELECT,
// and one for each row of VALUES and each arm of a compound.
func (q *Query) Values(column int) []*Expr {
	var values []*Expr
	if q.IsSelect() && column < len(q.Outputs) {
		values = append(values, q.Outputs[column].Expr)
	}
	for _, row := range q.Rows {
		if column < len(row) {
			values = append(values, row[column])
		}
	}
	for _, arm := range q.Arms {
		values = append(values, arm.Values(column)...)
	}
	return values
}

// ComparesRows reports whether q compares whole rows of its result, to drop repeats or to take a difference.
func (q *Query) ComparesRows() bool {
	for _, operator := range q.Operators {
		if !strings.EqualFold(operator, "UNION ALL") {
			return true
		}
	}
	return q.Distinct
}

// Conditions returns all that a row of the sources must pass, from ON and WHERE, split at each AND.
func (q *Query) Conditions() []*Expr {
	var conditions []*Expr
	for _, s := range q.From {
		conditions = append(conditions, s.On.Conjuncts()...)
	}
	return append(conditions, q.Where.Conjuncts()...)
}

// Aggregates returns the calls that combine the rows of each group, in the order written.
func (q *Query) Aggregates() []*Expr {
	var calls []*Expr
	for _, e := range q.AfterGrouping() {
		for part := range e.Parts() {
			if part.IsAggregate() {
				calls = append(calls, part)
			}
		}
	}
	return calls
}

// IsGrouped reports whether the query gives a row for each group, or one for all its rows.
func (q *Query) IsGrouped() bool { return len(q.GroupBy) > 0 || len(q.Aggregates()) > 0 }

// BareColumns returns the columns of q's own sources that the expressions read outside any aggregate and any key.
// In a grouped query, SQLite reads those from one row of each group.
func (q *Query) BareColumns(list ...*Expr) []*Expr {
	var bare []*Expr
	for _, e := range list {
		switch {
		case e == nil || e.IsAggregate():
		case slices.ContainsFunc(q.GroupBy, func(key *Expr) bool { return Same(e, key) }):
		case e.Ref.Source != nil && e.Ref.Source.Owner == q:
			bare = append(bare, e)
		default:
			bare = append(bare, q.BareColumns(e.Children()...)...)
		}
	}
	return bare
}
