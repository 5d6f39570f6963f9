package bind

import (
	"slices"

	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// arm selects a part's rows for the stack, moved to the result's periods, with NULL for the other parts' values.
func (b *merger) arm(p *part) *rel.Query {
	arm := &rel.Query{}
	rows := arm.Read(b.Query.Define(p.Name+" rows", p.rows).Source("r"))
	ownKeys, members := len(p.rows.Outputs)-len(p.values), len(b.keys)
	var period, share *rel.Expr
	if p.Moves != nil {
		b.defineMoves(p)
		moves := arm.Read(p.moves.Source("p"))
		moves.Join = rel.CrossJoin
		if p.Dated {
			moves.Join, moves.On = rel.InnerJoin, rel.New(rel.Equal, moves.Column(1), rows.Column(0))
		}
		period = moves.Column(0)
		if at := slices.Index(p.moves.Columns, "share"); at >= 0 {
			share = moves.Column(at)
		}
	} else if b.periods {
		period = rows.Column(0)
	}

	if b.periods {
		arm.Select(b.keys[0], period)
		members--
	}
	for i := range members {
		arm.Select(b.keys[len(arm.Outputs)], rows.Column(ownKeys-members+i))
	}
	b.addEmptyValues(arm)
	for i := range p.values {
		value, into := rows.Column(ownKeys+i), arm.Outputs[len(b.keys)+p.first+i]
		if share != nil {
			value = rel.New(rel.Multiply, rel.Named(rel.Cast, "real", value), share)
		}
		into.Expr, into.Type = value, value.Type
	}
	return arm
}

// emptyArm stands in where no part has rows. Like any other, it has a row only if the result has no keys.
func (b *merger) emptyArm() *rel.Query {
	arm := &rel.Query{}
	for _, name := range b.keys {
		arm.Select(name, null())
		arm.Where = rel.New(rel.NotEqual, rel.NewInt(0), rel.NewInt(0))
	}
	b.values = append(b.values, "nothing")
	b.addEmptyValues(arm)
	return arm
}

func (b *merger) addEmptyValues(arm *rel.Query) {
	for _, name := range b.values {
		arm.Select(name, null())
	}
}

// defineMoves lists a part's moves. If that is one for each period, the list also serves as that of all periods.
func (b *merger) defineMoves(p *part) {
	moves, reached := slices.Clone(p.Moves), map[string]bool{}
	for _, m := range moves {
		reached[m.To] = true
	}
	for _, period := range b.Periods {
		if p.Dated && !reached[period] {
			moves = append(moves, plan.Move{To: period, Share: 1}) // its source is NULL, which no row has
			reached[period] = true
		}
	}
	scaled := slices.ContainsFunc(moves, func(m plan.Move) bool { return m.Share != 1 })
	columns, rows := []string{"period"}, make([][]*rel.Expr, len(moves))
	if p.Dated {
		columns = append(columns, "source")
	}
	if scaled {
		columns = append(columns, "share")
	}
	for i, m := range moves {
		rows[i] = []*rel.Expr{text(m.To)}
		if p.Dated {
			rows[i] = append(rows[i], literal(m.From))
		}
		if scaled {
			rows[i] = append(rows[i], rel.NewLiteral(table.Real(m.Share)))
		}
	}
	p.moves = defineValues(b.Query, p.Name+" periods", rows, columns...)
	if len(moves) == len(b.Periods) && len(reached) == len(b.Periods) {
		b.allPeriods = p.moves
	}
}

func (b *merger) stacked(arms []*rel.Query) *rel.Query {
	if len(arms) == 1 {
		return arms[0]
	}
	q := &rel.Query{Arms: arms, Operators: slices.Repeat([]string{"UNION ALL"}, len(arms)-1)}
	setOutputs(q, slices.Concat(b.keys, b.values))
	return q
}

// withEveryPeriod stacks the arms, with an empty row for each member in each period, so that none is missing.
func (b *merger) withEveryPeriod(arms []*rel.Query) *rel.Query {
	if !b.periods || len(b.Periods) == 0 {
		return b.stacked(arms)
	}
	if b.allPeriods == nil {
		var labels [][]*rel.Expr
		for _, label := range b.Periods {
			labels = append(labels, []*rel.Expr{text(label)})
		}
		b.allPeriods = defineValues(b.Query, "all periods", labels, "period")
	}
	empty := &rel.Query{}
	periods := empty.Read(b.allPeriods.Source("p"))
	empty.Select(b.keys[0], periods.Column(0))
	if len(b.keys) > 1 {
		stack, filled := b.Query.Define("stacked rows", b.stacked(arms)), &rel.Query{}
		selectAll(filled, filled.Read(stack.Source("")))
		arms = []*rel.Query{filled}

		b.members = &rel.Query{Distinct: true}
		rows := b.members.Read(stack.Source(""))
		members := empty.Read(b.Query.Define("all members", b.members).Source("m"))
		members.Join = rel.CrossJoin
		for i, name := range b.keys[1:] {
			b.members.OrderBy = append(b.members.OrderBy, sortBy(b.members.Select(name, rows.Column(i+1)), false))
			empty.Select(name, members.Column(i))
		}
	}
	b.addEmptyValues(empty)
	return b.stacked(append(arms, empty))
}
