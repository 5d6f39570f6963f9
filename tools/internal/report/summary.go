package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"reckon/store/table"
	"reckon/tools/internal/figure"
)

// A summary is the single numbers that open a report. Each of their notes is given once, with a number.
type summary struct {
	Entries []entry
	Notes   []string
}

type entry struct {
	*figure.Headline
	Section int
	Title   string
	Scope   string // if it is not the report's
	Marks   string // the numbers of its notes
}

func (r Report) summary() summary {
	var all summary
	for i, s := range r.Sections {
		if s.Summary == nil {
			continue
		}
		var marks []string
		for _, note := range s.Summary.Notes {
			note = r.shortNote(note)
			if !slices.Contains(all.Notes, note) {
				all.Notes = append(all.Notes, note)
			}
			marks = append(marks, strconv.Itoa(slices.Index(all.Notes, note)+1))
		}
		e := entry{Headline: s.Summary.Headline, Section: i, Title: s.Title}
		e.Marks = strings.Join(slices.Compact(marks), ", ")
		if s.Summary.Scope != r.Subtitle {
			e.Scope = cmp.Or(e.Period, "All of the data")
		}
		all.Entries = append(all.Entries, e)
	}
	return all
}

// shortNote returns a note as the summary gives it. Notes that share their first sentence are cut to that sentence,
// so that they become one. Each section still has its own notes in full.
func (r Report) shortNote(note string) string {
	first, _, _ := strings.Cut(note, ". ")
	isAlike := func(other string) bool { return other != note && strings.HasPrefix(other, first+".") }
	for _, s := range r.Sections {
		if s.Summary != nil && slices.ContainsFunc(s.Summary.Notes, isAlike) {
			return first + "."
		}
	}
	return note
}

// table has a row for each number, and only the columns that some row fills.
func (s summary) table() figure.Table {
	text := func(text string) figure.Cell { return figure.Cell{Value: table.Text(text)} }
	columns := []struct {
		heading string
		numeric bool
		cell    func(entry) figure.Cell
	}{
		{"KPI", false, func(e entry) figure.Cell { return text(e.Title) }},
		{"Period", false, func(e entry) figure.Cell { return text(e.Scope) }},
		{"Value", true, func(e entry) figure.Cell { return e.Value }},
		{"Previous", true, func(e entry) figure.Cell { return e.Previous }},
		{"Change", true, func(e entry) figure.Cell { return e.Change }},
		{"Target", true, func(e entry) figure.Cell { return e.Target }},
		{"Attainment", true, func(e entry) figure.Cell { return e.Attainment }},
		{"Notes", true, func(e entry) figure.Cell { return text(e.Marks) }},
	}
	t := figure.Table{Rows: make([][]figure.Cell, len(s.Entries))}
	for _, c := range columns {
		if !slices.ContainsFunc(s.Entries, func(e entry) bool { return c.cell(e).Text() != "" }) {
			continue
		}
		t.Columns = append(t.Columns, figure.Column{Heading: c.heading, Numeric: c.numeric})
		for i, e := range s.Entries {
			t.Rows[i] = append(t.Rows[i], c.cell(e))
		}
	}
	return t
}
