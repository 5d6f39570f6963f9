package sqlite

import (
	"bytes"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"modernc.org/sqlite"

	"reckon/store/internal/calendar"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// A scalar is a SQL function written in Go. It is called only when no argument is NULL.
type scalar struct {
	args int32
	call func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error)
}

var scalars = map[string]scalar{
	// SQLite's own take quadratic time and cannot be interrupted.
	"instr":   {2, instr},
	"replace": {3, replace},
	"trim":    trimming(strings.TrimFunc),
	"ltrim":   trimming(strings.TrimLeftFunc),
	"rtrim":   trimming(strings.TrimRightFunc),

	// SQLite's own know only A to Z.
	"lower": ofText(strings.ToLower),
	"upper": ofText(strings.ToUpper),

	"casefold":   ofText(spelling.Fold),
	"regexp":     {2, matchRegexp},
	"date_trunc": {2, dateTrunc},
	"year":       ofDay(time.Time.Year),
	"quarter":    ofDay(calendar.QuarterOf),
	"month":      ofDay(func(day time.Time) int { return int(day.Month()) }),
	"day":        ofDay(time.Time.Day),

	"normal_cdf": {1, normalCDF},
	"t_cdf":      {2, studentCDF},
}

// calendarScalars returns the functions whose results depend on the calendar.
func calendarScalars(c calendar.Calendar) map[string]scalar {
	fiscal := func(s scalar) scalar {
		if c.Fault != "" {
			s.call = func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
				return nil, errors.New("The calendar in reckon.yaml has a mistake, so there are no fiscal periods. " +
					"The list of problems says which.")
			}
		}
		return s
	}
	return map[string]scalar{
		"period_start":   periodStart(c),
		"fiscal_year":    fiscal(ofDay(c.FiscalYear)),
		"fiscal_quarter": fiscal(ofDay(c.FiscalQuarter)),
	}
}

var (
	drivers     = map[calendar.Calendar]*sqlite.Driver{}
	driversLock sync.Mutex
)

// driverFor returns a driver of our own, so that a program that embeds reckon keeps SQLite's functions as they are.
// A driver is never freed, so there is one for each way to start a year.
func driverFor(c calendar.Calendar) *sqlite.Driver {
	c.WeekShift = 0
	if c.Fault != "" {
		c = calendar.Calendar{Fault: "any"}
	}
	driversLock.Lock()
	defer driversLock.Unlock()
	if drivers[c] == nil {
		drivers[c] = newDriver(c)
	}
	return drivers[c]
}

func newDriver(c calendar.Calendar) *sqlite.Driver {
	d := &sqlite.Driver{}
	for _, some := range []map[string]scalar{scalars, calendarScalars(c)} {
		for name, s := range some {
			d.MustRegisterDeterministicScalarFunction(name, s.args, s.run)
		}
	}
	for name, s := range statistics {
		d.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs:         s.args,
			Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
				return &sample{name: name, statistic: s}, nil
			},
		})
	}
	d.MustRegisterFunction("mode", &sqlite.FunctionImpl{
		NArgs:         1,
		Deterministic: true,
		MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) {
			return &mode{counts: map[table.Value]int{}}, nil
		},
	})
	return d
}

func (s scalar) run(call *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	if stopped(call) {
		return nil, context.Canceled
	}
	for _, arg := range args {
		if arg == nil {
			return nil, nil
		}
	}
	return s.call(call, args)
}

// text reads an argument as SQLite's text functions do.
func text(arg driver.Value) string {
	switch arg := arg.(type) {
	case string:
		return arg
	case []byte:
		return string(arg)
	}
	spelled := fromDriver(arg).String()
	if _, isReal := arg.(float64); isReal && !strings.ContainsAny(spelled, ".eI") {
		return spelled + ".0"
	}
	return spelled
}

func ofText(f func(string) string) scalar {
	return scalar{1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		return f(text(args[0])), nil
	}}
}

func instr(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	if blob, ok := args[0].([]byte); ok {
		if part, ok := args[1].([]byte); ok {
			return int64(bytes.Index(blob, part) + 1), nil
		}
	}
	before, _, found := strings.Cut(text(args[0]), text(args[1]))
	if !found {
		return int64(0), nil
	}
	return int64(utf8.RuneCountInString(before) + 1), nil
}

func replace(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	whole, old, replacement := text(args[0]), text(args[1]), text(args[2])
	if old == "" {
		return whole, nil
	}
	if len(whole)+strings.Count(whole, old)*(len(replacement)-len(old)) > maxValue {
		return nil, errors.New("The result of replace() is too big: the limit for one value is 1 MiB.")
	}
	return strings.ReplaceAll(whole, old, replacement), nil
}

func trimming(trim func(string, func(rune) bool) string) scalar {
	return scalar{2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		cut := map[rune]bool{}
		for _, r := range text(args[1]) {
			cut[r] = true
		}
		return trim(text(args[0]), func(r rune) bool { return cut[r] }), nil
	}}
}

// dayOf reads a date, a timestamp or a month such as 2026-09.
func dayOf(arg driver.Value) (time.Time, bool) {
	spelled := text(arg)
	if len(spelled) == len("2026-09") {
		spelled += "-01"
	}
	return calendar.DayOf(spelled)
}

// ofDay makes a function that, like SQLite's own, is NULL for what is not a date.
func ofDay(part func(time.Time) int) scalar {
	return scalar{1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		if day, ok := dayOf(args[0]); ok {
			return int64(part(day)), nil
		}
		return nil, nil
	}}
}

func dateTrunc(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	grain, err := calendar.ParseGrain(text(args[0]))
	if err != nil {
		return nil, fmt.Errorf("date_trunc(grain, date): %w", err)
	}
	if day, ok := dayOf(args[1]); ok {
		return grain.Period(day).From.Format(time.DateOnly), nil
	}
	return nil, nil
}

// periodStart makes the function that gives the first day of a period such as Jan
// 2026 or FY2026-Q1, the day of a date, or else NULL.
func periodStart(c calendar.Calendar) scalar {
	return scalar{1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		if day, ok := calendar.DayOf(text(args[0])); ok {
			return day.Format(time.DateOnly), nil
		}
		if period, ok := c.ParseLabel(text(args[0])); ok {
			return period.From.Format(time.DateOnly), nil
		}
		return nil, nil
	}}
}

const maxRegexp = 1000 // bytes in a pattern

// patterns keeps the latest compiled patterns, since a query repeats its few for every row.
var (
	patterns    [16]atomic.Pointer[regexp.Regexp]
	nextPattern atomic.Uint32
)

func compiled(pattern string) (*regexp.Regexp, error) {
	for i := range patterns {
		if re := patterns[i].Load(); re != nil && re.String() == pattern {
			return re, nil
		}
	}
	if len(pattern) > maxRegexp {
		return nil, fmt.Errorf("A REGEXP pattern passed the limit of %d bytes. Split it into several joined by OR.",
			maxRegexp)
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("REGEXP takes RE2 syntax, with no look-around or back-references: %w", err)
	}
	patterns[nextPattern.Add(1)%uint32(len(patterns))].Store(re)
	return re, nil
}

func matchRegexp(call *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	re, err := compiled(text(args[0]))
	if err != nil {
		return nil, err
	}
	subject := text(args[1])
	if len(subject) < 256 {
		return re.MatchString(subject), nil
	}
	return re.MatchReader(stoppableReader{strings.NewReader(subject), call}), nil
}

// A stoppableReader ends a long match early when its query is stopped.
type stoppableReader struct {
	text *strings.Reader
	call *sqlite.FunctionContext
}

func (r stoppableReader) ReadRune() (rune, int, error) {
	if stopped(r.call) {
		return 0, 0, io.EOF
	}
	return r.text.ReadRune()
}
