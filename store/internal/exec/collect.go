package exec

import (
	"errors"

	"reckon/store/table"
)

// maxCollected bounds the text in a collected result, in bytes. Rows may be 2,000 values of 1 MiB each.
const maxCollected = 64 << 20

// ErrEnough stops a query whose further rows are not wanted.
var ErrEnough = errors.New("enough rows")

// A Collector keeps a result's first rows. Stopping the query, in place of adding
// a LIMIT to it, leaves the meaning of its text alone.
type Collector struct {
	Result table.Result
	Limit  int
	bytes  int
}

func (c *Collector) Columns(names []string) error {
	c.Result.Columns = names
	return nil
}

func (c *Collector) Row(row []table.Value) error {
	if len(c.Result.Rows) == c.Limit || c.bytes > maxCollected {
		c.Result.Truncated = true
		return ErrEnough
	}
	for _, v := range row {
		if !v.IsNumber() {
			c.bytes += len(v.String())
		}
	}
	c.Result.Rows = append(c.Result.Rows, row)
	return nil
}
