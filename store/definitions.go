package store

import (
	"context"

	"reckon/store/internal/bind"
	"reckon/store/internal/config"
	"reckon/store/internal/rel"
)

// A Definition is a KPI as it is written. Package kpi gives it its meaning.
type Definition = config.KPI

// Definitions returns the KPIs of reckon.yaml, and then the built-in ones that it
// does not replace. Not all of them may fit the data. They must not be changed.
func (s *Snapshot) Definitions() []Definition { return s.config.Definitions() }

// ConfigSchema returns the JSON Schema of reckon.yaml, for editors.
func ConfigSchema() ([]byte, error) { return config.Schema() }

// A Measure is the value of a KPI, bound to the data. Its expressions can stand in a plan or a merge.
// They are of no type of package plan, but plan.Walk finds their fields.
type Measure = bind.Measure

// Measures binds a KPI that has a value. It returns its own measure, and then one for each KPI of its also.
func (s *Snapshot) Measures(ctx context.Context, k Definition) ([]Measure, error) {
	return bind.Catalog{
		Datasets: s.datasets, Config: s.config, Dataset: s.Dataset,
		Check: func(tree *rel.Query) error { return s.executor.Check(ctx, tree) },
	}.Measures(k)
}
