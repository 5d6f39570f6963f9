package folder

import (
	"errors"
	"fmt"
	"slices"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// entriesFor returns the entries of reckon.yaml that apply to a whole file of a unit: the unit's and the file's own.
func entriesFor(u unit, f file, c *config.Config) []config.Table {
	names := []string{u.name}
	if u.stacked {
		names = append(names, otherNames(f, c)...)
	}
	var entries []config.Table
	for _, name := range names {
		if t := c.Table(name); t.Name != "" {
			entries = append(entries, t)
		}
	}
	return entries
}

// sheetsOf returns the sheets to read of a unit's file. What any entry leaves out is not read.
func sheetsOf(u unit, f file, c *config.Config) ingest.SheetFilter {
	var sheets ingest.SheetFilter
	for _, t := range entriesFor(u, f, c) {
		if t.Sheets != nil {
			sheets = sheets.Narrow(t.Sheets)
		}
	}
	return sheets
}

// withSheets returns the unit with the sheets to read set in each of its files.
func withSheets(u unit, c *config.Config) unit {
	u.files = slices.Clone(u.files)
	for i, f := range u.files {
		u.files[i].Sheets = sheetsOf(u, f, c)
	}
	return u
}

// readsSameSheets reports whether the files that were read then are to be read with the same sheets now.
func readsSameSheets(then []file, u unit, c *config.Config) bool {
	return !slices.ContainsFunc(then, func(f file) bool { return !sheetsOf(u, f, c).Equal(f.Sheets) })
}

// choosesSheets reports whether an entry names the sheets to read of a file, which may be one of a stack.
func choosesSheets(t config.Table, all []*imported) bool {
	isNamed := func(f file) bool { return isMeantFor(t, f.Name) }
	hasFile := func(im *imported) bool { return slices.ContainsFunc(im.unit.files, isNamed) }
	return t.Sheets != nil && slices.ContainsFunc(all, hasFile)
}

// locate puts the line of reckon.yaml in front of an error that a setting caused in one of the unit's files.
func (im *imported) locate(err error, c *config.Config) error {
	fault, ok := errors.AsType[*ingest.SettingError](err)
	if !ok {
		return err
	}
	entries := []config.Table{c.Table(fault.Dataset)}
	for _, f := range im.unit.files {
		entries = append(entries, entriesFor(im.unit, f, c)...)
	}
	for _, t := range entries {
		if fault.Key == "header" && t.Header != "" || fault.Key == "sheets" && t.Sheets != nil {
			return t.Wrap(fault.Key, err)
		}
	}
	return err
}

// located returns the unit's problems, each with its line if a setting caused it.
func (im *imported) located(c *config.Config) []table.Problem {
	problems := slices.Clone(im.problems)
	for i, p := range problems {
		if p.Err != nil {
			problems[i].Reason = im.locate(p.Err, c).Error()
		}
	}
	return problems
}

// checkChosen reports each header or sheets setting that had no effect, and each named sheet that was not found.
func (c *Contents) checkChosen(all []*imported) {
	report := func(t config.Table, key string, err error) string {
		reason := t.Wrap(key, err).Error()
		c.Problems = append(c.Problems, table.Problem{File: t.File, Reason: reason})
		return reason
	}
	sheets, datasets := map[string][]string{}, map[string][]string{} // by entry
	for _, im := range all {
		var entries []string
		for _, f := range im.unit.files {
			for _, t := range entriesFor(im.unit, f, c.Config) {
				entries = append(entries, t.Name)
			}
		}
		slices.Sort(entries)
		entries = slices.Compact(entries)
		for i, read := range im.tables {
			for _, entry := range entries {
				sheets[entry] = append(sheets[entry], read.Sheets...)
				datasets[entry] = append(datasets[entry], read.Name)
			}
			t, place := c.Config.Table(read.Name), im.namings[i].place
			if t.Sheets != nil && !slices.Contains(entries, t.Name) {
				report(t, "sheets", fmt.Errorf("sheets has no effect here. "+
					"Put it under %s, the name of the whole file.", im.unit.name))
			}
			if t.Header != "" && place.First != "" {
				report(t, "header", fmt.Errorf("header has no effect here. "+
					"Put it under %s, the first table of the sheet or file.", place.First))
			}
		}
	}
	for _, t := range c.Config.Tables {
		for _, name := range t.Sheets {
			if datasets[t.Name] == nil || ingest.HasSheet(sheets[t.Name], name) {
				continue
			}
			if sheets[t.Name] == nil {
				report(t, "sheets", errors.New("sheets is for a workbook, and this is none. Remove the setting."))
				break
			}
			known := slices.Compact(slices.Sorted(slices.Values(sheets[t.Name])))
			reason := report(t, "sheets", &table.UnknownError{Kind: "sheet", Name: name, Choices: known})
			for _, dataset := range datasets[t.Name] {
				c.Doubts = append(c.Doubts, doubt.Doubt{
					Kind: doubt.Settings, Dataset: dataset,
					Fact: fmt.Sprintf("The rows of the sheet %.40q are not there, "+
						"because no such sheet was found.", name),
					Remedy: reason,
				})
			}
		}
	}
}
