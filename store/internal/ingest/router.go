package ingest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// A router assigns the tables in a stack's files to its datasets, by their headers.
// The first dataset is the stack's own. The others are for files that hold several tables.
type router struct {
	settings func(Place) Settings
	datasets []Settings
	byHeader map[string]int
}

func newRouter(settings func(Place) Settings) *router {
	return &router{settings: settings, datasets: []Settings{settings(Place{})}, byHeader: map[string]int{}}
}

// headerKey returns a text that is the same for tables with the same columns, in any order.
func (p *part) headerKey() string {
	var keys []string
	for _, name := range p.layout.Names {
		keys = append(keys, key(name))
	}
	slices.Sort(keys)
	return strings.Trim(strings.Join(keys, "\x00"), "\x00")
}

// route returns the dataset of each table of one sheet. A table with a known header goes to the dataset that had it.
// One with a new header begins another dataset, unless the stack's own would then get nothing from the sheet.
func (r *router) route(tables []*part) []Settings {
	isOwn := func(p *part) bool {
		at, known := r.byHeader[p.headerKey()]
		return known && at == 0
	}
	var routes []Settings
	for i, p := range tables {
		at, known := r.byHeader[p.headerKey()]
		if !known && (i > 0 || slices.ContainsFunc(tables, isOwn)) {
			at = len(r.datasets)
			place := Place{First: r.datasets[0].Dataset, Other: cmp.Or(p.tableName, strconv.Itoa(at+1))}
			r.datasets = append(r.datasets, r.settings(place))
		}
		r.byHeader[p.headerKey()] = at
		routes = append(routes, r.datasets[at])
	}
	return routes
}

// stillRoutes reports whether each part of an earlier survey would go to the dataset that it was read for.
func (r *router) stillRoutes(survey *Survey) bool {
	for parts := survey.parts; len(parts) > 0; {
		end := slices.IndexFunc(parts, func(p *part) bool { return p.index != parts[0].index })
		if end < 0 {
			end = len(parts)
		}
		isUnchanged := func(s Settings, p *part) bool { return s.Dataset == p.dataset }
		if !slices.EqualFunc(r.route(parts[:end]), parts[:end], isUnchanged) {
			return false
		}
		parts = parts[end:]
	}
	return true
}

// survey surveys the tables of a file's sheets, each with the settings of its dataset.
func (r *router) survey(ctx context.Context, sheets []*part) ([]*part, error) {
	own := r.datasets[0]
	own.inStack = true
	var parts []*part
	for _, sheet := range sheets {
		unread := *sheet
		tables, err := sheet.divide(ctx, own)
		if err != nil {
			return nil, err
		}
		if own.hides() {
			tables = withoutOthers(tables)
		}
		for i, s := range r.route(tables) {
			p := tables[i]
			if p == sheet && s.Dataset != own.Dataset {
				p.forget(0)
				p = &unread
				p.size, p.headerEntry, p.signs = 0, own.Dataset, sheet.signs
				p.remarkOnSigns()
				err = p.setHeader(own)
			}
			if err == nil && p != sheet {
				err = p.survey(ctx, s)
			}
			if err != nil {
				return nil, err
			}
			p.dataset = s.Dataset
			parts = append(parts, p)
		}
	}
	return parts, nil
}
