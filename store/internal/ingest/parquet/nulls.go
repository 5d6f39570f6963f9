package parquet

import (
	"bytes"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
)

// A nullPage is a page that has levels and not a byte of values, as some writers store NULLs.
// It is kept from the library, whose codecs and encodings expect at least a header.
type nullPage struct {
	column *parquet.Column
	count  int
	packed [2]runs // its repetition and definition levels; a column may have neither
}

// perNullPage is about the bytes that one takes besides its levels.
const perNullPage = 128

// newNullPage copies the levels of a page that was measured.
func newNullPage(p page, column *parquet.Column) nullPage {
	n := nullPage{column: column, count: int(p.count)}
	for i, levels := range p.levels {
		n.packed[i] = runs{bytes.Clone(levels.data), levels.width}
	}
	return n
}

// values returns a reader of the page's NULLs. It fails if the levels promise a value.
func (n nullPage) values() (parquet.ValueReader, error) {
	var levels [2][]byte
	for i, packed := range n.packed {
		levels[i] = make([]byte, n.count)
		if packed.width == 0 {
			continue
		}
		var err error
		levels[i], err = (&rle.Encoding{BitWidth: packed.width}).DecodeLevels(levels[i], packed.data)
		if err != nil || len(levels[i]) < n.count {
			return nil, errDamaged
		}
	}
	done := 0
	return parquet.ValueReaderFunc(func(values []parquet.Value) (int, error) {
		size := min(len(values), n.count-done)
		for i := range size {
			repetition, definition := int(levels[0][done+i]), int(levels[1][done+i])
			if definition >= n.column.MaxDefinitionLevel() {
				return 0, errDamaged
			}
			values[i] = parquet.NullValue().Level(repetition, definition, n.column.Index())
		}
		done += size
		if done == n.count {
			return size, io.EOF
		}
		return size, nil
	}), nil
}

// A shiftedReader holds bytes that stand for those of the file from some offset on.
type shiftedReader struct {
	data  *bytes.Reader
	start int64
}

func (r *shiftedReader) ReadAt(p []byte, offset int64) (int, error) {
	return r.data.ReadAt(p, offset-r.start)
}
