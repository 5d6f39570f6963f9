package config

import (
	_ "embed"
)

// A KPI is the definition of a named number: either From and Value, or SQL.
type KPI struct {
	Entry  `json:"-" yaml:"-"`
	About  string           `json:"about,omitempty" jsonschema:"What the KPI means. The model reads this."`
	From   string           `json:"from,omitempty" jsonschema:"The dataset. A KPI that is made only of others needs none."`
	Value  string           `json:"value,omitempty" jsonschema:"A SQL expression over aggregates and other KPIs, such as sum(revenue)."`
	Where  string           `json:"where,omitempty" jsonschema:"A SQL condition on the rows that count."`
	Label  string           `json:"label,omitempty" jsonschema:"The value's column. By default, the KPI's name."`
	By     List             `json:"by,omitempty" jsonschema:"The columns to group by, unless a call names others."`
	Also   List             `json:"also,omitempty" jsonschema:"More KPIs, as more columns."`
	Format string           `json:"format,omitempty" oneof:"number percent" jsonschema:"With percent, people see 0.5 as 50%."`
	Target *Target          `json:"target,omitempty"`
	SQL    string           `json:"sql,omitempty" jsonschema:"One SELECT, in place of from and value."`
	Params map[string]Param `json:"params,omitempty" jsonschema:"The :names in sql."`

	Time     string     `json:"time,omitempty" jsonschema:"The date column that its periods apply to, in place of the dataset's."`
	OverTime string     `json:"over_time,omitempty" yaml:"over_time" oneof:"last average" jsonschema:"For a balance or a level, which does not add up over dates."`
	Each     List       `json:"each,omitempty" jsonschema:"With over_time: last, the columns that make a member, each of which counts with its own latest row."`
	Open     *OpenDates `json:"open,omitempty" jsonschema:"Count each row for as long as it is open, as for a headcount."`

	Unit     string `json:"unit,omitempty" jsonschema:"What people see beside the value, such as € or kg."`
	Decimals Scalar `json:"decimals,omitempty" jsonschema:"How many decimals people see, from 0 to 12."`
	Better   string `json:"better,omitempty" oneof:"higher lower" jsonschema:"Which way is good news."`
}

// OpenDates name the dates between which a row counts.
type OpenDates struct {
	From  string `json:"from" jsonschema:"The date column of its first day."`
	Until string `json:"until" jsonschema:"The date column of the first day on which it no longer counts. Empty means still open."`
}

// A Target says where a KPI's target is.
type Target struct {
	Column string `json:"column" jsonschema:"As dataset.column."`
	Per    string `json:"per" oneof:"month quarter year" jsonschema:"The period that one target is for."`
}

// A Param declares a parameter of a SQL KPI.
type Param struct {
	Type    string  `json:"type" oneof:"number string date"`
	Default *Scalar `json:"default,omitempty"`
}
