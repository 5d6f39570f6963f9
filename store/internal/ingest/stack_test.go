package ingest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store/internal/ingest/grid"
	"reckon/store/table"
)

// stackOf returns the first table of a stack.
func stackOf(t *testing.T, files []File, s Settings, o Options) (Table, []table.Problem, error) {
	tables, problems, err := Stack(t.Context(), files, func(Place) Settings { return s }, o)
	if err != nil {
		return Table{}, problems, err
	}
	return tables[0], problems, nil
}

func TestStack(t *testing.T) {
	for _, c := range []struct {
		example
		files    []string
		problems []string
	}{
		{example: example{name: "by name", want: "a|B / ~1|x / ~2.5|y"}, files: []string{"a,B\n1,x\n", "b,A\ny,2.5\n"}},
		{example: example{name: "one file settles the order", want: "d / @2026-04-03 / @2026-04-13", notices: said("!1 date in 0.csv.*read day-first")},
			files: []string{"d\n03/04/2026\n", "d\n13/04/2026\n"}},
		{example: example{name: "a style for each separator", want: "k|n / x|~1234.5 / y|~1234.5"},
			files: []string{"k,n\nx,\"1,234.5\"\n", "k;n\ny;1.234,5\n"}},
		{example: example{name: "a word in one", want: "n / 1 / 2 / x / 3", notices: said(`!"x" in 1.csv \(line 2\)`)},
			files: []string{"n\n1\n2\n", "n\nx\n3\n"}},
		{example: example{name: "a lacking column", want: "a|b / #1| / #2|#3", notices: said(`!"b" is missing from 0.csv`)},
			files: []string{"a\n1\n", "a,b\n2,3\n"}},
		{example: example{name: "a total in each", want: "a|n / x|#5 / y|#6", notices: said("^0.csv: Left out", "^1.csv: Left out")},
			files: []string{"a,n\nx,5\nTotal,5\n", "a,n\ny,6\nTotal,6\n"}},
		{example: example{name: "a bad file", want: "a / #1"}, files: []string{"a\n\xe9\n", "a\n1\n", ""}, problems: []string{"0.csv", "2.csv"}},
		{example: example{name: "only bad files", err: "None of.*0.csv is not UTF-8"}, files: []string{"a\n\xe9\n"}, problems: []string{"0.csv"}},
		{example: example{name: "a hidden column renamed", columns: hideEmail, want: "n / #1 / #4"},
			files: []string{"n,email\n1,secret\n", "n,e-mail\n2,secret\n", "3,secret\n3,secret\n", "n\n4\n"}, problems: []string{"1.csv", "2.csv"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var files []File
			for i, data := range c.files {
				files = append(files, fileOf(fmt.Sprintf("%d.csv", i), data))
			}
			got, problems, err := stackOf(t, files, Settings{Dataset: "data", Columns: c.columns}, Options{})
			c.compare(t, got, err)
			var left []string
			for _, p := range problems {
				left = append(left, p.File)
			}
			if !slices.Equal(left, c.problems) {
				t.Errorf("got problems %v, want %v", problems, c.problems)
			}
		})
	}
}

// A watchedFolder notes which of its files are opened.
type watchedFolder struct {
	files          fstest.MapFS
	surveys        map[string]*Survey
	opened         []string
	open, mostOpen int
}

type watchedFile struct {
	readableFile
	folder *watchedFolder
}

type readableFile interface {
	fs.File
	ReadAt([]byte, int64) (int, error)
}

func newWatchedFolder() *watchedFolder {
	return &watchedFolder{files: fstest.MapFS{}, surveys: map[string]*Survey{}}
}

func (w *watchedFolder) Open(name string) (fs.File, error) {
	file, err := w.files.Open(name)
	if err != nil {
		return nil, err
	}
	w.open++
	w.opened, w.mostOpen = append(w.opened, name), max(w.mostOpen, w.open)
	return watchedFile{file.(readableFile), w}, nil
}

func (f watchedFile) Close() error {
	f.folder.open--
	return nil
}

func (w *watchedFolder) save(name, data string) {
	w.files[name] = &fstest.MapFile{Data: []byte(data)}
	delete(w.surveys, name)
}

// stack imports all files, with the surveys of those that were not saved since the last time.
func (w *watchedFolder) stack(t *testing.T, o Options) (Table, error) {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		files = append(files, File{FS: w, Name: name, Survey: w.surveys[name]})
	}
	w.opened = nil
	got, problems, err := stackOf(t, files, Settings{Dataset: "data"}, o)
	if len(problems) > 0 || w.open > 0 || w.mostOpen > 1 {
		t.Errorf("got the problems %v, with %d files left open and %d open at once", problems, w.open, w.mostOpen)
	}
	for i, survey := range got.Surveys {
		w.surveys[files[i].Name] = survey
	}
	return got, err
}

func TestStackReadsOnlyWhatChanged(t *testing.T) {
	w := newWatchedFolder()
	w.save("a.csv", "k,n\na,1\n")
	w.save("b.json", `[{"k": "b", "n": 2}]`)
	long := strings.Repeat("c", 9000)
	many := strings.Repeat(" / z|#0", 200)
	var earlier []example
	var tables []Table
	for _, step := range []struct {
		file, data, opened string
		example
	}{
		{"c.csv", "k,n\n" + long + ",3\n", "a.csv b.json c.csv", example{want: "k|n / a|#1 / b|#2 / " + long + "|#3"}},
		{"a.csv", "k,n\n" + strings.Repeat("z,0\n", 200), "a.csv", example{want: "k|n" + many + " / b|#2 / " + long + "|#3"}},
		{"c.csv", "k,n\nc,4\n", "c.csv", example{want: "k|n" + many + " / b|#2 / c|#4"}},
		// A new type for the column makes the others be written again.
		{"a.csv", "k,n\na,x\n", "a.csv b.json c.csv",
			example{want: "k|n / a|x / b|2 / c|4", notices: said(`!"x" in a.csv \(line 2\)`)}},
		{"c.csv", "k,n\nc,5\n", "c.csv c.csv",
			example{want: "k|n / a|x / b|2 / c|5", notices: said(`!"x" in a.csv \(line 2\)`)}},
	} {
		w.save(step.file, step.data)
		got, err := w.stack(t, Options{})
		step.compare(t, got, err)
		if opened := strings.Join(w.opened, " "); opened != step.opened {
			t.Errorf("saving %s opened %s, want %s", step.file, opened, step.opened)
		}
		earlier, tables = append(earlier, step.example), append(tables, got)
	}
	for i, e := range earlier {
		e.compare(t, tables[i], nil) // no table has changed
	}
}

func TestStackedFileThatChangesAfterItsSurvey(t *testing.T) {
	for name, data := range map[string]string{"a.csv": "n\n1\n", "a.json": `[{"n": 1}]`} {
		w := newWatchedFolder()
		w.save(name, data)
		_, err := w.stack(t, Options{})
		must(t, err)
		w.files[name].Data = []byte(strings.Replace(data, "1", "2", 1))
		w.save("b.csv", "n\n0.5\n")
		if _, err := w.stack(t, Options{}); !errors.Is(err, grid.ErrChanged) || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLimitHoldsForAWholeStack(t *testing.T) {
	var wide []string
	for i := range 500 {
		wide = append(wide, fmt.Sprint("c", i))
	}
	for name, files := range map[string][]string{
		"large files":       slices.Repeat([]string{"a\n" + strings.Repeat("x", 30_000) + "\n"}, 3),
		"large tables":      slices.Repeat([]string{"a\n" + strings.Repeat("2\n", 4000)}, 3),
		"unlike each other": {"a\n" + strings.Repeat("2\n", 1000), strings.Join(wide, ",") + "\n"},
	} {
		w := newWatchedFolder()
		for i, data := range files {
			w.save(fmt.Sprint(i, ".csv"), data)
			_, err := w.stack(t, Options{MaxBytes: 64 << 10})
			const want = "The dataset data holds more data than the limit of 64 KiB"
			if last := i == len(files)-1; last != (err != nil) || last && !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s: %d of them gave %v", name, i+1, err)
			}
		}
	}
}
