package store_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"reckon/store"
)

const (
	deals    = "id,day,product,units,off,status\n1,2026-01-05,Basic,3,,won\n2,2026-02-06,ProMax,1,100,won\n3,2026-02-07,Basic,9,,test\n"
	products = "product,price,family\nBasic,50,a\nPro Max,700,b\n"
)

// shaped opens the deals, the products and any other files, given by name and content, with these settings of tables.
func shaped(t *testing.T, tables string, more ...string) folder {
	t.Helper()
	files := map[string]string{"deals.csv": deals, "products.csv": products, "reckon.yaml": "tables:\n" + tables}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = more[i+1]
	}
	return open(t, store.Options{}, files)
}

// columns returns the name and the type of each column of a dataset.
func (f folder) columns(dataset string) string {
	return f.view(func(_ context.Context, s *store.Snapshot) (string, error) {
		d, err := s.Dataset(dataset)
		if err != nil {
			return "", err
		}
		var all []string
		for _, c := range d.Columns {
			kind := string(c.Type)
			if c.Whole {
				kind = "whole"
			} else if c.Timed {
				kind = "timed"
			}
			all = append(all, c.Name+":"+kind)
		}
		return strings.Join(all, " "), nil
	})
}

func exactly(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestComputedColumns(t *testing.T) {
	const join = "joins: {product: products.product}, "
	for _, c := range []struct{ name, tables, sql, want string }{
		{"division keeps its fraction, and by zero is null",
			`deals: {columns: {half: {value: units / 2}, none: {value: units / 0}}}`, "SELECT half, none FROM deals", "[[1.5 ] [0.5 ] [4.5 ]] []"},
		{"new columns come last, as they are written",
			`deals: {columns: {z: {value: a + 1}, a: {value: id * 10}}}`, "SELECT * FROM deals WHERE id = 1", "[[1 2026-01-05 Basic 3  won 11 10]] []"},
		{"its own name is the value in the file, and others see the new one",
			`deals: {columns: {twice: {value: units * 2}, units: {value: units + 1}}}`, "SELECT units, twice FROM deals", "[[4 8] [2 4] [10 20]] []"},
		{"a join goes by the mended key",
			`deals: {` + join + `columns: {worth: {value: units * products.price}, product: {value: "replace(product, 'ProMax', 'Pro Max')"}}}`,
			"SELECT worth FROM deals", "[[150] [700] [450]] []"},
		{"a lookup is seen as it is shaped",
			"deals: {" + join + "columns: {p: {value: products.gross}}}\n  products: {where: price < 100, columns: {gross: {value: price * 1.2}}}",
			"SELECT p FROM deals", "[[60] [] [60]] []"},
		{"where may use a computed and a joined column",
			`deals: {` + join + `where: worth > 200, accept: unmatched, columns: {worth: {value: units * products.price}}}`,
			"SELECT id, worth FROM deals", "[[3 450]] []"},
		{"where takes a period for all of its days",
			`deals: {where: day = '2026-02'}`, "SELECT id FROM deals", "[[2] [3]] []"},
		{"a subquery in where sees every row",
			`deals: {where: "id IN (SELECT max(id) FROM deals GROUP BY product)"}`, "SELECT id FROM deals", "[[2] [3]] []"},
		{"a subquery in a value sees only the kept rows",
			`deals: {where: status = 'won', columns: {share: {value: "units / (SELECT sum(units) FROM deals)"}}}`,
			"SELECT share FROM deals", "[[0.75] [0.25]] []"},
		{"a subquery may read the row",
			`products: {columns: {sold: {value: "(SELECT total(units) FROM deals WHERE deals.product = products.product)"}}}`,
			"SELECT sold FROM products", "[[12] [0]] []"},
		{"a dataset may be joined to itself",
			`deals: {joins: {before: deals.id}, where: id > 1, columns: {before: {value: id - 1}, last: {value: before.units}}}`,
			"SELECT id, last FROM deals", "[[2 ] [3 1]] []"},
		{"a column may come from a sql dataset that reads the others",
			"deals: {joins: {product: firsts.product}, columns: {since: {value: firsts.day}}}\n" +
				"  firsts: {sql: 'SELECT product, min(day) AS day FROM deals GROUP BY 1'}",
			"SELECT since FROM deals", "[[2026-01-05] [2026-02-06] [2026-01-05]] []"},
		{"a sql dataset takes the other keys",
			`big: {sql: "SELECT product, sum(units) AS n FROM deals GROUP BY 1; -- all", where: n > 1, columns: {half: {value: n / 2}}}`,
			"SELECT * FROM big", "[[Basic 12 6]] []"},
		{"a type is for the result where the value mends a text",
			`deals: {columns: {status: {value: "iif(status = 'won', 1, 0)", type: number}, ` +
				`product: {value: "replace(product, 'Basic', '1,5')", decimal: ","}}, where: id <> 2}`,
			"SELECT status, product FROM deals", "[[1 1.5] [0 1.5]] []"},
		{"a window function sees all rows",
			`deals: {accept: unmatched, ` + join + `columns: {run: {value: "sum(units) OVER (ORDER BY day DESC)"}, ` +
				`part: {value: "units / sum(units) OVER (PARTITION BY products.family)"}}}`,
			"SELECT run, part FROM deals", "[[13 0.25] [10 1] [9 0.75]] []"},
		{"where may have a window function",
			`deals: {where: "row_number() OVER (PARTITION BY product ORDER BY day DESC) = 1"}`, "SELECT id FROM deals", "[[2] [3]] []"},
		{"where may read one",
			`deals: {where: n = 2, columns: {n: {value: "count(*) OVER (PARTITION BY product)"}}}`, "SELECT id FROM deals", "[[1] [3]] []"},
		{"a name may have lost its quotes to YAML",
			`deals: {columns: {"Net Units": {value: units}, n: {value: "Net Units"}}}`, "SELECT n FROM deals", "[[3] [1] [9]] []"},
		{"a type reads a computed text",
			`deals: {columns: {month: {value: "'Jan ' || (2025 + id)", type: date}, n: {value: "id || ',5'", decimal: ","}}}`,
			"SELECT month, n FROM deals WHERE id = 1", "[[2026-01-01 1.5]] []"},
	} {
		t.Run(c.name, func(t *testing.T) { exactly(t, shaped(t, "  "+c.tables).ask(c.sql), c.want) })
	}
}

func TestComputedColumnsHaveTypes(t *testing.T) {
	f := shaped(t, `
  products:
    columns:
      whole: {value: price * 2}
      real: {value: "CASE WHEN price > 0 THEN 1 ELSE 0.5 END"}
      test: {value: price > 100}
      day: {value: "date('2026-01-01', '+' || price || ' days')"}
      moment: {value: "iif(price > 100, '2026-01-01', '2026-01-01 10:00:00')"}
      code: {value: "'0' || price"}
      nothing: {value: "nullif(price, price)"}
      mixed: {value: "iif(price > 100, price, 'low')"}
  none: {sql: "SELECT day, units, units * 0.5 AS half, product FROM deals WHERE id > 3"}`)
	exactly(t, f.columns("products"),
		"product:string price:whole family:string whole:whole real:number test:whole day:date moment:timed code:string nothing:whole mixed:string")
	exactly(t, f.columns("none"), "day:date units:whole half:number product:string")
	exactly(t, f.ask("SELECT typeof(real), test, day, moment, code FROM products"),
		"[[real 0 2026-02-20 2026-01-01 10:00:00 050] [real 1 2027-12-02 2026-01-01 00:00:00 0700]] []")
	want(t, f.ask("SELECT mixed FROM products"), "[[low] [700]]", `"mixed" is kept as text`, "type: number")
}

func TestAnEmptyColumnFitsAnyType(t *testing.T) {
	const tables = `
  t:
    joins: {code: deals.id}
    where: coalesce(off, 0) < 5
    columns:
      net: {value: "n - coalesce(off, 0)"}
      late: {value: "iif(shipped > day, 1, 0)"}
      inMay: {value: "coalesce(shipped, day) = '2026-05'"}
      units: {value: "coalesce(deals.units, -1)"}
      lost: {value: n - off}`
	const header = "n,day,off,shipped,code\n"
	f := shaped(t, tables, "t.csv", header+"7,2026-05-02,,,\n")
	exactly(t, f.ask("SELECT net, late, inMay, units FROM t"), "[[7 0 1 -1]] []")
	want(t, f.ask("SELECT sum(lost) FROM t"), `"lost" is empty in every row`)
	want(t, f.columns("t"), "net:whole", "lost:whole")
	want(t, shaped(t, tables, "t.csv", header).columns("t"), "net:whole", "lost:whole")
}

func TestShapingThatMayNotDoWhatWasMeant(t *testing.T) {
	want(t, shaped(t, "  deal: {where: status = 'won'}").ask("SELECT count(*) FROM deals"), "[[3]]", `shapes "deal", but no dataset has that name`)
	want(t, shaped(t, "  products: {columns: {sold: {value: (SELECT units FROM deals WHERE product = products.product)}}}").ask("SELECT sold FROM products"),
		"In the value of products.sold:", "only the first")
	f := shaped(t, "  t: {where: month >= '2026-02'}", "t.csv", "month,n\nJan 2026,1\nFeb 2026,2\n")
	want(t, f.ask("SELECT sum(n) FROM t"), "In the where of t:", "letter by letter", "type: date")
}

func TestAMistakeCostsOnlyWhatDependsOnIt(t *testing.T) {
	for _, c := range []struct{ name, tables, want string }{
		{"an unknown column", "deals:\n    where: stauts = 'won'", `line 3, deals: Unknown column "stauts"`},
		{"a text as the condition", "deals: {where: status}", "A condition compares"},
		{"arithmetic on text", "deals: {columns: {x: {value: status * 2}}}", "Arithmetic needs numbers"},
		{"an aggregate", "deals: {columns: {x: {value: sum(units)}}}", "looks at other rows"},
		{"a window function beside where", "deals: {where: id > 1, columns: {x: {value: 'sum(units) OVER ()'}}}", "only at those that where keeps"},
		{"a window's sum of texts", "deals: {columns: {x: {value: 'sum(status) OVER ()'}}}", "has no sum"},
		{"a date that lost its quotes", "deals: {columns: {x: {value: '2026-01-01'}}}", `"'2026-01-01'"`},
		{"a text that lost its quotes", "deals: {columns: {x: {value: 'EUR'}}}", `"'EUR'"`},
		{"a value for a hidden column", "deals: {columns: {off: {hide: true, value: id}}}", "is hidden, so it cannot have a value"},
		{"a wrong number of arguments", "deals: {columns: {x: {value: 'abs(1, 2)'}}}", "wrong number of arguments"},
		{"a window that SQLite refuses", "deals: {columns: {x: {value: 'count(DISTINCT id) OVER ()'}}}", "DISTINCT is not supported"},
		{"a second statement", "deals: {where: '1; DROP TABLE deals'}", "not an expression"},
		{"a fault in a row", "deals: {columns: {x: {value: json(status)}}}", "malformed JSON"},
		{"blobs", "deals: {columns: {x: {value: zeroblob(2)}}}", "hex(...)"},
		{"a circle of columns", "deals: {columns: {a: {value: b}, b: {value: a}}}", "circle: deals.a -> deals.b -> deals.a"},
		{"a new column that names itself", "deals: {columns: {a: {value: a + 1}}}", "circle: deals.a -> deals.a"},
		{"a circle through sql", "deals: {where: id IN (SELECT id FROM ids)}\n  ids: {sql: SELECT id FROM deals}",
			"circle: the where of deals -> ids -> the where of deals"},
		{"a key that repeats", "deals: {joins: {product: deals.product}, columns: {x: {value: product.units}}}", "needs a unique key"},
		{"keys of two types", "deals: {joins: {id: products.product}, columns: {x: {value: products.price}}}", "would not match"},
		{"a name that SQLite cannot hold", `deals: {columns: {"a\0": {value: id}}}`, "cannot be the name"},
		{"sql under a file's name", "deals: {sql: SELECT * FROM products}", "already one of this name"},
		{"a later fault of what it reads", "deals: {where: id IN (SELECT n FROM ids)}\n  ids: {sql: SELECT 1 AS n, columns: {x: {value: y}}}", "It needs ids"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := shaped(t, "  "+c.tables+"\n  copy: {sql: SELECT * FROM deals}")
			want(t, f.ask("SELECT count(*) FROM deals"), "error: deals is left out. reckon.yaml line", c.want)
			want(t, f.ask("SELECT count(*) FROM copy"), "error: copy is left out.", "It needs deals")
			want(t, f.list(), "[products] ", c.want)
			exactly(t, f.ask("SELECT sum(price) FROM products"), "[[750]] []")
		})
	}
}

func TestSQLDatasetsAreGuardedAndLimited(t *testing.T) {
	const endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) "
	f := open(t, store.Options{Timeout: 2 * time.Second, MaxData: 1 << 20}, map[string]string{
		"staff.csv": "name,salary\nIda,5\n",
		"reckon.yaml": `tables:
  staff: {columns: {salary: {hide: true}}}
  writes: {sql: DELETE FROM staff}
  schema: {sql: SELECT * FROM sqlite_schema}
  hidden: {sql: SELECT salary FROM staff}
  twice: {sql: "SELECT name, name FROM staff"}
  sqlite_own: {sql: SELECT 1 AS n}
  filed: {sql: SELECT 1 AS n, header: 2}
  slow: {sql: "` + endless + `SELECT max(n) AS n FROM r"}
  large: {sql: "` + endless + `SELECT n, printf('%1000d', n) AS padded FROM r"}`,
	})
	for name, why := range map[string]string{
		"writes": "Only SELECT", "schema": "only the datasets can", "hidden": `Unknown column "salary"`, "twice": `two columns named "name"`,
		"sqlite_own": "cannot start with sqlite_", "filed": "header applies to files", "slow": "time limit of 2s", "large": "limit of 1 MiB",
	} {
		want(t, f.ask("SELECT * FROM "+name), name+" is left out", why)
	}
	exactly(t, f.ask("SELECT * FROM staff"), "[[Ida]] []")
}

func TestStepsAreTakenAgainOnlyWhenASourceChanges(t *testing.T) {
	const tables = `
  deals: {where: id < 9, columns: {luck: {value: random()}}}
  drawn: {sql: "SELECT sum(units) AS units, random() AS luck FROM deals"}`
	f := shaped(t, tables)
	const luck = "SELECT deals.luck, drawn.luck FROM deals, drawn"
	before := f.ask(luck)
	f.change("products.csv", products+"Mini,5,c\n")
	exactly(t, f.ask(luck), before)
	f.change("reckon.yaml", "kpis: {n: {from: deals, value: count(*)}}\ntables:"+tables+"\n  other: {sql: SELECT 1 AS n}")
	exactly(t, f.ask(luck), before)

	f.change("deals.csv", deals+"4,2026-03-01,Basic,100,,won\n")
	exactly(t, f.ask("SELECT units FROM drawn"), "[[113]] []")
	f.change("reckon.yaml", "tables:"+strings.Replace(tables, "id < 9", "id < 3", 1))
	exactly(t, f.ask("SELECT units FROM drawn"), "[[4]] []")
	f.change("deals.csv", unreadable)
	want(t, f.ask("SELECT units FROM drawn"), "[[4]]", "deals is its last good version")
}

func TestEveryInputOfAStepIsFollowed(t *testing.T) {
	const tables = `
  deals: {joins: {product: products.product}, where: id < 3, columns: {worth: {value: "units * coalesce(products.price, 0) - coalesce(products.rebate, 0)"}}}
  b: {unpivot: {names: month, values: amount}}
  both: {sql: "SELECT (SELECT sum(worth) FROM deals) AS worth, sum(amount) AS budget FROM b"}`
	const all = "SELECT * FROM both"
	f := shaped(t, tables, "b.csv", "s,Jan 2026\na,1\n", "products.csv", "product,price,rebate\nBasic,50,\n")
	exactly(t, f.ask(all), "[[150 1]] []")
	f.change("products.csv", "product,price,rebate\nBasic,60,5\n")
	exactly(t, f.ask(all), "[[175 1]] []")
	f.change("b.csv", "s,Jan 2026,Feb 2026\na,1,20\n")
	exactly(t, f.ask(all), "[[175 21]] []")
	f.change("products.csv", "product,cost\nBasic,60\n")
	want(t, f.ask(all), "both is left out", "It needs deals")
	f.change("products.csv", "product,price,rebate\nProMax,7,0\nBasic,1,0\n")
	exactly(t, f.ask(all), "[[10 21]] []")
	f.change("reckon.yaml", "tables: {}")
	exactly(t, f.columns("b"), "s:string Jan 2026:whole Feb 2026:whole")
	exactly(t, f.ask("SELECT * FROM deals WHERE id = 3"), "[[3 2026-02-07 Basic 9  test]] []")
}

func TestDoubtsPassToWhatIsComputed(t *testing.T) {
	f := shaped(t, `
  t: {columns: {n: {type: number}, twice: {value: n * 2}, label: {value: upper(k)}}}
  sums: {sql: "SELECT k, sum(twice) AS total, count(*) AS n FROM t GROUP BY 1"}
  some: {sql: "SELECT k FROM t WHERE n > 0"}
  ratios: {sql: "SELECT id, units / id AS r FROM deals"}
  deals: {where: status <> 'Test'}
  products: {where: price > 1000}`, "t.csv", "k,n\na,1\nb,2\nc,lots\n")
	const lost = "became NULL"
	want(t, f.ask("SELECT sum(twice) FROM t"), "[[6]]", lost)
	want(t, f.ask("SELECT sum(total) FROM sums"), "[[6]]", lost)
	want(t, f.ask("SELECT count(*) FROM some"), "[[2]]", lost)
	exactly(t, f.ask("SELECT max(label) FROM t"), "[[C]] []")
	exactly(t, f.ask("SELECT sum(n) FROM sums"), "[[3]] []")
	want(t, f.ask("SELECT r FROM ratios"), "In the sql of ratios:", "units / id")
	want(t, f.ask("SELECT count(*) FROM deals"), "[[3]]", "In the where of deals:", "'test'")
	want(t, f.ask("SELECT count(*) FROM products"), "[[0]]", "none of its rows passes")
}

// Each value is computed for enough rows to be shared among cores, and must equal what SQLite gives for the same expression.
func TestComputedColumnsAgreeWithSQLite(t *testing.T) {
	g := rand.New(rand.NewPCG(15, 0))
	pick := func(from ...string) string { return from[g.IntN(len(from))] }
	var file strings.Builder
	file.WriteString("id,a,b,k,day\n")
	for id := range 70_000 {
		fmt.Fprintf(&file, "%d,%s,%s,%s,2026-%02d-%02d\n", id, pick("", "0", fmt.Sprint(g.IntN(9)-4)),
			pick("", fmt.Sprintf("%.2f", g.NormFloat64()*100)), pick("", "x", "y", "z"), 1+g.IntN(12), 1+g.IntN(28))
	}
	var number func(depth int) string
	number = func(depth int) string {
		if depth == 0 {
			return pick("id", "a", "b", "a", "b", "2", "0.5", "length(k)")
		}
		x, y := number(depth-1), number(g.IntN(depth))
		test := pick("a > 0", "b < a", "k = 'x'", "b IS NULL", "day >= '2026-07-01'", "k LIKE 'Y' OR id > 60000")
		return pick("("+x+" + "+y+")", "("+x+" - "+y+")", "("+x+" * "+y+")", "(1.0 * "+x+" / "+y+")", "coalesce("+x+", "+y+")",
			"iif("+test+", "+x+", "+y+")", "CASE WHEN "+test+" THEN "+x+" WHEN a = 0 THEN "+y+" END", "CASE WHEN "+test+" THEN "+x+" ELSE "+y+" END")
	}
	values := []string{"k || id", "coalesce(k, 'none')", "CASE WHEN b > 5 THEN 'large' WHEN b > 0 THEN k END", "date(day, '+1 month')", "b > a"}
	for range 20 {
		values = append(values, number(1+g.IntN(2)))
	}
	const kept = "b > -50 OR k = 'z'"
	settings := "tables:\n  t:\n    where: " + kept + "\n    columns:\n"
	for i, value := range values {
		settings += fmt.Sprintf("      c%d: {value: %q}\n", i, value)
	}
	const running = "sum(a) OVER (PARTITION BY k ORDER BY id DESC)"
	settings += "  raw: {columns: {running: {value: '" + running + "'}}}\n"
	f := open(t, store.Options{}, map[string]string{"t.csv": file.String(), "raw.csv": file.String(), "reckon.yaml": settings})
	const onSQLite = " ORDER BY random()" // which the arrays decline
	rows := func(sql string) string { return strings.SplitAfter(f.ask(sql+onSQLite), "]]")[0] }
	exactly(t, rows("SELECT count(*), sum(id) FROM t"), rows("SELECT count(*), sum(id) FROM (SELECT * FROM raw) WHERE "+kept))
	exactly(t, rows("SELECT count(*) FROM (SELECT running, "+running+" AS again FROM raw) WHERE running IS NOT again"), "[[0]]")
	for i, value := range values {
		if got := rows(fmt.Sprintf("SELECT count(*) FROM (SELECT * FROM t) WHERE c%d IS NOT (%s)", i, value)); got != "[[0]]" {
			t.Errorf("%s differs in %s rows", value, got)
		}
	}
}
