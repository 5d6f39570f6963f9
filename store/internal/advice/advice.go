// Package advice owns what reckon says about SQL: notices on a query that ran
// but may have given a wrong number, and errors that get the next try right.
//
// It parses the guard's tokens loosely (parse*.go), follows each column's origin
// and type through the query (scope.go, value.go, call.go), and has a file for each
// kind of mistake. It never changes or refuses a query, and where it is unsure it
// says nothing: a needless notice teaches the reader to ignore the rest.
package advice

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/table"
)

const (
	maxAlike  = 3       // notices of one kind
	maxDoubts = 10      // doubts about columns
	maxLooks  = 40      // questions to Facts of each kind
	maxSteps  = 100_000 // of the work that can grow faster than the text: expanding * and following joins
	maxShown  = 80      // characters of SQL, or of a value, that a notice repeats
)

// Near says how a value relates to those that a column holds.
type Near struct {
	Stored    bool     // the column holds exactly this value
	Spellings []string // other stored values that differ from it only in case, accents or spaces
	Close     []string // where it is not stored: values that may be meant, best first
}

// An Extent is what a column holds at its edges.
type Extent struct {
	HasNull  bool
	Min, Max table.Value // of a number column, and NULL where they are not known
}

// Facts answers questions about the data. ok is false where finding out would be slow.
type Facts interface {
	// Near looks for a value in a string column.
	Near(ctx context.Context, d *table.Dataset, column, value string) (near Near, ok bool)
	// Unique reports whether no two rows share the same non-null values in these columns.
	Unique(ctx context.Context, d *table.Dataset, columns []string) (unique, ok bool)
	// Determines reports whether rows that agree in the keys also agree in the column,
	// among those that hold the values that equal gives by column.
	Determines(ctx context.Context, d *table.Dataset, keys []string, equal map[string]string, column string) (determines, ok bool)
	// Extent sums up a column.
	Extent(ctx context.Context, d *table.Dataset, column string) (extent Extent, ok bool)
}

// An Advisor advises on SQL over one catalog. It is safe for concurrent use if Facts is.
type Advisor struct {
	Dialect   guard.Dialect
	Datasets  table.Datasets
	Functions []string // that the engine offers
	Facts     Facts    // may be nil
}

// Review returns the notices for SQL that ran, and the doubts of the columns that it uses.
func (a Advisor) Review(ctx context.Context, sql string) []string {
	// A fault in the advice must not cost the user a result.
	defer func() { _ = recover() }()
	return a.review(ctx, sql)
}

func (a Advisor) review(ctx context.Context, sql string) []string {
	tokens, err := guard.Lex(sql, a.Dialect)
	if err != nil {
		return nil
	}
	r := a.analyze(sql, tokens)
	r.checkQuotients()
	r.checkSpellings(ctx)
	r.checkRepeats(ctx)
	r.checkExtents(ctx)
	r.checkUngrouped(ctx)
	if more := len(r.doubts) - maxDoubts; more > 0 {
		r.doubts = append(r.doubts[:maxDoubts], fmt.Sprintf("There are %d more doubts about the columns used. Select fewer columns to see them.", more))
	}
	return append(r.notices, r.doubts...)
}

// An analysis is the state of one pass over one query.
type analysis struct {
	Advisor
	stored map[string]*relation // the datasets met, by lower-case name
	steps  int
	clause int // numbers the select item or condition being read

	columns   []*expr // every column reference
	quotients []*quotient
	wholes    map[[2]string]bool // the operands of each %, and of each division that is meant
	lookups   []lookup
	totals    []*expr
	suspects  []suspect
	folds     []*core // the SELECTs with an aggregate and no GROUP BY

	notices []string
	alike   map[string]int // how many notices each format has given
	doubts  []string
	doubted map[string]bool
}

// analyze parses a query and works out its values. It asks nothing of Facts.
func (a Advisor) analyze(sql string, tokens []guard.Token) *analysis {
	r := &analysis{
		Advisor: a, stored: map[string]*relation{}, wholes: map[[2]string]bool{},
		alike: map[string]int{}, doubted: map[string]bool{},
	}
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t guard.Token) bool { return t.Is(";") })
	p := &parser{sql: sql, dialect: a.Dialect, tokens: tokens}
	r.useAll(r.query(p.query(), nil))
	return r
}

func (r *analysis) sqlite() bool { return r.Dialect == guard.SQLite }

// spend reports whether n more steps are within the limit.
func (r *analysis) spend(n int) bool {
	r.steps += n
	return r.steps <= maxSteps
}

// warn adds a notice, unless it is a repeat or there are enough of its kind.
func (r *analysis) warn(format string, args ...any) {
	if r.alike[format] == maxAlike {
		return
	}
	if notice := fmt.Sprintf(format, args...); !slices.Contains(r.notices, notice) {
		r.alike[format]++
		r.notices = append(r.notices, notice)
	}
}

// use records that the result depends on v, and so on any doubts about its columns.
func (r *analysis) use(v value) {
	for _, o := range v.origins {
		for _, doubt := range o.column.Doubts {
			if !r.doubted[doubt] {
				r.doubted[doubt] = true
				r.doubts = append(r.doubts, doubt)
			}
		}
	}
}

func (r *analysis) useAll(rel *relation) {
	for _, f := range rel.fields {
		r.use(f.value)
	}
}

// clip cuts a text to what a notice repeats.
func clip(s string) string {
	count := 0
	for i := range s {
		if count++; count > maxShown {
			return s[:i] + "..."
		}
	}
	return s
}

// quote spells a value as SQL text.
func quote(s string) string { return "'" + strings.ReplaceAll(clip(s), "'", "''") + "'" }
