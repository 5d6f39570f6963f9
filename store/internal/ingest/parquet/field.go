package parquet

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"reckon/store/internal/ingest/grid"
)

// A field is a node of the schema. Its methods take the values of one row in each leaf under it.
type field struct {
	*parquet.Column
	logical  format.LogicalTypeValue
	children []*field
	leaves   int
}

// halfFloats reports for each leaf of a schema whether it is a FLOAT16, which the library takes for two plain bytes.
func halfFloats(schema []format.SchemaElement) []bool {
	var halves []bool
	for _, node := range schema {
		if node.Type.Valid {
			_, isHalf := node.LogicalType.Value.(*format.Float16Type)
			halves = append(halves, isHalf && node.TypeLength.V == 2)
		}
	}
	return halves
}

func newField(column *parquet.Column, halves []bool) *field {
	f := &field{Column: column}
	if logical := column.Type().LogicalType(); logical != nil {
		f.logical = logical.Value
	}
	if column.Leaf() {
		f.leaves = 1
		if halves[column.Index()] {
			f.logical = new(format.Float16Type)
		}
	}
	for _, c := range column.Columns() {
		child := newField(c, halves)
		f.children, f.leaves = append(f.children, child), f.leaves+child.leaves
	}
	return f
}

// appendLeaves appends the columns that hold the field's values.
func (f *field) appendLeaves(columns []*parquet.Column) []*parquet.Column {
	if f.Leaf() {
		return append(columns, f.Column)
	}
	for _, child := range f.children {
		columns = child.appendLeaves(columns)
	}
	return columns
}

func (f *field) isAbsent(leaves [][]parquet.Value) bool {
	return len(leaves) == 0 || leaves[0][0].DefinitionLevel() < f.MaxDefinitionLevel()
}

// appendCell appends a column's value, a nested one as JSON.
func (f *field) appendCell(text []byte, leaves [][]parquet.Value) ([]byte, grid.Kind) {
	switch {
	case f.isAbsent(leaves) && !f.Repeated():
		return text, grid.Text
	case f.Leaf() && !f.Repeated():
		return f.appendValue(text, leaves[0][0])
	}
	return f.appendJSON(text, leaves, f.appendOne), grid.Text
}

// appendJSON appends a field that may be absent or repeated, calling one for each occurrence.
func (f *field) appendJSON(text []byte, leaves [][]parquet.Value, one func([]byte, [][]parquet.Value) []byte) []byte {
	switch {
	case f.Repeated():
		return append(f.appendEach(append(text, '['), leaves, one), ']')
	case f.isAbsent(leaves):
		return append(text, "null"...)
	}
	return one(text, leaves)
}

func (f *field) appendEach(text []byte, leaves [][]parquet.Value, one func([]byte, [][]parquet.Value) []byte) []byte {
	if f.isAbsent(leaves) {
		return text
	}
	start, rest, next := len(text), slices.Clone(leaves), make([][]parquet.Value, len(leaves))
	for len(rest[0]) > 0 && len(text)-start <= grid.MaxCell { // past that the file is refused
		for i, values := range rest {
			n := 1
			for n < len(values) && values[n].RepetitionLevel() > f.MaxRepetitionLevel() {
				n++
			}
			next[i], rest[i] = values[:n], values[n:]
		}
		text = append(one(text, next), ',')
	}
	return text[:len(text)-1]
}

func (f *field) appendOne(text []byte, leaves [][]parquet.Value) []byte {
	if f.Leaf() {
		value, kind := f.appendValue(nil, leaves[0][0])
		if kind == grid.Number || f.Type().Kind() == parquet.Boolean {
			return append(text, value...)
		}
		return appendString(text, string(value))
	}
	// A list or a map is a group around a repeated group around its contents.
	if len(f.children) == 1 && f.children[0].Repeated() {
		entry := f.children[0]
		_, isMap := f.logical.(*format.MapType)
		switch {
		case isMap && len(entry.children) == 2 && entry.children[0].Leaf():
			return append(entry.appendEach(append(text, '{'), leaves, entry.appendPair), '}')
		case f.logical != nil && len(entry.children) == 1:
			element := entry.children[0]
			return entry.appendJSON(text, leaves, func(text []byte, leaves [][]parquet.Value) []byte {
				return element.appendJSON(text, leaves, element.appendOne)
			})
		case f.logical != nil:
			return entry.appendJSON(text, leaves, entry.appendOne)
		}
	}
	text = append(text, '{')
	for i, child := range f.children {
		if i > 0 {
			text = append(text, ',')
		}
		text = child.appendJSON(append(appendString(text, child.Name()), ':'), leaves[:child.leaves], child.appendOne)
		leaves = leaves[child.leaves:]
	}
	return append(text, '}')
}

func (f *field) appendPair(text []byte, leaves [][]parquet.Value) []byte {
	key, _ := f.children[0].appendValue(nil, leaves[0][0])
	value := f.children[1]
	return value.appendJSON(append(appendString(text, string(key)), ':'), leaves[1:], value.appendOne)
}

func appendString(text []byte, s string) []byte {
	buffer := bytes.NewBuffer(text)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
