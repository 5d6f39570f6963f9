package kpi

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reckon/store"
	"reckon/store/plan"
	"reckon/store/table"
)

// checkSQLKeys reports what is wrong with the entry of a sql KPI, apart from its SQL.
func (d *definition) checkSQLKeys() error {
	if d.From+d.Value+d.Where+d.Label+d.Format+d.Time+d.OverTime+d.Unit+d.Better != "" || d.Decimals != "" ||
		d.Each != nil || d.Open != nil || d.By != nil || d.Also != nil || d.Target != nil {
		return d.Wrap("sql", errors.New("A KPI with sql takes only about and params beside it."))
	}
	for name, param := range d.Params {
		if param.Default == nil {
			continue
		}
		if _, err := plan.Typed(table.Text(string(*param.Default)), table.Type(param.Type)); err != nil {
			return d.Wrap("params."+name, err)
		}
	}
	return nil
}

func (d *definition) checkSQL(ctx context.Context, s *store.Snapshot) error {
	st := store.Statement{SQL: d.SQL, Params: map[string]plan.Literal{}}
	for name := range d.Params {
		st.Params[name] = plan.Literal{}
	}
	_, err := s.Check(ctx, st)
	return d.Wrap("sql", err)
}

func (d *definition) paramNames() []string { return slices.Sorted(maps.Keys(d.Params)) }

func (d *definition) describeParams() string {
	var described []string
	for _, name := range d.paramNames() {
		param, otherwise := d.Params[name], "required"
		if param.Default != nil {
			otherwise = "default " + string(*param.Default)
		}
		described = append(described, fmt.Sprintf("%s (%s, %s)", name, param.Type, otherwise))
	}
	if described == nil {
		return ""
	}
	return "; params: " + strings.Join(described, ", ")
}

func (d *definition) runSQL(ctx context.Context, s *store.Snapshot, r Request) (*Result, error) {
	if r.Period+r.From+r.To+r.Grain+r.Compare+r.Window != "" ||
		len(r.By)+len(r.Filters)+len(r.Also)+len(r.Add)+len(r.Sort) > 0 || r.Top != 0 {
		return nil, fmt.Errorf("%s is a fixed SELECT%s. It takes no period, from, to, by, grain, filters, compare, "+
			"window, also, add, sort or top. To slice it, change its sql in run_select.", d.Name, d.describeParams())
	}
	if err := d.checkSQL(ctx, s); err != nil {
		return nil, err
	}
	for name := range r.Params {
		if _, declared := d.Params[name]; !declared {
			return nil, &table.UnknownError{Kind: "parameter", Name: name, In: d.Name, Choices: d.paramNames()}
		}
	}
	st := store.Statement{SQL: d.SQL, Params: map[string]plan.Literal{}}
	for _, name := range d.paramNames() {
		param, value := d.Params[name], r.Params[name]
		if value.IsNull() && param.Default == nil {
			return nil, fmt.Errorf("%s needs a %s for its parameter %q in params.", d.Name, param.Type, name)
		} else if value.IsNull() {
			value = table.Text(string(*param.Default))
		}
		var err error
		st.Params[name], err = plan.Typed(value, table.Type(param.Type))
		if err != nil {
			return nil, fmt.Errorf("Parameter %q: %w", name, err)
		}
	}
	rows, err := s.Select(ctx, st)
	if err != nil {
		return nil, err
	}
	rows.SQL = s.Spell(st)
	return &Result{Summary: d.summary(), Result: *rows}, nil
}
