package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
)

// walk streams a part. It gives end the value of each cell or shared string:
// the text in its <v> and <t> elements, without pronunciation guides. It also gives the text of each formula.
func (w *workbook) walk(
	name string, start func(xml.StartElement) error, end func(element string, text []byte) error,
) error {
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	tokens := w.tokens(part)
	var text, formula []byte
	var inText, inGuide, inFormula bool
	for err == nil {
		var token xml.Token
		token, err = tokens.Token()
		if errors.Is(err, io.EOF) && tokens.depth == 0 {
			return nil
		}
		switch t := token.(type) {
		case xml.StartElement:
			if t.Name.Local == "c" || t.Name.Local == "si" {
				text = text[:0]
			}
			inGuide = inGuide || t.Name.Local == "rPh"
			inText = !inGuide && (t.Name.Local == "v" || t.Name.Local == "t")
			inFormula, formula = t.Name.Local == "f", formula[:0]
			err = start(t)
		case xml.CharData:
			if inText && len(text) <= maxToken {
				text = append(text, t...)
			}
			if inFormula && len(formula) <= maxToken {
				formula = append(formula, t...)
			}
		case xml.EndElement:
			inText, inFormula, inGuide = false, false, inGuide && t.Name.Local != "rPh"
			switch t.Name.Local {
			case "c", "si":
				err = end(t.Name.Local, unescape(text))
			case "f":
				err = end(t.Name.Local, formula)
			default:
				err = end(t.Name.Local, nil)
			}
		}
	}
	return err
}

var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescape undoes Excel's escapes for control characters, such as _x000D_.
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
