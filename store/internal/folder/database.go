package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/ingest/database"
)

var besideSuffixes = []string{database.LogSuffix, database.JournalSuffix}

// isBeside reports whether a file is one that a database may or may not have beside it.
func isBeside(name string) bool {
	return slices.ContainsFunc(besideSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// statDatabase is like stat for a database, of which part may be in the files beside it.
// If it is a symbolic link, those files lie beside the file that it leads to.
func statDatabase(folder folder, name string) file {
	if real := realPath(filepath.Join(folder.path, name)); folder.real != "" && real != "" {
		folder.files = renamed{name, real}
	}
	f := statOne(folder, name)
	for _, suffix := range besideSuffixes {
		// An empty one comes and goes with each program that reads the database.
		beside := statOne(folder, name+suffix)
		if beside.info != nil && (beside.info.Size() > 0 || beside.readable() != nil) {
			f.beside = append(f.beside, beside)
		}
	}
	return f
}

// renamed is a file system that serves the file at path as name, and likewise path-wal as name-wal, and so on.
type renamed struct{ name, path string }

func (r renamed) pathOf(name string) string { return r.path + strings.TrimPrefix(name, r.name) }

func (r renamed) Open(name string) (fs.File, error) { return os.Open(r.pathOf(name)) }

func (r renamed) Stat(name string) (fs.FileInfo, error) { return os.Stat(r.pathOf(name)) }
