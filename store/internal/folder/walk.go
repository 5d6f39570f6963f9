package folder

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/ingest"
)

// maxEntries is how many files and folders the subfolders of one path may hold.
const maxEntries = 20_000

// A walk decides which files of one folder and its subfolders are read. Nothing else does.
type walk struct {
	folder
	recursive   bool
	patterns    []string        // of the files settings that the user wrote
	ownSettings bool            // a reckon.yaml applies to the folder that it lies in
	reports     fs.FileInfo     // the folder that is never entered, or nil
	seen        map[string]bool // the real paths of the folders that are read already

	found         Listing
	queue, linked []subfolder // that are still to be read
}

// A subfolder is a folder that a walk has come to.
type subfolder struct {
	name string // from the data folder
	real string // without symbolic links; "" if the files are not on a disk
}

// A closedFolder is a subfolder that should be read and is not.
type closedFolder struct {
	name   string
	reason string
}

func (w *walk) run() Listing {
	w.visit(subfolder{".", w.real}, w.entries)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(w.named))) {
		f := stat(w.folder, name)
		isSettings := containsFold(settingsNames, name)
		if !isSettings && (f.info == nil || !f.info.IsDir()) {
			w.found.data = append(w.found.data, f)
		}
	}
	slices.SortFunc(w.found.data, func(f, g file) int { return strings.Compare(f.Name, g.Name) })
	top := w.found
	for len(w.queue)+len(w.linked) > 0 {
		if len(w.queue) == 0 { // links come last, so that a folder that has its own name is read under that
			w.queue, w.linked = w.linked, nil
		}
		next := w.queue[0]
		w.queue = w.queue[1:]
		w.enter(next)
		if w.found.entries > maxEntries {
			// Reading only some of the files would give stacks that look complete.
			top.entries = maxEntries
			reason := fmt.Sprintf("No subfolder of %s is read, "+
				"because they hold more files and folders than the limit of 20,000. "+
				"Give a folder further down, or name the subfolders in files.", filepath.Base(w.path))
			top.closed = []closedFolder{{".", reason}}
			return top
		}
	}
	return w.found
}

func (w *walk) enter(sub subfolder) {
	if w.seen[sub.real] {
		return
	}
	if sub.real != "" {
		w.seen[sub.real] = true
	}
	entries, err := fs.ReadDir(w.files, sub.name)
	w.found.entries += len(entries)
	refuse := func(why string) {
		reason := "The folder " + sub.name + " is not read: " + why
		w.found.closed = append(w.found.closed, closedFolder{sub.name, reason})
	}
	switch {
	case w.found.entries > maxEntries:
	case err != nil:
		refuse(cause(err).Error() + ". It will be read as soon as it can be opened.")
	case w.ownSettings && slices.ContainsFunc(entries, isSettings):
		refuse("it has a reckon.yaml of its own, which may keep data back. " +
			"Give it as a path of its own, or move its settings to the top.")
	case slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "_delta_log" }):
		refuse("it is a Delta table, whose files also hold rows that were deleted or replaced. " +
			"Export the table as plain Parquet.")
	default:
		w.visit(sub, entries)
	}
}

func (w *walk) visit(in subfolder, entries []fs.DirEntry) {
	for _, entry := range entries {
		name := path.Join(in.name, entry.Name())
		switch {
		case isSkipped(name) && !slices.Contains(w.named, name):
		case w.isFolder(name, entry):
			w.addFolder(in, name, entry)
		case !slices.Contains(w.named, name):
			w.addFile(name)
		}
	}
}

func (w *walk) isFolder(name string, entry fs.DirEntry) bool {
	if entry.IsDir() || entry.Type().IsRegular() {
		return entry.IsDir()
	}
	info, err := fs.Stat(w.files, name)
	return err == nil && info.IsDir()
}

// asked reports whether a file is, or lies in, one of the paths that were given.
func (w *walk) asked(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return w.whole || slices.Contains(w.named, first)
}

// atTop reports whether a file lies in the data folder itself, or is a part of a folder that does.
func atTop(name string) bool {
	first, _, nested := strings.Cut(name, "/")
	return !nested || ingest.PartsFolder(name) == first
}

func (w *walk) addFile(name string) {
	usual := isData(name) && !ingest.MustBeNamed(name) && (w.recursive || atTop(name))
	switch {
	case !isData(name):
	case !w.asked(name):
		w.found.unread = append(w.found.unread, name)
	case usual || matches(w.patterns, name):
		f := stat(w.folder, name)
		f.byPattern = !usual
		w.found.data = append(w.found.data, f)
	default:
		w.found.passedFiles = append(w.found.passedFiles, name)
	}
}

func (w *walk) addFolder(in subfolder, name string, entry fs.DirEntry) {
	sub, isLink := subfolder{name: name}, !entry.IsDir()
	switch {
	case in.real != "" && isLink:
		sub.real = realPath(filepath.Join(in.real, entry.Name()))
	case in.real != "":
		sub.real = filepath.Join(in.real, entry.Name())
	}
	switch {
	case !w.asked(name):
		if ingest.PartsFolder(name+"/") != "" {
			w.found.unread = append(w.found.unread, name)
		}
	case w.seen[sub.real] || w.isReports(name):
	case isLink && (sub.real == "" || holds(sub.real, in.real)): // it leads round in a circle, or could
	case !w.recursive && !atTop(name+"/") && !reachesInto(w.patterns, name):
		w.found.passedFolders = append(w.found.passedFolders, name)
	case isLink:
		w.linked = append(w.linked, sub)
	default:
		w.queue = append(w.queue, sub)
	}
}

func (w *walk) isReports(name string) bool {
	if w.reports == nil {
		return false
	}
	info, err := fs.Stat(w.files, name)
	return err == nil && os.SameFile(info, w.reports)
}

// realPath returns a path without its symbolic links, or "" if they cannot be followed.
func realPath(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	return real
}

// holds reports whether a path is a folder or lies in it.
func holds(folder, path string) bool {
	inside, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(inside)
}

var settingsNames = []string{"reckon.yaml", "reckon.yml"}

func isSettings(entry fs.DirEntry) bool { return containsFold(settingsNames, entry.Name()) }

// isSkipped reports whether a file or folder is one that programs keep for themselves.
func isSkipped(name string) bool {
	base := path.Base(name)
	// Spark and Hadoop leave files such as _SUCCESS and _temporary among the parts.
	isMarker := strings.HasPrefix(base, "_") && !strings.Contains(base, "=") && ingest.PartsFolder(name) != ""
	isHidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "~$")
	return isMarker || isHidden || strings.EqualFold(base, "Thumbs.db")
}

// isData reports whether a file may be meant as data. That includes spreadsheets
// that cannot be read, so that the user learns why they are missing.
func isData(name string) bool {
	extension := path.Ext(name)
	if ingest.PartsFolder(name) != "" {
		// Parts have all kinds of extension, and skipping one would silently lose rows. So list what is not a part.
		notParts := []string{".crc", ".md", ".txt", ".json", ".yaml", ".yml", ".log", ".ini", ".db", ".tmp"}
		return !containsFold(notParts, extension)
	}
	return ingest.Supports(name) || containsFold([]string{".xls", ".xlsb", ".ods", ".numbers"}, extension)
}
