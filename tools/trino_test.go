package tools_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "github.com/trinodb/trino-go-client/trino"

	"reckon/seed"
	"reckon/store"
	"reckon/store/table"
)

// A lake is a schema of a test's own in the cluster's memory catalog, and a client that may write to it.
type lake struct {
	*sql.DB
	t           *testing.T
	url, config string
}

func newLake(t *testing.T) *lake {
	t.Helper()
	cluster := os.Getenv("RECKON_TEST_TRINO")
	if cluster == "" {
		t.Skip("RECKON_TEST_TRINO is not set; .ci/trino start prints it")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	db, err := sql.Open("trino", "http"+strings.TrimPrefix(cluster, "trino")+"?catalog=memory&schema="+schema)
	if err != nil {
		t.Fatal(err)
	}
	l := &lake{DB: db, t: t, url: cluster + "/memory/" + schema}
	l.exec("CREATE SCHEMA " + schema)
	t.Cleanup(func() {
		l.exec("DROP SCHEMA " + schema + " CASCADE")
		db.Close()
	})
	return l
}

func (l *lake) exec(statement string) {
	l.t.Helper()
	if _, err := l.ExecContext(context.WithoutCancel(l.t.Context()), statement); err != nil {
		l.t.Fatalf("%.200s: %v", statement, err)
	}
}

func (l *lake) open(t *testing.T, o store.Options) *store.Store {
	o.Config = l.config
	return openData(t, l.url, o)
}

// lakeOf copies a folder, or the demo if dir is "", into a lake that has the same reckon.yaml.
func lakeOf(t *testing.T, dir string) *lake {
	l, folder := newLake(t), seed.FS()
	if dir != "" {
		folder = os.DirFS(dir)
	}
	if settings, err := fs.ReadFile(folder, "reckon.yaml"); err == nil {
		l.config = filepath.Join(folderOf(t, map[string]string{"reckon.yaml": string(settings)}), "reckon.yaml")
	}
	err := openData(t, dir, store.Options{MaxRows: 1000, Timeout: time.Hour}).View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		for _, d := range s.Datasets() {
			all, err := s.Select(ctx, store.Statement{SQL: "SELECT * FROM " + d.Name})
			if err != nil {
				return err
			}
			l.exec(createTable(d, all.Rows))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func createTable(d *table.Dataset, rows [][]table.Value) string {
	var columns, values []string
	for i, c := range d.Columns {
		native := map[table.Type]string{table.Number: "double", table.Date: "date", table.String: "varchar"}[c.Type]
		if c.Whole {
			native = "bigint"
		} else if c.Timed {
			native = "timestamp"
		}
		columns = append(columns, fmt.Sprintf("CAST(nullif(cells[%d], '') AS %s) AS %q", i+1, native, c.Name))
	}
	for _, row := range rows {
		var cells []string
		for _, v := range row {
			cells = append(cells, v.String())
		}
		values = append(values, "'"+strings.ReplaceAll(strings.Join(cells, "|"), "'", "''")+"'")
	}
	return fmt.Sprintf("CREATE TABLE %s AS SELECT %s FROM (SELECT split(line, '|') AS cells FROM (VALUES %s) t (line))",
		d.Name, strings.Join(columns, ", "), strings.Join(values, ", "))
}

func TestTrinoCases(t *testing.T) {
	open := func(t *testing.T, dir string, _ []string) *store.Store {
		return lakeOf(t, dir).open(t, store.Options{})
	}
	// The lake holds the datasets as they are once shaped, and a cluster cannot unpivot.
	openShaped := func(t *testing.T, dir string, _ []string) *store.Store {
		l := lakeOf(t, dir)
		settings, err := os.ReadFile(l.config)
		if err == nil {
			err = os.WriteFile(l.config, regexp.MustCompile(`unpivot: \{.*?\}, `).ReplaceAll(settings, nil), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return l.open(t, store.Options{})
	}
	t.Run("query", func(t *testing.T) { runCases(t, "query.jsonl", open) })
	t.Run("kpi", func(t *testing.T) { runCases(t, "kpi.jsonl", open) })
	t.Run("finance", func(t *testing.T) { runCases(t, "finance.jsonl", openShaped, "fiscal-sql") })      // in SQLite's SQL
	t.Run("meaning", func(t *testing.T) { runCases(t, "meaning.jsonl", open, "having-names-a-column") }) // which Trino refuses itself
	t.Run("core", func(t *testing.T) {
		runCases(t, "core.jsonl", open, "list-a-folder", // which counts rows
			"exactly-the-cap", "one-past-the-cap", "cap-stops-an-endless-list", "values-survive", "dates-stay-as-written") // in SQLite's SQL
	})
}

func decoded(t *testing.T, r reply) (result map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.text), &result); err != nil || r.IsError {
		t.Fatalf("want a result, got %.900s", r.text)
	}
	return result
}

// countedOnlyOnFiles matches the counts for which a cluster would have to read whole tables again.
var countedOnlyOnFiles = regexp.MustCompile(`,"matched":\d+,"unmatched":\d+|, up to \d+ times`)

// TestTrinoAgreesWithFiles compares whole results, notices and order too, and runs the sql that each one shows.
func TestTrinoAgreesWithFiles(t *testing.T) {
	cluster, files := connect(t, lakeOf(t, "").open(t, store.Options{})), connect(t, openData(t, "", store.Options{}))
	for _, call := range []string{
		`query {"dataset": "visits", "group_by": ["workers.district", "status"], ` +
			`"aggregate": [{"op": "median", "column": "duration_min"}, {"op": "avg", "column": "duration_min"}]}`,
		`query {"dataset": "orders", "group_by": "date", "grain": "day", "limit": 3, "offset": 2, ` +
			`"filters": {"column": "revenue", "op": "contains", "value": "9"}}`,
		`query {"dataset": "orders", "group_by": "date", "grain": "year", "filters": {"column": "date", "op": "not_in", "values": ["2026-08", "2026-07-17"]}}`,
		`query {"dataset": "orders", "aggregate": {"op": "median", "column": "units"}, "filters": {"column": "region", "op": "eq", "value": "north"}}`,
		`query {"dataset": "orders", "group_by": "region", "filters": {"column": "product", "op": "in", "values": ["Pro", "Startre"]}}`,
		`get_kpi {"name": "target_attainment", "from": "2026-07-13", "to": "2026-09-19", "grain": "month", "compare": "previous"}`,
		`get_kpi {"name": "target_attainment", "period": "2026-08", "by": []}`,
		`get_kpi {"name": "revenue_by_region", "period": "2026-Q3", "compare": "year_ago"}`,
		`get_kpi {"name": "revenue_by_region", "grain": "quarter", "compare": "year_ago"}`,
		`get_kpi {"name": "visits_by_district", "grain": "week", "period": "2026-08", "compare": "previous"}`,
		`get_kpi {"name": "completion_rate", "period": "2031"}`,
		`get_kpi {"name": "large_orders", "params": {"minimum": 5600.5}}`,
		`find_values {"text": "joao"}`,
		`find_values {"text": "Entreprise", "dataset": "orders"}`,
		`find_values {"text": "1002"}`,
		`describe_dataset {"name": "regions"}`,
		`describe_dataset {"name": "visits"}`,
		`run_select {"sql": "SELECT sum(quarterly_target) AS target FROM orders JOIN regions USING (region)"}`,
	} {
		tool, arguments, _ := strings.Cut(call, " ")
		t.Run(tool, func(t *testing.T) {
			cluster.t, files.t = t, t
			onFiles := files.call(tool, arguments)
			onFiles.text = countedOnlyOnFiles.ReplaceAllString(onFiles.text, "")
			got, want := decoded(t, cluster.call(tool, arguments)), decoded(t, onFiles)
			statement, shown := got["sql"].(string)
			for _, differs := range []string{"sql", "sample"} {
				delete(got, differs)
				delete(want, differs)
			}
			if !holds(got, want) || !holds(want, got) {
				t.Errorf("%s\nTrino gave %v\nfiles gave %v", arguments, got, want)
			}
			if shown && !hasRecords(decoded(t, cluster.sql(statement)), recordsOf(got)) {
				t.Errorf("%s\ngave %s\nwant %v", statement, cluster.sql(statement).text, got["rows"])
			}
		})
	}
}

func recordsOf(result map[string]any) (records []any) {
	for _, row := range result["rows"].([]any) {
		if list, ok := row.([]any); ok {
			named := map[string]any{}
			for i, name := range result["columns"].([]any) {
				named[name.(string)] = list[i]
			}
			row = named
		}
		records = append(records, row)
	}
	return records
}

// endless has 120^7 rows to add up.
const endless = `SELECT sum(a.units * b.units + c.units * d.units + e.units * f.units * g.units) ` +
	`FROM orders a, orders b, orders c, orders d, orders e, orders f, orders g`

// testEngine holds for any engine with the demo's data. started and stopped wait
// until the query with that comment is so, where the engine can be asked.
func testEngine(t *testing.T, open func(*testing.T, store.Options) *store.Store, limit time.Duration, started, stopped func(comment string)) {
	c := connect(t, open(t, store.Options{}))
	for statement, want := range map[string]string{
		"DELETE FROM orders":                                      "read-only",
		"INSERT INTO orders SELECT * FROM orders":                 "read-only",
		"EXPLAIN ANALYZE INSERT INTO orders SELECT * FROM orders": "read-only",
		"CREATE TABLE copy AS SELECT * FROM orders":               "read-only",
		"SELECT 1; DROP TABLE orders":                             "one statement",
		`SELECT 'a\'; DROP TABLE orders; --'`:                     "one statement",
		"SELECT * FROM tpch.tiny.region":                          "Unknown table",
		"SELECT (SELECT count(*) FROM information_schema.tables)": "only the datasets",
		"SELECT revenu FROM orders":                               `Did you mean "revenue"?`,
		"SELECT region FROM orders, regions":                      "orders.region or regions.region",
		"SELECT * FROM orders WHERE region ILIKE 'n%'":            "There is no ILIKE",
		"SELECT nvl(units, 0) FROM orders":                        "coalesce",
		"SELECT region FROM orders WHERE sum(units) > 1":          "HAVING",
		"SELECT " + strings.Repeat("1 + ", 30_000) + "1":          "100 KB",
	} {
		c.sql(statement).fails(t, want)
	}
	c.sql("SELECT count(*), sum(revenue) FROM orders; -- all there").wants(t, "[[120,160090]]")
	c.sql("SELECT region FROM orders WHERE units < 0").wants(t, `"columns":["region"],"rows":[]`)
	c.sql("SELECT order_id FROM orders, regions LIMIT 200").wants(t, `"truncated":false`)

	c.sql("/* capped */ SELECT a.units FROM orders a, orders b, orders c, orders d, orders e, orders f").wants(t, `"truncated":true`, "more than 200 rows")
	stopped("capped")

	long := "replace('" + strings.Repeat("a", 200) + "', 'a', '" + strings.Repeat("a", 1000) + "')"
	c.sql("SELECT "+long).wants(t, "2000")
	c.sql("SELECT replace("+long+", 'a', 'aaaaaa' || substr(region, 9)) FROM regions").fails(t, "too big")

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		started("cancelled")
	}()
	if _, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "run_select", Arguments: map[string]string{"sql": "/* cancelled */ " + endless}}); err == nil {
		t.Error("a cancelled call gave a result")
	}
	stopped("cancelled")

	hurried := connect(t, open(t, store.Options{Timeout: limit}))
	hurried.sql("/* late */ "+endless).fails(t, "stopped at the time limit of "+limit.String())
	stopped("late")
	hurried.sql("/* stalled */ SELECT units FROM orders UNION ALL "+endless).fails(t, "stopped at the time limit of "+limit.String())
	stopped("stalled")
	c.sql("SELECT count(*) FROM orders").wants(t, "[[120]]")
}

func TestEngineOfFiles(t *testing.T) {
	open := func(t *testing.T, o store.Options) *store.Store { return openData(t, "", o) }
	testEngine(t, open, time.Second, func(string) { time.Sleep(100 * time.Millisecond) }, func(string) {})
}

func TestEngineOfTrino(t *testing.T) {
	l := lakeOf(t, "")
	var began string
	if err := l.QueryRowContext(t.Context(), "SELECT max(query_id) FROM system.runtime.queries").Scan(&began); err != nil {
		t.Fatal(err)
	}
	// By itself the cluster would give up on an abandoned query only after five minutes.
	until := func(want string) func(string) {
		return func(comment string) {
			var state string
			var err error
			for end := time.Now().Add(20 * time.Second); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
				err = l.QueryRowContext(t.Context(),
					"SELECT coalesce(error_code, state) FROM system.runtime.queries WHERE query_id > '"+began+"' AND "+
						"query LIKE '/* "+comment+" */%'").Scan(&state)
				if state == want {
					return
				}
			}
			t.Errorf("the query %q is %s on the cluster, want %s (%v)", comment, state, want, err)
		}
	}
	testEngine(t, l.open, 8*time.Second, until("RUNNING"), until("USER_CANCELED"))
}

func TestTrinoTypes(t *testing.T) {
	l := newLake(t)
	l.exec(`CREATE TABLE "Sales" AS SELECT id, CAST(amount AS decimal(38, 2)) AS "Net Amount", CAST(weight AS real) AS weight,
			at, paid, CAST(code AS char(4)) AS code, tags,
			map(ARRAY['k'], ARRAY[id]) AS props, CAST(ROW(id, DATE '2026-01-02') AS row(n integer, day date)) AS pair, ARRAY[at] AS stamps, X'0a' AS raw,
			2000000000 AS big, CAST(id AS decimal(5, 1)) AS few, 1234.5e0 * id AS size
		FROM (VALUES (1, 12345678901234567890.01, 0.1, TIMESTAMP '2026-01-31 23:30:00.250 America/New_York', true, 'ab', ARRAY['x', 'y']),
			(2, 12345678901234567890.02, 0.2, TIMESTAMP '2026-02-01 00:30:00.000 Europe/Berlin', false, 'ab', ARRAY['x']),
			(4, NULL, NULL, NULL, NULL, NULL, NULL)) t (id, amount, weight, at, paid, code, tags)`)
	l.exec(`COMMENT ON COLUMN sales.code IS 'Of the shop'`)
	l.exec(`CREATE TABLE goals AS SELECT * FROM (VALUES (DATE '2026-01-01', 10.00), (DATE '2026-02-01', 4.00)) t (month, goal)`)
	l.config = filepath.Join(folderOf(t, map[string]string{"reckon.yaml": `kpis:
  square: {from: Sales, value: sum(big * big) / sum(id - id), also: [third]}
  third: {from: SALES, value: sum(few) / 3}
  against: {from: sales, value: sum(id), target: {column: goals.goal, per: month}}
  since:
    params: {day: {type: date}, code: {type: string, default: "x' OR '1'='1"}, n: {type: number, default: 5}}
    sql: SELECT id, 1-:n AS less FROM sales WHERE at >= :day - INTERVAL '1' DAY AND CAST(id AS varchar) <> :code ORDER BY id LIMIT :n
  misspelt: {sql: SELECT idd FROM sales}
`}), "reckon.yaml")
	c := connect(t, l.open(t, store.Options{}))
	query := func(arguments string) reply { return c.call("query", `{"dataset": "SALES", `+arguments+`}`) }
	where := func(column, op, value string) reply {
		return query(fmt.Sprintf(`"columns": "id", "sort": {"column": "id"}, "filters": {"column": %q, "op": %q, "value": %q}`, column, op, value))
	}

	query(`"sort": {"column": "id"}, "limit": 1`).wants(t, `"net amount":"12345678901234567890.01","weight":0.1,"at":"2026-02-01 04:30:00.25","paid":"true",`+
		`"code":"ab",`,
		`"tags":"[\"x\",\"y\"]","props":"{\"k\":1}","pair":"{\"n\":1,\"day\":\"2026-01-02\"}"`, `"raw":"x'0a'"`, "has time zones")
	query(`"aggregate": [{"op": "sum", "column": "Net Amount"}, {"op": "sum", "column": "weight"}, {"op": "avg", "column": "few"}, `+
		`{"op": "median", "column": "weight"}, {"op": "median", "column": "id"}]`).
		wants(t, `"24691357802469135780.03"`, `"sum_weight":0.3,"avg_few":2.33333333333333,"median_weight":0.15,"median_id":2}`)
	query(`"group_by": "at", "grain": "month", "aggregate": {"op": "sum", "column": "id"}`).
		wants(t, `{"at":"2026-01","sum_id":2}`, `{"at":"2026-02","sum_id":1}`)
	query(`"group_by": ["props", "paid"]`).wants(t, `{"props":"{\"k\":2}","paid":"false","count":1}`)
	query(`"columns": "id", "offset": 1`).wants(t, "no order")
	for _, filter := range [][3]string{
		{"net amount", "eq", "12345678901234567890.01"}, {"net amount", "lt", "12345678901234567890.02"}, {"weight", "eq", "0.1"},
		{"at", "eq", "2026-02-01"}, {"at", "in", "2026-02-01T05:30:00.25+01:00"},
		{"paid", "eq", "true"}, {"tags", "contains", "Y"}, {"size", "contains", "1234.5"},
	} {
		where(filter[0], filter[1], filter[2]).wants(t, `"rows":[{"id":1}]`)
	}
	where("code", "eq", "ab").wants(t, `"matched":2`)
	where("net amount", "gt", "12345678901234567890").wants(t, `"matched":2`)

	c.sql("SELECT at, paid, code, tags, pair, nan(), TIME '10:00:01', 1.50 FROM sales WHERE id = 1").
		wants(t, `["2026-01-31 23:30:00.25 America/New_York","true","ab","[\"x\",\"y\"]","{\"n\":1,`, `"NaN","10:00:01",1.50]`)
	c.sql("SELECT tag FROM sales CROSS JOIN UNNEST(tags) AS u (tag) ORDER BY 1").wants(t, `[["x"],["x"],["y"]]`)
	c.sql("SELECT 1.0 * count(at) / count(*) FROM sales").wants(t, "[[0.7]]", "divides decimals")
	for statement, want := range map[string]string{
		"SELECT * FROM TABLE(sequence(1, 2))":             "TABLE(...)",
		"SELECT * FROM goals WHERE month >= '2026-01-01'": "Write DATE '2026-09-01'",
		"SELECT id / (id - id) FROM sales":                "nullif",
		"SELECT id AS n FROM sales GROUP BY n":            "repeat its expression",
		"SELECT id FROM sales LIMIT 1 OFFSET 1":           "OFFSET before LIMIT",
		"SELECT median(id) FROM sales":                    "approx_percentile",
	} {
		c.sql(statement).fails(t, want)
	}

	c.call("describe_dataset", `{"name": "sales"}`).
		wants(t, `"rows":3`, `"min":"12345678901234567890.01"`, `"min":"2026-01-31 23:30:00"`, "Of the shop", "paid is boolean", "not counted")
	c.call("find_values", `{"text": "AB"}`).wants(t, `{"dataset":"sales","column":"code","value":"ab","rows":2}`)
	c.call("get_kpi", `{"name": "square"}`).fails(t, "overflow")
	c.call("get_kpi", `{"name": "square", "filters": {"column": "id", "op": "eq", "value": 1}}`).wants(t, `"rows":[[null,0.333333333333333]]`)
	c.call("get_kpi", `{"name": "since", "params": {"day": "2026-02-02", "n": 3}}`).wants(t, `"rows":[[1,-2]]`)
	c.call("list_datasets", `{}`).wants(t, `"rows":null`, `Did you mean \"id\"?`)
	against := decoded(t, c.call("get_kpi", `{"name": "against", "grain": "month"}`))
	want := []any{[]any{"2026-01", 2.0, 10.0, 0.2}, []any{"2026-02", 1.0, 4.0, 0.25}}
	if !holds(against["rows"], want) || !holds(decoded(t, c.sql(against["sql"].(string)))["rows"], want) {
		t.Errorf("want %v from the KPI and its sql, got %v", want, against)
	}
}

// TestTrinoLooksAreBounded uses 150,000,000,000 orders, which no call could read.
func TestTrinoLooksAreBounded(t *testing.T) {
	l := newLake(t)
	l.exec("CREATE VIEW orders AS SELECT orderkey, orderstatus, clerk FROM tpch.sf100000.orders")
	c := connect(t, l.open(t, store.Options{Timeout: time.Minute}))
	c.call("list_datasets", `{}`).wants(t, `{"name":"orders","rows":null,"columns":["orderkey","orderstatus","clerk"]}`)
	c.call("describe_dataset", `{"name": "orders", "columns": "orderstatus"}`).wants(t, `"rows":null`, `"distinct":3`, `"top_complete":false`, "approximate")
	c.call("find_values", `{"text": "CLERK#0"}`).wants(t, `"column":"clerk"`, "approximate")
}

func TestTrinoJoinKeyIsCheckedEachTime(t *testing.T) {
	l := lakeOf(t, "../testdata/demo")
	c := connect(t, l.open(t, store.Options{}))
	const byManager = `{"dataset": "orders", "group_by": "regions.manager"}`
	c.call("query", byManager).wants(t, `"matched":120`)
	l.exec("INSERT INTO regions SELECT * FROM regions WHERE region = 'East'")
	c.call("query", byManager).fails(t, `"East" is there more than once`)
}

func TestTrinoWideTable(t *testing.T) {
	l := newLake(t)
	columns := make([]string, 400)
	for i := range columns {
		columns[i] = fmt.Sprintf("'value %d' AS c%[1]d", i)
		if i%2 == 1 {
			columns[i] = fmt.Sprintf("%d AS c%[1]d", i)
		}
	}
	l.exec("CREATE TABLE wide AS SELECT " + strings.Join(columns, ", "))
	c := connect(t, l.open(t, store.Options{Timeout: 2 * time.Minute}))
	c.call("describe_dataset", `{"name": "wide"}`).wants(t, `"rows":1`, `{"name":"c201","type":"number","nulls":0,"distinct":1,"min":201,"max":201}`)
	c.call("find_values", `{"text": "198"}`).wants(t, `"column":"c198"`, `from \"c200\" on were not searched`)
}
