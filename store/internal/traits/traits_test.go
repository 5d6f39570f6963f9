package traits

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"reckon/store/table"
)

// sampleOf reads a header and rows, with spaces between the lines and commas between the cells.
func sampleOf(text string) Sample {
	var s Sample
	lines := strings.Fields(text)
	for name := range strings.SplitSeq(lines[0], ",") {
		s.Columns = append(s.Columns, table.Column{Name: name, Type: table.Number, Whole: true})
	}
	for _, line := range lines[1:] {
		var row []table.Value
		for i, cell := range strings.Split(line, ",") {
			c := &s.Columns[i]
			if n, err := strconv.ParseFloat(cell, 64); err == nil {
				c.Whole = c.Whole && !strings.Contains(cell, ".")
				row = append(row, table.Real(n))
				continue
			}
			c.Type, c.Whole = table.String, false
			if strings.HasPrefix(cell, "2026-") {
				c.Type = table.Date
			}
			row = append(row, table.Text(cell))
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func TestTraitsOfTheLastColumn(t *testing.T) {
	const stock = " 2026-01-31,bolt,110 2026-01-31,nut,30 2026-02-28,bolt,120 2026-02-28,nut,45"
	for _, c := range []struct {
		name, rows string
		want       []Trait
	}{
		{"amounts in currencies", "currency,amount USD,40 JPY,9000", []Trait{{InCurrencies, 0}}},
		{"converted amounts", "currency,amount_eur USD,37 JPY,55", nil},
		{"counts beside currencies", "currency,quantity USD,1 JPY,2", nil},
		{"airports, of which ALL is also a currency", "origin,price LHR,40 ALL,90 JFK,70", nil},
		{"debits with no sign", "side,amount Debit,12.5 Credit,900", []Trait{{Unsigned, 0}}},
		{"debits with a sign", "side,amount Debit,-12.5 Credit,900", nil},
		{"kinds of card", "card,amount Debit,12.5 Credit,900", nil},
		{"stock at each month's end", "day,item,on_hand" + stock, []Trait{{Stock, 0}}},
		{"a level that starts with in", "day,item,in_stock" + stock, []Trait{{Stock, 0}}},
		{"another level that starts with in", "day,item,in_inventory" + stock, []Trait{{Stock, 0}}},
		{"stock that came in", "day,item,stock_in" + stock, nil},
		{"a running sum with no telling name", "a,b 900,1000 -12.5,987.5 -600,387.5 40,427.5", []Trait{{Running, None}}},
		{"the same, with the latest first", "a,b 40,427.5 -600,387.5 -12.5,987.5 900,1000", []Trait{{Running, None}}},
		{"each document's total on its lines", "a,b,c x,130,375 x,245,375 y,41,99 y,58,99", []Trait{{Repeated, 0}}},
		{"a price that repeats with its product", "product,units,price x,3,29 x,5,29 y,1,79 y,4,79", nil},
	} {
		s := sampleOf(c.rows)
		if got := s.Of(len(s.Columns) - 1); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTotalMember(t *testing.T) {
	for _, c := range []struct {
		name string
		sums []float64 // its own, and then those of the others
		rows int64     // its own; the others have 2 each
		want bool
	}{
		{"Union", []float64{442, 271, 113, 58}, 2, true},
		{"Union", []float64{443, 271, 113, 58}, 2, false},
		{"Union", []float64{442, 271, 113, 58}, 6, false},               // it is large because it has more rows
		{"Union", []float64{600, 300, 200, 100}, 2, false},              // round numbers add up by chance
		{"World", []float64{500, 271, 113, 58}, 2, true},                // some countries may be left out
		{"All regions", []float64{442, 384, 271, 113, 58, 58}, 2, true}, // two levels of groups
		{"All Saints", []float64{300, 271, 113, 58}, 2, false},
	} {
		members := []Member{{table.Text(c.name), c.sums[0], c.rows}}
		for i, sum := range c.sums[1:] {
			members = append(members, Member{table.Text(strconv.Itoa(i)), sum, 2})
		}
		if got, found := TotalMember(members); found != c.want || found && got != members[0] {
			t.Errorf("%s with %v and %d rows: got %v, %v", c.name, c.sums, c.rows, got, found)
		}
	}
}
