package kpi

import (
	"context"
	"errors"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A ChangeRequest asks why a KPI moved.
type ChangeRequest struct {
	Name     string
	Period   string // as in Request
	From, To string
	Compare  string // previous, which is the default, or year_ago
	Filters  []plan.Filter
	By       []string // the columns to try, each alone. By default, the five that explain most
	Top      int      // how many members of each column to give; 5 by default
}

// An Explanation shares out a KPI's change among the members of each of some columns.
type Explanation struct {
	Summary
	Range, Compared             Span
	Value, Previous, Difference table.Value
	Format                      table.Format // of Value and Previous
	Drivers                     []Driver     // the one that explains most comes first
	Notices, Caveats            []string     // as in table.Result
	SQL                         []string     // the statements behind the drivers
}

// A Driver is one column's account of a change. The effects of its members and Rest add up to the difference.
type Driver struct {
	Column  string   `json:"column"`
	Members []Effect `json:"members"`
	Rest    float64  `json:"rest"`
}

// An Effect is one member's part in a change. For a ratio, it is the sum of Mix and Rate.
type Effect struct {
	Member   table.Value `json:"member"`
	Value    table.Value `json:"value"`
	Previous table.Value `json:"previous"`
	Effect   float64     `json:"effect"`
	Mix      *float64    `json:"mix,omitempty"`
	Rate     *float64    `json:"rate,omitempty"`
}

// Explain answers the request.
func Explain(context.Context, *store.Snapshot, ChangeRequest) (*Explanation, error) {
	return nil, errors.New("A change cannot be explained yet.")
}
