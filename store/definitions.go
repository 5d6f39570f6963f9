package store

import (
	"context"

	"reckon/store/internal/bind"
	"reckon/store/internal/config"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A Definition is a KPI as it is written. Package kpi gives it its meaning.
type Definition = config.KPI

// Definitions returns the KPIs of reckon.yaml, and then the built-in ones that it
// does not replace. Not all of them may fit the data. They must not be changed.
func (s *Snapshot) Definitions() []Definition { return s.config.Definitions() }

// ConfigSchema returns the JSON Schema of reckon.yaml, for editors.
func ConfigSchema() ([]byte, error) { return config.Schema() }

// A Measure is the value of a KPI, bound to the data. Its expressions can stand in a plan
// over its dataset. They are of no type of package plan, but plan.Walk finds their fields.
type Measure struct {
	KPI     Definition
	Dataset *table.Dataset
	Value   plan.Expr
	// Where has the conditions that every aggregate in Value has, whether from the
	// KPI's own where or from those of the KPIs that it is built on.
	Where plan.All
	// AddsUp says that the value for some rows is the sum of those for their parts, apart from rounding.
	AddsUp bool
}

// Measures binds a KPI that has from and value. It returns its own measure, and then one for each KPI of its also.
func (s *Snapshot) Measures(ctx context.Context, k Definition) ([]Measure, error) {
	catalog := bind.Catalog{
		Datasets: s.datasets, Config: s.config, Dataset: s.Dataset,
		Check: func(tree *rel.Query) error { return s.executor.Check(ctx, tree) },
	}
	bound, err := catalog.Measures(k)
	var measures []Measure
	for _, m := range bound {
		measures = append(measures, Measure(m))
	}
	return measures, err
}
