package traits

import (
	"math"
	"regexp"
	"strings"

	"reckon/store/internal/ingest/totals"
	"reckon/store/table"
)

// A Member is a value of a text column, with the sum of a number column over its rows.
type Member struct {
	Name table.Value
	Sum  float64
	Rows int64
}

var (
	worldName = regexp.MustCompile(`^(the )?(world|worldwide|global|welt|monde|mundo|mondo|wereld|мир|世界)( total)?$`)
	allName   = regexp.MustCompile(
		`^(all|alle|tous|toutes|todos|todas|tutti|both|overall|national|nationwide|ensemble|全国|全体)( \pL+){0,2}$`)
)

// TotalMember returns the member that includes all the others, such as "World" or "All regions", if there is one.
// The members must be sorted, the greatest sum first.
func TotalMember(members []Member) (Member, bool) {
	const leastSum = 50 // small numbers add up by chance
	if len(members) < 3 || members[0].Name.IsNull() || members[0].Sum <= 0 {
		return Member{}, false
	}
	top, rest, mostRows := members[0], 0.0, int64(0)
	for _, m := range members[1:] {
		rest, mostRows = rest+m.Sum, max(mostRows, m.Rows)
	}
	name := strings.ToLower(strings.TrimSpace(top.Name.String()))
	switch {
	case 4*top.Rows > 5*mostRows: // it is large because it has more rows
		return top, false
	case worldName.MatchString(name): // regions may be among the others, so they add up to several worlds
		return top, true
	case allName.MatchString(name) || totals.LabelOf([]byte(name)) == totals.Exact:
		// The others add up to it once for each level of groups among them, less what was rounded or left out.
		levels := rest / top.Sum
		isMultiple := levels >= 0.9 && math.Abs(levels-math.Round(levels)) <= 0.05
		return top, isMultiple && 2*top.Rows >= mostRows && top.Sum > members[1].Sum
	default:
		isSum := math.Abs(top.Sum-rest) <= 1e-5*rest
		couldBeChance := top.Sum < leastSum || len(members) == 3 && top.Rows <= 1 || isRound(members)
		return top, isSum && top.Sum > members[1].Sum && !couldBeChance
	}
}

// isRound reports whether all sums are round numbers, among which one is often the sum of others.
func isRound(members []Member) bool {
	unit := math.Pow(10, math.Floor(math.Log10(members[0].Sum))) / 20
	for _, m := range members {
		if math.Mod(m.Sum, unit) != 0 {
			return false
		}
	}
	return true
}

// MayHaveTotalMember reports whether the first rows suggest that a member of a text column includes the others.
// Its values are then far larger than theirs.
func (s Sample) MayHaveTotalMember(column, text int) bool {
	all, top, topRows := 0.0, 0.0, 0
	for _, rows := range s.groups(text) {
		sum := s.sum(rows, column, None)
		all += sum
		if sum > top {
			top, topRows = sum, len(rows)
		}
	}
	return top >= 0.2*all && top*float64(len(s.Rows)) >= 1.4*all*float64(topRows)
}
