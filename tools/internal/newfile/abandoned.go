package newfile

import (
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
)

// A draft lives in a hidden folder of its own, with these files. The system frees the lock when its process dies.
const lockName, draftName = "lock", "draft"

var draftFolder = regexp.MustCompile(`^\.reckon-[A-Z2-7]{26,}\.tmp$`)

// maxDraftAge is when a draft counts as abandoned if its lock cannot be tested, as on a file system without locks.
const maxDraftAge = 24 * time.Hour

// RemoveAbandoned removes the drafts in dir that were left by a killed process.
func RemoveAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be removed now does no harm, and is tried again
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if draftFolder.MatchString(entry.Name()) && isAbandoned(path) {
			os.RemoveAll(path)
		}
	}
}

func isAbandoned(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil {
		return false
	}
	// The lock is taken before the draft is made, so without a draft its owner may be about to take it.
	if _, err := os.Lstat(filepath.Join(folder, draftName)); err == nil && info.IsDir() {
		lock := flock.New(filepath.Join(folder, lockName))
		defer lock.Close()
		if free, err := lock.TryLock(); err == nil {
			return free
		}
	}
	return time.Since(info.ModTime()) > maxDraftAge
}
