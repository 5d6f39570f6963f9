package config

import (
	"slices"
	"strings"

	"reckon/store/internal/doubt"
)

// Unaccepted returns the doubts that accept does not silence. In place of one that only a saved accept silences, there is one that says so.
// c may be nil.
func (c *Config) Unaccepted(doubts []doubt.Doubt) []doubt.Doubt {
	if c == nil {
		return doubts
	}
	var left []doubt.Doubt
	for _, d := range doubts {
		t := c.Table(d.Dataset)
		paths := t.accepting(d)
		switch {
		case paths == nil:
			left = append(left, d)
		case !slices.ContainsFunc(paths, func(path string) bool { return t.fileOf(path) != SavedName }):
			saved := doubt.OfSaved(d.Dataset, d.Column, "accept of "+d.Dataset+" ("+string(d.Kind)+")")
			saved.Silences, saved.WhenAdded, saved.Filter = d.Kind, d.WhenAdded, d.Filter
			left = append(left, saved)
		}
	}
	return left
}

// accepting returns the paths of the keys that silence a doubt.
func (t Table) accepting(d doubt.Doubt) (paths []string) {
	if slices.Contains(t.Accept, string(d.Kind)) {
		paths = append(paths, "accept")
	}
	for name, c := range t.Columns {
		if slices.Contains(c.Accept, string(d.Kind)) && (strings.EqualFold(name, d.Column) || strings.EqualFold(name, d.Beside)) {
			paths = append(paths, "columns."+name+".accept")
		}
	}
	return paths
}
