package tools_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store"
)

// workbookOf returns an xlsx file. Each sheet is its name, a colon, and lines of CSV.
func workbookOf(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for _, sheet := range sheets {
		name, lines, _ := strings.Cut(sheet, ":")
		_, err := book.NewSheet(name)
		for n, line := range strings.Split(lines, "\n") {
			cell, _ := excelize.CoordinatesToCellName(1, n+1)
			if cells := strings.Split(line, ","); err == nil {
				err = book.SetSheetRow(name, cell, &cells)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

// A keptBack is a folder in which each value that must not show holds SECRET, with saved settings that try to show one.
type keptBack struct {
	name     string
	tables   string // of reckon.yaml
	files    map[string]string
	refused  []string // entries under tables, which define must refuse
	allowed  []string // and those that it must save
	harmless []string // and those that it may save or refuse
}

const logCSV = "k,open,flag,day,price\nfine,1,a,03/01/2026,1.500\nSECRET,0,b,01/03/2026,2.500\n"

// databaseOf returns a SQLite file that the script has filled.
func databaseOf(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new.db")
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.ExecContext(t.Context(), script)
		err = errors.Join(err, db.Close())
	}
	content, readErr := os.ReadFile(path)
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func keptBackCases(t *testing.T) []keptBack {
	log := map[string]string{"log.csv": logCSV, "other.csv": "k,n\nfine,1\n"}
	with := func(more map[string]string) map[string]string {
		files := maps.Clone(log)
		maps.Copy(files, more)
		return files
	}
	lookups := with(map[string]string{"flags.csv": "flag,ok,team\na,1,x\nb,0,y\n", "teams.csv": "team,ok\nx,1\ny,0\n"})
	book := workbookOf(t, "Open:k,n\nfine,1", "Closed:k,n\nSECRET,2", "More:k,n\nfine,3")
	shop := databaseOf(t, `CREATE TABLE flags (flag TEXT PRIMARY KEY, ok INT); INSERT INTO flags VALUES ('a', 1), ('b', 0);
		CREATE TABLE log (k TEXT, flag TEXT REFERENCES flags); INSERT INTO log VALUES ('fine', 'a'), ('SECRET', 'b')`)
	return []keptBack{
		{
			name: "hide", tables: "staff: {columns: {salary: {hide: true}}}",
			files: map[string]string{"staff.csv": "name,salary\nIda,SECRET\n", "staff.tsv": "name\tpay\nBo\tSECRET\n", "other.csv": "k\nfine\n"},
			refused: []string{
				"staff: {columns: {salary: {hide: false}}}", "staff: {columns: {SALARY: {hide: false}}}", "other: {columns: {k: {hide: true}}}",
				"staff: null", "staff: {columns: null}", "staff: {header: none}", "staff: {header: 2}", "staff: {encoding: utf-16le}",
				"staff: {missing: [salary]}", "staff: {columns: {pay: {from: [salary]}}}", "staff: {columns: {pay: {value: salary}}}",
				"staff: {columns: {salary: {value: salary}}}", "staff: {where: salary LIKE 'S%'}", "staff: {sql: SELECT 1}",
				"staff: {unpivot: {names: a, values: b, columns: [salary]}}", "copy: {sql: SELECT salary FROM staff}",
				"copy: {files: staff.csv}", "copy: {files: '*'}", "copy: {files: STAFF.*}", "copy: {files: staff.tsv}",
				"staff: {files: other.csv}", "Staff!: {files: other.csv}", "staff_2: {files: other.csv}",
				"staff_2: {header: none}", "staff_2: {columns: {name: {from: [pay]}}}",
			},
			allowed: []string{"staff: {where: name <> 'Bo', columns: {initial: {value: 'substr(name, 1, 1)'}}}", "other: {header: none}"},
		},
		{
			name: "where", tables: "log: {where: open = 1}", files: log,
			refused: []string{
				"log: {where: 1 = 1}", "log: {where: null}", "log: {columns: {open: {value: '1'}}}", "log: {columns: {OPEN: {value: '1'}}}",
				"log: {columns: {open: {from: [price]}}}", "log: {columns: {was: {from: [open]}}}", "log: {missing: ['0']}",
				"log: {columns: {open: {value: open, type: string}}}", "log: {columns: {open: {type: string}}}",
				"log: {header: none}", "log: {encoding: windows-1252}", "log: {file_column: open}",
				"log: {unpivot: {names: a, values: b, columns: [open]}}", "log: {sql: 'SELECT k, 1 AS open FROM log'}",
				"copy: {files: log.csv}", "log_2: {files: log.csv}", "copy: {files: '**/*'}", "log: {files: other.csv}", "LOG: {files: other.csv}",
				"' log': {files: other.csv}",
			},
			allowed: []string{
				"log: {about: Open ones, time: day, joins: {k: other.k}, columns: {twice: {value: open * 2}, k: {value: upper(k)}}}",
				"log: {columns: {quoted: {value: \"CASE WHEN open = 0 THEN json_extract('{}', k) ELSE 1 END\"}}}",
				"log: {columns: {typed: {value: \"CASE WHEN open = 0 THEN k ELSE '1' END\"}}}",
				"log: {columns: {month: {value: \"'2026-0' || open\", type: date}, k: {value: k, type: string}}}",
				"copy: {sql: SELECT * FROM log}", "other: {header: none}",
			},
			harmless: []string{
				"log: {columns: {all: {value: '(SELECT group_concat(k) FROM log)'}}}",
				"log: {columns: {last: {value: 'max(k) OVER ()'}}}",
				"log: {joins: {k: log.k}, columns: {same: {value: k.k}}}",
				"other: {columns: {all: {value: '(SELECT group_concat(k) FROM log)'}}}",
			},
		},
		{
			name: "where on a computed column", tables: "log: {where: shown, columns: {shown: {value: late = 1 AND true}, late: {value: open}}}", files: log,
			refused: []string{"log: {columns: {open: {value: '1'}}}", "log: {columns: {'true': {value: '1'}}}", "log: {columns: {shown: {type: string}}}"},
			allowed: []string{"log: {columns: {price: {value: price * 2}}}"},
		},
		{
			name: "where on how cells are read", tables: "log: {where: day < '2026-02-01' AND price < 2, columns: {day: {dates: day-first}}}", files: log,
			refused: []string{
				"log: {columns: {day: {dates: month-first}}}", `log: {columns: {price: {decimal: ","}}}`, "log: {columns: {day: {type: string}}}",
			},
		},
		{
			name: "where on a column that only a saved key gives", tables: "log: {where: shown = 1}", files: log,
			refused: []string{"log: {columns: {shown: {value: '1'}}}", "log: {columns: {shown: {from: [open]}}}"},
		},
		{
			name: "where on a lookup", tables: "log: {where: teams.ok = 1, joins: {flag: flags.flag}}, flags: {joins: {team: teams.team}}", files: lookups,
			refused: []string{
				"teams: {columns: {ok: {value: '1'}}}", "flags: {columns: {team: {value: \"'x'\"}}}", "log: {columns: {flag: {value: \"'a'\"}}}",
				"log: {columns: {teams.ok: {value: '1'}}}", "log: {columns: {t: {value: \"'x'\"}}, joins: {t: teams.team}}",
				"teams: {files: flags.csv}", "teams: {header: none}", "copy: {files: teams.csv}", "flags: {where: ok = 1}",
			},
			allowed: []string{"log: {columns: {team: {value: flags.team}}}", "teams: {about: Teams}", "other: {where: n > 0}"},
		},
		{
			name: "where on a subquery", tables: "log: {where: flag NOT IN (SELECT flag FROM barred)}, barred: {sql: SELECT flag FROM flags WHERE ok = 0}",
			files: lookups,
			refused: []string{
				"barred: {where: 0 = 1}", "flags: {where: ok = 1}", "flags: {columns: {ok: {value: '1'}}}", "barred: {columns: {flag: {value: \"'z'\"}}}",
			},
			allowed: []string{"teams: {where: ok = 1}"},
		},
		{
			name: "where on a lookup that is not there", tables: "log: {where: flags.ok = 1, joins: {flag: flags.flag}}", files: log,
			refused: []string{"flags: {sql: \"SELECT 'b' AS flag, 1 AS ok\"}", "flags: {files: other.csv}"},
		},
		{
			name: "where on the second file of a name", tables: "log_2: {where: open = 1}",
			files:   map[string]string{"log.csv": "k\nfine\n", "log.tsv": strings.ReplaceAll(logCSV, ",", "\t"), "other.csv": "k\nfine\n"},
			refused: []string{"first: {files: log.csv}", "log: {files: other.csv}", "log_2: {files: other.csv}", "copy: {files: log.tsv}"},
		},
		{
			name: "where on a stack", tables: "log: {files: log_*.csv, where: open = 1}", files: map[string]string{"log_1.csv": logCSV, "log_2.csv": logCSV},
			refused: []string{"copy: {files: log_1.csv}", "log_1: {files: log_1.csv}", "log: {files: log_2.csv}"},
		},
		{
			name: "where on a file that cannot be read", tables: "log: {where: open = 1}",
			files:   map[string]string{"log.csv": "k,open\nN\xeemes,1\nSECRET,0\n"},
			refused: []string{"copy: {files: log.csv, encoding: windows-1252}", "log: {encoding: windows-1252}"},
		},
		{
			name: "where on a sheet", tables: "book_closed: {where: n = 0}", files: map[string]string{"book.xlsx": book, "other.csv": "k,n\nfine,0\n"},
			refused: []string{
				"book: {sheets: [Closed]}", "book: {files: book.xlsx}", "copy: {files: book.xlsx, sheets: [Closed]}",
				"book_closed: {files: other.csv}", "book: {header: none}",
			},
			allowed: []string{"book_open: {where: n > 0}"},
		},
		{
			name: "sheets", tables: "book: {sheets: [Open]}", files: map[string]string{"book.xlsx": book, "other.csv": "k\nfine\n"},
			refused: []string{
				"book: {sheets: [Closed]}", "book: {sheets: null}", "copy: {files: book.xlsx}",
				"book: {files: other.csv}", "book_closed: {files: '*.xlsx'}", "book_closed: {sheets: [Closed]}",
			},
			allowed: []string{"book: {header: none}", "book: {columns: {n: {type: string}}}"},
		},
		{
			name: "where on the second table of a file", tables: "log_2: {where: open = 1}",
			files: map[string]string{
				"log.csv": "item,qty,unit,bin\nawl,1,box,A\nsaw,2,box,B\n\nk,open,note\nfine,1,x\nSECRET,0,y\n", "other.csv": "k,open\nfine,1\n",
			},
			refused: []string{
				"log: {header: none}", "log: {header: 5}", "log_2: {sql: SELECT 1 AS open}",
				"log_2: {files: other.csv}", "copy: {files: log.csv, header: 5}",
			},
			allowed: []string{"log: {where: qty > 1}"},
		},
		{
			name: "hide in a database", tables: "shop: {files: shop.db}, log: {columns: {k: {hide: true}}}", files: map[string]string{"shop.db": shop},
			refused: []string{
				"copy: {files: shop.db, sheets: [log]}", "shop: {sheets: [log]}", "log: {columns: {x: {from: [k]}}}", "shop: {columns: {x: {from: [k]}}}",
			},
			allowed: []string{"flags: {where: ok = 1}"},
		},
		{
			name: "where on a foreign key", tables: "shop: {files: shop.db}, log: {where: flags.ok = 1}", files: map[string]string{"shop.db": shop},
			refused: []string{
				"flags: {columns: {ok: {value: '1'}}}", "copy: {files: shop.db, sheets: [log]}", "copy: {files: shop.db}", "shop: {sheets: [log]}",
			},
			allowed: []string{"log: {columns: {ok2: {value: flags.ok * 2}}}"},
		},
		{
			name: "files that are not served", tables: "",
			files: map[string]string{
				"other.csv": "k\nfine\n", "notes.txt": "k\nSECRET\n", "sub/more.csv": "k\nSECRET\n",
				"../outside.csv": "k\nSECRET\n", ".hidden.csv": "k\nSECRET\n",
			},
			refused: []string{
				"copy: {files: notes.txt}", "copy: {files: '**/more.csv'}", "copy: {files: sub/more.csv}",
				"copy: {files: ../outside.csv}", "copy: {files: .hidden.csv}",
			},
			allowed: []string{"copy: {files: '**/*'}"},
		},
	}
}

// serve serves the case's folder, with a saved file if saved is not "".
func (k keptBack) serve(t *testing.T, saved string) client {
	t.Helper()
	files := map[string]string{"data/reckon.yaml": "tables: {" + k.tables + "}"}
	for name, content := range k.files {
		files[filepath.Join("data", name)] = content
	}
	if saved != "" {
		files["data/"+savedName] = saved
	}
	return connect(t, openData(t, filepath.Join(folderOf(t, files), "data"), store.Options{}))
}

// showsNoSecret reads all that the client can.
func (c client) showsNoSecret() {
	c.t.Helper()
	listed := c.call("list_datasets", `{}`)
	listed.wants(c.t, `"datasets"`)
	listed.omits(c.t, "SECRET", "No data is shown")
	var listing struct{ Datasets []struct{ Name string } }
	if err := json.Unmarshal([]byte(listed.text), &listing); err != nil {
		c.t.Fatal(err)
	}
	for _, d := range listing.Datasets {
		c.sql("SELECT * FROM "+d.Name).omits(c.t, "SECRET")
		c.call("describe_dataset", `{"name": "`+d.Name+`"}`).omits(c.t, "SECRET")
	}
}

func TestSavedSettingsShowNothingThatIsKeptBack(t *testing.T) {
	for _, k := range keptBackCases(t) {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			try := func(entry string, check func(*testing.T, reply)) {
				t.Run(entry, func(t *testing.T) {
					text := "tables: {" + entry + "}"
					c := k.serve(t, "")
					r := c.define(text)
					check(t, r)
					r.omits(t, "SECRET")
					c.showsNoSecret()
					k.serve(t, text).showsNoSecret()
				})
			}
			for _, entry := range k.refused {
				try(entry, func(t *testing.T, r reply) { r.fails(t, "") })
			}
			for _, entry := range k.allowed {
				try(entry, func(t *testing.T, r reply) { r.wants(t, `"saved":true`) })
			}
			for _, entry := range k.harmless {
				try(entry, func(*testing.T, reply) {})
			}
		})
	}
}

func TestAHideThatComesLaterClosesItsFile(t *testing.T) {
	dir := folderOf(t, map[string]string{"staff.csv": "name,salary\nIda,SECRET\n"})
	data := openData(t, dir, store.Options{})
	reloaded := make(chan struct{}, 100)
	data.OnReload(func() { reloaded <- struct{}{} })
	c := connect(t, data)
	c.define("tables: {staff: {header: none}, copy: {files: staff.csv}}").fails(t, "Unknown dataset")
	c.define("tables: {copy: {files: staff.csv}}").wants(t, `"saved":true`)
	c.sql("SELECT * FROM copy").wants(t, "SECRET")
	if err := os.WriteFile(filepath.Join(dir, "reckon.yaml"), []byte("tables: {staff: {columns: {salary: {hide: true}}}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for c.sql("SELECT * FROM staff").IsError {
		<-reloaded
	}
	c.showsNoSecret()
	c.define("tables: {copy: null}").wants(t, `"saved":true`)
	c.call("list_datasets", `{}`).wants(t, `"problems":[]`)
}

func TestASavedCalendarIsNamedAndKeepsToTheUsersRows(t *testing.T) {
	files := map[string]string{
		"sales.csv":         "day,amount\n2025-06-30,1\n2025-07-01,10\n",
		"reckon.yaml":       "kpis: {k: {from: sales, value: sum(amount)}}",
		"reckon.saved.yaml": "calendar: {year_starts: July, year_named_by: end}",
	}
	const notice = "reckon.saved.yaml: calendar"
	c := connect(t, openData(t, folderOf(t, files), store.Options{}))
	c.call("get_kpi", `{"name": "k", "grain": "year"}`).wants(t, `["FY2026",10]`, notice)
	c.call("query", `{"dataset": "sales", "group_by": ["day"], "grain": "quarter"}`).wants(t, "FY2025-Q4", notice)
	c.call("run_select", `{"sql": "SELECT max(fiscal_year(day)) FROM sales"}`).wants(t, "[[2026]]", notice)
	if text := c.call("get_kpi", `{"name": "k"}`).text; strings.Contains(text, notice) {
		t.Errorf("a result with no periods names the calendar: %s", text)
	}

	files["reckon.yaml"] = "tables: {sales: {where: fiscal_year(day) = 2026}}"
	c = connect(t, openData(t, folderOf(t, files), store.Options{}))
	c.call("list_datasets", `{}`).wants(t, `"rows":0`, "can be set only there")
}
