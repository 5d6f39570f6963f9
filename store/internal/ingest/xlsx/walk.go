package xlsx

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"

	"reckon/store/internal/ingest/grid"
)

// maxToken allows for a cell of grid.MaxCell in which every character is escaped.
const maxToken = 16 * grid.MaxCell

var errLongToken = errors.New("it has a value larger than the limit of 1 MiB")

// A meter stops a decoder that is cancelled, or that gathers one endless token.
type meter struct {
	io.Reader
	ctx        context.Context
	sinceToken int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.sinceToken > maxToken {
		return 0, errLongToken
	}
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.Reader.Read(p)
	m.sinceToken += n
	return n, err
}

// walk streams a part. It gives end the value of each cell or shared string:
// the text in its <v> and <t> elements, without pronunciation guides.
func (w *workbook) walk(name string, start func(xml.StartElement) error, end func(element string, text []byte) error) error {
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	input := &meter{Reader: part, ctx: w.ctx}
	decoder := xml.NewDecoder(input)
	var text []byte
	var inText, inGuide bool
	for depth := 0; err == nil; input.sinceToken = 0 {
		var token xml.Token
		if token, err = decoder.RawToken(); errors.Is(err, io.EOF) && depth == 0 {
			return nil
		}
		switch t := token.(type) {
		case xml.StartElement:
			if t.Name.Local == "c" || t.Name.Local == "si" {
				text = text[:0]
			}
			inGuide = inGuide || t.Name.Local == "rPh"
			inText = !inGuide && (t.Name.Local == "v" || t.Name.Local == "t")
			depth++
			err = start(t)
		case xml.CharData:
			if inText && len(text) <= maxToken {
				text = append(text, t...)
			}
		case xml.EndElement:
			inText, inGuide = false, inGuide && t.Name.Local != "rPh"
			depth--
			if t.Name.Local == "c" || t.Name.Local == "si" {
				err = end(t.Name.Local, unescape(text))
			} else {
				err = end(t.Name.Local, nil)
			}
		}
	}
	return err
}

var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape undoes Excel's spelling of control characters, such as _x000D_.
func unescape(text []byte) []byte {
	if !bytes.Contains(text, []byte("_x")) {
		return text
	}
	text = escape.ReplaceAllFunc(text, func(match []byte) []byte {
		code, _ := strconv.ParseUint(string(match[2:6]), 16, 16) // the pattern has checked it
		return []byte(string(rune(code)))
	})
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
