package table_test

import (
	"math"
	"testing"

	"reckon/store/table"
)

func TestFormatText(t *testing.T) {
	for _, test := range []struct {
		format table.Format
		v      table.Value
		want   string
	}{
		{table.Format{Unit: "€", Decimals: new(0)}, table.Real(-1200.5), "-€1,201"},
		{table.Format{Unit: "kg"}, table.Int(3), "3 kg"},
		{table.Format{Percent: true}, table.Real(-0.0467814577369751), "-4.68%"},
		{table.Format{Percent: true, Points: true}, table.Real(0.012), "1.20 pt"},
		{table.Format{Decimals: new(1)}, table.Real(-0.01), "0.0"},
		{table.Format{}, table.Real(0.000123456), "0.000123"},
		{table.Format{}, table.Int(math.MaxInt64), "9,223,372,036,854,775,807"},
		{table.Format{Decimals: new(2)}, table.Decimal("12345678901234567890123.45"), "12,345,678,901,234,567,890,123.45"},
		{table.Format{}, table.Real(1e300), "1e+300"},
		{table.Format{Unit: "€"}, table.Real(math.Inf(-1)), "-Infinity"},
		{table.Format{Unit: "€"}, table.Text("n/a"), "n/a"},
	} {
		if got := test.format.Text(test.v); got != test.want {
			t.Errorf("%s is written %q, want %q", test.v, got, test.want)
		}
	}
}

func TestNoiseAddsNoDecimals(t *testing.T) {
	if got := *(table.Format{}).For([]table.Value{table.Real(5000.25), table.Real(9e-13)}).Decimals; got != 2 {
		t.Errorf("got %d decimals, want 2", got)
	}
}
