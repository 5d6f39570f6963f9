package parquet

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/gridtest"
)

func TestValuesAreFormattedByTheirLogicalType(t *testing.T) {
	type sale struct {
		Day   int32    `parquet:"day,date"`
		Price int64    `parquet:"price,decimal(2:10)"`
		Note  *string  `parquet:"note,optional"`
		Tags  []string `parquet:"tags,list"`
	}
	var file bytes.Buffer
	// 1970 has 365 days, so day 365 is the first of 1971.
	if err := parquet.Write(&file, []sale{{365, 1999, new("é"), []string{"a", "b"}}, {-1, -5, nil, nil}}); err != nil {
		t.Fatal(err)
	}
	sheets, err := Read(t.Context(), gridtest.File(file.String()), grid.NewBudget(0))
	if err != nil {
		t.Fatal(err)
	}
	const want = `day|price|note|tags
1971-01-01|19.99|é|["a","b"]
1969-12-31|-0.05||[]`
	if got := strings.Join(sheets[0].Columns, "|") + "\n" + gridtest.Text(t, sheets[0]); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	_, err = Read(t.Context(), gridtest.File(file.String()[:file.Len()-1]), grid.NewBudget(0))
	if !errors.Is(err, errDamaged) {
		t.Errorf("a file that is cut short gave %v", err)
	}
}

// The bits are those of IEEE 754's binary16.
func TestHalfFloat(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3c00: 1, 0xc000: -2, 0x7bff: 65504, 0x0001: 1.0 / (1 << 24), 0x7c00: math.Inf(1)} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%#04x gave %v, want %v", bits, got, want)
		}
	}
}

func TestRunsAreCountedWithoutBeingDecoded(t *testing.T) {
	// A run's header is twice its count. If the header is odd, the count is of packed groups of eight.
	levels := runs{data: []byte{2 * 50, 1, 2*1 + 1, 0xff}, width: 1}
	if !levels.fit(58) || levels.fit(57) {
		t.Error("50 repeated and 8 packed numbers must fit in 58, and not in 57")
	}
}
