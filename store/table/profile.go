package table

// A Profile sums up the values of a dataset.
type Profile struct {
	Rows    int64           // -1 where only some rows were read
	Columns []ColumnProfile // of the columns asked for
	Sample  [][]Value       // those columns in the first rows
	Joins   []Join          // that the data suggests and nobody declared
	Notices []string
}

// A ColumnProfile sums up the values of one column.
type ColumnProfile struct {
	Nulls    int64
	Distinct int64
	Min, Max Value   // NULL for a string column
	Top      []Count // the most common values, most common first
}

// A Count is a value and the number of rows that hold it.
type Count struct {
	Value Value `json:"value"`
	Rows  int64 `json:"rows"`
}

// A Match is a stored value that a search found.
type Match struct {
	Dataset string `json:"dataset"`
	Column  string `json:"column"`
	Value   Value  `json:"value"`
	Rows    int64  `json:"rows"`
}
