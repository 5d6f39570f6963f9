package chart

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/mattn/go-runewidth"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A style is a typeface at a size.
type style struct {
	size vg.Length
	bold bool
}

var (
	regular = typeface(liberationsansregular.TTF)
	bold    = typeface(liberationsansbold.TTF)

	huge   = style{size: 44, bold: true}
	large  = style{size: 17, bold: true}
	medium = style{size: 12}
	small  = style{size: 11}
	tiny   = style{size: 10}
)

// typeface parses a font when it is first used, to keep that out of the server's start.
func typeface(ttf []byte) func() *opentype.Font {
	return sync.OnceValue(func() *opentype.Font {
		parsed, err := opentype.Parse(ttf)
		if err != nil {
			panic(err) // the font is part of the program
		}
		return parsed
	})
}

func (s style) face() *font.Face {
	typeface := regular
	if s.bold {
		typeface = bold
	}
	return &font.Face{Font: font.Font{Size: s.size}, Face: typeface()}
}

func (s style) lineHeight() vg.Length { return s.size * 1.25 }

func inFont(r rune) bool {
	glyph, _ := regular().GlyphIndex(nil, r)
	return glyph != 0
}

// columnsTaken says how wide a character is: 2 if it is square, as in Japanese, and 0 if it joins the one before.
var columnsTaken = (&runewidth.Condition{}).RuneWidth

// width returns that of the widest line. It allows ample room for the characters that a browser takes from other fonts.
func (s style) width(text string) vg.Length {
	var widest vg.Length
	for line := range strings.Lines(text) {
		var others vg.Length
		known := strings.Map(func(r rune) rune {
			if r < utf8.RuneSelf || inFont(r) {
				return r
			}
			others += s.size * min(0.7*vg.Length(columnsTaken(r)), 1.05)
			return -1
		}, strings.TrimSuffix(line, "\n"))
		widest = max(widest, s.face().Width(known)+others)
	}
	return widest
}

func (s style) height(text string) vg.Length {
	return s.lineHeight() * vg.Length(strings.Count(text, "\n")+1)
}

// wrap breaks text between words. A word that is too wide gets a line of its own.
func (s style) wrap(text string, width vg.Length) string {
	var b strings.Builder
	var used vg.Length
	for word := range strings.FieldsSeq(text) {
		gap := " "
		for _, piece := range unbreakable(word) {
			needed := s.width(piece)
			switch {
			case b.Len() == 0:
			case used+s.width(gap)+needed <= width:
				b.WriteString(gap)
				used += s.width(gap)
			default:
				b.WriteByte('\n')
				used = 0
			}
			b.WriteString(piece)
			used, gap = used+needed, ""
		}
	}
	return b.String()
}

// unbreakable splits a word before each square character, since scripts that have those put no spaces between words.
func unbreakable(word string) (pieces []string) {
	start := 0
	for i, r := range word {
		if i > 0 && columnsTaken(r) == 2 && unicode.IsLetter(r) {
			pieces, start = append(pieces, word[start:i]), i
		}
	}
	return append(pieces, word[start:])
}

// shorten takes the middle out of a text of over n characters, since names often differ only at the end.
func shorten(text string, n int) string {
	runes := []rune(text)
	if len(runes) <= n {
		return text
	}
	tail := (n - 1) / 3
	return string(runes[:n-1-tail]) + "…" + string(runes[len(runes)-tail:])
}

// lettering prepares users' text for drawing, and records what it had to replace or shorten.
type lettering struct {
	anyScript  bool     // a browser draws the text
	unreadable []string // texts with characters that cannot be drawn
	shortened  bool
}

// clean returns text as one line of characters that can be drawn.
func (l *lettering) clean(text string) string {
	const mostCharacters = 300
	text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
	if short := shorten(text, mostCharacters); short != text {
		text, l.shortened = short, true
	}
	return strings.Map(func(r rune) rune {
		if l.anyScript && !unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return r
		}
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		// The font has Hebrew, but the canvas would draw it backwards.
		if inFont(r) && unicode.IsGraphic(r) && !unicode.Is(unicode.Hebrew, r) {
			return r
		}
		if !slices.Contains(l.unreadable, text) {
			l.unreadable = append(l.unreadable, text)
		}
		return '□'
	}, text)
}

// fit returns a clean text on at most that many lines of that width, shortened if need be.
// It allows a point for the kerning around spaces, which wrap does not count.
func (l *lettering) fit(s style, text string, width vg.Length, lines int) string {
	fitted := s.wrap(text, width)
	for n := len([]rune(text)); n > 1 && (strings.Count(fitted, "\n") >= lines || s.width(fitted) > width+1); {
		n = n * 9 / 10
		fitted, l.shortened = s.wrap(shorten(text, n), width), true
	}
	return fitted
}

func (l *lettering) notices() []string {
	const mostNamed = 12
	var notices []string
	if len(l.unreadable) > 0 {
		var named []string
		for _, text := range l.unreadable[:min(len(l.unreadable), mostNamed)] {
			named = append(named, fmt.Sprintf("%.40q", text))
		}
		if len(named) < len(l.unreadable) {
			named = append(named, "and more")
		}
		notices = append(notices, fmt.Sprintf("The chart's font has only Latin, Greek and Cyrillic letters, "+
			"so it shows boxes in %s: %s. Give these other names in the SQL.",
			count(len(l.unreadable), "label"), strings.Join(named, ", ")))
	}
	if l.shortened {
		notices = append(notices,
			"Text that was too long for the chart has … in place of its middle. Give it shorter names in the SQL.")
	}
	return notices
}
