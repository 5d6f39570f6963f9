package parquet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// unpack decompresses at most size bytes. The library's codecs have no such bound.
// The result is valid until the next call.
func (m *pageMeter) unpack(packed []byte, column *parquet.Column, size int) ([]byte, error) {
	codec := column.Compression().CompressionCodec()
	if codec == format.Uncompressed || len(packed) == 0 {
		return packed, nil
	}
	m.buffer = slices.Grow(m.buffer[:0], size+1)
	room := m.buffer[: size+1 : size+1]
	switch codec {
	case format.Snappy:
		if n, err := snappy.DecodedLen(packed); err != nil || n > size {
			return nil, errDamaged
		}
		return snappy.Decode(room, packed)
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, room[:size])
		return room[:max(n, 0)], err
	case format.Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return nil, err
		}
		return decoder.DecodeAll(packed, room[:0])
	case format.Brotli:
		return readInto(room, brotli.NewReader(bytes.NewReader(packed)))
	case format.Gzip:
		stream, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, err
		}
		return readInto(room, stream)
	}
	return nil, errDamaged
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(1))
})

// readInto reads a whole stream, which must not fill the room.
func readInto(room []byte, stream io.Reader) ([]byte, error) {
	n, err := io.ReadFull(stream, room)
	if n == len(room) || !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, errDamaged
	}
	return room[:n], nil
}
