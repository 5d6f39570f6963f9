package sqlite

import "slices"

// Statistic returns the function behind one of our own aggregates that take all their arguments from the rows, or nil.
// It is given the arguments of one row after another, of at least one row and with no NULLs. NaN stands for NULL.
func Statistic(name string, args int) func(values []float64) float64 {
	s, known := statistics[name]
	if !known || s.width != args || int(s.args) != args {
		return nil
	}
	return func(values []float64) float64 {
		run := &sample{statistic: s, values: values}
		for row := range slices.Chunk(values, s.width) {
			run.moments.add(row[0], row[s.width-1])
		}
		return s.result(run)
	}
}
