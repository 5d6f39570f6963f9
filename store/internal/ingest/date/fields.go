package date

import (
	"unicode"
	"unicode/utf8"
)

// fields are the parts of a date, in the order written.
type fields struct {
	count   int
	values  [3]int
	digits  [3]int  // 0 for the name of a month
	marks   [3]byte // what follows each: punctuation, or 'w' for a word such as 年
	byMonth bool
}

// read adds the fields in a text, and reports whether it holds nothing else.
func (f *fields) read(text []byte) bool {
	for len(text) > 0 {
		value, size := leadingNumber(text)
		digits := size
		if size == 0 {
			size = leadingLetters(text)
			if size == 0 {
				r, size := utf8.DecodeRune(text)
				if r == '/' || r == '-' || r == '.' {
					if !f.mark(byte(r)) {
						return false
					}
				} else if r != ',' && !unicode.IsSpace(r) {
					return false
				}
				text = text[size:]
				continue
			}
			var known bool
			value, known = lookUp(text[:size])
			if !known {
				return false
			}
			if value == 0 {
				f.mark('w')
				text = text[size:]
				continue
			}
			if f.byMonth {
				return false
			}
			f.byMonth = true
		}
		if f.count == len(f.values) || digits > 4 {
			return false
		}
		f.values[f.count], f.digits[f.count] = value, digits
		f.count++
		text = text[size:]
	}
	return true
}

// mark notes the first thing to follow the latest field, and reports whether there is such a field.
func (f *fields) mark(b byte) bool {
	if f.count > 0 && f.marks[f.count-1] == 0 {
		f.marks[f.count-1] = b
	}
	return f.count > 0 || b == '.' // Mon. 5 Jan
}

func (f *fields) arrange(s *Stamp) bool {
	if f.count < len(f.values) {
		return false
	}
	year, month, day := 2, 1, 0
	switch f.digits[0] {
	case 4:
		year, day = 0, 2
	case 0:
		month, day = 0, 1
	}
	if f.digits[day] < 1 || f.digits[day] > 2 || f.digits[month] > 2 || f.digits[year] != 2 && f.digits[year] != 4 {
		return false
	}
	s.Year, s.Second, s.First = f.values[year], f.values[month], f.values[day]
	s.ShortYear = f.digits[year] == 2
	if s.ShortYear {
		s.Year += 1900
		if s.Year < 1969 {
			s.Year += 100
		}
	}
	if f.byMonth {
		return true
	}
	mark := f.marks[0]
	if year != 0 {
		s.Mark = mark
	}
	s.VersionLike = mark == '.' && s.ShortYear && f.digits[0]+f.digits[1] < 4
	return mark != 0 && mark == f.marks[1] && s.Mark != 'w'
}

func isDigit(b byte) bool { return b-'0' <= 9 }

// leadingNumber returns the value of the digits that text begins with, and how many they are.
func leadingNumber(text []byte) (value, size int) {
	for size < len(text) && isDigit(text[size]) {
		value = value*10 + int(text[size]-'0')
		size++
	}
	return value, size
}

func leadingLetters(text []byte) int {
	i := 0
	for i < len(text) {
		r, size := utf8.DecodeRune(text[i:])
		if !unicode.IsLetter(r) {
			break
		}
		i += size
	}
	return i
}
