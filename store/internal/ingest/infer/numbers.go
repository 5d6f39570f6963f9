package infer

import (
	"fmt"
	"regexp"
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
	style := g.style(decimal)
	return Figures{Reader{style: style}, g.decimals[style], g.sum[style], g.least, g.most}
}

func (j *judge) numbers() {
	var m misfits
	whole := true
	for i, g := range j.groups {
		style := g.style(j.Decimal)
		if j.Type == "" && j.Decimal == "" && g.counts[pointOnly] > 0 && g.counts[commaOnly] > 0 && j.all.numbers() == j.all.values() {
			j.raise(doubt.Doubt{
				Kind: doubt.Reading, Rows: g.count(pointOnly, commaOnly, eitherStyle),
				Fact: fmt.Sprintf("is kept as text: its decimal mark is ambiguous, since it has both %s and %s.",
					g.first(pointOnly), g.first(commaOnly)),
				Remedy: "Correct the file or, to read the cells with the other mark as NULL, put " +
					j.setting("type: number, "+decimalSetting(style)),
			})
			return
		}
		m.add(&g.Tally, word, code, anyOrder, eitherOrder, dayOnly, monthOnly, [...]class{commaOnly, pointOnly}[style])
		j.Readers[i].style, whole = style, whole && !g.fraction[style]
	}
	if !j.accept(table.Number, &m) || !j.acceptUnits() {
		return
	}
	if j.all.huge || j.all.inexact && !whole {
		if j.Type == "" {
			j.raise(doubt.Doubt{
				Kind:   doubt.Reading,
				Fact:   "is kept as text: it has both fractions and integers of over 15 digits, which would be rounded.",
				Remedy: "To accept that, put " + j.setting("type: number"),
			})
			return
		}
		j.raise(doubt.Doubt{
			Kind:   doubt.Reading,
			Fact:   "has integers of over 15 digits, which were rounded.",
			Remedy: "To keep every digit, put " + j.setting("type: string"),
		})
	}
	j.Decision.Column.Type, j.Decision.Column.Whole = table.Number, whole
	for i, g := range j.groups {
		plain := !g.ornate && g.Separator == ','
		if style := j.Readers[i].style; j.Decimal == "" && g.counts[eitherStyle] > 0 && g.counts[pointOnly] == g.counts[commaOnly] && !plain {
			j.raise(doubt.Doubt{
				Kind: doubt.Reading, Rows: g.counts[eitherStyle],
				Fact: fmt.Sprintf("is ambiguous: the mark in %s could set off thousands or decimals. "+
					"It was read with a decimal %s.",
					g.first(eitherStyle), [...]string{"point, as in 1,234.5", "comma, as in 1.234,5"}[style]),
				Remedy: "To confirm that, put " + j.setting(decimalSetting(style)) + "; otherwise use " + decimalSetting(1-style),
			})
		}
	}
	if dates := j.datesInDisguise(); j.Type == "" && dates != "" {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: j.all.numbers(),
			Fact:   fmt.Sprintf("looks like %s, but was read as numbers.", dates),
			Remedy: "To read it as dates, put " + j.setting("type: date") + "; otherwise use type: number",
		})
	}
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
	if units[0] == number.Percent && j.all.bare {
		j.raise(doubt.Doubt{
			Kind:   doubt.Reading,
			Fact:   "is ambiguous: only some of its numbers have a percent sign. 5% was read as 0.05, and 5 as 5.",
			Remedy: "Write them all one way or, to keep them as text, put " + j.setting("type: string"),
		})
	}
	j.Decision.Column.Unit = units[0]
	return true
}

var dateName = regexp.MustCompile(`(?i:date|datum|fecha|buchungstag|valuta|échéance|vencimiento|timestamp|дата|日付|日期)|[a-z](At|On|Day|Time)$|(?i:[_ ](at|on)$|(^|[^\pL])(day|time|when|dt|dob|data|dia|tag|jour|` +
	`month|week|period|created|updated|modified|posted|paid|booked|due|start|started|end|ended|opened|closed|shipped|ordered|delivered|joined|hired|born|birthday|expires|expiry|deadline)$)`)

// datesInDisguise returns the kind of date that the numbers of a column could be, if it is named like one, or "".
func (j *judge) datesInDisguise() string {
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
