package infer

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/number"
	"reckon/store/table"
)

// style returns the style that the setting names, or else the one that more
// cells prove, or else the one usual with the separator.
func (g *Group) style(decimal string) number.Style {
	point, comma := g.counts[pointOnly], g.counts[commaOnly]
	if decimal == "," || decimal == "" && (comma > point || comma == point && g.Separator == ';') {
		return number.Comma
	}
	return number.Point
}

// Figures describe the numbers of a group, whatever else it holds.
type Figures struct {
	Reader
	Decimals    int // the most that any has
	Sum         float64
	Least, Most float64
}

// Figures returns the group's figures, given the decimal setting of its column.
func (g *Group) Figures(decimal string) Figures {
	r := g.numberReader(decimal)
	f := Figures{r, g.decimals[r.style], g.sum[r.style], g.least, g.most}
	if r.creditsNegative {
		f.Sum, f.Least = f.Sum-2*g.credits[r.style], -g.most // a bound, since credits have no range of their own
	}
	return f
}

// numberReader returns how the group's numbers are read. A mark sets an amount apart from those without one,
// so where only credits have it, as on the statement of a card, they are the negative ones.
func (g *Group) numberReader(decimal string) Reader {
	onlyCreditsMarked := g.has(credit) && g.has(unsided) && !g.has(debit) && g.least >= 0
	return Reader{style: g.style(decimal), creditsNegative: onlyCreditsMarked}
}

func (j *judge) numbers() {
	if t := &j.all; j.Type == "" && t.has(sideByLetter) && (!t.has(debit) || !t.has(credit)) {
		return // hours or degrees, for all that is known
	}
	var m misfits
	whole := true
	for i, g := range j.groups {
		style := g.style(j.Decimal)
		hasBothMarks := g.counts[pointOnly] > 0 && g.counts[commaOnly] > 0
		if j.Type == "" && j.Decimal == "" && hasBothMarks && j.all.numbers() == j.all.values() {
			j.raise(doubt.Doubt{
				Kind: doubt.Reading, Rows: g.count(pointOnly, commaOnly, eitherStyle),
				Fact: fmt.Sprintf("is kept as text: its decimal mark is ambiguous, since it has both %s and %s.",
					g.first(pointOnly), g.first(commaOnly)),
				Remedy: "Correct the file or, to read the cells with the other mark as NULL, put " +
					j.Setting("type: number, "+decimalSetting(style)),
			})
			return
		}
		m.add(&g.Tally, word, code, anyOrder, eitherOrder, dayOnly, monthOnly, [...]class{commaOnly, pointOnly}[style])
		j.Readers[i] = g.numberReader(j.Decimal)
		whole = whole && !g.fraction[style]
	}
	if !j.accept(table.Number, &m) || !j.acceptUnits() || !j.acceptFractions() {
		return
	}
	if j.all.has(huge) || j.all.has(inexact) && !whole {
		if j.Type == "" {
			j.raise(doubt.Doubt{
				Kind: doubt.Reading,
				Fact: "is kept as text: it has both fractions and integers of over 15 digits, " +
					"which would be rounded.",
				Remedy: "To accept that, put " + j.Setting("type: number"),
			})
			return
		}
		j.raise(doubt.Doubt{
			Kind:   doubt.Reading,
			Fact:   "has integers of over 15 digits, which were rounded.",
			Remedy: "To keep every digit, put " + j.Setting("type: string"),
		})
	}
	j.Decision.Column.Type, j.Decision.Column.Whole = table.Number, whole
	for i, g := range j.groups {
		j.doubtStyle(g, j.Readers[i].style)
		j.doubtSides(g, j.Readers[i])
	}
	if dates := j.possibleDates(); j.Type == "" && dates != "" {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: j.all.numbers(), LooksLikeDates: true,
			Fact:   fmt.Sprintf("looks like %s, but was read as numbers.", dates),
			Remedy: "To read it as dates, put " + j.Setting("type: date") + "; otherwise use type: number",
		})
	}
}

// doubtStyle raises a doubt if no cell of the group proves what its marks mean.
func (j *judge) doubtStyle(g *Group, style number.Style) {
	if j.Decimal != "" || g.counts[eitherStyle] == 0 || g.counts[pointOnly] != g.counts[commaOnly] {
		return
	}
	if g.Separator == ',' && !g.has(formatted) && !g.mayDotThousands(j.Conventions[g.Separator]) {
		return
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Reading, Rows: g.counts[eitherStyle],
		Fact: fmt.Sprintf("is ambiguous: the mark in %s could set off thousands or decimals. "+
			"It was read with a decimal %s.",
			g.first(eitherStyle), [...]string{"point, as in 1,234.5", "comma, as in 1.234,5"}[style]),
		Remedy: "To confirm that, put " + j.Setting(decimalSetting(style)) +
			"; otherwise use " + decimalSetting(1-style),
	})
}

// mayDotThousands reports whether plain numbers with three digits after each dot show a sign of being thousands:
// all end in 0, or small integers stand beside them, or the other columns have decimal commas.
func (g *Group) mayDotThousands(h convention) bool {
	if h.usesOnly(number.Point) || g.least <= -1000 || g.most >= 1000 { // 1500 would have had a dot
		return false
	}
	return !g.has(unrounded) || g.has(integer) || h.usesOnly(number.Comma)
}

// doubtSides says which side became negative, since a bank and a ledger see that differently.
func (j *judge) doubtSides(g *Group, r Reader) {
	if j.Type != "" || !g.has(debit|credit) {
		return
	}
	fact := "has amounts marked as debits or credits. Debits (DR) were read as negative, and the others as positive."
	if r.creditsNegative {
		fact = "has amounts marked as credits. Credits (CR) were read as negative, and the others as positive."
	}
	j.raise(doubt.Doubt{
		Kind: doubt.Reading, Fact: fact,
		Remedy: "To confirm that, put " + j.Setting("type: number"),
	})
}

func decimalSetting(style number.Style) string {
	return [...]string{`decimal: "."`, `decimal: ","`}[style]
}

// acceptUnits reports whether the column's units allow it to be numbers, and sets the one that it has.
func (j *judge) acceptUnits() bool {
	units := j.all.units
	if len(units) == 0 {
		return true
	}
	if slices.ContainsFunc(units, func(unit string) bool { return !number.SameUnit(units[0], unit) }) {
		fact := "has mixed currencies or units (%s), so its sums and averages mean nothing."
		if j.Type == "" {
			fact = "is kept as text: it has mixed currencies or units (%s), which cannot be added up."
		}
		j.raise(doubt.Doubt{
			Kind:   doubt.Currency,
			Fact:   fmt.Sprintf(fact, strings.Join(units, ", ")),
			Remedy: "Give the currency a column of its own, or convert the amounts to one.",
		})
		return j.Type != ""
	}
	if units[0] == number.Percent && j.all.has(bare) {
		j.raise(doubt.Doubt{
			Kind:   doubt.Reading,
			Fact:   "is ambiguous: only some of its numbers have a percent sign. 5% was read as 0.05, and 5 as 5.",
			Remedy: "Write them all one way or, to keep them as text, put " + j.Setting("type: string"),
		})
	}
	j.Decision.Column.Unit = units[0]
	return true
}

// possibleDates returns the kind of date that the numbers of a column could be, if it is named like one, or "".
func (j *judge) possibleDates() string {
	t := &j.all
	switch {
	case t.numbers() == 0 || len(t.units) > 0:
	case t.least >= 20_000 && t.most <= 60_000 && dateName.MatchString(j.Request.Column): // the years 1954 to 2064
		return "Excel serial dates"
	case t.least >= 1900_01_01 && t.most <= 2099_12_31 && dateName.MatchString(j.Request.Column):
		return "dates written as YYYYMMDD"
	}
	return ""
}
