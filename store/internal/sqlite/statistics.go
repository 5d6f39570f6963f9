package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"modernc.org/sqlite"

	"reckon/store/internal/stats"
)

// A statistic is an aggregate written in Go, over all the values of its group or window.
type statistic struct {
	args   int32
	width  int // how many of the arguments are kept from each row
	result func(*sample) float64
}

var (
	sampleVariance     = statistic{1, 1, func(s *sample) float64 { return s.variance(1) }}
	populationVariance = statistic{1, 1, func(s *sample) float64 { return s.variance(0) }}
	sampleDeviation    = statistic{1, 1, func(s *sample) float64 { return math.Sqrt(s.variance(1)) }}
)

var statistics = map[string]statistic{
	"median":          {1, 1, func(s *sample) float64 { return s.quantile(0.5) }},
	"percentile_cont": {2, 1, func(s *sample) float64 { return s.quantile(s.fraction) }},
	"variance":        sampleVariance,
	"variance_samp":   sampleVariance,
	"var_samp":        sampleVariance,
	"variance_pop":    populationVariance,
	"var_pop":         populationVariance,
	"stddev":          sampleDeviation,
	"stddev_samp":     sampleDeviation,
	"stddev_pop":      {1, 1, func(s *sample) float64 { return math.Sqrt(s.variance(0)) }},
	"corr":            {2, 2, (*sample).correlation},
	"skewness":        {1, 1, func(s *sample) float64 { return s.shape(3, stat.Skew) }},
	"kurtosis":        {1, 1, func(s *sample) float64 { return s.shape(4, stat.ExKurtosis) }},
	"regr_slope":      {2, 2, (*sample).slope},
	"regr_intercept":  {2, 2, func(s *sample) float64 { return s.moments.x - s.slope()*s.moments.y }},
	"regr_r2":         {2, 2, (*sample).rSquared},
}

// A sample is one run of a statistic. Rows with a NULL are left out.
type sample struct {
	statistic
	name     string
	values   []float64 // width for each row, in SQLite's heap
	fraction float64

	// Taking a row out of moments would lose digits, so then they are made again from values.
	moments moments
	stale   bool
}

// moments are the count, the means and the sums of products of deviations, kept by Welford's method.
type moments struct{ n, x, y, xx, xy, yy float64 }

func (m *moments) add(x, y float64) {
	m.n++
	dx, dy := x-m.x, y-m.y
	m.x += dx / m.n
	m.y += dy / m.n
	m.xx += dx * (x - m.x)
	m.xy += dx * (y - m.y)
	m.yy += dy * (y - m.y)
}

// read returns a row's arguments as numbers. It reports false if one is NULL.
func (s *sample) read(args []driver.Value) (row [2]float64, ok bool, err error) {
	for i, arg := range args {
		v := fromDriver(arg)
		if v.IsNull() {
			return row, false, nil
		}
		if !v.IsNumber() {
			return row, false, fmt.Errorf("%s() needs numbers, but %.40q is text. "+
				"Choose a number column, or use CAST(x AS REAL) on text that is digits.", s.name, v.String())
		}
		row[i] = v.Float()
	}
	return row, true, nil
}

func (s *sample) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, ok, err := s.read(args)
	if !ok {
		return err
	}
	if len(args) > s.width {
		if row[1] < 0 || row[1] > 1 || len(s.values) > 0 && row[1] != s.fraction {
			return fmt.Errorf("%s(x, fraction) needs one fraction from 0 to 1 for all rows, such as 0.9 for the 90th "+
				"percentile.", s.name)
		}
		s.fraction = row[1]
	}
	if len(s.values) == cap(s.values) {
		larger := allocate[float64](max(64, 2*len(s.values)))
		if larger == nil {
			return errNoMemory
		}
		copy(larger, s.values)
		release(s.values)
		s.values = larger[:len(s.values)]
	}
	s.values = append(s.values, row[:s.width]...)
	s.moments.add(row[0], row[s.width-1])
	return nil
}

func (s *sample) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	row, ok, err := s.read(args)
	for at := 0; ok && at < len(s.values); at += s.width {
		if slices.Equal(s.values[at:at+s.width], row[:s.width]) {
			s.values, s.stale = slices.Delete(s.values, at, at+s.width), true
			break
		}
	}
	return err
}

func (s *sample) WindowValue(call *sqlite.FunctionContext) (driver.Value, error) {
	if stopped(call) {
		return nil, context.Canceled
	}
	if len(s.values) == 0 {
		return nil, nil
	}
	if s.stale {
		s.moments, s.stale = moments{}, false
		for row := range slices.Chunk(s.values, s.width) {
			s.moments.add(row[0], row[s.width-1])
		}
	}
	return s.result(s), nil // SQLite stores NaN as NULL
}

func (s *sample) Final(*sqlite.FunctionContext) { release(s.values) }

func (s *sample) quantile(fraction float64) float64 { return stats.Quantile(s.values, fraction) }

// variance is NaN, as 0 over 0, for the sample variance of one value.
func (s *sample) variance(correction float64) float64 {
	return s.moments.xx / (s.moments.n - correction)
}

// shape returns the sample skewness or excess kurtosis, which need so many values at least, and some spread.
func (s *sample) shape(least int, of func(values, weights []float64) float64) float64 {
	if len(s.values) < least || s.moments.xx == 0 {
		return math.NaN()
	}
	return of(s.values, nil)
}

func (s *sample) correlation() float64 {
	return s.moments.xy / math.Sqrt(s.moments.xx) / math.Sqrt(s.moments.yy)
}

// slope is that of the least-squares line that predicts the first argument from the second.
// It is NaN if the second is constant.
func (s *sample) slope() float64 { return s.moments.xy / s.moments.yy }

// rSquared is 1 for a line that is flat, as the SQL standard has it.
func (s *sample) rSquared() float64 {
	if s.moments.xx == 0 && s.moments.yy != 0 {
		return 1
	}
	return s.slope() * s.moments.xy / s.moments.xx
}

func normalCDF(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	z := fromDriver(args[0])
	if !z.IsNumber() {
		return nil, errors.New("normal_cdf(z) needs a number: (x - mean) / stddev.")
	}
	return distuv.UnitNormal.CDF(z.Float()), nil
}

func studentCDF(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	const asNormal = 1e9 // degrees of freedom from which the two distributions agree to nine digits
	t, freedom := fromDriver(args[0]), fromDriver(args[1])
	switch {
	case !t.IsNumber() || !freedom.IsNumber():
		return nil, errors.New("t_cdf(t, degrees_of_freedom) needs two numbers.")
	case freedom.Float() <= 0:
		return nil, nil
	case freedom.Float() >= asNormal:
		return distuv.UnitNormal.CDF(t.Float()), nil
	default:
		return distuv.StudentsT{Sigma: 1, Nu: freedom.Float()}.CDF(t.Float()), nil
	}
}
