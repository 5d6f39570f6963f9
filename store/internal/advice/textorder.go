package advice

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// textOrder warns where a text column is sorted or compared with a text, or its largest or smallest value is taken,
// though nearly all of its values stand for numbers or dates.
func textOrder(r *review) {
	for _, n := range r.nodes {
		isRange := n.Op == rel.Between || n.Op.IsComparison() && !n.Op.IsEquality()
		if n.IsCall("min", "max") || isRange && slices.ContainsFunc(n.Args, (*rel.Expr).IsText) {
			for _, arg := range n.Args {
				checkOrder(r, arg)
			}
		}
		terms := n.OrderBy
		for w := n.Window; w != nil && len(terms) == 0; w = w.Base {
			terms = w.OrderBy
		}
		for _, term := range terms {
			checkOrder(r, term.Expr)
		}
	}
	for i, q := range r.queries {
		for place, term := range q.OrderBy {
			// A tree that was not written as SQL has further terms, which only break ties.
			if term.Expr.Text != "" || place == 0 && i == len(r.queries)-1 {
				checkOrder(r, term.Expr)
			}
		}
	}
}

func checkOrder(r *review, e *rel.Expr) {
	t := r.trace(e)
	if len(t.origins) != 1 || t.altered || kindOf(t.origins[0]) != rel.Text {
		return
	}
	o := t.origins[0]
	if r.isKeptAsText(o) || !r.mayAsk() {
		return
	}
	values := r.Facts.Sample(o.Column)
	slices.Sort(values)
	const fact = "%q is a text column, so it is sorted letter by letter, and not as the %s that it holds, such as %s.\n"
	if example, ok := misorderedDates(values); ok {
		r.warnAbout(about(doubt.Reading, o),
			fact+"Compute a date column from it, or put this in reckon.yaml: "+
				"tables: {%s: {columns: {%s: {type: date}}}}",
			o.Column.Name, "dates", quote(example), o.Dataset.Name, table.YAMLText(o.Column.Name))
	} else if example, ok := misorderedNumbers(values); ok {
		r.warnAbout(about(doubt.Reading, o),
			fact+"Use CAST(... AS REAL) where the values begin with a plain number, "+
				"or compute a number column from it.",
			o.Column.Name, "numbers", quote(example))
	}
}

func nearlyAll(some, all int) bool { return some > 0 && 4*some >= 3*all }

// misorderedNumbers returns one of some sorted texts if nearly all are numbers, and that order is not theirs.
func misorderedNumbers(sorted []string) (example string, ok bool) {
	if areNumberedInOrder(sorted) {
		return "", false
	}
	// Each decimal mark may be the column's, so the order is wrong only if it is by both.
	for _, style := range []number.Style{number.Point, number.Comma} {
		var numbers []float64
		for _, text := range sorted {
			if n, ok := numberIn(text, style); ok {
				numbers, example = append(numbers, n), text
			}
		}
		if len(numbers) == len(sorted) && slices.IsSorted(numbers) {
			return "", false // such as codes of one width
		}
		ok = ok || nearlyAll(len(numbers), len(sorted))
	}
	return example, ok
}

var numberedLabel = regexp.MustCompile(`^(\d+)\D*$`)

// areNumberedInOrder reports whether all texts are labels such as 1-HIGH and 2-NOT SET, whose numbers have one width.
func areNumberedInOrder(texts []string) bool {
	width := 0
	for _, text := range texts {
		parts := numberedLabel.FindStringSubmatch(text)
		if parts == nil || width != 0 && len(parts[1]) != width {
			return false
		}
		width = len(parts[1])
	}
	return true
}

// numberIn reads a number that may have a bound before it and a word after it: <5, or 12.5 kg.
func numberIn(text string, style number.Style) (float64, bool) {
	text = strings.TrimLeft(text, "<>=≤≥~≈ ")
	n, ok := number.Parse([]byte(text), style)
	figure := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	if !ok && len(strings.Fields(text[len(figure):])) == 1 {
		n, ok = number.Parse([]byte(figure), style)
	}
	return n.Real, ok
}

// misorderedDates returns one of some texts if nearly all begin with a date, and not all of those with its year.
func misorderedDates(texts []string) (example string, ok bool) {
	dates := 0
	for _, text := range texts {
		if !beginsWithDate(text) {
			continue
		}
		dates++
		if !strings.HasPrefix(rel.ShapeOf(text), "0000") {
			example = text
		}
	}
	return example, example != "" && nearlyAll(dates, len(texts))
}

// beginsWithDate reports whether a text's first words are a date, or a month's name and a year.
func beginsWithDate(text string) bool {
	const longest, mostWords = 100, 4
	words := strings.Fields(text[:min(len(text), longest)])
	for n := 1; n <= min(len(words), mostWords); n++ {
		start := strings.Join(words[:n], " ")
		stamp, ok := date.Parse([]byte(start))
		if !ok && unicode.IsLetter([]rune(start)[0]) {
			stamp, ok = date.Parse([]byte("1 " + start))
		}
		_, fitsDay := stamp.Time(date.DayFirst)
		_, fitsMonth := stamp.Time(date.MonthFirst)
		mayBeCode := stamp.ShortYear && (stamp.Mark == '-' || stamp.Mark == '.') && len(words) == 1 // 20-11-05
		if ok && (fitsDay || fitsMonth) && !mayBeCode {
			return true
		}
	}
	return false
}
