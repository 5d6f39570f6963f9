package advice

import (
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/traits"
	"reckon/store/table"
)

const (
	maxMembers     = 2000    // of a column in which one may include the others
	maxMemberTries = 12      // text columns
	smallDataset   = 100_000 // rows, up to which each text column is tried whatever the first rows hold
)

// A whole is a member of a text column that includes the others, such as World.
type whole struct {
	column int
	member table.Value
}

func (r *review) wholesOf(a amount) []whole {
	return remember(r, a.Column, func() (wholes []whole) {
		sample, tries := r.sampleOf(a.Dataset), 0
		for place, c := range a.Dataset.Columns {
			if c.Type != table.String || len(sample.Rows) == 0 || tries == maxMemberTries ||
				a.Dataset.Rows > smallDataset && !sample.MayHaveWhole(a.stored().Index, place) {
				continue
			}
			tries++
			if member, found := traits.Whole(r.membersOf(a, place)); found {
				wholes = append(wholes, whole{place, member.Name})
			}
		}
		return wholes
	})
}

// membersOf returns the values of a text column with their sums of the amount, the greatest first, unless they are too many.
func (r *review) membersOf(a amount, text int) (members []traits.Member) {
	probe := &rel.Query{}
	source := probe.Read(&rel.Source{Name: a.Dataset.Name, Dataset: a.Dataset})
	probe.GroupBy = []*rel.Expr{probe.Select("member", source.Column(text)).Expr}
	probe.OrderBy = []rel.Order{{Expr: rel.NewAlias(probe.Select("sum", rel.NewCall("sum", source.Column(a.stored().Index)))), Descending: true}}
	probe.Select("rows", countRows())
	rows, _ := r.ask(probe, maxMembers+1)
	for _, row := range rows {
		members = append(members, traits.Member{Name: row[0], Sum: row[1].Float(), Rows: row[2].Int()})
	}
	if len(members) > maxMembers {
		return nil
	}
	return members
}

// includedMembers warns of a sum or an average over a member and those that it includes.
func includedMembers(r *review) {
	for _, a := range amountsIn(r) {
		// The import's own doubt about a total row goes with the result.
		if slices.ContainsFunc(r.Doubts.OfDataset(a.Dataset), func(d doubt.Doubt) bool { return d.Kind == doubt.Aggregate }) {
			continue
		}
		for _, w := range r.wholesOf(a) {
			member := r.beside(a, w.column)
			if member == nil {
				continue
			}
			isWhole := rel.New(rel.Equal, member, rel.NewLiteral(w.member))
			both := rel.New(rel.Multiply, countRows(isWhole), countRows(rel.Negation(isWhole)))
			if r.most(a.rows(), a.keys(), both) > 0 {
				d := aboutAmount(doubt.Aggregate, a, w.column)
				r.warnAbout(d, "%s in %q includes the other members, so taking %q over all of them counts those twice.\n"+
					"Filter to %[1]s alone, or leave it out, with any other member that stands for a group.", quote(w.member.String()), d.Beside, d.Column)
				break // a column of codes names the same member
			}
		}
	}
}
