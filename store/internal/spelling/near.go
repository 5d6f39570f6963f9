package spelling

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/store/table"
)

// MaxGuessed is the most distinct values that a column may have for a notice to look for a misspelling in it.
const MaxGuessed = 200_000

// The most distinct values that a column may have for an abbreviation to be matched with a long form, or the reverse.
// Among many codes one fits by chance: Nevada starts with NE, which is Nebraska.
const (
	maxLongForms  = 300
	maxShortForms = 20
)

// A Hit is a stored value that a search found. A lower Rank is a better one.
type Hit struct {
	table.Match
	Rank int
}

// Best returns the best few hits: by rank, then the most common, then the shortest.
func Best(hits []Hit, limit int) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(
			cmp.Compare(a.Rank, b.Rank),
			cmp.Compare(b.Rows, a.Rows),
			cmp.Compare(len(a.Value.String()), len(b.Value.String())))
	})
	return hits[:min(limit, len(hits))]
}

// Matches returns the best few hits without their ranks.
func Matches(hits []Hit, limit int) []table.Match {
	var matches []table.Match
	for _, hit := range Best(hits, limit) {
		matches = append(matches, hit.Match)
	}
	return matches
}

// A Vocabulary is the distinct values of a text column, each with its plain form and its number of rows.
type Vocabulary struct {
	Values []table.Value
	Plain  []string
	Rows   []int64
}

// Near says how a value relates to those that a column holds.
type Near struct {
	Stored    bool     // the column holds exactly this value
	Spellings []string // other stored values that differ from it only in case, accents or spaces
	Close     []string // where it is not stored: values that may be meant, best first
	Common    []string // where there are none of those: the most common values
}

// Near looks for a value in the vocabulary.
func (v Vocabulary) Near(value string) Near {
	var near Near
	sought := Plain(value)
	for i, plain := range v.Plain {
		if plain != sought {
			continue
		}
		if stored := v.Values[i].String(); stored == value {
			near.Stored = true
		} else {
			near.Spellings = append(near.Spellings, stored)
		}
	}
	if near.Stored || len(near.Spellings) > 0 || len(v.Plain) > MaxGuessed {
		return near
	}
	var hits []Hit
	for i, plain := range v.Plain {
		if rank, ok := mayMean(sought, plain, len(v.Plain)); ok {
			hits = append(hits, Hit{table.Match{Value: v.Values[i], Rows: v.Rows[i]}, rank})
		}
	}
	for _, hit := range Best(hits, 3) {
		near.Close = append(near.Close, hit.Value.String())
	}
	if near.Close == nil {
		near.Common = v.commonest()
	}
	return near
}

// commonest returns the six most common values: five to show, and one that tells whether there are more.
func (v Vocabulary) commonest() (values []string) {
	const few = 6
	var hits []Hit
	for i, value := range v.Values {
		if len(hits) < few || v.Rows[i] > hits[few-1].Rows {
			hits = Best(append(hits, Hit{Match: table.Match{Value: value, Rows: v.Rows[i]}}), few)
		}
	}
	for _, hit := range hits {
		values = append(values, hit.Value.String())
	}
	return values
}

// Variants returns the sets of values that differ only in case, accents or spaces.
func (v Vocabulary) Variants() [][]string {
	alike := make(map[string][]string, len(v.Plain))
	for i, plain := range v.Plain {
		alike[plain] = append(alike[plain], v.Values[i].String())
	}
	var sets [][]string
	for _, plain := range v.Plain {
		if len(alike[plain]) > 1 {
			sets = append(sets, alike[plain])
			delete(alike, plain)
		}
	}
	return sets
}

// mayMean reports whether a text that the column lacks may be meant as the stored one. Both are in plain form,
// and distinct is the column's number of distinct values. A lower rank is a likelier one.
func mayMean(typed, stored string, distinct int) (rank int, ok bool) {
	if typos, ok := countTypos(typed, stored); ok {
		return typos, true
	}
	if digits := strings.TrimLeft(typed, "0"); digits != "" && digits == strings.TrimLeft(stored, "0") {
		return 0, true
	}
	return 3, distinct <= maxLongForms && abbreviates(typed, stored) ||
		distinct <= maxShortForms && abbreviates(stored, typed)
}

// abbreviates reports whether short is the start or the initials of long.
// A text with a digit has no abbreviation, since every digit matters.
func abbreviates(short, long string) bool {
	short = strings.ReplaceAll(short, ".", "")
	if utf8.RuneCountInString(short) < 2 || strings.ContainsFunc(long, unicode.IsDigit) {
		return false
	}
	var initials []rune
	for word := range strings.FieldsSeq(long) {
		if first, _ := utf8.DecodeRuneInString(word); word != "of" && word != "and" {
			initials = append(initials, first)
		}
	}
	return strings.HasPrefix(long, short) || short == string(initials)
}
