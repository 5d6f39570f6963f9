package folder

import (
	"path"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/ingest"
)

// A unit is what is imported at once: a file, or the files of a stacked dataset.
type unit struct {
	name    string // before any number that makes it unique
	stacked bool
	files   []file
}

// key identifies the unit from one load to the next.
func (u unit) key() string {
	if u.stacked {
		return "stack " + u.name
	}
	return u.files[0].path
}

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // a bad pattern matches nothing, which is reported
		return found || strings.EqualFold(pattern, name)
	})
}

// units shares the files out. Stacks come first, so that they get the names that they were given.
func units(files []file, c *config.Config) []unit {
	var all []unit
	inStack := map[string]bool{}
	for _, t := range c.Tables {
		stack := unit{name: nameOf(t.Name), stacked: true}
		for _, f := range files {
			if matches(t.Files, f.Name) {
				stack.files, inStack[f.path] = append(stack.files, f), true
			}
		}
		if stack.files != nil {
			all = append(all, stack)
		}
	}
	for _, f := range files {
		if !inStack[f.path] {
			all = append(all, unit{name: nameOf(ingest.Stem(f.Name)), files: []file{f}})
		}
	}
	return all
}
