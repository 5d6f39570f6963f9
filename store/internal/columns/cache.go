package columns

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reckon/store/internal/vector"
	"reckon/store/table"
)

type array interface{ bytes() int }

// A cache keeps arrays within a budget of bytes, and forgets those unused the longest.
type cache struct {
	budget int64

	// mu guards the fields below, and each slot's size and use.
	mu    sync.Mutex
	slots map[string]*slot
	built list.List // of the slots that are counted, the latest used first
	total int64
}

// A slot holds one array, or the refusal to build it. Whoever holds its turn may read or build the array.
type slot struct {
	name  string
	turn  chan struct{}
	array array
	err   error
	size  int64
	use   *list.Element
}

// slotBytes is about what a slot costs, apart from its name and its array.
const slotBytes = 300

// cached returns the array of that name, building it unless an earlier call did. With no name, it is not kept.
func cached[A array](ctx context.Context, e *Engine, name string, build func() (A, error)) (A, error) {
	if name == "" {
		return build()
	}
	var none A
	s := e.slot(name)
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
	if s.array == nil && s.err == nil {
		built, err := build()
		switch {
		case isDeclined(err) && !errors.Is(err, errMemory):
			s.err = err
			e.keep(s, 0)
		case err != nil: // the next call may have more time or memory
			return none, err
		default:
			s.array = built
			e.keep(s, int64(built.bytes()))
		}
	}
	if s.err != nil {
		return none, s.err
	}
	return s.array.(A), nil
}

// Keep returns what build works out about some columns, with its size in bytes.
// It is kept as the arrays are, within their budget.
func Keep[T any](
	ctx context.Context, e *Engine, what string, columns []*table.Column, build func() (T, int, error),
) (T, error) {
	for _, column := range columns {
		what += " " + columnName(column)
	}
	found, err := cached(ctx, e, what, func() (kept[T], error) {
		value, size, err := build()
		return kept[T]{value, size}, err
	})
	return found.value, err
}

type kept[T any] struct {
	value T
	size  int
}

func (k kept[T]) bytes() int { return k.size }

func columnName(c *table.Column) string { return fmt.Sprintf("%p", c) }

// nameFrom names an array that is made from others. It has no name unless each of those has one.
func nameFrom(what string, from ...string) string {
	if len(from) == 0 || slices.Contains(from, "") {
		return ""
	}
	return what + "(" + strings.Join(from, ", ") + ")"
}

func namesOf(vectors []*vector.Vector) []string {
	names := make([]string, len(vectors))
	for i, v := range vectors {
		names[i] = v.Name
	}
	return names
}

func (c *cache) slot(name string) *slot {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.slots[name]
	if s == nil {
		s = &slot{name: name, turn: make(chan struct{}, 1)}
		c.slots[name] = s
	} else if s.use != nil {
		c.built.MoveToFront(s.use)
	}
	return s
}

// has reports whether an array of that name is kept, or was refused.
func (c *cache) has(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.slots[name] != nil && c.slots[name].use != nil
}

// keep counts a slot that was just filled, and forgets others until all fit the budget.
func (c *cache) keep(s *slot, size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.size, s.use = size+slotBytes+int64(len(s.name)), c.built.PushFront(s)
	c.total += s.size
	for c.total > c.budget {
		oldest := c.built.Remove(c.built.Back()).(*slot)
		c.total -= oldest.size
		delete(c.slots, oldest.name)
	}
}
