package traits

import "math"

// documentName matches an amount that belongs to a whole invoice or order.
var documentName = newNamePattern("total|freight|shipping|postage|delivery|invoice|order|grand",
	"subtotal|gesamt|totaal|totale|versand|fracht")

// documentKey matches the number of a document, and not that of a product or a customer.
var documentKey = newNamePattern("invoice|order|document|doc|receipt|bill", "rechnung|factu|beleg")

// lineName matches an amount that belongs to one line.
var lineName = newNamePattern("line|item|unit|position", "lineitem")

// documentOf returns the key of the documents whose lines each repeat one value of the column.
func (s Sample) documentOf(column int) (int, bool) {
	c := s.Columns[column]
	for _, key := range s.near(column, isKey) {
		documents, values := s.documents(column, key)
		if len(documents) == 0 {
			continue
		}
		isSumOfLines := (len(documents) >= 2 || documentName.matches(c)) && s.addsUpLines(column, documents)
		namedLikeTotal := documentName.matches(c) && !lineName.matches(c) && keyName.matches(s.Columns[key])
		areDocuments := documentKey.matches(s.Columns[key]) || areTogether(documents)
		if isSumOfLines || namedLikeTotal && areDocuments && len(documents) >= 2 && values >= 2 {
			return key, true
		}
	}
	return None, false
}

// documents returns the rows of each key that has several, and how many values the column has among those keys.
// It returns none unless the column has one value for each key.
func (s Sample) documents(column, key int) (documents [][]int, values int) {
	seen := map[float64]bool{}
	for _, rows := range s.groups(key) {
		value := s.Rows[rows[0]][column]
		for _, row := range rows {
			if s.Rows[row][column] != value {
				return nil, 0
			}
		}
		if len(rows) > 1 && value.Float() != 0 {
			documents, seen[value.Float()] = append(documents, rows), true
		}
	}
	return documents, len(seen)
}

// areTogether reports whether the rows of each document follow one another.
func areTogether(documents [][]int) bool {
	for _, rows := range documents {
		if rows[len(rows)-1]-rows[0] != len(rows)-1 {
			return false
		}
	}
	return true
}

// addsUpLines reports whether the column is, in most documents, the sum of another column or of the product of two,
// perhaps with tax.
func (s Sample) addsUpLines(column int, documents [][]int) bool {
	const mostFactors = 8
	numbers := s.near(column, isNumber)
	for i, first := range numbers {
		seconds := append([]int{None}, numbers[min(i+1, mostFactors, len(numbers)):min(mostFactors, len(numbers))]...)
		for _, second := range seconds {
			// With tax, the total is the same multiple of the lines in most documents.
			const highestTax = 1.3
			fitting := map[float64]int{}
			for _, rows := range documents {
				total, lines := s.Rows[rows[0]][column].Float(), s.sum(rows, first, second)
				factor := math.Round(1000*total/lines) / 1000
				isExactOrTaxed := same(total, lines) || factor > 1 && len(documents) > 1
				if math.Abs(total) > float64(len(rows)) && factor >= 1 && factor <= highestTax && isExactOrTaxed {
					fitting[factor]++
				}
			}
			for _, count := range fitting {
				if isMost(count, len(documents)) {
					return true
				}
			}
		}
	}
	return false
}

// sum adds up a column over some rows, each times a second column unless that is None.
func (s Sample) sum(rows []int, first, second int) float64 {
	sum := 0.0
	for _, row := range rows {
		value := s.Rows[row][first].Float()
		if second != None {
			value *= s.Rows[row][second].Float()
		}
		sum += value
	}
	return sum
}
