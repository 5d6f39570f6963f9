package newfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestStem(t *testing.T) {
	for title, want := range map[string]string{
		"../../Q3 revenue!":           "q3-revenue",
		`C:\Users\me\a.md:stream`:     "c-users-me-a-md-stream",
		"売上の報告":                       "売上の報告",
		"हिन्दी रिपोर्ट":              "हिन्दी-रिपोर्ट",
		"Cafe\u0301 ÉTÉ":              "café-été",
		"a\x00b\nc\u202ed\xff":        "a-b-c-d",
		"?!. ❤️":                      "report",
		"NUL.":                        "nul-report",
		"com1":                        "com1-report",
		"Console":                     "console",
		"a" + strings.Repeat("売", 80): "a" + strings.Repeat("売", 49),
	} {
		if got := Stem(title, "report"); got != want {
			t.Errorf("Stem(%q) = %q, want %q", title, got, want)
		}
	}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

func TestRacingWritersLoseNothing(t *testing.T) {
	const writers, texts = 24, 8
	dir := filepath.Join(t.TempDir(), "new")
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			text := fmt.Sprint("text ", i%texts)
			if path, err := Save(dir, "a", "md", []byte(text)); err != nil || content(t, path) != text {
				t.Errorf("%s does not hold %q: %v", path, text, err)
			}
		})
	}
	group.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != texts {
		t.Errorf("the folder holds %v, want one file for each of %d texts", entries, texts)
	}
}

func TestLinksAndFoldersAreTakenNames(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	same, absent := filepath.Join(elsewhere, "same"), filepath.Join(elsewhere, "absent")
	if err := errors.Join(os.WriteFile(same, []byte("x"), 0o666), os.Mkdir(filepath.Join(dir, "a.md"), 0o777)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.Symlink(same, filepath.Join(dir, "a-2.md")), os.Symlink(absent, filepath.Join(dir, "a-3.md"))); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	if path, err := Save(dir, "a", "md", []byte("x")); err != nil || filepath.Base(path) != "a-4.md" {
		t.Errorf("saved as %s (%v), want a-4.md", path, err)
	}
	if _, err := os.Stat(absent); err == nil {
		t.Error("a file was written through a link")
	}
}

func TestWithoutHardLinks(t *testing.T) {
	dir := t.TempDir()
	draft, target := filepath.Join(dir, "draft"), filepath.Join(dir, "a.md")
	for text, want := range slices.All([]error{nil, fs.ErrExist}) {
		if err := os.WriteFile(draft, fmt.Append(nil, text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := reserveAndRename(draft, target); !errors.Is(err, want) || content(t, target) != "0" {
			t.Errorf("draft %d: error = %v, want %v, and the first draft kept", text, err, want)
		}
	}
}

func TestAFolderThatIsAFile(t *testing.T) {
	path, err := Save(t.TempDir(), "a", "md", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Save(path, "b", "md", nil); err == nil || !strings.Contains(err.Error(), "could not be saved in "+path) {
		t.Errorf("error = %v, want one that names the folder", err)
	}
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	live, liveErr := Begin(dir)
	killed, killedErr := Begin(dir)
	if err := errors.Join(liveErr, killedErr); err != nil {
		t.Fatal(err)
	}
	defer live.Discard()
	old, users := filepath.Join(dir, ".reckon-"+strings.Repeat("A", 26)+".tmp"), filepath.Join(dir, ".reckon-notes.tmp")
	err := errors.Join(killed.file.Close(), killed.lock.Close()) // all that the system does for a dead process
	err = errors.Join(err, os.WriteFile(old, nil, 0o666), os.WriteFile(users, nil, 0o666))
	for _, path := range []string{old, users, live.Scratch()} {
		err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now().AddDate(0, 0, -2)))
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Save(dir, "a", "md", nil); err != nil {
		t.Fatal(err)
	}
	for path, kept := range map[string]bool{live.file.Name(): true, users: true, killed.Scratch(): false, old: false} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: want kept = %t, got %v", path, kept, err)
		}
	}
}
