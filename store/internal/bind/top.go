package bind

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// A rank replaces the keys of a member with one number: its place among the top members, from 1, or the next number
// for any other. So the others are aggregated together from their rows, which suits ratios and distinct counts too.
type rank struct {
	plan.All // the member's keys
	top      [][]table.Value
}

// ranked returns the plan with its last keys, those of the member, replaced by their rank.
func ranked(p plan.Plan, members int, top [][]table.Value) plan.Plan {
	r, first := rank{top: top}, len(p.Keys)-members
	for _, key := range p.Keys[first:] {
		r.All = append(r.All, key.Expr)
	}
	p.Keys = append(slices.Clone(p.Keys[:first]), plan.Output{Name: "rank", Expr: r})
	return p
}

func (r rank) over(column func(plan.Expr) *rel.Expr) *rel.Expr {
	var cases []*rel.Expr
	for i, member := range r.top {
		var tests []*rel.Expr
		for k, v := range member {
			if key := column(r.All[k]); v.IsNull() {
				tests = append(tests, rel.NewIsNull(key))
			} else {
				value := literal(plan.Literal{Value: v, Date: key.Type.Kind.IsDate()})
				tests = append(tests, rel.New(rel.Equal, key, value))
			}
		}
		cases = append(cases, rel.All(tests...), rel.NewInt(i+1))
	}
	return choice(rel.Case, cases, rel.NewInt(len(r.top)+1))
}

// choice returns a CASE with these arguments before its ELSE, or the ELSE alone if they have no WHEN.
func choice(op rel.Op, args []*rel.Expr, otherwise *rel.Expr) *rel.Expr {
	if len(args) < 2 {
		return otherwise
	}
	return rel.New(op, append(args, otherwise)...)
}

// topArm gives each top member a row in the stack, so that it is listed even if it has no data.
func (b *merger) topArm() *rel.Query {
	var ranks [][]*rel.Expr
	for i := range b.Top {
		ranks = append(ranks, []*rel.Expr{rel.NewInt(i + 1)})
	}
	arm := &rel.Query{}
	if b.periods {
		arm.Select(b.keys[0], text(b.Periods[0]))
	}
	selectAll(arm, arm.Read(defineValues(b.Query, "top ranks", ranks, "rank").Source("")))
	b.addEmptyValues(arm)
	return arm
}

// memberOf returns one of the keys of the member that has a rank.
// On a cluster it is text, since a column there has one type.
func (b *merger) memberOf(rank *rel.Expr, key int) *rel.Expr {
	cases, asText := []*rel.Expr{rank}, map[table.Value]table.Value{}
	b.topAsText[b.firstMember()+key] = asText
	for i, member := range b.Top {
		v := member[key]
		if b.Parts[0].Plan.Dataset.Remote && !v.IsNull() {
			v = table.Text(v.String())
			asText[v] = member[key]
		}
		cases = append(cases, rel.NewInt(i+1), rel.NewLiteral(v))
	}
	return choice(rel.Switch, cases, text("(other)"))
}

// RestoreMembers gives the top members in the query's rows their own types back.
func (m Merged) RestoreMembers(rows [][]table.Value) {
	for column, members := range m.topAsText {
		for _, row := range rows {
			if member, found := members[row[column]]; found {
				row[column] = member
			}
		}
	}
}

// topOrder sorts by period, and within each by the measures of Sort and then by rank, with the others last.
func (b *merger) topOrder(rank *rel.Expr) []rel.Order {
	var byPeriod, byMeasures []rel.Order
	if b.periods {
		byPeriod = []rel.Order{sortBy(b.Query.Outputs[0], false)}
	}
	for _, o := range b.Sort {
		if o.Output >= b.firstMember() && o.Output < b.keyColumns {
			break // the ranks follow it
		}
		if term := sortBy(b.Query.Outputs[o.Output], o.Descending); o.Output < b.firstMember() {
			byPeriod[0] = term
		} else {
			byMeasures = append(byMeasures, term)
		}
	}
	isOther := rel.Order{Expr: rel.New(rel.Greater, rank, rel.NewInt(len(b.Top)))}
	return slices.Concat(byPeriod, []rel.Order{isOther}, byMeasures, []rel.Order{{Expr: rank}})
}
