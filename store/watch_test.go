package store_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"reckon/store"
)

// These tests run on real files and a simulated clock.

const (
	aFewPolls = 700 * time.Millisecond
	atRest    = 5 * time.Second
	changing  = "may still be changing"
)

func (f folder) must(errs ...error) {
	f.t.Helper()
	if err := errors.Join(errs...); err != nil {
		f.t.Fatal(err)
	}
}

// writeInPlace opens a file with os.O_TRUNC or os.O_APPEND, writes to it and closes it.
func (f folder) writeInPlace(name string, flag int, text string) {
	f.t.Helper()
	f.must(f.hold(name, flag, text).Close())
}

// hold is like writeInPlace, but leaves the file open.
func (f folder) hold(name string, flag int, text string) *os.File {
	f.t.Helper()
	file, err := os.OpenFile(filepath.Join(f.dir, name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	f.must(err)
	_, err = file.WriteString(text)
	f.must(err, os.Chtimes(file.Name(), time.Time{}, time.Now()))
	return file
}

func TestAFileThatIsBeingWrittenSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := open(t, store.Options{}, map[string]string{"a.csv": "n\n100\n", "b.csv": oneRow})
		f.writeInPlace("a.csv", os.O_TRUNC, "n\n")
		for _, pause := range []time.Duration{900, 80, 80, 80, 1700, 300, 1500} {
			f.writeInPlace("a.csv", os.O_APPEND, "1\n")
			time.Sleep(pause * time.Millisecond)
			want(t, f.ask("SELECT sum(n) FROM a"), "a.csv "+changing)
			want(t, f.ask("SELECT n FROM b"), "[[1]] []")
		}
		time.Sleep(atRest)
		want(t, f.ask("SELECT sum(n) FROM a"), "[[7]] []")
	})
}

func TestAFileThatNeverRestsIsStillRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := open(t, store.Options{}, map[string]string{"log.csv": "n\n1\n"})
		for range 100 {
			f.writeInPlace("log.csv", os.O_APPEND, "1\n")
			time.Sleep(70 * time.Millisecond)
		}
		want(t, f.ask("SELECT count(*) > 80 FROM log"), "[[1]]", changing)
	})
}

func TestTheFirstLoadTellsABusyWriterFromOneThatIsDone(t *testing.T) {
	for busy, answer := range map[bool]string{false: "[[1]] []", true: "[[3]] [a.csv " + changing} {
		synctest.Test(t, func(t *testing.T) {
			f, start := folder{t: t, dir: t.TempDir()}, time.Now()
			f.writeInPlace("a.csv", os.O_TRUNC, "n\n1\n")
			if busy {
				time.AfterFunc(80*time.Millisecond, func() { f.writeInPlace("a.csv", os.O_APPEND, "2\n") })
			}
			want(t, f.serve(store.Open([]string{f.dir}, store.Options{})).ask("SELECT sum(n) FROM a"), answer)
			if waited := time.Since(start); waited > 100*time.Millisecond {
				t.Errorf("the first answer took %s", waited)
			}
		})
	}
}

func TestAWriterThatKeepsTheFileOpenMayPauseForLong(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is asked for a file's writers")
	}
	synctest.Test(t, func(t *testing.T) {
		f := folder{t: t, dir: t.TempDir()}
		file := f.hold("a.csv", os.O_TRUNC, "n\n1\n")
		time.Sleep(atRest)
		f = f.serve(store.Open([]string{f.dir}, store.Options{}))
		want(t, f.ask("SELECT n FROM a"), changing)
		time.Sleep(time.Minute)
		want(t, f.ask("SELECT n FROM a"), changing)
		f.must(file.Close())
		time.Sleep(aFewPolls)
		want(t, f.ask("SELECT n FROM a"), "[[1]] []")
	})
}

// A troubledFS calls a function before each opening and each ReadAt of a.csv, which fails with its error.
type troubledFS struct {
	fs.StatFS
	open, read func() error
}

func troubled(f folder) troubledFS {
	nothing := func() error { return nil }
	return troubledFS{os.DirFS(f.dir).(fs.StatFS), nothing, nothing}
}

func (t troubledFS) Open(name string) (fs.File, error) {
	if name != "a.csv" {
		return t.StatFS.Open(name)
	}
	if err := t.open(); err != nil {
		return nil, err
	}
	file, err := t.StatFS.Open(name)
	return troubledFile{file, t.read}, err
}

type troubledFile struct {
	fs.File
	read func() error
}

func (t troubledFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := t.read(); err != nil {
		return 0, err
	}
	return t.File.(io.ReaderAt).ReadAt(p, offset)
}

func TestAFileThatChangesWhileItIsReadIsNotMixed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := folder{t: t, dir: t.TempDir()}
		f.write("a.csv", "n\n1\n1\n")
		var interfere atomic.Bool
		files := troubled(f)
		files.read = func() error {
			if interfere.Swap(false) {
				f.writeInPlace("a.csv", os.O_TRUNC, "n\n3\n3\n")
			}
			return nil
		}
		f = f.serve(store.OpenFS(files, store.Options{}))
		interfere.Store(true)
		f.change("a.csv", "n\n2\n2\n")
		want(t, f.ask("SELECT sum(n) FROM a"), "[[2]]", "last good version", "changed while it was read")
		time.Sleep(atRest)
		want(t, f.ask("SELECT sum(n) FROM a"), "[[6]] []")
	})
}

// refuseWhile returns a function that fails as the system does, while locked is true.
func refuseWhile(locked *atomic.Bool) func() error {
	return func() error {
		if locked.Load() {
			return &fs.PathError{Op: "open", Path: "a.csv", Err: syscall.EBUSY}
		}
		return nil
	}
}

func TestAFileThatDidNotOpenIsTriedAgain(t *testing.T) {
	for dataset, settings := range map[string]string{"a": "tables: {}", "s": "tables: {s: {files: '*.csv'}}"} {
		synctest.Test(t, func(t *testing.T) {
			f := folder{t: t, dir: t.TempDir()}
			f.write("a.csv", "n\n5\n")
			f.write("b.csv", "n\n0\n")
			f.write("reckon.yaml", settings)
			var locked atomic.Bool
			locked.Store(true)
			files := troubled(f)
			files.open = refuseWhile(&locked)
			f = f.serve(store.OpenFS(files, store.Options{}))
			time.Sleep(time.Minute)
			want(t, f.ask("SELECT sum(n) FROM "+dataset), "a.csv cannot be read")
			if len(f.reloaded) > 0 {
				t.Errorf("%d reloads while nothing changed", len(f.reloaded))
			}
			locked.Store(false)
			time.Sleep(aFewPolls)
			want(t, f.ask("SELECT sum(n) FROM "+dataset), "[[5]] []")
		})
	}
}

func TestReloadsDieOutForAFileThatOpensAndThenFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := folder{t: t, dir: t.TempDir()}
		f.write("a.csv", "n\n5\n")
		var locked atomic.Bool
		locked.Store(true)
		files := troubled(f)
		files.read = refuseWhile(&locked)
		f = f.serve(store.OpenFS(files, store.Options{}))
		time.Sleep(100 * time.Second)
		if len(f.reloaded) > 7 { // at once, and after 1, 2, 4, 8, 16 and 32 more seconds
			t.Errorf("%d reloads", len(f.reloaded))
		}
		locked.Store(false)
		time.Sleep(100 * time.Second)
		want(t, f.ask("SELECT n FROM a"), "[[5]] []")
	})
}

const hideEmail = "tables:\n  people:\n    columns:\n      email: {hide: true}\n"

func TestAHideOutlastsItsFile(t *testing.T) {
	const gone = "\x00"
	for name, versions := range map[string][]string{
		"deleted":               {gone},
		"emptied":               {""},
		"only comments":         {"\ufeff# " + strings.ReplaceAll(hideEmail, "\n", "\n# "), "---\n", gone},
		"broken and then empty": {"tables: {", ""},
	} {
		for _, settings := range []string{"two/reckon.yaml", "elsewhere/settings.yaml"} {
			t.Run(name+" "+settings, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					f := folder{t: t, dir: t.TempDir()}
					f.write("one/reckon.yaml", "tables: {}")
					f.write("two/people.csv", people)
					f.write(settings, hideEmail)
					var o store.Options
					if strings.HasPrefix(settings, "elsewhere") {
						o.Config = filepath.Join(f.dir, settings)
					}
					f = f.serve(store.Open([]string{filepath.Join(f.dir, "one"), filepath.Join(f.dir, "two")}, o))
					for _, text := range versions {
						if text == gone {
							f.write(settings, "")
						} else {
							f.writeInPlace(settings, os.O_TRUNC, text)
						}
						time.Sleep(atRest)
						checkHidden(t, f, "people")
					}
					f.writeInPlace(settings, os.O_TRUNC, "tables: {}")
					time.Sleep(atRest)
					want(t, f.ask("SELECT * FROM people")+f.list(), "secret@", "[people] []")
				})
			})
		}
	}
}

func TestHalfSavedSettingsUncoverNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := open(t, store.Options{}, map[string]string{"people.csv": people, "reckon.yaml": hideEmail})
		f.writeInPlace("reckon.yaml", os.O_TRUNC, "")
		time.Sleep(aFewPolls)
		want(t, f.ask("SELECT * FROM people")+f.list(), "[[ann]]", "last version stays in force")
		for line := range strings.Lines(hideEmail) {
			f.writeInPlace("reckon.yaml", os.O_APPEND, line)
			time.Sleep(1500 * time.Millisecond)
			checkHidden(t, f, "people")
		}
		time.Sleep(atRest)
		f.must(os.Rename(filepath.Join(f.dir, "reckon.yaml"), filepath.Join(f.dir, "reckon.yml")))
		time.Sleep(atRest)
		want(t, f.ask("SELECT * FROM people")+f.list(), "[[ann]]", "[people] []")
	})
}

func TestDeletedSettingsEndUnlessTheyMayHide(t *testing.T) {
	for settings, answer := range map[string]string{
		"tables: {people: {about: Us}}":                   "secret@",
		"tables: {people: {about: Us}":                    "secret@",
		"tables: {people: {columns: {email: {hide: true}": "No data is shown",
	} {
		synctest.Test(t, func(t *testing.T) {
			f := open(t, store.Options{}, map[string]string{"people.csv": people, "reckon.yaml": settings})
			f.change("reckon.yaml", "")
			want(t, f.ask("SELECT * FROM people"), answer)
		})
	}
}

func TestASecondFileOfANameCannotRenameAHiddenColumn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := open(t, store.Options{}, map[string]string{
			"people.csv": people, "people.tsv": "name\tContact\nbo\tsecret@example.org\n", "reckon.yaml": hideEmail,
		})
		checkHidden(t, f, "people_2")
		want(t, f.list()+f.ask("SELECT * FROM people"), "[people]", `lacks the column "email"`, "[[ann]]")

		f.change("people.csv", unreadable)
		checkHidden(t, f, "people_2")

		f.change("reckon.yaml", hideEmail+"  people_2: {columns: {contact: {hide: true}}}")
		want(t, f.ask("SELECT * FROM people_2"), "[[bo]]")
	})
}

func TestAMissingPathIsReadWhenItReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := folder{t: t, dir: t.TempDir()}
		f.write("here/s_1.csv", "n\n1\n")
		f.write("here/t.csv", "n\n1\n")
		f.write("here/reckon.yaml", hideEmail+"  s: {files: s_*.csv}")
		f.write("unplugged/s_2.csv", "n\n2\n")
		f.write("unplugged/t.csv", "n\n2\n")
		f.write("unplugged/people.csv", people)
		drive, unplugged := filepath.Join(f.dir, "drive"), filepath.Join(f.dir, "unplugged")
		paths := []string{drive, filepath.Join(f.dir, "here"), filepath.Join(drive, "t.csv")}
		if _, err := store.Open(paths, store.Options{}); err == nil {
			t.Fatal("a missing path was allowed unasked")
		}
		if _, err := store.Open(paths[:1], store.Options{AllowMissing: true}); err == nil {
			t.Fatal("a store was opened with no usable path")
		}
		f = f.serve(store.Open(paths, store.Options{AllowMissing: true}))
		want(t, f.list(), "[s t]", "Cannot open "+drive)
		want(t, f.ask("SELECT sum(n) FROM s"), "[[1]]", "may lack the rows")

		for range 2 {
			f.must(os.Rename(unplugged, drive))
			time.Sleep(aFewPolls)
			want(t, f.list()+f.ask("SELECT sum(n) FROM s"), "[people s t t_2] []", "[[3]] []")

			f.must(os.Rename(drive, unplugged))
			time.Sleep(aFewPolls)
			want(t, f.list(), "Cannot open "+drive)
			want(t, f.ask("SELECT n FROM t"), "[[2]]", "last good version") // not the other folder's t
			want(t, f.ask("SELECT * FROM people"), "[[ann]]")
		}
	})
}

func TestAMistypedHideIsRefusedEvenWithAMissingPath(t *testing.T) {
	f := open(t, store.Options{AllowMissing: true}, map[string]string{
		"people.csv": people, "reckon.yaml": "tables: {poeple: {columns: {email: {hide: true}}}}",
	}, ".", "missing")
	want(t, f.ask("SELECT * FROM people"), "No data is shown")
}
