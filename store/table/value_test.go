package table_test

import (
	"math"
	"testing"

	"reckon/store/table"
)

func TestNoValueChangesOnTheWayOut(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct {
		value table.Value
		json  string
	}{
		{table.Value{}, `null`},
		{table.Int(1 << 53), `9007199254740992`},
		{table.Int(1<<53 + 1), `"9007199254740993"`},
		{table.Int(math.MinInt64), `"-9223372036854775808"`},
		{table.Real(tenth + 0.2), `0.3`},
		{table.Real(math.Copysign(0, -1)), `0`},
		{table.Real(0.00001234), `0.00001234`},
		{table.Real(123456789012.5), `123456789012.5`},
		{table.Real(1e300), `1e+300`},
		{table.Real(math.MaxFloat64), `1.7976931348623157e+308`},
		{table.Real(math.Inf(1)), `"Infinity"`},
		{table.Real(math.Inf(-1)), `"-Infinity"`},
		{table.Real(math.NaN()), `null`},
		{table.Decimal("12.50"), `12.50`},
		{table.Decimal("1234567890123456.78"), `"1234567890123456.78"`},
		{table.Text("<a> & \"b\"\n"), `"<a> & \"b\"\n"`},
		{table.Blob([]byte("oak")), `"x'6f616b'"`},
	} {
		if got, err := c.value.MarshalJSON(); string(got) != c.json || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, c.json)
		}
	}
}

func TestTheNearestNameIsOffered(t *testing.T) {
	for name, want := range map[string]string{
		"revenu": "revenue", "REGOIN": "region", "price": "Seat Price", "total_revenue": "revenue", "id": "", "x": "", "weather": "", "": "",
	} {
		e := &table.UnknownError{Kind: "column", Name: name, Choices: []string{"region", "revenue", "Seat Price", "n"}}
		if got := e.Nearest(); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
