package guard_test

import (
	"testing"

	"reckon/guard"
)

func TestSubstitute(t *testing.T) {
	rules := guard.Rules{Dialect: guard.Trino, Tables: []string{"a", "b"}, Schema: []string{"cat", "s"}}
	for sql, want := range map[string]string{
		"; SELECT a FROM A;":                          ` SELECT a FROM  (v) AS "a" `,
		"\ufeffSELECT 1 FROM cat.s.a x, b JOIN \"a\"": `SELECT 1 FROM  (v)  x, b JOIN  (v) AS "a" `,
		"SELECT (SELECT 1 FROM a AS x) FROM a":        `SELECT (SELECT 1 FROM  (v)  AS x) FROM  (v) AS "a" `,
		"WITH a AS (SELECT * FROM a) SELECT * FROM a": `WITH a AS (SELECT * FROM  (v) AS "a" ) SELECT * FROM a`,
		"SELECT 'FROM a' FROM b a":                    "SELECT 'FROM a' FROM b a",
	} {
		checked, err := guard.Check(sql, rules)
		if err != nil {
			t.Fatal(err)
		}
		if got := checked.Substitute(func(table string) string { return map[string]string{"a": "(v)"}[table] }); got != want {
			t.Errorf("%s gave %q, want %q", sql, got, want)
		}
	}
}
