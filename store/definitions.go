package store

import "reckon/store/internal/config"

// A Definition is a KPI as it is written. Package kpi gives it its meaning.
type Definition = config.KPI

// Definitions returns the KPIs of reckon.yaml, and then the built-in ones that it
// does not replace. Not all of them may fit the data. They must not be changed.
func (s *Snapshot) Definitions() []Definition { return s.config.Definitions() }

// ConfigSchema returns the JSON Schema of reckon.yaml, for editors.
func ConfigSchema() ([]byte, error) { return config.Schema() }
