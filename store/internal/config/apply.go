package config

import (
	"cmp"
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
		for _, name := range t.ColumnNames() {
			if column, err := d.Column(name); err == nil {
				column.About = cmp.Or(t.Columns[name].About, column.About)
			} else if !t.Columns[name].Hide && t.Unpivot == nil { // unpivot checks the names, while it still has all columns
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

		c.applyJoins(datasets, d, report)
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
