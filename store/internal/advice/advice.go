// Package advice owns what reckon says about a query: the doubts about one that ran but may have
// given a wrong number, and errors that get the next try right.
//
// Each rule has a file, and reads the bound tree. It never changes or refuses a query, and where
// it is unsure it says nothing: a needless notice teaches the reader to ignore the rest.
package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

const (
	maxAlike  = 3       // doubts from one rule
	maxDoubts = 10      // doubts about columns
	maxLooks  = 40      // questions to Facts from one rule
	maxSteps  = 100_000 // of one rule's work that can grow faster than the tree: following joins and subqueries
)

// rules are applied in this order, which is that of their notices.
var rules = []func(*review){
	quotedNames,
	nullComparisons,
	mixedTypes,
	dateComparisons,
	dateArithmetic,
	dateCalls,
	textTotals,
	textOrder,
	integerDivision,
	decimalDivision,
	misspellings,
	repeatedRows,
	excludedNulls,
	hiddenAliases,
	ungroupedColumns,
	firstOfMany,
}

// An Extent is what a column holds at its edges.
type Extent struct {
	HasNull  bool
	Min, Max table.Value // of a number column, and NULL where they are not known
}

// Facts answers questions about the data. ok is false where finding out would be slow.
type Facts interface {
	// Near looks for a value in a string column.
	Near(ctx context.Context, d *table.Dataset, c *table.Column, value string) (near spelling.Near, ok bool)
	// Unique reports whether no two rows share the same non-null values in these columns.
	Unique(ctx context.Context, d *table.Dataset, columns []*table.Column) (unique, ok bool)
	// Determines reports whether rows that agree in the keys also agree in the column,
	// among those that hold the values that equal gives by column.
	Determines(ctx context.Context, d *table.Dataset, keys []*table.Column, equal map[*table.Column]table.Value, c *table.Column) (determines, ok bool)
	// Sample returns some values of a string column, none of them NULL, or nil.
	Sample(c *table.Column) []string
	// Extent sums up a column.
	Extent(ctx context.Context, d *table.Dataset, c *table.Column) (extent Extent, ok bool)
}

// An Advisor advises on queries over one catalog. It is safe for concurrent use if Facts is.
type Advisor struct {
	Dialect  guard.Dialect
	Datasets table.Datasets
	Doubts   doubt.Index
	Facts    Facts
}

// Review returns the doubts about the result of a tree: those of the datasets that it reads,
// those that the rules raise, and those of the columns that it depends on.
//
// It does not recover from a panic in a rule. A result whose checks did not run must not pass for one with no doubts.
func (a Advisor) Review(ctx context.Context, tree *rel.Query) []doubt.Doubt {
	return a.withStored(tree.Lineage(), a.applyRules(ctx, tree))
}

// ReviewSQL is like Review for SQL that reads these datasets. st is nil if it could not be parsed.
// Where the tree may not show all that the SQL depends on, it gets the doubts of all their columns.
func (a Advisor) ReviewSQL(ctx context.Context, st *bind.Statement, read table.Datasets) []doubt.Doubt {
	switch {
	case st == nil:
		return a.withStored(Everything(read), nil)
	case !st.Complete():
		return a.withStored(Everything(read), a.applyRules(ctx, st.Query))
	default:
		return a.Review(ctx, st.Query)
	}
}

func (a Advisor) applyRules(ctx context.Context, tree *rel.Query) []doubt.Doubt {
	r := &review{Advisor: a, ctx: ctx, queries: tree.Queries(), traces: map[*rel.Expr]trace{}, outputs: map[*rel.Output]trace{}}
	for _, q := range r.queries {
		r.nodes = append(r.nodes, nodesOf(q)...)
	}
	r.comparisons = comparisonsIn(r.nodes)
	var raised []doubt.Doubt
	for _, rule := range rules {
		r.raised, r.looks, r.steps = nil, 0, 0
		rule(r)
		raised = append(raised, r.raised...)
	}
	return raised
}

// Everything returns the lineage of what may depend on any column of the datasets.
func Everything(read table.Datasets) rel.Lineage {
	lineage := rel.Lineage{Datasets: read}
	for _, d := range read {
		for i := range d.Columns {
			lineage.Columns = append(lineage.Columns, rel.Origin{Dataset: d, Column: &d.Columns[i]})
		}
	}
	return lineage
}

// withStored puts the doubts of a lineage's datasets before those that were raised, and those of its columns after them.
func (a Advisor) withStored(lineage rel.Lineage, raised []doubt.Doubt) []doubt.Doubt {
	var ofDatasets, ofColumns []doubt.Doubt
	for _, d := range lineage.Datasets {
		ofDatasets = append(ofDatasets, a.Doubts.OfDataset(d)...)
	}
	for _, o := range lineage.Columns {
		ofColumns = append(ofColumns, a.Doubts.OfColumn(o.Dataset, o.Column)...)
	}
	if more := len(ofColumns) - maxDoubts; more > 0 {
		ofColumns = append(ofColumns[:maxDoubts], doubt.Doubt{
			Kind: doubt.Query, Fact: fmt.Sprintf("There are %d more doubts about the columns used.", more), Remedy: "Select fewer columns to see them.",
		})
	}
	return slices.Concat(ofDatasets, raised, ofColumns)
}

// A review is the state of the rules' passes over one tree.
type review struct {
	Advisor
	ctx         context.Context
	queries     []*rel.Query // each after those that it uses
	nodes       []node       // of all the queries, each after its children
	comparisons []comparison

	traces  map[*rel.Expr]trace
	outputs map[*rel.Output]trace

	// Of the rule at work.
	raised []doubt.Doubt
	steps  int
	looks  int
}

// A node is an expression with the place where it stands.
type node struct {
	*rel.Expr
	in     *rel.Query
	clause *rel.Expr // the outermost expression around it
}

func nodesOf(q *rel.Query) []node {
	var nodes []node
	for _, clause := range q.Clauses() {
		for e := range clause.Parts() {
			nodes = append(nodes, node{e, q, clause})
		}
	}
	return nodes
}

func (r *review) sqlite() bool { return r.Dialect == guard.SQLite }

// spend reports whether n more steps are within the limit.
func (r *review) spend(n int) bool {
	r.steps += n
	return r.steps <= maxSteps
}

// mayLook reports whether the rule may put one more question to Facts.
func (r *review) mayLook() bool {
	r.looks++
	return r.looks <= maxLooks && r.ctx.Err() == nil
}

// raise adds a doubt, unless it is a repeat or the rule has raised enough.
func (r *review) raise(d doubt.Doubt) {
	if len(r.raised) < maxAlike && !slices.Contains(r.raised, d) {
		r.raised = append(r.raised, d)
	}
}

// warn raises a doubt about the query itself. The format has the fact on its first line, and the remedy on its second.
func (r *review) warn(format string, args ...any) {
	r.warnAbout(doubt.Doubt{Kind: doubt.Query}, format, args...)
}

// warnAbout is like warn for a doubt whose kind and subject are given.
func (r *review) warnAbout(d doubt.Doubt, format string, args ...any) {
	const mark = "\x00" // which neither SQL nor a stored text holds
	d.Fact, d.Remedy, _ = strings.Cut(fmt.Sprintf(strings.Replace(format, "\n", mark, 1), args...), mark)
	r.raise(d)
}

// about returns a doubt of that kind about a stored column.
func about(kind doubt.Kind, o rel.Origin) doubt.Doubt {
	return doubt.Doubt{Kind: kind, Dataset: o.Dataset.Name, Column: o.Column.Name}
}

// quote spells a value as SQL text.
func quote(s string) string { return "'" + strings.ReplaceAll(rel.Clip(s), "'", "''") + "'" }

// quoteName spells a name as SQL does.
func quoteName(s string) string { return `"` + strings.ReplaceAll(rel.Clip(s), `"`, `""`) + `"` }

// A set holds lower-case words.
type set map[string]bool

func words(text string) set {
	s := set{}
	for word := range strings.FieldsSeq(text) {
		s[word] = true
	}
	return s
}
