package config

import (
	"cmp"
	"strings"

	"reckon/store/internal/doubt"
	"reckon/store/plan"
	"reckon/store/table"
)

// noTime is the time setting of a table whose dates are not periods.
const noTime = "none"

// Apply gives the datasets their about texts, time columns and joins, from the
// file and from the built-in definitions. It returns the settings that do not fit,
// and a doubt for each of them that could change a number.
func (c *Config) Apply(datasets table.Datasets) (problems []table.Problem, doubts []doubt.Doubt) {
	for _, d := range datasets {
		t := c.Table(d.Name)
		report := func(key string, err error) {
			if err != nil {
				problems = append(problems, table.Problem{File: t.File, Reason: t.Wrap(key, err).Error()})
			}
		}
		d.About = cmp.Or(t.About, d.About)
		for _, name := range t.ColumnNames() {
			if column, err := d.Column(name); err == nil {
				column.About = cmp.Or(t.Columns[name].About, column.About)
			} else if !t.Columns[name].Hide && t.Unpivot == nil {
				// An unpivot checks the names itself, while it still has all the columns.
				report("columns."+name, err)
			}
		}

		c.applyJoins(datasets, d, report)
	}
	for _, d := range datasets { // a time may be a joined column
		t := c.Table(d.Name)
		var err error
		d.Time, err = timeOf(plan.Scope{Datasets: datasets, Dataset: d}, t.Time, builtIn().Table(d.Name).Time)
		d.TimeDeclared = t.Time != "" && err == nil
		if err != nil {
			reason := t.Wrap("time", err).Error()
			problems = append(problems, table.Problem{File: t.File, Reason: reason})
			// Without its time column, a target for one period would pass for every period's.
			doubts = append(doubts, doubt.Doubt{Kind: doubt.Settings, Dataset: d.Name, Fact: reason})
		}
	}
	return problems, doubts
}

// timeOf returns the time column of a dataset: the declared one, or else the date column that the built-in
// definitions name, or else its only date column. It returns "" if there is none.
func timeOf(scope plan.Scope, declared, builtInName string) (string, error) {
	if declared != "" {
		field, err := scope.Field(declared)
		switch {
		case err == nil && len(field.Via) > 0:
			return declared, nil
		case err == nil:
			return field.Column.Name, nil
		case declared == noTime:
			return "", nil
		default:
			return "", err
		}
	}
	var dates []string
	for _, c := range scope.Dataset.Columns {
		if c.Type == table.Date && strings.EqualFold(c.Name, builtInName) {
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
