package folder

import (
	"errors"
	"io"
	"io/fs"
	"sync/atomic"
	"time"
)

// An access is the file system through which one version of one file is read. It notes when the system
// refuses, as it does while a virus scanner or a sync client holds the file. Unlike a fault in the
// content, that can end with no change to the file.
type access struct {
	files   fs.FS
	refused atomic.Bool

	// A file may open and still fail further in. The delay doubles, so that its reloads die out.
	notBefore time.Time
	delay     time.Duration
}

// retry returns a new access if the file was refused and can be opened now, and otherwise a.
func (a *access) retry(name string, now time.Time) *access {
	if !a.refused.Load() || now.Before(a.notBefore) || !opens(a.files, name) {
		return a
	}
	delay := max(2*a.delay, time.Second)
	return &access{files: a.files, notBefore: now.Add(delay), delay: delay}
}

func opens(files fs.FS, name string) bool {
	f, err := files.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.Read(make([]byte, 1))
	return err == nil || errors.Is(err, io.EOF)
}

func (a *access) note(err error) error {
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		a.refused.Store(true)
	}
	return err
}

func (a *access) Open(name string) (fs.File, error) {
	f, err := a.files.Open(name)
	if at, ok := f.(io.ReaderAt); ok && err == nil {
		return accessedFile{f, at, a}, nil
	}
	if errors.Is(err, fs.ErrNotExist) && isBeside(name) {
		return f, err
	}
	return f, a.note(err)
}

type accessedFile struct {
	fs.File
	at     io.ReaderAt
	access *access
}

func (f accessedFile) Read(p []byte) (int, error) {
	n, err := f.File.Read(p)
	return n, f.access.note(err)
}

func (f accessedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.at.ReadAt(p, offset)
	return n, f.access.note(err)
}
