// Package newfile owns how reckon adds a file to a folder: under a name that is
// safe everywhere, whole or not at all, and never in place of another file.
package newfile

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A Draft is a file that is being written and has no name of its own yet.
type Draft struct {
	dir  string
	file *os.File
	lock *flock.Flock
}

// Begin starts a file in dir, which it creates. The caller must call Discard in the end.
func Begin(dir string) (*Draft, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, cannotSave(dir, err)
	}
	RemoveAbandoned(dir)
	// Not os.MkdirTemp, whose files only their owner can read: these are made to be shared.
	scratch := filepath.Join(dir, ".reckon-"+rand.Text()+".tmp")
	if err := os.Mkdir(scratch, 0o777); err != nil {
		return nil, cannotSave(dir, err)
	}
	d := &Draft{dir: dir, lock: flock.New(filepath.Join(scratch, lockName))}
	_ = d.lock.Lock() // where there are no locks, a draft's age decides
	var err error
	d.file, err = os.Create(filepath.Join(scratch, draftName))
	if err != nil {
		d.Discard()
		return nil, cannotSave(dir, err)
	}
	return d, nil
}

// Scratch returns a folder for temporary files, which is removed with the draft.
func (d *Draft) Scratch() string { return filepath.Dir(d.lock.Path()) }

func (d *Draft) Write(p []byte) (int, error) {
	n, err := d.file.Write(p)
	return n, cannotSave(d.dir, err)
}

// Publish gives the draft a name in its folder. If anything has that name, even
// a link that leads nowhere, the error is [fs.ErrExist] and another name may be tried.
func (d *Draft) Publish(name string) error {
	if err := errors.Join(d.file.Sync(), d.file.Close()); err != nil && !errors.Is(err, fs.ErrClosed) {
		return cannotSave(d.dir, err)
	}
	path := filepath.Join(d.dir, name)
	err := os.Link(d.file.Name(), path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		err = reserveAndRename(d.file.Name(), path)
	}
	return cannotSave(d.dir, err)
}

// PublishExactly is like Publish for a name that the user chose. If that is taken, the error says what to do.
func (d *Draft) PublishExactly(name string) error {
	err := d.Publish(name)
	if errors.Is(err, fs.ErrExist) {
		return taken(filepath.Join(d.dir, name))
	}
	return err
}

// CheckFree returns the error that PublishExactly would give for a taken name,
// so that a caller can fail before it makes the content.
func CheckFree(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return taken(path)
	}
	return nil
}

func taken(path string) error {
	return fmt.Errorf("%s already exists, and is left as it is. Choose another name, or delete it first.", path)
}

// reserveAndRename does for a file system without hard links, such as exFAT,
// what a link does. All that the rename replaces is the empty file made here.
func reserveAndRename(from, to string) error {
	reserved, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	reserved.Close()
	err = os.Rename(from, to)
	if err != nil {
		os.Remove(to)
	}
	return err
}

// PublishNumbered publishes the draft under the first free name of stem.ext,
// stem-2.ext and so on, and returns its path.
func (d *Draft) PublishNumbered(stem, ext string) (string, error) {
	return d.publishUnless(stem, ext, func(string) bool { return false })
}

// publishUnless is like PublishNumbered, but returns the path of an existing file instead if willDo accepts it.
func (d *Draft) publishUnless(stem, ext string, willDo func(path string) bool) (string, error) {
	name := stem + "." + ext
	for n := 2; ; n++ {
		path := filepath.Join(d.dir, name)
		switch err := d.Publish(name); {
		case err == nil:
			return path, nil
		case !errors.Is(err, fs.ErrExist):
			return "", err
		case willDo(path):
			return path, nil
		}
		name = fmt.Sprintf("%s-%d.%s", stem, n, ext)
	}
}

// Discard removes the draft. What was published stays.
func (d *Draft) Discard() {
	d.file.Close()
	d.lock.Close()
	os.RemoveAll(d.Scratch())
}

// Save stores content in dir as [Draft.PublishNumbered] does, except that it
// returns the path of a file on the way that already holds the same content.
func Save(dir, stem, ext string, content []byte) (string, error) {
	draft, err := draftOf(dir, content)
	if err != nil {
		return "", err
	}
	defer draft.Discard()
	return draft.publishUnless(stem, ext, func(path string) bool { return holds(path, content) })
}

// SaveAs stores content at a path that the user chose.
func SaveAs(path string, content []byte) error {
	draft, err := draftOf(filepath.Dir(path), content)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.PublishExactly(filepath.Base(path))
}

func draftOf(dir string, content []byte) (*Draft, error) {
	draft, err := Begin(dir)
	if err != nil {
		return nil, err
	}
	if _, err := draft.Write(content); err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
}

// holds reports whether path is a plain file, and not a link or a pipe, with that content.
func holds(path string, content []byte) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(content)) {
		return false
	}
	existing, err := os.ReadFile(path)
	return err == nil && bytes.Equal(existing, content)
}

// cannotSave words an error of the operating system, without the draft's name. Nil stays nil.
func cannotSave(dir string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("The file could not be saved in %s: %w. "+
		"Choose a folder that can be written to and has room.", dir, err)
}
