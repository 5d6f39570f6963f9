package tools_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/tools"
)

const (
	savedName = "reckon.saved.yaml"
	salesCSV  = "day,shipped,amount,discount,status\n2026-01-05,2026-02-01,100,10,paid\n2026-01-06,2026-01-07,40,,void\n2026-02-02,2026-02-03,60,,paid\n"
	paidKPI   = "kpis: {paid: {from: sales, value: sum(amount), where: status = 'paid'}}"
)

func (c client) define(text string) reply {
	c.t.Helper()
	arguments, _ := json.Marshal(map[string]string{"yaml": text})
	return c.call("define", string(arguments))
}

func (c client) preview(text string) reply {
	c.t.Helper()
	arguments, _ := json.Marshal(map[string]any{"yaml": text, "preview": true})
	return c.call("define", string(arguments))
}

// omits fails if the reply's text holds any of the parts.
func (r reply) omits(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			t.Errorf("want no %s in %.1500s", part, r.text)
		}
	}
}

// serveSales serves a folder with sales.csv and the other files.
func serveSales(t *testing.T, files map[string]string) (c client, dir string) {
	t.Helper()
	if files == nil {
		files = map[string]string{}
	}
	files["sales.csv"] = salesCSV
	dir = folderOf(t, files)
	return connect(t, openData(t, dir, store.Options{})), dir
}

func savedText(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, savedName))
	return string(text)
}

func wantFiles(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want || err != nil {
		t.Errorf("the folder holds %s, want %s (%v)", got, want, err)
	}
}

func TestDefinePreviewsAndThenSaves(t *testing.T) {
	c, dir := serveSales(t, nil)
	text := "tables: {sales: {columns: {net: {value: \"amount - coalesce(discount, 0)\"}}}}\n" +
		"kpis: {net_revenue: {from: sales, value: sum(net), where: status = 'paid'}}"
	outcome := `"defined":["sales","net_revenue"],"kpis":[{"name":"net_revenue","total":150}],` +
		`"datasets":[{"name":"sales","rows_before":3,"rows_after":3,"new_columns":["net (number)"]}]`
	c.preview(text).wants(t, `"saved":false`, outcome, "This is a preview")
	wantFiles(t, dir, "sales.csv")
	c.sql("SELECT net FROM sales").fails(t, "net")

	c.define(text).wants(t, `"saved":true`, outcome, `"notices":[]`)
	wantFiles(t, dir, savedName+" sales.csv")
	for _, c := range []client{c, connect(t, openData(t, dir, store.Options{}))} {
		c.call("get_kpi", `{"name": "net_revenue"}`).wants(t, `"total":{"net_revenue":150}`)
		c.call("list_datasets", `{}`).wants(t, `"net"],"saved":true}`, `status = 'paid'","saved":true`, `"problems":[]`)
	}
}

func TestDefineMergesKeyByKey(t *testing.T) {
	mine := "# mine\ntables: {sales: {about: Orders, columns: {Amount: {about: Gross}}}}\nkpis: {gross: {from: sales, value: sum(amount)}}\n"
	c, dir := serveSales(t, map[string]string{"reckon.yaml": mine, savedName: "# Checked with finance.\n" + paidKPI + " # in March\n"})
	c.define("kpis: {PAID: {about: Paid, of course}}").wants(t, `"total":160,"total_before":160`)
	c.define("kpis: {paid: {value: count(*)}}").
		wants(t, `"replaced":"kpis:\n  paid:\n    value: sum(amount)\n"`, `"total":2,"total_before":160`, "keeps its saved from, where, about")
	c.define("kpis: {paid: {where: null}}").wants(t, `"defined":[],"removed":["paid"]`, `where: status = 'paid'`, `"total":3`)
	c.define("tables: {SALES: {where: amount > 50, columns: {amount: {value: amount * 2}}}}").wants(t, `{"name":"gross","total":400,"total_before":200}`)
	c.call("describe_dataset", `{"name": "sales"}`).wants(t, `"about":"Orders"`, `"about":"Gross"`, `"max":200`)
	for _, part := range []string{"# Checked with finance.\n", "# in March", "    about: Paid, of course\n"} {
		if !strings.Contains(savedText(dir), part) {
			t.Errorf("want %q in:\n%s", part, savedText(dir))
		}
	}

	var removal struct{ Replaced string }
	if err := json.Unmarshal([]byte(c.define("{tables: null, kpis: {paid: ~}}").text), &removal); err != nil {
		t.Fatal(err)
	}
	c.call("list_datasets", `{}`).omits(t, `"saved"`, `"paid"`)
	c.define(removal.Replaced).wants(t, `{"name":"paid","total":3}`, `{"name":"gross","total":400,"total_before":200}`)
	if now, _ := os.ReadFile(filepath.Join(dir, "reckon.yaml")); string(now) != mine {
		t.Errorf("reckon.yaml was written:\n%s", now)
	}
}

func TestDefineSavesNoMistake(t *testing.T) {
	saved := "tables: {sales: {columns: {net: {value: amount - 1}}}}\n" +
		"kpis:\n  net_sum: {from: sales, value: sum(net)}\n  old_fault: {from: sales, value: sum(nope)}\n"
	c, dir := serveSales(t, map[string]string{
		savedName: saved,
		"reckon.yaml": "about: Tools\ntables: {sales: {time: day}}\n" +
			"kpis:\n  gross: {from: sales, value: sum(amount)}\n  broken: {from: sales, value: sum(x)}\n",
		"latin.csv": "town\nN\xeemes\n",
	})
	for text, want := range map[string]string{
		"":                                  "defines nothing",
		"Net revenue is amount":             "must start with tables: or kpis:",
		"kpis: [a, b]":                      "takes names",
		"kpis:":                             "has no value",
		"kpis: {a: {}}":                     "is empty",
		"kpis: {a: {from: sales":            "cannot be read",
		"kpi: {a: {from: sales}}":           `Did you mean "kpis"?`,
		"kpis: {a: {from: sales, valu: 1}}": `Did you mean "value"?`,
		"kpis: {a: {from: sales, value: sum(amuont)}}":                      `Did you mean "amount"?`,
		"kpis: {a: {from: sales, value: sum(coalesce(discount, 0))}}":       "put double quotes around",
		"kpis: {a: {sql: DELETE FROM sales}}":                               "Only SELECT",
		"kpis: {a: {sql: SELECT abs(-9223372036854775807 - 1) FROM sales}}": "overflow",
		"kpis: {a: &x {from: sales, value: count(*)}, b: *x}":               "no anchors",
		"kpis: {a: {from: sales}, A: {value: count(*)}}":                    "given twice",
		"kpis: {old_fault: {about: Still wrong}}":                           `"nope"`,
		"kpis: {gross: {where: amount > 50}}":                               "defined in reckon.yaml",
		"kpis: {gross: null}":                                               "Nothing is saved under kpis.gross",
		"about: Toys":                                                       "about is set in reckon.yaml",
		"tables: {sales: {time: shipped}}":                                  "time is set in reckon.yaml",
		"tables: {sale: {where: amount > 1}}":                               `Did you mean "sales"?`,
		"tables: {sales: {where: amont > 1}}":                               `Did you mean "amount"?`,
		"tables: {sales: {were: amount > 1}}":                               `Did you mean "where"?`,
		"tables: {sales: {joins: {status: sales.status}}}":                  "unique key",
		"tables: {latin: {encoding: klingon}}":                              "klingon",
		"tables: {latin: {header: 1}}":                                      "not UTF-8",
		"tables: {sales: {columns: {net: null}}}":                           "would break another definition: net_sum",
		"tables: {sales: {columns: {amount: {value: \"'x'\"}, net: null}}}": "would break another definition: reckon.yaml line 4, gross",
		"about: " + strings.Repeat("x", 300_000):                            "256 KiB",
	} {
		r := c.define(text)
		r.fails(t, want)
		r.omits(t, savedName+" line")
		if savedText(dir) != saved {
			t.Fatalf("%.80s was saved", text)
		}
	}
	// The faults that were there before stand in nobody's way, though their texts and lines change.
	c.define("tables: {sales: {columns: {half: {value: amount / 2}}}}").wants(t, `"saved":true`)
	c.define("kpis: {old_fault: null}").wants(t, `"removed":["old_fault"]`)
}

func TestDefineShowsWhatElseChanges(t *testing.T) {
	c, _ := serveSales(t, map[string]string{"m_1.csv": "n\n1\n2\n", "m_2.csv": "n\n4\n", "latin.csv": "town\nN\xeemes\n"})
	c.define("tables: {m: {files: m_*.csv}}").wants(t, `{"name":"m","rows_before":null,"rows_after":3`, `{"name":"m_1","rows_before":2,"rows_after":null}`)
	c.define("tables: {top: {sql: SELECT n FROM m WHERE n > 1}}").wants(t, `{"name":"top","rows_before":null,"rows_after":2`)
	c.preview("tables: {m: {where: n < 3}}").wants(t, `{"name":"m","rows_before":3,"rows_after":2}`, `{"name":"top","rows_before":2,"rows_after":1}`)
	c.preview("tables: {sales: {where: status = 'Paid'}}").wants(t, `"rows_after":0`, "'paid'")
	c.define("tables: {sales: {where: amount > 50}}").omits(t, "no longer applies")
	c.preview("tables: {sales: {where: amount < 70}}").wants(t, "The saved where of sales no longer applies")
	c.preview("tables: {m: {columns: {day: {value: \"'2026-01-05'\"}}}}").wants(t, "periods apply to in m changes from none to day")
	c.preview("kpis: {all: {sql: SELECT n FROM m}}").wants(t, `"columns":["n"],"rows":[[1],[2],[4]]`)
	c.preview("kpis: {some: {sql: 'SELECT n FROM m WHERE n > :least', params: {least: {type: number}}}}").wants(t, "needs parameters")
	c.define("tables: {latin: {encoding: windows-1252}}").wants(t, `{"name":"latin","rows_before":null,"rows_after":1`)
	c.define("tables: {latin: null}").wants(t, `"saved":true`, "not UTF-8")
	c.define("about: We sell tools.").wants(t, `"defined":["about"]`)
	c.call("list_datasets", `{}`).wants(t, `"about":"We sell tools.","about_saved":true`)
}

func TestResultsNameTheSavedKeysBehindThem(t *testing.T) {
	c, _ := serveSales(t, map[string]string{
		"log.csv": "n,status\n1,paid\n2,void\n", "kinds.csv": "status,good\npaid,1\nvoid,0\n",
		"reckon.yaml": "tables: {big: {sql: SELECT n FROM log}}\nkpis: {gross: {from: sales, value: sum(amount)}}",
		savedName: `tables:
  log: {where: n > 1}
  sales: {about: Orders, time: shipped, joins: {status: kinds.status}, columns: {Net: {value: amount - 1}, DISCOUNT: {type: number}}}
` + paidKPI,
	})
	for _, test := range [][3]string{
		{"run_select", `{"sql": "SELECT count(*) FROM log"}`, "where of log (n > 1)"},
		{"run_select", `{"sql": "SELECT count(*) FROM big"}`, "where of log (n > 1)"},
		{"run_select", `{"sql": "SELECT sum(discount), sum(net), (SELECT max(n) FROM log) FROM sales"}`,
			"where of log (n > 1); type of sales.discount; value of sales.Net"},
		{"query", `{"dataset": "sales", "columns": ["net"]}`, "value of sales.Net"},
		{"get_kpi", `{"name": "gross", "from": "2026-02-01", "to": "2026-02-03"}`, "time of sales (shipped)"},
		{"run_select", `{"sql": "SELECT shipped, amount FROM sales"}`, ""},
		{"get_kpi", `{"name": "paid", "by": ["kinds.good"]}`, ""},
	} {
		r := c.call(test[0], test[1])
		if test[2] == "" {
			r.wants(t, `"rows"`)
			r.omits(t, "notices")
		} else {
			r.wants(t, `"notices":["This depends on saved definitions, in reckon.saved.yaml: `+test[2]+`."]`)
		}
	}
}

func TestProblemsNameTheFileAndLineOfTheirKey(t *testing.T) {
	c, _ := serveSales(t, map[string]string{
		"log.csv":     "n\n1\n",
		"reckon.yaml": "tables:\n  sales:\n    time: nope\n    about: Mine\n",
		savedName:     "\n\n\ntables:\n  sales:\n    about: Not mine\n    joins:\n      status: nowhere.id\n  log: {were: n > 1}\n",
	})
	c.call("list_datasets", `{}`).wants(t, `"about":"Mine"`,
		`{"file":"reckon.yaml","reason":"reckon.yaml line 3, sales: Unknown column`,
		`{"file":"reckon.saved.yaml","reason":"reckon.saved.yaml line 6, sales: about is set in reckon.yaml`,
		`{"file":"reckon.saved.yaml","reason":"reckon.saved.yaml line 8, sales: Unknown dataset`,
		`{"file":"reckon.saved.yaml","reason":"reckon.saved.yaml line 9, log: Unknown key`)
	c.sql("SELECT n FROM log").wants(t, "[[1]]", "Some of what reckon.saved.yaml says of log cannot be used")
	c.define("tables: {log: {were: null, where: n > 0}}").wants(t, `"saved":true`)
}

func TestASavedFileThatCannotBeRead(t *testing.T) {
	write := func(text string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(text), 0o600) }
	}
	var keys strings.Builder
	for n := range 6000 {
		fmt.Fprintf(&keys, "  t%d: {}\n", n)
	}
	for name, create := range map[string]func(path string) error{
		"not YAML":    write("tables: {sales: {where: "),
		"not text":    write("\x00\xff\xfe"),
		"unknown key": write("table: {sales: {where: amount > 50}}"),
		"too large":   write(paidKPI + "\n#" + strings.Repeat("x", 300_000)),
		"many keys":   write("tables:\n" + keys.String()),
		"aliases":     write("tables: {a: &a {missing: [x]}, sales: *a}"),
		"own alias":   write("tables: &a {sales: *a}"),
		"merge key":   write("tables: {sales: {columns: {<<: {about: x}}}}"),
		"tag":         write("tables: {sales: {!!binary aGVhZGVy: none}}"),
		"deep":        write("about: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000)),
		"folder":      func(path string) error { return os.Mkdir(path, 0o700) },
		"pipe":        makePipe,
		"link": func(path string) error {
			return os.Symlink(filepath.Join(folderOf(t, map[string]string{"other": "SECRET: 1\n"}), "other"), path)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := folderOf(t, map[string]string{"sales.csv": salesCSV, "reckon.yaml": "kpis: {gross: {from: sales, value: sum(amount)}}"})
			if err := create(filepath.Join(dir, savedName)); err != nil {
				t.Skip(err)
			}
			c := connect(t, openData(t, dir, store.Options{}))
			for tool, arguments := range map[string]string{
				"list_datasets": `{}`, "describe_dataset": `{"name": "sales"}`, "find_values": `{"text": "paid"}`,
				"get_kpi": `{"name": "gross"}`, "query": `{"dataset": "sales"}`, "run_select": `{"sql": "SELECT 1"}`,
				"export": `{"title": "All", "sql": "SELECT * FROM sales"}`,
			} {
				r := c.call(tool, arguments)
				r.wants(t, "reckon.saved.yaml cannot be read, so its definitions were left out.")
				r.omits(t, "SECRET")
			}
			c.call("list_datasets", `{}`).wants(t, `"rows":3`, `"problems":[{"file":"reckon.saved.yaml"`)
			c.define(paidKPI).fails(t, "until the user mends or deletes")
		})
	}
}

func TestTwoServersLoseNoDefinition(t *testing.T) {
	first, dir := serveSales(t, nil)
	second := connect(t, openData(t, dir, store.Options{}))
	var calls sync.WaitGroup
	for n := range 24 {
		calls.Go(func() {
			arguments := map[string]string{"yaml": fmt.Sprintf("kpis: {k%d: {from: sales, value: count(*) + %[1]d}}", n)}
			result, err := []client{first, second}[n%2].CallTool(t.Context(), &mcp.CallToolParams{Name: "define", Arguments: arguments})
			if err != nil || result.IsError {
				t.Errorf("k%d: %v, %v", n, result, err)
			}
		})
	}
	calls.Wait()
	wantFiles(t, dir, savedName+" sales.csv")
	third := connect(t, openData(t, dir, store.Options{}))
	for n := range 24 {
		third.call("get_kpi", fmt.Sprintf(`{"name": "k%d"}`, n)).wants(t, fmt.Sprintf("[[%d]]", 3+n))
	}
	// Neither waits for its next look at the folder to build on the other's.
	first.define("kpis: {a: {from: sales, value: count(*)}}").wants(t, `"total":3`)
	second.define("kpis: {b: {from: sales, value: 2 * a}}").wants(t, `"total":6`)
}

func TestDefineWhereItCannotWrite(t *testing.T) {
	c, dir := serveSales(t, map[string]string{savedName: "about: Tools\n"})
	if err := os.Chmod(filepath.Join(dir, savedName), 0o400); err != nil {
		t.Fatal(err)
	}
	c.define(paidKPI).fails(t, savedName+" cannot be written", "Nothing was saved")
	wantFiles(t, dir, savedName+" sales.csv")

	connect(t, openData(t, "", store.Options{})).define("about: Tools").fails(t, "no folder")
	underAFile := store.Options{Reports: filepath.Join(dir, "sales.csv", "reports")}
	connect(t, openData(t, "", underAFile)).define("tables: {orders: {where: units > 1}}").fails(t, "cannot be written")
	ownSettings := store.Options{Config: filepath.Join(dir, savedName)}
	connect(t, openData(t, dir, ownSettings)).define(paidKPI).fails(t, "the user's own settings")

	if runtime.GOOS == "windows" || os.Geteuid() == 0 {
		return // a folder's permissions stop neither
	}
	c, dir = serveSales(t, nil)
	if err := os.Chmod(dir, 0o500); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	c.preview(paidKPI).wants(t, `"total":160`)
	c.define(paidKPI).fails(t, "cannot be written: permission denied")
	c.call("get_kpi", `{"name": "paid"}`).fails(t, "Unknown KPI")
}

func TestWhereDefinitionsAreSaved(t *testing.T) {
	plain, described := folderOf(t, map[string]string{"sales.csv": salesCSV}), folderOf(t, map[string]string{"reckon.yaml": "about: Tools"})
	elsewhere, reports := folderOf(t, map[string]string{"team.yaml": "about: Tools"}), filepath.Join(t.TempDir(), "new", "reports")
	for _, test := range []struct {
		paths   []string
		options store.Options
		want    string
	}{
		{[]string{plain}, store.Options{Config: filepath.Join(elsewhere, "team.yaml")}, elsewhere},
		{[]string{plain, described}, store.Options{}, described},
		{[]string{filepath.Join(plain, "sales.csv")}, store.Options{Reports: reports}, plain},
	} {
		data, err := store.Open(test.paths, test.options)
		if err != nil {
			t.Fatal(err)
		}
		connect(t, data).define(paidKPI).wants(t, `"total":160`)
		data.Close()
		if !strings.Contains(savedText(test.want), "paid:") {
			t.Errorf("%q: nothing was saved in %s", test.paths, test.want)
		}
	}
	connect(t, openData(t, "", store.Options{Reports: reports})).define("tables: {orders: {where: region = 'West'}}").wants(t, `"rows_before":120`)
	connect(t, openData(t, "", store.Options{Reports: reports})).sql("SELECT sum(revenue) FROM orders").wants(t, "[[24259]]")
}

func TestDefineIsAudited(t *testing.T) {
	var log bytes.Buffer
	data := openData(t, folderOf(t, map[string]string{"sales.csv": salesCSV}), store.Options{})
	connectAs(t, tools.NewServer(data, tools.Options{Define: true, Audit: &log}), eras[0], nil).preview("about: Tools").wants(t, "about")
	if want := `"tool":"define","yaml":"about: Tools","preview":true,"outcome":"ok"`; !strings.Contains(log.String(), want) {
		t.Errorf("want %s in %s", want, log.String())
	}
}

func TestTheExampleInDefinesDescriptionWorks(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"sales.csv": "sku,amount,discount,status,paid\nA,100,10,real,1\nA,7,,test,1\nA,50,,real,0\n", "products.csv": "sku\nA\n",
	}), store.Options{}))
	for _, tool := range c.tools() {
		if lines := strings.Split(tool.Description, "\n"); tool.Name == "define" {
			c.define(strings.Join(lines[1:len(lines)-1], "\n")).wants(t, `"total":90`)
		}
	}
	schema, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "info://settings"})
	if err != nil || !strings.Contains(schema.Contents[0].Text, `"unpivot"`) {
		t.Errorf("the schema: %v, %v", schema, err)
	}
}

func TestASavedKPIDoesNotChangeTheUsersByReplacingABuiltInOne(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"visits.csv": "status,duration_min\ncompleted,10\nmissed,\n", "reckon.yaml": "kpis: {missed: {from: visits, value: 1 - completion_rate}}",
	}), store.Options{}))
	c.define("kpis: {completion_rate: {from: visits, value: count(*)}}").fails(t, "would change missed")
	c.define("kpis: {avg_duration_min: {from: visits, value: sum(duration_min) / count(*)}}").wants(t, `"total":5,"total_before":10`)
}

func TestTrinoDefinitions(t *testing.T) {
	l := newLake(t)
	l.exec("CREATE TABLE sales AS SELECT * FROM (VALUES (100, 'paid'), (40, 'void'), (60, 'paid')) AS t(amount, status)")
	l.exec("CREATE TABLE log AS SELECT * FROM (VALUES ('fine', 1), ('SECRET', 0)) AS t(k, shown)")
	options := store.Options{Reports: t.TempDir()}
	c := connect(t, l.open(t, options))
	c.define("tables: {sales: {where: amount > 50, columns: {half: {value: amount / 2}}}}\nkpis: {halves: {from: sales, value: sum(half)}}").
		wants(t, `"total":80`, `"rows_before":3,"rows_after":2`)
	c.define("tables: {sales: {header: 2}}").fails(t, "applies only to files")
	c.define("kpis: {wrong: {from: sales, value: sum(amuont)}}").fails(t, `Did you mean "amount"?`)
	connect(t, l.open(t, options)).call("get_kpi", `{"name": "halves"}`).wants(t, "[[80]]", "where of sales (amount > 50); value of sales.half")

	dir := folderOf(t, map[string]string{
		"reckon.yaml": "tables: {log: {where: shown = 1}}",
		savedName:     "tables: {log: {columns: {shown: {value: '1'}, k: {hide: true}}}}",
	})
	l.config = filepath.Join(dir, "reckon.yaml")
	c = connect(t, l.open(t, options))
	c.sql("SELECT k FROM log").wants(t, `[["fine"]]`, "was left out")
	c.define("tables: {log: null}").wants(t, `"saved":true`)
	schema := l.url[strings.LastIndex(l.url, "/")+1:]
	for _, source := range []string{"log", schema + ".log", "memory." + schema + ".log"} {
		c.define("tables: {copy: {sql: SELECT k FROM "+source+"}}").omits(t, "SECRET")
		c.sql("SELECT k FROM copy").omits(t, "SECRET")
	}
}

func TestWhatIsSavedForAWorkbookIsNamedInTheResultsOfItsSheets(t *testing.T) {
	c, _ := serveSales(t, map[string]string{"book.xlsx": workbookOf(t, "A:k,n\nx,1\ny,-", "B:k,n\nz,2"), "book_c.csv": "n\n3\n"})
	c.define("tables: {book: {missing: [y]}}").wants(t, `"saved":true`, `{"name":"book_a","rows_before":2,"rows_after":2}`)
	c.sql("SELECT count(k) FROM book_a").wants(t, "[[1]]", "missing of book_a")
	c.sql("SELECT n FROM book_c").omits(t, "notices")
}
