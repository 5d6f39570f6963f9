package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"reckon/store/table"
)

// The limits on what is sent, in characters.
const (
	maxCharacters      = 40_000 // in a result's text
	maxCell            = 2_000
	maxErrorCharacters = 6_000
	maxNotices         = 8_000  // in all of a result's notices
	maxSQLShown        = 16_000 // in the SQL that comes with a result
	reserve            = 800    // kept free for the notices that say what was cut
)

var errTooWide = fmt.Errorf("The result's column names alone pass the limit of %d characters. Ask for fewer columns, or give them short names with AS.", maxCharacters)

// encode returns compact JSON in which <, > and & stay as they are.
func encode[T any](v T) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // results hold only types that encode
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

func size(encoded json.RawMessage) int { return utf8.RuneCount(encoded) }

// room returns how many characters may still be added to a result.
func room[T any](result T) int { return maxCharacters - reserve - size(encode(result)) }

// fitting returns the leading items that fit in that many characters. It is never nil, so that it encodes as a list.
func fitting[T any](items []T, characters int) []T {
	for i, item := range items {
		if characters -= size(encode(item)) + 1; characters < 0 {
			return items[:i:i]
		}
	}
	return append([]T{}, items...)
}

// cut returns at most limit characters of text, of which the last is "…" if there were more.
func cut(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	return fmt.Sprintf("%.*s…", limit-1, text)
}

// A cutter shortens long values, and remembers whether it had to.
type cutter struct {
	limit int
	used  bool
}

func (c *cutter) value(v table.Value) table.Value {
	if v.IsNumber() {
		return v
	}
	whole := v.String()
	if short := cut(whole, c.limit); short != whole {
		c.used = true
		return table.Text(short)
	}
	return v
}

func (c *cutter) row(row []table.Value) []table.Value {
	for i, v := range row {
		row[i] = c.value(v)
	}
	return row
}

func (c *cutter) notices() []string {
	if !c.used {
		return nil
	}
	return []string{fmt.Sprintf("Values longer than %d characters are cut, and end in …. Read the rest with substr() in run_select.", c.limit)}
}

// fitNotices bounds the notices of a result, and says how many it left out.
func fitNotices(notices []string) []string {
	short := make([]string, len(notices))
	for i, notice := range notices {
		short[i] = cut(notice, maxCell)
	}
	kept := fitting(short, maxNotices)
	if left := len(notices) - len(kept); left > 0 {
		kept = append(kept, fmt.Sprintf("%d more notices are left out. Ask about fewer columns to see them.", left))
	}
	return kept
}

// rows are the fields that every result with rows has. Row is a list of values or a record.
type rows[Row any] struct {
	Columns   []string `json:"columns"`
	Rows      []Row    `json:"rows"`
	Truncated bool     `json:"truncated"`
}

// remarks are the fields that end a result with rows.
type remarks struct {
	SQL     string   `json:"sql,omitempty"`
	Notices []string `json:"notices,omitempty"`
}

// fill puts as much of found into r and said as fits in the result that holds both.
func fill[Result, Row any](result *Result, r *rows[Row], said *remarks, found *table.Result, shape func([]table.Value) Row) {
	*r, *said = rows[Row]{Truncated: found.Truncated, Rows: []Row{}}, remarks{found.SQL, fitNotices(found.Notices)}
	for _, name := range found.Columns {
		r.Columns = append(r.Columns, cut(name, maxCell))
	}
	if len(said.SQL) > maxSQLShown {
		said.SQL, said.Notices = "", append(said.Notices, "The SQL is too long to show.")
	}
	cells, left := cutter{limit: maxCell}, room(result)
	for _, values := range found.Rows {
		row := shape(cells.row(values))
		if left -= size(encode(row)) + 1; left < 0 {
			r.Truncated = true
			said.Notices = append(said.Notices, tooLong(len(r.Rows)))
			break
		}
		r.Rows = append(r.Rows, row)
	}
	said.Notices = append(said.Notices, cells.notices()...)
}

func tooLong(fitted int) string {
	if fitted == 0 {
		return fmt.Sprintf("There are rows, but not even the first fits the limit of %d characters. Ask for fewer or shorter columns.", maxCharacters)
	}
	return fmt.Sprintf("Only the first %d rows fit the limit of %d characters, so do not add them up or count them. Ask for fewer or shorter columns, or aggregate.", fitted, maxCharacters)
}

func asList(row []table.Value) []table.Value { return row }

// A record is a JSON object whose keys keep their order.
type record struct {
	names  []string
	values []table.Value
}

func (r record) MarshalJSON() ([]byte, error) {
	pairs := make([][]byte, len(r.values))
	for i, v := range r.values {
		pairs[i] = append(append(encode(r.names[i]), ':'), encode(v)...)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(pairs, []byte(","))), nil
}
