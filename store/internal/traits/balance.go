package traits

import (
	"math"
	"slices"
	"strings"

	"reckon/store/table"
)

// levelName matches a level: a quantity that is measured at a point in time, and not over a period.
var levelName = newNamePattern(
	"stock|on hand|onhand|level|closing|opening|ytd|to date|mrr|arr|pop|solde|lager|voorraad",
	"balance|saldo|inventory|headcount|cumul|kumul|running|population|bestand|kontostand|existencia|giacenza|"+
		"остаток|残高|余额|库存")

// flowName matches the change of a level, such as stock_in or balance_change.
// "In" counts only after another word: in_stock and in_inventory are levels.
var flowName = newNamePattern("out|change|delta|diff|added|sold|received|issued|growth|new|due",
	"movement|adjust| in( |$)")

var periodName = newNamePattern("year|yr|fy|jahr|année|año|anno|jaar|month|quarter|period|week", "^date")

func isLevel(c table.Column) bool { return levelName.matches(c) && !flowName.matches(c) }

// isMost reports whether some is at least four fifths of all.
func isMost(some, all int) bool { return 5*some >= 4*all }

// A step is the change in a column's value since the row before.
type step struct {
	row    int
	change float64
}

// steps returns the changes of a column from one row to the next, within each account.
// backward says that the latest row comes first.
func (s Sample) steps(column, account int, backward bool) []step {
	var steps []step
	last := map[table.Value]table.Value{}
	for n := range s.Rows {
		if backward {
			n = len(s.Rows) - 1 - n
		}
		var key table.Value
		if account != None {
			key = s.Rows[n][account]
		}
		now := s.Rows[n][column]
		if now.IsNull() {
			continue
		}
		if before := last[key]; !before.IsNull() && !same(before.Float(), now.Float()) {
			steps = append(steps, step{n, now.Float() - before.Float()})
		}
		last[key] = now
	}
	return steps
}

func (s Sample) isBalance(column int) bool {
	_, running := s.runningIn(column)
	return running || isLevel(s.Columns[column])
}

// runningIn reports whether a column is a running balance: from row to row, it changes by another number of the row.
// account is the column within whose values it runs, or None if it runs through all the rows.
func (s Sample) runningIn(column int) (account int, found bool) {
	amounts := s.near(column, isNumber)
	// None is tried last: a balance that is known to run within accounts raises fewer doubts.
	for _, account := range append(s.near(column, isKey), None) {
		for _, backward := range []bool{false, true} {
			if s.areExplained(s.steps(column, account, backward), amounts, isLevel(s.Columns[column])) {
				return account, true
			}
		}
	}
	return None, false
}

// areExplained reports whether nearly all steps are the size of an amount in their row. Steps of only one or two
// sizes may match by chance, so they count only if the column is also named like a level.
func (s Sample) areExplained(steps []step, amounts []int, namedLikeLevel bool) bool {
	sizes, unexplained := map[float64]bool{}, 0
	for _, step := range steps {
		size := math.Abs(step.change)
		hasSize := func(place int) bool { return same(size, math.Abs(s.Rows[step.row][place].Float())) }
		if slices.ContainsFunc(amounts, hasSize) {
			sizes[math.Round(100*size)] = true
			continue
		}
		unexplained++
		if !isMost(len(steps)-unexplained, len(steps)) {
			return false
		}
	}
	enough := len(sizes) >= 3 && slices.ContainsFunc(steps, func(s step) bool { return math.Abs(s.change) > 10 })
	return 2*len(steps) >= len(s.Rows)-1 && (enough || namedLikeLevel && len(sizes) >= 1 && len(steps) >= 2)
}

// stockDateOf returns the date of a level that is given for the same members on one date after another.
// A list of invoices with the balance of each has new members on each date, and does add up.
func (s Sample) stockDateOf(column int) (int, bool) {
	if !isLevel(s.Columns[column]) {
		return None, false
	}
	isTime := func(c table.Column) bool { return c.Type == table.Date || isKey(c) && periodName.matches(c) }
	members := map[string]bool{}
	for _, row := range s.Rows {
		var member []string
		for place, c := range s.Columns {
			if !isTime(c) && (isText(c) || c.Whole && keyName.matches(c)) {
				member = append(member, row[place].String())
			}
		}
		members[strings.Join(member, "\x00")] = true
	}
	best, most := None, 0
	for _, place := range s.near(column, isTime) {
		if dates := len(s.groups(place)); dates > most {
			best, most = place, dates
		}
	}
	// With one date in the first rows, the others may follow.
	return best, best != None && (most == 1 || 3*len(members) <= 2*len(s.Rows))
}
