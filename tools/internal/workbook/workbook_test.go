package workbook

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"reckon/store/table"
)

func TestEachValueGetsItsTypeAndFormat(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	styles := Styles{Book: book}
	for _, test := range []struct {
		value      table.Value
		want       any
		wantFormat string
	}{
		{table.Value{}, nil, ""},
		{table.Real(0.30000000000000004), 0.3, ""},
		{table.Int(999_999_999_999_999), int64(999_999_999_999_999), "0"},
		{table.Int(1_000_000_000_000_001), "1000000000000001", "@"},
		{table.Real(math.Inf(1)), "Infinity", "@"},
		{table.Text("=1+1"), "=1+1", "@"},
		{table.Text("00123"), "00123", "@"},
		{table.Text("1900-03-01"), time.Date(1900, 3, 1, 0, 0, 0, 0, time.UTC), "yyyy-mm-dd"},
		{table.Text("1900-02-28"), "1900-02-28", "@"},
		{table.Text("2026-02-30"), "2026-02-30", "@"},
		{table.Text("2026-09-01 10:30:00"), time.Date(2026, 9, 1, 10, 30, 0, 0, time.UTC), "yyyy-mm-dd hh:mm:ss"},
	} {
		cell := styles.Cell(test.value, nil, Look{})
		if cell.Value != test.want || cell.StyleID != styles.ID(Look{NumberFormat: test.wantFormat}) || styles.Err != nil {
			t.Errorf("%q gives %#v, want %#v in the format %q (%v)", test.value, cell, test.want, test.wantFormat, styles.Err)
		}
	}
}

func TestNumberFormat(t *testing.T) {
	for want, format := range map[string]table.Format{
		`#,##0`:           {Decimals: new(0)},
		`"€"#,##0.00`:     {Decimals: new(2), Unit: "€"},
		`#,##0.0" kg"`:    {Decimals: new(1), Unit: "kg"},
		`#,##0.00%`:       {Decimals: new(2), Percent: true},
		`#,##0"%"`:        {Decimals: new(0), Unit: "%"}, // a bare % would multiply by 100
		`#,##0" a"\"";b"`: {Decimals: new(0), Unit: `a";b`},
	} {
		if got := NumberFormat(format); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACellHolds32767UnitsOfUTF16(t *testing.T) {
	for text, want := range map[string]bool{
		strings.Repeat("é", 32_767): false,
		strings.Repeat("a", 32_768): true,
		strings.Repeat("😀", 16_384): true,
	} {
		if TooLong(text) != want {
			t.Errorf("TooLong of %.1s… is not %v", text, want)
		}
	}
}
