package config

import (
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// maxQuoted is how many characters of a saved where its notice repeats.
const maxQuoted = 80

// SavedDoubts returns a doubt for each saved setting that changes the rows or the values of a dataset, and for
// each table of which some saved settings were left out. The doubts may name columns and datasets that shaping
// has yet to make. inFile lists the datasets of each file or stack, by the name of its entry.
func (c *Config) SavedDoubts(datasets table.Datasets, inFile map[string][]string) (doubts []doubt.Doubt) {
	for _, t := range c.Tables {
		for _, saved := range t.saved {
			column, key := saved.setting()
			if key == "about" || key == "accept" || key == "joins" || key == "time" { // see Unaccepted and SavedTimes
				continue
			}
			var sharing []string
			if closedFrom(key) <= FixedCells && key != "sql" { // it says how the whole file is read
				sharing = inFile[strings.ToLower(t.Name)]
			}
			for _, d := range datasetsOf(t.Name, sharing, datasets) {
				doubts = append(doubts, savedDoubt(t, d, column, key))
			}
		}
	}
	for _, name := range slices.Compact(c.saved.incomplete) {
		for _, d := range datasetsOf(name, inFile[strings.ToLower(name)], datasets) {
			doubts = append(doubts, doubt.Doubt{
				Kind: doubt.Settings, Dataset: d.Name, Remedy: "The list of problems says why.",
				Fact: "Some of what " + SavedName + " says of " + d.Name + " cannot be used, and was left out.",
			})
		}
	}
	return doubts
}

func savedDoubt(t Table, d *table.Dataset, column, key string) doubt.Doubt {
	if column == "" {
		setting := key + " of " + d.Name
		if key == "where" {
			condition := []rune(strings.Join(strings.Fields(t.Where), " "))
			if len(condition) > maxQuoted {
				condition = append(condition[:maxQuoted], '…')
			}
			setting += " (" + string(condition) + ")"
		}
		return doubt.OfSaved(d.Name, "", setting)
	}
	if known, err := d.Column(column); err == nil {
		column = known.Name
	}
	return doubt.OfSaved(d.Name, column, key+" of "+d.Name+"."+column)
}

// datasetsOf returns the named dataset and then the others. One that shaping has yet to make has only a name.
func datasetsOf(name string, others []string, datasets table.Datasets) (found table.Datasets) {
	for _, name := range slices.Compact(slices.Concat([]string{name}, others)) {
		d, err := datasets.Find(name)
		if err != nil {
			d = &table.Dataset{Name: strings.ToLower(name)}
		}
		found = append(found, d)
	}
	return found
}

// SavedTimes returns a doubt for each saved setting that decides the periods of these datasets.
func (c *Config) SavedTimes(datasets table.Datasets) (doubts []doubt.Doubt) {
	if len(datasets) > 0 {
		doubts = c.SavedCalendar()
	}
	for _, d := range datasets {
		if t := c.Table(d.Name); t.Time != "" && t.fileOf("time") == SavedName {
			doubts = append(doubts, doubt.OfSaved(d.Name, "", "time of "+d.Name+" ("+t.Time+")"))
		}
	}
	return doubts
}

// LeftOut returns the doubt that goes with every result while the saved file cannot be used, or none.
func (c *Config) LeftOut() []doubt.Doubt {
	if c.saved.leftOut == "" {
		return nil
	}
	const remedy = "The list of problems says why. Mend or delete the file."
	return []doubt.Doubt{{Kind: doubt.Settings, Fact: c.saved.leftOut, Remedy: remedy}}
}

// IsSaved reports whether a key of the top level, such as about, comes from reckon.saved.yaml.
func (c *Config) IsSaved(key string) bool { return slices.Contains(c.saved.parts, key) }
