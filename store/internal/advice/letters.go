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
		if !isLike(n.Expr) || n.Args[0].Has(isOfGroups) {
			continue
		}
		pattern := written(n.Args[1])
		if !strings.ContainsAny(pattern, "%_") || !strings.ContainsFunc(pattern, hasOtherCase) {
			continue // misspellings has the whole values
		}
		asWritten, lowered := *n.Expr, *n.Expr
		asWritten.Negated, lowered.Negated = true, false
		lowered.Args = append([]*rel.Expr{rel.NewCall("lower", n.Args[0]), text(strings.ToLower(pattern))}, n.Args[2:]...)
		if missed := r.commonest(rowsWithout(n.in, n.Expr, &lowered, &asWritten), n.Args[0], maxListed+1); missed != nil {
			r.warn("LIKE %s does not match %s, because it ignores the case of A to Z only.\nWrite lower(%s) LIKE %s.",
				quote(pattern), list(textsOf(missed), "or"), n.Args[0], quote(strings.ToLower(pattern)))
		}
	}
}

// variants are the sets of a column's values that differ only in case, accents or spaces.
type variants [][]string

const (
	maxVariantSets = 20
	maxMemberName  = 60 // characters; longer values are prose
)

func (r *review) variantsOf(o rel.Origin) variants {
	return remember(r, o.Column, func() variants {
		sets := slices.DeleteFunc(r.Facts.Variants(r.ctx, o.Column), func(set []string) bool {
			// In a code, such as a0B or the grade a, case is meant.
			length := utf8.RuneCountInString(set[0])
			return length > maxMemberName || length < 2 || strings.ContainsFunc(set[0], unicode.IsDigit) && !strings.Contains(set[0], " ")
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
		split := slices.DeleteFunc(slices.Clone(present), func(c table.Count) bool { return !slices.Contains(set, c.Value.String()) })
		if len(split) < 2 || !r.splitsAGroup(q, key, set) {
			continue
		}
		remedy, key := "If they are one thing, merge them with CASE.", func(c table.Count) string { return strings.ToLower(strings.TrimSpace(c.Value.String())) }
		byCase := !slices.ContainsFunc(split, func(c table.Count) bool { return key(c) != key(split[0]) })
		switch name := sqlName(o.Column.Name); {
		case r.written && byCase:
			remedy = "If they are one thing, use lower(trim(...)) in its place."
		case r.written:
		case r.isComputed(o):
			remedy = "If they are one thing, merge them in its value in reckon.yaml."
		case byCase:
			remedy = "If they are one thing, put " + valueSetting(o, "lower(trim("+name+"))")
		default:
			remedy = "If they are one thing, put " + valueSetting(o, replacing(name, split[1].Value.String(), split[0].Value.String()))
		}
		r.warnAbout(about(doubt.Spelling, o), "%q has values that differ only in case, accents or spaces, and they are counted apart: %s.\n%s",
			o.Column.Name, withCounts(split), remedy)
		return
	}
}

// splitsAGroup reports whether two of the spellings meet in rows that the query's other keys do not tell apart.
func (r *review) splitsAGroup(q *rel.Query, key *rel.Expr, spellings []string) bool {
	others := slices.DeleteFunc(slices.Clone(q.GroupBy), func(other *rel.Expr) bool { return rel.Same(other, key) })
	return len(others) == 0 || r.most(rowsOf(q, among(key, spellings)), others, countDistinct(rel.WithoutAliases(key))) > 1
}

func among(e *rel.Expr, texts []string) *rel.Expr {
	in := rel.New(rel.In, e)
	for _, value := range texts {
		in.Args = append(in.Args, text(value))
	}
	return in
}
