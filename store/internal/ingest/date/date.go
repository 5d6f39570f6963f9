// Package date reads dates and times as people write them. It never guesses
// the order of day and month, and the machine's time zone plays no part.
package date

import (
	"bytes"
	"math"
	"time"
)

// Order is which of day and month comes first in a date such as 03/04/2026.
type Order uint8

// The orders.
const (
	DayFirst Order = iota
	MonthFirst
)

const maxLength = 96

// A Stamp is a date as it was written, perhaps with a time.
type Stamp struct {
	Year        int
	First       int  // the day, unless the order is open
	Second      int  // the month, unless the order is open
	Mark        byte // what stands between the numbers if the order is open, else 0
	ShortYear   bool
	VersionLike bool // as 1.2.10 is, which could as well be a version
	Clock
}

// Time returns the moment in UTC, if there is such a day in that order.
func (s Stamp) Time(order Order) (time.Time, bool) {
	day, month := s.First, s.Second
	if s.Mark != 0 && order == MonthFirst {
		day, month = month, day
	}
	if !exists(s.Year, month, day) {
		return time.Time{}, false
	}
	t := time.Date(s.Year, time.Month(month), day, 0, 0, s.Seconds-s.Offset, 0, time.UTC)
	return t, s.Offset == 0 || t.Year() >= 1 && t.Year() <= 9999
}

func exists(year, month, day int) bool {
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return false
	}
	if month == 2 && day == 29 {
		return year%4 == 0 && (year%100 != 0 || year%400 == 0)
	}
	return day <= int([...]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1])
}

// IsStored reports, quickly, whether a cell is a valid YYYY-MM-DD or YYYY-MM-DD HH:MM:SS.
func IsStored(cell []byte) bool {
	if len(cell) != len(time.DateOnly) && len(cell) != len(time.DateTime) || cell[4] != '-' || cell[7] != '-' {
		return false
	}
	century, year := pair(cell), pair(cell[2:])
	if century > 99 || year > 99 || !exists(century*100+year, pair(cell[5:]), pair(cell[8:])) {
		return false
	}
	return len(cell) == len(time.DateOnly) ||
		cell[10] == ' ' && cell[13] == ':' && cell[16] == ':' &&
			pair(cell[11:]) < 24 && pair(cell[14:]) < 60 && pair(cell[17:]) < 60
}

// pair returns the value of two digits, or 100 for anything else.
func pair(text []byte) int {
	if !isDigit(text[0]) || !isDigit(text[1]) {
		return 100
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

// Parse reads a cell that has a day, a month and a year. Time says whether that day exists.
func Parse(cell []byte) (Stamp, bool) {
	if len(cell) < len("1/1/26") || len(cell) > maxLength {
		return Stamp{}, false
	}
	var s Stamp
	var f fields
	colon := bytes.IndexByte(cell, ':')
	if colon < 0 {
		return s, f.read(cell) && f.arrange(&s)
	}
	day, clock := cutClock(cell, colon)
	ok := f.read(day)
	if f.count == 2 && f.byMonth { // Wed Jan 14 09:05:01 UTC 2026
		year := bytes.LastIndexByte(clock, ' ') + 1
		ok = ok && len(clock)-year == len("2026") && f.read(clock[year:])
		clock = bytes.TrimSpace(clock[:year])
	}
	if !ok {
		return s, false
	}
	s.Clock, ok = parseClock(clock)
	return s, ok && f.arrange(&s)
}

// cutClock splits a cell where its time of day begins, given its first colon.
func cutClock(cell []byte, colon int) (day, clock []byte) {
	start := colon
	for start > 0 && isDigit(cell[start-1]) {
		start--
	}
	if colon-start == len("2026") { // 14/Jan/2026:09:05:01, as in the log of a web server
		return cell[:colon], cell[colon+1:]
	}
	return bytes.TrimSuffix(cell[:start], []byte("T")), cell[start:]
}

// FromSerial returns the moment that a spreadsheet means by a number of days
// in its usual date system, to the nearest second.
func FromSerial(days float64) (time.Time, bool) {
	const leapDay, lastDay = 60, 2958465 // spreadsheets count a 29 February 1900
	if !(days >= 1 && days < lastDay+1) || math.Floor(days) == leapDay {
		return time.Time{}, false
	}
	if days < leapDay {
		days++
	}
	whole, part := math.Modf(days)
	t := time.Date(1899, 12, 30+int(whole), 0, 0, int(math.Round(part*86400)), 0, time.UTC)
	return t, t.Year() <= 9999
}

// Append formats a moment for Parse to read, without a time of day if that is midnight.
func Append(text []byte, t time.Time) []byte {
	if t.Equal(t.Truncate(24 * time.Hour)) {
		return t.AppendFormat(text, time.DateOnly)
	}
	return t.AppendFormat(text, "2006-01-02 15:04:05.999999999")
}
