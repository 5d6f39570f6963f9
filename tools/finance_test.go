package tools_test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

var financeSeeds = flag.Uint64("finance-seeds", 0, "how many random businesses to try, in place of the usual few")

func TestKPIsAgreeWithLoopsOverDays(t *testing.T) {
	askOfRandomBooks(t, 12, 40, func(t *testing.T, dir string) *store.Store { return openData(t, dir, store.Options{MaxRows: 1000}) })
}

func TestTrinoKPIsAgreeWithLoopsOverDays(t *testing.T) {
	askOfRandomBooks(t, 2, 16, func(t *testing.T, dir string) *store.Store {
		return lakeOf(t, dir).open(t, store.Options{MaxRows: 1000, Timeout: 5 * time.Minute})
	})
}

func askOfRandomBooks(t *testing.T, seeds uint64, questions int, open func(t *testing.T, dir string) *store.Store) {
	for seed := range cmp.Or(*financeSeeds, seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			b := newBooks(r)
			data := open(t, folderOf(t, b.files()))
			c := connect(t, data)
			for i := range questions {
				q := b.randomQuestion(r, bookKPIs[i%len(bookKPIs)])
				q.check(c, data)
				if i%3 == 0 {
					q.checkExplanation(c)
				}
			}
		})
	}
}

// A bookQuestion is the arguments of get_kpi, with what they stand for.
type bookQuestion struct {
	Name    string        `json:"name"`
	From    string        `json:"from"`
	To      string        `json:"to"`
	By      []string      `json:"by"`
	Grain   string        `json:"grain,omitempty"`
	Filters []plan.Filter `json:"filters,omitempty"`
	Compare string        `json:"compare,omitempty"`
	Window  string        `json:"window,omitempty"`
	Also    []string      `json:"also,omitempty"`
	Add     []string      `json:"add,omitempty"`
	Sort    []plan.Sort   `json:"sort,omitempty"`
	Top     int           `json:"top,omitempty"`

	*books   `json:"-"`
	from, to time.Time
	shops    []string // that pass the filters
}

func (b *books) randomQuestion(r *rand.Rand, name string) bookQuestion {
	q := bookQuestion{
		books: b, Name: name, shops: shopNames,
		By:      oneOf(r, []string{}, []string{"shops.shop"}, []string{"shops.area"}, []string{"shops.area", "shops.shop"}),
		Grain:   oneOf(r, "", "", "day", "week", "month", "month", "quarter", "year"),
		Compare: oneOf(r, "", "previous", "year_ago"),
		Window:  oneOf(r, "", "", "", "", "", "year_to_date", "quarter_to_date", "month_to_date", "1 month", "3 months", "12 months", "28 days", "2 weeks"),
	}
	q.from = booksStart.AddDate(0, 0, r.IntN(booksDays+60)-30)
	q.to = q.from.AddDate(0, 0, r.IntN(cmp.Or(map[string]int{"day": 15, "week": 70}[q.Grain], 300)))
	if whole := cmp.Or(q.Grain, "month"); r.IntN(2) == 0 || q.Grain != "" && q.Compare != "" && q.Window == "" {
		q.from, q.to = b.first(q.from, whole), b.last(q.to, whole)
	}
	q.From, q.To = q.from.Format(time.DateOnly), q.to.Format(time.DateOnly)
	if r.IntN(3) == 0 {
		area := oneOf(r, "east", "west")
		q.Filters = []plan.Filter{{Column: "shops.area", Op: "neq", Value: table.Text(area)}}
		q.shops = slices.DeleteFunc(slices.Clone(shopNames), func(shop string) bool { return shopAreas[shop] == area })
	}
	if other := oneOf(r, bookKPIs...); r.IntN(2) == 0 && other != name {
		q.Also = []string{other}
	}
	for i, possible := range []bool{slices.Contains(addingUp, name), slices.Contains(withTargets, name), q.Compare != ""} {
		if possible && r.IntN(2) == 0 {
			q.Add = append(q.Add, []string{"share", "variance", "difference"}[i])
		}
	}
	if r.IntN(3) == 0 {
		q.Sort = []plan.Sort{{Column: oneOf(r, q.measures()...), Direction: oneOf(r, "asc", "desc")}}
	}
	if len(q.By) > 0 {
		q.Top = oneOf(r, 0, 0, 1, 2)
	}
	return q
}

func (q bookQuestion) String() string {
	text, _ := json.Marshal(q)
	return string(text)
}

func (q bookQuestion) measures() []string {
	names := append([]string{q.Name}, q.Also...)
	if slices.Contains(withTargets, q.Name) {
		names = append(names, "target", "attainment")
	}
	if q.Compare != "" {
		names = append(names, "previous", "change")
	}
	return append(names, q.Add...)
}

// monthsBack returns the same date so many months before, or that month's last. If asked to, it keeps a month's end one.
func monthsBack(day time.Time, months int, keepsEnd bool) time.Time {
	end := time.Date(day.Year(), day.Month()-time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	if keepsEnd && next(day).Day() == 1 || day.Day() > end.Day() {
		return end
	}
	return end.AddDate(0, 0, day.Day()-end.Day())
}

// cells returns the days behind a period of the result, and those that it is compared with. grain is "" for the total.
func (q bookQuestion) cells(from, to time.Time, grain string) (now, before cell) {
	now, before = cell{from: from, to: to, starts: from}, cell{earlier: true}
	days := int(to.Sub(from).Hours()/24) + 1
	months := 12*(to.Year()-from.Year()) + int(to.Month()-from.Month()) + 1
	byDays := func(n int) { before.from, before.to = from.AddDate(0, 0, -n), to.AddDate(0, 0, -n) }
	byMonths := func(n int) {
		before.from, before.to = monthsBack(from, n, false), monthsBack(to, n, months > 1 || from.Day() == 1)
	}
	switch {
	case q.Window != "":
		now.from, before.to = q.window(to)
		if q.Compare == "year_ago" {
			before.to = monthsBack(to, 12, true)
		}
		before.from, _ = q.window(before.to)
	case q.Compare == "year_ago" && grain == "week":
		byDays(364)
	case q.Compare == "year_ago":
		byMonths(12)
	case grain != "day" && grain != "week" && from.Day() == 1 && (next(to).Day() == 1 || months == 1):
		byMonths(months)
	default:
		byDays(days)
	}
	before.starts = before.from
	if q.Window != "" {
		now.starts = slices.MaxFunc([]time.Time{now.from, from}, time.Time.Compare)
		before.starts = slices.MaxFunc([]time.Time{before.from, before.to.AddDate(0, 0, 1-days)}, time.Time.Compare)
	}
	return now, before
}

// window returns the first day of the window that ends on a day, and the last day of the window before.
func (q bookQuestion) window(last time.Time) (first, lastBefore time.Time) {
	if grain, isToDate := strings.CutSuffix(q.Window, "_to_date"); isToDate {
		return q.first(last, grain), monthsBack(last, map[string]int{"month": 1, "quarter": 3, "year": 12}[grain], true)
	}
	lastBefore = last.AddDate(0, 0, -map[string]int{"28 days": 28, "2 weeks": 14}[q.Window])
	if months := map[string]int{"1 month": 1, "3 months": 3, "12 months": 12}[q.Window]; months > 0 {
		lastBefore = monthsBack(last, months, true)
	}
	return next(lastBefore), lastBefore
}

// figures returns the measures of some shops over a period.
func (q bookQuestion) figures(from, to time.Time, grain string, shops []string) (figures []float64) {
	now, before := q.cells(from, to, grain)
	everyone := now
	now.shops, before.shops, everyone.shops = shops, shops, q.shops
	value, previous := q.value(q.Name, now), q.value(q.Name, before)
	for _, name := range q.measures() {
		switch name {
		case "target":
			figures = append(figures, q.target(q.Name, now))
		case "attainment":
			figures = append(figures, over(value, q.target(q.Name, now)))
		case "variance":
			figures = append(figures, value-q.target(q.Name, now))
		case "previous":
			figures = append(figures, previous)
		case "change":
			figures = append(figures, over(value-previous, math.Abs(previous)))
		case "difference":
			figures = append(figures, value-previous)
		case "share":
			figures = append(figures, over(value, q.value(q.Name, everyone)))
		default:
			figures = append(figures, q.value(name, now))
		}
	}
	return figures
}

// members returns the shops of each member, by its keys with spaces between them.
func (q bookQuestion) members() map[string][]string {
	members := map[string][]string{}
	for _, shop := range q.shops {
		var keys []string
		for _, column := range q.By {
			keys = append(keys, map[string]string{"shops.shop": shop, "shops.area": shopAreas[shop]}[column])
		}
		members[strings.Join(keys, " ")] = append(members[strings.Join(keys, " ")], shop)
	}
	return members
}

func numberOf(v table.Value) float64 {
	if v.IsNull() {
		return none
	}
	return v.Float()
}

func agree(a, b float64) bool {
	return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-9*max(1, math.Abs(b))
}

func decodeInto[T any](c client, tool, args string) (result T) {
	c.t.Helper()
	r := c.call(tool, args)
	if err := json.Unmarshal([]byte(r.text), &result); err != nil || r.IsError {
		c.t.Fatalf("%s %s: %.900s", tool, args, r.text)
	}
	return result
}

type bookAnswer struct {
	Columns []string
	Rows    [][]table.Value
	Total   map[string]table.Value
	SQL     string
}

// A bookRow is a row of an answer.
type bookRow struct {
	period, member string
	figures        []float64
}

func (q bookQuestion) rowsOf(answer bookAnswer) (rows []bookRow) {
	for _, cells := range answer.Rows {
		var row bookRow
		if q.Grain != "" {
			row.period, cells = cells[0].String(), cells[1:]
		}
		for i, v := range cells {
			if i < len(q.By) {
				row.member = strings.TrimSpace(row.member + " " + v.String())
			} else {
				row.figures = append(row.figures, numberOf(v))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (q bookQuestion) check(c client, data *store.Store) {
	answer := decodeInto[bookAnswer](c, "get_kpi", q.String())
	if names := answer.Columns[len(answer.Columns)-len(answer.Total):]; !slices.Equal(names, q.measures()) {
		c.t.Fatalf("%s has the measures %q", q, names)
	}
	for i, want := range q.figures(q.from, q.to, "", q.shops) {
		if got := answer.Total[q.measures()[i]]; !agree(numberOf(got), want) {
			c.t.Errorf("%s has the total %s %v, want %v", q, q.measures()[i], got, want)
		}
	}
	rows := q.rowsOf(answer)
	q.checkRows(c.t, rows)
	q.checkOrder(c.t, rows)

	if answer.SQL == "" { // it is too long for a model to be shown
		answer.SQL = q.wholeSQL(c.t, data)
	}
	statement, _ := json.Marshal(map[string]string{"sql": answer.SQL})
	again := q.rowsOf(decodeInto[bookAnswer](c, "run_select", string(statement)))
	same := func(a, b bookRow) bool {
		return a.period == b.period && a.member == b.member && slices.EqualFunc(a.figures, b.figures, agree)
	}
	if !slices.EqualFunc(rows, again, same) {
		c.t.Errorf("%s gives %v, but its SQL %v", q, rows, again)
	}
}

func (q bookQuestion) wholeSQL(t *testing.T, data *store.Store) (sql string) {
	err := data.View(t.Context(), func(ctx context.Context, s *store.Snapshot) error {
		var request kpi.Request
		if err := json.Unmarshal([]byte(q.String()), &request); err != nil {
			return err
		}
		result, err := kpi.Compute(ctx, s, request)
		if err == nil {
			sql = result.SQL
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sql
}

// checkRows wants each row to be right, and each member that has a figure other than 0 to have a row.
func (q bookQuestion) checkRows(t *testing.T, rows []bookRow) {
	members := q.members()
	if q.Top > 0 {
		members = q.checkTop(t, rows)
	}
	checked := 0
	for from := q.from; !from.After(q.to); {
		to, label := q.to, ""
		if q.Grain != "" {
			to, label = slices.MinFunc([]time.Time{q.last(from, q.Grain), q.to}, time.Time.Compare), q.label(from, q.Grain)
		}
		for member, shops := range members {
			want := q.figures(from, to, q.Grain, shops)
			at := slices.IndexFunc(rows, func(row bookRow) bool { return row.period == label && row.member == member })
			if at < 0 && !slices.ContainsFunc(want, func(f float64) bool { return math.Abs(f) > 0 }) {
				continue
			}
			checked++
			if at < 0 || !slices.EqualFunc(rows[at].figures, want, agree) {
				t.Fatalf("%s: want %v for %q in %q, got %v", q, want, member, label, rows)
			}
		}
		from = next(to)
	}
	if checked != len(rows) {
		t.Errorf("%s has %d rows too many: %v", q, len(rows)-checked, rows)
	}
}

// before reports whether a figure sorts strictly before another, in the question's order.
func (q bookQuestion) before(a, b []float64) bool {
	at, sign := 0, -1.0
	if q.Sort != nil {
		at, sign = slices.Index(q.measures(), q.Sort[0].Column), map[string]float64{"asc": 1, "desc": -1}[q.Sort[0].Direction]
	}
	return !agree(a[at], b[at]) && (math.IsNaN(b[at]) || sign*a[at] < sign*b[at])
}

// checkTop wants no member with any figure to rank before one that was kept. It returns the kept ones, and the others as one.
func (q bookQuestion) checkTop(t *testing.T, rows []bookRow) map[string][]string {
	kept, others := map[string][]string{}, map[string][]string{}
	for member, shops := range q.members() {
		if slices.ContainsFunc(rows, func(row bookRow) bool { return row.member == member }) {
			kept[member] = shops
		} else {
			others[member] = shops
		}
	}
	var rest []string
	for other, shops := range others {
		rest = append(rest, shops...)
		figures := q.figures(q.from, q.to, "", shops)
		if !slices.ContainsFunc(figures, func(f float64) bool { return math.Abs(f) > 0 }) {
			continue
		}
		for member, own := range kept {
			if len(kept) != q.Top || q.before(figures, q.figures(q.from, q.to, "", own)) {
				t.Errorf("%s keeps %q, but not %q: %v", q, member, other, rows)
			}
		}
	}
	if len(kept) > q.Top {
		t.Errorf("%s keeps too many: %v", q, rows)
	}
	kept[strings.TrimSpace(strings.Repeat("(other) ", len(q.By)))] = rest
	return kept
}

func (q bookQuestion) checkOrder(t *testing.T, rows []bookRow) {
	for i := 1; i < len(rows); i++ {
		a, b := rows[i-1], rows[i]
		isWrong := q.before(b.figures, a.figures)
		switch {
		case q.Top > 0 && a.period == b.period:
			isWrong = strings.HasPrefix(a.member, "(") || !strings.HasPrefix(b.member, "(") && isWrong && (q.Sort != nil || q.Grain == "")
		case q.Grain != "" && (q.Sort == nil || q.Top > 0):
			isWrong = a.period > b.period
		}
		if isWrong {
			t.Fatalf("%s has %v before %v", q, a, b)
		}
	}
}

type bookExplanation struct {
	Value, Previous, Difference float64
	Drivers                     []struct {
		Rest    float64
		Members []struct {
			Member                     string
			Value, Previous, Mix, Rate table.Value
			Effect                     float64
		}
	}
}

// checkExplanation wants each member's figures to be right, and the effects of all the members to add up to the change.
func (q bookQuestion) checkExplanation(c client) {
	q.Window, q.Compare, q.By = "", cmp.Or(q.Compare, "previous"), []string{"shops.shop"}
	args := bookQuestion{Name: q.Name, From: q.From, To: q.To, Compare: q.Compare, Filters: q.Filters, By: q.By}.String()
	now, before := q.cells(q.from, q.to, "")
	now.shops, before.shops = q.shops, q.shops
	value, previous := q.value(q.Name, now), q.value(q.Name, before)
	switch {
	case slices.Contains(strings.Fields("largest items usual_items usual_lot accounts"), q.Name):
		c.call("explain_change", args).fails(c.t, "cannot be shared out")
		return
	case math.IsNaN(value - previous):
		c.call("explain_change", args).fails(c.t, "has no value")
		return
	}
	e := decodeInto[bookExplanation](c, "explain_change", args)
	sum := 0.0
	for _, m := range e.Drivers[0].Members {
		now.shops, before.shops = []string{m.Member}, []string{m.Member}
		isRight := agree(numberOf(m.Value), q.value(q.Name, now)) && agree(numberOf(m.Previous), q.value(q.Name, before))
		if !isRight || !m.Mix.IsNull() && !agree(m.Mix.Float()+m.Rate.Float(), m.Effect) {
			c.t.Errorf("%s is wrong about %+v", args, m)
		}
		sum += m.Effect
	}
	if !agree(e.Value, value) || !agree(e.Previous, previous) || !agree(sum, value-previous) || !agree(e.Drivers[0].Rest, 0) {
		c.t.Errorf("%s gives %+v, want effects that add up to %v - %v", args, e, value, previous)
	}
}
