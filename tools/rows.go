package tools

import (
	"bytes"
	"fmt"

	"reckon/store/table"
)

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

// fill copies as much of found as fits into r and said, which are fields of *result. shape makes a Row of each row.
func fill[Result, Row any](
	result *Result, r *rows[Row], said *remarks, found *table.Result, shape func([]table.Value) Row,
) {
	*r = rows[Row]{Truncated: found.Truncated, Rows: []Row{}}
	*said = remarks{found.SQL, fitNotices(found.Notices)}
	for _, name := range found.Columns {
		r.Columns = append(r.Columns, cut(name, maxCell))
	}
	if size(encode(said.SQL)) > maxSQLShown {
		said.SQL, said.Notices = "", append(said.Notices, "The SQL is too long to show.")
	}
	cells, left := cutter{limit: maxCell}, room(result)
	for _, values := range found.Rows {
		row := shape(cells.row(values))
		left -= itemSize(row)
		if left < 0 {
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
		return "There are rows, but not even the first fits " + sizeLimit + ". Ask for fewer or shorter columns."
	}
	return fmt.Sprintf("Only the first %d rows fit %s, so do not add them up or count them. "+
		"Ask for fewer or shorter columns, or aggregate.", fitted, sizeLimit)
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
