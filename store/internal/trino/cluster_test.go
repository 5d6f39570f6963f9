package trino

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"reckon/store/table"
)

// clusterURL returns the URL of the cluster for tests, with no catalog or schema.
func clusterURL(t *testing.T) string {
	url := os.Getenv("RECKON_TEST_TRINO")
	if url == "" {
		t.Skip("RECKON_TEST_TRINO is not set; .ci/trino start prints it")
	}
	return url
}

func openCluster(t *testing.T, path string) *Cluster {
	c, err := Open(clusterURL(t) + path)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// TestTrinoTransactionRefusesWrites goes around the guard, as a user who has just written.
func TestTrinoTransactionRefusesWrites(t *testing.T) {
	schema := "test_" + strings.ToLower(rand.Text())
	c := openCluster(t, "/memory/"+schema)
	writer, err := sql.Open("trino", c.server.String()+"?catalog=memory&schema="+schema)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	write := func(statement string) {
		if _, err := writer.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	write("CREATE SCHEMA " + schema)
	defer write("DROP SCHEMA " + schema + " CASCADE")
	write("CREATE TABLE kept AS SELECT 1 AS n")

	for _, statement := range []string{
		"INSERT INTO kept VALUES 2", "EXPLAIN ANALYZE INSERT INTO kept VALUES 2", "EXECUTE IMMEDIATE 'INSERT INTO kept VALUES 2'",
		"CREATE TABLE more AS SELECT 1 AS n", "CREATE VIEW more AS SELECT 1 AS n", "ALTER TABLE kept RENAME TO more",
		"COMMENT ON COLUMN kept.n IS 'changed'", "DROP TABLE kept", "DROP SCHEMA " + schema + " CASCADE",
	} {
		if _, err := c.rows(t.Context(), statement); !strings.Contains(fmt.Sprint(err), "read-only transaction") {
			t.Errorf("%s: want a refusal, got %v", statement, err)
		}
	}
	columns, err := c.columns(t.Context())
	rows, rowsErr := c.rows(t.Context(), "TABLE kept")
	if got := fmt.Sprint(columns, err, rows, rowsErr); got != "[[kept n integer ]] <nil> [[1]] <nil>" {
		t.Errorf("the schema changed: %s", got)
	}
}

func TestTrinoHugePage(t *testing.T) {
	wide := strings.Repeat("rpad(name, 1000000, chr(1)), ", 7) // JSON takes six bytes for each
	_, err := openCluster(t, "/tpch/tiny").rows(t.Context(), "SELECT "+wide+"1 FROM region WHERE regionkey = 0")
	if !strings.Contains(fmt.Sprint(err), "limit of 32 MiB") {
		t.Errorf("want the limit, got %v", err)
	}
}

func TestTrinoFactsSayOnlyWhatWasSeen(t *testing.T) {
	e, err := NewSchema(openCluster(t, "/tpch/sf1"), 10*time.Minute).Engine(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dataset, column, value, want string }{
		{"nation", "name", "peru", "{false [PERU] [] []} true"},
		{"nation", "name", "GERMNAY", "{false [] [GERMANY] []} true"},
		{"orders", "orderstatus", "F", "{true [] [] []} true"},
		{"orders", "orderstatus", "f", "{false [F] [] []} false"}, // it may be in a later row
		{"nation", "name", "", "true true"},
		{"orders", "custkey", "", "false true"},
		{"orders", "orderkey", "", "true false"}, // so may a repeat
	} {
		d, _ := e.Datasets.Find(c.dataset)
		column, _ := d.Column(c.column)
		var got string
		if c.value == "" {
			got = fmt.Sprint(e.Unique(t.Context(), d, []*table.Column{column}))
		} else {
			got = fmt.Sprint(e.Near(t.Context(), d, column, c.value))
		}
		if got != c.want {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
