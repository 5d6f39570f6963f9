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

// A totalMember is a value of a text column that includes the others, such as World.
type totalMember struct {
	column int
	member table.Value
}

func (r *review) totalMembersOf(a amount) []totalMember {
	return remember(r, "total members", a.Column, func() (totals []totalMember) {
		sample, tries := r.sampleOf(a.Dataset), 0
		for place, c := range a.Dataset.Columns {
			if c.Type != table.String || len(sample.Rows) == 0 || tries == maxMemberTries ||
				a.Dataset.Rows > smallDataset && !sample.MayHaveTotalMember(a.stored().Index, place) {
				continue
			}
			tries++
			if member, found := traits.TotalMember(r.membersOf(a, place)); found {
				totals = append(totals, totalMember{place, member.Name})
			}
		}
		return totals
	})
}

// membersOf returns the values of a text column with their sums of the amount, the greatest first,
// unless they are too many.
func (r *review) membersOf(a amount, text int) (members []traits.Member) {
	probe := &rel.Query{}
	source := probe.Read(&rel.Source{Name: a.Dataset.Name, Dataset: a.Dataset})
	probe.GroupBy = []*rel.Expr{probe.Select("member", source.Column(text)).Expr}
	sum := probe.Select("sum", rel.NewCall("sum", source.Column(a.stored().Index)))
	probe.OrderBy = []rel.Order{{Expr: rel.NewAlias(sum), Descending: true}}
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
		isAboutTotal := func(d doubt.Doubt) bool { return d.Kind == doubt.Aggregate }
		if slices.ContainsFunc(r.Doubts.OfDataset(a.Dataset), isAboutTotal) {
			continue
		}
		for _, total := range r.totalMembersOf(a) {
			member := r.beside(a, total.column)
			if member == nil {
				continue
			}
			isTotalRow := rel.New(rel.Equal, member, rel.NewLiteral(total.member))
			both := rel.New(rel.Multiply, countRows(isTotalRow), countRows(rel.Negation(isTotalRow)))
			if r.most(a.rows(), a.keys(), both) > 0 {
				d := aboutAmount(doubt.Aggregate, a, total.column)
				r.warnAbout(d,
					"%s in %q includes the other members, so taking %q over all of them counts those twice.\n"+
						"Filter to %[1]s alone, or leave it out, with any other member that stands for a group.",
					quote(total.member.String()), d.Beside, d.Column)
				break // a column of codes names the same member
			}
		}
	}
}
