package profile

import (
	"context"

	"reckon/store/internal/exec"
	"reckon/store/internal/failure"
	"reckon/store/table"
)

// CheckKey returns a *failure.RepeatedKeyError if two rows have the same key.
func CheckKey(ctx context.Context, x *exec.Executor, d *table.Dataset, key *table.Column) error {
	if x.Arrays != nil {
		if unique, err := x.Arrays.Unique(ctx, key); err == nil && unique {
			return nil
		}
	}
	most, err := x.Plan(ctx, Commonest(d, key, 1))
	if err != nil || len(most.Rows) == 0 || most.Rows[0][1].Int() == 1 {
		return err
	}
	return &failure.RepeatedKeyError{Dataset: d.Name, Key: key.Name, Value: most.Rows[0][0].String()}
}
