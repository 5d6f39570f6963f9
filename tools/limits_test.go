package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/tools"
)

const runawaySQL = "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c"

func csvOf(rows, columns int, cell func(row, column int) string) string {
	var lines []string
	for row := range rows + 1 {
		cells := make([]string, columns)
		for column := range cells {
			cells[column] = fmt.Sprint("a_rather_long_name_", column)
			if row > 0 {
				cells[column] = cell(row, column)
			}
		}
		lines = append(lines, strings.Join(cells, ","))
	}
	return strings.Join(lines, "\n")
}

// client.call checks the size of each result.
func TestEveryResultFits(t *testing.T) {
	files := map[string]string{
		"wide.csv":    csvOf(5, 2000, func(row, column int) string { return fmt.Sprint("v", row, "x", column) }),
		"long.csv":    csvOf(300, 2, func(row, _ int) string { return fmt.Sprint(row, strings.Repeat("é<", 1500)) }),
		"reckon.yaml": "kpis: {k: {from: long, value: count(*), by: a_rather_long_name_0}}",
	}
	for n := range 300 {
		files[fmt.Sprint("part_", n, ".csv")] = csvOf(1, 20, func(int, int) string { return "1" })
	}
	c := connect(t, openData(t, folderOf(t, files), store.Options{Timeout: time.Hour}))
	const cut, cutCells = `"truncated":true`, "Values longer than"
	c.call("list_datasets", `{}`).wants(t, cut, `"wide"`, `"part_299"`)
	c.call("list_datasets", `{"filter": "WIDE"}`).wants(t, cut, "a_rather_long_name_299")
	c.call("describe_dataset", `{"name": "wide"}`).wants(t, cut, "Describe any by giving columns")
	c.call("describe_dataset", `{"name": "wide", "columns": "a_rather_long_name_1999"}`).wants(t, "v1x1999")
	c.call("describe_dataset", `{"name": "long"}`).wants(t, cutCells)
	c.call("find_values", `{"text": "é<é", "dataset": "long"}`).wants(t, cut, cutCells)
	c.call("query", `{"dataset": "long", "limit": 200}`).wants(t, cut, cutCells, "do not add them up")
	c.call("get_kpi", `{"name": "k"}`).wants(t, cut, `"total":{"k":300}`)
	c.sql("SELECT * FROM long").wants(t, cut, cutCells, "do not add them up")
	c.sql("SELECT "+strings.Repeat("*, ", 15)+"1 FROM long").wants(t, cut, "not even the first")
	c.sql("SELECT * FROM wide").fails(t, "Ask for fewer columns")
	c.call("query", `{"dataset": "wide"}`).fails(t, "Ask for fewer columns")
	c.sql("SELECT nope FROM wide").fails(t, "nope")
	c.sql("SELECT "+strings.Repeat("x", 90_000)).fails(t, "xxx")
}

func TestFollowingTheOffsetsLosesNoRow(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"t.csv": csvOf(250, 2, func(row, column int) string { return fmt.Sprint(row, strings.Repeat("x", 400*column)) }),
	}), store.Options{}))
	seen, next := 0, regexp.MustCompile(`go on with offset (\d+)`)
	for offset := []string{"", "0"}; offset != nil; {
		r := c.call("query", `{"dataset": "t", "limit": 200, "offset": `+offset[1]+`}`)
		seen, offset = seen+strings.Count(r.text, `{"a_rather_long_name_0":`), next.FindStringSubmatch(r.text)
	}
	if seen != 250 {
		t.Errorf("the pages held %d rows", seen)
	}
	top := c.call("query", `{"dataset": "t", "limit": 3, "sort": {"column": "a_rather_long_name_0"}}`)
	top.wants(t, `"truncated":true`)
	if strings.Contains(top.text, "notices") {
		t.Errorf("the top three need no notice: %.200s", top.text)
	}
}

func TestALineIsDrawnPastTheRowCap(t *testing.T) {
	c := connect(t, openData(t, "", store.Options{MaxRows: 3}))
	const sql = `"sql": "SELECT visit_date, count(*) FROM visits GROUP BY 1 LIMIT 50"`
	c.call("chart", `{"kind": "line", `+sql+`}`).wants(t, `"truncated":true`, "The chart shows 50 rows")
	c.call("chart", `{"kind": "bar", `+sql+`}`).wants(t, `"truncated":true`, "more than 3 rows and is cut")
}

// lines passes on each line of the audit log.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestACancelledCallEndsAndHoldsUpNoOther(t *testing.T) {
	for _, era := range eras {
		log := make(lines, 10)
		c := connectAs(t, tools.NewServer(openData(t, "", store.Options{Timeout: time.Hour}), tools.Options{Audit: log}), era, nil)
		c.sql("SELECT 0")
		<-log
		ctx, cancel := context.WithCancel(t.Context())
		runaway := &mcp.CallToolParams{Name: "run_select", Arguments: map[string]string{"sql": runawaySQL}}
		go c.CallTool(ctx, runaway) //nolint:errcheck // the log shows how it ends
		for range 20 {
			c.sql("SELECT 1").wants(t, "[[1]]")
			<-log
		}
		cancel()
		if line := <-log; !strings.Contains(line, `"outcome":"cancelled"`) {
			t.Errorf("%s: %s", era, line)
		}
	}
}

func TestTheTimeLimitHoldsForEveryToolThatTakesSQL(t *testing.T) {
	dir := folderOf(t, map[string]string{"reckon.yaml": fmt.Sprintf("kpis: {k: {sql: %q}}", runawaySQL)})
	c := connect(t, openData(t, dir, store.Options{Timeout: 50 * time.Millisecond}))
	sql := fmt.Sprintf(`"sql": %q`, runawaySQL)
	for tool, arguments := range map[string]string{
		"run_select": sql, "chart": `"kind": "bar", ` + sql, "export": `"title": "All", ` + sql, "get_kpi": `"name": "k"`,
		"save_report": `"title": "All", "markdown": "", "figures": {"title": "All", ` + sql + `}`,
	} {
		c.call(tool, "{"+arguments+"}").fails(t, "time limit of 50ms")
	}
}

func TestTheAuditLogHoldsNoData(t *testing.T) {
	log := make(lines, 10)
	c := connectAs(t, tools.NewServer(openData(t, "", store.Options{}), tools.Options{Audit: log}), eras[1], nil)
	for _, want := range []struct {
		Tool, SQL, Outcome string
		Rows               int
	}{
		{"run_select", "SELECT region\nFROM regions", "ok", 4},
		{"run_select", "SELECT median(region) FROM regions", "error", 0},
		{"run_select", "DROP TABLE regions", "error", 0},
	} {
		c.sql(want.SQL)
		line, got := <-log, want
		got.SQL, got.Outcome, got.Rows = "", "", -1
		if err := json.Unmarshal([]byte(line), &got); err != nil || got != want || strings.Count(line, "\n") != 1 || strings.Contains(line, "North") {
			t.Errorf("got %s, want %+v", line, want)
		}
	}
}

func TestTheAuditLogSaysWhichPathAQueryTook(t *testing.T) {
	log := make(lines, 10)
	dir := folderOf(t, map[string]string{"sales.csv": "region,units\n" + strings.Repeat("North,1\nSouth,2\n", 600)})
	c := connectAs(t, tools.NewServer(openData(t, dir, store.Options{}), tools.Options{Audit: log}), eras[1], nil)
	for sql, want := range map[string]string{
		"SELECT region, sum(units) FROM sales GROUP BY 1": `"paths":["arrays"]`,
		"SELECT length(group_concat(region)) FROM sales":  `"paths":["SQLite, because the arrays lack the aggregate group_concat"]`,
	} {
		c.sql(sql)
		if line := <-log; !strings.Contains(line, want) {
			t.Errorf("want %s in %s", want, line)
		}
	}
}

func TestAnExportWithoutAClientIsLoggedToo(t *testing.T) {
	var log strings.Builder
	server := tools.NewServer(openData(t, "", store.Options{}), tools.Options{Audit: &log})
	_, err := server.ExportTo(t.Context(), filepath.Join(t.TempDir(), "all.csv"), "SELECT * FROM orders")
	if err != nil || !strings.Contains(log.String(), `"tool":"export","sql":"SELECT * FROM orders","outcome":"ok","rows":120`) {
		t.Errorf("got %q, %v", &log, err)
	}
}

func TestAPanicIsAnErrorResult(t *testing.T) {
	server := tools.NewServer(openData(t, "", store.Options{}), tools.Options{})
	mcp.AddTool(server.MCP(), &mcp.Tool{Name: "faulty"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		panic("a fault")
	})
	for _, era := range eras {
		c := connectAs(t, server, era, nil)
		c.call("faulty", `{}`).fails(t, "internal error: a fault")
		c.sql("SELECT 1").wants(t, "[[1]]")
	}
}

// slowFolder opens its files only once ready is closed.
type slowFolder struct {
	fstest.MapFS
	ready chan struct{}
}

func (f slowFolder) Open(name string) (fs.File, error) {
	<-f.ready
	return f.MapFS.Open(name)
}

func TestAnEarlyCallWaitsForTheImportWithProgress(t *testing.T) {
	for _, era := range eras {
		folder := slowFolder{fstest.MapFS{"t.csv": {Data: []byte("n\n5\n")}}, make(chan struct{})}
		data, err := store.OpenFS(folder, store.Options{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(data.Close)
		progress := make(chan float64, 1000)
		c := connectAs(t, tools.NewServer(data, tools.Options{}), era, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.Progress },
		})
		c.tools() // is answered during the import
		go func() {
			if first, second := <-progress, <-progress; second <= first {
				t.Errorf("%s: progress went from %v to %v", era, first, second)
			}
			close(folder.ready)
		}()
		params := &mcp.CallToolParams{Name: "run_select", Arguments: map[string]string{"sql": "SELECT n FROM t"}}
		params.SetProgressToken("import")
		if result, err := c.CallTool(t.Context(), params); err != nil || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "[[5]]") {
			t.Errorf("%s: got %+v, %v", era, result, err)
		}
	}
}

// Each digit, comma and bracket may be a token, and a rare Chinese character two.
func TestAResultKeepsUnder25000Tokens(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"digits.csv":  csvOf(200, 90, func(row, column int) string { return fmt.Sprint((row + column) % 10) }),
		"chinese.csv": csvOf(200, 1, func(row, _ int) string { return strings.Repeat(string(rune('龍'+row)), 150) }),
		"english.csv": csvOf(200, 1, func(int, int) string { return strings.Repeat("sold out again ", 12) }),
	}), store.Options{}))
	for dataset, most := range map[string]int{"digits": 25_000, "chinese": 12_500} {
		r := c.sql("SELECT * FROM " + dataset)
		r.wants(t, `"truncated":true`, "do not add them up")
		if n := len([]rune(r.text)); n > most || n < most*3/4 {
			t.Errorf("%s: %d characters, want a little under %d", dataset, n, most)
		}
	}
	c.sql("SELECT * FROM english").wants(t, `"truncated":false`)
}

func TestADenseChartKeepsUnderOneMiB(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"t.csv": csvOf(5000, 3, func(int, int) string { return fmt.Sprint(random.IntN(1e6)) }),
	}), store.Options{Timeout: time.Hour}))
	const arguments = `{"kind": "scatter", "x": "x", "y": "y", "series": "s",
		"sql": "SELECT a_rather_long_name_0 x, a_rather_long_name_1 y, 'group ' || (a_rather_long_name_2 % 20) s FROM t"}`
	result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "chart", Arguments: json.RawMessage(arguments)})
	if err != nil || len(result.Content) != 2 {
		t.Fatalf("got %+v, %v", result, err)
	}
	if sent, _ := json.Marshal(result); len(sent) > 1<<20 {
		t.Errorf("the result has %d bytes", len(sent))
	}
}
