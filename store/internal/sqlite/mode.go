package sqlite

import (
	"context"
	"database/sql/driver"

	"modernc.org/sqlite"

	"reckon/store/table"
)

// A mode is one run of the aggregate that gives the commonest value, and of several as common the least.
// NULL is left out.
type mode struct {
	counts map[table.Value]int
	bytes  int
	// reserved is never used. It has SQLite's heap count the bytes of the map, so that the memory limit holds.
	reserved []byte
}

const bytesPerCount = 100 // of an entry in the map, apart from its text

// key returns the value of an argument, with 5.0 the same as 5.
func (*mode) key(arg driver.Value) table.Value {
	if f, isReal := arg.(float64); isReal && f == float64(int64(f)) {
		return table.Int(int64(f))
	}
	return fromDriver(arg)
}

func (m *mode) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	v := m.key(args[0])
	if v.IsNull() {
		return nil
	}
	if m.counts[v] == 0 {
		m.bytes += bytesPerCount + len(v.String())
	}
	if m.bytes > len(m.reserved) {
		release(m.reserved)
		m.reserved = allocate[byte](2 * m.bytes)
	}
	if m.reserved == nil {
		return errNoMemory
	}
	m.counts[v]++
	return nil
}

func (m *mode) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	switch v := m.key(args[0]); m.counts[v] {
	case 0:
	case 1:
		delete(m.counts, v)
		m.bytes -= bytesPerCount + len(v.String())
	default:
		m.counts[v]--
	}
	return nil
}

func (m *mode) WindowValue(call *sqlite.FunctionContext) (driver.Value, error) {
	if stopped(call) {
		return nil, context.Canceled
	}
	var best table.Value
	for v, count := range m.counts {
		if count > m.counts[best] || count == m.counts[best] && v.Compare(best) < 0 {
			best = v
		}
	}
	return toDriver(best), nil
}

func (m *mode) Final(*sqlite.FunctionContext) { release(m.reserved) }
