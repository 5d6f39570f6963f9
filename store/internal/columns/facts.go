package columns

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/store/internal/advice"
	"reckon/store/internal/spelling"
	"reckon/store/plan"
	"reckon/store/table"
)

// The most distinct values among which a short form is looked for. Among many
// codes one fits by chance: Nevada starts with NE, which is Nebraska.
const (
	maxLongForms  = 300
	maxShortForms = 20
)

// Near implements advice.Facts.
func (e *Engine) Near(ctx context.Context, d *table.Dataset, column, value string) (near advice.Near, ok bool) {
	c, err := d.Column(column)
	if err != nil {
		return near, false
	}
	s, err := e.spellings(ctx, c)
	if err != nil {
		return near, false
	}
	sought := spelling.Plain(value)
	for i, plain := range s.plain {
		if plain != sought {
			continue
		}
		if stored := s.values[i].String(); stored == value {
			near.Stored = true
		} else {
			near.Spellings = append(near.Spellings, stored)
		}
	}
	if near.Stored || len(near.Spellings) > 0 || len(s.plain) > maxGuessed {
		return near, true
	}
	var hits []Hit
	for i, plain := range s.plain {
		if rank, ok := Meant(sought, plain, len(s.plain)); ok {
			hits = append(hits, Hit{table.Match{Value: s.values[i], Rows: s.rows[i]}, rank})
		}
	}
	for _, hit := range Best(hits, 3) {
		near.Close = append(near.Close, hit.Value.String())
	}
	return near, true
}

// Meant reports whether a text that is not among a column's distinct values may stand for
// the stored one, both being plain. A lower rank is a likelier one.
func Meant(typed, stored string, distinct int) (rank int, ok bool) {
	if slips, ok := spelling.Slips(typed, stored); ok {
		return slips, true
	}
	if digits := strings.TrimLeft(typed, "0"); digits != "" && digits == strings.TrimLeft(stored, "0") {
		return 0, true
	}
	return 3, distinct <= maxLongForms && shortens(typed, stored) || distinct <= maxShortForms && shortens(stored, typed)
}

// shortens reports whether short is the start or the initials of long. Digits are taken to be meant.
func shortens(short, long string) bool {
	short = strings.ReplaceAll(short, ".", "")
	if utf8.RuneCountInString(short) < 2 || strings.ContainsFunc(long, unicode.IsDigit) {
		return false
	}
	var initials []rune
	for word := range strings.FieldsSeq(long) {
		if first, _ := utf8.DecodeRuneInString(word); word != "of" && word != "and" {
			initials = append(initials, first)
		}
	}
	return strings.HasPrefix(long, short) || short == string(initials) || short == "usa" && long == "united states"
}

// Unique implements advice.Facts.
func (e *Engine) Unique(ctx context.Context, d *table.Dataset, columns []string) (unique, ok bool) {
	keys, ok := fields(d, columns)
	if !ok || len(keys) == 0 {
		return false, false
	}
	p := plan.Plan{Dataset: d}
	for _, key := range keys {
		p.Where = append(p.Where, plan.IsNull{Of: key, Not: true})
	}
	answer, err := cached(ctx, e, nameOf("unique", keys...), func() (verdict, error) {
		return e.atMostOne(ctx, p, keys, plan.Aggregate{Func: plan.Count})
	})
	return bool(answer), err == nil
}

// Determines implements advice.Facts.
func (e *Engine) Determines(ctx context.Context, d *table.Dataset, keys []string, equal map[string]string, column string) (determines, ok bool) {
	all, ok := fields(d, slices.Concat([]string{column}, keys))
	if !ok {
		return false, false
	}
	p := plan.Plan{Dataset: d}
	for name, text := range equal {
		c, err := d.Column(name)
		if err != nil {
			return false, false
		}
		literal, err := plan.Typed(table.Text(text), c.Type)
		if err != nil {
			return false, false
		}
		p.Where = append(p.Where, plan.In{Of: plan.Field{Column: c}, Values: []plan.Literal{literal}})
	}
	answer, err := e.atMostOne(ctx, p, all[1:], plan.Aggregate{Func: plan.CountDistinct, Of: all[0]})
	return bool(answer), err == nil
}

// atMostOne reports whether the count is at most 1 in every group of p's rows.
func (e *Engine) atMostOne(ctx context.Context, p plan.Plan, keys []plan.Expr, count plan.Aggregate) (verdict, error) {
	for _, key := range keys {
		p.Keys = append(p.Keys, plan.Output{Expr: key})
	}
	p.Measures, p.Sort, p.Limit = []plan.Output{{Expr: count}}, []plan.Order{{Output: len(keys), Descending: true}}, 1
	most, err := e.Run(ctx, p)
	return err == nil && (len(most.Rows) == 0 || most.Rows[0][len(keys)].Int() <= 1), err
}

type verdict bool

func (verdict) bytes() int64 { return 1 }

// Extent implements advice.Facts.
func (e *Engine) Extent(ctx context.Context, d *table.Dataset, column string) (advice.Extent, bool) {
	c, err := d.Column(column)
	if err != nil {
		return advice.Extent{}, false
	}
	f := plan.Field{Column: c}
	answer, err := cached(ctx, e, nameOf("extent", f), func() (extent, error) {
		p := plan.Plan{Dataset: d, Limit: 1}
		for _, function := range []plan.Function{plan.Count, plan.Min, plan.Max} {
			if function == plan.Count || c.Type == table.Number {
				p.Measures = append(p.Measures, plan.Output{Expr: plan.Aggregate{Func: function, Of: f}})
			}
		}
		result, err := e.Run(ctx, p)
		if err != nil {
			return extent{}, err
		}
		row := slices.Concat(result.Rows[0], make([]table.Value, 2)) // NULL for a range that was not asked for
		return extent{HasNull: row[0].Int() < d.Rows, Min: row[1], Max: row[2]}, nil
	})
	return advice.Extent(answer), err == nil
}

type extent advice.Extent

func (extent) bytes() int64 { return 80 }

func fields(d *table.Dataset, names []string) (list []plan.Expr, ok bool) {
	for _, name := range names {
		c, err := d.Column(name)
		if err != nil {
			return nil, false
		}
		list = append(list, plan.Field{Column: c})
	}
	return list, true
}
