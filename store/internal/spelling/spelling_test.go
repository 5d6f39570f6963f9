package spelling

import (
	"reflect"
	"testing"

	"reckon/store/table"
)

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"São \t Paulo": "sao paulo",
		"Straße":       "strasse",
		"İSTANBUL":     "istanbul",
		"Łódź":         "lodz",
		"ΟΔΌΣ":         "οδοσ",
		"がぎ":           "がぎ", // in Japanese the marks make other letters
	} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestRankPutsTheBetterAnswerFirst(t *testing.T) {
	last := -1
	for _, stored := range []string{"north", "far north", "upnorth", "nroth"} {
		rank, ok := Rank("north", stored)
		if !ok || rank <= last {
			t.Errorf("%q has the rank %d, %v, after %d", stored, rank, ok, last)
		}
		last = rank
	}
	if _, ok := Rank("smith, john", "john smith"); !ok {
		t.Error("the same words in another order were not found")
	}
	for sought, stored := range map[string]string{"north": "south", "order 1043": "order 1042", "cat": "car"} {
		if _, ok := Rank(sought, stored); ok {
			t.Errorf("%q was taken for %q", sought, stored)
		}
	}
}

// vocabulary gives each value more rows than the one before.
func vocabulary(values ...string) Vocabulary {
	var v Vocabulary
	for i, value := range values {
		v.Values = append(v.Values, table.Text(value))
		v.Plain = append(v.Plain, Plain(value))
		v.Rows = append(v.Rows, int64(i+1))
	}
	return v
}

func TestNear(t *testing.T) {
	v := vocabulary("France", "FRANCE", "Germany", "United States of America", "00420", "UK")
	for value, want := range map[string]Near{
		"Germany":        {Stored: true},
		"France":         {Stored: true, Spellings: []string{"FRANCE"}},
		"france":         {Spellings: []string{"France", "FRANCE"}},
		"Gemrany":        {Close: []string{"Germany"}},
		"U.S.A.":         {Close: []string{"United States of America"}},
		"United Kingdom": {Close: []string{"UK"}},
		"420":            {Close: []string{"00420"}},
		"Peru":           {Common: []string{"UK", "00420", "United States of America", "Germany", "FRANCE", "France"}},
	} {
		if got := v.Near(value); !reflect.DeepEqual(got, want) {
			t.Errorf("Near(%q) = %+v, want %+v", value, got, want)
		}
	}
}

func TestVariants(t *testing.T) {
	got := vocabulary("Évry", "Lyon", "Nice", "evry ", "LYON").Variants()
	if want := [][]string{{"Évry", "evry "}, {"Lyon", "LYON"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
