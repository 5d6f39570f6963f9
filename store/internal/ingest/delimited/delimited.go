// Package delimited reads text whose cells are set apart by commas,
// semicolons, tabs or bars. On a valid file it agrees with encoding/csv, except
// that it drops blank rows and the spaces around cells that are not quoted,
// and splits a row whose whole line is quoted.
package delimited

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"slices"
	"sync"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/text"
)

const (
	windowSize = 128 << 10 // read at a time; small enough to stay in the processor's cache
	maxRecord  = 64 << 20
	cutReach   = 16 << 10 // how far a line end is looked for
)

var (
	windows = sync.Pool{New: func() any { return new([windowSize]byte) }}
	seed    = maphash.MakeSeed()
)

// source implements grid.Source. Its positions are byte offsets.
type source struct {
	*dialect
	text  *io.SectionReader
	start int64 // after any sep= line
}

// Open works out how a text is delimited.
func Open(text *io.SectionReader) (grid.Sheet, error) {
	s := &source{text: text}
	if err := s.sniff(); err != nil {
		return grid.Sheet{}, err
	}
	return grid.Sheet{Source: s, Separator: s.separator}, nil
}

// read fills buffer from the text, as far as that goes.
func (s *source) read(buffer []byte, at int64) ([]byte, error) {
	buffer = buffer[:min(int64(len(buffer)), s.text.Size()-at)]
	if n, err := s.text.ReadAt(buffer, at); n < len(buffer) {
		if errors.Is(err, io.EOF) {
			err = grid.ErrChanged
		}
		return nil, err
	}
	return buffer, nil
}

func (s *source) Cuts(size int64) ([]int64, error) {
	cuts, buffer := []int64{0}, make([]byte, min(cutReach, size+1, s.text.Size()))
	for at := s.start + size; at < s.text.Size(); at += size {
		cut, err := s.nextLine(buffer, at)
		if err != nil {
			return nil, err
		}
		if cut > cuts[len(cuts)-1] && cut < s.text.Size() {
			cuts = append(cuts, cut)
		}
	}
	return append(cuts, s.text.Size()), nil
}

func (s *source) Tail() (int64, error) {
	if s.text.Size() <= 2*cutReach {
		return 0, nil
	}
	return s.nextLine(make([]byte, cutReach), s.text.Size()-2*cutReach)
}

// nextLine returns where a line begins after at and within the buffer's length, or else the end of the text.
func (s *source) nextLine(buffer []byte, at int64) (int64, error) {
	near, err := s.read(buffer, at)
	i := bytes.IndexByte(near, '\n')
	if i < 0 {
		i = bytes.IndexByte(near, '\r')
	}
	if i < 0 {
		return s.text.Size(), err
	}
	return at + int64(i) + 1, nil
}

func (s *source) Scan(from, to int64, visit func(*grid.Row) bool) (grid.Scanned, error) {
	pooled := windows.Get().(*[windowSize]byte)
	defer windows.Put(pooled)
	var hash maphash.Hash
	hash.SetSeed(seed)
	buffer, p, done := pooled[:], parser{dialect: s.dialect}, grid.Scanned{End: from}
	if from < s.start {
		done.End, done.Lines = s.start, 1
	}
	for more := true; more && done.End < to; {
		var err error
		p.window, err = s.read(buffer, done.End)
		if err != nil {
			return done, err
		}
		before := done
		more, err = p.scan(&done, to, s.text.Size(), visit)
		used := p.window[:done.End-before.End]
		if invalid := text.Check(used, before.Lines+1); invalid != nil {
			return done, invalid
		}
		if err != nil {
			return done, err
		}
		hash.Write(used)
		if len(used) == 0 {
			if len(buffer) >= maxRecord {
				return done, &grid.LineError{
					Fault: "has a row larger than the limit of 64 MiB", Line: done.Lines + 1,
					Remedy: "Check that it is a table, with a line for each row and no value over 1 MiB.",
				}
			}
			buffer = make([]byte, min(8*len(buffer), maxRecord))
		}
	}
	done.Hash = hash.Sum64()
	return done, nil
}

// scan visits the whole records in the window, which begins at done.End, and
// moves done past them. It reports whether visit wants more.
func (p *parser) scan(done *grid.Scanned, to, size int64, visit func(*grid.Row) bool) (bool, error) {
	final := done.End+int64(len(p.window)) == size
	for i := 0; i < len(p.window) && done.End < to; {
		p.needsMore = false
		next := p.record(i)
		if p.needsMore && !final {
			break
		}
		row := &p.row
		row.At, row.Line, row.LastLine = done.End, done.Lines+1, done.Lines+1+p.breaks
		done.End, done.Lines = done.End+int64(next-i), row.LastLine
		if p.tooWide {
			return false, grid.TooWide(row.Line)
		}
		isTooLong := func(cell []byte) bool { return len(cell) > grid.MaxCell }
		if next-i > grid.MaxCell && slices.ContainsFunc(row.Cells, isTooLong) {
			return false, grid.TooLong(row.Line)
		}
		// A line of "" is how a table of one column writes a missing value.
		blank := row.Extent() == 0 && (p.width != 1 || p.window[i] != '"')
		if !blank && !visit(row) {
			return false, nil
		}
		i = next
	}
	return true, nil
}
