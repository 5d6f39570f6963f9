// Package folder owns the way from folders of files to named datasets: which
// files count, what they are called, which settings they get, and what a reload keeps.
package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/ingest"
)

// A Folder is a place to read from.
type Folder struct {
	FS   fs.FS
	Path string   // tells folders apart
	Only []string // if not empty, the only data files to read
}

// Folders turns the paths of folders and files into Folders, naming no file twice.
func Folders(paths []string) ([]Folder, error) {
	var folders []Folder
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		var only []string
		if !info.IsDir() {
			path, only = filepath.Dir(path), []string{filepath.Base(path)}
		}
		switch at := slices.IndexFunc(folders, func(f Folder) bool { return f.Path == path }); {
		case at < 0:
			folders = append(folders, Folder{os.DirFS(path), path, only})
		case only == nil || folders[at].Only == nil:
			folders[at].Only = nil
		default:
			folders[at].Only = append(folders[at].Only, only...)
		}
	}
	return folders, nil
}

// A file is a file as it was when it was listed.
type file struct {
	ingest.File
	path string
	info fs.FileInfo // nil if err is not
	err  error
}

func stat(folder Folder, name string) file {
	info, err := fs.Stat(folder.FS, name)
	return file{ingest.File{FS: folder.FS, Name: name}, filepath.Join(folder.Path, name), info, err}
}

// unchanged reports whether f and g are one file with, as far as can be told, the same content.
func (f file) unchanged(g file) bool {
	if f.info == nil || g.info == nil {
		return f.path == g.path && f.info == nil && g.info == nil
	}
	replaced := os.SameFile(f.info, f.info) && !os.SameFile(f.info, g.info) // only a disk's files have an identity
	return f.path == g.path && !replaced && f.info.Size() == g.info.Size() &&
		f.info.Mode() == g.info.Mode() && f.info.ModTime().Equal(g.info.ModTime())
}

// A Listing is the state of the folders at one moment.
type Listing struct {
	data     []file
	settings []file
	unread   []string // data files that lie beside those asked for
}

// Equal reports whether nothing changed between two listings.
func (l Listing) Equal(other Listing) bool {
	return slices.EqualFunc(l.data, other.data, file.unchanged) && slices.EqualFunc(l.settings, other.settings, file.unchanged)
}

// Bytes returns the size of all the data files.
func (l Listing) Bytes() int64 { return sizeOf(l.data) }

func sizeOf(files []file) (total int64) {
	for _, f := range files {
		if f.info != nil {
			total += f.info.Size()
		}
	}
	return total
}

// List looks at the folders. settings is the path of the one reckon.yaml to use, or "" for those in the folders.
func List(folders []Folder, settings string) Listing {
	var l Listing
	if settings != "" {
		dir := filepath.Dir(settings)
		l.settings = append(l.settings, stat(Folder{FS: os.DirFS(dir), Path: dir}, filepath.Base(settings)))
	}
	for _, folder := range folders {
		entries, err := fs.ReadDir(folder.FS, ".")
		if err != nil {
			// Whatever the folder's reckon.yaml hides is unknown, so none of its files is read.
			l.data = append(l.data, file{File: ingest.File{Name: filepath.Base(folder.Path)}, path: folder.Path, err: err})
			continue
		}
		for _, entry := range entries {
			name := entry.Name()
			switch lower := strings.ToLower(name); {
			case lower == "reckon.yaml" || lower == "reckon.yml":
				if settings == "" {
					l.settings = append(l.settings, stat(folder, name))
				}
			case slices.Contains(folder.Only, name):
				l.data = append(l.data, stat(folder, name))
			case !isData(name):
			case folder.Only != nil:
				l.unread = append(l.unread, name)
			default:
				if f := stat(folder, name); f.info == nil || !f.info.IsDir() {
					l.data = append(l.data, f)
				}
			}
		}
	}
	return l
}

// isData reports whether a file is meant as data. That includes spreadsheets
// that cannot be read, so that the user learns why they are missing.
func isData(name string) bool {
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
		return false
	}
	return ingest.Supports(name) || slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, strings.ToLower(filepath.Ext(name)))
}
