package parse

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

func (c converter) exprs(list []ast.Expr) []*rel.Expr {
	var converted []*rel.Expr
	for _, e := range list {
		if e != nil {
			converted = append(converted, c.expr(e))
		}
	}
	return converted
}

// expr returns nil for nil. Parentheses leave no trace.
func (c converter) expr(n ast.Expr) *rel.Expr {
	if n == nil {
		return nil
	}
	if parens, ok := n.(*ast.ParenExpr); ok {
		return c.expr(parens.X)
	}
	e := c.form(n)
	e.Text = c.text(n)
	return e
}

func (c converter) over(op rel.Op, args ...ast.Expr) *rel.Expr {
	return &rel.Expr{Op: op, Args: c.exprs(args)}
}

func (c converter) form(n ast.Expr) *rel.Expr {
	switch n := n.(type) {
	case *ast.Ident:
		return &rel.Expr{Op: rel.Column, Name: n.Name}
	case *ast.QualifiedRef:
		parts := namesOf(n.Parts)
		last := len(parts) - 1
		return &rel.Expr{Op: rel.Column, Table: strings.Join(parts[:last], "."), Name: parts[last]}
	case *ast.Star:
		return &rel.Expr{Op: rel.Star, Table: nameOf(n.Table)}
	case *ast.Literal:
		return literal(n)
	case *ast.BindParam:
		return &rel.Expr{Op: rel.Param, Name: n.Name}
	case *ast.BinaryExpr:
		return infix(rel.Op(n.Op.String()), c.expr(n.X), c.expr(n.Y))
	case *ast.UnaryExpr:
		return prefix(n.Op.String(), c.expr(n.X))
	case *ast.FuncCall:
		return &rel.Expr{
			Op: rel.Call, Name: strings.ToLower(n.Name.Name), Args: c.exprs(n.Args), Distinct: n.Distinct,
			OrderBy: c.order(n.OrderBy), Filter: c.expr(n.Filter), Window: c.window(n.Over),
		}
	case *ast.CastExpr:
		e := c.over(rel.Cast, n.X)
		if n.Type != nil {
			e.Name = strings.ToLower(n.Type.Name)
		}
		return e
	case *ast.CollateExpr:
		e := c.over(rel.Collate, n.X)
		e.Name = strings.ToLower(n.Name.Name)
		return e
	case *ast.CaseExpr:
		return c.cases(n)
	case *ast.VectorExpr:
		return c.over(rel.Row, n.List...)
	case *ast.SubqueryExpr:
		return &rel.Expr{Op: rel.Subquery, Query: c.query(n.Select)}
	default:
		return c.test(n)
	}
}

// test converts the conditions that have a syntax of their own.
func (c converter) test(n ast.Expr) *rel.Expr {
	e := &rel.Expr{Op: rel.Other}
	switch n := n.(type) {
	case *ast.ExistsExpr:
		e.Op, e.Query = rel.Exists, c.query(n.Select)
	case *ast.LikeExpr:
		e = c.over(rel.Like, n.X, n.Y, n.Escape)
		e.Name, e.Negated = strings.ToLower(n.Op.Name), n.Not
	case *ast.IsExpr:
		e = c.over(rel.Is, n.X, n.Y)
		e.Negated = n.Not != n.Distinct
	case *ast.NullCheckExpr:
		e.Op, e.Args, e.Negated = rel.Is, []*rel.Expr{c.expr(n.X), null()}, n.Test != ast.TestIsNull
	case *ast.BetweenExpr:
		e = c.over(rel.Between, n.X, n.Lo, n.Hi)
		e.Negated = n.Not
	case *ast.InExpr:
		e = c.over(rel.In, append([]ast.Expr{n.X}, n.List...)...)
		e.Negated = n.Not
		switch {
		case n.Select != nil:
			e.Query = c.query(n.Select)
		case n.Table != nil:
			e.Query = selectAll(c.source(n.Table, n.HasArgs, n.Args, nil))
		case len(e.Args) == 2 && e.Args[1].Op == rel.Subquery: // to SQLite, IN ((SELECT ...)) is IN (SELECT ...)
			e.Args, e.Query = e.Args[:1], e.Args[1].Query
		}
	}
	return e
}

func (c converter) cases(n *ast.CaseExpr) *rel.Expr {
	e := &rel.Expr{Op: rel.Case}
	if n.Operand != nil {
		e = c.over(rel.Switch, n.Operand)
	}
	for _, when := range n.Whens {
		e.Args = append(e.Args, c.expr(when.When), c.expr(when.Then))
	}
	otherwise := null()
	if n.Else != nil {
		otherwise = c.expr(n.Else)
	}
	e.Args = append(e.Args, otherwise)
	return e
}

func literal(n *ast.Literal) *rel.Expr {
	switch n.Kind {
	case ast.LitNull:
		return null()
	case ast.LitInteger, ast.LitFloat:
		return number(n.Raw)
	case ast.LitString:
		return &rel.Expr{Op: rel.Literal, Value: table.Text(n.Value)}
	case ast.LitBlob:
		bytes, _ := hex.DecodeString(strings.Trim(n.Raw[1:], "'")) // the lexer has checked the digits
		return &rel.Expr{Op: rel.Literal, Value: table.Blob(bytes)}
	default:
		return &rel.Expr{Op: rel.Call, Name: strings.ToLower(n.Raw)}
	}
}

// The functions below serve both dialects.

func null() *rel.Expr { return &rel.Expr{Op: rel.Literal} }

func selectAll(s *rel.Source) *rel.Query {
	q := &rel.Query{Outputs: []*rel.Output{{Expr: &rel.Expr{Op: rel.Star}}}}
	q.Read(s)
	return q
}

// number reads a number as SQLite does: an integer that does not fit in 64 bits is a real.
func number(written string) *rel.Expr {
	digits := strings.ToLower(strings.ReplaceAll(written, "_", ""))
	e := &rel.Expr{Op: rel.Literal}
	if hexDigits, isHex := strings.CutPrefix(digits, "0x"); isHex {
		bits, _ := strconv.ParseUint(hexDigits, 16, 64) // the engine refuses a longer one
		e.Value = table.Int(int64(bits))
	} else if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		e.Value = table.Int(n)
	} else {
		f, _ := strconv.ParseFloat(digits, 64) // out of range, it is infinite
		e.Value = table.Real(f)
	}
	return e
}

// prefix applies NOT or a sign. A minus before a decimal number becomes a part of it.
func prefix(sign string, operand *rel.Expr) *rel.Expr {
	isDecimal := operand.Op == rel.Literal && operand.Value.IsNumber() && !strings.ContainsAny(operand.Text, "xX(")
	switch {
	case strings.EqualFold(sign, "not"):
		return &rel.Expr{Op: rel.Not, Args: []*rel.Expr{operand}}
	case sign == "-" && isDecimal && !strings.HasPrefix(operand.Text, "-"):
		return number("-" + operand.Text)
	default:
		return &rel.Expr{Op: rel.Prefix, Name: sign, Args: []*rel.Expr{operand}}
	}
}

// infix applies an operator. A chain of ANDs or of ORs becomes one expression.
func infix(op rel.Op, left, right *rel.Expr) *rel.Expr {
	if (op == rel.And || op == rel.Or) && left.Op == op {
		return &rel.Expr{Op: op, Args: append(left.Args, right)}
	}
	return &rel.Expr{Op: op, Args: []*rel.Expr{left, right}}
}
