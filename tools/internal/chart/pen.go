package chart

import (
	"iter"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A pen draws in the page's coordinates.
type pen interface {
	line(c colour, width vg.Length, from, to vg.Point)
	dottedLine(c colour, from, to vg.Point)
	box(c colour, from, to vg.Point)
	dot(c colour, radius vg.Length, at vg.Point)
	write(w words)
	// mark calls draw for the shapes of one value.
	mark(h tooltip, draw func())
}

// A tooltip is what a mark tells whoever points at it.
type tooltip struct {
	text   string
	member string // the name of its bar, or else of its series
}

// An alignment is the share of a line's width that lies left of its place.
type alignment vg.Length

const left, centre, right alignment = 0, 0.5, 1

// words are a text at a place, which is at half its height.
type words struct {
	text   string
	style  style
	colour colour
	at     vg.Point
	align  alignment
	angle  float64
}

// lines yields each line with how far its baseline lies below the place.
func (w words) lines() iter.Seq2[string, vg.Length] {
	const halfCapital = 0.35 // of the font's size
	return func(yield func(string, vg.Length) bool) {
		baseline := w.style.size*halfCapital - (w.style.height(w.text)-w.style.lineHeight())/2
		for line := range strings.SplitSeq(w.text, "\n") {
			if !yield(line, baseline) {
				return
			}
			baseline += w.style.lineHeight()
		}
	}
}
