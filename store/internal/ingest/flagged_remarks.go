package ingest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reckon/store/internal/compile"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/infer"
	"reckon/store/internal/ingest/totals"
)

// maxNamesInFilter is the most rows that a remedy leaves out by name.
const maxNamesInFilter = 12

// flaggedTexts has what is said of each kind of flagged row. The text takes their number, and their lines and names.
var flaggedTexts = []struct {
	kind  totals.Kind
	doubt doubt.Kind // "" for a notice
	text  string
}{
	{totals.Total, "", "Left out %s with the total of other rows (%s), so that sums do not count them twice."},
	{totals.Derived, "", "Left out %s worked out from other rows, as an average or a profit is (%s)."},
	{totals.Balance, "", "Left out %s with the balance before or after other rows (%s)."},
	{totals.Note, "", "Left out %s of notes inside the table (%s)."},
	{totals.Title, "", "Left out %s with only the label of a group (%s)."},
	{totals.MaybeLabelled, doubt.Aggregate, "Kept %s labelled as a total (%s), " +
		"because the other rows do not add up to it. If it is one, sums count it too."},
	{totals.MaybeTotal, doubt.Aggregate, "Kept %s equal to the sum of other rows (%s). " +
		"If it is their total, sums count them twice."},
	{totals.MaybeDerived, doubt.Aggregate, "Kept %s that may be worked out from other rows, " +
		"as an average or a profit is (%s). Sums count it too."},
	{totals.MaybeBalance, doubt.Aggregate, "Kept %s that may be an opening or closing balance " +
		"and no transaction (%s). Sums count it too."},
	{totals.MaybeSummary, doubt.Aggregate, "Kept %s without the cells that name the others (%s). " +
		"If it is a total or a balance, sums count it too."},
	{totals.Heading, doubt.Layout, "Kept %s with only a heading (%s). " +
		"Counts include it, and sums run across the sections."},
	{totals.Fragment, doubt.Layout, "Kept %s with none of the dates or numbers that the others have (%s). " +
		"If it is a footer or goes on from the row above, counts are too high."},
}

// remarkOnFlagged tells what was left out or filled in, and raises a doubt on what stays.
func (p *part) remarkOnFlagged(found totals.Findings, dataset string) {
	byKind := map[totals.Kind][]totals.FlaggedRow{}
	linesByKind := map[totals.Kind]lines{}
	var kept []totals.FlaggedRow
	for _, row := range found.Rows {
		if _, slipped := slices.BinarySearch(p.found.leftOut, row.At); slipped {
			continue
		}
		where := linesByKind[row.Kind]
		where.add(row.Line)
		linesByKind[row.Kind] = where
		if !row.Kind.IsProved() || where.count <= maxLinesShown { // of rows that are left out, only the first are named
			byKind[row.Kind] = append(byKind[row.Kind], row)
		}
		if !row.Kind.IsProved() {
			kept = append(kept, row)
		}
	}
	for _, words := range flaggedTexts {
		rows, where := byKind[words.kind], linesByKind[words.kind]
		if len(rows) == 0 {
			continue
		}
		text := fmt.Sprintf(words.text, where.rows(), where.String()+p.quoteNames(rows))
		if words.doubt == "" {
			p.notice("%s", text)
			continue
		}
		d := doubt.Doubt{Kind: words.doubt, Rows: where.count, Fact: text}
		d.Remedy = "To leave it out, remove it from the file or filter it out."
		d.Filter = p.filterWithout(rows, kept)
		if d.Filter != "" {
			d.Remedy = fmt.Sprintf("To leave it out, put this in reckon.yaml: tables: {%s: {where: %s}}",
				yamlKey(dataset), strconv.Quote(d.Filter))
		}
		p.raise(d)
	}
	for _, g := range found.Groupings {
		if f := p.field(g.Place); g.Fills != nil && !f.Hide {
			p.notice("Column %q names each group only at its top. "+
				"The rows that each group's total covers were given its label.", f.name)
		}
	}
}

// unfilledLabels returns the doubt on a column that seems to name each group of rows only once, or none.
func (c *column) unfilledLabels() []doubt.Doubt {
	var blanks int64
	for p, place := range c.places {
		if slices.Contains(p.unfilled, place) {
			blanks += p.found.rows - p.found.tallies[place].Filled()
		}
	}
	if blanks == 0 {
		return nil
	}
	return []doubt.Doubt{{
		Kind: doubt.Missing, Rows: blanks,
		Fact: fmt.Sprintf("Column %q seems to name each group only on its first row. It is NULL in %s, "+
			"which a filter or a grouping on it misses.", c.name, infer.Count(blanks, "row")),
		Remedy: "If so, repeat the label on every row of the file.",
	}}
}

// quoteNames quotes the names of the first few rows, unless they could be hidden values.
func (p *part) quoteNames(rows []totals.FlaggedRow) string {
	var names []string
	for _, row := range rows[:min(len(rows), maxLinesShown)] {
		if row.Name >= 0 && !p.hides && !slices.Contains(names, infer.Quote(row.Cells[row.Name])) {
			names = append(names, infer.Quote(row.Cells[row.Name]))
		}
	}
	if names == nil {
		return ""
	}
	return ": " + strings.Join(names, ", ")
}

// filterWithout returns a condition that leaves out some of the rows in doubt and no row of data,
// or "" if it finds none.
func (p *part) filterWithout(rows, inDoubt []totals.FlaggedRow) string {
	if condition := p.filterByNames(rows); condition != "" {
		return condition
	}
	for _, place := range p.used(&p.found) {
		isFilled := func(row totals.FlaggedRow) bool { return len(row.Cell(place)) > 0 }
		blanks := p.found.rows - p.found.tallies[place].Filled()
		for _, row := range inDoubt {
			if !isFilled(row) {
				blanks--
			}
		}
		if blanks == 0 && !p.field(place).Hide && !slices.ContainsFunc(rows, isFilled) {
			return sqlName(p.field(place).name) + " IS NOT NULL"
		}
	}
	return ""
}

func (p *part) filterByNames(rows []totals.FlaggedRow) string {
	place := rows[0].Name
	if place < 0 || p.hides || !p.isText(place) {
		return ""
	}
	var names []string
	for _, row := range rows {
		if row.Name != place || row.Namesake {
			return ""
		}
		text := string(infer.Compose(row.Cells[place]))
		if name := compile.Text(text); !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > maxNamesInFilter || len(text) > 80 || strings.ContainsFunc(text, unicode.IsControl) {
			return ""
		}
	}
	column := sqlName(p.field(place).name)
	if len(names) == 1 {
		return column + " IS NOT " + names[0]
	}
	return fmt.Sprintf("coalesce(%s, '') NOT IN (%s)", column, strings.Join(names, ", "))
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	// reserved are the words that have a meaning in YAML or in an expression.
	reserved = strings.Fields("and or not in between is null true false distinct case when then else end")
)

func isPlain(name string) bool {
	return plainName.MatchString(name) && !slices.Contains(reserved, strings.ToLower(name))
}

func sqlName(name string) string {
	if isPlain(name) {
		return name
	}
	return compile.Name(name)
}

func yamlKey(name string) string {
	if isPlain(name) {
		return name
	}
	return strconv.Quote(name)
}
