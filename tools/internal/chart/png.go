package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"

	"gonum.org/v1/plot/vg/vgimg"
)

// A picture has two pixels to a point, and fewer when it would be longer than usualPixels.
const (
	usualPixels    = 4000
	minDPI, maxDPI = 90, 144
)

// maxBytes bounds a picture. In base 64 and beside the longest text, it is under Claude Desktop's 1 MiB for a result.
const maxBytes = 640 << 10

// encode returns the page as a PNG of at most limit bytes. It gives up shades first, and then resolution.
func (p *page) encode(limit int) ([]byte, error) {
	dpi := min(max(int(72*usualPixels/max(p.width, p.height)), minDPI), maxDPI)
	for {
		canvas := vgimg.NewWith(vgimg.UseWH(p.width, p.height), vgimg.UseDPI(dpi))
		p.paint(canvasPen{canvas, p.height})
		var out bytes.Buffer
		err := png.Encode(&out, canvas.Image())
		if err == nil && out.Len() > limit {
			out.Reset()
			err = png.Encode(&out, withFewerShades(canvas.Image()))
		}
		if err != nil || out.Len() <= limit {
			return out.Bytes(), err
		}
		// The bytes grow about as the area does. Aim a little low, since each try takes time.
		dpi = int(0.9 * float64(dpi) * math.Sqrt(float64(limit)/float64(out.Len())))
	}
}

// withFewerShades rounds each of red, green and blue to one of 16 levels.
// Where that leaves at most 256 colours, as it does for text and bars, the result has a palette.
func withFewerShades(full image.Image) image.Image {
	round := func(level uint32) uint8 { return uint8((level>>8 + 8) / 17 * 17) }
	bounds := full.Bounds()
	rounded, paletted := image.NewRGBA(bounds), image.NewPaletted(bounds, nil)
	indexes := map[color.RGBA]uint8{}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			r, g, b, _ := full.At(x, y).RGBA()
			c := color.RGBA{R: round(r), G: round(g), B: round(b), A: 255}
			index, known := indexes[c]
			if !known {
				index = uint8(len(indexes))
				indexes[c], paletted.Palette = index, append(paletted.Palette, c)
			}
			rounded.SetRGBA(x, y, c)
			paletted.SetColorIndex(x, y, index)
		}
	}
	if len(indexes) > 256 {
		return rounded
	}
	return paletted
}
