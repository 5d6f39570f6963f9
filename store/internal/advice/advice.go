// Package advice owns what reckon says about a query: the doubts about one that ran but may have
// given a wrong number, and errors that get the next try right.
//
// Each rule has a file, and reads the bound tree. It never changes or refuses a query, and where
// it is unsure it says nothing: a needless notice teaches the reader to ignore the rest.
package advice

import (
	"context"
	"fmt"
	"strings"
	"time"

	"reckon/guard"
	"reckon/store/internal/bind"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

const (
	maxAlike     = 3       // doubts from one rule about a query
	maxQuestions = 40      // to Facts from one rule
	maxSteps     = 100_000 // of one rule's work that can grow faster than the tree: following joins and subqueries
)

// rules are applied in this order, which is that of their notices of one kind.
var rules = []func(*review){
	// The query's own mistakes.
	quotedNames,
	nullComparisons,
	mixedTypes,
	dateComparisons,
	dateArithmetic,
	dateCalls,
	monthOverflows,
	splitWeeks,
	textTotals,
	textOrder,
	integerDivision,
	decimalDivision,
	countedConditions,
	countedOuterRows,
	repeatedRows,
	excludedNulls,
	hiddenAliases,
	ungroupedColumns,
	firstOfMany,
	cutRankings,
	windowsOverGaps,
	likeBeyondASCII,

	// What the data holds.
	misspellings,
	splitGroups,
	unmatchedRows, // before the rules on NULLs, which would report the same rows
	nulledArithmetic,
	doubtsWhenAdded,
	droppedNulls,
	nonAdditive,
	includedMembers,
	emptyPeriods,
	savedCalendar,
}

// An Extent is a column's range, and whether it has a NULL.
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
	// Ask returns the first rows of a tree, which must not be changed. The error is ErrSlow if that took too long.
	Ask(ctx context.Context, probe *rel.Query, limit int) ([][]table.Value, error)
	// Variants returns the sets of a string column's values that differ only in case, accents or spaces,
	// unless it has very many values.
	Variants(ctx context.Context, c *table.Column) [][]string
	// Sample returns some values of a string column, none of them NULL, or nil.
	Sample(c *table.Column) []string
	// Extent returns the extent of a column.
	Extent(ctx context.Context, d *table.Dataset, c *table.Column) (extent Extent, ok bool)
}

// An Advisor advises on queries over one catalog. It is safe for concurrent use if Facts is.
type Advisor struct {
	Dialect  guard.Dialect
	Datasets table.Datasets
	Doubts   doubt.Index
	Facts    Facts
	Config   *config.Config // may be nil
	Memory   *Memory        // may be nil
}

// Review returns the doubts about the result of a tree that was not written as SQL: those that the snapshot holds
// about what it depends on, and those that the rules raise.
//
// It does not recover from a panic in a rule. A result whose checks did not run must not pass for one with no doubts.
func (a Advisor) Review(ctx context.Context, tree *rel.Query) []doubt.Doubt {
	r, stop := a.newReview(ctx, tree)
	defer stop()
	r.exact = true
	return r.finish(append(r.stored(tree.Lineage()), r.apply(rules...)...))
}

// ReviewSQL is like Review for SQL that reads these datasets. st is nil if it could not be parsed.
// Where the tree may not show all that the SQL depends on, it gets the doubts of all their columns.
func (a Advisor) ReviewSQL(ctx context.Context, st *bind.Statement, read table.Datasets) []doubt.Doubt {
	if st == nil {
		return (&review{Advisor: a, ctx: ctx}).stored(Everything(read))
	}
	r, stop := a.newReview(ctx, st.Query)
	defer stop()
	r.written, r.exact = true, st.Exact()
	lineage := Everything(read)
	if st.Complete() {
		lineage = st.Query.Lineage()
	}
	return r.finish(append(r.stored(lineage), r.apply(rules...)...))
}

// newReview gives the rules half of the time that the call has left, so that they never take it past its limit.
func (a Advisor) newReview(ctx context.Context, tree *rel.Query) (*review, context.CancelFunc) {
	stop := func() {}
	if deadline, limited := ctx.Deadline(); limited {
		ctx, stop = context.WithTimeout(ctx, time.Until(deadline)/2)
	}
	r := &review{
		Advisor: a, ctx: ctx,
		traces: map[*rel.Expr]trace{}, outputs: map[*rel.Output]trace{}, unmatched: map[*rel.Source]bool{},
	}
	r.setTree(tree)
	return r, stop
}

// setTree makes the tree the one that the rules read.
func (r *review) setTree(tree *rel.Query) {
	r.queries, r.nodes = tree.Queries(), nil
	for _, q := range r.queries {
		r.nodes = append(r.nodes, nodesOf(q)...)
	}
	r.comparisons = comparisonsIn(r.nodes)
}

// apply runs the rules in turn, each with its own limits, and returns what they raise.
func (r *review) apply(rules ...func(*review)) (raised []doubt.Doubt) {
	for _, rule := range rules {
		r.raised, r.questions, r.steps = nil, 0, 0
		rule(r)
		r.narrow()
		raised = append(raised, r.raised...)
	}
	return raised
}

// finish leaves out the doubts that reckon.yaml accepts.
func (r *review) finish(doubts []doubt.Doubt) []doubt.Doubt {
	return r.withSkipped(r.Config.Unaccepted(doubts))
}

func (r *review) withSkipped(doubts []doubt.Doubt) []doubt.Doubt {
	if !r.skipped && r.ctx.Err() == nil {
		return doubts
	}
	const fact = "A check of this result against the data was skipped, because it would have taken too long."
	return append(doubts, doubt.Doubt{Kind: doubt.Skipped, Fact: fact})
}

// A review is the state of the rules' passes over one tree.
type review struct {
	Advisor
	ctx         context.Context
	queries     []*rel.Query // each after those that it uses
	nodes       []node       // of all the queries, each after its children
	comparisons []comparison

	written   bool        // the tree was written as SQL, so a remedy may be to change that
	exact     bool        // the tree holds the query's whole meaning, so probes can be built from it
	surveying bool        // the tree stands for any query over a dataset, so all doubts are wanted
	defining  *Definition // the definition that the tree belongs to, or nil

	traces      map[*rel.Expr]trace
	outputs     map[*rel.Output]trace
	unmatched   map[*rel.Source]bool // the lookups in which some rows find no match
	gapReported bool                 // a notice names a period with no rows
	skipped     bool                 // a probe ran out of time

	// The state of the rule that is running.
	raised    []doubt.Doubt
	widened   []*rel.Query
	steps     int
	questions int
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

// mayAsk reports whether the rule may put one more question to Facts.
func (r *review) mayAsk() bool {
	r.questions++
	return (r.questions <= maxQuestions || r.surveying) && r.ctx.Err() == nil
}

// raise adds a doubt, unless it is a repeat or the rule has raised enough.
func (r *review) raise(d doubt.Doubt) {
	all := doubt.Distinct(append(r.raised, d))
	limit := maxQuestions
	if d.Kind == doubt.Query || d.Kind == doubt.Spelling {
		limit = maxAlike
	}
	if len(all) <= limit || r.surveying {
		r.raised = all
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
	dataset, column := o.Dataset.Name, o.Column.Name
	return doubt.Doubt{Kind: kind, Dataset: dataset, Column: column, Fault: fault(kind, dataset, column)}
}

// fault names a fault by its kind and its subjects.
func fault(kind doubt.Kind, subjects ...string) string { return fmt.Sprintf("%s %q", kind, subjects) }

// A set holds lower-case words.
type set map[string]bool

func words(text string) set {
	s := set{}
	for word := range strings.FieldsSeq(text) {
		s[word] = true
	}
	return s
}
