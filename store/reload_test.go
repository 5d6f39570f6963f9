package store_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"reckon/store"
)

func TestNewCallsSeeEachChange(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{"a.csv": oneRow})
	f.change("a.csv", "n,m\n7,2\n") // of the same size
	want(t, f.ask("SELECT n FROM a"), "[[7]] []")
	f.change("b.csv", oneRow)
	want(t, f.ask("SELECT a.n + b.n FROM a, b"), "[[8]] []")
	f.change("a.csv", "")
	want(t, f.list(), "[b] []")
	f.change("reckon.yaml", "tables: {b: {columns: {n: {type: string}}}}")
	want(t, f.ask("SELECT typeof(n) FROM b"), "[[text]] []")
}

func TestARunningCallKeepsItsSnapshot(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{"a.csv": oneRow})
	want(t, f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
		f.change("a.csv", "n,m\n7,8\n")
		want(t, f.ask("SELECT n FROM a"), "[[7]]")
		return printed(s.Select(ctx, store.Statement{SQL: "SELECT n FROM a"}))
	}), "[[1]]")
}

func TestTheLastGoodVersionStays(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{"a.csv": oneRow, "b.csv": oneRow})
	f.change("a.csv", unreadable)
	want(t, f.ask("SELECT n FROM a"), "[[1]]", "last good version", "not UTF-8")
	f.change("b.csv", "n,m\n3,4\n")
	want(t, f.ask("SELECT n FROM b"), "[[3]] []")
	want(t, f.ask("SELECT n FROM a"), "[[1]]", "last good version")
	f.change("a.csv", "n,m\n5,6\n")
	want(t, f.ask("SELECT n FROM a"), "[[5]] []")
}

func TestAStackSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	f := open(t, store.Options{}, map[string]string{
		"s_1.csv": oneRow, "S_2.csv": "M,n\n20,10\n", "s_3.csv": unreadable, "reckon.yaml": "tables: {sales: {files: s_*.csv}}",
	})
	want(t, f.ask("SELECT sum(n), sum(m) FROM sales"), "[[11 22]]", "lacks the rows of s_3.csv")
	f.change("s_3.csv", "n,m\n100,\n")
	want(t, f.ask("SELECT sum(n), sum(m) FROM sales"), "[[111 22]] []")
}

const people = "name,Email\nann,secret@example.org\n"

func checkHidden(t *testing.T, f folder, datasets ...string) {
	t.Helper()
	for _, name := range datasets {
		if got := f.ask("SELECT * FROM "+name) + f.list(); strings.Contains(got, "secret@") {
			t.Errorf("%s shows %s", name, got)
		}
	}
}

func TestHideFailsClosed(t *testing.T) {
	for _, settings := range []string{
		"tables: {people: {columns: {emial: {hide: true}}}}",
		"tables: {poeple: {columns: {email: {hide: true}}}}",
		"tables: {people: {colums: {email: {hide: true}}}}",
		"tables: {people: {columns: {email: {hidden: true}}}}",
		"tables: {people: {columns: {email: {hide: ture}}}}",
		"tables: {people: {columns: {email: {hide:true}}}}",
		"tables: {people: {columns: {email: {about: Private, hide}}}}",
		"tables: {people: {columns: {email: {about: Private, hid}}}}",
		"tables: {people: {columns: {email: hide}}}",
		"kpis:\n  people:\n    columns: {email: {hide: true}",
		"kpis:\n  k: {from: people\n  tables: {people: {columns: {email: {hide: true}}}}",
		"tables: {people: {columns: {email: {hide: true}}}",
		"table: {people: {columns: {email: {hide: true}}}}",
		"people: {columns: {email: {hide: true}}}",
		"kpis:\n  people: {columns: {email: {hide: true}}}",
		"tables:\n  people: {columns: {email: {hide: true}}}\n  People: {about: again}",
		"tables: {people: {about: x}}\n---\ntables: {people: {columns: {email: {hide: true}}}}",
	} {
		f := open(t, store.Options{}, map[string]string{"people.csv": people, "reckon.yaml": settings})
		if got := f.ask("SELECT * FROM people"); !strings.HasPrefix(got, "error: No data is shown") {
			t.Errorf("%s gives %s", settings, got)
		}
	}
}

func TestHideShowsNothingOfAFileWithNoHeader(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"people.csv": "ann,secret@email.org\nbo,other@email.org\n", "reckon.yaml": "tables: {people: {time: joined, columns: {email: {hide: true}}}}",
	})
	unavailable, ok := errors.AsType[*store.UnavailableError](f.View(t.Context(), nil))
	said := fmt.Sprintf("%v %+v", unavailable, unavailable.Problems)
	if !ok || !strings.Contains(said, "matches no column") || strings.Contains(said, "secret") {
		t.Errorf("got %s", said)
	}
}

func TestHideHoldsThroughReloads(t *testing.T) {
	t.Parallel()
	const hide = "tables: {people: {columns: {email: {hide: true}}}}"
	f := open(t, store.Options{}, map[string]string{"people.csv": people})
	want(t, f.ask("SELECT * FROM people"), "secret@")

	f.change("people.csv", unreadable)
	f.change("reckon.yaml", hide) // the last good version holds the column
	checkHidden(t, f, "people")

	f.change("people.csv", people)
	want(t, f.ask("SELECT * FROM people"), "[[ann]]")

	f.change("People.tsv", strings.ReplaceAll(people, ",", "\t"))
	checkHidden(t, f, "people", "people_2")

	f.change("People.tsv", "")
	f.change("people.csv", strings.Replace(people, "Email", "E-mail", 1))
	want(t, f.ask("SELECT * FROM people"), "No data is shown", "matches no column")

	f.change("people.csv", people)
	f.change("reckon.yaml", hide+"}")
	want(t, f.ask("SELECT name FROM people"), "No data is shown")
}

func TestSettingsBesideAFileApplyToIt(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"people.csv": people, "others.csv": people,
		"reckon.yaml": "tables:\n  people: {columns: {email: {hide: true}}}\n  others: {columns: {email: {hide: true}}}",
	}, "people.csv")
	want(t, f.list()+f.ask("SELECT * FROM people"), "[people] []", "[[ann]]")
}
