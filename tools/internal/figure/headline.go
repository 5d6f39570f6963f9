package figure

import (
	"math"
	"strings"

	"reckon/store/table"
	"reckon/tools/internal/chart"
)

// A Headline is a KPI's one number, with its target and its change.
// The cells of a target or a comparison that the KPI does not have are zero.
type Headline struct {
	Label                     string
	Value, Target, Attainment Cell
	Previous, Change          Cell
	Period, Against           string // the days of Value and of Previous, or ""

	columns int // how many of the table's columns it shows
}

// size returns the change without its sign.
func (h Headline) size() string {
	return h.Change.Format.Text(table.Real(math.Abs(h.Change.Value.Float())))
}

// Words returns the headline as short lines.
func (h Headline) Words() chart.Headline {
	words := chart.Headline{Value: h.Value.Text()}
	switch {
	case h.Previous == Cell{}: // nothing is compared
	case h.Previous.Value.IsNull():
		words.Change = "No earlier value"
	default:
		words.Change, words.Mood = h.movement("▲", "▼", "Unchanged", "Compared with"), h.Change.Mood()
	}
	switch {
	case h.Target.Value.IsNull():
	case h.Attainment.Value.IsNull():
		words.Target = "Target: " + h.Target.Text()
	default:
		words.Target = h.Attainment.Text() + " of the " + h.Target.Text() + " target"
		if h.Target.Value.Float() > 0 {
			words.Reached = max(h.Attainment.Value.Float(), 0)
		}
	}
	return words
}

// movement describes the change from the previous value, starting with one of the four words.
// against is for a change that is NULL, as a relative change from zero is.
func (h Headline) movement(up, down, unchanged, against string) string {
	from := " from " + h.Previous.Text()
	switch direction := h.Change.direction(); {
	case h.Change.Value.IsNull():
		return against + " " + h.Previous.Text()
	case direction > 0:
		return up + " " + h.size() + from
	case direction < 0:
		return down + " " + h.size() + from
	}
	return unchanged + from
}

// Sentence returns the headline as prose.
func (h Headline) Sentence() string {
	text := h.Label + " came to " + h.Value.Text()
	if h.Value.Value.IsNull() {
		text = h.Label + " had no value"
	}
	text += during(h.Period)
	if !h.Previous.Value.IsNull() {
		text += ", " + h.movement("up", "down", "unchanged", "against") + during(h.Against)
	}
	switch {
	case !h.Attainment.Value.IsNull():
		text += ". That is " + h.Attainment.Text() + " of the " + h.Target.Text() + " target"
	case !h.Target.Value.IsNull():
		text += ". The target was " + h.Target.Text()
	}
	return text + "."
}

// during returns " in March 2026" for one month, and " for 3 March 2026" and the like for any other days.
func during(days string) string {
	switch {
	case days == "":
		return ""
	case days[0] <= '9' || strings.Contains(days, " to "):
		return " for " + days
	}
	return " in " + days
}
