package advice

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// likeBeyondASCII warns of values that LIKE misses because it ignores the case of A to Z only.
func likeBeyondASCII(r *review) {
	hasOtherCase := func(c rune) bool { return c >= utf8.RuneSelf && unicode.SimpleFold(c) != c }
	for _, n := range r.nodes {
		if !isLike(n.Expr) || n.Args[0].Has(isAggregateOrWindow) {
			continue
		}
		pattern := written(n.Args[1])
		if !strings.ContainsAny(pattern, "%_") || !strings.ContainsFunc(pattern, hasOtherCase) {
			continue // the rule misspellings checks patterns with no wildcard
		}
		asWritten, lowered := *n.Expr, *n.Expr
		asWritten.Negated, lowered.Negated = true, false
		lowered.Args = []*rel.Expr{rel.NewCall("lower", n.Args[0]), text(strings.ToLower(pattern))}
		lowered.Args = append(lowered.Args, n.Args[2:]...)
		missedRows := rowsWithout(n.in, n.Expr, &lowered, &asWritten)
		if missed := r.commonest(missedRows, n.Args[0], maxListed+1); missed != nil {
			r.warn("LIKE %s does not match %s, because it ignores the case of A to Z only.\nWrite lower(%s) LIKE %s.",
				quote(pattern), list(textsOf(missed), "or"), n.Args[0], quote(strings.ToLower(pattern)))
		}
	}
}

const (
	maxVariantSets = 20
	maxMemberName  = 60 // characters; longer values are prose
)

// variantsOf returns the sets of a column's values that differ only in case, accents or spaces.
func (r *review) variantsOf(o rel.Origin) [][]string {
	return remember(r, "variants", o.Column, func() [][]string {
		sets := slices.DeleteFunc(r.Facts.Variants(r.ctx, o.Column), func(set []string) bool {
			// In a code, such as a0B or the grade a, case is meant.
			length := utf8.RuneCountInString(set[0])
			isCode := length < 2 || strings.ContainsFunc(set[0], unicode.IsDigit) && !strings.Contains(set[0], " ")
			return isCode || length > maxMemberName
		})
		return sets[:min(len(sets), maxVariantSets)]
	})
}

// splitGroups warns of groups that differ only in case.
func splitGroups(r *review) {
	for _, q := range r.queries {
		for _, key := range q.GroupBy {
			checkVariants(r, q, key)
		}
	}
	for _, n := range r.nodes {
		if n.IsCall("count") && n.Distinct && len(n.Args) == 1 {
			checkVariants(r, n.in, n.Args[0])
		}
	}
}

func checkVariants(r *review, q *rel.Query, key *rel.Expr) {
	t := r.trace(key)
	if len(t.origins) != 1 || t.altered || t.anyCase || kindOf(t.origins[0]) != rel.Text {
		return
	}
	o := t.origins[0]
	sets := r.variantsOf(o)
	if sets == nil {
		return
	}
	all := slices.Concat(sets...)
	present := r.commonest(rowsOf(q, among(key, all)), key, len(all))
	for _, set := range sets {
		isOutside := func(c table.Count) bool { return !slices.Contains(set, c.Value.String()) }
		split := slices.DeleteFunc(slices.Clone(present), isOutside)
		if len(split) < 2 || !r.splitsAGroup(q, key, set) {
			continue
		}
		r.warnAbout(about(doubt.Spelling, o),
			"%q has values that differ only in case, accents or spaces, and they are counted apart: %s.\n"+
				"If they are one thing, %s", o.Column.Name, withCounts(split), r.howToMerge(o, split))
		return
	}
}

// howToMerge returns the end of a sentence on how to make some spellings in a column into one.
func (r *review) howToMerge(o rel.Origin, spellings []table.Count) string {
	tidy := func(c table.Count) string { return strings.ToLower(strings.TrimSpace(c.Value.String())) }
	byCase := !slices.ContainsFunc(spellings, func(c table.Count) bool { return tidy(c) != tidy(spellings[0]) })
	switch name := sqlName(o.Column.Name); {
	case r.written && byCase:
		return "use lower(trim(...)) in its place."
	case r.written:
		return "merge them with CASE."
	case r.isComputed(o):
		return "merge them in its value in reckon.yaml."
	case byCase:
		return "put " + valueSetting(o, "lower(trim("+name+"))")
	default:
		return "put " + valueSetting(o, replacing(name, spellings[1].Value.String(), spellings[0].Value.String()))
	}
}

// splitsAGroup reports whether two of the spellings meet in rows that the query's other keys do not tell apart.
func (r *review) splitsAGroup(q *rel.Query, key *rel.Expr, spellings []string) bool {
	others := slices.DeleteFunc(slices.Clone(q.GroupBy), func(other *rel.Expr) bool { return rel.Same(other, key) })
	return len(others) == 0 ||
		r.most(rowsOf(q, among(key, spellings)), others, countDistinct(rel.WithoutAliases(key))) > 1
}

func among(e *rel.Expr, texts []string) *rel.Expr {
	in := rel.New(rel.In, e)
	for _, value := range texts {
		in.Args = append(in.Args, text(value))
	}
	return in
}
