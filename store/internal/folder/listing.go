// Package folder owns the way from folders of files to named datasets: which
// files count, what they are called, which settings they get, and what a reload keeps.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// A folder is a place to read from.
type folder struct {
	files fs.FS
	path  string   // tells folders apart
	real  string   // the path without symbolic links; "" if the files are not on a disk
	whole bool     // it was given as a path itself
	named []string // its files that were given as paths

	entries []fs.DirEntry
	err     error // why there are none
}

// A Listing is the state of the folders at one moment.
type Listing struct {
	data           []file
	settings       []file
	saved          []savedFile     // in the places where one may be; definitions go into the first
	unread         []string        // data files that lie beside those asked for
	missing        []table.Problem // the paths that cannot be opened
	missingFolders []string        // those of them that are folders
	closed         []closedFolder

	passedFiles, passedFolders []string // that could hold data, and that nothing asks for
	entries                    int      // how many files and folders were looked at in subfolders
}

// Equal reports whether loading the two listings would give the same.
func (l Listing) Equal(other Listing) bool {
	return slices.EqualFunc(l.data, other.data, file.sameState) &&
		slices.EqualFunc(l.settings, other.settings, file.sameState) &&
		slices.Equal(l.missing, other.missing) && slices.Equal(l.closed, other.closed) &&
		slices.Equal(l.passedFiles, other.passedFiles) && slices.Equal(l.passedFolders, other.passedFolders) &&
		slices.EqualFunc(l.saved, other.saved, savedFile.equal)
}

// Bytes returns the size of all the data files.
func (l Listing) Bytes() int64 { return sizeOf(l.data) }

func (l Listing) names() []string {
	names := make([]string, len(l.data))
	for i, f := range l.data {
		names[i] = f.Name
	}
	return names
}

// problems returns the paths and the subfolders that are not read.
func (l Listing) problems() []table.Problem {
	problems := slices.Clone(l.missing)
	for _, c := range l.closed {
		problems = append(problems, table.Problem{File: c.name, Reason: c.reason})
	}
	return problems
}

// listSettings finds the reckon.yaml files, and returns the folders that can be opened.
func (w *Watcher) listSettings(l *Listing) []folder {
	if w.Settings != "" {
		dir := filepath.Dir(w.Settings)
		l.settings = append(l.settings, stat(folder{files: os.DirFS(dir), path: dir}, filepath.Base(w.Settings)))
	}
	folders := w.folders(l)
	for i := range folders {
		folder := &folders[i]
		folder.entries, folder.err = fs.ReadDir(folder.files, ".")
		if folder.err != nil {
			// Whatever the folder's reckon.yaml hides is unknown, so none of its files is read.
			l.addMissing(folder.path, folder.err)
			l.missingFolders = append(l.missingFolders, folder.path)
			continue
		}
		for _, entry := range folder.entries {
			if w.Settings == "" && isSettings(entry) {
				l.settings = append(l.settings, stat(*folder, entry.Name()))
			}
		}
	}
	return folders
}

// listData finds the data files, naming none twice.
func (w *Watcher) listData(l *Listing, folders []folder) {
	reports, _ := os.Stat(w.Reports) // one that is not there cannot be entered
	seen := map[string]bool{}
	for _, folder := range folders {
		if folder.real != "" && folder.whole {
			seen[folder.real] = true
		}
	}
	for _, folder := range folders {
		if folder.err != nil {
			l.keepFiles(w.last, folder, folder.err)
			continue
		}
		tree := walk{
			folder: folder, recursive: w.Recursive, patterns: w.patterns,
			ownSettings: w.Settings == "", reports: reports, seen: seen,
		}
		found := tree.run()
		l.data = append(l.data, found.data...)
		l.unread = append(l.unread, found.unread...)
		l.closed = append(l.closed, found.closed...)
		l.passedFiles = append(l.passedFiles, found.passedFiles...)
		l.passedFolders = append(l.passedFolders, found.passedFolders...)
		l.entries += found.entries
	}
	// A file that was given as a path may also lie in a subfolder of another. It counts as the former.
	given := map[string]bool{}
	nested := func(f file) int { return min(1, strings.Count(f.Name, "/")) }
	slices.SortStableFunc(l.data, func(f, g file) int { return nested(f) - nested(g) })
	l.data = slices.DeleteFunc(l.data, func(f file) bool {
		again := given[f.path]
		given[f.path] = true
		return again
	})
}

// folders groups the paths by folder. A path that has never existed could be a file or a folder,
// so it is only listed as missing.
func (w *Watcher) folders(l *Listing) []folder {
	if w.FS != nil {
		return []folder{{files: w.FS, whole: true}}
	}
	var folders []folder
	for _, path := range w.Paths {
		info, err := os.Stat(path)
		if err == nil {
			w.isFolder[path] = info.IsDir() && !holdsParts(path)
		}
		isFolder, known := w.isFolder[path]
		if !known {
			l.addMissing(path, err)
			continue
		}
		dir := path
		if !isFolder {
			dir = filepath.Dir(path)
		}
		at := slices.IndexFunc(folders, func(f folder) bool { return f.path == dir })
		if at < 0 {
			at = len(folders)
			folders = append(folders, folder{files: os.DirFS(dir), path: dir, real: realPath(dir)})
		}
		if isFolder {
			folders[at].whole = true
		} else {
			folders[at].named = append(folders[at].named, filepath.Base(path))
		}
	}
	return folders
}

// holdsParts reports whether a folder that was given as a path holds the parts of one table, as sales.parquet/ does.
// A folder with a reckon.yaml never does.
func holdsParts(dir string) bool {
	if ingest.PartsFolder(filepath.Base(dir)+"/") == "" {
		return false
	}
	entries, _ := os.ReadDir(dir) // the walk reports a failure
	return !slices.ContainsFunc(entries, isSettings)
}

func (l *Listing) addMissing(path string, err error) {
	reason := fmt.Sprintf("Cannot open %s: %v. It will be read as soon as it can be opened.", path, cause(err))
	l.missing = append(l.missing, table.Problem{File: filepath.Base(path), Reason: reason})
}

// keepFiles lists the files of a folder that has gone missing as unreadable,
// so that their datasets keep their names and their last good versions.
func (l *Listing) keepFiles(last Listing, folder folder, err error) {
	for _, f := range last.data {
		if f.path == filepath.Join(folder.path, f.Name) {
			f.info, f.err = nil, err
			l.data = append(l.data, f)
		}
	}
}

// cause returns the system's reason without the operation and the path.
func cause(err error) error {
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		return system.Err
	}
	return err
}
