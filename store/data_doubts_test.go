package store_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"reckon/store"
	"reckon/store/table"
)

// describe returns the notices of a dataset's profile.
func (f folder) describe(dataset string) string {
	return f.view(func(ctx context.Context, s *store.Snapshot) (string, error) {
		d, err := s.Dataset(dataset)
		if err != nil {
			return "", err
		}
		var columns []*table.Column
		for i := range d.Columns {
			columns = append(columns, &d.Columns[i])
		}
		profile, err := s.Profile(ctx, d, columns)
		if err != nil {
			return "", err
		}
		return strings.Join(profile.Notices, "\n"), nil
	})
}

// days returns a file with one row for each day from first to last of a month of 2026.
func days(month, first, last int) string {
	text := "day,item,amount\n"
	for day := first; day <= last; day++ {
		text += fmt.Sprintf("2026-%02d-%02d,bolt,%d\n", month, day, 100*month+day)
	}
	return text
}

// Each input has one fault. Its notice goes with the first query and not with the second,
// and the line that the profile gives for it silences it.
func TestEachKindOfDoubtCanBeAccepted(t *testing.T) {
	const stack = "tables: {t: {files: '*.csv'}}"
	for _, c := range []struct {
		kind, fact, touched, untouched string
		files                          map[string]string
	}{
		{"currency", "different currencies", "SELECT sum(a) FROM t", "SELECT sum(a) FROM t WHERE w = 'CHF'",
			map[string]string{"t.csv": "w,a\nCHF,1.5\nEUR,2\n"}},
		{"sign", "money in to money out", "SELECT sum(b) FROM t", "SELECT max(b) FROM t", // the words are unknown, and the balance shows what they mean
			map[string]string{"t.csv": "a,b,c\nbejövő,900,1000\nkimenő,12.5,987.5\nkimenő,600,387.5\nbejövő,40,427.5\n"}},
		{"balance", "running balance", "SELECT sum(c) FROM t", "SELECT sum(b) FROM t", // the latest row comes first
			map[string]string{"t.csv": "a,b,c\nw,40,427.5\nx,-600,387.5\ny,-12.5,987.5\nz,900,1000\n"}},
		{"repeated", "repeated on each row", "SELECT sum(b) FROM t", "SELECT sum(c * d) FROM t",
			map[string]string{"t.csv": "a,b,c,d\n7,50,2,10\n7,50,3,10\n8,31,1,7\n8,31,2,12\n"}},
		{"aggregate", "'Union' in", "SELECT sum(n) FROM t", "SELECT sum(n) FROM t WHERE k = 'Union'",
			map[string]string{"t.csv": "k,y,n\nA,x,113\nUnion,x,442\nB,x,271\nC,x,58\nA,z,117\nUnion,z,458\nB,z,280\nC,z,61\n"}},
		{"missing", "read as missing", "SELECT sum(b) FROM t", "SELECT sum(b) FROM t WHERE a <> 'y'",
			map[string]string{"t.csv": "a,b\nx,1\ny,NULL\nz,5\n"}},
		{"unmatched", "1 of 2 rows of t match no row of u", "SELECT v FROM t JOIN u USING (k)", "SELECT count(*) FROM t",
			map[string]string{"t.csv": "k\n1\n9\n", "u.csv": "k,v\n1,x\n2,y\n", "reckon.yaml": "tables: {t: {joins: {k: u.k}}}"}},
		{"currency", `"u.w" is 'CHF'`, "SELECT sum(amount) FROM t", "SELECT w, sum(amount) FROM t JOIN u USING (k) GROUP BY 1",
			map[string]string{"t.csv": "k,amount\n1,5\n1,7\n2,9\n", "u.csv": "k,w\n1,CHF\n2,EUR\n", "reckon.yaml": "tables: {t: {joins: {k: u.k}}}"}},
		{"sign", "money in to money out", "SELECT sum(amount) FROM t", "SELECT side, sum(amount) FROM t GROUP BY 1",
			map[string]string{"t.csv": "side,amount\nSoll,5\nHaben,7\nGebühr,19\n"}},
		{"repeated", "repeated on each row", "SELECT sum(Brutto) FROM t", "SELECT sum(Netto) FROM t",
			map[string]string{"t.csv": "k,Brutto,Netto\nR1,35.70,10\nR1,35.70,20\nR2,71.40,25\nR2,71.40,35\n"}},
		{"gap", "no rows in 2026-03", "SELECT sum(n) FROM t", "SELECT sum(n) FROM t WHERE month IN ('2026-01', '2026-04')",
			map[string]string{"t.csv": "month,n\n2026-01,3\n2026-02,5\n2026-04,17\n2026-05,11\n2026-06,13\n2026-07,2\n"}},
		{"overlap", "are also in a.csv", "SELECT count(*) FROM t", "SELECT count(*) FROM t WHERE f <> 'a.csv'",
			map[string]string{"a.csv": days(1, 1, 15), "b.csv": days(1, 1, 15), "reckon.yaml": "tables: {t: {files: '*.csv', file_column: f}}"}},
		{"overlap", "are also in a.csv", "SELECT count(*) FROM t", "SELECT count(*) FROM (SELECT DISTINCT * FROM t)",
			map[string]string{"a.csv": days(1, 1, 15), "b.csv": days(1, 10, 20), "reckon.yaml": stack}},
		{"spelling", "differ only in case", "SELECT k FROM t GROUP BY 1", "SELECT k FROM t",
			map[string]string{"t.csv": "k,n\nOak,1\noak,5\n"}},
		{"gap", "no rows in 2026-03", "SELECT sum(amount) FROM t", "SELECT sum(amount) FROM t WHERE day >= '2026-04-01'",
			map[string]string{"1.csv": days(1, 1, 9), "2.csv": days(2, 1, 9), "4.csv": days(4, 1, 9), "reckon.yaml": stack}},
		{"gap", `pattern "archve/*.csv"`, "SELECT count(*) FROM t", "SELECT 1",
			map[string]string{"1.csv": days(1, 1, 9), "reckon.yaml": "tables: {t: {files: ['*.csv', archve/*.csv]}}"}},
		{"overlap", "9 of the 9 rows of 2.csv are also in 2 (1).csv", "SELECT sum(amount) FROM t", "SELECT sum(amount) FROM t WHERE day < '2026-02-01'",
			map[string]string{"1.csv": days(1, 1, 9), "2.csv": days(2, 1, 9), "2 (1).csv": days(2, 1, 9), "reckon.yaml": stack}},
		{"overlap", "1 of the 14 rows of b.csv are also in a.csv", "SELECT count(*) FROM t", "SELECT count(*) FROM t WHERE day > '2026-01-15'",
			map[string]string{"a.csv": days(1, 1, 15), "b.csv": days(1, 15, 28), "reckon.yaml": stack}},
	} {
		t.Run(c.kind, func(t *testing.T) {
			f := open(t, store.Options{}, c.files)
			want(t, f.ask(c.touched), c.fact)
			want(t, f.ask(c.untouched), "] []")
			var line string
			for notice := range strings.Lines(f.describe("t")) {
				if strings.Contains(notice, c.fact) {
					_, line, _ = strings.Cut(notice, "all is right: ")
				}
			}
			want(t, line, "accept: ["+c.kind+"]")
			f.change("reckon.saved.yaml", line)
			if got := f.ask(c.touched); strings.Contains(got, c.fact) || !strings.Contains(got, "accept of t ("+c.kind+")") {
				t.Errorf("with %s saved: %s", line, got)
			}
			want(t, f.ask(c.untouched), "] []")
		})
	}
}

func TestTheUsersOwnAcceptIsSilent(t *testing.T) {
	files := map[string]string{"t.csv": "w,a,b\nCHF,1.5,3.5\nEUR,2,1\n", "reckon.yaml": "tables: {t: {columns: {a: {accept: currency}}}}"}
	f := open(t, store.Options{}, files)
	exactly(t, f.ask("SELECT sum(a) FROM t"), "[[3.5]] []")
	want(t, f.ask("SELECT sum(b) FROM t"), "currencies")
	f.change("reckon.yaml", "tables: {t: {accept: currency}, copy: {sql: SELECT * FROM t}}")
	exactly(t, f.ask("SELECT sum(b) FROM copy"), "[[4.5]] []")
	f.change("reckon.yaml", "tables: {t: {accept: [curency]}}")
	want(t, f.ask("SELECT 1"), `accept has "curency"`)
}

func TestFilesThatAreOnlyAlikeDoNotOverlap(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"a.csv": "size,n\nS,1\nS,1\nM,2\nM,2\nL,1\nL,1\n", "b.csv": "size,n\nM,2\nS,1\nL,1\nS,1\n", "reckon.yaml": "tables: {t: {files: '*.csv'}}",
	})
	exactly(t, f.ask("SELECT sum(n) FROM t"), "[[13]] []")
}

func TestDefinitionsSettleOrPassOnDoubts(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"t.csv":  "w,amount,off,kind\nCHF,1.5,,a\nEUR,2,1,\nEUR,4,,b\n",
		"fx.csv": "w,worth\nCHF,2\nEUR,1\n",
		"reckon.yaml": `tables:
  t: {joins: {w: fx.w}, columns: {worth: {value: amount * fx.worth}, net: {value: worth - off}, twice: {value: "amount * iif(kind = 'a', 2, 3)"}}}
  all: {sql: SELECT sum(amount) AS s FROM t}
  each: {sql: "SELECT w, sum(amount) AS s FROM t GROUP BY 1"}
  bare: {sql: SELECT amount FROM t}
  wide: {sql: 'SELECT w, fx.worth FROM t JOIN fx USING (w)'}
  some: {sql: SELECT * FROM t, where: kind <> 'a'}`,
	})
	exactly(t, f.ask("SELECT sum(worth), max(net) FROM t"), "[[9 1]] []")
	want(t, f.ask("SELECT sum(twice) FROM t"), "currencies")
	want(t, f.ask("SELECT sum(net) FROM t"), `In the value of t.net: "off" is empty in 2 of 3 rows`)
	exactly(t, f.ask("SELECT sum(net) FROM t WHERE off > 0"), "[[1]] []")
	want(t, f.ask(`SELECT s FROM "all"`), "In the sql of all:", "currencies")
	exactly(t, f.ask(`SELECT s FROM "each"`), "[[1.5] [6]] []")
	want(t, f.ask(`SELECT sum(s) FROM "each"`), "currencies")
	want(t, f.ask("SELECT sum(amount) FROM bare"), "In the sql of bare:", "currencies")
	exactly(t, f.ask("SELECT count(amount) FROM bare"), "[[3]] []")
	want(t, f.ask("SELECT sum(worth) FROM wide"), "In the sql of wide: A sum of fx.worth counts the same row more than once")
	want(t, f.ask("SELECT count(*) FROM some"), `In the where of some: "kind" is empty in 1 of 3 rows`)
}

func TestUnmatchedRowsAreCountedWhereTheResultStarts(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"sales.csv": "shop,n\n1,1\n2,10\n2,100\n", "shops.csv": "shop,town\n1,Leith\n2,Pert\n3,Oban\n4,Leith\n", "towns.csv": "town,area\nLeith,x\nPerth,y\n",
	})
	const joined = "SELECT area, sum(n) FROM sales JOIN shops USING (shop) JOIN towns USING (town) "
	want(t, f.ask(joined+"GROUP BY 1"), "2 of 3 rows of sales match no row of towns", `"town" is 'Pert' (near 'Perth').`)
	exactly(t, f.ask(joined+"WHERE n < 5 GROUP BY 1"), "[[x 1]] []")
}

func TestAResultHasItsFiveGravestDoubts(t *testing.T) {
	f := open(t, store.Options{}, map[string]string{
		"t.csv": "w,amount,a,b,c,d,e,f\nCHF,1.5,1,1,1,1,1,1\nEUR,2,NA,NA,NA,NA,NA,NA\n",
	})
	got := f.ask("SELECT sum(a), sum(b), sum(c), sum(d), sum(e), sum(f), sum(amount) FROM t")
	want(t, got, `]] ["amount" mixes amounts`, `Column "d"`, "There are 2 more doubts.")
	if strings.Contains(got, `Column "e"`) {
		t.Errorf("too many: %s", got)
	}
	want(t, f.describe("t"), `Column "e"`, `Column "f"`, "currencies")
}

// The query stops at its first row, but a check of its division would never end.
func TestASlowCheckIsSkippedAndSaysSo(t *testing.T) {
	f := open(t, store.Options{Timeout: 2 * time.Second}, map[string]string{"t.csv": oneRow})
	got := f.ask("WITH RECURSIVE r(i) AS (SELECT 2 UNION ALL SELECT i + 2 FROM r) SELECT CAST(i AS INTEGER) / 2 FROM r LIMIT 1")
	want(t, got, "[[1]]", "was skipped")
}
