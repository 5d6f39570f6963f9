package folder

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// A namesake is one of the tables that a hide applies to:
// a dataset, its sheets, their further tables, or a second file of its name.
type namesake struct {
	ingest.Table
	naming
	from *imported
}

// withholdRenamed leaves out each dataset in which a hidden column may go by another name.
func (c *Contents) withholdRenamed(all []*imported) {
	for _, t := range c.Config.Tables {
		for _, column := range hidden(t) {
			for _, n := range mayRename(namesakes(t, all), column) {
				if c.Failed[n.Name] != nil {
					continue
				}
				file := n.from.files[0].Name
				err := fmt.Errorf("%s, from %s, is left out. It lacks the column %q, which is hidden in %s, and has "+
					"another that could be the same one. Give it the same header, hide that column too, "+
					"put it in a file of another name, "+
					"or put the hide under the name of the one dataset that has the column.",
					n.Name, file, column, t.Name)
				c.withhold(n.Name, file, err)
			}
		}
	}
}

func namesakes(t config.Table, all []*imported) (group []namesake) {
	for _, im := range all {
		for i, read := range im.tables {
			n := im.namings[i]
			if containsFold([]string{read.Name, n.wanted, n.unit, n.place.First}, t.Name) {
				group = append(group, namesake{read, n, im})
			}
		}
	}
	return group
}

// mayRename returns the tables that lack the hidden column, and show one that the tables with it do not have.
// The further tables of such a sheet go with it.
func mayRename(group []namesake, column string) (suspects []namesake) {
	lacks := func(n namesake) bool { return !containsFold(n.Hidden, column) }
	having := slices.DeleteFunc(slices.Clone(group), lacks)
	known := map[string]bool{}
	for _, n := range having {
		for _, c := range n.Columns {
			known[strings.ToLower(c.Name)] = true
		}
	}
	unknown := func(c table.Column) bool { return !known[strings.ToLower(c.Name)] }
	// If only further tables have it, the hide's own table may be the one that has lost it.
	onlyFurther := !slices.ContainsFunc(having, func(n namesake) bool { return n.place.First == "" || n.BesideHidden })
	for _, n := range group {
		isOther := n.BesideHidden && slices.ContainsFunc(having, n.sharesSheet) ||
			!onlyFurther && n.isOtherTable(having)
		isFirstOfSheet := func(s namesake) bool { return s.Name == n.place.First }
		underSuspect := lacks(n) && slices.ContainsFunc(suspects, isFirstOfSheet)
		if underSuspect || lacks(n) && !isOther && slices.ContainsFunc(n.Columns, unknown) {
			suspects = append(suspects, n)
		}
	}
	return suspects
}

func (n namesake) sharesSheet(other namesake) bool {
	return n.from == other.from && n.place.Sheet == other.place.Sheet
}

// isOtherTable reports whether n merely shares a workbook with a table that has the hidden column:
// no such table is the same sheet of another workbook, or has most of its other columns in n too.
// The tables of one database are always other tables.
func (n namesake) isOtherTable(having []namesake) bool {
	sameFile := func(h namesake) bool { return h.from == n.from }
	sameTable := func(h namesake) bool { return h.wanted == n.wanted || n.hasMostOf(h.Columns) }
	return slices.ContainsFunc(having, sameFile) &&
		(n.from.unit.isDatabase() || !slices.ContainsFunc(having, sameTable))
}

func (n namesake) hasMostOf(columns []table.Column) bool {
	shared := 0
	for _, c := range columns {
		if slices.ContainsFunc(n.Columns, func(own table.Column) bool { return strings.EqualFold(own.Name, c.Name) }) {
			shared++
		}
	}
	return 2*shared > len(columns)
}
