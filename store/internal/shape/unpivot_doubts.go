package shape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
	"reckon/store/table"
)

func (w *wide) raise(kind doubt.Kind, column, fact, remedy string) {
	w.product.doubts = append(w.product.doubts, doubt.Doubt{Kind: kind, Column: column, Fact: fact, Remedy: remedy})
}

// listing returns, as YAML, the unpivot setting that turns these columns.
func (w *wide) listing(places []int) string {
	var names []string
	for _, name := range w.names(places) {
		names = append(names, table.YAMLText(name))
	}
	if len(names) > maxListed {
		names = append(names[:maxListed], "...")
	}
	return fmt.Sprintf("tables: {%s: {unpivot: {names: %s, values: %s, columns: [%s]}}}",
		table.YAMLText(w.Name), table.YAMLText(w.Names), table.YAMLText(w.Values), strings.Join(names, ", "))
}

// maxListed is how many columns a remedy lists: the months of three years.
const maxListed = 36

// checkTurned raises a doubt wherever the cells that become one column may not be alike.
func (w *wide) checkTurned() {
	choose := "List only the right ones, as in " + w.listing(w.details())
	if w.Keep != nil {
		choose = "In place of keep, list only the right ones, as in " + w.listing(w.details())
	}
	if longer, shorter, found := w.headers.differInLength(w.names(w.turned)); found {
		fact := fmt.Sprintf("%s has rows for periods of different lengths, such as %q and %q, "+
			"so one may include others.", w.Name, longer, shorter)
		w.raise(doubt.Aggregate, w.Values, fact, choose)
	}
	for _, place := range w.turned {
		if isTotal(w.name(place)) && w.Keep != nil {
			fact := fmt.Sprintf("%s has rows from the column %q, which is not the sum of the others, "+
				"but may include them.", w.Name, w.name(place))
			w.raise(doubt.Aggregate, w.Values, fact, choose)
		}
	}
	if units := w.units(); len(units) > 1 {
		fact := fmt.Sprintf("%q in %s holds values in different units: %s.",
			w.Values, w.Name, strings.Join(units, ", "))
		w.raise(doubt.Currency, w.Values, fact, choose)
	}
	if w.headers.doubt.Fact != "" {
		w.raise(doubt.Reading, w.Names, w.headers.doubt.Fact, w.headers.doubt.Remedy)
	}
}

// checkKept raises a doubt for a kept column that perhaps should have become rows,
// or that holds one figure which each new row now repeats.
func (w *wide) checkKept() {
	if w.Keep != nil { // each of them was asked for
		return
	}
	var strays []int
	for _, place := range w.kept {
		c := w.Dataset.Columns[place]
		if c.Type != table.Number {
			continue
		}
		if isTotal(c.Name) || place > w.turned[0] || fullYear.MatchString(c.Name) {
			fact := fmt.Sprintf("%q is one figure for all the columns that became rows of %s, "+
				"and each of those rows repeats it.", c.Name, w.Name)
			w.raise(doubt.Repeated, c.Name, fact, "Do not add it up.")
		}
		if w.Unpivot.Columns == nil && !isTotal(c.Name) && w.mayBeOfPeriod(place) {
			strays = append(strays, place)
		}
		if w.Unpivot.Columns == nil && totals.LabelOf([]byte(c.Name)) == totals.Exact {
			fact := fmt.Sprintf("In some rows of its file, %q is not the sum of the columns that became rows of %s, "+
				"so %q may be incomplete.", c.Name, w.Name, w.Values)
			remedy := "Correct the file or, if those columns are right, list them: " + w.listing(w.turned)
			w.raise(doubt.Layout, w.Values, fact, remedy)
		}
	}
	if strays != nil {
		fact := fmt.Sprintf("%s has no rows for %s that may be of a period, such as %q, "+
			"whose header is repeated or is not just a period with its year.",
			w.Name, infer.Count(int64(len(strays)), "column"), w.name(strays[0]))
		remedy := "Correct such headers, or rename them with from. If they are rightly left out, list the others: "
		w.raise(doubt.Layout, w.Values, fact, remedy+w.listing(w.turned))
	}
}

var (
	letters       = regexp.MustCompile(`\pL+`)
	fullYear      = regexp.MustCompile(`(?i)(^|\D)((19|20)\d\d|fy ?\d\d)(\D|$)`)
	twoDigits     = regexp.MustCompile(`\d\d`)
	numberedMonth = regexp.MustCompile(`(?i)\d{4}[-/.]\d|\d[-/.]\d{4}|q[1-4]\W?\d\d|\d\W?q[1-4]`) // or quarter
)

// mayBeOfPeriod reports whether a column's header names a period as the turned ones do, but with more to it or
// misspelt: "Mar 2026 (forecast)", "Fbr 26" between two months, or "2027E" beside years.
func (w *wide) mayBeOfPeriod(place int) bool {
	header := w.name(place)
	if w.headers.periods[w.name(w.turned[0])].Days() >= 365 {
		return fullYear.MatchString(header)
	}
	words, isNumbered := letters.FindAllString(header, -1), twoDigits.MatchString(header)
	namesMonth := slices.ContainsFunc(words, func(word string) bool { return date.MonthOf(word) > 0 })
	isAmongTurned := place > w.turned[0] && place < w.turned[len(w.turned)-1]
	return namesMonth && len(words) == 1 || isNumbered && (namesMonth || isAmongTurned) ||
		numberedMonth.MatchString(header)
}

func (w *wide) units() []string {
	var units []string
	for _, place := range w.turned {
		if unit := w.Dataset.Columns[place].Unit; unit != "" && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	return units
}

// doubtsOfTurned returns the doubts of the columns that became the named one. A remedy that is a setting of such a
// column is rewritten for the new column. Doubts whose remedies are then the same are merged into one.
func (d *draft) doubtsOfTurned(origins []string, name string) []doubt.Doubt {
	keyOf := func(column string) string { return "columns: {" + table.YAMLText(column) + ":" }
	var merged []doubt.Doubt
	first, others := map[string]int{}, map[int]int64{}
	for _, origin := range origins {
		for _, raised := range d.doubts[origin] {
			raised.Remedy = strings.ReplaceAll(raised.Remedy, keyOf(origin), keyOf(name))
			at, isTold := first[raised.Remedy]
			if isTold && strings.Contains(raised.Remedy, keyOf(name)) {
				merged[at].Rows += raised.Rows
				others[at]++
				continue
			}
			first[raised.Remedy] = len(merged)
			merged = append(merged, raised)
		}
	}
	for at, count := range others {
		merged[at].Fact += fmt.Sprintf(" The like is true of %s.", infer.Count(count, "more column"))
	}
	return merged
}
