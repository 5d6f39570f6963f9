package advice

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/traits"
	"reckon/store/plan"
	"reckon/store/table"
)

// The traits of a dataset's columns are looked for in its first rows, up to these limits.
const sampleRows, sampleCells = 1000, 100_000

// sampleOf returns the first rows of a dataset, or none.
func (r *review) sampleOf(d *table.Dataset) traits.Sample {
	return remember(r, "sample", d, func() traits.Sample {
		probe := &rel.Query{}
		source := probe.Read(&rel.Source{Name: d.Name, Dataset: d})
		for i, c := range d.Columns {
			probe.Select(c.Name, source.Column(i))
		}
		rows, _ := r.ask(probe, min(sampleRows, sampleCells/len(d.Columns)))
		return traits.Sample{Columns: d.Columns, Rows: rows}
	})
}

// traitsOf returns what keeps an amount from adding up. A value that is computed from a level is a level too.
func (r *review) traitsOf(a amount) []traits.Trait {
	return remember(r, "traits", a.Column, func() []traits.Trait {
		sample := r.sampleOf(a.Dataset)
		if len(sample.Rows) < 2 {
			return nil
		}
		found := sample.Of(a.stored().Index)
		for i := range a.Dataset.Columns {
			if c := &a.Dataset.Columns[i]; c.Type == table.Number && slices.Contains(r.sourcesOf(a.Origin), c) {
				isNotStock := func(t traits.Trait) bool { return t.Kind != traits.Stock }
				found = append(found, slices.DeleteFunc(sample.Of(i), isNotStock)...)
			}
		}
		return found
	})
}

// nonAdditive warns of a sum over rows whose amounts do not belong together.
func nonAdditive(r *review) {
	for _, a := range amountsIn(r) {
		if !slices.ContainsFunc(r.traitsOf(a), func(t traits.Trait) bool { return t.Kind == traits.InCurrencies }) {
			checkCurrencyOfHeader(r, a)
		}
		for _, trait := range r.traitsOf(a) {
			switch trait.Kind {
			case traits.InCurrencies:
				checkCurrency(r, a, originAt(a.Dataset, trait.Beside), r.beside(a, trait.Beside))
			case traits.Unsigned:
				checkSign(r, a, trait.Beside)
			case traits.Stock:
				checkStock(r, a, trait.Beside)
			case traits.Running:
				checkRunning(r, a, trait.Beside)
			case traits.Repeated:
				checkDocuments(r, a, trait.Beside)
			}
		}
	}
}

// aboutAmount returns a doubt of that kind about an amount and the column at beside, if there is one.
func aboutAmount(kind doubt.Kind, a amount, beside int) doubt.Doubt {
	d := about(kind, a.Origin)
	if beside != traits.None {
		d.Beside = a.Dataset.Columns[beside].Name
	}
	if kind != doubt.Balance { // it is one fault, however many amounts it affects
		d.Fault = fault(kind, d.Dataset, d.Beside)
	}
	return d
}

// mixed returns the values of a column that the amount's call adds together: some group has more than one of them,
// and the call does not use the column. Otherwise it returns none. other gives the column in the call's query.
func (r *review) mixed(a amount, column *table.Column, other *rel.Expr) []table.Count {
	if other == nil || r.inputs(a)[column] || r.most(a.rows(), a.keys(), countDistinct(other)) < 2 {
		return nil
	}
	rows := a.rows()
	rows.Where = rel.All(rows.Where, isNotNull(other))
	return r.commonest(rows, other, maxListed+1)
}

// checkCurrency warns if the call adds amounts in different currencies.
// of is the stored column of currencies, and currency is the expression for it in the call's query.
func checkCurrency(r *review, a amount, of rel.Origin, currency *rel.Expr) {
	for input := range r.inputs(a) {
		if input != nil && traits.IsRate(*input) && !strings.Contains(strings.ToLower(input.Name), "tax") {
			return
		}
	}
	counts := r.mixed(a, of.Column, currency)
	if counts == nil {
		return
	}
	d := aboutAmount(doubt.Currency, a, traits.None)
	name := of.Dataset.Name + "." + of.Column.Name
	if of.Dataset == a.Dataset {
		d, name = aboutAmount(doubt.Currency, a, placeOf(of)), of.Column.Name
	}
	r.warnAbout(d, "%q mixes amounts in different currencies: %q is %s.\n"+
		"Filter by %[2]q, keep its values apart, or convert the amounts first.",
		d.Column, name, withCounts(counts))
}

// checkCurrencyOfHeader looks for the currency of an amount in a dataset that its rows point at,
// as an invoice's lines do at the invoice.
func checkCurrencyOfHeader(r *review, a amount) {
	own := a.stored().Source
	if !traits.IsUnconvertedMoney(*a.Column) || a.Dataset.Remote {
		return
	}
	for _, p := range r.equalColumns(own.Owner) {
		if p.from != own || p.to.Dataset == nil {
			continue
		}
		place := r.currenciesOf(p.to.Dataset)
		if place != traits.None && r.points(p) && !r.inputs(a)[p.origins[0].Column] {
			checkCurrency(r, a, originAt(p.to.Dataset, place), r.lift(a, p.to.Column(place)))
			return
		}
	}
	// The query does not join such a dataset, so the probes join one that is declared.
	for _, path := range (plan.Scope{Datasets: r.Datasets, Dataset: a.Dataset}).Paths() {
		if len(a.path) != 1 || len(path) != 1 {
			continue
		}
		hop := path[0]
		place := r.currenciesOf(hop.To)
		if place == traits.None || r.inputs(a)[hop.From] {
			continue
		}
		a.header = lookupSource(hop.To)
		a.header.Owner = &rel.Query{From: append(slices.Clip(own.Owner.From), a.header)}
		key, from := rel.Origin{Dataset: hop.To, Column: hop.Key}, rel.Origin{Dataset: a.Dataset, Column: hop.From}
		a.header.On = rel.New(rel.Equal, a.header.Column(placeOf(key)), own.Column(placeOf(from)))
		checkCurrency(r, a, originAt(hop.To, place), a.header.Column(place))
		return
	}
}

// currenciesOf returns the place of a dataset's one column of currencies, or traits.None.
func (r *review) currenciesOf(d *table.Dataset) int {
	return remember(r, "currencies", d, func() int { return r.sampleOf(d).Currencies() })
}

func checkSign(r *review, a amount, column int) {
	if !a.isSummed() {
		return
	}
	counts := r.mixed(a, &a.Dataset.Columns[column], r.beside(a, column))
	if counts == nil {
		return
	}
	d := aboutAmount(doubt.Sign, a, column)
	remedy := "or give one side a minus with CASE."
	if !r.written && !r.isComputed(a.Origin) {
		out := traits.SideOut(textsOf(counts))
		remedy = fmt.Sprintf("or, if %s is money out, put %s", quote(out), valueSetting(a.Origin,
			fmt.Sprintf("iif(%s = %s, -%s, %[3]s)", sqlName(d.Beside), compile.Text(out), sqlName(d.Column))))
	}
	r.warnAbout(d, "The sum of %q adds money in to money out: the amounts have no sign, and %q is %s.\n"+
		"Group or filter by %[2]q, %[4]s",
		d.Column, d.Beside, withCounts(counts), remedy)
}

func checkStock(r *review, a amount, column int) {
	date, stored := r.beside(a, column), &a.Dataset.Columns[column]
	if !a.isSummed() || date == nil || r.inputs(a)[stored] || r.picksDates(a, stored) {
		return
	}
	if dates := r.most(a.rows(), a.keys(), countDistinct(date)); dates > 1 {
		d := aboutAmount(doubt.Balance, a, column)
		r.warnAbout(d, "%q is a balance or a level on each date, "+
			"so its sum over %s values of %q counts the same thing again and again.\n"+
			"Filter to one value of %[3]q, or group by it.", d.Column, numeral(dates), d.Beside)
	}
}

// picksDates reports whether the query seems to choose one date for each member, or to divide by the number of dates.
func (r *review) picksDates(a amount, date *table.Column) bool {
	isDate := func(e *rel.Expr) bool {
		return slices.ContainsFunc(r.trace(e).origins, func(o rel.Origin) bool { return o.Column == date })
	}
	for _, c := range r.comparisons {
		picksByDate := isDate(c.subject) && !isConstant(c.other)
		picksByRank := r.trace(c.subject).counter && c.subject.Ref.Output() != nil
		if c.op == rel.Equal && (picksByDate || picksByRank) {
			return true
		}
	}
	return slices.ContainsFunc(r.nodes, func(n node) bool {
		counts := n.in == a.call.in && n.IsCall("count") && n.Distinct && len(n.Args) == 1 && isDate(n.Args[0])
		picks := n.in != a.call.in && n.PicksRow() && len(n.Args) == 1 && isDate(n.Args[0]) && len(n.in.GroupBy) > 0
		return counts || picks
	})
}

// surplus returns the most by which the rows of any group of the amount's call outnumber its values of a key.
// If column is traits.None, each group counts as having one value.
func (r *review) surplus(a amount, column int) int64 {
	distinct, rows := rel.NewInt(1), a.rows()
	if column != traits.None {
		key := r.beside(a, column)
		if key == nil {
			return 0
		}
		distinct, rows.Where = countDistinct(key), rel.All(rows.Where, isNotNull(key))
	}
	return r.most(rows, a.keys(), rel.New(rel.Subtract, countRows(), distinct))
}

func checkRunning(r *review, a amount, account int) {
	if a.isSummed() && r.surplus(a, account) > 0 && (account != traits.None || !r.picksRows(a)) {
		d := aboutAmount(doubt.Balance, a, account)
		r.warnAbout(d, "%q is a running balance: each row includes the rows before it, so its sum means nothing.\n"+
			"Take it from the last row, or add up the amounts that change it.", d.Column)
	}
}

// picksRows reports whether the query chooses rows by their date, as the last of each account.
func (r *review) picksRows(a amount) bool {
	time, err := a.Dataset.Column(a.Dataset.Time)
	return err == nil && r.picksDates(a, time)
}

func checkDocuments(r *review, a amount, key int) {
	if r.inputs(a)[&a.Dataset.Columns[key]] || r.surplus(a, key) == 0 {
		return
	}
	// Within one document, the average is right.
	if !a.isSummed() && r.most(a.rows(), a.keys(), countDistinct(r.beside(a, key))) < 2 {
		return
	}
	probe := a.rows()
	probe.Select("rows", countRows())
	probe.Select("documents", countDistinct(r.beside(a, key)))
	if counts, ok := r.ask(probe, 1); ok {
		d := aboutAmount(doubt.Repeated, a, key)
		d.Rows = counts[0][0].Int() - counts[0][1].Int()
		r.warnAbout(d, "%q is repeated on each row of the same %q, so %s values count as %s.\n"+
			"Take one row for each %[2]q first, or use a column that has each row's own part.",
			d.Column, d.Beside, numeral(counts[0][1].Int()), numeral(counts[0][0].Int()))
	}
}
