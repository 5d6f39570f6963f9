package main

import (
	"encoding/json"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/kballard/go-shellquote"
	"go.yaml.in/yaml/v3"

	"reckon/cmd/reckon/internal/modeltest"
)

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"

// typed runs a command line that is quoted as in a shell.
func (u user) typed(line string) outcome {
	u.Helper()
	args, err := shellquote.Split(line)
	must(u.T, err)
	return u.run(args...)
}

// withSales gives the user a folder named data, with a KPI named sold.
func withSales(t *testing.T) user {
	u := newUser(t)
	u.write("data/sales.csv", "day,city,n\n2026-01-05,Oslo,1\n2026-01-06,\"Lima, Peru\",20\n2026-02-01,東京,3000\n2026-02-02,,40000\n")
	u.write("data/reckon.yaml", "kpis:\n  sold: {from: sales, value: sum(n)}\n")
	return u
}

func TestMistakesAreNamedWithTheirStatus(t *testing.T) {
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"sql", 2, "needs a query"},
		{"kpi", 2, "needs a KPI's name"},
		{"ask", 2, "needs a question"},
		{"ask ' '", 2, "needs a question"},
		{"install emacs", 2, "claude-desktop, claude-code, cursor or vscode"},
		{"demo a b", 2, "one folder"},
		{"demo a --rows 0", 2, "1 or more"},
		{"schema x", 2, "no arguments"},
		{"completion csh", 2, "bash, zsh, fish or powershell"},
		{"completion bash x", 2, "no arguments"},
		{"describe --nope", 2, "unknown flag: --nope"},
		{"describe ''", 2, "A PATH is empty"},
		{"describe --format xml", 2, "table, csv or json"},
		{"describe --timeout 5", 2, "45s or 5m"},
		{"describe --max-rows 0", 2, "1 or more"},
		{"describe --max-memory 512", 2, "8MiB or more"},
		{"describe --max-data lots", 2, "512MiB"},
		{"describe trino://u@127.0.0.1:1/c/s --encoding latin1", 1, "--encoding"},
		{"describe trino://u@127.0.0.1:1/c/s reckon.yaml", 1, "--config"},
		{"describe --columns a", 2, "--columns needs --table"},
		{"describe --filter a --table b", 2, "Leave out one"},
		{"serve --port 1", 2, "--port needs --http"},
		{"serve --http --port x", 2, "must be a number"},
		{"sql 'SELECT 1' --kind bar", 2, "--kind needs --chart"},
		{"sql 'SELECT 1' --output a.csv --read-only", 2, "--read-only forbids"},
		{"sql 'SELECT 1' --output a.csv --format json", 2, "Leave out --format"},
		{"kpi x --grain hour", 2, "day, week, month, quarter or year"},
		{"kpi x --filters North", 2, "COLUMN=VALUE"},
		{"kpi x --filters a=1 --filters a=", 2, "two commands"},
		{"kpi x --params 5", 2, "NAME=VALUE"},

		{"serve nowhere", 1, "Cannot open nowhere"},
		{"install cursor nowhere", 1, "Cannot open nowhere"},
		{"descibe", 1, `Did you mean the command "describe"?`},
		{"describe orders", 1, "--table"},
		{"sql SELECT 1", 1, "whole query in quotes"},
		{"ask who won", 1, "whole question in quotes"},
		{"ask 'Who won?'", 1, "ANTHROPIC_API_KEY is not set"},
		{"kpi revenu_by_region", 1, `Did you mean "revenue_by_region"?`},
		{"sql 'DELETE FROM orders'", 1, "read-only"},
		{"sql '" + endless + "' --timeout 50ms", 1, "time limit of 50ms"},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, "ANTHROPIC_BASE_URL="+modeltest.Serve(t))
			o := u.typed(c.line)
			left, err := os.ReadDir(u.home)
			wantIn(t, o.stderr, c.want)
			if o.status != c.status || o.stdout != "" || len(left) > 0 || err != nil {
				t.Errorf("got %+v and the files %v (%v), want status %d and only stderr", o, left, err, c.status)
			}
		})
	}
}

func TestAnswersGoToStdout(t *testing.T) {
	const cities = "sql 'SELECT city, n FROM sales' data "
	for line, want := range map[string]string{
		"--version":              "reckon version " + builtVersion,
		cities:                   "city            n\n----------  -----\nOslo            1\nLima, Peru     20\n東京         3000\nNULL        40000",
		cities + "--format csv":  "city,n\nOslo,1\n\"Lima, Peru\",20\n東京,3000\n,40000",
		cities + "--format JSON": `{"columns":["city","n"],"rows":[["Oslo",1],["Lima, Peru",20],["東京",3000],[null,40000]],"truncated":false}`,

		"sql '-- a=b\nSELECT 7 AS n' --format csv":             "n\n7",
		"sql 'SELECT 9007199254740993 AS id' --format csv":     "id\n9007199254740993",
		`sql "SELECT '=1+1' AS f" --format csv`:                "f\n'=1+1",
		`sql "SELECT 'a' || char(27, 10, 8238) AS t"`:          "t\n-------------\n" + `a\x1b\n\u202e`,
		`sql "SELECT char(27, 155) AS t" --format json`:        `{"columns":["t"],"rows":[["\u001b\u009b"]],"truncated":false}`,
		"describe --filter reg --format csv":                   "dataset,rows,columns\nregions,4,\"region, manager, quarterly_target\"",
		"describe data --table sales --columns n --format csv": "column,type,nulls,distinct,min,max,most common\nn,number,0,4,1,40000,",
		"kpi sold data --grain month": "period     sold\n-------  ------\n2026-01      21\n2026-02  43,000\n" +
			"-------  ------\nTotal    43,021",
		"kpi sold data --by city --filters 'n>1000000'":                "city   sold\n-----  ----\nTotal     0",
		"kpi sold data --from 2026-01-06 --to 2026-02-01 --format csv": "sold\n3020",
		"kpi completion_rate":                                           "completion_rate\n---------------\n         77.80%",
		"kpi revenue_by_region --by '' --format csv":                    "revenue\n160090",
		`kpi large_orders --params '{"minimum": 1000000}' --format csv`: "order_id,revenue",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			if o := withSales(t).typed(line); o.status != 0 || o.stdout != want+"\n" {
				t.Errorf("status %d\n%s%s\nwant:\n%s", o.status, o.stdout, o.stderr, want)
			}
		})
	}
}

func TestDescribeShowsProblems(t *testing.T) {
	u := withSales(t)
	u.write("data/broken.xlsx", "not a workbook")
	wantIn(t, u.run("describe", "data").stdout, "sales", "\nProblems\n- ", "broken.xlsx")
	wantIn(t, u.run("describe", "data", "--format", "csv").stderr, "broken.xlsx")
}

func TestRecursiveLeavesOutTheReportsFolder(t *testing.T) {
	u := withSales(t)
	u.write("data/old/stock.csv", "item\npen\n")
	u.write("data/out/export.csv", "n\n1\n")
	for _, flags := range []string{"", " --read-only"} {
		listed := u.typed("describe data --recursive --reports data/out --format csv" + flags)
		if want := "dataset,rows,columns\nsales,4,\"day, city, n\"\nstock,1,item\n"; listed.stdout != want {
			t.Errorf("got %q, want %q", listed.stdout, want)
		}
	}
	if plain := u.typed("describe data"); !strings.Contains(plain.stderr, "passed over: old, out.") {
		t.Errorf("the subfolders are not named in %q", plain.stderr)
	}
	if entry := u.typed("install cursor data --recursive --print"); !strings.Contains(entry.stdout, "--recursive") {
		t.Errorf("the flag is not passed on in %q", entry.stdout)
	}
}

func TestFilters(t *testing.T) {
	u := withSales(t)
	for want, filters := range map[string][]string{
		"1":     {"city == Oslo"},
		"20":    {"city=Lima, Peru"},
		"21":    {"city=Oslo", "CITY=Lima, Peru"},
		"3000":  {"n>20", "n<=3000"},
		"3020":  {"city<>Oslo"},
		"3021":  {"city!="},
		"3001":  {`{"column": "city", "op": "in", "values": ["Oslo", "東京"]}`},
		"40000": {"city="},
		"43000": {`[{"column": "day", "op": "gte", "value": "2026-02-01"}]`},
		"0":     {"city~osl", "n>=2"},
	} {
		args := []string{"kpi", "sold", "data", "--format", "csv"}
		for _, filter := range filters {
			args = append(args, "--filter", filter)
		}
		if o := u.run(args...); o.stdout != "sold\n"+want+"\n" {
			t.Errorf("%q: got %+v, want %s", filters, o, want)
		}
	}
}

func TestFilesAreWholeAndReplaceNothing(t *testing.T) {
	u := withSales(t)
	for name, line := range map[string]string{
		"all.csv": "sql 'SELECT n FROM sales' data --max-rows 1 --output all.csv",
		"sql.png": "sql 'SELECT day, city, n FROM sales' data --chart sql.png --kind scatter --x day --y n",
		"kpi.png": "kpi sold data --grain month --chart kpi.png",
	} {
		if o := u.typed(line); o.status != 0 {
			t.Fatalf("%s: got %+v", line, o)
		}
		saved := u.read(name)
		if _, err := png.Decode(strings.NewReader(saved)); err != nil && strings.ReplaceAll(saved, "\r", "") != "\ufeffn\n1\n20\n3000\n40000\n" {
			t.Errorf("%s holds %.100q", name, saved)
		}
		u.write(name, "mine")
		if o := u.typed(line); o.status != 1 || u.read(name) != "mine" {
			t.Errorf("%s again: got %+v", line, o)
		}
	}
}

func TestCompletion(t *testing.T) {
	u := withSales(t)
	for line, want := range map[string]string{
		"kpi ''":                           "revenue_by_region\ntarget_attainment\n",
		"kpi --config data/reckon.yaml ''": "sold\n:4",
		"kpi sold ''":                      ":0",
		"kpi sold --compare ''":            "previous\nyear_ago\n:4",
		"describe --table ''":              "orders\nregions\nvisits\nworkers\n:4",
		"describe data --table ''":         "sales\n:4",
		"describe nowhere --table ''":      ":4",
		"install ''":                       "claude-desktop\n",
	} {
		if o := u.typed("__complete " + line); !strings.HasPrefix(o.stdout, want) {
			t.Errorf("%s: got %q, want %q first", line, o.stdout, want)
		}
	}
	wantIn(t, u.run("completion", "bash").stdout, "__start_reckon")
}

func TestSchemaAcceptsTheDemoAndNoTypo(t *testing.T) {
	u := newUser(t)
	u.run("demo", ".")
	var schema jsonschema.Schema
	must(t, json.Unmarshal([]byte(u.run("schema").stdout), &schema))
	resolved, err := schema.Resolve(nil)
	must(t, err)
	demo := u.read("reckon.yaml")
	for settings, valid := range map[string]bool{demo: true, strings.Replace(demo, "value: sum", "valeu: sum", 1): false} {
		var document map[string]any
		must(t, yaml.Unmarshal([]byte(settings), &document))
		if err := resolved.Validate(document); (err == nil) != valid {
			t.Errorf("valid is %t, but got %v", valid, err)
		}
	}
}

func TestInstallSaysToQuitClaudeDesktopFirst(t *testing.T) {
	u := withSales(t)
	const caution = "Quit Claude Desktop fully first"
	wantIn(t, u.typed("install claude-desktop data").stdout, "Added reckon", caution)
	wantIn(t, u.typed("install claude-desktop data --print").stderr, caution)
}
