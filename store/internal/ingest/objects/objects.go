// Package objects reads JSON objects as rows: those of an array, or one after another as in JSON Lines.
package objects

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/text"
)

var errNoTable = errors.New("holds JSON, but not one array of objects. Save it with one object for each row, such as " +
	`[{"item": "Awl", "qty": 2}], or as CSV.`)

// A reader gathers objects, and a column for each key that any of them has.
type reader struct {
	data    string
	rows    *grid.Memory
	reading *grid.Progress
	sheet   grid.Sheet
	columns map[string][]int // several for a key that one object repeats

	row     grid.Row
	filled  []bool
	text    bytes.Buffer // backs the row's cells
	counted int          // the bytes of data whose lines are in row.Line
}

// ReadLines reads JSON Lines.
func ReadLines(ctx context.Context, file *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	return read(ctx, file, budget, (*reader).value)
}

// ReadArray reads an array of objects. It may be wrapped in an object or an array, as the answers of web services are.
func ReadArray(ctx context.Context, file *io.SectionReader, budget *grid.Budget) ([]grid.Sheet, error) {
	return read(ctx, file, budget, (*reader).unwrap)
}

// read reads each JSON value of the text as rows. If the text is a single value, readOnly reads it instead.
func read(
	ctx context.Context, file *io.SectionReader, budget *grid.Budget, readOnly func(*reader, gjson.Result) error,
) ([]grid.Sheet, error) {
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, grid.ErrChanged
	}
	if err := text.Check(data, 1); err != nil {
		return nil, err
	}
	r := &reader{
		data: string(data), rows: grid.NewMemory(ctx, budget), reading: &budget.Reading, columns: map[string][]int{},
	}
	r.reading.Expect(2 * file.Size()) // each byte is checked, and then read
	r.row.Line, r.sheet.Source = 1, r.rows
	// gjson trusts its input, so encoding/json checks each value first.
	decoder := json.NewDecoder(r.reading.Reader(strings.NewReader(r.data)))
	for first := true; ; first = false {
		start := int(decoder.InputOffset())
		err := decoder.Decode(new(discard))
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, r.syntaxError(start)
		}
		value := gjson.Parse(r.data[start:decoder.InputOffset()])
		value.Index += start
		if first && !decoder.More() {
			err = readOnly(r, value)
		} else {
			err = r.value(value)
		}
		if err != nil {
			return nil, err
		}
	}
	if r.sheet.Columns == nil {
		return nil, nil
	}
	return []grid.Sheet{r.sheet}, nil
}

// discard lets encoding/json check a value without keeping it.
type discard struct{}

func (discard) UnmarshalJSON([]byte) error { return nil }

// syntaxError finds the fault in the value at start. It quotes none of the text, which may be hidden.
func (r *reader) syntaxError(start int) error {
	at := len(strings.TrimRight(r.data, " \t\r\n"))
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(r.data[start:at]), new(discard))); ok {
		at = start + max(0, int(syntax.Offset)-1)
	}
	return &grid.LineError{
		Fault: "is not valid JSON", Line: r.lineAt(at), Remedy: "Correct it there, or export it again.",
	}
}

// lineAt returns the line of an offset, which must not be before the last one asked for.
func (r *reader) lineAt(offset int) int {
	if offset > r.counted {
		r.row.Line += text.Lines([]byte(r.data[r.counted:offset]))
		r.reading.Add(int64(offset - r.counted))
		r.counted = offset
	}
	return r.row.Line
}

// value reads an object, or an array of them.
func (r *reader) value(value gjson.Result) error {
	if !value.IsArray() {
		return r.object(value)
	}
	return r.array(value, 0)
}

func (r *reader) object(object gjson.Result) error {
	line := r.lineAt(object.Index) // this also sets the row's line
	if !object.IsObject() {
		if r.rows.Rows() == 0 {
			return errNoTable
		}
		return &grid.LineError{
			Fault: "has a row that is not a JSON object", Line: line,
			Remedy: "Remove it, or write it like the other rows.",
		}
	}
	clear(r.row.Cells)
	clear(r.filled)
	r.text.Reset()
	for name, value := range object.ForEach {
		column, start := r.column(name.Str), r.text.Len()
		if column >= grid.MaxColumns {
			return grid.TooWide(r.row.Line)
		}
		kind := grid.Text
		switch value.Type {
		case gjson.Null:
		case gjson.String:
			kind = grid.Untyped // JSON has no dates, and services often quote amounts
			r.text.WriteString(value.Str)
		case gjson.Number:
			kind = grid.Number
			r.text.WriteString(value.Raw)
		default:
			if err := json.Compact(&r.text, []byte(value.Raw)); err != nil {
				return r.syntaxError(value.Index)
			}
		}
		r.row.Cells[column], r.row.Kinds[column], r.filled[column] = r.text.Bytes()[start:], kind, true
	}
	return r.rows.Add(&r.row)
}

// column returns the first column for a key that the row has not filled, adding one if need be.
func (r *reader) column(key string) int {
	for _, column := range r.columns[key] {
		if !r.filled[column] {
			return column
		}
	}
	key = strings.Clone(key) // or it would keep the whole file in memory
	r.columns[key] = append(r.columns[key], len(r.filled))
	r.sheet.Columns = append(r.sheet.Columns, key)
	r.row.Cells, r.row.Kinds = append(r.row.Cells, nil), append(r.row.Kinds, grid.Text)
	r.filled = append(r.filled, false)
	return len(r.filled) - 1
}
