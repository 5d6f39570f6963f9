// Package traits finds the number columns that do not simply add up, such as amounts in several currencies.
// It looks at the first rows of a dataset, and goes by their values and their arithmetic before it goes by names.
// Package advice decides whether a result depends on a trait.
package traits

import (
	"math"
	"regexp"
	"strings"
	"unicode"

	"reckon/store/table"
)

// A Kind is a reason why a column does not add up.
type Kind int

// The kinds. Each says what Trait.Beside is.
const (
	InCurrencies Kind = iota // the column with each row's currency
	Unsigned                 // the column that says whether a row is a debit or a credit
	Stock                    // the date on which a row's level was measured
	Running                  // the column that tells the accounts of a running balance apart, or None
	Repeated                 // the key of the document whose total each of its lines repeats
)

// None stands for no column.
const None = -1

// A Trait is what keeps a column from adding up.
type Trait struct {
	Kind   Kind
	Beside int // the place of another column
}

// A Sample is the first rows of a dataset, in order.
type Sample struct {
	Columns []table.Column
	Rows    [][]table.Value
}

// maxTried is how many nearby columns are tried as a column's currency, sign, date or key.
const maxTried = 24

// Of returns the traits of the number column at that place.
func (s Sample) Of(column int) []Trait {
	var traits []Trait
	for kind, find := range []func(int) (beside int, found bool){
		InCurrencies: s.currencyOf,
		Unsigned:     s.signOf,
		Stock:        s.stockDateOf,
		Running:      s.runningIn,
		Repeated:     s.documentOf,
	} {
		if beside, found := find(column); found {
			traits = append(traits, Trait{Kind(kind), beside})
		}
	}
	return traits
}

// near returns the places of the other columns that pass the test, the nearest first.
func (s Sample) near(column int, test func(table.Column) bool) []int {
	var places []int
	for distance := 1; distance <= len(s.Columns) && len(places) < maxTried; distance++ {
		for _, place := range []int{column + distance, column - distance} {
			if place >= 0 && place < len(s.Columns) && test(s.Columns[place]) {
				places = append(places, place)
			}
		}
	}
	return places
}

func isText(c table.Column) bool   { return c.Type == table.String }
func isNumber(c table.Column) bool { return c.Type == table.Number }

// isKey reports whether a column may say what a row belongs to.
func isKey(c table.Column) bool { return isText(c) || c.Whole }

// groups returns the numbers of the rows that have each value of a column, apart from NULL.
func (s Sample) groups(column int) map[table.Value][]int {
	groups := map[table.Value][]int{}
	for i, row := range s.Rows {
		if v := row[column]; !v.IsNull() {
			groups[v] = append(groups[v], i)
		}
	}
	return groups
}

// same reports whether two amounts are equal but for rounding to cents.
func same(a, b float64) bool { return math.Abs(a-b) <= 0.011+1e-9*math.Abs(a) }

// wordsOf returns the words of a column's name in lower case, with a space between each two:
// "NetAmount_EUR" gives "net amount eur".
func wordsOf(name string) string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) && r != '%' && r != '#'
	}), " ")
}

// A namePattern is a test of a column's name.
type namePattern struct{ *regexp.Regexp }

// newNamePattern matches a name that has one of the words whole, or one of the stems anywhere.
// Both lists are regular expressions, with bars between their items.
func newNamePattern(words, stems string) namePattern {
	return namePattern{regexp.MustCompile(`(^| )(` + words + `)( |$)|` + stems)}
}

func (p namePattern) matches(c table.Column) bool { return p.MatchString(wordsOf(c.Name)) }

var keyName = newNamePattern("id|no|nr|num|number|ref|key|code|sku|#|invoice|order|document|doc|receipt|bill|po",
	"nummer|numero|número|numéro|rechnung|factu|beleg")
