package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// unmatchedRows warns of rows that point at a key which is not there.
func unmatchedRows(r *review) {
	for _, q := range r.queries {
		pointers := slices.DeleteFunc(r.equalColumns(q), func(p *pointer) bool { return !r.points(p) })
		for _, p := range pointers {
			leadsHere := func(other *pointer) bool { return other.to == p.from && other.from != p.to }
			if at := slices.IndexFunc(pointers, leadsHere); at >= 0 {
				p.after = pointers[at]
			}
		}
		for _, p := range pointers {
			if !r.isDeliberate(p) {
				checkMatches(r, p)
			}
		}
	}
	for _, n := range r.nodes {
		if p := r.lookupBy(n); p != nil && r.points(p) {
			checkMatches(r, p)
		}
	}
}

// lookupBy returns the pointer that a subquery follows to fetch one value for the outer row, or nil.
// It returns nil too if the query has a default for no match.
func (r *review) lookupBy(n node) *pointer {
	q := n.Query
	if n.Op != rel.Subquery || len(q.From) != 1 || q.IsGrouped() || q.Where == nil || q.Where.Op != rel.Equal ||
		n.clause.Has(func(e *rel.Expr) bool {
			return (e.IsCall("coalesce", "ifnull") || e.Op == rel.Is) && slices.Contains(e.Args, n.Expr)
		}) {
		return nil
	}
	for i, key := range q.Where.Args {
		if column := q.Where.Args[1-i]; key.Ref.Source == q.From[0] && slices.Contains(n.in.From, column.Ref.Source) {
			return &pointer{
				from: column.Ref.Source, to: q.From[0],
				columns: []*rel.Expr{column}, keys: []*rel.Expr{key}, conditions: []*rel.Expr{q.Where},
			}
		}
	}
	return nil
}

// isDeliberate reports whether the query filters the rows that are pointed at as it joins them,
// or deals with those that find none.
func (r *review) isDeliberate(p *pointer) bool {
	if p.from.Join == rel.FullJoin || p.to.Join == rel.FullJoin {
		return true
	}
	isOwn := func(e *rel.Expr) bool { return e.Ref.Source == p.to }
	isOther := func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref.Source != p.to }
	for _, condition := range p.to.On.Conjuncts() {
		if condition.Has(isOwn) && !condition.Has(isOther) {
			return true
		}
	}
	keepsAll := p.to.Join == rel.LeftJoin || p.from.Join == rel.RightJoin
	isUsed := func(n node) bool { return isOwn(n.Expr) && n.clause != p.to.On }
	if keepsAll && !slices.ContainsFunc(r.nodes, isUsed) {
		return true
	}
	return keepsAll && slices.ContainsFunc(r.nodes, func(n node) bool {
		if n.in != p.to.Owner || len(n.Args) == 0 || !isOwn(n.Args[0]) {
			return false
		}
		isKey := slices.ContainsFunc(p.keys, func(key *rel.Expr) bool { return key.Ref == n.Args[0].Ref })
		// The filters of a plan test for NULL as a part of "not equal".
		looksForNull := n.Op == rel.Is && n.Args[1].IsNull() &&
			(n.Text != "" || isKey || slices.Contains(n.in.Where.Conjuncts(), n.Expr))
		return looksForNull || n.IsCall("coalesce", "ifnull") || n.IsCall("count") && isKey && !n.Distinct
	})
}

func checkMatches(r *review, p *pointer) {
	whole := &rel.Query{}
	source := whole.Read(&rel.Source{Name: p.origins[0].Dataset.Name, Dataset: p.origins[0].Dataset})
	var stored []*rel.Expr
	for _, o := range p.origins {
		stored = append(stored, source.Column(placeOf(o)))
	}
	if lost, _, _ := r.share(whole, p.unmatchedIn(whole, stored)); lost == 0 {
		return
	}

	probe, columns, first := p.rows(0)
	// A value that the query asks of the key is one that it asks of the pointing column too.
	for _, condition := range ownConditions(p.to) {
		if !condition.Has(func(e *rel.Expr) bool { return e.Op == rel.Column && e.Ref != p.keys[0].Ref }) {
			probe.Where = rel.All(probe.Where, replaceColumns(condition, columns[0]))
		}
	}
	// Two series with one row for each date are set side by side, and neither points at the other.
	if !p.declared && p.ends[0].Column.Type == table.Date && r.most(probe, columns, countRows()) == 1 {
		return
	}
	unmatched, shown := p.unmatchedIn(probe, columns), columns[0]
	for _, column := range columns[1:] {
		shown = rel.New(rel.Concat, rel.New(rel.Concat, shown, text(", ")), column)
	}
	values := r.commonest(&rel.Query{From: probe.From, Where: rel.All(probe.Where, unmatched)}, shown, maxReplaced)
	lost, all, _ := r.share(probe, unmatched)
	examples, remedy, misspelt := r.explainUnmatched(p, values)
	// A join that nobody declared, to some rows of a table, picks rows on purpose,
	// unless a spelling is what keeps them out.
	if lost == 0 || !p.declared && !misspelt && len(ownConditions(p.to)) > 0 {
		return
	}
	r.unmatched[p.to] = true
	d := about(doubt.Unmatched, p.origins[0])
	d.Joined, d.Rows = p.ends[0].Dataset.Name, lost
	d.Fault = fault(d.Kind, d.Dataset, d.Column, d.Joined)
	effect := "they are left out"
	if p.to.Owner != p.from.Owner || p.to.Join == rel.LeftJoin && len(ownConditions(p.to)) == 0 {
		effect = "they get empty values from it"
	}
	var names []string
	for _, o := range p.origins {
		names = append(names, strconv.Quote(o.Column.Name))
	}
	whose := "of " + title(first)
	if first.Dataset != nil && all < first.Dataset.Rows {
		whose = "taken from " + title(first)
	}
	r.warnAbout(d, "%s %s match no row of %s, so %s. Their %s is %s.\n%s",
		someRows(lost, all), whose, d.Joined, effect, joinList(names, "and"), examples, remedy)
}

// Of the values that match nothing, a notice names maxUnmatched, and its remedy mends maxReplaced.
const maxUnmatched, maxReplaced = 3, 12

// explainUnmatched lists the values, each with the nearest key, and says what to do.
// It reports whether any is near a key.
func (r *review) explainUnmatched(p *pointer, values []table.Count) (examples, remedy string, misspelt bool) {
	from, end := p.origins[0], p.ends[0]
	var items, mends []string
	for _, v := range values {
		item := formatValue(v.Value)
		if meant := r.nearestKey(p, v.Value); meant != "" {
			item, mends = fmt.Sprintf("%s (near %s)", item, quote(meant)), append(mends, v.Value.String(), meant)
		}
		items = append(items, item)
	}
	if len(items) > maxUnmatched {
		items = append(items[:maxUnmatched], "another")
	}
	switch {
	case mends == nil:
		remedy = fmt.Sprintf("Add what is missing to %s, or correct those rows.", end.Dataset.Name)
	case r.isComputed(from):
		remedy = fmt.Sprintf("If that is meant, mend it in the value of %q in reckon.yaml.", from.Column.Name)
	default:
		remedy = "If that is meant, put " + valueSetting(from, replacing(sqlName(from.Column.Name), mends...))
	}
	return joinList(items, "or"), remedy, mends != nil
}

// nearestKey returns the key that a value may be a misspelling of, or "".
func (r *review) nearestKey(p *pointer, value table.Value) string {
	end := p.ends[0]
	if len(p.ends) > 1 || value.IsNumber() || end.Column.Type != table.String {
		return ""
	}
	switch near, _ := r.Facts.Near(r.ctx, end.Dataset, end.Column, value.String()); {
	case len(near.Spellings) > 0:
		return near.Spellings[0]
	case len(near.Close) == 1:
		return near.Close[0]
	case len(near.Close) > 1 && !strings.ContainsAny(value.String(), "123456789"): // every code is near some other
		return near.Close[0]
	default:
		return ""
	}
}

// replacing returns an expression that gives a column with some values swapped for others.
// They come in pairs, the old one first.
func replacing(column string, pairs ...string) string {
	var cases []string
	for pair := range slices.Chunk(pairs, 2) {
		cases = append(cases, fmt.Sprintf("WHEN %s THEN %s", compile.Text(pair[0]), compile.Text(pair[1])))
	}
	return fmt.Sprintf("CASE %s %s ELSE %[1]s END", column, strings.Join(cases, " "))
}

func (r *review) isComputed(o rel.Origin) bool {
	return r.Config != nil && r.Config.Table(o.Dataset.Name).Column(o.Column.Name).Value != ""
}
