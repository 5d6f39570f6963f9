package trino

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/compile"
	"reckon/store/internal/doubt"
	"reckon/store/internal/failure"
	"reckon/store/internal/rel"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxView bounds the SQL of a view, in bytes. By default, Trino takes a million in a whole query.
const maxView = 500_000

// A view is a dataset that reckon.yaml shapes. Its SQL takes its place in each query, so the cluster stores nothing.
type view struct {
	sql  string // names each table with its catalog and schema, so that no WITH around it can stand in for one
	keys []key  // that its joins lead to
}

// A key is a column that must be unique.
type key struct {
	dataset, column string
	repeatSQL       string // gives a value that is there more than once
}

// Rules returns what SQL over these datasets may use.
func (e *Engine) Rules(datasets []string) guard.Rules {
	return guard.Rules{Dialect: guard.Trino, Tables: datasets, Schema: []string{e.cluster.catalog, e.cluster.schema}}
}

// subquery returns what stands for a dataset in FROM, or "" if it is a table of the cluster.
func (e *Engine) subquery(dataset string) string {
	if v, isView := e.views[dataset]; isView {
		return "(" + v.sql + ")"
	}
	return ""
}

// relation returns what stands for any dataset in FROM.
func (e *Engine) relation(dataset string) string {
	if sql := e.subquery(dataset); sql != "" {
		return sql
	}
	return compile.Name(e.cluster.catalog) + "." + compile.Name(e.cluster.schema) + "." + compile.Name(dataset)
}

// keysOf returns the keys that the datasets rely on, once each.
func (e *Engine) keysOf(datasets []string) []key {
	var keys []key
	for _, name := range datasets {
		for _, k := range e.views[name].keys {
			if !slices.Contains(keys, k) {
				keys = append(keys, k)
			}
		}
	}
	return keys
}

// checkKeys makes sure that no join inside the datasets counts a row twice.
// A cluster does not announce changes to its rows, so it asks each time.
func (e *Engine) checkKeys(ctx context.Context, datasets []string) error {
	for _, k := range e.keysOf(datasets) {
		repeated, err := e.cluster.rows(ctx, k.repeatSQL)
		if err != nil {
			return err
		}
		if len(repeated) > 0 {
			return &failure.RepeatedKeyError{Dataset: k.dataset, Key: k.column, Value: repeated[0][0].String()}
		}
	}
	return nil
}

// DefineBySQL makes the statement's result the named dataset, and returns its columns with their doubts.
func (e *Engine) DefineBySQL(
	ctx context.Context, dataset string, s guard.Select,
) ([]table.Column, []doubt.Doubt, error) {
	sql := "SELECT * FROM (" + s.Substitute(e.relation) + "\n)"
	var header namesOnly
	if err := e.cluster.run(ctx, sql+" LIMIT 0", &header); err != nil {
		return nil, nil, inDefinition(err)
	}
	var quoted []string
	for _, name := range header {
		quoted = append(quoted, compile.Name(name))
	}
	sql += " AS t (" + strings.Join(quoted, ", ") + ")" // Trino's names for unnamed columns cannot be used otherwise
	return e.define(ctx, dataset, view{sql, e.keysOf(s.Tables())}, header)
}

// DefineColumn sets the named column of the tree's first source, a dataset, to the tree's value.
// It returns that column and its doubts.
func (e *Engine) DefineColumn(
	ctx context.Context, tree *rel.Query, lookups []plan.Hop, name string,
) (table.Column, []doubt.Doubt, error) {
	columns, doubts, err := e.reshape(ctx, tree, lookups, name)
	if err != nil {
		return table.Column{}, nil, err
	}
	doubts = slices.DeleteFunc(doubts, func(d doubt.Doubt) bool { return d.Column != name })
	return columns[slices.IndexFunc(columns, func(c table.Column) bool { return c.Name == name })], doubts, nil
}

// DefineRows filters the tree's first source, a dataset, to the rows for which the tree's value is true.
func (e *Engine) DefineRows(ctx context.Context, tree *rel.Query, lookups []plan.Hop) error {
	filtered := *tree
	filtered.Where = tree.Outputs[0].Expr
	_, _, err := e.reshape(ctx, &filtered, lookups, "")
	return err
}

// reshape defines a dataset anew, with the columns that it has so far and the tree's value as the named one.
func (e *Engine) reshape(
	ctx context.Context, tree *rel.Query, lookups []plan.Hop, computed string,
) ([]table.Column, []doubt.Doubt, error) {
	own, read := tree.From[0], tree.Lineage().Datasets
	q, dialect := *tree, keepingTypes{Dialect: e.DialectOf(read)}
	q.Outputs = nil
	var names []string
	for i, c := range own.Dataset.Columns {
		value := own.Column(i)
		switch {
		case c.Name == computed:
			value = tree.Outputs[0].Expr
		case e.types[own.Dataset.Name][c.Name] == "":
			continue // it is computed later
		default:
			dialect.stored = append(dialect.stored, value)
		}
		q.Select(c.Name, value)
		names = append(names, c.Name)
	}
	sql, err := compile.Query(dialect, &q)
	if err != nil {
		return nil, nil, err
	}
	rules := e.Rules(e.names)
	rules.MaxBytes = maxView
	for name := range e.views {
		rules.Tables = append(slices.Clip(rules.Tables), name)
	}
	checked, err := guard.Check(sql, rules)
	if err != nil {
		return nil, nil, err
	}
	v := view{checked.Substitute(e.relation), e.keysOf(checked.Tables())}
	for _, hop := range lookups {
		value, _ := dialect.Dialect[hop.Key].value(compile.Name(hop.Key.Name))
		repeatSQL := fmt.Sprintf("SELECT %s FROM %s WHERE %[1]s IS NOT NULL GROUP BY 1 HAVING count(*) > 1 LIMIT 1",
			value, e.relation(hop.To.Name))
		v.keys = append(v.keys, key{hop.To.Name, hop.Key.Name, repeatSQL})
	}
	return e.define(ctx, own.Dataset.Name, v, names)
}

// keepingTypes prints some columns as they are stored, so that they keep their own types in a view.
type keepingTypes struct {
	Dialect
	stored []*rel.Expr
}

func (d keepingTypes) Translate(p *compile.Printer, e *rel.Expr) (string, bool) {
	if slices.Contains(d.stored, e) {
		return p.Stored(e), true
	}
	return d.Dialect.Translate(p, e)
}

// define asks the cluster for the types of a view's columns, which reads no row, and makes the view the named dataset.
func (e *Engine) define(
	ctx context.Context, dataset string, v view, names []string,
) (columns []table.Column, doubts []doubt.Doubt, err error) {
	if len(v.sql) > maxView {
		return nil, nil, errors.New("Written out with all that it reads, this passes the limit of 500 KB of SQL. " +
			"Define a view on Trino in its place.")
	}
	var places, types []string
	for i := range names {
		places, types = append(places, fmt.Sprint("c", i)), append(types, fmt.Sprintf("typeof(c%d)", i))
	}
	rows, err := e.cluster.rows(ctx, fmt.Sprintf(
		"SELECT %s FROM (VALUES 0) LEFT JOIN (SELECT * FROM (%s) LIMIT 0) AS t (%s) ON TRUE",
		strings.Join(types, ", "), v.sql, strings.Join(places, ", ")))
	if err != nil {
		return nil, nil, inDefinition(err)
	}
	e.views[dataset], e.types[dataset] = v, map[string]nativeType{}
	for i, name := range names {
		native := nativeType(rows[0][i].String())
		e.types[dataset][name] = native
		columns = append(columns, native.column(name))
		if native.zoned() {
			doubts = append(doubts, zoneDoubt(dataset, name))
		}
	}
	return columns, doubts, nil
}

// ErrNoAnswer is the cause of a definition's failure when the cluster neither accepted nor refused it.
// Such a definition is worth another try.
var ErrNoAnswer = errors.New("the cluster gave no answer")

func inDefinition(err error) error {
	if _, refused := errors.AsType[*refusal](err); refused {
		return errors.New(withoutPosition(err) + ".")
	}
	return failure.New(err.Error(), err, ErrNoAnswer)
}

// namesOnly is a sink for a result with no rows.
type namesOnly []string

func (n *namesOnly) Columns(names []string) error {
	*n = names
	return nil
}

func (*namesOnly) Row([]table.Value) error { return nil }
