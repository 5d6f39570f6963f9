package ingest

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"
)

// A handmade is a Parquet file of one optional column x, put together page by page as other writers do it.
type handmade struct {
	t      testing.TB
	column spec.SchemaElement
	codec  spec.CompressionCodec
	data   []byte // of the pages
	rows   int64
}

func newHandmade(t testing.TB, kind spec.Type, codec spec.CompressionCodec) *handmade {
	column := spec.SchemaElement{Name: "x", Type: thrift.New(kind), RepetitionType: thrift.New(spec.Optional)}
	return &handmade{t: t, column: column, codec: codec}
}

func (h *handmade) marshal(v any) []byte {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), v)
	must(h.t, err)
	return data
}

// pack compresses the values of a page, but leaves a page of data that has none without a byte.
func (h *handmade) pack(kind spec.PageType, values []byte) []byte {
	if len(values) == 0 && kind != spec.DictionaryPage || h.codec == spec.Lz4 || h.codec == spec.LZO {
		return values
	}
	packed, err := parquet.LookupCompressionCodec(h.codec).Encode(nil, values)
	must(h.t, err)
	return packed
}

func (h *handmade) page(header spec.PageHeader, levels, values []byte) *handmade {
	body := slices.Concat(levels, h.pack(header.Type, values))
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(levels)+len(values)), int32(len(body))
	h.data = slices.Concat(h.data, h.marshal(&header), body)
	return h
}

// run returns the definition levels of some rows, which are all NULL if there are no values.
func (h *handmade) run(rows int, values []byte) []byte {
	h.rows += int64(rows)
	return append(binary.AppendUvarint(nil, uint64(rows)<<1), byte(min(len(values), 1)))
}

func (h *handmade) v1(rows int, encoding spec.Encoding, values []byte) *handmade {
	levels := h.run(rows, values)
	header := spec.DataPageHeader{NumValues: int32(rows), Encoding: encoding, DefinitionLevelEncoding: spec.RLE}
	body := slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(levels))), levels, values)
	return h.page(spec.PageHeader{Type: spec.DataPage, DataPageHeader: thrift.New(header)}, nil, body)
}

func (h *handmade) v2(rows int, encoding spec.Encoding, values []byte) *handmade {
	levels := h.run(rows, values)
	header := spec.DataPageHeaderV2{
		NumValues: int32(rows), NumRows: int32(rows), Encoding: encoding, DefinitionLevelsByteLength: int32(len(levels)),
	}
	if len(values) == 0 {
		header.NumNulls = int32(rows)
	}
	return h.page(spec.PageHeader{Type: spec.DataPageV2, DataPageHeaderV2: thrift.New(header)}, levels, values)
}

func (h *handmade) dictionary(count int, values []byte) *handmade {
	header := spec.DictionaryPageHeader{NumValues: int32(count)}
	return h.page(spec.PageHeader{Type: spec.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, nil, values)
}

// file returns the file, after any edits to its footer.
func (h *handmade) file(edits ...func(*spec.FileMetaData)) string {
	chunk := spec.ColumnMetaData{
		Type: h.column.Type.V, Encoding: []spec.Encoding{spec.Plain}, PathInSchema: []string{"x"}, Codec: h.codec,
		NumValues: h.rows, DataPageOffset: int64(len("PAR1")), TotalCompressedSize: int64(len(h.data)),
	}
	footer := spec.FileMetaData{
		Schema:    []spec.SchemaElement{{Name: "root", NumChildren: thrift.New[int32](1)}, h.column},
		NumRows:   h.rows,
		RowGroups: []spec.RowGroup{{NumRows: h.rows, Columns: []spec.ColumnChunk{{MetaData: chunk}}}},
	}
	for _, edit := range edits {
		edit(&footer)
	}
	return "PAR1" + string(h.data) + withFooter(string(h.marshal(&footer)))[len("PAR1"):]
}

var plainSeven = []byte{7, 0, 0, 0}

func TestParquetPagesOfNulls(t *testing.T) {
	codecs := []spec.CompressionCodec{spec.Uncompressed, spec.Snappy, spec.Gzip, spec.Zstd, spec.Brotli, spec.Lz4Raw}
	encodings := []spec.Encoding{spec.Plain, spec.RLEDictionary, spec.DeltaBinaryPacked, spec.ByteStreamSplit}
	var examples []example
	for _, codec := range codecs {
		add := func(name string, h *handmade, want string) {
			examples = append(examples, example{name: fmt.Sprint(codec, " ", name), file: "d.parquet", data: h.file(), want: want})
		}
		ints := func() *handmade { return newHandmade(t, spec.Int32, codec) }
		for _, e := range encodings {
			add(fmt.Sprint("v1 ", e), ints().dictionary(0, nil).v1(2, e, nil).v1(1, spec.Plain, plainSeven), "x /  /  / #7")
			add(fmt.Sprint("v2 ", e), ints().dictionary(0, nil).v2(2, e, nil).v2(1, spec.Plain, plainSeven).v2(1, e, nil), "x /  /  / #7 / ")
		}
		add("no rows", ints().v1(0, spec.Plain, nil).v2(0, spec.Plain, nil).v1(1, spec.Plain, plainSeven), "x / #7")
		add("booleans", newHandmade(t, spec.Boolean, codec).v2(2, spec.RLE, nil), "x /  / ")
		for _, e := range []spec.Encoding{spec.Plain, spec.DeltaByteArray, spec.DeltaLengthByteArray} {
			add(fmt.Sprint("texts ", e), newHandmade(t, spec.ByteArray, codec).v2(1, e, nil).v1(1, e, nil), "x /  / ")
		}
	}
	check(t, examples)
}

func TestParquetOfOtherWriters(t *testing.T) {
	seven := func(codec spec.CompressionCodec) *handmade {
		return newHandmade(t, spec.Int32, codec).v1(1, spec.Plain, plainSeven)
	}
	sound := seven(spec.Snappy)
	halves := newHandmade(t, spec.FixedLenByteArray, spec.Uncompressed)
	halves.column.TypeLength, halves.column.LogicalType.Value = thrift.New[int32](2), new(spec.Float16Type)
	var values []byte
	for _, bits := range []uint16{0x3E00, 0xC080, 0x2E66, 0x7BFF, 0x0001, 0x8000, 0x7E00} {
		values = binary.LittleEndian.AppendUint16(values, bits)
	}
	packedLevels := newHandmade(t, spec.Int32, spec.Uncompressed)
	packedLevels.rows = 1
	packedLevels.page(spec.PageHeader{Type: spec.DataPage, DataPageHeader: thrift.New(spec.DataPageHeader{
		NumValues: 1, DefinitionLevelEncoding: spec.BitPacked,
	})}, nil, append([]byte{0x80}, plainSeven...))
	file := func(name, data, want, err string, notices ...string) example {
		return example{name: name, file: "d.parquet", data: data, want: want, err: err, notices: notices}
	}
	check(t, []example{
		file("a footer that counts no rows", sound.file(func(f *spec.FileMetaData) { f.NumRows = 0 }), "x / #7", ""),
		file("one that counts too many", sound.file(func(f *spec.FileMetaData) { f.NumRows = math.MaxInt32 }), "", "damaged"),
		file("no row groups", sound.file(func(f *spec.FileMetaData) { f.NumRows, f.RowGroups = 0, nil }), "x", ""),
		file("empty row groups", sound.file(func(f *spec.FileMetaData) {
			empty := spec.RowGroup{Columns: []spec.ColumnChunk{{MetaData: f.RowGroups[0].Columns[0].MetaData}}}
			chunk := &empty.Columns[0].MetaData
			chunk.NumValues, chunk.DataPageOffset, chunk.TotalCompressedSize = 0, 0, 0
			f.RowGroups = []spec.RowGroup{empty, f.RowGroups[0], empty}
		}), "x / #7", ""),
		file("half floats", halves.v1(7, spec.Plain, values).file(),
			"x / ~1.5 / ~-2.25 / ~0.0999755859375 / ~65504 / ~5.96046447753906e-08 / ~0 / ", "", "!missing.*NaN"),
		file("the old LZ4", seven(spec.Lz4).file(), "", "^d.parquet is compressed with LZ4, which reckon cannot read.*Snappy"),
		file("LZO", seven(spec.LZO).file(), "", "compressed with LZO"),
		file("levels packed in the old way", packedLevels.file(), "", "uses the encoding BIT_PACKED, which"),
		file("an encoding to come", newHandmade(t, spec.Int32, spec.Snappy).v1(1, 99, plainSeven).file(), "", "uses an encoding.*which"),
		file("a summary of other files", sound.file(func(f *spec.FileMetaData) { f.RowGroups[0].Columns[0].FilePath = "part-0.parquet" }),
			"", "only lists rows that are in other files"),
		file("encrypted", "PARE....\x04\x00\x00\x00PARE", "", "^d.parquet is encrypted"),
		file("with encrypted columns", sound.file(func(f *spec.FileMetaData) { f.EncryptionAlgorithm.Value = new(spec.AesGcmV1) }),
			"", "^d.parquet is encrypted"),
	})
}
