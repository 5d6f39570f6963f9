package chart

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// A style is a typeface at a size.
type style struct {
	typeface func() *opentype.Font
	size     vg.Length
}

var (
	regular = typeface(liberationsansregular.TTF)

	large  = style{typeface(liberationsansbold.TTF), 17}
	medium = style{regular, 12}
	small  = style{regular, 11}
	tiny   = style{regular, 10}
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
	return &font.Face{Font: font.Font{Size: s.size}, Face: s.typeface()}
}

func (s style) lineHeight() vg.Length { return s.size * 1.25 }

// width returns that of the widest line.
func (s style) width(text string) vg.Length {
	var widest vg.Length
	for line := range strings.Lines(text) {
		widest = max(widest, s.face().Width(strings.TrimSuffix(line, "\n")))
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
	space := s.width(" ")
	for word := range strings.FieldsSeq(text) {
		needed := s.width(word)
		switch {
		case b.Len() == 0:
		case used+space+needed <= width:
			b.WriteByte(' ')
			used += space
		default:
			b.WriteByte('\n')
			used = 0
		}
		b.WriteString(word)
		used += needed
	}
	return b.String()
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

// lettering makes users' text fit to draw, and remembers what that cost.
type lettering struct {
	unreadable []string // texts with characters that cannot be drawn
	shortened  bool
}

// clean returns text as one line of characters that the font has.
func (l *lettering) clean(text string) string {
	const mostCharacters = 300
	text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
	if short := shorten(text, mostCharacters); short != text {
		text, l.shortened = short, true
	}
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		// The font has Hebrew, but the canvas would draw it backwards.
		if glyph, _ := regular().GlyphIndex(nil, r); glyph != 0 && unicode.IsGraphic(r) && !unicode.Is(unicode.Hebrew, r) {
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
		notices = append(notices, fmt.Sprintf("The chart's font has only Latin, Greek and Cyrillic letters, so it shows boxes in %s: %s. "+
			"Give these other names in the SQL.", count(len(l.unreadable), "label"), strings.Join(named, ", ")))
	}
	if l.shortened {
		notices = append(notices, "Text that was too long for the chart has … in place of its middle. Give it shorter names in the SQL.")
	}
	return notices
}
