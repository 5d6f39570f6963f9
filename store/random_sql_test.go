package store

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

var (
	randomSQLFor  = flag.Duration("sql-for", 0, "how long to go on comparing random SQL, after the usual seeds")
	randomSQLSeed = flag.Uint64("sql-seed", 0, "the first seed of random SQL")
)

// A sqlColumn is a column that a random expression can read.
type sqlColumn struct {
	name   string
	isText bool
}

// sqlColumns are those of each random table, with their values. There are few values, so that ties and matches are common.
var sqlColumns = []struct {
	sqlColumn
	values []string
}{
	{sqlColumn{"k", false}, []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"}},
	{sqlColumn{"n", false}, []string{"0", "1", "-1", "2", "7", "1000000"}},
	{sqlColumn{"big", false}, []string{"9223372036854775806", "-9223372036854775807", "9007199254740993", "4000000000", "3"}},
	{sqlColumn{"x", false}, []string{"0.0", "-0.0", "0.25", "1.0", "2.0", "-7.5", "1048576.125"}},
	{sqlColumn{"y", false}, []string{"0.1", "0.2", "0.3", "19.99", "3.0", "0.000001", "123456.789"}},
	{sqlColumn{"word", true}, []string{"a", "A", "é", "Éa", "10", "2", "a%", "it's"}},
	{sqlColumn{"day", true}, []string{"2023-12-31", "2024-01-01", "2024-02-29", "2024-03-31", "2025-01-01"}},
	{sqlColumn{"at", true}, []string{"2023-12-31 23:59:59", "2024-01-01 00:00:00", "2024-01-01 12:30:00"}},
}

// sqlTables returns the tables a, b and c, of so many rows. Each has a unique id, and columns with NULLs or without.
func (g *generator) sqlTables(rows [3]int) fstest.MapFS {
	files, settings := fstest.MapFS{}, "tables:\n"
	for i, name := range []string{"a", "b", "c"} {
		text, columns := []byte("id,k,n,big,x,y,word,day,at"), slices.Clone(sqlColumns)
		for c := range columns {
			values := slices.Clone(columns[c].values)
			g.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
			columns[c].values = slices.Concat(values[g.IntN(len(values)/2):], pick(g, nil, []string{""}, []string{""}))
		}
		step := pick(g, 1, 1, 1, 1009)
		for _, id := range g.Perm(rows[i]) {
			text = fmt.Append(text, "\n", id*step)
			for _, c := range columns {
				text = fmt.Append(text, ",", pick(g, c.values...))
			}
		}
		files[name+".csv"] = &fstest.MapFile{Data: text}
		settings += "  " + name + ": {columns: {big: {type: number}, word: {type: string}, day: {type: date}, at: {type: date}}}\n"
	}
	files["reckon.yaml"] = &fstest.MapFile{Data: []byte(settings)}
	return files
}

// A sqlWriter writes one random statement.
type sqlWriter struct {
	*generator
	tables  []string
	with    [][]sqlColumn // of the CTEs w0, w1 and so on
	aliases int
	spare   int // how many more tables may be read
}

type sqlScope []sqlColumn

func (w *sqlWriter) oneIn(n int) bool { return w.IntN(n) == 0 }

// fill picks a form, and writes a number for each # in it, a text for each $ and a condition for each ?.
func (w *sqlWriter) fill(s sqlScope, depth int, forms ...string) string {
	var sql strings.Builder
	for _, c := range pick(w.generator, forms...) {
		switch c {
		case '#', '$':
			sql.WriteString(w.value(s, c == '$', depth-1))
		case '?':
			sql.WriteString(w.condition(s, depth-1))
		case '~':
			sql.WriteString(pick(w.generator, "=", "=", "<>", "<", "<=", ">", ">=", "IS", "IS NOT"))
		default:
			sql.WriteRune(c)
		}
	}
	return sql.String()
}

func (w *sqlWriter) column(s sqlScope, isText bool) string {
	for range 20 {
		c := pick(w.generator, s...)
		if c.isText == isText && (!strings.HasSuffix(c.name, "big") || w.oneIn(4)) {
			return c.name
		}
	}
	return s[0].name
}

func (w *sqlWriter) value(s sqlScope, isText bool, depth int) string {
	isText = isText != w.oneIn(60)
	switch n := w.IntN(20); {
	case n < 3 && isText:
		return pick(w.generator, "'a'", "'10'", "'2024-01-01'", "'2024'", "'b'", "'A'", "NULL")
	case n < 3:
		return pick(w.generator, "0", "1", "2", "7", "(-1)", "0.25", "1.0", "0.1", "NULL", "4000000000", "1e308")
	case n < 12 || depth <= 0:
		return w.column(s, isText)
	case n == 12 && w.spare > 0:
		return w.scalarQuery(s, isText)
	case isText:
		return w.fill(s, depth, "lower($)", "substr($, 1, 7)", "($ || $)", "coalesce($, $)", "strftime('%Y', $)", "strftime('%d %H', $)", "date($)",
			"CASE WHEN ? THEN $ ELSE $ END", "CASE # WHEN # THEN $ END", "CAST(# AS TEXT)", "nullif($, $)", "typeof(#)", "(+$)")
	default:
		return w.fill(s, depth, "(# + #)", "(# - #)", "(# * #)", "(# / #)", "(# % #)", "(- #)", "abs(#)", "coalesce(#, #)",
			"coalesce(#, 0)", "CASE WHEN ? THEN # ELSE 0 END", "CASE WHEN ? THEN # WHEN ? THEN # END", "iif(?, #, #)",
			"CASE $ WHEN $ THEN # ELSE # END", "nullif(#, #)", "round(#, 1)", "length($)", "year($)", "CAST(# AS REAL)",
			"CAST(# AS INTEGER)", "CAST($ AS NUMERIC)", "max(#, #)", "min(#, #)", "(?)")
	}
}

func (w *sqlWriter) condition(s sqlScope, depth int) string {
	switch n := w.IntN(12); {
	case n < 3 && depth > 0:
		return w.fill(s, depth, "(? AND ?)", "(? OR ?)", "(? OR ? OR ?)", "(NOT ?)")
	case n == 3 && w.spare > 0:
		from, inner := w.from(1)
		isText := w.oneIn(3)
		if w.oneIn(2) {
			return w.fill(s, 0, "EXISTS", "NOT EXISTS") + " (SELECT 1" + from + w.correlation(s, inner) + ")"
		}
		where := pick(w.generator, "", " WHERE "+w.condition(inner, 0), " GROUP BY 1 HAVING count(*) > 1", w.correlation(s, inner))
		return w.value(s, isText, 0) + w.fill(s, 0, " IN", " NOT IN") + " (SELECT " + w.column(inner, isText) + from + where + ")"
	default:
		return w.fill(s, depth, "# ~ #", "# ~ #", "# ~ #", "$ ~ $", "$ ~ $", "# IS NULL", "$ IS NOT NULL", "# BETWEEN # AND #",
			"$ NOT BETWEEN $ AND $", "# IN (1, 2.0, 7)", "# NOT IN (0, 1)", "# NOT IN (1, NULL)", "$ IN ('a', '10', NULL)",
			"$ NOT IN ('a', 'A')", "$ LIKE 'a%'", "#", "# IS TRUE", "# > '1'", "$ = 'a' COLLATE NOCASE", "$ IN (10, 2)")
	}
}

// link returns a condition that ties two scopes together.
func (w *sqlWriter) link(a, b sqlScope) string {
	equal := func() string {
		isText := w.oneIn(3)
		if w.oneIn(5) {
			return w.value(a, isText, 1) + " = " + w.value(b, isText, 1)
		}
		if w.oneIn(2) { // the first columns are an id and a key
			return a[w.IntN(min(2, len(a)))].name + " = " + b[w.IntN(min(2, len(b)))].name
		}
		return w.column(a, isText) + w.fill(a, 0, " = ", " = ", " = ", " IS ") + w.column(b, isText)
	}
	compared := func() string {
		isText := w.oneIn(3)
		return w.value(a, isText, 1) + w.fill(a, 0, " < ", " <= ", " > ", " >= ", " <> ") + w.column(b, isText)
	}
	both, key := slices.Concat(a, b), equal()
	switch w.IntN(12) {
	case 0:
		return key + " AND " + equal()
	case 1, 2:
		return key + " AND " + w.condition(pick(w.generator, a, b, both), 1)
	case 3:
		return "(" + key + " AND " + w.condition(a, 0) + " OR " + key + " AND " + w.condition(both, 0) + ")"
	case 4:
		return pick(w.generator, "("+key+" OR "+equal()+")", compared(), compared()+" AND "+compared())
	case 5:
		return key + " AND " + compared()
	default:
		return key
	}
}

func (w *sqlWriter) correlation(outer, inner sqlScope) string {
	if w.oneIn(5) {
		return " WHERE " + w.condition(inner, 0)
	}
	return " WHERE " + w.link(inner, outer)
}

func (w *sqlWriter) scalarQuery(outer sqlScope, isText bool) string {
	from, inner := w.from(pick(w.generator, 1, 1, 1, 2))
	from += w.correlation(outer, inner)
	if w.oneIn(2) {
		return "(SELECT " + w.aggregateOver(inner, isText) + from + ")"
	}
	order := w.fill(inner, 0, "", "", " ORDER BY +"+w.column(inner, false)+" DESC LIMIT 1", " ORDER BY "+w.column(inner, true))
	return "(SELECT " + w.value(inner, isText, 1) + from + order + ")"
}

func (w *sqlWriter) aggregateOver(s sqlScope, isText bool) string {
	call := w.fill(s, 2, "min($)", "max($)")
	if !isText {
		call = w.fill(s, 2, "count(*)", "count(#)", "count(DISTINCT $)", "count(DISTINCT #)", "sum(#)", "sum(#)", "avg(#)",
			"total(#)", "min(#)", "max(#)", "median(#)", "sum(DISTINCT #)")
	}
	return call + w.fill(s, 1, "", "", "", " FILTER (WHERE ?)")
}

// source returns a table for a FROM clause, and its columns.
func (w *sqlWriter) source() (string, sqlScope) {
	w.aliases++
	alias := fmt.Sprint("t", w.aliases)
	sql, columns := pick(w.generator, w.tables...), sqlScope{{"id", false}}
	for _, c := range sqlColumns {
		columns = append(columns, c.sqlColumn)
	}
	switch {
	case len(w.with) > 0 && w.oneIn(2):
		at := w.IntN(len(w.with))
		sql, columns = fmt.Sprint("w", at), slices.Clone(w.with[at])
	case w.spare > 0 && w.oneIn(5):
		sql, columns = w.query()
		sql = "(" + sql + ")"
	case sql == "a" && len(w.tables) > 3: // it is large, and so is read only once
		w.tables = []string{"b", "c"}
	}
	if len(sql) == 1 && w.oneIn(15) {
		columns[0].name = "rowid"
	}
	w.spare--
	for i := range columns {
		columns[i].name = alias + "." + columns[i].name
	}
	return sql + " " + alias, columns
}

func (w *sqlWriter) from(sources int) (string, sqlScope) {
	sql, s := w.source()
	for n := 1; n < sources && w.spare > 0; n++ {
		next, columns := w.source()
		sql += w.fill(s, 0, " JOIN ", " JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", " FULL JOIN ", " RIGHT JOIN ", " CROSS JOIN ")
		if n == 1 && len(s) == len(columns) && len(s) > len(sqlColumns) && w.oneIn(8) {
			sql += next + w.fill(s, 0, " USING (k)", " USING (word, day)")
		} else {
			sql += next + " ON " + w.link(s, columns)
		}
		s = append(s, columns...)
	}
	return " FROM " + sql, s
}

// sortable returns an expression that is no constant, which as a term would be taken for a column's number.
func (w *sqlWriter) sortable(s sqlScope, isText bool) string {
	for {
		if e := w.value(s, isText, 1); strings.Contains(e, "t") || strings.Contains(e, "(") {
			return e
		}
	}
}

func (w *sqlWriter) window(s sqlScope) string {
	over := pick(w.generator, "", "PARTITION BY "+w.column(s, w.oneIn(2))) +
		pick(w.generator, "", " ORDER BY "+w.column(s, w.oneIn(2))+w.fill(s, 0, "", " DESC", ", "+s[0].name))
	call := w.fill(s, 1, "row_number()", "row_number()", "rank()", "dense_rank()", "lag(#)", "lead(#, 2)", "sum(#)", "count(*)",
		"avg(#)", "max(#)", "count(#) FILTER (WHERE ?)", "first_value(#)", "ntile(3)")
	return call + " OVER (" + over + w.fill(s, 0, "", "", "", "", " ROWS UNBOUNDED PRECEDING", " ROWS 1 PRECEDING") + ")"
}

// grouped returns what a grouped query can read, and its GROUP BY.
func (w *sqlWriter) grouped(s sqlScope) (sqlScope, string) {
	var after sqlScope
	var keys []string
	for range w.IntN(3) {
		isText := w.oneIn(2)
		keys = append(keys, w.sortable(s, isText))
		after = append(after, sqlColumn{keys[len(keys)-1], isText})
	}
	for range 1 + w.IntN(2) {
		isText := w.oneIn(5)
		after = append(after, sqlColumn{w.aggregateOver(s, isText), isText})
	}
	if w.oneIn(15) { // a column that is no key
		after = append(after, pick(w.generator, s...))
	}
	if keys == nil {
		return after, ""
	}
	return after, " GROUP BY " + strings.Join(keys, ", ") + w.fill(after, 1, "", "", "", " HAVING ?")
}

// query returns a SELECT, and the columns of its result.
func (w *sqlWriter) query() (string, sqlScope) {
	rest, s := w.from(pick(w.generator, 1, 1, 1, 2, 2, 3))
	rest += w.fill(s, 3, "", " WHERE ?", " WHERE ?")
	outputs := sqlScope{pick(w.generator, s...), pick(w.generator, s...)}
	if w.IntN(5) < 3 {
		var groupBy string
		s, groupBy = w.grouped(s)
		rest, outputs = rest+groupBy, slices.Clone(s)
	}
	if isText := w.oneIn(3); w.oneIn(2) {
		outputs = append(outputs, sqlColumn{w.value(s, isText, 2), isText})
	}
	for w.oneIn(7) {
		outputs = append(outputs, sqlColumn{w.window(s), false})
	}
	var list, order []string
	for i := range outputs {
		name := fmt.Sprint("c", i)
		list, outputs[i].name = append(list, outputs[i].name+" AS "+name), name
	}
	sql := w.fill(s, 0, "SELECT DISTINCT ", "SELECT ", "SELECT ", "SELECT ", "SELECT ", "SELECT ") + strings.Join(list, ", ") + rest
	if w.oneIn(5) && !strings.HasPrefix(sql, "SELECT DISTINCT") { // an order that the result does not show
		return sql + " ORDER BY " + w.sortable(s, w.oneIn(2)) + w.fill(s, 0, "", " DESC", " LIMIT 2", " DESC LIMIT 0", ", c0"), outputs
	}
	for w.oneIn(10) {
		from, columns := w.from(1)
		var values []string
		for _, o := range outputs {
			values = append(values, w.value(columns, o.isText, 0))
		}
		sql += w.fill(s, 0, " UNION ALL ", " UNION ALL ", " UNION ", " EXCEPT ", " INTERSECT ") + "SELECT " + strings.Join(values, ", ") + from
	}
	for _, i := range w.Perm(len(list))[:pick(w.generator, 0, 0, 1, len(list), len(list))] {
		order = append(order, outputs[i].name+w.fill(s, 0, "", "", " DESC", " DESC", " NULLS LAST", " DESC NULLS FIRST"))
	}
	if order != nil {
		sql += " ORDER BY " + strings.Join(order, ", ")
	}
	return sql + w.fill(s, 0, "", "", "", "", " LIMIT 1", " LIMIT 3", " LIMIT 4 OFFSET 2"), outputs
}

func (g *generator) statement(tables []string) string {
	w := &sqlWriter{generator: g, tables: tables, spare: 1 + g.IntN(4)}
	var with []string
	for w.oneIn(5) {
		sql, columns := w.query()
		with, w.with = append(with, fmt.Sprintf("w%d AS (%s)", len(with), sql)), append(w.with, columns)
	}
	sql, _ := w.query()
	if with != nil {
		return "WITH " + strings.Join(with, ", ") + " " + sql
	}
	return sql
}

// TestRandomSQLGivesSQLitesRows compares rows, their order and their types. With -sql-for, it goes on for that long.
func TestRandomSQLGivesSQLitesRows(t *testing.T) {
	sizes := []struct {
		rows    [3]int
		queries int
	}{
		{[3]int{12, 7, 3}, 500}, {[3]int{30, 20, 0}, 400}, {[3]int{1, 18, 5}, 300}, {[3]int{60, 25, 17}, 300},
		{[3]int{2500, 12, 5}, 80}, {[3]int{33_000, 4, 3}, 12}, // the last is shared among cores
	}
	paths, compared := map[string]int{}, 0
	end := time.Now().Add(*randomSQLFor)
	for seed := *randomSQLSeed; seed < *randomSQLSeed+uint64(len(sizes)) || time.Now().Before(end); seed++ {
		g, size := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}, sizes[seed%uint64(len(sizes))]
		tables := []string{"a", "b", "c"}
		if size.rows[0] > 1000 {
			tables = []string{"a", "a", "a", "a", "b", "c"}
		}
		openTwoWays(t, g.sqlTables(size.rows), func(w twoWays) {
			w.origin = fmt.Sprint("-sql-seed ", seed, ": ")
			for range size.queries {
				ctx, stop := context.WithTimeout(t.Context(), time.Second) // SQLite alone can be quadratic
				if path := w.compare(ctx, g.statement(tables)); path != "" {
					way, _, _ := strings.Cut(path, ", because")
					paths[way]++
					compared++
				}
				stop()
			}
		})
	}
	for _, way := range slices.Sorted(maps.Keys(paths)) {
		t.Logf("%d of %d queries ran on %s", paths[way], compared, way)
	}
	if paths["arrays"] < compared/3 {
		t.Errorf("the arrays answered only %d of %d queries", paths["arrays"], compared)
	}
}
