package kpi

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// This file finds the columns that all the datasets of a question share: those that each of them reaches through joins.

// splitBy resolves the by columns for each source. taken are the names of the result's other columns.
func (all sources) splitBy(names, taken []string) error {
	own := make([][]string, len(all))
	var seen []plan.Field
	for _, name := range names {
		fields, err := all.shared(name)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(seen, fields[0].Equal) {
			continue
		}
		seen = append(seen, fields[0])
		for i, src := range all {
			own[i] = append(own[i], src.nameOf(fields[i], name))
		}
	}
	for i, src := range all {
		var err error
		src.by, err = src.Columns(own[i], taken)
		if err != nil {
			return err
		}
		if len(src.by) != len(all[0].by) {
			return fmt.Errorf("Two of the by columns are one and the same in %s. Leave one out.", src.Dataset.Name)
		}
	}
	return nil
}

// filterBy resolves the filters for each source.
func (all sources) filterBy(filters []plan.Filter) error {
	for _, filter := range filters {
		fields, err := all.shared(filter.Column)
		if err != nil {
			return err
		}
		for i, src := range all {
			own := filter
			own.Column = src.nameOf(fields[i], filter.Column)
			condition, err := src.Where([]plan.Filter{own})
			if err != nil {
				return err
			}
			src.filters = append(src.filters, condition...)
		}
	}
	return nil
}

// shared returns the field that a name stands for in each source.
// A dataset that does not know the name goes by one that does.
func (all sources) shared(name string) ([]plan.Field, error) {
	var model *source
	var meant plan.Field
	for _, src := range slices.Backward(all) {
		if f, err := src.Field(name); err == nil {
			model, meant = src, f
		}
	}
	if model == nil {
		_, err := all[0].Field(name)
		return nil, err
	}
	var fields []plan.Field
	for _, src := range all {
		f, err := src.Field(name)
		found := err == nil && src.origin(f) == model.origin(meant)
		if err != nil {
			f, found = src.along(model.Dataset, meant)
		}
		if err != nil && !found {
			f, found = src.reach(model.origin(meant))
		}
		if !found {
			return nil, fmt.Errorf("%s and %s do not share %q, so KPIs of both cannot be split or filtered by it. "+
				"They share only the columns that each reaches through joins, in just one shortest way. "+
				"Use period, from, to and grain for dates.", model.Dataset.Name, src.Dataset.Name, name)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// origin returns the column that a field's values come from: the key that it
// points at if it is a joining column, or else itself.
func (src *source) origin(f plan.Field) *table.Column {
	d, column := endOf(src.Dataset, f), f.Column
	for range src.Datasets { // joins may form a circle
		paths := plan.Scope{Datasets: src.Datasets, Dataset: d}.Paths()
		at := slices.IndexFunc(paths, func(p plan.Path) bool { return len(p) == 1 && p[0].From == column })
		if at < 0 {
			break
		}
		d, column = paths[at][0].To, paths[at][0].Key
	}
	return column
}

// along returns another dataset's field by the very same joins: the rest of its path if that leads through
// the source's dataset, or else all of it, after the one shortest path to that other dataset.
func (src *source) along(other *table.Dataset, f plan.Field) (plan.Field, bool) {
	if at := slices.IndexFunc(f.Via, func(hop plan.Hop) bool { return hop.To == src.Dataset }); at >= 0 {
		return plan.Field{Via: f.Via[at+1:], Column: f.Column}, true
	}
	paths := shortest(src.Scope, func(last plan.Hop) bool { return last.To == other })
	if len(paths) != 1 {
		return plan.Field{}, false
	}
	return plan.Field{Via: slices.Concat(paths[0], f.Via), Column: f.Column}, true
}

// reach returns the nearest of the source's fields that has this origin. It reports false unless there is just one.
func (src *source) reach(origin *table.Column) (plan.Field, bool) {
	var found []plan.Field
	for _, f := range src.fields() {
		if len(found) > 0 && len(f.Via) > len(found[0].Via) {
			break
		}
		if f.Column.Type == origin.Type && src.origin(f) == origin {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		return plan.Field{}, false
	}
	return found[0], true
}

// fields returns the dataset's columns and then the joined ones, the nearest first.
// It leaves out the key of each join, which has the values of the joining column.
func (src *source) fields() (fields []plan.Field) {
	for _, path := range append([]plan.Path{nil}, src.Paths()...) {
		d := endOf(src.Dataset, plan.Field{Via: path})
		for i := range d.Columns {
			if len(path) == 0 || path[len(path)-1].Key != &d.Columns[i] {
				fields = append(fields, plan.Field{Via: path, Column: &d.Columns[i]})
			}
		}
	}
	return fields
}

// nameOf returns a name by which the source knows a field: the preferred one if that will do.
func (src *source) nameOf(f plan.Field, preferred string) string {
	for _, name := range []string{preferred, endOf(src.Dataset, f).Name + "." + f.Column.Name} {
		if named, err := src.Field(name); err == nil && named.Equal(f) {
			return name
		}
	}
	return written(f)
}

// maxSplits bounds the text columns that are tried as splits of one KPI.
const maxSplits = 100

// Splits returns the text columns that a KPI can be split by, as by takes them. Its own dataset's come first.
func Splits(ctx context.Context, s *store.Snapshot, name string) ([]string, error) {
	d, err := lookUp(ctx, s, name)
	if err != nil || d.SQL != "" {
		return nil, err
	}
	return d.splits(ctx, s), nil
}

func (d *definition) splits(ctx context.Context, s *store.Snapshot) (names []string) {
	all := newSources(s, d.measures)
	time, _ := all[0].timeField()
	texts := slices.DeleteFunc(all[0].fields(), func(f plan.Field) bool {
		isTime := time != nil && f.Via.Equal(time.Via) && strings.EqualFold(f.Column.Name, time.Column.Name)
		return f.Column.Type != table.String || isTime
	})
	for _, f := range texts[:min(len(texts), maxSplits)] {
		name := all[0].nameOf(f, f.Column.Name)
		err := all.splitBy([]string{name}, nil)
		if err == nil && d.target != nil {
			_, err = d.target.keys(all[d.target.source].by)
		}
		if err == nil && !all[0].Dataset.Remote {
			err = s.CheckJoins(ctx, plan.Plan{Keys: all[0].by})
		}
		if err == nil {
			names = append(names, name)
		}
	}
	return names
}
