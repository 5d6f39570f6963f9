package guard_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"reckon/guard"
)

var (
	sqliteRules = guard.Rules{Tables: []string{"orders", "regions", "dual", "été", "left"}, Schema: []string{"main"}, Params: []string{"minimum"}}
	trinoRules  = guard.Rules{Dialect: guard.Trino, Tables: []string{"orders", "regions"}, Schema: []string{"lake", "sales"}, Params: []string{"minimum"}}
)

// A guardCase is a line of a table in testdata. With no reason, the SQL must pass.
type guardCase struct {
	line        int
	reason, sql string
}

func readCases(t testing.TB, file string) []guardCase {
	data, err := os.ReadFile("../testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	unseen := strings.NewReplacer("<LF>", "\n", "<CR>", "\r", "<NUL>", "\x00", "<BOM>", "\uFEFF")
	var cases []guardCase
	for i, line := range strings.Split(string(data), "\n") {
		verdict, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		rest = unseen.Replace(strings.TrimSpace(rest))
		switch reason, sql, hasReason := strings.Cut(rest, " | "); {
		case verdict == "" || verdict[0] == '#':
		case verdict == "pass":
			cases = append(cases, guardCase{i + 1, "", rest})
		case verdict == "refuse" && hasReason:
			cases = append(cases, guardCase{i + 1, reason, sql})
		default:
			t.Fatalf("%s:%d is not a case", file, i+1)
		}
	}
	return cases
}

func TestTables(t *testing.T) {
	for file, rules := range map[string]guard.Rules{"guard.txt": sqliteRules, "guard-trino.txt": trinoRules} {
		for _, c := range readCases(t, file) {
			_, err := guard.Check(c.sql, rules)
			if (err == nil) != (c.reason == "") || err != nil && !strings.Contains(err.Error(), c.reason) {
				t.Errorf("%s:%d: %q gave %v", file, c.line, c.sql, err)
			}
		}
	}
}

func TestSelect(t *testing.T) {
	for _, c := range []struct {
		sql, want string
		tables    []string
	}{
		{"\uFEFFSELECT 1 ; -- end", "SELECT 1 ", nil},
		{"/* a */ SELECT ';' FROM REGIONS -- b", "/* a */ SELECT ';' FROM REGIONS -- b", []string{"regions"}},
		{";SELECT 1 IN dual FROM regions, orders, orders;;", "SELECT 1 IN dual FROM regions, orders, orders", []string{"dual", "orders", "regions"}},
		{"WITH orders AS (SELECT 1) SELECT * FROM orders regions", "WITH orders AS (SELECT 1) SELECT * FROM orders regions", nil},
	} {
		got, err := guard.Check(c.sql, sqliteRules)
		if err != nil || got.SQL() != c.want || !slices.Equal(got.Tables(), c.tables) {
			t.Errorf("%q gave %q, %q, %v", c.sql, got.SQL(), got.Tables(), err)
		}
	}
}

func TestTableError(t *testing.T) {
	_, err := guard.Check(`SELECT * FROM other."my ""table"""`, sqliteRules)
	var unknown *guard.TableError
	if !errors.As(err, &unknown) || unknown.Name != `other.my "table"` {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, inner string, levels int) string {
		return strings.Repeat(open, levels) + inner + strings.Repeat(")", levels)
	}
	for _, c := range []struct{ name, sql, reason string }{
		{"100 KB", "SELECT 1" + strings.Repeat(" ", 100*1024-8), ""},
		{"a byte more", "SELECT 1" + strings.Repeat(" ", 100*1024-7), "100 KB"},
		{"100 levels of subqueries", nest("SELECT * FROM (", "SELECT 1", 100), ""},
		{"100 levels of joins", "SELECT * FROM " + nest("(dual, ", "orders", 100), ""},
		{"101 levels", "SELECT " + nest("(", "1", 101), "100 levels"},
		{"a long list", "SELECT 1 IN (" + strings.Repeat("1,", 20_000) + "1)", ""},
		{"a long union", strings.Repeat("SELECT * FROM orders UNION ", 3_000) + "SELECT 1", ""},
		{"a table at the start of a long union", "SELECT * FROM secret" + strings.Repeat(" UNION SELECT 1", 3_000), "secret"},
	} {
		_, err := guard.Check(c.sql, sqliteRules)
		if (err == nil) != (c.reason == "") || err != nil && !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestLex(t *testing.T) {
	kinds := []string{"word", "name", "string", "number", "blob", "param", "symbol"}
	var format func(sql string, tokens []guard.Token) string
	format = func(sql string, tokens []guard.Token) string {
		var parts []string
		for _, token := range tokens {
			if !strings.HasPrefix(sql[token.Pos:], token.Text) {
				t.Errorf("%q is not at %d of %q", token.Text, token.Pos, sql)
			}
			if token.Kind == guard.Group {
				parts = append(parts, "{"+format(sql, token.Inner)+"}")
			} else {
				parts = append(parts, fmt.Sprintf("%s:%s", kinds[token.Kind], token.Value()))
			}
		}
		return strings.Join(parts, " ")
	}
	for _, c := range []struct {
		dialect   guard.Dialect
		sql, want string
	}{
		{guard.SQLite, "\uFEFFé/**/(x'00',(:a))--b", "word:é {blob:x'00' symbol:, {param::a}}"},
		{guard.SQLite, "[a\"\"b]`c``d`\"e\"\"f\"'g''h'", "name:a\"\"b name:c`d name:e\"f string:g'h"},
		{guard.SQLite, "a->>1.5e-3||.5<=-0x1F", "word:a symbol:->> number:1.5e-3 symbol:|| number:.5 symbol:<= symbol:- number:0x1F"},
		{guard.SQLite, "a::int", "word:a symbol::: word:int"},
		{guard.Trino, "a[1]--b\ru&'c'", "word:a {number:1} string:c"},
	} {
		tokens, err := guard.Lex(c.sql, c.dialect)
		if got := format(c.sql, tokens); err != nil || got != c.want {
			t.Errorf("%q gave %s, %v", c.sql, got, err)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	for name, sql := range map[string]string{
		"typical":    "WITH m AS (SELECT region, sum(revenue) v FROM orders GROUP BY 1) SELECT * FROM m JOIN regions USING (region)",
		"subqueries": "SELECT " + strings.Repeat("(SELECT 1),", 9_000) + "1",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := guard.Check(sql, sqliteRules); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
