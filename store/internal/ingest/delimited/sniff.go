package delimited

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/ingest/text"
)

const (
	sniffBytes    = 32 << 10
	maxSniffBytes = 8 << 20
	sniffLines    = 20     // with a separator, that are enough to go by
	maxPreamble   = 20_000 // lines, unless they are comments
	maxLines      = 5 * maxPreamble
	sampleRows    = 200
)

// separators are in the order of preference: the later ones are the more common inside cells.
const separators = "\t;|,"

const comma = len(separators) - 1

var sepLine = regexp.MustCompile(`^(?i)"?sep=([\t !#-/:-@\[-` + "`" + `{-~])"?[,;\t ]*(\r\n|\r|\n|$)`)

// sniff sets the dialect from the start of the text, reading on while that is all preamble.
func (s *source) sniff() error {
	for size := int64(sniffBytes); s.dialect == nil; size *= 4 {
		head, err := s.read(make([]byte, min(size, s.text.Size())), 0)
		if err != nil {
			return err
		}
		if len(head) >= 4 && (head[0]|head[2] == 0 || head[1]|head[3] == 0) {
			return text.NotUTF8(1) // UTF-16 without its mark, which would pass as UTF-8
		}
		if m := sepLine.FindSubmatch(head); m != nil {
			s.dialect, s.start = newDialect(m[1][0]), int64(len(m[0]))
			break
		}
		lines := countSeparators(head)
		whole := int64(len(head)) == s.text.Size()
		if !whole {
			lines = lines[:max(0, len(lines)-1)]
		}
		inTable := len(lines) >= sniffLines && !slices.ContainsFunc(lines[len(lines)-3:], line.isNote)
		oneColumn := len(lines) > maxPreamble && lines[len(lines)-1].text[0] != '#'
		if whole || inTable || oneColumn || size >= maxSniffBytes {
			s.dialect = choose(lines)
		}
	}
	return s.learnWidth()
}

// A line is a record that is not blank, with its separators outside quotes counted.
type line struct {
	text   []byte
	counts [len(separators)]int
	quoted [len(separators)]bool // it stands beside a quoted cell
}

func (l line) isWhole() bool { return l.counts == [len(separators)]int{} }

func (l line) isNote() bool { return l.isWhole() || bytes.HasPrefix(l.text, []byte("# ")) }

// figures returns how many of the line's digits are in numbers or dates that fill a cell, under one of separators.
// It leaves out years, which a header may have too.
func (l line) figures(separator int) int {
	digits := 0
	for cell := range bytes.SplitSeq(l.text, []byte{separators[separator]}) {
		cell = bytes.Trim(cell, `" `)
		if !infer.IsValue(cell) || year.Match(cell) {
			continue
		}
		for _, b := range cell {
			if isDigit(b) {
				digits++
			}
		}
	}
	return digits
}

var year = regexp.MustCompile(`^(?:19|20)\d\d$`)

func countSeparators(head []byte) []line {
	p := parser{dialect: newDialect([]byte(separators)...), window: head}
	var lines []line
	var current line
	besideQuote := func(at int) {
		if at >= 0 && at < len(head) && strings.IndexByte(separators, head[at]) >= 0 {
			current.quoted[strings.IndexByte(separators, head[at])] = true
		}
	}
	for i, start := 0, 0; i <= len(head) && len(lines) < maxLines; i++ {
		i = p.skipPadding(i)
		if i < len(head) && head[i] == '"' {
			if closing, _ := p.wellClosed(i, len(head)); closing > 0 {
				besideQuote(i - 1)
				besideQuote(closing + 1)
				i = closing
			}
		}
		for i < len(head) && p.class[head[i]] != stop {
			i++
		}
		if i < len(head) && head[i] != '\n' && head[i] != '\r' {
			current.counts[strings.IndexByte(separators, head[i])]++
			continue
		}
		current.text = bytes.TrimSpace(head[start:i])
		last := len(lines) - 1
		switch {
		case len(current.text) == 0:
		case last >= maxPreamble && current.text[0] == '#' && lines[last].text[0] == '#':
			lines[last] = current // so many comments tell no more than one
		default:
			lines = append(lines, current)
		}
		current, start = line{}, i+1
	}
	return lines
}

// A claim is the case for one separator: the lines from first on are a table.
type claim struct {
	separator int // in separators
	first     int
	score     int  // lines that it splits, less those that only another does
	usual     int  // the commonest count on a line
	regular   int  // lines with that count
	quoted    bool // it stands beside a quoted cell
	figures   int  // digits of numbers and dates that it sets apart in the first lines
	headless  bool // the very first has some
}

func newClaim(lines []line, separator int) claim {
	c, score := claim{separator: separator}, 0
	for i, l := range slices.Backward(lines) {
		if l.counts[separator] == 0 {
			if !l.isNote() {
				score--
			}
		} else if !l.isNote() {
			score++
			if score > c.score {
				c.first, c.score = i, score
			}
		}
	}
	if c.score > 0 {
		c.headless = lines[c.first].figures(separator) > 0
		for _, l := range lines[c.first:min(len(lines), c.first+sniffLines)] {
			c.figures += l.figures(separator)
		}
	}
	seen := map[int]int{}
	for _, l := range lines[c.first:] {
		c.quoted = c.quoted || l.quoted[separator]
		if n := l.counts[separator]; n > 0 {
			seen[n]++
			if seen[n] > c.regular {
				c.usual, c.regular = n, seen[n]
			}
		}
	}
	return c
}

// isEven reports whether the separator gives several lines one width.
func (c claim) isEven() bool { return c.regular == c.score && c.score > 1 }

// outreads reports whether c wins where there is no header to go by, because it keeps more numbers and dates whole.
func (c claim) outreads(other claim) bool { return c.headless && c.figures > other.figures }

// beats reports whether c is right although best has the preferred separator.
func (c claim) beats(best claim, lines []line) bool {
	switch {
	case c.score == 0 || best.score == 0:
		return c.score > 0
	case c.quoted != best.quoted && c.score == best.score:
		return c.quoted // under the other, the quotes would be invalid
	case best.score == 1 && c.score > 1,
		c.score > 4*best.score && (c.usual > best.usual || lines[best.first].counts[c.separator] > 0):
		return true // best rests on a footnote, or on a few cells
	case c.quoted && !best.quoted && c.score > best.score && lines[best.first].counts[c.separator] > 0:
		return true
	case c.first == best.first && c.score == best.score && best.outreads(c):
		return false
	case c.first == best.first && c.score == best.score && c.outreads(best) && (!best.isEven() || best.figures == 0):
		return true
	default:
		// A header has the separator, but seldom what the cells under it hold.
		return lines[best.first].counts[c.separator] == c.usual && c.score >= best.score && c.regular > best.regular ||
			c.first < best.first && lines[best.first].counts[c.separator] > 0 &&
				c.usual > best.usual && c.score > best.score
	}
}

func strongestClaim(lines []line) claim {
	best := claim{separator: comma}
	for separator := range len(separators) {
		if c := newClaim(lines, separator); c.beats(best, lines) {
			best = c
		}
	}
	return best
}

func choose(lines []line) *dialect {
	if d := wrappedDialect(lines); d != nil {
		return d
	}
	best := strongestClaim(lines)
	if best.score > 0 && isOneColumn(lines, best.separator) {
		for i := range len(separators) {
			// Bare commas in a cell are the mark of a program that separates with semicolons.
			unused := (i + 1) % len(separators)
			if !slices.ContainsFunc(lines, func(l line) bool { return l.counts[unused] > 0 }) {
				return newDialect(separators[unused])
			}
		}
	}
	d := newDialect(separators[best.separator])
	if 2*best.regular > best.score {
		d.wrappedWidth = best.usual + 1
	}
	return d
}

// isOneColumn reports whether the lines are a header without the separator over
// numbers such as 12,5, or over phrases of which only some have it.
func isOneColumn(lines []line, separator int) bool {
	if !lines[0].isWhole() {
		return false
	}
	numbers, phrases, runs, split := true, true, 0, 0
	for i, l := range lines[1:] {
		n := l.counts[separator]
		if n == 0 {
			continue
		}
		numbers = numbers && number.Is(l.text)
		phrases = phrases && bytes.Count(l.text, []byte{separators[separator], ' '}) == n
		split++
		if lines[i].counts[separator] == 0 {
			runs++
		}
	}
	last := len(lines) - 1
	endsInTable := last > 1 && lines[last].counts[separator] > 0 && lines[last-1].counts[separator] > 0
	return numbers || phrases && (split == 1 || runs > 1 && !endsInTable)
}

// learnWidth finds the commonest width among the first rows that have one line.
func (s *source) learnWidth() error {
	seen, rows, width := map[int]int{}, 0, 0
	_, err := s.Scan(0, s.text.Size(), func(row *grid.Row) bool {
		if row.Line == row.LastLine {
			n := len(row.Cells)
			seen[n]++
			if seen[n] >= seen[width] {
				width = n
			}
		}
		rows++
		return rows < sampleRows && row.At < maxSniffBytes
	})
	s.width, s.widths = width, seen
	return err
}
