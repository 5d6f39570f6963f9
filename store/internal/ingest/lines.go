package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/infer"
)

const maxLinesShown = 5

// lines counts rows of some kind, and remembers where the first few are.
type lines struct {
	count int64
	first []int
}

func (l *lines) add(line int) {
	l.count++
	if len(l.first) < maxLinesShown {
		l.first = append(l.first, line)
	}
}

func linesOf(numbers []int) (l lines) {
	for _, line := range numbers {
		l.add(line)
	}
	return l
}

// merge adds the lines of a later chunk, with offset added to each of their numbers.
func (l *lines) merge(later lines, offset int) {
	for _, line := range later.first {
		l.add(line + offset)
	}
	l.count += later.count - int64(len(later.first))
}

func (l lines) rows() string { return infer.Count(l.count, "row") }

func (l lines) String() string {
	if l.count == 1 {
		return fmt.Sprintf("line %d", l.first[0])
	}
	var numbers []string
	for _, line := range slices.Sorted(slices.Values(l.first)) {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if l.count > maxLinesShown {
		return "lines " + strings.Join(numbers, ", ") + " and more"
	}
	return "lines " + strings.Join(numbers, ", ")
}
