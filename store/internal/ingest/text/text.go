// Package text turns the bytes of a file, packed or not, into UTF-8.
package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reckon/store/internal/ingest/grid"
	"reckon/store/table"
)

const bom = "\ufeff"

// Options say how a file's bytes stand for text.
type Options struct {
	Gzip     bool
	Encoding string          // "" is UTF-8; a byte order mark overrides it
	Unpacked *grid.Allowance // the text is counted against it
}

// Decoder returns what turns the named encoding into UTF-8.
func Decoder(name string) (transform.Transformer, error) {
	if name == "" {
		return transform.Nop, nil
	}
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("Unknown encoding %q. Use a name such as utf-8, windows-1252, windows-1251, "+
			"iso-8859-2, macintosh, shift_jis, gbk, big5, euc-kr or utf-16le.", name)
	}
	if encoding == unicode.UTF8 {
		return transform.Nop, nil // its decoder would replace the bytes that Check must see
	}
	return encoding.NewDecoder(), nil
}

// Open returns the text of a file without its byte order mark. A file that
// needs no decoding is read in place, so the caller must Check what it reads.
func Open(ctx context.Context, file *io.SectionReader, o Options) (*io.SectionReader, error) {
	text, err := decode(ctx, file, o)
	if err != nil {
		return nil, err
	}
	return text, o.Unpacked.Spend(text.Size())
}

func decode(ctx context.Context, file *io.SectionReader, o Options) (*io.SectionReader, error) {
	decoder, err := Decoder(o.Encoding)
	if err != nil {
		return nil, err
	}
	if o.Gzip {
		file, err = unpack(ctx, file, o.Unpacked)
		if err != nil {
			return nil, err
		}
	}
	start := make([]byte, len(bom))
	if _, err := file.ReadAt(start, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case string(start) == bom:
		return io.NewSectionReader(file, int64(len(bom)), file.Size()-int64(len(bom))), nil
	case decoder == transform.Nop && start[0] < 0xFE: // UTF-16's marks begin with FE or FF
		return file, nil
	}
	var decoded bytes.Buffer
	decoded.Grow(int(file.Size()) + bytes.MinRead)
	text := transform.NewReader(interruptible{ctx, file}, unicode.BOMOverride(decoder))
	if _, err := decoded.ReadFrom(io.LimitReader(text, o.Unpacked.Left()+1)); err != nil {
		return nil, err
	}
	// Decoders do not fail: they put U+FFFD for the bytes that they do not know.
	if i := bytes.Index(decoded.Bytes(), []byte("\ufffd")); i >= 0 {
		return nil, &grid.LineError{
			Fault: "has bytes that are not valid in its encoding", Line: 1 + Lines(decoded.Bytes()[:i]),
			Remedy: `Save it as "CSV UTF-8", or name the right encoding in reckon.yaml.`,
			Cause:  table.ErrEncoding,
		}
	}
	return section(decoded.Bytes()), nil
}

// unpack measures the data before it keeps any, so that refusing a file costs no memory.
func unpack(ctx context.Context, file *io.SectionReader, allowance *grid.Allowance) (*io.SectionReader, error) {
	damaged := func(err error) error {
		return fmt.Errorf("is not a whole gzip file (%w). Download or pack it again.", err)
	}
	packed, err := gzip.NewReader(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		return nil, damaged(err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(interruptible{ctx, packed}, allowance.Left()+1))
	if err != nil {
		return nil, damaged(err)
	}
	if err := allowance.Check(size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	err = packed.Reset(file)
	if err == nil {
		_, err = io.ReadFull(interruptible{ctx, packed}, data)
	}
	if err != nil {
		return nil, damaged(err)
	}
	return section(data), nil
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// Check returns an error unless text, which begins on the given line, is UTF-8.
func Check(text []byte, line int) error {
	if utf8.Valid(text) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return NotUTF8(line + Lines(text[:i]))
		}
		i += size
	}
}

// NotUTF8 returns the refusal of a file in another encoding.
func NotUTF8(line int) error {
	return &grid.LineError{
		Fault: "is not UTF-8", Line: line,
		Remedy: `Save it as "CSV UTF-8", or name its encoding in reckon.yaml.`,
		Cause:  table.ErrEncoding,
	}
}

// Lines counts the line ends in text: LF, CRLF and CR.
func Lines(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
