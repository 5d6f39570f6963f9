package ingest

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
)

// maxTablesNamed is how many of a sheet's tables a notice names.
const maxTablesNamed = 10

// An origin is where in its file a part stands.
type origin struct {
	view       grid.View    // of its sheet
	tableName  string       // that the workbook gives it, or ""
	signs      header.Signs // of other tables in its sheet
	sheetNames []string     // of the whole file

	dataset      string // that it goes into
	headerEntry  string // of reckon.yaml, whose header setting applies to its sheet
	besideHidden bool   // see Table.BesideHidden
}

// divide returns the tables of a sheet, starting with the one whose header was located.
// Nearly all sheets hold one table, so the sheet is first surveyed as one. If that was right, the result is p itself,
// already surveyed. Any other part in the result is still to be surveyed.
func (p *part) divide(ctx context.Context, s Settings) ([]*part, error) {
	sheet := p.Sheet
	p.headerEntry = s.Dataset
	if err := p.setHeader(s); err != nil {
		return nil, err
	}
	if p.Columns != nil || s.Header == noHeader {
		return []*part{p}, p.survey(ctx, s)
	}
	unread, spent := *p, p.budget.Working.Spent()
	watch, err := header.NewWatch(p.Source, p.layout)
	if err != nil {
		return nil, err
	}
	p.Source = watch
	err = p.survey(ctx, s)
	p.Source, spent = unread.Source, p.budget.Working.Spent()-spent
	if err != nil {
		return nil, err
	}
	if !watch.Seen() && p.Tables == nil {
		return []*part{p}, p.checkUncovered(ctx, s)
	}

	whole := header.Sheet{
		Sheet: sheet, View: p.view, Layout: p.layout, Working: &p.budget.Working, SkipAbove: s.Header != "",
	}
	p.confineToShown(&whole, s)
	split, err := header.Divide(ctx, whole)
	if err != nil {
		return nil, err
	}
	parts := []*part{p}
	if len(split.Tables) > 1 || len(split.Tables) == 1 && !isAllOf(whole, split.Tables[0]) {
		unread.Sheet = sheet
		parts, err = p.splitInto(ctx, unread, split.Tables, s)
		if err != nil {
			return nil, err
		}
		if parts[0] != p {
			p.forget(spent)
		}
	}
	for _, part := range parts {
		part.signs = split.Signs
		part.remarkOnSigns()
	}
	if parts[0] == p {
		return parts, p.checkUncovered(ctx, s)
	}
	return parts, nil
}

func isAllOf(sheet header.Sheet, t header.Table) bool {
	return t.Start == sheet.Layout.Start && t.Name == "" && reflect.DeepEqual(t.View, sheet.View)
}

// splitInto returns a part for each of the tables that has cells and may be shown, or p itself if none does.
// unread is p as it was before its survey.
func (p *part) splitInto(ctx context.Context, unread part, tables []header.Table, s Settings) ([]*part, error) {
	covers, err := p.findCovers(ctx, s, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	var parts []*part
	var withheld lines
	for _, t := range tables {
		part := unread
		part.size, part.tableName, part.besideHidden = 0, t.Name, p.slips != nil
		if err := part.locateIn(t.View, t.Start); err != nil {
			return nil, err
		}
		if part.layout == nil {
			continue
		}
		if !p.mayShow(&part, parts == nil) || part.coveredFrom(covers, s) > 0 {
			withheld.add(t.Line)
			continue
		}
		unread.notices = nil // only the first table gets the sheet's notices
		if between := linesOf(t.Between); between.count > 0 {
			part.notice("Left out %s repeating the header, or with a title above it (%s).", between.rows(), between)
		}
		if headings := linesOf(t.Headings); headings.count > 0 {
			part.raise(doubt.Doubt{
				Kind: doubt.Layout,
				Fact: fmt.Sprintf("The header is repeated under another title (%s). "+
					"The sections were read as one table, so counts and sums run across them.", headings),
				Remedy: "To tell them apart, give each row its title in a column, " +
					"or save each section as a file of its own.",
			})
		}
		if totals := linesOf(t.Totals); totals.count > 0 {
			part.notice("Left out the totals row that the workbook declares for %q (%s).", t.Name, totals)
		}
		parts = append(parts, &part)
	}
	if parts == nil {
		return []*part{p}, nil
	}
	if p.slips != nil && p.found.otherTable.count > 0 {
		withheld.add(p.found.otherTable.first[0])
	}
	parts[0].remarkOnWithheld(withheld)
	return parts, nil
}

// forget drops a survey that turned out to be of no use, and refunds the bytes of working memory that it took.
func (p *part) forget(working int64) {
	for _, c := range p.chunks {
		p.discard(c)
		p.progress(c, 1-c.reported)
	}
	p.budget.Working.Refund(working)
}

// locateIn narrows a part that is a whole sheet to a view, and finds its layout there.
func (p *part) locateIn(view grid.View, start header.Start) (err error) {
	p.view, p.Source, p.end = view, view.Of(p.Source), math.MaxInt64
	p.layout, err = header.Find(p.Source, start, &p.budget.Working)
	return err
}

// line returns the line that the part begins at.
func (p *part) line() int { return p.layout.Line() }

// remarkOnSigns raises a doubt for each sign of another table that was not clear enough to divide the sheet.
func (p *part) remarkOnSigns() {
	const apart = "make each an Excel Table, or save each as a file of its own."
	raise := func(rows int64, fact, remedy string) {
		p.raise(doubt.Doubt{Kind: doubt.Layout, Rows: rows, Fact: fact, Remedy: remedy})
	}
	if p.signs.TooMany {
		raise(0, fmt.Sprintf("The sheet or file holds more than %d tables, "+
			"so it was read as one, with the other headers among its rows.",
			header.MaxTables), "Give them all one header, or keep fewer in one place.")
	}
	if headers := linesOf(p.signs.Headers); headers.count > 0 {
		raise(headers.count, fmt.Sprintf("Kept %s that may be the header of another table (%s).",
			headers.rows(), headers),
			"If there are several tables, "+apart)
	}
	if beside := linesOf(p.signs.Beside); beside.count > 0 {
		raise(0, fmt.Sprintf("An empty column divides the header (%s), "+
			"so each row may join rows of two tables that stand side by side.", beside),
			"If it is one table, remove that column. If they are two, "+apart)
	}
	if strays := linesOf(p.signs.Strays); strays.count > 0 {
		raise(strays.count, fmt.Sprintf("Left out the cells of %s outside the sheet's Excel Tables (%s).",
			strays.rows(), strays),
			"If they are data, resize the Table to take them in, or convert it to a range.")
	} else if outside := linesOf(p.signs.Outside); outside.count > 0 {
		p.notice("Left out titles or notes outside the sheet's Excel Tables (%s).", outside)
	}
}

// mentionOthers makes every result from one of several tables say that the others exist.
// holder begins the sentence. lines, if any are given, are those of the tables' headers.
func mentionOthers(tables []*Table, holder string, lines []int) {
	if len(tables) < 2 {
		return
	}
	var names []string
	for i, t := range tables[:min(len(tables), maxTablesNamed)] {
		if lines == nil {
			names = append(names, t.Name)
		} else {
			names = append(names, fmt.Sprintf("%s (from line %d)", t.Name, lines[i]))
		}
	}
	if more := len(tables) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	for _, t := range tables {
		t.Doubts = append([]doubt.Doubt{{
			Kind: doubt.Layout, Dataset: t.Name,
			Fact: fmt.Sprintf("%s %d tables, and each is a dataset: %s.",
				holder, len(tables), strings.Join(names, ", ")),
			Remedy: "If the rows of several belong in the answer, query each.",
		}}, t.Doubts...)
	}
}
