package folder

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
)

// hiddenHeaders returns the table's hidden columns, and every name that from ties to one of them.
func hiddenHeaders(t config.Table) []string {
	all := hidden(t)
	for grew := len(all) > 0; grew; {
		grew = false
		for name, c := range t.Columns {
			tied := append([]string{name}, c.From...)
			shown := slices.DeleteFunc(slices.Clone(tied), func(name string) bool { return containsFold(all, name) })
			if len(shown) > 0 && len(shown) < len(tied) {
				all, grew = append(all, shown...), true
			}
		}
	}
	return all
}

// otherNames returns the datasets that a file would be in if it stood alone, or at the top of the data folder.
func otherNames(f file, c *config.Config) []string {
	others := []string{nameOf(ingest.Stem(f.Name))}
	if !atTop(f.Name) {
		base := path.Base(cmp.Or(ingest.PartsFolder(f.Name), f.Name))
		for _, t := range c.Tables {
			if matches(t.Files, base) {
				others = append(others, t.Name)
			}
		}
	}
	return others
}

// checkPartitions makes the config unsafe if it hides a column whose values are the names of folders.
// Paths are shown in too many places for such values to stay hidden.
func (c *Contents) checkPartitions(listing Listing) {
	for _, t := range c.Config.Tables {
		headers := hiddenHeaders(t)
		if headers == nil {
			continue
		}
		for _, f := range listing.data {
			partitions := ingest.Partitions(f.Name)
			at := slices.IndexFunc(partitions, func(p ingest.Partition) bool { return containsFold(headers, p.Key) })
			if at >= 0 && isMeantFor(t, f.Name) {
				err := fmt.Errorf("%q cannot be hidden, because its values are in the names of folders. "+
					"Export the data without that partition.", partitions[at].Key)
				c.makeUnsafe(t.File, t.Wrap("columns", err).Error())
				c.Problems = nil // they show paths too
				break
			}
		}
	}
}
