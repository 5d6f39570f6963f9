package date

import "bytes"

// A Clock is the time of day in a Stamp.
type Clock struct {
	Timed    bool // there is one
	Seconds  int  // since midnight
	Fraction bool // it had a part of a second, which is dropped
	Offset   int  // seconds east of UTC
}

// parseClock reads H:MM, then perhaps seconds, their fraction, AM or PM, and an offset.
func parseClock(text []byte) (Clock, bool) {
	c := Clock{Timed: true}
	hour, size := leadingNumber(text)
	if size < 1 || size > 2 {
		return c, false
	}
	minute, text, ok := sixtieths(text[size:])
	if !ok {
		return c, false
	}
	second, text, ok := sixtieths(text)
	if ok && len(text) > 1 && (text[0] == '.' || text[0] == ',') && isDigit(text[1]) {
		_, size = leadingNumber(text[1:])
		c.Fraction, text = len(bytes.TrimLeft(text[1:1+size], "0")) > 0, text[1+size:]
	}
	text = bytes.TrimSpace(text)
	for _, half := range [...]string{"am", "pm", "a.m.", "p.m.", "a. m.", "p. m."} {
		if rest, found := cutWord(text, half); found {
			if hour > 12 {
				return c, false
			}
			hour, text = hour%12, rest
			if half[0] == 'p' {
				hour += 12
			}
			break
		}
	}
	c.Seconds = hour*3600 + minute*60 + second
	c.Offset, ok = parseOffset(text)
	return c, ok && (hour < 24 || c.Seconds == 24*3600)
}

// sixtieths reads a colon and two digits. Without them it returns text as it is.
func sixtieths(text []byte) (value int, rest []byte, ok bool) {
	if len(text) < len(":00") || text[0] != ':' || pair(text[1:]) > 59 {
		return 0, text, false
	}
	return pair(text[1:]), text[len(":00"):], true
}

// zones are hours east of UTC. Names such as CST, IST and BST are left out, since they mean several zones.
var zones = map[string]int{
	"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "EST": -5, "EDT": -4,
	"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3,
	"JST": 9, "AEST": 10, "AEDT": 11,
}

// parseOffset reads nothing, Z, UTC, +02, +0200, +02:00, GMT+2 or the name of a zone.
func parseOffset(text []byte) (seconds int, ok bool) {
	if hours, named := zones[string(text)]; named {
		return hours * 3600, true
	}
	for _, zone := range [...]string{"uhr", "z", "utc", "gmt"} {
		text, _ = cutWord(text, zone)
	}
	if len(text) == 0 {
		return 0, true
	}
	hours, size := leadingNumber(text[1:])
	minutes, rest, _ := sixtieths(text[1+size:])
	if size == len("0200") {
		hours, minutes, size, rest = hours/100, hours%100, 2, text[len("+0200"):]
	}
	if isZoneName(bytes.TrimSpace(rest)) {
		rest = nil
	}
	seconds = hours*3600 + minutes*60
	if text[0] == '-' {
		seconds = -seconds
	}
	isSigned := text[0] == '+' || text[0] == '-'
	return seconds, isSigned && size >= 1 && size <= 2 && len(rest) == 0 && hours <= 14 && minutes < 60
}

// isZoneName reports whether text only names the zone of the offset before it, as Go and JavaScript
// print one: CET, or (Central European Standard Time).
func isZoneName(text []byte) bool {
	inBrackets := bytes.HasPrefix(text, []byte("(")) && bytes.HasSuffix(text, []byte(")"))
	return inBrackets || len(text) >= len("UTC") && len(text) <= len("ACWST") && leadingLetters(text) == len(text)
}

func cutWord(text []byte, word string) (rest []byte, found bool) {
	if len(text) < len(word) || !bytes.EqualFold(text[:len(word)], []byte(word)) {
		return text, false
	}
	return bytes.TrimSpace(text[len(word):]), true
}
