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
	only  []string // if not empty, the only data files to read
}

// A Listing is the state of the folders at one moment.
type Listing struct {
	data     []file
	settings []file
	unread   []string        // data files that lie beside those asked for
	missing  []table.Problem // the paths that cannot be opened
	away     []string        // those of them that are folders
}

// Equal reports whether loading the two listings would give the same.
func (l Listing) Equal(other Listing) bool {
	same := func(f, g file) bool { return f.unchanged(g) && f.writing == g.writing }
	return slices.EqualFunc(l.data, other.data, same) && slices.EqualFunc(l.settings, other.settings, same) &&
		slices.Equal(l.missing, other.missing)
}

// Bytes returns the size of all the data files.
func (l Listing) Bytes() int64 { return sizeOf(l.data) }

// list finds the files that count, naming none twice.
func (w *Watcher) list() Listing {
	var l Listing
	if w.Settings != "" {
		dir := filepath.Dir(w.Settings)
		l.settings = append(l.settings, stat(folder{files: os.DirFS(dir), path: dir}, filepath.Base(w.Settings)))
	}
	for _, folder := range w.folders(&l) {
		entries, err := fs.ReadDir(folder.files, ".")
		if err != nil {
			// Whatever the folder's reckon.yaml hides is unknown, so none of its files is read.
			l.addMissing(folder.path, err)
			l.away = append(l.away, folder.path)
			l.keepFiles(w.last, folder, err)
			continue
		}
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		names = append(names, folder.only...)
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			l.add(folder, name, w.Settings == "")
		}
	}
	return l
}

// folders groups the paths by folder. A path that has never been there could be a file or a folder, so it has none.
func (w *Watcher) folders(l *Listing) []folder {
	if w.FS != nil {
		return []folder{{files: w.FS}}
	}
	var folders []folder
	for _, path := range w.Paths {
		info, err := os.Stat(path)
		if err == nil {
			w.isFolder[path] = info.IsDir()
		}
		isFolder, known := w.isFolder[path]
		if !known {
			l.addMissing(path, err)
			continue
		}
		var only []string
		if !isFolder {
			path, only = filepath.Dir(path), []string{filepath.Base(path)}
		}
		switch at := slices.IndexFunc(folders, func(f folder) bool { return f.path == path }); {
		case at < 0:
			folders = append(folders, folder{os.DirFS(path), path, only})
		case only == nil || folders[at].only == nil:
			folders[at].only = nil
		default:
			folders[at].only = append(folders[at].only, only...)
		}
	}
	return folders
}

func (l *Listing) add(folder folder, name string, withSettings bool) {
	switch lower := strings.ToLower(name); {
	case lower == "reckon.yaml" || lower == "reckon.yml":
		if withSettings {
			l.settings = append(l.settings, stat(folder, name))
		}
	case slices.Contains(folder.only, name):
		l.data = append(l.data, stat(folder, name))
	case !isData(name):
	case folder.only != nil:
		l.unread = append(l.unread, name)
	default:
		if f := stat(folder, name); f.info == nil || !f.info.IsDir() {
			l.data = append(l.data, f)
		}
	}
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

// isData reports whether a file is meant as data. That includes spreadsheets
// that cannot be read, so that the user learns why they are missing.
func isData(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return false
	}
	unsupported := []string{".xls", ".xlsb", ".ods", ".numbers"}
	return ingest.Supports(name) || slices.Contains(unsupported, strings.ToLower(filepath.Ext(name)))
}
