package config

import (
	"errors"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/doubt"
)

// Unaccepted returns the doubts that no accept key silences. Where only a saved accept silences a doubt,
// the result has a doubt that says so in its place. c may be nil.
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
			saved.Silences, saved.WhenAdded = d.Kind, d.WhenAdded
			saved.Filter, saved.OtherFilter = d.Filter, d.OtherFilter
			left = append(left, saved)
		}
	}
	return left
}

// accepting returns the table whose accept keys silence a doubt about the named dataset, and the paths of those keys.
// A sql dataset inherits the accept keys of the table that it reads.
func (c *Config) accepting(name string, d doubt.Doubt, seen map[string]bool) (Table, []string) {
	t := c.Table(name)
	paths := t.accepting(d)
	if paths != nil || t.SQL == "" || seen[foldName(name)] || !slices.Contains(doubt.Acceptable, d.Kind) {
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
		isAbout := strings.EqualFold(name, d.Column) || strings.EqualFold(name, d.Beside)
		if isAbout && slices.Contains(c.Accept, string(d.Kind)) {
			paths = append(paths, "columns."+name+".accept")
		}
	}
	return paths
}
