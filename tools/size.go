package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"reckon/store/table"
)

// The limits on what is sent, in characters.
// Those on a whole result, its notices and its SQL apply to size().
const (
	maxCharacters      = 40_000 // in a result's text
	maxCell            = 2_000
	maxErrorCharacters = 6_000
	maxNotices         = 8_000  // in all of a result's notices
	maxSQLShown        = 16_000 // in the SQL that comes with a result
	reserve            = 800    // kept free for the notices that say what was cut
)

// sizeLimit names the limit on a result, for the sentences that say what was cut.
const sizeLimit = "the limit of 40000 characters (fewer of digits, or outside the Latin alphabet)"

var errTooWide = errors.New("The result's column names alone pass " + sizeLimit +
	". Ask for fewer columns, or give them short names with AS.")

// encode returns compact JSON in which <, > and & stay as they are.
func encode[T any](v T) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // results hold only types that encode
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// What a byte counts for, in quarters of a character. Clients also limit a result's tokens, Claude Code to 25,000.
// With these weights, maxCharacters is under 23,000 tokens, which leaves room for a picture.
const (
	wordWeight  = 4 // a space, or a letter that follows a letter or a space
	tokenWeight = 7 // any other ASCII character, each of which may be a token
	otherWeight = 5 // each byte of any other character
)

// size returns the length of a text in characters, with more for those that take more tokens.
func size(encoded json.RawMessage) int {
	quarters, inWord := 0, false
	for _, b := range encoded {
		isLetter := b < utf8.RuneSelf && unicode.IsLetter(rune(b))
		switch {
		case b >= utf8.RuneSelf:
			quarters += otherWeight
		case b == ' ' || isLetter && inWord:
			quarters += wordWeight
		default:
			quarters += tokenWeight
		}
		inWord = isLetter || b == ' '
	}
	return (quarters + 3) / 4
}

// itemSize returns the size of an item in a list, with its comma.
func itemSize[T any](item T) int { return size(append(encode(item), ',')) }

// room returns how many characters may still be added to a result.
func room[T any](result T) int { return maxCharacters - reserve - size(encode(result)) }

// fitting returns the leading items that fit in that many characters.
// The result is never nil, so that it encodes as a list.
func fitting[T any](items []T, characters int) []T {
	for i, item := range items {
		characters -= itemSize(item)
		if characters < 0 {
			return items[:i:i]
		}
	}
	return append([]T{}, items...)
}

// cut returns at most limit characters of text, of which the last is "…" if there were more.
func cut(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit-1, text)
}

// A cutter shortens long values, and remembers whether it had to.
type cutter struct {
	limit int
	used  bool
}

func (c *cutter) value(v table.Value) table.Value {
	if v.IsNumber() {
		return v
	}
	whole := v.String()
	if short := cut(whole, c.limit); short != whole {
		c.used = true
		return table.Text(short)
	}
	return v
}

func (c *cutter) row(row []table.Value) []table.Value {
	for i, v := range row {
		row[i] = c.value(v)
	}
	return row
}

func (c *cutter) notices() []string {
	if !c.used {
		return nil
	}
	return []string{fmt.Sprintf("Values longer than %d characters are cut, and end in …. "+
		"Read the rest with substr() in run_select.", c.limit)}
}

// fitNotices bounds the notices of a result, and says how many it left out.
func fitNotices(notices []string) []string {
	short := make([]string, len(notices))
	for i, notice := range notices {
		short[i] = cut(notice, maxCell)
	}
	kept := fitting(short, maxNotices)
	if left := len(notices) - len(kept); left > 0 {
		kept = append(kept, fmt.Sprintf("%d more notices are left out. Ask about fewer columns to see them.", left))
	}
	return kept
}
