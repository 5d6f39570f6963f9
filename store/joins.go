package store

import (
	"context"
	"errors"

	"reckon/store/internal/failure"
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
	if verdict, known := s.keys.Load(key); known {
		err, _ := verdict.(error)
		return err
	}
	err := profile.CheckKey(ctx, s.executor, d, key)
	_, repeated := errors.AsType[*failure.RepeatedKeyError](err)
	if (err == nil || repeated) && !d.Remote { // a remote table can change under its snapshot
		s.keys.Store(key, err)
	}
	return err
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
