package advice

import (
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/internal/rel"
	"reckon/store/internal/spelling"
	"reckon/store/table"
)

// A lookup is a fixed text that a text column is tested to equal.
type lookup struct {
	subject trace
	text    string
	clause  *rel.Expr
}

// key returns text as the comparison sees it.
func (l lookup) key(text string) string {
	if l.subject.anyCase {
		text = strings.ToLower(strings.ToUpper(text))
	}
	if l.subject.trimmed {
		text = strings.TrimSpace(text)
	}
	return text
}

func (l lookup) matches(text string) bool { return l.key(text) == l.key(l.text) }

// misspellings warns of compared values that miss what is stored. A spelling that
// the same clause also names, as in IN ('Paid', 'PAID'), is not missed. Beside a value
// that is stored, it is enough that the query names the other spelling anywhere.
func misspellings(r *review) {
	type mention struct {
		origin rel.Origin
		clause *rel.Expr // nil for anywhere
		text   string
	}
	lookups := lookupsIn(r)
	named, asked := map[mention]bool{}, map[mention]spelling.Near{}
	for _, l := range lookups {
		named[mention{l.subject.origins[0], l.clause, l.key(l.text)}] = true
		named[mention{l.subject.origins[0], nil, l.key(l.text)}] = true
	}
	absent := map[mention][]string{} // the common values, for each text that is absent with nothing near
	for _, l := range lookups {
		var all spelling.Near
		for _, o := range l.subject.origins {
			question := mention{origin: o, text: l.text}
			near, known := asked[question]
			if !known {
				if !r.mayAsk() {
					return
				}
				near, known = r.Facts.Near(r.ctx, o.Dataset, o.Column, l.text)
				if !known {
					near = spelling.Near{Stored: true} // which gives no notice
				}
				asked[question] = near
			}
			all.Stored = all.Stored || near.Stored || slices.ContainsFunc(near.Spellings, l.matches)
			all.Spellings, all.Close = append(all.Spellings, near.Spellings...), append(all.Close, near.Close...)
			all.Common = append(all.Common, near.Common...)
		}
		o := l.subject.origins[0]
		if !all.Stored && len(all.Spellings)+len(all.Close) == 0 {
			absent[mention{origin: o, text: l.text}] = all.Common
		}
		if all.Stored {
			l.clause = nil
		}
		warnSpelling(r, o, l.text, all, func(stored string) bool { return named[mention{o, l.clause, l.key(stored)}] })
	}
	if len(absent) == 0 || r.defining != nil {
		return
	}
	for _, test := range r.selections() {
		origins := r.trace(test.Args[0]).origins
		isStored := func(value *rel.Expr) bool {
			_, isAbsent := absent[mention{origin: origins[0], text: written(value)}]
			return !isAbsent
		}
		if len(origins) > 0 && !slices.ContainsFunc(test.Args[1:], isStored) {
			text := written(test.Args[1])
			warnAbsent(r, origins[0], text, absent[mention{origin: origins[0], text: text}])
		}
	}
}

// selections returns the tests for given values that rows must pass to count: in a WHERE, a FILTER or an aggregate.
// Each is rewritten as an IN. Negated tests are not among them.
// Leaving out a value that is not there does no harm.
func (r *review) selections() (tests []*rel.Expr) {
	for _, q := range r.queries {
		conditions := q.Conditions()
		for _, call := range q.Aggregates() {
			conditions = append(conditions, call.Filter.Conjuncts()...)
			for _, arg := range call.Args {
				branches, _ := arg.Branches()
				if arg.Op == rel.Switch {
					branches = []*rel.Expr{rel.New(rel.In, branches...)}
				}
				conditions = append(append(conditions, arg.Conjuncts()...), rel.All(branches...).Conjuncts()...)
			}
		}
		for _, c := range conditions {
			switch {
			case c.Op != rel.Equal && c.Op != rel.In && c.Op != rel.Is || c.Negated || len(c.Args) < 2:
			case isConstant(c.Args[0]):
				tests = append(tests, rel.New(rel.In, c.Args[1], c.Args[0]))
			default:
				tests = append(tests, rel.New(rel.In, c.Args...))
			}
		}
	}
	return tests
}

// lookupsIn finds the lookups, and on the way warns of a text that can never equal one in lower or upper case.
func lookupsIn(r *review) (lookups []lookup) {
	add := func(subject, other, clause *rel.Expr, anyCase bool) {
		t, constant, text := r.trace(subject), r.trace(other), written(other)
		anyCase = anyCase || constant.anyCase
		wrongCase := t.cased == "lower" && text != strings.ToLower(text) ||
			t.cased == "upper" && text != strings.ToUpper(text)
		if wrongCase && other.Type.Kind == rel.Text && !anyCase {
			r.warn("%s is all in %s case, so it never equals %s.\nWrite %[2]s(%[3]s).", subject, t.cased, quote(text))
			return
		}
		t.anyCase, t.trimmed = t.anyCase || anyCase, t.trimmed || constant.trimmed
		l := lookup{t, text, clause}
		notText := func(o rel.Origin) bool { return kindOf(o) != rel.Text }
		isStoredText := len(t.origins) > 0 && !t.altered && !slices.ContainsFunc(t.origins, notText)
		if isStoredText && text != "" && !slices.ContainsFunc(t.extras, l.matches) {
			lookups = append(lookups, l)
		}
	}
	for _, c := range r.comparisons {
		if c.op.IsEquality() && isConstant(c.other) && !isConstant(c.subject) {
			add(c.subject, c.other, c.clause, false)
		}
	}
	for _, n := range r.nodes {
		if isLike(n.Expr) && !strings.ContainsAny(written(n.Args[1]), "%_") {
			add(n.Args[0], n.Args[1], n.clause, r.sqlite())
		}
	}
	return lookups
}

// warnSpelling speaks of values and not of SQL, since the reader may have written a filter.
func warnSpelling(r *review, o rel.Origin, text string, near spelling.Near, named func(string) bool) {
	subject, column := about(doubt.Spelling, o), o.Column.Name
	subject.Fault += text
	missed := slices.DeleteFunc(slices.Clone(near.Spellings), named)
	switch {
	case len(missed) > 0 && near.Stored:
		r.warnAbout(subject, "The column %q also holds %s, which %s does not match.\n"+
			`If they mean the same, list every spelling with "in".`, column, list(missed, "and"), quote(text))
	case len(missed) > 0 && len(missed) == len(near.Spellings):
		r.warnAbout(subject, "The column %q never holds %s, but it holds %s.\n"+
			"Case, accents and spaces count, so use the stored spelling.", column, quote(text), list(missed, "and"))
	case !near.Stored && len(near.Spellings) == 0 && len(near.Close) > 0 && !named(near.Close[0]):
		r.warnAbout(subject, "The column %q never holds %s.\nDid you mean %s?",
			column, quote(text), list(near.Close, "or"))
	}
}

// warnAbsent names what a column holds in place of a value, or the column that holds that value.
func warnAbsent(r *review, o rel.Origin, text string, common []string) {
	subject := about(doubt.Spelling, o)
	for i := range o.Dataset.Columns {
		other := &o.Dataset.Columns[i]
		if other == o.Column || other.Type != table.String || o.Dataset.Remote || !r.mayAsk() {
			continue
		}
		if near, _ := r.Facts.Near(r.ctx, o.Dataset, other, text); near.Stored {
			r.warnAbout(subject, "The column %q never holds %s, but the column %q does.\nUse that column.",
				o.Column.Name, quote(text), other.Name)
			return
		}
	}
	if len(common) > 0 {
		r.warnAbout(subject, "The column %q never holds %s. It holds %s.\nUse a stored value.",
			o.Column.Name, quote(text), list(common, "and"))
	}
}
