package ingest

import (
	"fmt"
	"slices"

	"reckon/store/table"
)

// addJoins gives the tables of one file, each made of one of the parts, the joins that the file declares.
func addJoins(tables []Table, parts []*part) {
	places := map[string]int{}
	for i, p := range parts {
		places[p.Name] = i
	}
	for i, p := range parts {
		t := &tables[i]
		for _, r := range p.References {
			at, found := places[r.Sheet]
			if !found {
				continue
			}
			to := tables[at]
			from, fromShows := t.column(p.field(r.Place))
			key, keyShows := to.column(parts[at].field(r.KeyPlace))
			join := table.Join{Column: from.Name, Dataset: to.Name, Key: key.Name}
			switch {
			case !fromShows || !keyShows || slices.Contains(t.Joins, join):
			case from.Type == key.Type:
				t.Joins = append(t.Joins, join)
			default:
				notice := fmt.Sprintf("The foreign key from %q to %s.%s is no join, "+
					"because one is read as a %s and the other as a %s. Give both the same type in reckon.yaml.",
					from.Name, to.Name, key.Name, from.Type, key.Type)
				t.Notices = append(t.Notices, notice)
			}
		}
	}
}

// column returns the column that a field fills, and reports false if that is hidden.
func (t Table) column(f field) (table.Column, bool) {
	at := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == f.name })
	if at < 0 {
		return table.Column{}, false
	}
	return t.Columns[at], true
}
