package store

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// Profile sums up the values in some columns of a dataset, with all that is known to be in doubt about it.
func (s *Snapshot) Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error) {
	profile, err := s.explorer.Profile(ctx, d, columns)
	if err != nil {
		return nil, err
	}
	notices := slices.Concat(d.Doubts, d.Notices)
	for _, c := range columns {
		notices = append(notices, c.Doubts...)
	}
	profile.Notices = append(notices, profile.Notices...)
	profile.Joins, err = s.likelyJoins(ctx, d, columns)
	return profile, err
}

// maxGuesses is how many pairs of columns one profile tries as joins.
const maxGuesses = 12

// likelyJoins returns the undeclared joins that names suggest and the data bears out:
// the key is unique, and most rows find theirs.
func (s *Snapshot) likelyJoins(ctx context.Context, d *table.Dataset, columns []*table.Column) ([]table.Join, error) {
	var joins []table.Join
	guesses := 0
	for _, from := range columns {
		for _, hop := range s.keysByName().suggest(from, d, maxGuesses-guesses) {
			guesses++
			join := table.Join{Column: from.Name, Dataset: hop.To.Name, Key: hop.Key.Name}
			if slices.Contains(d.Joins, join) || s.checkKey(ctx, hop.To, hop.Key) != nil {
				continue
			}
			counts, err := s.executor.Plan(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{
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

// A keyIndex has the columns that could be the key of a join, by their names in lower case. Each Hop lacks its From.
type keyIndex map[string][]plan.Hop

// indexKeys leaves out dates and fractions, which match between unrelated tables too often to be worth a guess.
func indexKeys(datasets table.Datasets) keyIndex {
	index := keyIndex{}
	for _, d := range datasets {
		for i := range d.Columns {
			if key := &d.Columns[i]; d.Rows >= 2 && (key.Type == table.String || key.Whole) {
				name := strings.ToLower(key.Name)
				index[name] = append(index[name], plan.Hop{To: d, Key: key})
			}
		}
	}
	return index
}

var keyLike = regexp.MustCompile(`(id|key|code|no|nr|num|number|sku|zip)$`)

// suggest returns at most so many joins that a column of d may stand for, one to a dataset: to id
// for customer_id in customers, or to a column of the same name. A number must be named like a key.
func (index keyIndex) suggest(from *table.Column, d *table.Dataset, most int) []plan.Hop {
	name := strings.ToLower(from.Name)
	thing := strings.TrimRight(strings.TrimSuffix(name, "id"), "_ ")
	if thing == "" || most == 0 {
		return nil
	}
	var hops []plan.Hop
	namedLikeKey := keyLike.MatchString(name)
	add := func(hop plan.Hop) {
		fits := hop.Key.Type == from.Type && (from.Type == table.String || namedLikeKey || strings.HasPrefix(hop.To.Name, thing))
		if fits && hop.To != d && len(hops) < most && !slices.ContainsFunc(hops, func(other plan.Hop) bool { return other.To == hop.To }) {
			hop.From = from
			hops = append(hops, hop)
		}
	}
	for _, hop := range index["id"] {
		if len(thing) > 2 && strings.HasPrefix(hop.To.Name, thing[:len(thing)-1]) {
			add(hop)
		}
	}
	for _, hop := range index[name] {
		add(hop)
	}
	return hops
}
