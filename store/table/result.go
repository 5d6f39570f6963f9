package table

// A Result is the answer to a query, cut at a number of rows.
type Result struct {
	Columns   []string // two may have one name
	Rows      [][]Value
	Truncated bool     // there were more rows
	Notices   []string // sentences on what may be wrong and what to do
	Caveats   []string // what may be wrong, for someone who only reads the result

	// Of a plan or a KPI only.
	SQL     string  // the statement that gives these rows
	Matched int64   // the rows that passed the filters, before grouping and the limit
	Total   []Value // a value for each of the last len(Total) columns: the measures over all those rows
}

// SavedNotice starts the notice that names the saved definitions behind a result.
const SavedNotice = "This depends on saved definitions, in reckon.saved.yaml: "

// A Sink takes a result as it is computed. An error from it stops the query.
type Sink interface {
	// Columns is called once, before any row.
	Columns(names []string) error
	// Row is called for each row. The sink may keep the slice.
	Row(row []Value) error
}
