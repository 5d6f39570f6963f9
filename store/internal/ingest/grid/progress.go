package grid

import "io"

// A Progress follows the reader of a format that is read whole, before any of its rows is surveyed.
// It is for one goroutine. The zero Progress tells nobody.
type Progress struct {
	// Tell is given the share of the reading that is done, whenever that has grown by a thousandth.
	Tell func(share float64)

	done, total, told int64
}

// Expect sets how much work there is, in any unit.
func (p *Progress) Expect(total int64) { p.total = total }

// Add counts work that was done.
func (p *Progress) Add(work int64) {
	p.done = min(p.done+work, p.total)
	if p.Tell != nil && p.done-p.told > p.total/1000 {
		p.told = p.done
		p.Tell(float64(p.done) / float64(p.total))
	}
}

// Reader returns a reader that counts each byte of r as work.
func (p *Progress) Reader(r io.Reader) io.Reader { return progressReader{p, r} }

type progressReader struct {
	progress *Progress
	source   io.Reader
}

func (r progressReader) Read(p []byte) (int, error) {
	const most = 1 << 20 // so that the count is not far ahead of the work
	n, err := r.source.Read(p[:min(len(p), most)])
	r.progress.Add(int64(n))
	return n, err
}
