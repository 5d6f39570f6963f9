package shape

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/totals"
	"reckon/store/table"
)

// minProof is the number of rows in which a column must be the sum of several others to count as a total,
// if its header does not say that it is one.
const minProof = 2

// sureDigits is how many digits must agree in those rows for it to be no accident, as it may be in 1 + 2 = 3.
const sureDigits = 4

func isTotal(header string) bool { return totals.LabelOf([]byte(header)) != totals.None }

// A guess is that a column holds, in each row, the sum of some of the turned columns.
type guess struct {
	total    int     // its place
	isTerm   []bool  // by place
	labelled bool    // its header says so: by a word, or by naming a longer period
	proofs   int     // rows in which it is the sum of two numbers or more that are not zero
	fits     int     // rows in which it is not zero, and is the sum
	digits   float64 // how many the sums in those rows have, in all
	refuted  bool
}

// leaveOutTotals drops the columns that only add up others. Those that reckon.yaml names are not among them.
func (w *wide) leaveOutTotals(ctx context.Context) error {
	guesses := w.guessTotals()
	var filled []int
	err := w.eachRow(ctx, func(row []table.Value) error {
		filled = filled[:0]
		for _, place := range w.turned {
			if row[place].IsNumber() && row[place].Float() != 0 {
				filled = append(filled, place)
			}
		}
		for _, g := range guesses {
			g.try(row, filled)
		}
		guesses = slices.DeleteFunc(guesses, func(g *guess) bool { return g.refuted })
		return nil
	})
	var dropped []int
	isSure := map[int]bool{}
	for _, g := range guesses {
		if g.proofs >= minProof || g.labelled && g.fits > 0 || isTotal(w.name(g.total)) {
			dropped = append(dropped, g.total)
			isSure[g.total] = isSure[g.total] || g.labelled || g.digits >= sureDigits
		}
	}
	dropped = slices.Compact(dropped)
	for _, place := range dropped {
		if !isSure[place] && slices.Contains(w.turned, place) {
			fact := fmt.Sprintf("%s has no rows for %q, which is the sum of other columns, "+
				"though that may be by chance.", w.Name, w.name(place))
			remedy := "In place of keep, list the right columns, as in " + w.listing(w.turned)
			w.raise(doubt.Aggregate, w.Values, fact, remedy)
		}
	}
	isDropped := func(place int) bool { return slices.Contains(dropped, place) }
	w.kept, w.turned = slices.DeleteFunc(w.kept, isDropped), slices.DeleteFunc(w.turned, isDropped)
	if dropped != nil {
		names := strings.Join(w.names(dropped), ", ")
		w.product.notices = append(w.product.notices,
			fmt.Sprintf("Left out the columns that hold each row's total of others: %.400s.", names))
	}
	return err
}

// guessTotals returns the sums that each number column could be: of all the details, of those in its period or in one
// year, or of those between it and the next column that is no detail, on either side.
func (w *wide) guessTotals() []*guess {
	details := w.details()
	isDetail := make([]bool, len(w.Dataset.Columns)+1)
	var years []int
	for _, place := range details {
		isDetail[place] = true
		if year := w.headers.periods[w.name(place)].From.Year(); !slices.Contains(years, year) {
			years = append(years, year)
		}
	}
	var guesses []*guess
	for place, c := range w.Dataset.Columns {
		isColumn := func(name string) bool { return fold(name) == fold(c.Name) }
		named := slices.ContainsFunc(slices.Concat(w.Unpivot.Columns, w.Keep), isColumn)
		period, isPeriod := w.headers.periods[c.Name]
		if c.Type != table.Number || named || isDetail[place] && isPeriod {
			continue
		}
		first, last := place, place
		for first > 0 && isDetail[first-1] {
			first--
		}
		for isDetail[last+1] {
			last++
		}
		spans := []func(detail int) bool{
			func(int) bool { return true },
			func(detail int) bool { return detail >= first && detail < place },
			func(detail int) bool { return detail > place && detail <= last },
			func(detail int) bool { return isPeriod && w.headers.periods[w.name(detail)].Within(period).Days() > 0 },
		}
		for _, year := range years {
			if isTotal(c.Name) {
				inYear := func(detail int) bool { return w.headers.periods[w.name(detail)].From.Year() == year }
				spans = append(spans, inYear)
			}
		}
		for _, covers := range spans {
			g := &guess{total: place, isTerm: make([]bool, len(isDetail)), labelled: isTotal(c.Name) || isPeriod}
			for _, detail := range details {
				g.isTerm[detail] = detail != place && covers(detail)
			}
			if slices.Contains(g.isTerm, true) {
				guesses = append(guesses, g)
			}
		}
	}
	return guesses
}

// details returns the turned columns whose headers give no sign of a total,
// either by a word or by naming a longer period than most do.
func (w *wide) details() []int {
	var periods []string
	for _, name := range w.names(w.turned) {
		if _, isPeriod := w.headers.periods[name]; isPeriod {
			periods = append(periods, name)
		}
	}
	_, shortest, _ := w.headers.differInLength(periods)
	return slices.DeleteFunc(slices.Clone(w.turned), func(place int) bool {
		_, isPeriod := w.headers.periods[w.name(place)]
		mostArePeriods := 2*len(periods) > len(w.turned)
		return isTotal(w.name(place)) || w.headers.isLonger(w.name(place), shortest) || mostArePeriods && !isPeriod
	})
}

// try tests the guess on a row, given the places of its turned numbers that are not zero.
// A spreadsheet shows rounded numbers, so each may be off by half of its last digit.
func (g *guess) try(row []table.Value, places []int) {
	total := row[g.total]
	if total.IsNull() {
		return
	}
	sum, filled, whole := 0.0, 0, total.Float() == math.Trunc(total.Float())
	for _, place := range places {
		if g.isTerm[place] {
			value := row[place].Float()
			sum += value
			filled++
			whole = whole && value == math.Trunc(value)
		}
	}
	rounding := 1e-9 * math.Abs(sum)
	if g.labelled && whole {
		rounding += min(0.5*float64(filled+1), 0.01*math.Abs(sum))
	} else if !whole {
		rounding += min(0.005*float64(filled+1), 0.01*math.Abs(sum))
	}
	g.refuted = math.Abs(sum-total.Float()) > rounding
	if total.Float() != 0 {
		g.fits++
	}
	if filled > 1 {
		g.proofs++
		g.digits += math.Log10(1 + math.Abs(sum))
	}
}
