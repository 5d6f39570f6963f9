package store

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"reckon/store/internal/bind"
	"reckon/store/internal/compile"
	"reckon/store/plan"
	"reckon/store/table"
)

// The values that the random tables are made of. There are few, so that ties are common.
var domains = map[string][]string{
	"n":     {"0", "1", "-1", "2", "7", "1000000"},
	"big":   {"9223372036854775807", "-9223372036854775807", "9007199254740993", "9007199254740992", "3"},
	"x":     {"0.0", "-0.0", "0.25", "1.0", "2.0", "-7.5", "1048576.125"}, // exact in binary, so that sums tie alike in any order
	"word":  {"a", "A", "é", "Éa", "10", "a%", "it's"},
	"day":   {"2023-12-31", "2024-01-01", "2024-02-29", "2024-03-31", "2025-01-01"},
	"at":    {"2023-12-31 23:59:59", "2024-01-01 00:00:00", "2024-01-01 12:30:00", "2024-02-29 00:00:01"},
	"label": {"one", "two", "é"},
	"rate":  {"0.5", "2.0"},
}

var fieldNames = []string{"n", "big", "x", "word", "day", "at", "side.label", "side.rate"}

type generator struct {
	*rand.Rand
	scope plan.Scope
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) files(rows int) fstest.MapFS {
	var text strings.Builder
	text.WriteString("id,n,big,x,word,day,at")
	for id := range rows {
		fmt.Fprint(&text, "\n", id)
		for _, name := range fieldNames[:6] {
			if text.WriteString(","); g.IntN(5) > 0 {
				text.WriteString(pick(g, domains[name]...))
			}
		}
	}
	return fstest.MapFS{
		"t.csv":    {Data: []byte(text.String())},
		"side.csv": {Data: []byte("key,label,rate\n1.0,one,0.5\n2.0,two,\n0.5,é,2.0\n,none,0.5\n")},
		"reckon.yaml": {Data: []byte("tables:\n  t:\n    joins: {n: side.key}\n" +
			"    columns: {n: {type: number}, big: {type: number}, x: {type: number}, word: {type: string}, day: {type: date}, at: {type: date}}")},
	}
}

func (g *generator) field(types ...table.Type) plan.Field {
	for {
		if f, err := g.scope.Field(pick(g, fieldNames...)); err != nil {
			panic(err)
		} else if len(types) == 0 || slices.Contains(types, f.Column.Type) {
			return f
		}
	}
}

func (g *generator) number() plan.Expr {
	switch g.IntN(6) {
	case 0:
		return plan.Arithmetic{
			Op: "+-*/"[g.IntN(4)], Left: g.field(table.Number),
			Right: plan.Literal{Value: pick(g, table.Int(0), table.Int(4), table.Real(0.5))},
		}
	case 1:
		return plan.Arithmetic{Op: "+-*"[g.IntN(3)], Left: g.field(table.Number), Right: g.field(table.Number)}
	default:
		return g.field(table.Number)
	}
}

func (g *generator) condition() plan.Expr {
	switch op := pick(g, "=", "<>", "<", "<=", ">", ">="); g.IntN(10) {
	case 0:
		return plan.Any{g.condition(), g.condition()}
	case 1:
		return plan.Comparison{Op: op, Left: g.number(), Right: g.number()}
	case 2:
		return plan.Comparison{Op: op, Left: g.field(table.Date), Right: g.field(table.Date)}
	case 3: // ids are in order, so this takes or leaves whole blocks
		id := pick(g, 0, 5, 2047, 2048, 2049, 4096, 40_000)
		return plan.Comparison{Op: op, Left: plan.Field{Column: &g.scope.Dataset.Columns[0]}, Right: plan.Literal{Value: table.Int(int64(id))}}
	}
	for {
		name := pick(g, fieldNames...)
		values := domains[strings.TrimPrefix(name, "side.")]
		if name == "day" || name == "at" {
			values = slices.Concat(domains["day"], domains["at"], []string{"2024", "2024-Q1", "2024-02"})
		}
		filter := plan.Filter{Column: name, Op: pick(g, "eq", "neq", "gt", "gte", "lt", "lte", "contains", "in", "not_in", "is_null", "not_null")}
		for range g.IntN(3) {
			filter.Values = append(filter.Values, table.Text(pick(g, values...)))
		}
		if where, err := g.scope.Where([]plan.Filter{filter}); err == nil {
			return where[0]
		}
	}
}

func (g *generator) conditions() (all plan.All) {
	for range pick(g, 0, 0, 1, 1, 2) {
		all = append(all, g.condition())
	}
	return all
}

func (g *generator) aggregate() plan.Aggregate {
	function := pick(g, plan.Count, plan.CountDistinct, plan.Sum, plan.Sum, plan.Avg, plan.Min, plan.Max, plan.Median)
	a, err := g.field().Aggregate(function)
	if err != nil {
		a = plan.Aggregate{Func: function, Of: g.number(), OrZero: g.IntN(2) == 0}
	}
	if g.IntN(3) == 0 {
		a.Where = g.conditions()
	}
	return a
}

func (g *generator) plan() plan.Plan {
	p := plan.Plan{
		Dataset: g.scope.Dataset, Where: g.conditions(), Limit: pick(g, 1, 3, 50), Offset: pick(g, 0, 0, 2),
		CountMatched: true, EachRow: g.IntN(4) == 0,
	}
	p.WithTotal = !p.EachRow
	if p.EachRow {
		p.Keys = []plan.Output{{Name: "id", Expr: plan.Field{Column: &p.Dataset.Columns[0]}}}
	}
	for n := range g.IntN(4) {
		key := plan.Output{Name: fmt.Sprint("k", n), Expr: g.field()}
		if !p.EachRow && g.IntN(4) == 0 {
			key.Expr = plan.Bucket{Field: g.field(table.Date), Grain: pick(g, plan.Day, plan.Week, plan.Month, plan.Quarter, plan.Year)}
		}
		p.Keys = append(p.Keys, key)
	}
	for n := 0; !p.EachRow && (n == 0 || g.IntN(2) == 0); n++ {
		measure := plan.Output{Name: fmt.Sprint("m", n), Expr: g.aggregate()}
		if g.IntN(4) == 0 {
			measure.Expr = plan.Arithmetic{
				Op:    "+-*/"[g.IntN(4)],
				Left:  plan.Aggregate{Func: plan.Sum, Of: g.number()},
				Right: plan.Aggregate{Func: plan.Count, Where: g.conditions()},
			}
		}
		p.Measures = append(p.Measures, measure)
	}
	for range g.IntN(3) {
		p.Sort = append(p.Sort, plan.Order{Output: g.IntN(len(p.Outputs())), Descending: g.IntN(2) == 0})
	}
	return p
}

func sameValue(a, b table.Value) bool {
	return a == b || a.Kind() == table.KindReal && b.Kind() == table.KindReal && math.Abs(a.Float()-b.Float()) <= 1e-13*math.Abs(b.Float())
}

func sameRows(a, b [][]table.Value) bool {
	return slices.EqualFunc(a, b, func(a, b []table.Value) bool { return slices.EqualFunc(a, b, sameValue) })
}

func TestColumnsGiveTheSameRowsAsSQL(t *testing.T) {
	for _, size := range []struct{ rows, plans int }{{0, 100}, {1, 300}, {12, 1500}, {300, 400}, {5000, 150}, {70_000, 12}} { // the last is shared among cores
		t.Run(fmt.Sprint(size.rows, " rows"), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(uint64(size.rows), 0))}
			data, err := OpenFS(g.files(size.rows), Options{Timeout: math.MaxInt64})
			if err != nil {
				t.Fatal(err)
			}
			defer data.Close()
			answered := 0
			err = data.View(t.Context(), func(ctx context.Context, s *Snapshot) (err error) {
				onlySQL := *s.executor
				onlySQL.Arrays = nil
				g.scope.Datasets = s.datasets
				g.scope.Dataset, err = s.Dataset("t")
				if err != nil {
					return err
				}
				for range size.plans {
					p := g.plan()
					if _, err := s.executor.Arrays.Query(ctx, bind.Plan(p)); err == nil {
						answered++
					}
					slow, slowErr := onlySQL.Plan(ctx, p)
					fast, err := s.executor.Plan(ctx, p)
					if slowErr != nil && fmt.Sprint(err) == fmt.Sprint(slowErr) { // a sum overflows
						continue
					}
					if err != nil || slowErr != nil || fast.Matched != slow.Matched || fast.Truncated != slow.Truncated ||
						!sameRows(append(fast.Rows, fast.Total), append(slow.Rows, slow.Total)) {
						sql, _ := compile.Query(onlySQL.Dialect, bind.Plan(p))
						return fmt.Errorf("%s\ncolumns: %+v, %w\nSQL:     %+v, %w", sql, fast, err, slow, slowErr)
					}
				}
				return nil
			})
			if err != nil || answered < size.plans/3 {
				t.Fatalf("the columns answered %d of %d plans: %v", answered, size.plans, err)
			}
		})
	}
}

func TestProfilesCountAsSQLDoes(t *testing.T) {
	for _, rows := range []int{0, 1, 3000} {
		data, err := OpenFS((&generator{Rand: rand.New(rand.NewPCG(2, 0))}).files(rows), Options{})
		if err != nil {
			t.Fatal(err)
		}
		err = data.View(t.Context(), func(ctx context.Context, s *Snapshot) error {
			d, _ := s.Dataset("t")
			for i, c := range d.Columns {
				profile, err := s.Profile(ctx, d, []*table.Column{&d.Columns[i]})
				if err != nil {
					return err
				}
				want, err := s.Select(ctx, Statement{SQL: fmt.Sprintf("SELECT count(*) - count(%s), count(DISTINCT %[1]s) FROM t", c.Name)})
				if got := profile.Columns[0]; err != nil || got.Nulls != want.Rows[0][0].Int() || got.Distinct != want.Rows[0][1].Int() {
					t.Errorf("%s of %d rows: got %+v, want %+v, %v", c.Name, rows, got, want, err)
				}
			}
			return nil
		})
		if data.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
