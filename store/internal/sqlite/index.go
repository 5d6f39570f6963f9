package sqlite

import (
	"fmt"
	"slices"

	"reckon/store/internal/compile"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// An Index finds the rows of a dataset that have one value of a key.
type Index struct {
	Dataset string
	Key     string // the SQL of a column, or of an expression over the dataset's columns
	*pages.Index
}

// assumedRows is how many rows SQLite takes a table to have. Told the true numbers, it would turn joins around,
// and rows would come in another order than without an index.
const assumedRows = 1 << 20

// withIndexes adds the indexes to their tables, and the statistics by which
// SQLite chooses among them: the rows per key.
func withIndexes(entries []pages.Entry, indexes []Index) []pages.Entry {
	statistics := pages.NewWriter(0)
	for i, index := range indexes {
		e := &entries[slices.IndexFunc(entries, func(e pages.Entry) bool { return e.Name == index.Dataset })]
		name := fmt.Sprint("index ", i+1) // a name with a space cannot be a dataset's
		sql := fmt.Sprintf("CREATE INDEX %s ON %s (%s)", compile.Name(name), compile.Name(e.Name), index.Key)
		e.Indexes = append(e.Indexes, pages.IndexEntry{Name: name, SQL: sql, Index: index.Index})
		// An index that is marked unordered serves only to find a key, so a scan still has the stored order.
		figures := fmt.Sprintf("%d %d unordered", assumedRows, index.Entries/max(index.Distinct, 1))
		statistics.Row([]table.Value{table.Text(e.Name), table.Text(name), table.Text(figures)})
	}
	sql := "CREATE TABLE sqlite_stat1(tbl,idx,stat)"
	return append(entries, pages.Entry{Name: "sqlite_stat1", SQL: sql, Table: pages.Join(statistics)})
}
