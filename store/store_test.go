package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// A folder is a store over files that a test can change.
type folder struct {
	*store.Store
	t        *testing.T
	dir      string
	reloaded chan struct{}
}

func open(t *testing.T, o store.Options, files map[string]string, only ...string) folder {
	t.Helper()
	f := folder{t: t, dir: t.TempDir()}
	for name, content := range files {
		f.write(name, content)
	}
	paths := []string{f.dir}
	if only != nil {
		paths = nil
	}
	for _, name := range only {
		paths = append(paths, filepath.Join(f.dir, name))
	}
	return f.serve(store.Open(paths, o))
}

// serve returns the folder with a store that has just been opened.
func (f folder) serve(s *store.Store, err error) folder {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	f.Store, f.reloaded = s, make(chan struct{}, 100)
	f.t.Cleanup(f.Close)
	f.OnReload(func() { f.reloaded <- struct{}{} })
	f.ask("SELECT 1") // the first import has ended
	return f
}

// write replaces a file in one step with one that was finished long ago, or removes it if content is "".
func (f folder) write(name, content string) {
	f.t.Helper()
	path, draft := filepath.Join(f.dir, name), filepath.Join(f.dir, ".draft")
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if content == "" {
		err = errors.Join(err, os.Remove(path))
	} else {
		err = errors.Join(err, os.WriteFile(draft, []byte(content), 0o600))
		err = errors.Join(err, os.Chtimes(draft, time.Time{}, time.Now().Add(-time.Hour)), os.Rename(draft, path))
	}
	if err != nil {
		f.t.Fatal(err)
	}
}

// change writes a file and waits for the reload.
func (f folder) change(name, content string) {
	f.t.Helper()
	f.write(name, content)
	<-f.reloaded
}

// view returns what show gives, or else the error.
func (f folder) view(show func(context.Context, *store.Snapshot) (string, error)) (text string) {
	err := f.View(f.t.Context(), func(ctx context.Context, s *store.Snapshot) (err error) {
		text, err = show(ctx, s)
		return err
	})
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}

// ask returns the rows and then the notices.
func (f folder) ask(sql string) string {
	return f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
		return printed(s.Select(ctx, store.Statement{SQL: sql}))
	})
}

func printed(result *table.Result, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return fmt.Sprint(result.Rows, result.Notices), nil
}

// list returns the names of the datasets and then the problems.
func (f folder) list() string {
	return f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
		return fmt.Sprint(s.Datasets().Names(), s.Problems(ctx)), nil
	})
}

func want(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}

const (
	oneRow     = "n,m\n1,2\n"
	unreadable = "n,m\ncaf\xe9,2\n"
)

func TestFilesGiveNames(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"Sales Q3 (final).CSV": oneRow, "sales-q3-final.tsv": "n\tm\n5\t6\n", "Cafe\u0301 売上.csv": oneRow, "sqlite_master.csv": oneRow, "--.csv": oneRow,
		".hidden.csv": oneRow, "~$book.xlsx": "lock", "notes.md": "text", "reports/export.csv": oneRow, "dir.csv/x.csv": oneRow,
	})
	want(t, f.list(), "[café_売上 data data_sqlite_master sales_q3_final sales_q3_final_2] []")
	want(t, f.ask("SELECT n FROM sales_q3_final_2"), "[[5]]")
}

func TestABadFileCostsOnlyItself(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{"good.csv": oneRow, "bad.csv": unreadable, "old.xls": "\xd0\xcf\x11\xe0"})
	want(t, f.list(), "[good]", "bad.csv is not UTF-8 (line 2)", "old.xls")
	want(t, f.ask("SELECT * FROM bad"), "error: ", "not UTF-8")
}

func TestASettingThatFitsNothingIsAProblem(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"t.csv": "weight\n1\n", "reckon.yaml": "tables:\n  t:\n    columns:\n      wieght: {type: string}\n    joins: {weight: nowhere.id}\n  u: {about: Gone}",
	})
	want(t, f.list(), `line 4, t: Unknown column "wieght" in t. Did you mean "weight"?`, `line 5, t: Unknown dataset "nowhere"`,
		`line 6, u: Unknown dataset "u"`)
}

func TestOpenRefusesWhatCannotWork(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "missing")
	for reason, c := range map[string]struct {
		path    string
		options store.Options
	}{
		"Cannot open " + missing: {missing, store.Options{}},
		"settings file":          {dir, store.Options{Config: missing}},
		"klingon":                {dir, store.Options{Encoding: "klingon"}},
	} {
		_, err := store.Open([]string{c.path}, c.options)
		want(t, fmt.Sprint(err), reason)
	}
}

func TestTheRowCapLeavesTheSQLAlone(t *testing.T) {
	f := open(t, store.Options{MaxRows: 2}, map[string]string{"t.csv": "n\n1\n2\n3\n"})
	want(t, f.ask("SELECT n, sum(n) OVER () FROM t ORDER BY n DESC -- last"), "[[3 6] [2 6]]", "more than 2 rows and is cut")
	want(t, f.ask("SELECT n FROM t LIMIT 2;"), "[[1] [2]] []")
}

func TestPlansWorkWhereTheColumnsCannot(t *testing.T) {
	var text strings.Builder
	for n := range 120_000 {
		fmt.Fprintf(&text, "customer %d,%d\n", n%100_000, n)
	}
	f := open(t, store.Options{MaxMemory: 16 << 20, Timeout: time.Hour}, map[string]string{
		"t.csv": "name,n\n" + text.String(), "huge.csv": "n\n9223372036854775807\n1\n",
	})
	aggregate := func(dataset string, function plan.Function) string {
		return f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
			d, _ := s.Dataset(dataset)
			a := plan.Aggregate{Func: function, Of: plan.Field{Column: &d.Columns[0]}}
			return printed(s.Run(ctx, plan.Plan{Dataset: d, Limit: 1, Measures: []plan.Output{{Name: "a", Expr: a}}}))
		})
	}
	want(t, aggregate("t", plan.CountDistinct), "[[100000]]")
	want(t, aggregate("huge", plan.Max), "[[9223372036854775807]]")
	want(t, aggregate("huge", plan.Sum), "error: ", "overflow")
}

func TestWaitingForASlotCountsAgainstTheTimeLimit(t *testing.T) {
	f := open(t, store.Options{Timeout: 20 * time.Millisecond}, nil)
	var fill func(depth int) error
	fill = func(depth int) error { // each call keeps its slot while the next asks for one
		if depth > 10_000 {
			return errors.New("the pool has no bound")
		}
		var inner error
		outer := f.View(t.Context(), func(context.Context, *store.Snapshot) error {
			inner = fill(depth + 1)
			return nil
		})
		return errors.Join(outer, inner)
	}
	want(t, fmt.Sprint(fill(0)), "waiting for other queries", "time limit of 20ms")
}
