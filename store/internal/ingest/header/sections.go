package header

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
)

// A scanner goes down the rows of a view and gives each to a section.
type scanner struct {
	*divider
	layout *Layout  // of the view taken as one table, or nil
	main   *section // that has its header

	sections []*section
	byHeader map[string]*section
	current  *section        // or nil, above the first
	titles   map[string]bool // the titleKey of each row above the first table
	wordings map[string]bool // and its wording

	spacing  int
	lastLine int
	queue    rows       // that wait for the rows under them to be known
	loose    []looseRow // the last rows, if they are no data of the current section
}

// A looseRow is a note under one table, or a title above the next.
type looseRow struct {
	at      int64
	line    int
	gap     bool // a blank line is above it
	lone    bool // it has one cell
	isTitle bool // it begins as one of the titles above the first table does
	isNew   bool // it says something that none of those does
}

// sections divides a view where another header begins. A header that was seen before goes on with its section.
func (d *divider) sections(view grid.View, l *Layout) ([]*section, error) {
	s := &scanner{
		divider: d, layout: l, spacing: 1,
		byHeader: map[string]*section{}, titles: map[string]bool{}, wordings: map[string]bool{"": true},
	}
	if l != nil {
		s.main, s.spacing = sectionOf(l), spacingOf(l.First)
		if l.Header != nil {
			s.byHeader[keyOf(l.Header)] = s.main
		}
	}
	err := d.each(view, func(row *grid.Row) bool {
		if len(s.queue) == 0 && s.passes(row) {
			return true
		}
		s.queue = append(s.queue, row.Clone())
		s.work(lookBelow + 1)
		return !d.TooMany
	})
	s.work(0)
	for _, section := range s.sections {
		section.View = view.Rows(section.firstRow, section.spans...)
	}
	return s.sections, err
}

func (s *scanner) hasGapAbove(row *grid.Row) bool { return row.Line > s.lastLine+s.spacing }

// isAboveBody reports whether a row is no later than the layout's header.
func (s *scanner) isAboveBody(row *grid.Row) bool {
	return s.layout != nil && row.At < max(s.layout.Body, s.layout.Start.At+1)
}

// passes goes past a row that is plainly data of the current section, and reports whether it was.
func (s *scanner) passes(row *grid.Row) bool {
	if s.current == nil || s.loose != nil || s.hasGapAbove(row) || s.isAboveBody(row) || !s.current.isPlain(row) {
		return false
	}
	s.lastLine = row.LastLine
	return true
}

// work settles the rows of the queue, as long as at least under more rows are known below each.
func (s *scanner) work(under int) {
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		if s.passes(&s.queue[0]) {
			continue
		}
		if len(s.queue) <= under {
			return
		}
		s.settle(&s.queue[0], s.queue[1:])
		s.lastLine = s.queue[0].LastLine
	}
}

func (s *scanner) settle(row *grid.Row, below rows) {
	if s.isAboveBody(row) && row.At >= s.layout.Start.At {
		if row.At == s.layout.Start.At {
			s.open(s.main, row, s.layout.Body)
		}
		return
	}
	gap, title := s.hasGapAbove(row), titleKey(row)
	mayBeHeader := mayHead(row) || s.current != nil && (gap || s.loose != nil) && s.current.sharesYear(row)
	if mayBeHeader && (!s.SkipAbove || row.At >= s.Layout.Start.At) {
		next := s.byHeader[keyOf(row)]
		if next == nil {
			next = s.headedBy(row, below)
		}
		if next != nil {
			s.byHeader[keyOf(row)] = next
			s.open(next, row, row.At+1)
			return
		}
	}
	isTitle := s.titles[title]
	isUpperHeader := gap && row.First() > 0 && isNames(row)
	if s.current != nil && s.current.fits(row) && !isTitle && !isUpperHeader {
		if isRecord(row) && (gap || slices.ContainsFunc(s.loose, looseRow.hasGap)) {
			s.current.gaps++
		}
		s.loose = nil
		return
	}
	if s.current == nil && len(s.titles) < lookBelow && title != "" {
		s.titles[title], s.wordings[wording(row)] = true, true
	}
	isNew := !s.wordings[wording(row)]
	loose := looseRow{at: row.At, line: row.Line, gap: gap, lone: row.Filled() == 1, isTitle: isTitle, isNew: isNew}
	s.loose = append(s.loose[max(0, len(s.loose)-maxPreamble):], loose)
}

var pageNumber = regexp.MustCompile(`(^|\PL)(page|p[aá]gina|seite|blatt|sida|side|sivu|strona|strana|страница|стр|pg)` +
	`\PL*(no\PL*)?\d+(\PL*\pL{0,3}\PL*\d+)?`)

// wording returns what a title says, apart from the number of its page.
func wording(row *grid.Row) string {
	return strings.Trim(pageNumber.ReplaceAllString(keyOf(row), ""), "\x00 -")
}

// titleKey returns how a row begins, without the digits at its end.
func titleKey(row *grid.Row) string {
	return strings.TrimRight(string(row.Cell(row.First())), "0123456789")
}

func (r looseRow) hasGap() bool { return r.gap }

// titlesAbove returns the loose rows that belong to a header: those after the first blank line,
// or with none, those right above it that look like titles.
func (s *scanner) titlesAbove(row *grid.Row, next *section) []looseRow {
	if at := slices.IndexFunc(s.loose, looseRow.hasGap); at >= 0 {
		return s.loose[at:]
	}
	// Above a repeated header, a lone cell may be a short row, unless the first header has a title too.
	mayBeLone := !s.hasGapAbove(row) && (next != s.current || len(s.titles) > 0)
	at := len(s.loose)
	for at > 0 && (s.loose[at-1].isTitle || s.loose[at-1].lone && mayBeLone) {
		at--
	}
	return s.loose[at:]
}

// open makes a section the current one, at a header whose rows begin at body.
func (s *scanner) open(next *section, header *grid.Row, body int64) {
	titles := s.titlesAbove(header, next)
	s.loose = nil
	if next == s.current && len(titles) == 0 && repeats(header, next.header) {
		return // the survey leaves it out
	}
	from, line := header.At, header.Line
	if len(titles) > 0 {
		from, line = titles[0].at, titles[0].line
	}
	if s.current == nil {
		from = 0
	} else {
		s.current.spans[len(s.current.spans)-1].To = from
	}
	if next.spans == nil {
		next.firstRow = line
		s.sections = append(s.sections, next)
		s.TooMany = s.TooMany || len(s.sections) > MaxTables
		if header.At < next.Start.At {
			next.Start.At, next.Line = header.At, header.Line
		}
	} else {
		from = body
		for _, title := range titles {
			next.Between = append(next.Between, title.line)
			if title.isNew {
				next.Headings = append(next.Headings, title.line)
			}
		}
		next.Between = append(next.Between, header.Line)
	}
	next.spans = append(next.spans, grid.Span{From: from, To: math.MaxInt64})
	s.current = next
}
