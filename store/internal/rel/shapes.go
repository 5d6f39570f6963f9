package rel

import (
	"strings"

	"reckon/guard"
	"reckon/store/internal/calendar"
	"reckon/store/table"
)

// A shape is a text with a 0 for each digit. These are the shapes of stored dates.
const (
	DayShape       = "0000-00-00"
	TimestampShape = "0000-00-00 00:00:00"
)

// ShapeOf returns the shape of the start of a text.
func ShapeOf(text string) string {
	return strings.Map(func(c rune) rune {
		if '0' <= c && c <= '9' {
			return '0'
		}
		return c
	}, Clip(text))
}

var (
	patternShapes = strings.NewReplacer(string(calendar.YearDigits), "0000", string(calendar.QuarterDigit), "0",
		string(calendar.MonthDigits), "00", string(calendar.DayDigits), "00")
	formatShapes = strings.NewReplacer("%Y", "0000", "%m", "00", "%d", "00", "%H", "00", "%M", "00", "%S", "00",
		"%W", "00", "%V", "00", "%j", "000", "%w", "0", "%u", "0", "%F", DayShape, "%T", "00:00:00")
)

func shaped(shape string) Type {
	if shape == DayShape {
		return Type{Kind: Day}
	}
	return Type{Kind: Text, Shape: shape, Digits: shape != "" && strings.Trim(shape, "0") == ""}
}

// formatted gives the type of strftime, which its format decides.
func formatted(e *Expr, _ guard.Dialect) Type {
	format := e.arg(0).Constant
	switch shape := formatShapes.Replace(Clip(format.String())); {
	case format.Kind() != table.KindText:
	case shape == "%s":
		return Type{Kind: Text, Digits: true}
	case shape == DayShape && format.String() != "%Y-%m-%d" && format.String() != "%F":
		return Type{Kind: Text, Shape: shape} // such as %Y-%d-%m
	case !strings.Contains(shape, "%"):
		return shaped(ShapeOf(shape))
	}
	return Type{Kind: Text}
}

// partOfText gives the type of substr, which has a shape where it cuts a fixed part out of a date.
func partOfText(e *Expr, _ guard.Dialect) Type {
	from, length := e.arg(1).Constant.Int(), e.arg(2).Constant.Int()
	if !e.arg(0).Kind.IsDate() || min(from, length) < 1 || max(from, length, from+length-1) > int64(len(DayShape)) {
		return Type{Kind: Text}
	}
	return shaped(DayShape[from-1 : from-1+length])
}

// arg returns the type of an argument, which a call that the engine will refuse may lack.
func (e *Expr) arg(i int) Type {
	if i >= len(e.Args) {
		return Type{}
	}
	return e.Args[i].Type
}
