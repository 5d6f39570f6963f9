package chart

import (
	"bytes"
	"image/png"
	"testing"
)

func TestAPictureGivesUpShadesBeforePixels(t *testing.T) {
	p := mustCompose(t, result("region,revenue", "North,68572", "South,35210"), Spec{})
	encode := func(limit int) (length, width int) {
		encoded, err := p.encode(limit)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(encoded))
		if err != nil || len(encoded) > limit {
			t.Fatalf("%d bytes under a limit of %d: %v", len(encoded), limit, err)
		}
		return len(encoded), picture.Bounds().Dx()
	}
	length, fullWidth := encode(maxBytes)
	length, width := encode(length - 1)
	if width != fullWidth {
		t.Errorf("with fewer shades the width is %d, want %d", width, fullWidth)
	}
	if _, width := encode(length * 2 / 3); width >= fullWidth {
		t.Errorf("the width stayed %d", width)
	}
}
