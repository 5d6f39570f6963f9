package parquet

import (
	"cmp"
	"context"
	"encoding/binary"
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

// measureGroup pays for a row group that begins at a line, and returns the bytes that reading it takes at a time.
func (m *pageMeter) measureGroup(group *format.RowGroup, columns []*parquet.Column, line int) (int64, error) {
	var size int64
	for i, column := range columns {
		chunk := &group.Columns[i].MetaData
		if (chunk.NumValues-1)/maxValues >= group.NumRows {
			return 0, grid.TooLong(line)
		}
		largest, err := m.measureChunk(chunk, column)
		if err != nil {
			return 0, err
		}
		size += largest
	}
	return size, nil
}

// measureChunk returns the size of a column's largest page with that of its dictionary.
func (m *pageMeter) measureChunk(chunk *format.ColumnMetaData, column *parquet.Column) (int64, error) {
	rest, err := readRange(m.data, cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset), chunk.TotalCompressedSize)
	if err != nil {
		return 0, err
	}
	var dictionary, largest int64
	for len(rest) > 0 {
		var header format.PageHeader
		rest, _, err = decode(rest, &header)
		if err != nil || header.CompressedPageSize < 0 || int(header.CompressedPageSize) > len(rest) {
			return 0, errDamaged
		}
		size, err := m.measurePage(&header, rest[:header.CompressedPageSize], column, chunk.NumValues)
		if err := cmp.Or(err, m.ctx.Err()); err != nil {
			return 0, err
		}
		if header.Type == format.DictionaryPage {
			dictionary += size
		} else {
			largest = max(largest, size)
		}
		rest = rest[header.CompressedPageSize:]
	}
	return dictionary + largest, nil
}

// measurePage returns the bytes that a page takes once it is decoded. Its column has so many values in all.
func (m *pageMeter) measurePage(h *format.PageHeader, body []byte, column *parquet.Column, most int64) (int64, error) {
	size := int64(h.UncompressedPageSize)
	if size < 0 {
		return 0, errDamaged
	}
	if err := m.budget.Unpacked.Spend(size); err != nil {
		return 0, err
	}
	var p page
	var err error
	switch h.Type {
	case format.DictionaryPage:
		// No run or difference spells its values, so each takes a bit at least.
		p, err = m.dictionary(&h.DictionaryPageHeader.V, body, column, int(size))
		most = 8 * int64(len(p.values))
	case format.DataPage:
		p, err = m.splitV1(&h.DataPageHeader.V, body, column, int(size))
	case format.DataPageV2:
		p, err = m.splitV2(&h.DataPageHeaderV2.V, body, column, int(size))
	default:
		err = errDamaged
	}
	kind := column.Type().Kind()
	if err != nil || p.count < 0 || p.count > most+1 || p.encoding == format.RLE && kind != parquet.Boolean {
		return 0, errDamaged
	}
	width := int64(perValue)
	if kind == parquet.FixedLenByteArray {
		width += int64(max(0, column.Type().Length()))
	}
	if err := m.budget.Working.Check(p.count * width); err != nil {
		return 0, err
	}
	repeated, ok := p.measure()
	if !ok {
		return 0, errDamaged
	}
	return size + repeated + p.count*width, nil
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
		levels, rest, ok := cutSized(body)
		if !ok {
			return p, errDamaged
		}
		if encodings[i] == format.RLE {
			p.levels = append(p.levels, runs{levels, width})
		}
		body = rest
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
			p.levels = append(p.levels, runs{body[:lengths[i]], width})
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
