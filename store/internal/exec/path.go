package exec

import (
	"context"
	"fmt"
	"strings"
)

type pathsKey struct{}

// WithPaths returns a context in which note is told how each query on files ran, and why the arrays
// declined it if they did. The words quote no data. note must be safe for concurrent use, and may be nil.
func WithPaths(ctx context.Context, note func(path string)) context.Context {
	return context.WithValue(ctx, pathsKey{}, note)
}

func notePath(ctx context.Context, path string) {
	if note, _ := ctx.Value(pathsKey{}).(func(string)); note != nil {
		note(path)
	}
}

// path says how a remainder runs. why is the reason that the arrays declined the whole, or nil.
func (r *remainder) path(why error) string {
	var help []string
	if len(r.standIns) > 0 {
		help = append(help, "groups from the arrays")
	}
	if len(r.indexes) > 0 {
		help = append(help, "indexes")
	}
	path := "SQLite"
	if help != nil {
		path += " with " + strings.Join(help, " and ")
	}
	if r.whyNotGrouped != nil { // that costs more than whatever comes after the groups
		why = r.whyNotGrouped
	}
	if why == nil {
		return path
	}
	return fmt.Sprintf("%s, because %v", path, why)
}
