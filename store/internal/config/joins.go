package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"reckon/store/table"
)

// Joins returns the joins that a dataset may have, without checking them: first those that reckon.yaml
// declares, and then those that came with the dataset and lead from other columns.
func (c *Config) Joins(d *table.Dataset) []table.Join {
	joins := joinsOf(c.Table(d.Name))
	for _, own := range d.Joins {
		if !slices.ContainsFunc(joins, func(j table.Join) bool { return strings.EqualFold(j.Column, own.Column) }) {
			joins = append(joins, own)
		}
	}
	return joins
}

func joinsOf(t Table) []table.Join {
	var joins []table.Join
	for _, column := range slices.Sorted(maps.Keys(t.Joins)) {
		dataset, key, _ := strings.Cut(t.Joins[column], ".")
		joins = append(joins, table.Join{Column: column, Dataset: dataset, Key: key})
	}
	return joins
}

// WithBuiltInJoins appends the named dataset's built-in joins to joins,
// except for those to a dataset that joins already lead to.
func WithBuiltInJoins(dataset string, joins []table.Join) []table.Join {
	for _, join := range joinsOf(builtIn().Table(dataset)) {
		if !slices.ContainsFunc(joins, func(j table.Join) bool { return strings.EqualFold(j.Dataset, join.Dataset) }) {
			joins = append(joins, join)
		}
	}
	return joins
}

// applyJoins gives a dataset those of its joins that fit. It reports the others, if reckon.yaml declares them.
func (c *Config) applyJoins(datasets table.Datasets, d *table.Dataset, report func(key string, err error)) {
	declared, all := c.Table(d.Name).Joins, c.Joins(d)
	d.Joins = nil
	for _, join := range all {
		err := addJoin(datasets, d, join)
		if target, isDeclared := declared[join.Column]; isDeclared && !strings.Contains(target, ".") {
			report("joins."+join.Column,
				fmt.Errorf("A join leads to dataset.column, such as regions.region, not to %q.", target))
		} else if isDeclared {
			report("joins."+join.Column, err)
		}
	}
	for _, join := range WithBuiltInJoins(d.Name, slices.Clone(d.Joins))[len(d.Joins):] {
		_ = addJoin(datasets, d, join) // a built-in join applies only where it fits
	}
}

func addJoin(datasets table.Datasets, d *table.Dataset, join table.Join) error {
	from, err := d.Column(join.Column)
	if err != nil {
		return err
	}
	to, err := datasets.Find(join.Dataset)
	if err != nil {
		return err
	}
	key, err := to.Column(join.Key)
	if err != nil {
		return err
	}
	if err := CheckJoin(d, from, to, key); err != nil {
		return err
	}
	d.Joins = append(d.Joins, table.Join{Column: from.Name, Dataset: to.Name, Key: key.Name})
	return nil
}

// CheckJoin returns an error unless the two columns of a join have one type.
func CheckJoin(d *table.Dataset, from *table.Column, to *table.Dataset, key *table.Column) error {
	if from.Type == key.Type {
		return nil
	}
	dataset, notText := d, from
	if from.Type == table.String {
		dataset, notText = to, key
	}
	return fmt.Errorf("%s.%s is a %s but %s.%s is a %s, so they would not match. "+
		"Read both as text: tables: {%s: {columns: {%s: {type: string}}}}",
		d.Name, from.Name, from.Type, to.Name, key.Name, key.Type, dataset.Name, table.YAMLText(notText.Name))
}

// A Lookup is a join that reckon.yaml declares, and whose key must be unique.
type Lookup struct {
	Table  Table  // that declares it
	Column string // that it leads from
	To     *table.Dataset
	Key    *table.Column
}

// Lookups returns the declared joins of the datasets. It leaves out those to a table of
// targets with a time column, which repeats its key for each period and is checked by its KPI.
func (c *Config) Lookups(datasets table.Datasets) []Lookup {
	holdsTargets := map[string]bool{}
	for _, k := range c.KPIs {
		if k.Target != nil {
			name, _, _ := strings.Cut(k.Target.Column, ".")
			holdsTargets[foldName(name)] = true
		}
	}
	var lookups []Lookup
	for _, t := range c.Tables {
		d, err := datasets.Find(t.Name)
		if err != nil || len(t.Joins) == 0 {
			continue
		}
		for _, join := range d.Joins {
			to, _ := datasets.Find(join.Dataset) // Apply has checked both names
			key, _ := to.Column(join.Key)
			if to.Time == "" || !holdsTargets[foldName(to.Name)] {
				lookups = append(lookups, Lookup{t, join.Column, to, key})
			}
		}
	}
	return lookups
}
