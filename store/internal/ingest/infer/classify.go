package infer

import (
	"bytes"
	"math"
	"slices"
	"time"

	"reckon/store/internal/calendar"
	"reckon/store/internal/ingest/date"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/number"
	"reckon/store/table"
)

// A class is what a cell could be. Each cell that is not empty is of one class.
type class uint8

const (
	anyStyle    class = iota // a number that both styles read alike: 12
	eitherStyle              // one that they read differently: 1,234
	pointOnly
	commaOnly
	anyOrder    // a date that both orders read alike: 2026-04-03
	eitherOrder // one that they read differently: 03/04/2026
	dayOnly
	monthOnly
	code   // 007
	marker // N/A
	word
	classes
)

// classify returns the class of a cell, and notes in t what else it shows of its column.
func (t *Tally) classify(cell []byte, kind grid.Kind) class {
	if len(cell) >= len(time.DateOnly) && date.IsStored(cell) {
		t.set(timed, len(cell) > len(time.DateOnly))
		t.noteStoredDay(cell)
		return anyOrder
	}
	if (kind != grid.Text || t.forced == table.Number) && t.forced != table.Date {
		if digits, decimals, ok := number.Plain(cell); ok {
			return t.plain(digits, decimals, kind)
		}
	}
	if !hasDigit(cell) {
		if isMarker(cell) {
			return marker
		}
		return word
	}
	if t.forced == table.Date {
		if moment, ok := declaredDate(cell, calendar.Calendar{}); ok {
			t.set(timed, !moment.Equal(moment.Truncate(24*time.Hour)))
			t.set(usualLabel, moment.Day() == 1 && !t.has(usualLabel) && calendar.IsUsualLabel(string(cell)))
			return anyOrder
		}
	}
	if spelling, ok := number.Split(cell); ok && (kind != grid.Text || t.forced == table.Number) {
		if c := t.number(spelling, cell, kind); c != word {
			return c
		}
	}
	if stamp, ok := date.Parse(cell); ok {
		return t.date(stamp)
	}
	return word
}

// noteStoredDay is noteDay for a date that is written as it is stored.
func (t *Tally) noteStoredDay(cell []byte) {
	t.noteDay(int(cell[8]-'0')*10+int(cell[9]-'0'), int(cell[5]-'0')*10+int(cell[6]-'0'))
}

// noteDay takes a date whose spelling fixes the order.
func (t *Tally) noteDay(day, month int) {
	t.set(dayOver12, day > 12)
	t.set(swappable, day != month)
}

// plain takes what number.Plain has read.
func (t *Tally) plain(digits int64, decimals int, kind grid.Kind) class {
	if decimals == 0 {
		return t.plainInteger(digits)
	}
	return t.plainDecimal(number.Scale(digits, decimals), digits, decimals, kind)
}

func (t *Tally) plainInteger(digits int64) class {
	t.set(bare|unsided|integer, digits != 0)
	value := float64(digits)
	t.include(value, value)
	return anyStyle
}

func (t *Tally) plainDecimal(value float64, digits int64, decimals int, kind grid.Kind) class {
	t.set(bare|unsided, digits != 0)
	fraction := value != math.Trunc(value)
	t.note(number.Point, fraction, decimals)
	if kind == grid.Number {
		t.note(number.Comma, fraction, decimals)
		t.include(value, value)
		return anyStyle
	}
	t.places |= 1 << uint(decimals)
	t.set(paddedFraction, !t.has(paddedFraction) && fraction && digits%10 == 0)
	if size := math.Abs(value); decimals == 3 && size >= 1 && size < 1000 {
		t.set(unrounded, digits%10 != 0)
		t.include(value, float64(digits))
		return eitherStyle
	}
	t.include(value, 0)
	return pointOnly
}

// include takes a number as each style reads it, or 0 for a style that cannot.
func (t *Tally) include(point, comma float64) {
	t.sum[number.Point] += point
	t.sum[number.Comma] += comma
	if point == 0 {
		point = comma
	}
	if point < t.least {
		t.least = point
	}
	if point > t.most {
		t.most = point
	}
}

func (t *Tally) note(style number.Style, fraction bool, decimals int) {
	t.fraction[style] = t.fraction[style] || fraction
	t.decimals[style] = max(t.decimals[style], decimals)
}

func (t *Tally) number(s number.Spelling, cell []byte, kind grid.Kind) class {
	point, fitsPoint := s.Read(number.Point)
	comma, fitsComma := point, fitsPoint
	if kind != grid.Number {
		comma, fitsComma = s.Read(number.Comma)
	}
	n, c := point, anyStyle
	switch {
	case !fitsPoint && !fitsComma:
		return word
	case !fitsPoint:
		n, c = comma, commaOnly
	case !fitsComma:
		c = pointOnly
	case point.Real != comma.Real:
		c = eitherStyle
		t.set(formatted, bytes.IndexByte(cell, ',') >= 0 || s.Unit != "" && s.Unit != number.Percent)
		t.set(unrounded, comma.Int%10 != 0)
	}
	if (n.Scientific || math.Abs(n.Real) >= inexactFrom) && s.Unit == "" && s.Side == number.Unmarked {
		t.noteLength(n, cell, kind)
	}
	if t.forced != table.Number && (n.Huge || n.Code && kind != grid.Number) {
		return code
	}
	if fitsPoint {
		t.note(number.Point, !point.Whole, point.Decimals)
	}
	if fitsComma {
		t.note(number.Comma, !comma.Whole, comma.Decimals)
	}
	t.include(point.Real, comma.Real)
	if s.Side == number.Credit {
		t.credits[number.Point] += point.Real
		t.credits[number.Comma] += comma.Real
	}
	t.set(huge, n.Huge)
	t.set(inexact, n.Whole && (n.Int > number.MaxExact || n.Int < -number.MaxExact))
	if n.Real != 0 {
		t.set(bare, s.Unit == "")
		t.set(integer, c == anyStyle && n.Decimals == 0)
		t.traits |= [...]traits{number.Unmarked: unsided, number.Debit: debit, number.Credit: credit}[s.Side]
	}
	t.set(sideByLetter, s.SideByLetter)
	t.addUnit(s.Unit)
	return c
}

func (t *Tally) addUnit(unit string) {
	if unit != "" && len(t.units) < maxUnits && !slices.Contains(t.units, unit) {
		t.units = append(t.units, unit)
	}
}

func (t *Tally) date(s date.Stamp) class {
	_, fitsDay := s.Time(date.DayFirst)
	fitsMonth := fitsDay
	if s.Mark != 0 {
		_, fitsMonth = s.Time(date.MonthFirst)
	}
	if !fitsDay && (!fitsMonth || s.VersionLike) {
		return word
	}
	t.set(timed, s.Timed)
	t.set(shifted, s.Offset != 0)
	t.set(subsecond, s.Fraction)
	if s.ShortYear {
		t.shortYears.include(span{s.Year, s.Year})
	}
	if s.Mark == 0 {
		t.noteDay(s.First, s.Second)
		return anyOrder
	}
	t.addMark(s.Mark)
	t.set(openOrder, s.Mark != '.' || s.ShortYear)
	t.set(versionLike, s.VersionLike)
	if s.ShortYear {
		t.shortDates++
		t.starts.include(span{s.First, s.First})
		t.ends.include(span{s.Year % 100, s.Year % 100})
	}
	switch {
	case !fitsMonth:
		return dayOnly
	case !fitsDay:
		return monthOnly
	case s.First == s.Second && !s.VersionLike:
		return anyOrder
	}
	return eitherOrder
}

func (t *Tally) addMark(mark byte) {
	if !slices.Contains(t.marks, mark) {
		t.marks = append(t.marks, mark)
	}
}
