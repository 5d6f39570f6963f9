package xlsx

import (
	"encoding/xml"
	"errors"
	"io"

	"reckon/store/internal/ingest/grid"
)

const (
	maxToken = 16 * grid.MaxCell // allows for the longest cell with every character escaped
	maxDepth = 100

	perEntry     = 48 // bytes that a shared text or a style takes in its growing list
	perTokenByte = 32 // the most that the decoder makes of a byte, which is in a tag of nothing but attributes
)

var (
	errLongToken = errors.New("it has a value larger than the limit of 1 MiB")
	errDeep      = errors.New("its XML is nested too deeply")
)

// tokens reads the XML of a part. It stops when the import is cancelled, or the decoder would take too much memory.
type tokens struct {
	*workbook
	part    io.Reader
	decoder *xml.Decoder
	kept    bool // the caller may keep an entry for each element

	depth      int
	sinceToken int64 // bytes
}

func (w *workbook) tokens(part io.Reader) *tokens {
	t := &tokens{workbook: w, part: part}
	t.decoder = xml.NewDecoder(t)
	return t
}

// Read feeds the decoder.
func (t *tokens) Read(p []byte) (int, error) {
	if t.sinceToken > maxToken {
		return 0, errLongToken
	}
	if err := t.budget.Working.Check(t.sinceToken * perTokenByte); err != nil {
		return 0, err
	}
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := t.part.Read(p)
	t.sinceToken += int64(n)
	t.budget.Reading.Add(int64(n))
	return n, err
}

// Token implements xml.TokenReader.
func (t *tokens) Token() (xml.Token, error) {
	t.sinceToken = 0
	token, err := t.decoder.RawToken()
	switch token.(type) {
	case xml.StartElement:
		t.depth++
		if t.depth > maxDepth {
			return nil, errDeep
		}
		if t.kept {
			if err := t.budget.Working.Spend(2 * perEntry); err != nil {
				return nil, err
			}
		}
	case xml.EndElement:
		t.depth--
	}
	return token, err
}
