package config

import (
	"errors"
	"slices"
	"strings"

	"reckon/guard"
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
		t, paths := c.accepting(d.Dataset, d, map[string]bool{})
		switch {
		case paths == nil:
			left = append(left, d)
		case !slices.ContainsFunc(paths, func(path string) bool { return t.fileOf(path) != SavedName }):
			saved := doubt.OfSaved(d.Dataset, d.Column, "accept of "+d.Dataset+" ("+string(d.Kind)+")")
			saved.Silences, saved.WhenAdded, saved.Filter, saved.OtherFilter = d.Kind, d.WhenAdded, d.Filter, d.OtherFilter
			left = append(left, saved)
		}
	}
	return left
}

// accepting returns the table whose keys silence a doubt about the named one, and their paths. A sql dataset has those of the table that it reads.
func (c *Config) accepting(name string, d doubt.Doubt, seen map[string]bool) (Table, []string) {
	t := c.Table(name)
	if paths := t.accepting(d); paths != nil || t.SQL == "" || seen[foldName(name)] || !slices.Contains(doubt.Acceptable, d.Kind) {
		return t, paths
	}
	seen[foldName(name)] = true
	// A join or a union can bring about a fault that nobody has checked, so only SQL over one table counts.
	_, err := guard.Check(t.SQL, guard.Rules{})
	if first, ok := errors.AsType[*guard.TableError](err); ok {
		if _, err := guard.Check(t.SQL, guard.Rules{Tables: []string{first.Name}}); err == nil {
			return c.accepting(first.Name, d, seen)
		}
	}
	return t, nil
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
