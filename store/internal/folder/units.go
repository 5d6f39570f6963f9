package folder

import (
	"path/filepath"
	"slices"

	"reckon/store/internal/config"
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

// units shares the files out. Stacks come first, so that they get the names that they were given.
func units(files []file, c *config.Config) []unit {
	var all []unit
	inStack := map[string]bool{}
	for _, t := range c.Tables {
		stack := unit{key: "stack " + nameOf(t.Name), name: nameOf(t.Name), stacked: true, patterns: t.Files}
		for _, f := range files {
			if matches(t.Files, f.Name) {
				stack.files, inStack[f.whole()] = append(stack.files, f), true
			}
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
			all = append(all, unit{key: key, name: nameOf(ingest.Stem(f.Name)), stacked: key != f.path, files: []file{f}})
		}
	}
	return all
}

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
	if u.patterns != nil && l.missing != nil {
		return l.missing[0].Reason
	}
	parts := ingest.PartsFolder(u.files[0].Name)
	at := slices.IndexFunc(l.closed, func(c closedFolder) bool {
		if c.name == "." {
			return slices.ContainsFunc(u.patterns, leavesTheTop)
		}
		return reachesInto(u.patterns, c.name) || u.patterns == nil && parts != "" && ingest.PartsFolder(c.name+"/") == parts
	})
	if at < 0 {
		return ""
	}
	return l.closed[at].reason
}
