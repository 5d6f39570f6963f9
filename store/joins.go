package store

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/plan"
	"reckon/store/table"
)

// CheckJoins returns an error unless each join that the plan follows is many-to-one.
func (s *Snapshot) CheckJoins(ctx context.Context, p plan.Plan) error {
	for _, path := range p.Paths() {
		if err := s.checkKey(ctx, path[len(path)-1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) checkKey(ctx context.Context, hop plan.Hop) error {
	repeated, known := s.keys.Load(hop.Key)
	if !known {
		key := plan.Field{Column: hop.Key}
		most, err := s.answer(ctx, commonest(hop.To, key, 1))
		if err != nil {
			return err
		}
		if repeated = (table.Value{}); len(most.Rows) > 0 && most.Rows[0][1].Int() > 1 {
			repeated = most.Rows[0][0]
		}
		if hop.To.Rows >= 0 { // a remote table can change under its snapshot
			s.keys.Store(hop.Key, repeated)
		}
	}
	if value := repeated.(table.Value); !value.IsNull() {
		return fmt.Errorf("The join to %s.%s needs a unique key, but %.60q is there more than once, so rows would be counted twice. Remove the repeat from %[1]s, or join on another column.",
			hop.To.Name, hop.Key.Name, value.String())
	}
	return nil
}

// commonest asks for a column's most common values, each with its number of rows.
func commonest(d *table.Dataset, f plan.Field, limit int) plan.Plan {
	return plan.Plan{
		Dataset:  d,
		Where:    plan.All{plan.IsNull{Of: f, Not: true}},
		Keys:     []plan.Output{{Name: "value", Expr: f}},
		Measures: []plan.Output{{Name: "rows", Expr: plan.Aggregate{Func: plan.Count}}},
		Sort:     []plan.Order{{Output: 1, Descending: true}},
		Limit:    limit,
	}
}

// joinProblems reports the declared joins whose key is not unique. A table of
// targets may repeat its key for each period, so that is left to its KPI.
func (s *Snapshot) joinProblems(ctx context.Context) []table.Problem {
	var problems []table.Problem
	for _, d := range s.datasets {
		t := s.config.Table(d.Name)
		for _, path := range (plan.Scope{Datasets: s.datasets, Dataset: d}).Paths() {
			hop := path[0]
			holdsTargets := hop.To.Time != "" && slices.ContainsFunc(s.config.KPIs, func(k config.KPI) bool {
				return k.Target != nil && strings.HasPrefix(strings.ToLower(k.Target.Column), hop.To.Name+".")
			})
			if len(path) > 1 || len(t.Joins) == 0 || holdsTargets || hop.To.Rows < 0 {
				continue
			}
			if err := s.checkKey(ctx, hop); err != nil {
				problems = append(problems, table.Problem{File: t.File, Reason: t.Wrap("joins."+hop.From.Name, err).Error()})
			}
		}
	}
	return problems
}

// maxGuesses is how many pairs of columns one profile tries as joins.
const maxGuesses = 12

// likelyJoins returns the undeclared joins that names suggest and the data bears out:
// the key is unique, and most rows find theirs.
func (s *Snapshot) likelyJoins(ctx context.Context, d *table.Dataset, columns []*table.Column) ([]table.Join, error) {
	var joins []table.Join
	guesses := 0
	for _, from := range columns {
		for _, to := range s.datasets {
			hop := plan.Hop{From: from, To: to, Key: keyFor(from, to)}
			join := table.Join{Column: from.Name, Dataset: to.Name}
			if to == d || hop.Key == nil || to.Rows < 2 || guesses == maxGuesses {
				continue
			}
			guesses++
			if join.Key = hop.Key.Name; slices.Contains(d.Joins, join) || s.checkKey(ctx, hop) != nil {
				continue
			}
			counts, err := s.answer(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{
				{Name: "filled", Expr: plan.Aggregate{Func: plan.Count, Of: plan.Field{Column: from}}},
				{Name: "found", Expr: plan.Aggregate{Func: plan.Count, Of: plan.Field{Via: plan.Path{hop}, Column: hop.Key}}},
			}})
			if err != nil {
				return nil, err
			}
			if 2*counts.Rows[0][1].Int() > counts.Rows[0][0].Int() {
				joins = append(joins, join)
			}
		}
	}
	return joins, nil
}

var keyLike = regexp.MustCompile(`(id|key|code|no|nr|num|number|sku|zip)$`)

// keyFor returns the column of a dataset that from may refer to, or nil:
// one of the same name, or id for customer_id in customers. Dates, and numbers that
// are not named like keys, match between unrelated tables too often to be worth a guess.
func keyFor(from *table.Column, in *table.Dataset) *table.Column {
	name := strings.ToLower(from.Name)
	thing := strings.TrimRight(strings.TrimSuffix(name, "id"), "_ ")
	for i, key := range in.Columns {
		named := strings.EqualFold(key.Name, name) && thing != "" ||
			strings.EqualFold(key.Name, "id") && len(thing) > 2 && strings.HasPrefix(in.Name, thing[:len(thing)-1])
		numberKey := key.Whole && (keyLike.MatchString(name) || strings.HasPrefix(in.Name, thing))
		if named && key.Type == from.Type && (key.Type == table.String || numberKey) {
			return &in.Columns[i]
		}
	}
	return nil
}
