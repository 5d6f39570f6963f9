package store

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/plan"
	"reckon/store/table"
)

// Profile sums up the values in some columns of a dataset, with all that is known to be in doubt about it.
func (s *Snapshot) Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error) {
	profile, err := s.explorer.Profile(ctx, d, columns)
	if err != nil {
		return nil, err
	}
	doubts := doubt.Notices(s.advisor.Survey(ctx, d, columns))
	profile.Notices = s.JoinNotices(slices.Concat(doubts, d.Notices, profile.Notices), table.Datasets{d})
	profile.Joins, err = s.likelyJoins(ctx, d, columns)
	if err != nil || d.Remote { // to count the rows that match would scan both tables
		return profile, err
	}
	profile.Matches = map[table.Join]table.JoinRows{}
	for _, join := range d.Joins {
		profile.Matches[join], err = s.joinRows(ctx, d, join)
		if err != nil {
			return nil, err
		}
	}
	return profile, nil
}

// joinRows counts the rows of d that find a row through the join, and those that do not.
func (s *Snapshot) joinRows(ctx context.Context, d *table.Dataset, join table.Join) (table.JoinRows, error) {
	to, _ := s.datasets.Find(join.Dataset) // a dataset has only joins that fit
	from, _ := d.Column(join.Column)
	key, _ := to.Column(join.Key)
	if s.checkKey(ctx, to, key) == nil {
		return s.hopRows(ctx, d, plan.Hop{From: from, To: to, Key: key})
	}
	// A key that repeats, as in a table of targets, would have a join count rows twice.
	sql := fmt.Sprintf("SELECT count(%[1]s), count(*) FILTER (WHERE %[1]s IN (SELECT %[3]s FROM %[4]s)) FROM %[2]s",
		compile.Name(from.Name), compile.Name(d.Name), compile.Name(key.Name), compile.Name(to.Name))
	return asJoinRows(s.Select(ctx, Statement{SQL: sql}))
}

// hopRows is like joinRows for a key that is unique.
func (s *Snapshot) hopRows(ctx context.Context, d *table.Dataset, hop plan.Hop) (table.JoinRows, error) {
	return asJoinRows(s.executor.Plan(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{
		{Name: "filled", Expr: plan.Aggregate{Func: plan.Count, Of: plan.Field{Column: hop.From}}},
		{Name: "found", Expr: plan.Aggregate{Func: plan.Count, Of: plan.Field{Via: plan.Path{hop}, Column: hop.Key}}},
	}}))
}

// asJoinRows reads a row with the counts of the values that are there, and of those that match.
func asJoinRows(counts *table.Result, err error) (table.JoinRows, error) {
	if err != nil {
		return table.JoinRows{}, err
	}
	filled, found := counts.Rows[0][0].Int(), counts.Rows[0][1].Int()
	return table.JoinRows{Matched: found, Unmatched: filled - found}, nil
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
			rows, err := s.hopRows(ctx, d, hop)
			if err != nil {
				return nil, err
			}
			if rows.Matched > rows.Unmatched {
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

// suggest returns up to most joins that a column of d may be meant for, one for each other dataset: from customer_id
// to the id of customers, or to a column of the same name. A number column must be named like a key.
func (index keyIndex) suggest(from *table.Column, d *table.Dataset, most int) []plan.Hop {
	name := strings.ToLower(from.Name)
	thing := strings.TrimRight(strings.TrimSuffix(name, "id"), "_ ")
	if thing == "" || most == 0 {
		return nil
	}
	var hops []plan.Hop
	namedLikeKey := keyLike.MatchString(name)
	add := func(hop plan.Hop) {
		namesFit := from.Type == table.String || namedLikeKey || strings.HasPrefix(hop.To.Name, thing)
		isNew := hop.To != d && !slices.ContainsFunc(hops, func(other plan.Hop) bool { return other.To == hop.To })
		if hop.Key.Type == from.Type && namesFit && isNew && len(hops) < most {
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
