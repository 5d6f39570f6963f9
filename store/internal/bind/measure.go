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
	KPI     config.KPI
	Dataset *table.Dataset
	Value   plan.Expr
	// Where has the conditions that every aggregate in Value has, whether from the
	// KPI's own where or from those of the KPIs that it is built on.
	Where plan.All
	// AddsUp says that the value for some rows is the sum of those for their parts, apart from rounding.
	AddsUp bool
}

// Measures binds the value of a KPI that has from and value, and then that of each KPI of its also.
func (c Catalog) Measures(k config.KPI) ([]Measure, error) {
	d, err := c.datasetOf(k)
	if err != nil {
		return nil, err
	}
	r := &resolver{Catalog: c, scope: plan.Scope{Datasets: c.Datasets, Dataset: d}, joiner: newJoiner(d)}
	value, err := r.value(k)
	if err != nil {
		return nil, err
	}
	measures := []Measure{r.measure(k, value)}
	for _, name := range k.Also {
		other, err := r.find(name, k)
		if err == nil {
			value, err = r.value(other)
		}
		if err != nil {
			return nil, k.Wrap("also", err)
		}
		measures = append(measures, r.measure(other, value))
	}
	return measures, nil
}

func (c Catalog) datasetOf(k config.KPI) (*table.Dataset, error) {
	if k.Err != nil {
		return nil, k.Err
	}
	if k.From == "" || k.Value == "" || k.Params != nil {
		return nil, k.Wrap("", errors.New("A KPI needs either from and value, such as {from: orders, value: sum(revenue)}, or sql. Only sql takes params."))
	}
	d, err := c.Dataset(k.From)
	return d, k.Wrap("from", err)
}

// A resolver binds KPIs of one dataset, and follows those that they are built on.
type resolver struct {
	Catalog
	scope  plan.Scope
	joiner *joiner
	open   []string // the KPIs being bound, outermost first
	visits int
	sizes  map[*rel.Expr]int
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
		if where, err = f.where(k.Where); err != nil {
			return nil, k.Wrap("where", err)
		}
	}
	value, err := f.value(k.Value)
	if err != nil {
		return nil, k.Wrap("value", err)
	}
	value = rel.Rewrite(value, func(e *rel.Expr) *rel.Expr {
		if !e.IsAggregate() {
			return nil
		}
		restricted := *e
		restricted.Filter = rel.All(where, e.Filter)
		return &restricted
	})
	return value, k.Wrap("value", r.checkSize(value))
}

// find returns the KPI that user names, if user can build on it.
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
		return other, fmt.Errorf("These KPIs form a cycle: %s -> %s. Write one of them out.", strings.Join(r.open, " -> "), other.Name)
	case r.visits > maxVisits:
		return other, fmt.Errorf("The KPI is built from more than %d others. Write some of them out.", maxVisits)
	}
	if other.SQL == "" || other.Err != nil {
		if d, err := r.datasetOf(other); err != nil || d == r.scope.Dataset {
			return other, err
		}
	}
	return other, fmt.Errorf("%s is not a KPI with from: %s, so the two cannot be combined. Use a sql KPI.", other.Name, r.scope.Dataset.Name)
}

// maxSuggested is among how many KPIs the nearest to an unknown name is looked for, so that a
// file in which every KPI has such a name does not take quadratic time.
const maxSuggested = 200

func (r *resolver) unknown(name string, user config.KPI) error {
	unknown := &table.UnknownError{Kind: "KPI", Name: name}
	for _, k := range r.Config.Definitions() {
		if strings.EqualFold(k.From, user.From) && k.Name != user.Name {
			unknown.Choices = append(unknown.Choices, k.Name)
		}
		if len(unknown.Choices) == maxSuggested {
			break
		}
	}
	return unknown
}

func (r *resolver) measure(k config.KPI, value *rel.Expr) Measure {
	m := Measure{KPI: k, Dataset: r.scope.Dataset, Value: r.formula(value), AddsUp: addsUp(value)}
	for _, condition := range sharedConditions(value) {
		m.Where = append(m.Where, r.formula(condition))
	}
	return m
}

// sharedConditions returns the conditions that every aggregate in a value has.
func sharedConditions(value *rel.Expr) (shared []*rel.Expr) {
	first := true
	for e := range value.Parts() {
		if !e.IsAggregate() {
			continue
		}
		own := e.Filter.Conjuncts()
		if first {
			shared, first = own, false
		}
		shared = slices.DeleteFunc(slices.Clone(shared), func(c *rel.Expr) bool {
			return !slices.ContainsFunc(own, func(other *rel.Expr) bool { return rel.Same(c, other) })
		})
	}
	return shared
}

// addsUp reports whether the value for some rows is the sum of those for their parts, apart from rounding.
func addsUp(e *rel.Expr) bool {
	isConstant := func(e *rel.Expr) bool {
		return !e.Has(func(part *rel.Expr) bool { return part.IsAggregate() || part.Function().Random })
	}
	switch {
	case e.IsAggregate():
		return e.IsCall("sum", "total", "count") && !e.Distinct
	case e.IsCall("coalesce", "ifnull"):
		return len(e.Args) == 2 && addsUp(e.Args[0]) && e.Args[1].IsNumber(0)
	case e.IsCall("round"):
		return len(e.Args) > 0 && addsUp(e.Args[0]) && !slices.ContainsFunc(e.Args[1:], func(digits *rel.Expr) bool { return !isConstant(digits) })
	case e.Op == rel.Prefix:
		return e.Name != "~" && addsUp(e.Args[0])
	case e.Op == rel.Add || e.Op == rel.Subtract:
		return (addsUp(e.Args[0]) || e.Args[0].IsNumber(0)) && addsUp(e.Args[1])
	case e.Op == rel.Multiply || e.Op == rel.Ratio:
		left, right := e.Args[0], e.Args[1]
		return isConstant(right) && addsUp(left) || e.Op == rel.Multiply && isConstant(left) && addsUp(right)
	default:
		return false
	}
}

// A formula is a bound expression as a part of a plan. To plan.Walk it is the list of the fields
// that it reads, so the plan follows their joins, and package plan needs to know nothing of the tree.
type formula struct {
	plan.All
	tree *rel.Expr
	refs []rel.Ref // the column of the tree that each field stands for
}

func (r *resolver) formula(tree *rel.Expr) formula {
	f := formula{tree: tree}
	for e := range tree.Parts() {
		if e.Op == rel.Column && !slices.Contains(f.refs, e.Ref) {
			f.refs, f.All = append(f.refs, e.Ref), append(f.All, r.joiner.fieldOf(e.Ref))
		}
	}
	return f
}

// WithFields returns the formula over other fields: one for each that plan.Walk finds in it.
func (f formula) WithFields(fields []plan.Expr) plan.Expr {
	f.All = fields
	return f
}

// over returns the tree with the columns that its fields stand for in some query.
func (f formula) over(column func(plan.Field) *rel.Expr) *rel.Expr {
	return rel.Rewrite(f.tree, func(e *rel.Expr) *rel.Expr {
		if e.Op != rel.Column {
			return nil
		}
		return column(f.All[slices.Index(f.refs, e.Ref)].(plan.Field))
	})
}
