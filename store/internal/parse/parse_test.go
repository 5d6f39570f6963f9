package parse

import (
	"strings"
	"testing"

	"reckon/guard"
	"reckon/store/internal/rel"
)

// outline writes an expression with each operator or function before its arguments, as in (+ a 1).
func outline(e *rel.Expr) string {
	switch {
	case e.Op == rel.Column:
		return strings.TrimPrefix(e.Table+"."+e.Name, ".")
	case e.IsNull():
		return "null"
	case e.Op == rel.Literal:
		return e.Value.String()
	}
	parts := []string{string(e.Op)}
	if e.Op == rel.Call {
		parts[0] = e.Name
	}
	if e.Negated {
		parts[0] = "!" + parts[0]
	}
	for _, child := range e.Children() {
		parts = append(parts, outline(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func inBothDialects(t *testing.T, sql string, check func(t *testing.T, q *rel.Query)) {
	for name, dialect := range map[string]guard.Dialect{"SQLite": guard.SQLite, "Trino": guard.Trino} {
		t.Run(name, func(t *testing.T) {
			q, err := Query(sql, dialect)
			if err != nil {
				t.Fatalf("%s: %v", sql, err)
			}
			check(t, q)
		})
	}
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"a + b * 2":                               "(+ a (* b 2))",
		"(a + b) * -2":                            "(* (+ a b) -2)",
		"a - b - c":                               "(- (- a b) c)",
		"a OR b AND NOT c = 1 AND d":              "(OR a (AND b (not (= c 1)) d))",
		"a != 'it''s'":                            "(<> a it's)",
		"a NOT BETWEEN 1 AND 2 AND b":             "(AND (!between a 1 2) b)",
		`t."net sales" NOT IN (1, 2.5)`:           "(!in t.net sales 1 2.5)",
		"a IS NOT NULL":                           "(!is a null)",
		"a IS DISTINCT FROM b":                    "(!is a b)",
		"CASE a WHEN 1 THEN b END":                "(switch a 1 b null)",
		"COUNT(*) FILTER (WHERE a > 0)":           "(count (> a 0))",
		"lag(a) OVER (PARTITION BY b ORDER BY c)": "(lag a b c)",
	} {
		inBothDialects(t, "SELECT "+text+" FROM t", func(t *testing.T, q *rel.Query) {
			if e := q.Outputs[0].Expr; outline(e) != want || e.Text != text {
				t.Errorf("%s is %s with the text %q, want %s", text, outline(e), e.Text, want)
			}
		})
	}
}

func TestClauses(t *testing.T) {
	const sql = `WITH w(n) AS (SELECT 1)
		SELECT DISTINCT a AS x FROM t LEFT JOIN w v ON v.n = a WHERE b GROUP BY c HAVING d
		UNION ALL SELECT 2 ORDER BY x DESC NULLS LAST LIMIT 5`
	inBothDialects(t, sql, func(t *testing.T, q *rel.Query) {
		if len(q.With) != 1 || q.With[0].Columns[0] != "n" || len(q.Arms) != 2 || q.Operators[0] != "UNION ALL" {
			t.Fatalf("the compound is %+v", q)
		}
		if order := q.OrderBy[0]; !order.Descending || order.Nulls != "LAST" || !q.Limit.IsNumber(5) || q.Arms[1].Limit != nil {
			t.Errorf("the order and the limit are not those of the whole: %+v", q)
		}
		first := q.Arms[0]
		var clauses []string
		for _, e := range first.Clauses() {
			clauses = append(clauses, outline(e))
		}
		if got := strings.Join(clauses, ", "); got != "a, (= v.n a), b, c, d" {
			t.Errorf("the clauses are %s", got)
		}
		if joined := first.From[1]; !first.Distinct || first.Outputs[0].Name != "x" || joined.Join != rel.LeftJoin || joined.Label() != "v" {
			t.Errorf("the first arm is %+v, joined to %+v", first, joined)
		}
	})
}

func TestWhatIsNotUnderstood(t *testing.T) {
	for _, sql := range []string{"SELECT FROM WHERE", "DELETE FROM t", "SELECT 'open"} {
		if _, err := Query(sql, guard.SQLite); err == nil {
			t.Errorf("%s was read", sql)
		}
	}
	if q, err := Query("SELECT a FROM t TABLESAMPLE BERNOULLI (10)", guard.Trino); err != nil || !q.Unclear {
		t.Errorf("a sample of the rows is not marked as unclear: %+v, %v", q, err)
	}
}

func TestFormula(t *testing.T) {
	isName := func(name string) bool { return name == "group" || name == "order" }
	for text, want := range map[string]string{
		"group = 'a'":                   "(= group a)",
		"a.b.c.d + 1":                   "(+ a.b.c.d 1)",
		"sum(order)":                    "(sum order)",
		"rank() OVER (ORDER BY amount)": "(rank amount)",
	} {
		e, err := Formula(text, isName)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := outline(e); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
	if _, err := Formula("net sales * 2", isName); err == nil || !strings.Contains(err.Error(), "double quotes") {
		t.Errorf("a name with a space gave %v", err)
	}
}
