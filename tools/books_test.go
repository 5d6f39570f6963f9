package tools_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// books are the random records of a business, from which the right figures are worked out with plain loops over days.
// NaN stands for null.
type books struct {
	yearStarts time.Month // or 0
	byStart    bool
	weekStarts time.Weekday
	per        string // the period of one target

	orders, lines, stock, ledger, staff []entry
	goals                               map[string]map[string]int // by shop, and then by the label of the period
}

// An entry is a row of any of the datasets.
type entry struct {
	at, until    time.Time
	shop, item   string
	order        int
	amount, cost float64
}

var (
	booksStart = time.Date(2023, 11, 1, 0, 0, 0, 0, time.UTC) // the days from here hold two new years and a leap day
	shopAreas  = map[string]string{"a": "east", "b": "east", "c": "west", "d": "west", "e": "north"}
	shopNames  = []string{"a", "b", "c", "d", "e"} // d has no target, and e has nothing else
	none       = math.NaN()
)

const booksDays = 500

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func dayOf(t time.Time) time.Time { return t.Truncate(24 * time.Hour) }

func next(day time.Time) time.Time { return day.AddDate(0, 0, 1) }

func newBooks(r *rand.Rand) *books {
	b := &books{
		yearStarts: time.Month(r.IntN(13) * min(1, r.IntN(4))), byStart: r.IntN(2) == 0, weekStarts: time.Weekday(r.IntN(7)),
		per: oneOf(r, "month", "quarter", "year"), goals: map[string]map[string]int{},
	}
	timed := r.IntN(2)
	newEntry := func() entry {
		at := booksStart.AddDate(0, 0, r.IntN(booksDays)).Add(time.Duration(timed*oneOf(r, 0, 86399, r.IntN(86400))) * time.Second)
		return entry{at: at, shop: shopNames[r.IntN(4)], item: oneOf(r, "p", "q", "r", "s"), amount: float64(r.IntN(900) - 100), cost: float64(r.IntN(90))}
	}
	for i := range 60 {
		order := newEntry()
		order.order = i + 1
		b.orders = append(b.orders, order)
		for range 1 + r.IntN(3) {
			line := newEntry()
			line.at, line.shop, line.order = order.at, order.shop, order.order
			b.lines = append(b.lines, line)
		}
	}
	for range 20 {
		counted := dayOf(newEntry().at)
		for range 1 + r.IntN(5) {
			row := newEntry()
			row.at = counted
			b.stock = append(b.stock, row)
		}
	}
	for range 25 {
		row, person := newEntry(), newEntry()
		b.ledger = append(b.ledger, row)
		if r.IntN(8) == 0 { // a second row at the same time
			row.amount++
			b.ledger = append(b.ledger, row)
		}
		if len(b.staff) == 0 || r.IntN(3) > 0 {
			person.until = person.at.AddDate(0, 0, r.IntN(200))
		}
		b.staff = append(b.staff, person)
	}
	for _, shop := range []string{"a", "b", "c", "e"} {
		b.goals[shop] = map[string]int{}
		for day := range booksDays {
			b.goals[shop][b.label(booksStart.AddDate(0, 0, day), b.per)] = 1 + r.IntN(5000)
		}
	}
	return b
}

// first returns the first day of the period that holds the day.
func (b *books) first(day time.Time, grain string) time.Time {
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[grain]
	for grain == "week" && day.Weekday() != b.weekStarts || months > 0 && (day.Day() != 1 || int(day.Month()+12-max(b.yearStarts, 1))%months != 0) {
		day = day.AddDate(0, 0, -1)
	}
	return day
}

func (b *books) last(day time.Time, grain string) time.Time {
	for first := b.first(day, grain); next(day).Day() != 1 && grain != "week" && grain != "day" || b.first(next(day), grain).Equal(first); {
		day = next(day)
	}
	return day
}

func (b *books) label(day time.Time, grain string) string {
	switch grain {
	case "month":
		return day.Format("2006-01")
	case "day", "week":
		return b.first(day, grain).Format(time.DateOnly)
	}
	start := time.Date(day.Year(), max(b.yearStarts, 1), 1, 0, 0, 0, 0, time.UTC)
	if start.After(day) {
		start = start.AddDate(-1, 0, 0)
	}
	year := start.Format("2006")
	if b.yearStarts != 0 && b.byStart {
		year = "FY" + year
	} else if b.yearStarts != 0 {
		year = start.AddDate(1, 0, -1).Format("FY2006")
	}
	if grain == "year" {
		return year
	}
	return fmt.Sprintf("%s-Q%d", year, int(day.Month()+12-start.Month())%12/3+1)
}

func (b *books) files() map[string]string {
	stamp := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00")
	}
	files := map[string]string{"shops.csv": "shop,area\n", "goals.csv": "shop,start,goal\n"}
	write := func(name, header string, rows []entry, cells func(e entry) string) {
		files[name] = header + "\n"
		for _, e := range rows {
			files[name] += cells(e) + "\n"
		}
	}
	write("orders.csv", "order_id,placed,shop,freight", b.orders, func(e entry) string {
		return fmt.Sprint(e.order, ",", stamp(e.at), ",", e.shop, ",", e.cost)
	})
	write("lines.csv", "order_id,item,amount,cost", b.lines, func(e entry) string { return fmt.Sprint(e.order, ",", e.item, ",", e.amount, ",", e.cost) })
	level := func(e entry) string { return fmt.Sprint(stamp(e.at), ",", e.shop, ",", e.item, ",", e.amount) }
	write("stock.csv", "counted,shop,item,units", b.stock, level)
	write("ledger.csv", "booked,shop,account,balance", b.ledger, level)
	write("staff.csv", "shop,hired,gone", b.staff, func(e entry) string { return e.shop + "," + stamp(e.at) + "," + stamp(e.until) })
	for _, shop := range shopNames {
		files["shops.csv"] += shop + "," + shopAreas[shop] + "\n"
		for day := booksStart; b.goals[shop][b.label(day, b.per)] > 0; day = next(b.last(day, b.per)) {
			start := stamp(b.first(day, b.per))
			if b.yearStarts != 0 && b.per != "month" {
				start = b.label(day, b.per)
			}
			files["goals.csv"] += fmt.Sprintln(shop + "," + start + "," + fmt.Sprint(b.goals[shop][b.label(day, b.per)]))
		}
	}
	calendar := "week_starts: " + b.weekStarts.String()
	if b.yearStarts != 0 {
		calendar += fmt.Sprintf(", year_starts: %s, year_named_by: %s", b.yearStarts, map[bool]string{true: "start", false: "end"}[b.byStart])
	}
	files["reckon.yaml"] = strings.NewReplacer(
		"CALENDAR", calendar, "JOIN", "joins: {shop: shops.shop}", "TARGET", "target: {column: goals.goal, per: "+b.per+"}",
	).Replace(`
calendar: {CALENDAR}
tables:
  orders: {JOIN}
  lines: {joins: {order_id: orders.order_id}, time: orders.placed}
  stock: {JOIN}
  ledger: {JOIN}
  staff: {JOIN}
  goals: {JOIN, time: start}
kpis:
  sales: {from: lines, value: sum(amount), TARGET}
  margin: {from: lines, value: 1 - sum(cost) / sales}
  mean: {from: lines, value: avg(amount), where: item <> 'p'}
  largest: {from: lines, value: max(amount)}
  items: {from: lines, value: count(distinct item)}
  carriage: {from: orders, value: sum(freight)}
  net: {value: sales - carriage, TARGET}
  closing: {from: stock, value: sum(units), over_time: last, TARGET}
  closing_p: {from: stock, value: closing, where: item = 'p'}
  usual: {from: stock, value: sum(units), over_time: average, TARGET}
  usual_items: {from: stock, value: count(distinct item), over_time: average}
  usual_lot: {from: stock, value: avg(units), over_time: average}
  turns: {value: sales / usual}
  cash: {from: ledger, value: sum(balance), where: balance > 0, over_time: last, each: account, TARGET}
  accounts: {from: ledger, value: count(distinct account), over_time: last, each: account}
  heads: {from: staff, value: count(*), open: {from: hired, until: gone}, TARGET}
`)
	return files
}

// A cell is the days and the shops behind one number.
type cell struct {
	from, to time.Time
	starts   time.Time // the period's own first day, which a window reaches back beyond
	earlier  bool      // it is the period compared with
	shops    []string
}

func (c cell) holds(t time.Time) bool { return !dayOf(t).Before(c.from) && !dayOf(t).After(c.to) }

func where(rows []entry, keep func(entry) bool) (kept []entry) {
	for _, e := range rows {
		if keep(e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (c cell) ofShops(rows []entry) []entry {
	return where(rows, func(e entry) bool { return slices.Contains(c.shops, e.shop) })
}

func endsOf(rows []entry) (first, last time.Time) {
	byTime := func(a, b entry) int { return a.at.Compare(b.at) }
	return dayOf(slices.MinFunc(rows, byTime).at), dayOf(slices.MaxFunc(rows, byTime).at)
}

// A summary is an aggregate.
type summary func([]entry) float64

func amounts(rows []entry) (sum float64) {
	for _, e := range rows {
		sum += e.amount
	}
	return sum
}

func costs(rows []entry) (sum float64) {
	for _, e := range rows {
		sum += e.cost
	}
	return sum
}

func meanAmount(rows []entry) float64 { return over(amounts(rows), float64(len(rows))) }

func distinctItems(rows []entry) float64 {
	items := map[string]bool{}
	for _, e := range rows {
		items[e.item] = true
	}
	return float64(len(items))
}

func over(a, b float64) float64 {
	if b == 0 {
		return none
	}
	return a / b
}

func (c cell) flow(rows []entry, of summary) float64 {
	if first, last := endsOf(rows); c.earlier && (c.to.Before(first) || c.from.After(last)) {
		return none
	}
	return of(where(c.ofShops(rows), func(e entry) bool { return c.holds(e.at) }))
}

// dates returns the cell's days on which any shop has a row.
func (c cell) dates(rows []entry) (dates []time.Time) {
	for _, e := range rows {
		if c.holds(e.at) && !slices.Contains(dates, e.at) {
			dates = append(dates, e.at)
		}
	}
	slices.SortFunc(dates, time.Time.Compare)
	return dates
}

// daily returns the mean of a value over some dates, apart from those on which it is null.
func (c cell) daily(rows []entry, dates []time.Time, of summary) float64 {
	var sum, count float64
	for _, date := range dates {
		if value := of(where(c.ofShops(rows), func(e entry) bool { return e.at.Equal(date) })); !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	return over(sum, count)
}

func (c cell) latest(rows []entry, of summary) float64 {
	if first, last := endsOf(rows); c.to.Before(first) || c.starts.After(last) {
		return none
	}
	known := where(rows, func(e entry) bool { return !dayOf(e.at).After(c.to) })
	return of(where(c.ofShops(known), func(e entry) bool {
		return !slices.ContainsFunc(known, func(other entry) bool { return other.item == e.item && other.at.After(e.at) })
	}))
}

var (
	bookKPIs    = strings.Fields("sales margin mean largest items carriage net closing closing_p usual usual_items usual_lot turns cash accounts heads")
	withTargets = strings.Fields("sales net closing usual cash heads")
	addingUp    = append([]string{"carriage", "closing_p"}, withTargets...)
)

func (b *books) value(kpi string, c cell) float64 {
	counted := c.dates(b.stock)
	lastCount := counted[max(0, len(counted)-1):]
	only := func(keep func(entry) bool, of summary) summary {
		return func(rows []entry) float64 { return of(where(rows, keep)) }
	}
	switch kpi {
	case "sales":
		return c.flow(b.lines, amounts)
	case "margin":
		return 1 - over(c.flow(b.lines, costs), b.value("sales", c))
	case "mean":
		return c.flow(b.lines, only(func(e entry) bool { return e.item != "p" }, meanAmount))
	case "largest":
		return c.flow(b.lines, func(rows []entry) float64 {
			if rows == nil {
				return none
			}
			return slices.MaxFunc(rows, func(x, y entry) int { return int(x.amount - y.amount) }).amount
		})
	case "items":
		return c.flow(b.lines, distinctItems)
	case "carriage":
		return c.flow(b.orders, costs)
	case "net":
		return b.value("sales", c) - b.value("carriage", c)
	case "closing":
		return c.daily(b.stock, lastCount, amounts)
	case "closing_p":
		return c.daily(b.stock, lastCount, only(func(e entry) bool { return e.item == "p" }, amounts))
	case "usual":
		return c.daily(b.stock, counted, amounts)
	case "usual_items":
		return c.daily(b.stock, counted, distinctItems)
	case "usual_lot":
		return c.daily(b.stock, counted, meanAmount)
	case "turns":
		return over(b.value("sales", c), b.value("usual", c))
	case "cash":
		return c.latest(b.ledger, only(func(e entry) bool { return e.amount > 0 }, amounts))
	case "accounts":
		return c.latest(b.ledger, distinctItems)
	default:
		isOpen := func(e entry) bool {
			return !dayOf(e.at).After(c.to) && (e.until.IsZero() || dayOf(e.until).After(c.to))
		}
		return float64(len(where(c.ofShops(b.staff), isOpen)))
	}
}

func (b *books) target(kpi string, c cell) float64 {
	weights, all := map[string]float64{}, 0.0 // by the label of the target's period
	months := map[string]float64{"month": 1, "quarter": 3, "year": 12}[b.per]
	counted := c.dates(b.stock)
	for day := c.from; !day.After(c.to); day = next(day) {
		weight := 1 / months / float64(time.Date(day.Year(), day.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day())
		if kpi == "usual" && counted != nil {
			weight = map[bool]float64{true: 1}[slices.Contains(counted, day)]
		}
		weights[b.label(day, b.per)] += weight
		all += weight
	}
	if kpi != "sales" && kpi != "net" && kpi != "usual" {
		weights = map[string]float64{b.label(c.to, b.per): 1}
	}
	sum, found := 0.0, false
	for label, weight := range weights {
		for _, shop := range c.shops {
			if goal := b.goals[shop][label]; goal > 0 && weight > 0 {
				sum, found = sum+weight*float64(goal), true
			}
		}
	}
	switch {
	case !found:
		return none
	case kpi == "usual":
		return sum / all
	default:
		return sum
	}
}
