package advice

import (
	"context"
	"slices"
	"strings"
)

// maxListed is how many stored values one notice names.
const maxListed = 5

// A lookup is a fixed text that a text column is tested to equal.
type lookup struct {
	subject value
	written string
	clause  int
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

func (l lookup) matches(text string) bool { return l.key(text) == l.key(l.written) }

// lookUp notes that subject is tested to equal the literal w.
func (r *analysis) lookUp(subject *expr, w value) {
	v, written := subject.value, w.literal.name
	wrongCase := v.cased == "lower" && written != strings.ToLower(written) || v.cased == "upper" && written != strings.ToUpper(written)
	if wrongCase && w.kind == text && !w.anyCase {
		r.warn("%s is all in %s case, so it never equals %s. Write %[2]s(%[3]s).", subject, v.cased, quote(written))
		return
	}
	v.anyCase, v.trimmed = v.anyCase || w.anyCase, v.trimmed || w.trimmed
	l := lookup{subject: v, written: written, clause: r.clause}
	notText := func(o origin) bool { return o.kind() != text }
	if len(v.origins) > 0 && !v.altered && written != "" && !slices.ContainsFunc(v.origins, notText) && !slices.ContainsFunc(v.extras, l.matches) {
		r.lookups = append(r.lookups, l)
	}
}

// checkSpellings warns of compared values that miss what is stored. A spelling that
// the same clause also names, as in IN ('Paid', 'PAID'), is not missed. Beside a value
// that is stored, it is enough that the query names the other spelling anywhere.
func (r *analysis) checkSpellings(ctx context.Context) {
	type mention struct {
		origin origin
		clause int
		text   string
	}
	const anywhere = -1
	named, asked := map[mention]bool{}, map[mention]Near{}
	for _, l := range r.lookups {
		named[mention{l.subject.origins[0], l.clause, l.key(l.written)}] = true
		named[mention{l.subject.origins[0], anywhere, l.key(l.written)}] = true
	}
	for _, l := range r.lookups {
		var all Near
		for _, o := range l.subject.origins {
			question := mention{origin: o, text: l.written}
			near, known := asked[question]
			if !known {
				if r.Facts == nil || len(asked) == maxLooks || ctx.Err() != nil {
					return
				}
				if near, known = r.Facts.Near(ctx, o.dataset, o.column.Name, l.written); !known {
					near = Near{Stored: true} // which gives no notice
				}
				asked[question] = near
			}
			all.Stored = all.Stored || near.Stored || slices.ContainsFunc(near.Spellings, l.matches)
			all.Spellings, all.Close = append(all.Spellings, near.Spellings...), append(all.Close, near.Close...)
		}
		o := l.subject.origins[0]
		if all.Stored {
			l.clause = anywhere
		}
		r.warnSpelling(o.column.Name, l.written, all, func(stored string) bool { return named[mention{o, l.clause, l.key(stored)}] })
	}
}

// warnSpelling speaks of values and not of SQL, since the reader may have written a filter.
func (r *analysis) warnSpelling(column, written string, near Near, named func(string) bool) {
	missed := slices.DeleteFunc(slices.Clone(near.Spellings), named)
	switch {
	case len(missed) > 0 && near.Stored:
		r.warn(`The column %q also holds %s, which %s does not match. If they mean the same, list every spelling with "in".`, column, list(missed, "and"), quote(written))
	case len(missed) > 0 && len(missed) == len(near.Spellings):
		r.warn("The column %q never holds %s, but it holds %s. Case, accents and spaces count, so use the stored spelling.", column, quote(written), list(missed, "and"))
	case !near.Stored && len(near.Spellings) == 0 && len(near.Close) > 0 && !named(near.Close[0]):
		r.warn("The column %q never holds %s. Did you mean %s?", column, quote(written), list(near.Close, "or"))
	}
}

// list spells the first few distinct values as part of a sentence.
func list(values []string, conjunction string) string {
	var quoted []string
	for _, v := range values {
		if len(quoted) == maxListed {
			quoted = append(quoted, "others")
			break
		}
		if !slices.Contains(quoted, quote(v)) {
			quoted = append(quoted, quote(v))
		}
	}
	last := len(quoted) - 1
	if last == 0 {
		return quoted[0]
	}
	return strings.Join(quoted[:last], ", ") + " " + conjunction + " " + quoted[last]
}
