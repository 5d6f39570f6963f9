package infer

import (
	"math"
	"time"

	"golang.org/x/text/unicode/norm"

	"reckon/store/internal/calendar"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// A form is how a column is stored.
type form uint8

const (
	asText form = iota
	asInt
	asReal
	asDay
	asTime
)

func formOf(c table.Column) form {
	switch {
	case c.Type == table.Number && c.Whole:
		return asInt
	case c.Type == table.Number:
		return asReal
	case c.Type == table.Date && c.Timed:
		return asTime
	case c.Type == table.Date:
		return asDay
	}
	return asText
}

// A Reader converts the cells of one column. It holds a buffer, so each goroutine needs its own copy.
type Reader struct {
	form     form
	style    number.Style
	order    date.Order
	calendar calendar.Calendar

	creditsNegative bool // and not positive, as number reads them
	lastYear        int  // a two-digit year that would come after it is a century earlier; 0 sets no bound

	buffer [len(time.DateTime)]byte
}

// Write writes the value of a cell. One that is not of the column's type is
// NULL: Decide has either seen that it marks a missing value, or raised a doubt.
func (r *Reader) Write(w *pages.Writer, cell []byte, kind grid.Kind) {
	switch {
	case len(cell) == 0:
		w.Null()
	case r.form == asText:
		w.Text(Compose(cell))
	case r.form == asInt || r.form == asReal:
		r.writeNumber(w, cell, kind)
	default:
		r.writeDate(w, cell)
	}
}

func (r *Reader) writeNumber(w *pages.Writer, cell []byte, kind grid.Kind) {
	if digits, decimals, ok := number.Plain(cell); ok {
		if r.form == asInt && decimals == 0 {
			w.Int(digits)
			return
		}
		if r.form == asReal && (r.style == number.Point || decimals == 0) {
			w.Real(number.Scale(digits, decimals))
			return
		}
	}
	n, ok := r.Number(cell, kind)
	switch {
	case !ok:
		w.Null()
	case r.form == asInt:
		w.Int(n.Int)
	default:
		w.Real(n.Real)
	}
}

// Number reads a cell in the column's style.
func (r *Reader) Number(cell []byte, kind grid.Kind) (number.Number, bool) {
	if digits, decimals, ok := number.Plain(cell); ok && (r.style == number.Point || decimals == 0) {
		n := number.Number{Real: number.Scale(digits, decimals), Decimals: decimals}
		if n.Real == math.Trunc(n.Real) {
			n.Int, n.Whole = int64(n.Real), true
		}
		return n, true
	}
	if kind == grid.Number {
		return number.Parse(cell, number.Point)
	}
	spelling, ok := number.Split(cell)
	if !ok {
		return number.Number{}, false
	}
	n, ok := spelling.Read(r.style)
	if r.creditsNegative && spelling.Side == number.Credit && n.Real != 0 {
		n.Real, n.Int = -n.Real, -n.Int
	}
	return n, ok
}

func (r *Reader) writeDate(w *pages.Writer, cell []byte) {
	layout := time.DateOnly
	if r.form == asTime {
		layout = time.DateTime
	}
	if len(cell) == len(layout) && date.IsStored(cell) {
		w.Text(cell)
		return
	}
	var moment time.Time
	stamp, ok := date.Parse(cell)
	if ok {
		if stamp.ShortYear && r.lastYear != 0 && stamp.Year > r.lastYear {
			stamp.Year -= 100
		}
		moment, ok = stamp.Time(r.order)
	} else {
		moment, ok = declaredDate(cell, r.calendar)
	}
	if ok {
		w.Text(moment.AppendFormat(r.buffer[:0], layout))
	} else {
		w.Null()
	}
}

// Compose joins letters and their accents, which macOS keeps apart, so that
// texts that look the same are the same.
func Compose(text []byte) []byte {
	const firstAccent = 0xCC // the leading byte of U+0300; all text below it is composed
	for _, b := range text {
		if b >= firstAccent {
			return norm.NFC.Bytes(text)
		}
	}
	return text
}
