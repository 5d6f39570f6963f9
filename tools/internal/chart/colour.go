package chart

import (
	"image/color"
	"strconv"
)

// A colour is for a white page. A web page can change it through the CSS variable of its name.
type colour struct {
	color.NRGBA
	name string
}

var (
	ink, faintInk, noteInk = rgb("ink", 0x1f2933), rgb("faint", 0x5c6773), rgb("note", 0xa8430f)
	gridInk, axisInk       = rgb("grid", 0xe6e9ed), rgb("axis", 0x8b96a2)
	goodInk, badInk        = rgb("good", 0x1d7a55), rgb("bad", 0xc0394b)
	paper, white           = rgb("paper", 0xffffff), rgb("white", 0xffffff)
	black                  = rgb("black", 0x1f2933)

	// Neighbours differ in lightness as well as hue, and the second ten are other shades of the first.
	palette = seriesColours(
		0x2b6cb0, 0xf0953a, 0x2f9e8f, 0xc8455a, 0x8f78cf, 0xd9bc2b, 0x62b8e6, 0x8a5a3c, 0xe88fbf, 0x6b7785,
		0x14305c, 0xf7c99b, 0x1b5e3a, 0xf2a0a0, 0x522d8c, 0x85801a, 0xb3dcf2, 0x8fd17a, 0xb5278f, 0xbcc3cb,
	)
)

func rgb(name string, hex uint32) colour {
	return colour{color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}, name}
}

func seriesColours(hexes ...uint32) (colours []colour) {
	for i, hex := range hexes {
		colours = append(colours, rgb("series-"+strconv.Itoa(i+1), hex))
	}
	return colours
}

// faded returns the colour with that share of its opacity.
func (c colour) faded(share float64) colour {
	c.A = uint8(share * 0xff)
	return c
}

// textColour returns the colour for text that stands on this one.
func (c colour) textColour() colour {
	const half = 0xff * 0.55
	switch {
	case float64(c.A) < 0xff*0.7:
		return ink
	case 0.3*float64(c.R)+0.59*float64(c.G)+0.11*float64(c.B) > half:
		return black
	}
	return white
}
