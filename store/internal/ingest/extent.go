package ingest

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// The doubts here are on a table that holds more or less than its user may think.

// listShownSheets gives each hidden sheet of a workbook the names of the sheets that are shown.
func listShownSheets(sheets []*part) {
	var shown []string
	for _, p := range sheets {
		if p.Hidden == nil {
			shown = append(shown, p.Name)
		}
	}
	for _, p := range sheets {
		if p.Hidden != nil {
			p.Hidden.Shown = shown
		}
	}
}

// doubtHiddenSheets says which of a table's sheets their workbook does not show, since its owner may not know of them.
func (t *Table) doubtHiddenSheets(parts []*part, s Settings) {
	var hidden, shown []string
	var rows int64
	for _, p := range parts {
		if p.Hidden == nil {
			continue
		}
		hidden = append(hidden, fmt.Sprintf("%.40q of %s", p.Hidden.Name, path.Base(p.file.Name)))
		rows += p.found.rows
		for _, name := range p.Hidden.Shown {
			shown = append(shown, strconv.Quote(name))
		}
	}
	if hidden == nil {
		return
	}
	d := doubt.Doubt{Kind: doubt.Layout, Rows: rows}
	d.Remedy = "If it should not be read, remove it from the workbook. If it should, unhide it."
	d.Fact = fmt.Sprintf("%s has the rows of the hidden sheet %s.", t.Name, hidden[0])
	if len(hidden) > 1 {
		d.Fact = fmt.Sprintf("%s has the rows of %d hidden sheets, such as %s.", t.Name, len(hidden), hidden[0])
	}
	slices.Sort(shown)
	shown = slices.Compact(shown)
	if len(shown) > 0 {
		d.Remedy = fmt.Sprintf("To read only the sheets that are shown, "+
			"put this in reckon.yaml: tables: {%s: {sheets: [%s]}}",
			table.YAMLText(s.Unit), strings.Join(shown, ", "))
	}
	t.addDoubts("", []doubt.Doubt{d})
	t.Listed = append(t.Listed, table.Notice{Text: d.String(), Cause: table.ErrHiddenSheet})
}

// doubtMissingPages raises a doubt if the parts are pages of a web service's answer, and not all of them.
func (t *Table) doubtMissingPages(parts []*part) {
	var rows, allRows, pages, allPages int64
	lacksLast := true
	for _, p := range parts {
		rows, allRows = rows+p.found.rows, max(allRows, p.Paging.Rows)
		pages, allPages = pages+p.Paging.Held, max(allPages, p.Paging.Pages)
		lacksLast = lacksLast && p.Paging.More
	}
	d := doubt.Doubt{Kind: doubt.Missing, Remedy: "Download all the pages, and stack their files."}
	switch {
	case allRows > rows:
		d.Fact = fmt.Sprintf("%s has %d of the %d rows that its page header counts.", t.Name, rows, allRows)
	case allPages > pages || lacksLast:
		d.Fact = fmt.Sprintf("The page header of %s says that there are more pages than it has.", t.Name)
	default:
		return
	}
	t.addDoubts("", []doubt.Doubt{d})
}
