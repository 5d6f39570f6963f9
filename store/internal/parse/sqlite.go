// Package parse owns the step from SQL text to a tree whose names are not yet resolved.
// A library reads SQLite's dialect, and no other package imports it. Trino's dialect has a loose
// parser of our own, which serves only the advice. Neither is a safety layer: the guard is.
package parse

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sqlc-dev/meyer/ast"
	meyer "github.com/sqlc-dev/meyer/parser"

	"reckon/guard"
	"reckon/store/internal/rel"
)

// Query reads one SELECT.
func Query(sql string, d guard.Dialect) (*rel.Query, error) {
	// The guard's lexer bounds the size and the depth of the text.
	tokens, err := guard.Lex(sql, d)
	if err != nil {
		return nil, err
	}
	if d == guard.Trino {
		return trinoQuery(sql, tokens), nil
	}
	sql = strings.TrimPrefix(sql, "\uFEFF")
	statement, err := meyer.ParseStatement(sql)
	if err != nil {
		return nil, err
	}
	selection, ok := statement.(*ast.SelectStmt)
	if !ok {
		return nil, errors.New("The statement is not a SELECT.")
	}
	return converter{sql}.query(selection), nil
}

// A converter turns the library's tree of a text into ours.
type converter struct{ sql string }

func (c converter) text(n ast.Node) string { return c.sql[n.Pos():n.End()] }

func nameOf(id *ast.Ident) string {
	if id == nil {
		return ""
	}
	return id.Name
}

func namesOf(ids []*ast.Ident) []string {
	var names []string
	for _, id := range ids {
		names = append(names, id.Name)
	}
	return names
}

var hints = map[ast.Materialized]string{ast.MaterializedYes: "MATERIALIZED", ast.MaterializedNo: "NOT MATERIALIZED"}

func (c converter) query(s *ast.SelectStmt) *rel.Query {
	q := c.core(s.Cores[0])
	if len(s.Cores) > 1 {
		q = &rel.Query{Arms: []*rel.Query{q}}
		for i, op := range s.Ops {
			operator := op.Op
			if op.All {
				operator += " ALL"
			}
			q.Arms, q.Operators = append(q.Arms, c.core(s.Cores[i+1])), append(q.Operators, operator)
		}
		// The library leaves the ORDER BY and LIMIT of the whole with its last arm.
		last := q.Arms[len(q.Arms)-1]
		q.OrderBy, q.Limit, q.Offset = last.OrderBy, last.Limit, last.Offset
		last.OrderBy, last.Limit, last.Offset = nil, nil, nil
	}
	if s.With != nil {
		q.Recursive = s.With.Recursive
		for _, cte := range s.With.CTEs {
			q.With = append(q.With, &rel.CTE{
				Name: cte.Name.Name, Columns: namesOf(cte.Columns), Hint: hints[cte.Materialized],
				Query: c.query(cte.Select),
			})
		}
	}
	return q
}

func (c converter) core(core ast.SelectCore) *rel.Query {
	q := &rel.Query{}
	switch s := core.(type) {
	case *ast.ValuesClause:
		for _, row := range s.Rows {
			q.Rows = append(q.Rows, c.exprs(row))
		}
	case *ast.SelectQuery:
		q.Distinct = s.Distinct == ast.DistinctDistinct
		for _, column := range s.Columns {
			output := &rel.Output{Name: nameOf(column.Alias), Aliased: column.Alias != nil, Expr: c.expr(column.Expr)}
			q.Outputs = append(q.Outputs, output)
		}
		c.from(q, s.From)
		q.Where = c.expr(s.Where)
		q.GroupBy = c.exprs(s.GroupBy)
		q.Having = c.expr(s.Having)
		q.OrderBy = c.order(s.OrderBy)
		for _, w := range s.Windows {
			q.Windows = append(q.Windows, c.window(w))
		}
		if s.Limit != nil {
			q.Limit, q.Offset = c.expr(s.Limit.Count), c.expr(s.Limit.Offset)
		}
	default:
		panic(fmt.Sprintf("parse: no tree for %T", core))
	}
	return q
}

// from adds the items of a FROM clause to q. Joins in parentheses are flattened.
func (c converter) from(q *rel.Query, items []*ast.TableRef) {
	for _, item := range items {
		first := len(q.From)
		if item.List != nil {
			c.from(q, item.List)
		} else {
			q.Read(c.source(item.Name, item.HasArgs, item.Args, item.Select))
		}
		if len(q.From) == first {
			continue
		}
		s, last := q.From[first], q.From[len(q.From)-1]
		if item.Join != nil {
			s.Join, s.Natural = joinKind(item.Join.Type), item.Join.Type&ast.JoinNatural != 0
		}
		if item.On != nil {
			last.On = joined(last.On, c.expr(item.On))
		}
		if s != last {
			// Flattening keeps the meaning only if nothing treats the joins in parentheses as one table.
			q.Unclear = q.Unclear || item.Alias != nil || item.Using != nil || s.Natural || s.Join != rel.InnerJoin
			continue
		}
		s.Using = namesOf(item.Using)
		if item.Alias != nil {
			s.Alias = item.Alias.Name
		}
	}
}

// joined returns both conditions, of which the first may be nil.
func joined(a, b *rel.Expr) *rel.Expr {
	if a == nil {
		return b
	}
	return &rel.Expr{Op: rel.And, Args: []*rel.Expr{a, b}}
}

func (c converter) source(name *ast.QualifiedName, called bool, args []ast.Expr, subquery *ast.SelectStmt) *rel.Source {
	if subquery != nil {
		return &rel.Source{Query: c.query(subquery)}
	}
	s := &rel.Source{Name: name.Name.Name, Schema: nameOf(name.Schema)}
	if called {
		s.Call = &rel.Expr{Op: rel.Call, Name: strings.ToLower(s.Name), Args: c.exprs(args)}
	}
	return s
}

func joinKind(words ast.JoinType) rel.JoinKind {
	switch left, right := words&ast.JoinLeft != 0, words&ast.JoinRight != 0; {
	case left && right:
		return rel.FullJoin
	case left:
		return rel.LeftJoin
	case right:
		return rel.RightJoin
	case words&ast.JoinCross != 0 && words&ast.JoinComma == 0:
		return rel.CrossJoin
	default:
		return rel.InnerJoin
	}
}

var nullsOrder = map[ast.NullsOrder]string{ast.NullsFirst: "FIRST", ast.NullsLast: "LAST"}

func (c converter) order(terms []*ast.OrderingTerm) []rel.Order {
	var order []rel.Order
	for _, term := range terms {
		descending := term.Order == ast.SortDesc
		order = append(order, rel.Order{Expr: c.expr(term.Expr), Descending: descending, Nulls: nullsOrder[term.Nulls]})
	}
	return order
}

var (
	frameUnits = map[ast.FrameType]string{
		ast.FrameRange: "RANGE ", ast.FrameRows: "ROWS ", ast.FrameGroups: "GROUPS ",
	}
	frameExcludes = map[ast.FrameExclude]string{
		ast.ExcludeCurrentRow: " EXCLUDE CURRENT ROW",
		ast.ExcludeGroup:      " EXCLUDE GROUP",
		ast.ExcludeTies:       " EXCLUDE TIES",
	}
)

func (c converter) window(def *ast.WindowDef) *rel.Window {
	if def == nil {
		return nil
	}
	w := &rel.Window{
		Name: nameOf(def.Name), BaseName: nameOf(def.Base), OnlyBase: def.NameOnly,
		Partition: c.exprs(def.Partition), OrderBy: c.order(def.OrderBy),
	}
	if def.StartBound != nil {
		bounds := c.text(def.StartBound)
		if def.EndBound != nil {
			bounds = "BETWEEN " + bounds + " AND " + c.text(def.EndBound)
		}
		w.Frame = frameUnits[def.Frame] + bounds + frameExcludes[def.Exclude]
	}
	return w
}
