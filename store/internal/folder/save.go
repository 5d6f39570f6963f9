package folder

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"reckon/store/internal/config"
)

const (
	lockName  = ".reckon.saved.lock"
	lockRetry = 5 * time.Millisecond
)

// ErrSavedChanged says that someone else has changed the saved file since it was read.
var ErrSavedChanged = errors.New("the saved file has changed")

// IsCurrent reports whether the saved file is still as it was read.
func IsCurrent(f config.SavedFile) bool { return SameSaved(f, readSaved(f.Path).SavedFile) }

// Save replaces the saved file with a text, atomically, if it is still as it was read.
// A lock keeps other processes out between the check and the replacement.
func Save(ctx context.Context, old config.SavedFile, text string) error {
	err := save(ctx, old, text)
	if err == nil || errors.Is(err, ErrSavedChanged) {
		return err
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	return fmt.Errorf("%s cannot be written: %w. Nothing was saved. "+
		"The user can allow writing there, or put the definitions in reckon.yaml.", old.Path, cause(err))
}

func save(ctx context.Context, old config.SavedFile, text string) error {
	dir := filepath.Dir(old.Path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	unlock, err := lock(ctx, filepath.Join(dir, lockName))
	if err != nil {
		return err
	}
	defer unlock()
	now := readSaved(old.Path)
	switch {
	case !SameSaved(old, now.SavedFile):
		return ErrSavedChanged
	case now.info != nil && now.info.Mode().Perm()&0o200 == 0: // a rename would replace a read-only file
		return fs.ErrPermission
	}

	temporary := filepath.Join(dir, ".reckon.saved-"+rand.Text()+".tmp")
	next, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	if now.info != nil {
		_ = next.Chmod(now.info.Mode().Perm()) // some file systems have no permissions
	}
	_, err = next.WriteString(text)
	if err := errors.Join(err, next.Sync(), next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), old.Path)
}

// lock takes a lock that the system frees if the process dies. unlock removes the lock's file, so that none is left
// among the user's files. A lock therefore counts only if the locked file is still the one at the path.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	for {
		held := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR|noFollowNoBlock), flock.SetPermissions(0o666))
		_, err := held.TryLockContext(ctx, lockRetry)
		if errors.Is(err, errors.ErrUnsupported) {
			// Without locks, only the check of the saved file's text protects it.
			return func() { os.Remove(path) }, nil
		} else if err != nil {
			return nil, err
		}
		locked, lockedErr := held.Stat()
		named, namedErr := os.Lstat(path)
		if lockedErr == nil && namedErr == nil && os.SameFile(locked, named) {
			return func() {
				err := os.Remove(path)
				held.Close()
				if err != nil && runtime.GOOS == "windows" { // where no file is removed while anyone has it open
					os.Remove(path)
				}
			}, nil
		}
		held.Close()
	}
}
