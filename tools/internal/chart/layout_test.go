package chart

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"

	"reckon/store/table"
)

// A proof is a canvas that keeps the corners of each line of text.
type proof struct {
	recorder.Canvas
	origin vg.Point
	angle  float64
	texts  []string
	boxes  [][4]vg.Point
}

func (p *proof) Translate(to vg.Point) { p.origin = to }
func (p *proof) Rotate(angle float64)  { p.angle = angle }

func (p *proof) FillString(face font.Face, at vg.Point, text string) {
	if text == "" {
		return
	}
	sin, cos := math.Sincos(p.angle)
	width, top, bottom := face.Width(text), face.Font.Size*0.75, face.Font.Size*-0.2
	box := [4]vg.Point{{Y: bottom}, {X: width, Y: bottom}, {X: width, Y: top}, {Y: top}}
	for i, corner := range box {
		corner = corner.Add(at)
		box[i] = p.origin.Add(vg.Point{
			X: corner.Dot(vg.Point{X: vg.Length(cos), Y: vg.Length(-sin)}),
			Y: corner.Dot(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}),
		})
	}
	p.texts, p.boxes = append(p.texts, text), append(p.boxes, box)
}

// apart reports whether an edge of a has all of b on its outer side.
func apart(a, b [4]vg.Point) bool {
	for i, corner := range a {
		outward := corner.Sub(a[(i+3)%4])
		if !slices.ContainsFunc(b[:], func(p vg.Point) bool { return p.Sub(corner).Dot(outward) < 0 }) {
			return true
		}
	}
	return false
}

// proofread paints a page, checks that every text is on it and clear of the others, and returns the texts.
func proofread(t *testing.T, p *page) []string {
	t.Helper()
	var canvas proof
	p.paint(canvasPen{&canvas, p.height})
	for i, box := range canvas.boxes {
		for _, corner := range box {
			if inside := corner.X >= 0 && corner.X <= p.width && corner.Y >= 0 && corner.Y <= p.height; !inside {
				t.Fatalf("%q leaves the page at %v", canvas.texts[i], corner)
			}
		}
		for j, other := range canvas.boxes[:i] {
			if !apart(box, other) && !apart(other, box) {
				t.Fatalf("%q overlaps %q", canvas.texts[i], canvas.texts[j])
			}
		}
	}
	return canvas.texts
}

func TestGallery(t *testing.T) {
	for _, e := range gallery(t) {
		t.Run(e.name, func(t *testing.T) {
			texts := proofread(t, mustCompose(t, e.result, e.spec))
			if cut := slices.Contains(texts, "Incomplete: the result was cut after row 200."); cut != e.result.Truncated {
				t.Errorf("the picture says it is cut: %v", cut)
			}
			narrow, err := compose(e.result, e.spec, inlineFrame(360))
			if err != nil {
				t.Fatal(err)
			}
			proofread(t, narrow)
			if *pictures != "" {
				if err := os.WriteFile(filepath.Join(*pictures, e.name+".png"), mustDraw(t, e.result, e.spec).PNG, 0o666); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func TestEveryNameIsDrawn(t *testing.T) {
	for _, kind := range []Kind{Bar, Line, Scatter} {
		for _, r := range []*table.Result{
			generate("a,n", 3, func(i int) string { return fmt.Sprintf("name%d,1", i) }),
			generate("a,n", 200, func(i int) string { return fmt.Sprintf("name%d,1", i) }),
			generate("a,n", 24, func(i int) string { return fmt.Sprintf("%d-%02d,1", 2025+i/12, 1+i%12) }),
		} {
			texts := proofread(t, mustCompose(t, r, Spec{Kind: kind}))
			for _, row := range r.Rows {
				if !slices.Contains(texts, row[0].String()) {
					t.Fatalf("%s of %d rows lacks %s", kind, len(r.Rows), row[0])
				}
			}
		}
	}
}

// randomColumn returns a name and a source of cells of one sort.
func randomColumn(r *rand.Rand) (string, func(row int) string) {
	size := math.Pow(10, []float64{-320, -9, -3, 0, 1, 3, 6, 9, 14, 18, 299, 308}[r.IntN(12)])
	offset := []float64{0, -0.5, -1, 1e3, 1e12}[r.IntN(5)]
	kinds, length := 1+r.IntN(30), 1+r.IntN(12)
	switch r.IntN(7) {
	case 0:
		return "name", func(int) string { return strings.Repeat("Wide word ", r.IntN(length)) + fmt.Sprint("#", r.IntN(kinds)) }
	case 1:
		return "group", func(row int) string { return fmt.Sprint("g", row%length) }
	case 2:
		layout, step := []string{time.DateTime, time.DateOnly, "2006-01", "2006"}[r.IntN(4)], int64(1)<<r.IntN(29)
		return "when", func(row int) string { return time.Unix(int64(row+r.IntN(2))*step, 0).UTC().Format(layout) }
	case 3:
		first := int64(1) << r.IntN(62)
		return "order_id", func(row int) string { return fmt.Sprint(first + int64(row)) }
	case 4:
		return "step", func(row int) string { return fmt.Sprint((float64(row) + offset) * size) }
	}
	return "amount", func(int) string { return fmt.Sprint((r.Float64() + offset) * size) }
}

func TestAnyResultIsLaidOutOrRefused(t *testing.T) {
	const rounds = 600
	drawn := 0
	for seed := range uint64(rounds) {
		r := rand.New(rand.NewPCG(seed, 0))
		names, sources := make([]string, 1+r.IntN(4)), []func(int) string{}
		for i := range names {
			name, source := randomColumn(r)
			names[i], sources = name, append(sources, source)
		}
		nulls := r.IntN(2)
		rows := generate(strings.Join(names, ","), []int{0, 1, 2, 3, 7, 15, 40}[r.IntN(7)], func(row int) string {
			cells := make([]string, len(sources))
			for i, source := range sources {
				if r.IntN(10) >= nulls {
					cells[i] = source(row)
				}
			}
			return strings.Join(cells, ",")
		})
		in := []frame{pictureFrame, inlineFrame(360), inlineFrame(720)}[r.IntN(3)]
		if p, err := compose(rows, Spec{Kind: Kind(kinds[r.IntN(len(kinds))])}, in); err == nil {
			drawn++
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { proofread(t, p) })
		}
	}
	if drawn < rounds/2 {
		t.Errorf("only %d of %d results were drawn", drawn, rounds)
	}
}
