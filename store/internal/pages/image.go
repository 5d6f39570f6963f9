package pages

import (
	"io"
	"slices"
)

// lockPage is the number of the page at 1 GiB, which SQLite keeps for file locks and never reads.
const lockPage = 1<<30/pageSize + 1

// fanOut is how many children an interior page is given at most. A cell takes
// a pointer of 2 bytes, a page number of 4 and a row id of up to 8.
const fanOut = (pageSize - interiorHeader) / 14

// An Entry is a table with what SQLite's schema says of it.
type Entry struct {
	Name  string
	SQL   string // its CREATE TABLE statement
	Table *Table

	Indexes []IndexEntry
}

// An IndexEntry is an index with what SQLite's schema says of it.
type IndexEntry struct {
	Name  string
	SQL   string // its CREATE INDEX statement
	Index *Index
}

// An Image is a database file that exists only as references to tables' pages.
// It never changes and is safe for concurrent use.
type Image struct {
	pages    []placed // page n is pages[n-1]
	lockPage uint32
}

// placed is a page at its place in an image: content, and the page numbers to write into it.
type placed struct {
	offset  int // where the content starts in the page
	content []byte
	links   []link
}

type link struct {
	at   int
	page uint32
}

// child is a b-tree page with the greatest row id beneath it.
type child struct {
	page uint32
	last int64
}

// NewImage lays out the tables as one database. No row is copied.
func NewImage(entries []Entry) *Image { return newImage(entries, lockPage) }

func newImage(entries []Entry, lockPage uint32) *Image {
	image := &Image{pages: make([]placed, 1), lockPage: lockPage}
	schema := NewWriter(0)
	for _, e := range entries {
		describe := func(kind, name string, root uint32, sql string) {
			schema.Text([]byte(kind))
			schema.Text([]byte(name))
			schema.Text([]byte(e.Name))
			schema.Int(int64(root))
			schema.Text([]byte(sql))
			schema.EndRow()
		}
		describe("table", e.Name, image.addTable(e.Table), e.SQL)
		for _, index := range e.Indexes {
			describe("index", index.Name, image.addIndex(index.Index), index.SQL)
		}
	}

	// Page 1 is the schema's root, but the file header takes some of its room.
	// So it holds no cell and only points to the real root, as SQLite allows there.
	root := newTreePage(new(page), leafPage)
	if len(entries) > 0 {
		root = interior([]child{{page: image.addTable(Join(schema))}})
	}
	image.pages[0].content = append(fileHeader(len(image.pages)), root[:interiorHeader]...)
	return image
}

func fileHeader(pages int) []byte {
	h := make([]byte, 100)
	copy(h, "SQLite format 3\x00")
	bigEndian.PutUint16(h[16:], pageSize)
	copy(h[18:], []byte{1, 1, 0, 64, 32, 32}) // no WAL, no reserved bytes, the fixed payload fractions
	bigEndian.PutUint32(h[24:], 1)            // change counter
	bigEndian.PutUint32(h[28:], uint32(pages))
	bigEndian.PutUint32(h[40:], 1) // schema cookie
	bigEndian.PutUint32(h[44:], 4) // schema format
	bigEndian.PutUint32(h[56:], 1) // UTF-8
	bigEndian.PutUint32(h[92:], 1) // the change counter for which the page count holds
	return h
}

// add gives p the next page number and returns it.
func (im *Image) add(p placed) uint32 {
	if uint32(len(im.pages))+1 == im.lockPage {
		im.pages = append(im.pages, placed{})
	}
	im.pages = append(im.pages, p)
	return uint32(len(im.pages))
}

// addTable places a table's b-tree and returns its root page.
func (im *Image) addTable(t *Table) uint32 {
	if t.rows == 0 {
		return im.add(placed{content: newTreePage(new(page), leafPage)[:leafHeader]})
	}
	im.pages = slices.Grow(im.pages, len(t.leaves))
	level := make([]child, len(t.leaves))
	for i, l := range t.leaves {
		p := placed{content: l.page[:]}
		for _, s := range l.spills {
			p.links = append(p.links, link{s.link, im.addOverflow(s.rest)})
		}
		level[i] = child{im.add(p), l.first + int64(cellCount(l.page))}
	}
	for len(level) > 1 {
		// Children are shared out evenly, because a page with only one is not valid.
		parents := make([]child, (len(level)+fanOut-1)/fanOut)
		for i := range parents {
			children := level[i*len(level)/len(parents) : (i+1)*len(level)/len(parents)]
			parents[i] = child{im.add(placed{content: interior(children)[:]}), children[len(children)-1].last}
		}
		level = parents
	}
	return level[0].page
}

// addOverflow places a chain of overflow pages, last first, and returns its head.
func (im *Image) addOverflow(rest []byte) uint32 {
	var next uint32
	for start := (len(rest) - 1) / overflowRoom * overflowRoom; start >= 0; start -= overflowRoom {
		next = im.add(placed{offset: 4, content: rest[start:], links: []link{{0, next}}})
		rest = rest[:start]
	}
	return next
}

func interior(children []child) *page {
	p := newTreePage(new(page), interiorPage)
	for _, c := range children[:len(children)-1] {
		cell := appendVarint(bigEndian.AppendUint32(nil, c.page), int(c.last))
		copy(p[addCell(p, interiorHeader, len(cell)):], cell)
	}
	bigEndian.PutUint32(p[8:], children[len(children)-1].page)
	return p
}

// Size returns the length of the file in bytes.
func (im *Image) Size() int64 { return int64(len(im.pages)) * pageSize }

// ReadAt implements io.ReaderAt.
func (im *Image) ReadAt(b []byte, offset int64) (int, error) {
	for n := 0; n < len(b); {
		at := offset + int64(n)
		if at >= im.Size() {
			return n, io.EOF
		}
		p := &im.pages[at/pageSize]
		if at%pageSize == 0 && len(b)-n >= pageSize {
			p.render((*page)(b[n:]))
			n += pageSize
		} else {
			var whole page
			p.render(&whole)
			n += copy(b[n:], whole[at%pageSize:])
		}
	}
	return len(b), nil
}

func (p *placed) render(out *page) {
	clear(out[p.offset+copy(out[p.offset:], p.content):])
	for _, l := range p.links {
		bigEndian.PutUint32(out[l.at:], l.page)
	}
}
