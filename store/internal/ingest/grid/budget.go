package grid

import (
	"fmt"
	"math"
	"sync/atomic"

	"reckon/store/table"
)

// spareWork is the working memory that even the smallest limit allows.
const spareWork = 32 << 20

// A Budget holds an import to the limit on data, in each form that the data takes.
type Budget struct {
	Unpacked Allowance // the bytes of its files, after unpacking
	Stored   Allowance // the rows of its table
	Working  Allowance // what is kept on the way from one to the other

	Reading Progress // how far the reader of a format has come
}

// NewBudget returns the budget for a limit in bytes. 0 sets none.
func NewBudget(limit int64) *Budget {
	if limit <= 0 || limit > math.MaxInt64/2 {
		limit = math.MaxInt64 / 2
	}
	return &Budget{
		Unpacked: Allowance{limit: limit},
		Stored:   Allowance{limit: limit},
		Working:  Allowance{limit: limit, spare: spareWork},
	}
}

// An Allowance counts bytes against a limit. It is safe for concurrent use.
type Allowance struct {
	limit, spare int64
	spent        atomic.Int64
}

// Spent returns the bytes that were counted.
func (a *Allowance) Spent() int64 { return a.spent.Load() }

// Left returns the bytes that may still be spent.
func (a *Allowance) Left() int64 { return a.limit + a.spare - a.spent.Load() }

// Check returns a SizeError unless so many bytes are left.
func (a *Allowance) Check(bytes int64) error {
	if bytes < 0 || bytes > a.Left() {
		return SizeError(a.limit)
	}
	return nil
}

// Spend counts bytes, unless Check fails.
func (a *Allowance) Spend(bytes int64) error {
	if err := a.Check(bytes); err != nil {
		return err
	}
	a.spent.Add(bytes)
	return nil
}

// Refund gives back bytes that were spent.
func (a *Allowance) Refund(bytes int64) { a.spent.Add(-bytes) }

// A SizeError reports data past the limit that it holds, in bytes. Its text follows the name of a file or dataset.
type SizeError int64

func (e SizeError) Error() string {
	size, unit := float64(e), 0
	units := []string{"bytes", "KiB", "MiB", "GiB"}
	for ; size >= 1024 && unit < len(units)-1; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("holds more data than the limit of %.4g %s. Use less data, or raise the limit.",
		size, units[unit])
}

func (SizeError) Unwrap() error { return table.ErrDataLimit }
