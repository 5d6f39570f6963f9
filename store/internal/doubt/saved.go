package doubt

import (
	"slices"
	"strings"

	"reckon/store/table"
)

const (
	maxSettings  = 5 // that one notice names
	moreSettings = "and more"
	separator    = "; "
)

// OfSaved returns the doubt that a saved setting, such as "where of sales",
// casts on a dataset or on one of its columns.
func OfSaved(dataset, column, setting string) Doubt {
	fact := table.SavedNotice + strings.ReplaceAll(setting, separator, ";") + "."
	return Doubt{Kind: Saved, Dataset: dataset, Column: column, Fact: fact}
}

// Join returns the notices without repeats. Those on saved settings are merged into one, which comes last.
func Join(notices []string) (joined []string) {
	var settings []string
	seen := map[string]bool{}
	for _, notice := range notices {
		if seen[notice] {
			continue
		}
		seen[notice] = true
		list, isOnSaved := strings.CutPrefix(notice, table.SavedNotice)
		if !isOnSaved {
			joined = append(joined, notice)
			continue
		}
		for setting := range strings.SplitSeq(strings.TrimSuffix(list, "."), separator) {
			if len(settings) <= maxSettings && !slices.Contains(settings, setting) {
				settings = append(settings, setting)
			}
		}
	}
	if settings == nil {
		return joined
	}
	if len(settings) > maxSettings {
		settings[maxSettings] = moreSettings
	}
	return append(joined, table.SavedNotice+strings.Join(settings, separator)+".")
}
