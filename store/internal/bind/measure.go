package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxVisits bounds how many KPIs one is built from, counting repeats, which can double at each level.
const maxVisits = 100

// A Catalog is what the definition of a KPI can name.
type Catalog struct {
	Datasets table.Datasets
	Config   *config.Config
	// Dataset finds a dataset, or says why there is none.
	Dataset func(name string) (*table.Dataset, error)
	// Check reports what the engine finds wrong with a tree.
	Check func(*rel.Query) error
	// IsEmpty reports whether a column has no value at all. Only an expression for each row asks it. It may be nil.
	IsEmpty func(*table.Dataset, *table.Column) bool
}

// A Measure is the bound value of a KPI.
type Measure struct {
	KPI   config.KPI
	Terms []Term
	Unit  string // that the data gives it, or ""

	// AddsUp says that the value for some members is the sum of theirs, apart from rounding.
	AddsUp bool
	// If the value is a ratio of two measures that add up, apart from rounding, these are they. Otherwise they are nil.
	Numerator, Denominator *Measure
	// Obstacle names an aggregate in the value that does not add up, such as "a distinct count", or is "".
	Obstacle string

	value formula // over the terms
}

// IsOneTerm reports whether the value is just that of its one term.
func (m Measure) IsOneTerm() bool { return m.value.tree.Op == rel.Column }

// Over returns the value, given what stands for each of the terms.
func (m Measure) Over(terms []plan.Expr) plan.Expr { return m.value.WithFields(terms) }

// Measures binds the value of a KPI, and then that of each KPI of its also.
func (c Catalog) Measures(k config.KPI) ([]Measure, error) {
	r := &resolver{Catalog: c, joiners: map[*table.Dataset]*joiner{}, terms: &rel.Source{Query: &rel.Query{}}}
	value, err := r.apart(k)
	if err != nil {
		return nil, err
	}
	measures := []Measure{r.measure(k, value)}
	r.scope = plan.Scope{Datasets: c.Datasets, Dataset: measures[0].Terms[0].Dataset}
	for _, name := range k.Also {
		other, err := r.find(name, k)
		if err == nil {
			value, err = r.apart(other)
		}
		if err != nil {
			return nil, k.Wrap("also", err)
		}
		measures = append(measures, r.measure(other, value))
	}
	return measures, nil
}

var errIncomplete = errors.New("A KPI needs either from and value, such as {from: orders, value: sum(revenue)}, " +
	"or a value made of other KPIs, or sql. Only sql takes params.")

// datasetOf returns the KPI's dataset. For one that is made only of other KPIs, that has no columns.
func (c Catalog) datasetOf(k config.KPI) (*table.Dataset, error) {
	switch {
	case k.Err != nil:
		return nil, k.Err
	case k.Value == "" || k.Params != nil:
		return nil, k.Wrap("", errIncomplete)
	case k.From == "" && (k.Where != "" || hasTiming(k)):
		return nil, k.Wrap("", errors.New("where, time, over_time, each and open are about the rows of a dataset, "+
			"so they need from."))
	case k.From == "":
		return &table.Dataset{Name: k.Name}, nil
	}
	d, err := c.Dataset(k.From)
	return d, k.Wrap("from", err)
}

// A resolver binds KPIs, and follows those that they are built on.
type resolver struct {
	Catalog
	scope  plan.Scope // of the KPI that is being bound
	joiner *joiner    // of its dataset
	open   []string   // the KPIs being bound, outermost first
	visits int
	sizes  map[*rel.Expr]int

	joiners map[*table.Dataset]*joiner
	terms   *rel.Source // has a column for each term in bound
	bound   []term
}

// value binds a KPI's value, with its where on each of the aggregates.
// So a group with no such rows stays in the result, and the lowest is not missed.
func (r *resolver) value(k config.KPI) (*rel.Expr, error) {
	r.open = append(r.open, k.Name)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	f := &formulaBinder{resolver: r, kpi: k}
	var where *rel.Expr
	if k.Where != "" {
		var err error
		where, err = f.where(k.Where)
		if err != nil {
			return nil, k.Wrap("where", err)
		}
	}
	value, err := f.value(k.Value)
	if err != nil {
		return nil, k.Wrap("value", err)
	}
	if where != nil && value.Has(r.isOfOtherDataset) {
		return nil, k.Wrap("where", fmt.Errorf("where cannot apply to a KPI of another dataset than %s. "+
			"Give each part a KPI with its own where, and combine those.", r.scope.Dataset.Name))
	}
	value = r.restricted(value, where)
	return value, k.Wrap("value", r.checkSize(value))
}

// restricted returns a value with the condition, which may be nil, on each of its aggregates.
func (r *resolver) restricted(value, where *rel.Expr) *rel.Expr {
	return rel.Rewrite(value, func(e *rel.Expr) *rel.Expr {
		if r.isTerm(e) && where != nil {
			return r.termLike(e, r.restricted(r.termOf(e).tree, where))
		} else if !e.IsAggregate() {
			return nil
		}
		restricted := *e
		restricted.Filter = rel.All(where, e.Filter)
		return &restricted
	})
}

// find returns the KPI of that name, if the KPI user can build on it.
func (r *resolver) find(name string, user config.KPI) (config.KPI, error) {
	other, found := r.Config.Definition(name)
	_, notColumn := r.scope.Field(name)
	r.visits++
	switch {
	case notColumn == nil && (!found || other.Name == user.Name):
		return other, fmt.Errorf("%q is a column, so it needs an aggregate around it, such as sum(%[1]s).", name)
	case !found:
		return other, r.unknown(name, user)
	case slices.Contains(r.open, other.Name):
		return other, fmt.Errorf("These KPIs form a cycle: %s -> %s. Write one of them out.",
			strings.Join(r.open, " -> "), other.Name)
	case r.visits > maxVisits:
		return other, fmt.Errorf("The KPI is built from more than %d others. Write some of them out.", maxVisits)
	case other.SQL != "" && other.Err == nil:
		return other, fmt.Errorf("%s is a sql KPI, so it cannot be combined with others. "+
			"Use a sql KPI for the whole.", other.Name)
	}
	_, err := r.datasetOf(other)
	return other, err
}

// maxSuggested is how many KPIs are searched for the nearest to an unknown name, so that a
// file in which every KPI has such a name does not take quadratic time.
const maxSuggested = 200

func (r *resolver) unknown(name string, user config.KPI) error {
	unknown := &table.UnknownError{Kind: "KPI", Name: name}
	for _, k := range r.Config.Definitions() {
		if k.SQL == "" && k.Name != user.Name && (k.File != "" || strings.EqualFold(k.From, user.From)) {
			unknown.Choices = append(unknown.Choices, k.Name)
		}
		if len(unknown.Choices) == maxSuggested {
			break
		}
	}
	return unknown
}

// measure returns the Measure of a KPI, given its value as an expression over terms.
func (r *resolver) measure(k config.KPI, value *rel.Expr) Measure {
	m := r.overTerms(value)
	m.KPI, m.Unit, m.AddsUp = k, value.Type.Unit, r.addsUp(value)
	if m.AddsUp {
		return m
	}
	m.Obstacle = r.obstacle(value)
	if f, isFraction := r.fraction(value); isFraction {
		m.Numerator, m.Denominator = new(r.overTerms(f.numerator)), new(r.overTerms(f.denominator))
	}
	return m
}

func (r *resolver) overTerms(value *rel.Expr) Measure {
	m := Measure{value: formula{tree: value, refs: columnsIn(value)}}
	var terms []term
	for _, ref := range m.value.refs {
		terms = append(terms, r.bound[ref.Index])
	}
	for _, t := range terms {
		m.Terms = append(m.Terms, t.export(terms))
	}
	return m
}

// A formula is a bound expression as a part of a plan. To plan.Walk it is the list of the fields
// that it reads, so the plan follows their joins, and package plan needs to know nothing of the tree.
type formula struct {
	plan.All
	tree *rel.Expr
	refs []rel.Ref // the column of the tree that each field stands for
}

func (j *joiner) formula(tree *rel.Expr) formula {
	f := formula{tree: tree, refs: columnsIn(tree)}
	for _, ref := range f.refs {
		f.All = append(f.All, j.fieldOf(ref))
	}
	return f
}

func columnsIn(tree *rel.Expr) (refs []rel.Ref) {
	for e := range tree.Parts() {
		if e.Op == rel.Column && !slices.Contains(refs, e.Ref) {
			refs = append(refs, e.Ref)
		}
	}
	return refs
}

// WithFields returns the formula over other fields: one for each that plan.Walk finds in it.
func (f formula) WithFields(fields []plan.Expr) plan.Expr {
	f.All = fields
	return f
}

// over returns the tree with the columns that its fields stand for in some query.
func (f formula) over(column func(plan.Expr) *rel.Expr) *rel.Expr {
	return rel.Rewrite(f.tree, func(e *rel.Expr) *rel.Expr {
		if e.Op != rel.Column {
			return nil
		}
		return column(f.All[slices.Index(f.refs, e.Ref)])
	})
}
