package folder

import (
	"io/fs"
	"slices"
	"time"

	"reckon/store/internal/ingest"
)

// How long a file must stand still to count as complete.
const (
	// startPause applies to a file that was last written before the first look. It is too short to notice.
	startPause = 100 * time.Millisecond
	// writePause applies to a file that changed after that.
	writePause = 2 * time.Second
	// heldPause applies while a program has the file open for writing. Some never close it.
	heldPause = 10 * time.Minute
)

// restPerEntry is how long to wait between two looks, for each file or folder in the subfolders.
// It is far longer than looking at one takes.
const restPerEntry = 250 * time.Microsecond

// A Watcher lists the same places again and again, and so can tell which files are still being written.
type Watcher struct {
	Paths    []string // absolute, of folders and files
	FS       fs.FS    // if not nil, its root is read in place of Paths
	Settings string   // the path of the one reckon.yaml to use, or "" for those in the folders
	Draft    string   // if not "", it stands for the text of the saved file that definitions go into

	Recursive bool // subfolders are read too
	// Reports is the path of a folder that is never read for data, or "".
	// If there are neither Paths nor Settings, the saved file lies there.
	Reports string

	own      Settings // what the user wrote, which alone can add files to a listing
	patterns []string // of its files settings
	lastLook time.Time
	last     Listing
	isFolder map[string]bool // for each path that has ever been there; nil before the first look
}

// Look returns the state of the files now.
func (w *Watcher) Look() Listing {
	pause := writePause
	if w.isFolder == nil {
		pause, w.isFolder = 0, map[string]bool{}
	}
	before := map[string]file{}
	for _, f := range slices.Concat(w.last.data, w.last.settings) {
		before[f.path] = f
	}
	follow := func(files []file) {
		now := time.Now()
		for i := range files {
			files[i].follow(before[files[i].path], now, pause)
		}
	}
	var l Listing
	folders := w.listSettings(&l)
	follow(l.settings)
	w.readPatterns(l)
	w.listData(&l, folders)
	follow(l.data)
	l.saved = w.listSaved(l, folders)
	w.last, w.lastLook = l, time.Now()
	return l
}

// readPatterns keeps the patterns up to date with the listing's reckon.yaml files.
func (w *Watcher) readPatterns(l Listing) {
	if slices.EqualFunc(l.settings, w.last.settings, file.sameState) &&
		slices.Equal(l.missingFolders, w.last.missingFolders) {
		return
	}
	w.patterns = nil
	for _, t := range w.own.Read(Listing{settings: l.settings, missingFolders: l.missingFolders}).Tables {
		w.patterns = append(w.patterns, t.Files...)
	}
}

// Due reports whether it is time to look again. The more the subfolders hold, the longer that takes.
func (w *Watcher) Due() bool {
	return time.Since(w.lastLook) >= time.Duration(w.last.entries)*restPerEntry
}

// follow compares f with what it was at the last look, to work out whether it is being written,
// and whether to try again after the system refused to read it.
func (f *file) follow(before file, now time.Time, pause time.Duration) {
	mayBeHeld := true
	switch {
	case f.sameContent(before):
		f.written, f.quiet, mayBeHeld = before.written, before.quiet, before.held
		f.access = before.access.retry(f.Name, now)
		f.FS = f.access
	case f.info != nil:
		// A network drive's clock may be wrong, so the file's own time counts only if it was not seen to change.
		f.written = now
		if !f.sameFile(before) && f.info.ModTime().Before(now) {
			f.written = f.info.ModTime()
		}
		f.quiet = f.written.Add(pause)
	}
	if ingest.IsDatabase(f.Name) {
		return // its copy is whole at any moment
	}
	f.held = mayBeHeld && f.readable() == nil && now.Sub(f.written) < heldPause && hasWriter(f.access.files, f.Name)
	f.writing = f.held || now.Before(f.quiet)
}

// NextWriteBy returns the time by which a program that is busy writing one of the files will have written again.
func (l Listing) NextWriteBy() time.Time {
	var latest time.Time
	for _, f := range slices.Concat(l.data, l.settings) {
		if f.written.After(latest) {
			latest = f.written
		}
	}
	return latest.Add(startPause)
}
