package pages

import "reckon/store/table"

// maxIndexLocal is the longest record that lies whole in a page of an index.
const maxIndexLocal = (pageSize-12)*64/255 - 23

// An Index is the entries of one index, in leaf pages. It never changes, so any number of images can share it.
type Index struct {
	leaves   level
	Entries  int64
	Distinct int64 // keys among them
}

// A level is the pages at one depth of an index. Unlike in a table, the entry between two pages is not in
// either of them, but only in a level above.
type level struct {
	pages   []*page
	between [][]byte // cells, as a leaf holds them
}

// An IndexWriter packs the entries of an index.
type IndexWriter struct {
	index   Index
	record  Writer
	lastKey table.Value
	// waiting is the latest cell, which must not be the last of all if it goes between two leaves.
	waiting, cell []byte
}

// NewIndexWriter returns a writer with no entries.
func NewIndexWriter() *IndexWriter {
	return &IndexWriter{index: Index{leaves: level{pages: []*page{newTreePage(new(page), indexLeaf)}}}}
}

// Size returns the bytes that the entries so far take.
func (w *IndexWriter) Size() int { return len(w.index.leaves.pages) * pageSize }

// Add appends the entry of a row, counting from 1.
// Entries must come in the order of their keys, and then of their rows.
// It reports false for a key that is too long.
func (w *IndexWriter) Add(key table.Value, row int64) bool {
	r := &w.record
	r.serials, r.values = r.serials[:0], r.values[:0]
	r.Value(key)
	r.Int(row)
	size := 1 + len(r.serials) + len(r.values)
	if size > maxIndexLocal {
		return false
	}
	w.cell = append(append(append(appendVarint(w.cell[:0], size), byte(1+len(r.serials))), r.serials...), r.values...)
	if w.index.Entries > 0 {
		w.index.leaves.add(w.waiting, nil, false)
	}
	if w.index.Entries == 0 || key != w.lastKey {
		w.index.Distinct++
	}
	w.index.Entries++
	w.waiting, w.cell, w.lastKey = w.cell, w.waiting, key
	return true
}

// Index returns the finished index. Add no entry afterwards.
func (w *IndexWriter) Index() *Index {
	if w.index.Entries > 0 {
		w.index.leaves.add(w.waiting, nil, true)
	}
	return &w.index
}

// add appends a cell to the level. child is the number of the page before it, as four bytes, or nil in a leaf.
// A page counts as full while it still has room for any one cell, so the
// last cell of all never needs a page of its own.
func (l *level) add(cell, child []byte, isLast bool) {
	const reserve = maxIndexLocal + 16
	p, header := l.pages[len(l.pages)-1], leafHeader+len(child)
	free := int(bigEndian.Uint16(p[5:])) - header - 2*cellCount(p)
	if isLast || free-len(cell) >= reserve {
		at := addCell(p, header, len(child)+len(cell))
		copy(p[at+copy(p[at:], child):], cell)
		return
	}
	copy(p[leafHeader:], child) // it becomes the page's last child
	l.between = append(l.between, append([]byte(nil), cell...))
	l.pages = append(l.pages, newTreePage(new(page), p[0]))
}

// addIndex places an index's b-tree and returns its root page.
func (im *Image) addIndex(index *Index) uint32 {
	below := index.leaves
	for len(below.pages) > 1 {
		above := level{pages: []*page{newTreePage(new(page), indexInterior)}}
		for i, p := range below.pages {
			child := bigEndian.AppendUint32(nil, im.add(placed{content: p[:]}))
			if i < len(below.between) {
				above.add(below.between[i], child, i == len(below.between)-1)
			} else {
				copy(above.pages[len(above.pages)-1][leafHeader:], child)
			}
		}
		below = above
	}
	return im.add(placed{content: below.pages[0][:]})
}
