package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"reckon/store/internal/config"
)

// A savedFile is a place where a reckon.saved.yaml may lie, with what was there at one look.
type savedFile struct {
	config.SavedFile
	info fs.FileInfo // nil if there is no file
}

func (f savedFile) equal(g savedFile) bool { return SameSaved(f.SavedFile, g.SavedFile) }

// SameSaved reports whether two versions of a saved file mean the same.
func SameSaved(f, g config.SavedFile) bool {
	return f.Path == g.Path && f.Text == g.Text && fmt.Sprint(f.Err) == fmt.Sprint(g.Err)
}

// Saved returns the saved files, which need not exist. New definitions go into the first.
func (l Listing) Saved() []config.SavedFile {
	files := make([]config.SavedFile, len(l.saved))
	for i, f := range l.saved {
		files[i] = f.SavedFile
	}
	return files
}

// SavedFile returns the first of Saved. Its path is "" if the data has no place for one.
func (l Listing) SavedFile() config.SavedFile {
	if len(l.saved) == 0 {
		return config.SavedFile{}
	}
	return l.saved[0].SavedFile
}

// savedFolders returns the folders in which a saved file may lie:
// those that have a reckon.yaml, and then those where one would be.
func (w *Watcher) savedFolders(l Listing, data []folder) (folders []string) {
	if w.Settings != "" {
		return []string{filepath.Dir(w.Settings)}
	}
	if w.Paths == nil && w.Reports != "" {
		return []string{w.Reports}
	}
	if w.FS != nil {
		return nil
	}
	for _, f := range l.settings {
		folders = append(folders, filepath.Dir(f.path))
	}
	for _, folder := range data {
		folders = append(folders, folder.path)
	}
	return folders
}

// listSaved reads the saved files. Those that exist come first, so that definitions stay together.
func (w *Watcher) listSaved(l Listing, data []folder) []savedFile {
	var present, absent []savedFile
	var seen []string
	for _, folder := range w.savedFolders(l, data) {
		if slices.Contains(seen, folder) {
			continue
		}
		seen = append(seen, folder)
		f := w.lookAtSaved(l, folder)
		if f.info != nil {
			present = append(present, f)
		} else {
			absent = append(absent, f)
		}
	}
	files := slices.Concat(present, absent)
	if w.Draft != "" && files != nil {
		files[0] = savedFile{SavedFile: config.SavedFile{Path: files[0].Path, Text: w.Draft}}
	}
	return files
}

func (w *Watcher) lookAtSaved(l Listing, folder string) savedFile {
	path := filepath.Join(folder, config.SavedName)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	var before savedFile
	if at := slices.IndexFunc(w.last.saved, func(f savedFile) bool { return f.Path == path }); at >= 0 {
		before = w.last.saved[at]
	}
	if before.Path != "" && slices.Contains(l.missingFolders, folder) {
		return before // a missing folder keeps its last saved file, as it keeps its data and its reckon.yaml
	}
	f := readSaved(path)
	isSettings := func(settings file) bool { return settings.info != nil && os.SameFile(settings.info, f.info) }
	if f.info != nil && slices.ContainsFunc(l.settings, isSettings) {
		f.Text, f.Err = "", fmt.Errorf("%s is in use as the user's own settings, "+
			"so it holds no saved definitions. Give that file another name.", config.SavedName)
	}
	return f
}

// readSaved reads a saved file. It follows no link, since an error would then quote the file that the link leads to.
// It opens nothing that could hang.
func readSaved(path string) savedFile {
	f := savedFile{SavedFile: config.SavedFile{Path: path}}
	info, err := os.Lstat(path)
	switch {
	case err != nil: // a folder that cannot be searched holds no file that was saved from here
		return f
	case !info.Mode().IsRegular():
		f.info, f.Err = info, fmt.Errorf("%s is a link, a folder or something else that is not an ordinary file.",
			config.SavedName)
		return f
	}
	f.info = info
	text, err := readAtMost(path, config.MaxSavedBytes+1)
	if errors.Is(err, fs.ErrNotExist) {
		f.info = nil
	} else if err != nil {
		f.Err = fmt.Errorf("%s cannot be opened: %w.", config.SavedName, cause(err))
	}
	f.Text = string(text)
	return f
}

func readAtMost(path string, bytes int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|noFollowNoBlock, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, bytes))
}
