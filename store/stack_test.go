package store_test

import (
	"io/fs"
	"os"
	"sync/atomic"
	"testing"

	"reckon/store"
)

// countingFS counts how often one file is opened.
type countingFS struct {
	fs.StatFS
	name   string
	opened atomic.Int32
}

func (c *countingFS) Open(name string) (fs.File, error) {
	if name == c.name {
		c.opened.Add(1)
	}
	return c.StatFS.Open(name)
}

func TestAStackReadsOnlyTheFileThatChanged(t *testing.T) {
	t.Parallel()
	f := folder{t: t, dir: t.TempDir()}
	f.write("reckon.yaml", "tables: {sales: {files: s_*.csv}}")
	f.write("s_1.csv", "n\n1\n")
	f.write("s_2.csv", "n\n20\n")
	files := &countingFS{StatFS: os.DirFS(f.dir).(fs.StatFS), name: "s_2.csv"}
	f = f.serve(store.OpenFS(files, store.Options{}))
	files.opened.Store(0)

	f.change("s_1.csv", "n\n3\n4\n")
	want(t, f.ask("SELECT rowid, n FROM sales"), "[[1 3] [2 4] [3 20]] []")
	f.change("s_1.csv", unreadable)
	want(t, f.ask("SELECT sum(n) FROM sales"), "[[27]]", "last good version")
	f.change("s_1.csv", "n\n5\n")
	want(t, f.ask("SELECT sum(n) FROM sales"), "[[25]] []")
	if n := files.opened.Load(); n != 0 {
		t.Errorf("the unchanged file was opened %d times", n)
	}
	f.change("s_2.csv", "n\n30\n")
	want(t, f.ask("SELECT sum(n) FROM sales"), "[[35]] []")
}
