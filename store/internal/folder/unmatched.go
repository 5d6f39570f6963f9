package folder

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// checkSettings reports the tables of reckon.yaml that match no file, and
// makes the config unsafe if a hide matches no column.
func (c *Contents) checkSettings(listing Listing, all []*imported) {
	for _, t := range c.Config.Tables {
		if t.SQL != "" && len(hidden(t)) == 0 {
			continue // it has no file
		}
		d, unknown := c.Datasets.Find(t.Name)
		var dropped []string
		applies := false
		for _, im := range all {
			for i, read := range im.tables {
				place := im.namings[i].place
				inWorkbook := place != (ingest.Place{}) && isMeantFor(t, im.files[0].Name)
				if inWorkbook || containsFold([]string{read.Name, place.First}, t.Name) {
					applies, dropped = true, append(dropped, read.Hidden...)
				}
			}
		}
		if !applies && c.accountsFor(t, listing) {
			continue
		}
		isMatched := func(f file) bool { return matches(t.Files, f.Name) }
		if len(t.Files) > 0 && !slices.ContainsFunc(listing.data, isMatched) {
			applies, unknown = false, fmt.Errorf("No file matches %q.", t.Files)
		}
		if !applies && len(hidden(t)) == 0 && !choosesSheets(t, all) {
			c.Problems = append(c.Problems, table.Problem{File: t.File, Reason: t.Wrap("", unknown).Error()})
			c.doubtUnshaped(t)
		}
		for _, column := range hidden(t) {
			if containsFold(dropped, column) {
				continue
			}
			why := unknown
			if t.SQL != "" {
				why = errors.New("A sql dataset has only what its SELECT lists. " +
					"Leave the column out there, or hide it in its file's dataset.")
			} else if d != nil {
				// The columns are not listed: in a file that has lost its header, they are values.
				why = fmt.Errorf("Spell it as the header of %s does, and check that the file has one.", d.Name)
			}
			err := errors.Join(fmt.Errorf("hide on %q matches no column.", column), why)
			reason := strings.ReplaceAll(t.Wrap("columns."+column, err).Error(), "\n", " ")
			c.makeUnsafe(t.File, reason)
		}
	}
}

// makeUnsafe reports a mistake in a settings file that could uncover a hidden column, so that no data is shown.
func (c *Contents) makeUnsafe(file, reason string) {
	c.Config.Problems = append(c.Config.Problems, table.Problem{File: file, Reason: reason})
	c.Config.Unsafe = true
}

// doubtUnshaped is for an entry that matches no dataset. If the entry shapes rows, and its name looks like a
// misspelling of a dataset's, that dataset gets a doubt.
func (c *Contents) doubtUnshaped(t config.Table) {
	meant := (&table.UnknownError{Name: t.Name, Choices: c.Datasets.Names()}).Nearest()
	if meant != "" && t.Shapes() && t.Files == nil && c.Config.Table(meant).Name == "" {
		c.Doubts = append(c.Doubts, doubt.Doubt{
			Kind: doubt.Settings, Dataset: meant,
			Fact: fmt.Sprintf("%s is as its file has it: %s shapes %q, but no dataset has that name.",
				meant, t.File, t.Name),
			Remedy: fmt.Sprintf("If that stands for %s, spell it so.", meant),
		})
	}
}

// withholdUnshaped leaves out the tables of a workbook or a database whose own entry would shape rows.
// That entry has no dataset, so they would be served as if it were not there.
func (c *Contents) withholdUnshaped(all []*imported) {
	for _, im := range all {
		t := c.Config.Table(im.unit.name)
		_, unknown := c.Datasets.Find(t.Name)
		if unknown == nil || c.Failed[im.unit.name] != nil || t.SQL != "" || !t.Shapes() {
			continue
		}
		for i, read := range im.tables {
			if im.namings[i].place.Sheet != "" {
				err := fmt.Errorf("%s is left out, because where, value and unpivot are for one dataset, "+
					"and %s stands for all the tables of %s. Put them under the dataset's name.",
					read.Name, t.Name, im.files[0].Name)
				c.withhold(read.Name, t.File, t.Wrap("", err))
			}
		}
	}
}

// withhold leaves a dataset out, and reports why as a problem of the file.
func (c *Contents) withhold(dataset, file string, why error) {
	c.Failed[dataset] = why
	c.Problems = append(c.Problems, table.Problem{File: file, Reason: why.Error()})
	c.Datasets = slices.DeleteFunc(c.Datasets, func(d *table.Dataset) bool { return d.Name == dataset })
}

// isMeantFor reports whether the table's settings are meant for the file.
func isMeantFor(t config.Table, file string) bool {
	return matches(t.Files, file) || strings.EqualFold(t.Name, nameOf(ingest.Stem(file)))
}

// accountsFor reports whether something other than a typing mistake explains why an entry has no dataset:
// its file cannot be read or was not asked for, or it may lie in a missing path or in a database that is not read.
func (c *Contents) accountsFor(t config.Table, listing Listing) bool {
	// The names of the tables in such a database are unknown.
	inDatabase := func(p table.Problem) bool { return ingest.IsDatabase(p.File) }
	mayLieUnseen := listing.missing != nil ||
		slices.ContainsFunc(c.Problems, inDatabase) || slices.ContainsFunc(listing.unread, ingest.IsDatabase)
	if mayLieUnseen && !slices.ContainsFunc(hidden(t), c.shows) {
		return true
	}
	name := strings.ToLower(t.Name)
	sheetOf := func(dataset string) bool { return name == dataset || strings.HasPrefix(name, dataset+"_") }
	for failed := range c.Failed {
		if sheetOf(failed) {
			return true
		}
	}
	return slices.ContainsFunc(listing.unread, func(file string) bool {
		isWorkbook := strings.HasSuffix(strings.ToLower(file), ".xlsx")
		return isMeantFor(t, file) || isWorkbook && sheetOf(nameOf(ingest.Stem(file)))
	})
}

// shows reports whether any dataset has a column of that name.
func (c *Contents) shows(column string) bool {
	return slices.ContainsFunc(c.Datasets, func(d *table.Dataset) bool { return containsFold(d.ColumnNames(), column) })
}
