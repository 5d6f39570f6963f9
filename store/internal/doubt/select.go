package doubt

import (
	"fmt"
	"slices"
)

// maxOnResult is how many doubts go with one result.
const maxOnResult = 5

// bySeverity lists the kinds, the most severe first.
var bySeverity = []Kind{
	// These make a number plainly wrong.
	File, Query, Repeated, Currency, Sign, Balance,
	// These may leave rows out, or count them twice.
	Aggregate, Overlap, Settings, Unmatched, Gap, Missing, Layout, Reading, Spelling,
}

// Acceptable lists the kinds that reckon.yaml can silence.
var Acceptable = []Kind{
	Currency, Sign, Balance, Repeated, Aggregate, Missing, Unmatched, Spelling, Gap, Overlap, Layout,
}

// Distinct returns the doubts with one for each fault: the one with the most rows at stake.
func Distinct(doubts []Doubt) []Doubt {
	var distinct []Doubt
	places := map[string]int{}
	for _, d := range doubts {
		fault := d.Fault
		if fault == "" {
			fault = d.String()
		}
		if at, seen := places[fault]; !seen {
			places[fault] = len(distinct)
			distinct = append(distinct, d)
		} else if d.Rows > distinct[at].Rows {
			distinct[at] = d
		}
	}
	return distinct
}

// OnResult returns those that go with a result: its most severe doubts, a count of the rest, and then
// those on saved definitions and on skipped checks, which do not count as doubts.
func OnResult(doubts []Doubt) []Doubt {
	var severe, others []Doubt
	for _, d := range Distinct(doubts) {
		if slices.Contains(bySeverity, d.Kind) {
			severe = append(severe, d)
		} else {
			others = append(others, d)
		}
	}
	slices.SortStableFunc(severe, func(a, b Doubt) int {
		return slices.Index(bySeverity, a.Kind) - slices.Index(bySeverity, b.Kind)
	})
	if more := len(severe) - maxOnResult; more > 0 {
		count := fmt.Sprintf("There are %d more doubts.", more)
		if more == 1 {
			count = "There is 1 more doubt."
		}
		remedy := "Each dataset's description has all those about its data."
		severe = append(severe[:maxOnResult], Doubt{Fact: count, Remedy: remedy})
	}
	return append(severe, others...)
}

// Caveats returns the doubts as a report's reader is to see them: what may be wrong, with no remedy.
func Caveats(doubts []Doubt) []string {
	var facts []string
	for _, d := range doubts {
		facts = append(facts, d.Fact)
	}
	return Join(facts)
}
