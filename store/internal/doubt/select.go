package doubt

import (
	"fmt"
	"slices"
)

// maxOnResult is how many doubts go with one result.
const maxOnResult = 5

// byGravity lists the kinds, the gravest first: what makes a number plainly wrong, then what may leave rows out or count them twice.
var byGravity = []Kind{File, Query, Repeated, Currency, Sign, Balance, Aggregate, Overlap, Settings, Unmatched, Gap, Missing, Layout, Reading, Spelling}

// Acceptable lists the kinds that reckon.yaml can silence.
var Acceptable = []Kind{Currency, Sign, Balance, Repeated, Aggregate, Missing, Unmatched, Spelling, Gap, Overlap, Layout}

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
			places[fault], distinct = len(distinct), append(distinct, d)
		} else if d.Rows > distinct[at].Rows {
			distinct[at] = d
		}
	}
	return distinct
}

// OnResult returns those that go with a result: its gravest doubts, a count of the rest, and then
// those on saved definitions and on skipped checks, which do not count as doubts.
func OnResult(doubts []Doubt) []Doubt {
	var grave, others []Doubt
	for _, d := range Distinct(doubts) {
		if slices.Contains(byGravity, d.Kind) {
			grave = append(grave, d)
		} else {
			others = append(others, d)
		}
	}
	slices.SortStableFunc(grave, func(a, b Doubt) int { return slices.Index(byGravity, a.Kind) - slices.Index(byGravity, b.Kind) })
	if more := len(grave) - maxOnResult; more > 0 {
		count := fmt.Sprintf("There are %d more doubts.", more)
		if more == 1 {
			count = "There is 1 more doubt."
		}
		grave = append(grave[:maxOnResult], Doubt{Fact: count, Remedy: "Each dataset's description has all those about its data."})
	}
	return append(grave, others...)
}

// Caveats returns the doubts as a report's reader is to see them: what may be wrong, with no remedy.
func Caveats(doubts []Doubt) []string {
	var facts []string
	for _, d := range doubts {
		facts = append(facts, d.Fact)
	}
	return Join(facts)
}
