package table

// A Profile sums up the values of a dataset.
type Profile struct {
	Rows    int64             // -1 where only some rows were read
	Columns []ColumnProfile   // of the columns asked for
	Sample  [][]Value         // those columns in the first rows
	Joins   []Join            // that the data suggests and nobody declared
	Matches map[Join]JoinRows // of the declared joins, unless the rows are remote
	Notices []string
}

// JoinRows says how a join fits the rows that it leads from. Those whose column is NULL count as neither.
type JoinRows struct{ Matched, Unmatched int64 }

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
