package parquet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"reckon/store/internal/ingest/grid"
)

// perValue is the most bytes that a decoded value takes with its levels, apart from any text.
const perValue = 16

// A pageMeter works out what the pages of a file unpack to, and fails on one that holds more than its header says.
type pageMeter struct {
	ctx    context.Context
	data   *io.SectionReader
	budget *grid.Budget
	buffer []byte
}

// A measuredChunk is what reading one column of a row group takes.
type measuredChunk struct {
	size      int64            // the bytes at a time: its largest page, its dictionary and the two below
	nullPages map[int]nullPage // by their place among the pages of data
	others    *shiftedReader   // a copy of the chunk without those, or nil if it has none
}

// measureGroup measures a row group that begins at a line, and counts it against the budget.
func (m *pageMeter) measureGroup(group *format.RowGroup, columns []*parquet.Column, line int) ([]measuredChunk, error) {
	chunks := make([]measuredChunk, len(columns))
	for i, column := range columns {
		chunk := &group.Columns[i].MetaData
		if (chunk.NumValues-1)/maxValues >= group.NumRows {
			return nil, grid.TooLong(line)
		}
		if err := checkChunk(&group.Columns[i]); err != nil {
			return nil, err
		}
		if err := m.measureChunk(chunk, column, &chunks[i]); err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

func (m *pageMeter) measureChunk(chunk *format.ColumnMetaData, column *parquet.Column, into *measuredChunk) error {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	rest, err := readRange(m.data, start, chunk.TotalCompressedSize)
	if err != nil {
		return err
	}
	into.nullPages = map[int]nullPage{}
	others := rest[:0] // overwrites only pages that were measured
	var largest int64
	for dataPages := 0; len(rest) > 0; {
		whole := rest
		var header format.PageHeader
		rest, _, err = decode(rest, &header)
		if err != nil || header.CompressedPageSize < 0 || int(header.CompressedPageSize) > len(rest) {
			return errDamaged
		}
		p, size, err := m.measurePage(&header, rest[:header.CompressedPageSize], column, chunk.NumValues)
		if err := cmp.Or(err, m.ctx.Err(), m.budget.Working.Check(into.size)); err != nil {
			return err
		}
		rest = rest[header.CompressedPageSize:]
		if header.Type != format.DictionaryPage && len(p.values) == 0 {
			into.nullPages[dataPages] = newNullPage(p, column)
			into.size += perNullPage + int64(header.UncompressedPageSize)
		} else {
			others = append(others, whole[:len(whole)-len(rest)]...)
		}
		if header.Type == format.DictionaryPage {
			into.size += size
		} else {
			largest, dataPages = max(largest, size), dataPages+1
		}
	}
	into.size += largest
	if len(into.nullPages) > 0 {
		into.others = &shiftedReader{bytes.NewReader(others), start}
		into.size += chunk.TotalCompressedSize
	}
	return nil
}

// measurePage returns a page, and the bytes that it takes once it is decoded.
// most is the number of values in its whole column.
func (m *pageMeter) measurePage(
	h *format.PageHeader, body []byte, column *parquet.Column, most int64,
) (page, int64, error) {
	var p page
	size := int64(h.UncompressedPageSize)
	if size < 0 {
		return p, 0, errDamaged
	}
	if err := m.budget.Unpacked.Spend(size); err != nil {
		return p, 0, err
	}
	var err error
	switch h.Type {
	case format.DictionaryPage:
		// A dictionary is stored plainly, so each of its values takes at least one bit.
		p, err = m.dictionary(&h.DictionaryPageHeader.V, body, column, int(size))
		most = 8 * int64(len(p.values))
	case format.DataPage:
		p, err = m.splitV1(&h.DataPageHeader.V, body, column, int(size))
	case format.DataPageV2:
		p, err = m.splitV2(&h.DataPageHeaderV2.V, body, column, int(size))
	default:
		err = errDamaged
	}
	if _, isSound := errors.AsType[unsupportedError](err); isSound {
		return p, 0, err
	}
	kind := column.Type().Kind()
	if err != nil || p.count < 0 || p.count > most+1 || p.encoding == format.RLE && kind != parquet.Boolean {
		return p, 0, errDamaged
	}
	if err := checkEncoding(p.encoding, valueEncodings...); err != nil {
		return p, 0, err
	}
	width := int64(perValue)
	if kind == parquet.FixedLenByteArray {
		width += int64(max(0, column.Type().Length()))
	}
	if err := m.budget.Working.Check(p.count * width); err != nil {
		return p, 0, err
	}
	repeated, ok := p.measure()
	if !ok {
		return p, 0, errDamaged
	}
	return p, size + repeated + p.count*width, nil
}

func (m *pageMeter) dictionary(
	h *format.DictionaryPageHeader, body []byte, column *parquet.Column, size int,
) (page, error) {
	if h.Encoding != format.Plain && h.Encoding != oldDictionary {
		return page{}, errDamaged
	}
	values, err := m.unpack(body, column, size)
	return page{count: int64(h.NumValues), encoding: format.Plain, values: values}, err
}

func (m *pageMeter) splitV1(h *format.DataPageHeader, body []byte, column *parquet.Column, size int) (page, error) {
	p := page{count: int64(h.NumValues), encoding: h.Encoding}
	body, err := m.unpack(body, column, size)
	if err != nil {
		return p, err
	}
	encodings := []format.Encoding{h.RepetitionLevelEncoding, h.DefinitionLevelEncoding}
	for i, width := range levelWidths(column) {
		if width == 0 {
			continue
		}
		if err := checkEncoding(encodings[i], format.RLE); err != nil {
			return p, err
		}
		levels, rest, ok := cutSized(body)
		if !ok {
			return p, errDamaged
		}
		p.levels[i], body = runs{levels, width}, rest
	}
	p.values = body
	return p, nil
}

func (m *pageMeter) splitV2(h *format.DataPageHeaderV2, body []byte, column *parquet.Column, size int) (page, error) {
	p := page{count: int64(h.NumValues), encoding: h.Encoding}
	lengths := []int32{h.RepetitionLevelsByteLength, h.DefinitionLevelsByteLength}
	for i, width := range levelWidths(column) {
		if lengths[i] < 0 || int(lengths[i]) > len(body) {
			return p, errDamaged
		}
		if width > 0 {
			p.levels[i] = runs{body[:lengths[i]], width}
		}
		body = body[lengths[i]:]
	}
	p.values = body
	var err error
	if !h.IsCompressed.Valid || h.IsCompressed.V {
		p.values, err = m.unpack(body, column, size)
	}
	return p, err
}

// levelWidths returns the bits in a column's repetition and definition levels.
func levelWidths(column *parquet.Column) []int {
	return []int{bits.Len(uint(column.MaxRepetitionLevel())), bits.Len(uint(column.MaxDefinitionLevel()))}
}

// cutSized splits off the bytes that follow their length.
func cutSized(data []byte) (sized, rest []byte, ok bool) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return nil, nil, false
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], true
}
