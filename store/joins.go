package store

import (
	"context"
	"fmt"

	"reckon/store/internal/profile"
	"reckon/store/plan"
	"reckon/store/table"
)

// CheckJoins returns an error unless each join that the plan follows is many-to-one.
func (s *Snapshot) CheckJoins(ctx context.Context, p plan.Plan) error {
	for _, path := range p.Paths() {
		last := path[len(path)-1]
		if err := s.checkKey(ctx, last.To, last.Key); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) checkKey(ctx context.Context, d *table.Dataset, key *table.Column) error {
	repeated, known := s.keys.Load(key)
	if !known {
		most, err := s.executor.Plan(ctx, profile.Commonest(d, key, 1))
		if err != nil {
			return err
		}
		repeated = table.Value{}
		if len(most.Rows) > 0 && most.Rows[0][1].Int() > 1 {
			repeated = most.Rows[0][0]
		}
		if !d.Remote { // a remote table can change under its snapshot
			s.keys.Store(key, repeated)
		}
	}
	if value := repeated.(table.Value); !value.IsNull() {
		return fmt.Errorf("The join to %s.%s needs a unique key, but %.60q is there more than once, so rows would be counted twice. "+
			"Remove the repeat from %[1]s, or join on another column.", d.Name, key.Name, value.String())
	}
	return nil
}

// joinProblems reports the declared joins whose key is not unique. It does not scan a remote table.
func (s *Snapshot) joinProblems(ctx context.Context) []table.Problem {
	var problems []table.Problem
	for _, l := range s.config.Lookups(s.datasets) {
		if l.To.Remote {
			continue
		}
		if err := s.checkKey(ctx, l.To, l.Key); err != nil {
			err = l.Table.Wrap("joins."+l.Column, err)
			problems = append(problems, table.Problem{File: l.Table.File, Reason: err.Error(), Err: err})
		}
	}
	return problems
}
