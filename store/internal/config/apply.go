package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// noTime is the time setting of a table whose dates are not periods.
const noTime = "none"

// Apply gives the datasets their about texts, time columns and joins, from the
// file and from the built-in definitions. It returns the settings that do not fit,
// and a doubt for each of them that could change a number.
func (c *Config) Apply(datasets table.Datasets) (problems []table.Problem, doubts []doubt.Doubt) {
	for _, d := range datasets {
		t, usual := c.Table(d.Name), builtIn().Table(d.Name)
		report := func(key string, err error) {
			if err != nil {
				problems = append(problems, table.Problem{File: t.File, Reason: t.Wrap(key, err).Error()})
			}
		}
		d.About = cmp.Or(t.About, d.About)
		for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
			if column, err := d.Column(name); err == nil {
				column.About = cmp.Or(t.Columns[name].About, column.About)
			} else if !t.Columns[name].Hide {
				report("columns."+name, err)
			}
		}

		var err error
		if d.Time, err = timeOf(d, t.Time, usual.Time); err != nil {
			// Without its time column, a target for one period would pass for every period's.
			doubts = append(doubts, doubt.Doubt{Kind: doubt.Settings, Dataset: d.Name, Fact: t.Wrap("time", err).Error()})
		}
		d.TimeDeclared = t.Time != "" && err == nil
		report("time", err)

		for _, column := range slices.Sorted(maps.Keys(t.Joins)) {
			report("joins."+column, addJoin(datasets, d, column, t.Joins[column]))
		}
		for column, key := range usual.Joins {
			if !slices.ContainsFunc(d.Joins, func(j table.Join) bool { return strings.HasPrefix(key, j.Dataset+".") }) {
				_ = addJoin(datasets, d, column, key) // a built-in join applies only where it fits
			}
		}
	}
	return problems, doubts
}

func timeOf(d *table.Dataset, declared, usual string) (string, error) {
	if declared != "" {
		column, err := d.Column(declared)
		switch {
		case err == nil:
			return column.Name, nil
		case declared == noTime:
			return "", nil
		default:
			return "", err
		}
	}
	var dates []string
	for _, c := range d.Columns {
		if c.Type == table.Date && strings.EqualFold(c.Name, usual) {
			return c.Name, nil
		} else if c.Type == table.Date {
			dates = append(dates, c.Name)
		}
	}
	if len(dates) != 1 {
		return "", nil
	}
	return dates[0], nil
}

func addJoin(datasets table.Datasets, d *table.Dataset, column, target string) error {
	from, err := d.Column(column)
	if err != nil {
		return err
	}
	name, keyName, qualified := strings.Cut(target, ".")
	if !qualified {
		return fmt.Errorf("A join leads to dataset.column, such as regions.region, not to %q.", target)
	}
	to, err := datasets.Find(name)
	if err != nil {
		return err
	}
	key, err := to.Column(keyName)
	if err != nil {
		return err
	}
	if from.Type != key.Type {
		return fmt.Errorf("%s.%s is a %s but %s is a %s, so they would not match. Give both the setting {type: string}.", d.Name, from.Name, from.Type, target, key.Type)
	}
	d.Joins = append(d.Joins, table.Join{Column: from.Name, Dataset: to.Name, Key: key.Name})
	return nil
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
