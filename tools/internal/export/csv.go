package export

import (
	"bufio"
	"encoding/csv"
	"io"
	"strings"
	"unicode/utf8"

	"reckon/store/table"
)

// A csvEncoder writes true values, for any program to read. It does not dress
// ids up as ="00123" for Excel, which is a formula there and a wrong value
// everywhere else; a notice points to xlsx instead.
type csvEncoder struct {
	buffer  *bufio.Writer
	csv     *csv.Writer // writes straight into buffer
	caveats *caveats
	fields  []string
}

func newCSV(out io.Writer, c *caveats) (encoder, error) {
	buffer := bufio.NewWriterSize(&cappedWriter{out: out, room: maxBytes}, 1<<16)
	_, err := buffer.WriteString("\ufeff") // without this mark Excel garbles accents
	return &csvEncoder{buffer: buffer, csv: csv.NewWriter(buffer), caveats: c}, err
}

// Print writes a result as CSV for another program, so without the byte order mark that Excel needs.
// It returns the notices on values that it changed.
func Print(out io.Writer, result *table.Result) ([]string, error) {
	buffer := bufio.NewWriter(out)
	e := &csvEncoder{buffer: buffer, csv: csv.NewWriter(buffer), caveats: newCaveats(result.Columns)}
	for _, row := range append([][]table.Value{header(result.Columns)}, result.Rows...) {
		if err := e.row(row); err != nil {
			return nil, err
		}
	}
	for i := range e.caveats.found {
		e.caveats.found[i][excelWillAlter] = false
	}
	return e.caveats.notices(), e.finish()
}

func (e *csvEncoder) row(values []table.Value) error {
	e.fields = e.fields[:0]
	for i, v := range values {
		e.fields = append(e.fields, e.field(i, v))
	}
	if len(e.fields) == 1 && e.fields[0] == "" {
		_, err := e.buffer.WriteString("\"\"\n") // readers skip an empty line, and the row with it
		return err
	}
	return e.csv.Write(e.fields)
}

func (e *csvEncoder) field(column int, v table.Value) string {
	text := v.String()
	if !utf8.ValidString(text) {
		e.caveats.add(column, characterReplaced)
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	if (v.Kind() == table.KindText || text == "-Infinity") && looksLikeFormula(text) {
		e.caveats.add(column, formulaMarked)
		return "'" + text
	}
	if excelAlters(v) {
		e.caveats.add(column, excelWillAlter)
	}
	return text
}

func (e *csvEncoder) finish() error {
	e.csv.Flush()
	return e.csv.Error()
}

func (e *csvEncoder) close() {}

// A cappedWriter refuses to write more than it has room for.
type cappedWriter struct {
	out  io.Writer
	room int
}

func (w *cappedWriter) Write(p []byte) (int, error) {
	w.room -= len(p)
	if w.room < 0 {
		return 0, errTooLarge
	}
	return w.out.Write(p)
}
