package folder

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest"
)

// A unit is what is imported at once: a file, the files of a stacked dataset, or a folder of parts.
type unit struct {
	key      string // identifies it from one load to the next
	name     string // before any number that makes it unique
	stacked  bool
	patterns []string // of its files setting, if it has one
	files    []file
}

// units groups the files into units, in the order in which those may claim a name.
func units(files []file, c *config.Config) []unit {
	var all []unit
	inStack := map[string]bool{}
	for _, t := range c.Tables {
		stack := unit{key: "stack " + nameOf(t.Name), name: nameOf(t.Name), stacked: true, patterns: t.Files}
		for _, f := range files {
			if matches(t.Files, f.Name) {
				stack.files = append(stack.files, f)
				inStack[f.whole()] = true
			}
		}
		if stack.isDatabase() && len(t.Sheets) == 0 { // the pattern only asks for it to be read
			stack.key, stack.stacked = "database "+stack.name, false
		}
		if stack.files != nil {
			all = append(all, stack)
		}
	}
	places := map[string]int{}
	for _, f := range files {
		key := f.whole()
		at, begun := places[key]
		switch {
		case inStack[key] || f.byPattern:
		case begun:
			all[at].files = append(all[at].files, f)
		default:
			places[key] = len(all)
			name := nameOf(ingest.Stem(f.Name))
			all = append(all, unit{key: key, name: name, stacked: key != f.path, files: []file{f}})
		}
	}
	slices.SortStableFunc(all, func(a, b unit) int { return a.rank() - b.rank() })
	return all
}

// rank orders the units by their claim to a name.
func (u unit) rank() int {
	switch {
	case u.stacked && u.patterns != nil: // it was given its name
		return 0
	case u.isDatabase():
		return 2
	case strings.Contains(u.files[0].Name, "/"):
		return 3
	}
	return 1
}

// isDatabase reports whether the unit is one database, whose tables are each a dataset unless it is stacked.
func (u unit) isDatabase() bool { return len(u.files) == 1 && ingest.IsDatabase(u.files[0].Name) }

// whole returns the path of the file or, if it is a part, of its folder.
func (f file) whole() string {
	folder := ingest.PartsFolder(f.Name)
	if folder == "" {
		return f.path
	}
	return filepath.Clean(f.path[:len(f.path)-len(f.Name)+len(folder)])
}

// mayLack returns why some of the unit's files may not have been listed, or "".
func (u unit) mayLack(l Listing) string {
	if !u.stacked {
		return ""
	}
	if u.patterns != nil && l.missing != nil {
		return l.missing[0].Reason
	}
	parts := ingest.PartsFolder(u.files[0].Name)
	at := slices.IndexFunc(l.closed, func(c closedFolder) bool {
		if c.name == "." {
			return slices.ContainsFunc(u.patterns, reachesSubfolders)
		}
		holdsParts := u.patterns == nil && parts != "" && ingest.PartsFolder(c.name+"/") == parts
		return holdsParts || reachesInto(u.patterns, c.name)
	})
	if at < 0 {
		return ""
	}
	return l.closed[at].reason
}

// unmatchedPatterns returns a doubt for each pattern of a stack that matches no file, though others do.
func (u unit) unmatchedPatterns(dataset string) (doubts []doubt.Doubt) {
	for _, pattern := range u.patterns {
		if !slices.ContainsFunc(u.files, func(f file) bool { return matches([]string{pattern}, f.Name) }) {
			doubts = append(doubts, doubt.Doubt{
				Kind: doubt.Gap, Dataset: dataset,
				Fact:   fmt.Sprintf("%s may lack some rows: no file matches its pattern %q.", dataset, pattern),
				Remedy: "Correct that pattern under files in reckon.yaml, or remove it.",
			})
		}
	}
	return doubts
}
