package advice

import (
	"fmt"
	"slices"
	"strings"

	"reckon/store/internal/bind"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

// unresolved returns the binder's record of a name that the engine reported as unknown or ambiguous.
func (a Advisor) unresolved(sql, name string, ambiguous bool) (bind.Unresolved, bool) {
	st, err := bind.SQL(sql, a.Dialect, a.Datasets, nil)
	if err != nil {
		return bind.Unresolved{}, false
	}
	name = strings.ToLower(name)
	for _, u := range st.Unresolved {
		e := u.Expr
		whole := strings.ToLower(strings.TrimPrefix(e.Table+"."+e.Name, "."))
		if (name == whole || e.Table != "" && strings.HasSuffix(name, "."+whole)) && ambiguous == (u.Matches != nil) {
			return u, true
		}
	}
	return bind.Unresolved{}, false
}

func (a Advisor) explainColumn(sql, name, message string) string {
	u, found := a.unresolved(sql, name, false)
	if !found {
		return message
	}
	e := u.Expr
	unknown := &table.UnknownError{Kind: "column", Name: e.Name}
	var labels, in []string
	for i := 0; i < len(u.Visible) && len(in) == 0; i++ {
		for _, s := range u.Visible[i] {
			labels = append(labels, s.Label())
			if e.Table == "" || strings.EqualFold(e.Table, s.Label()) {
				in, unknown.Choices = append(in, title(s)), append(unknown.Choices, s.ColumnNames()...)
			}
		}
	}
	if len(in) == 0 && e.Table != "" {
		return (&table.UnknownError{Kind: "table name", Name: e.Table, In: e.String(), Choices: labels}).Error() +
			" A table must be in FROM, and one that has an alias goes by the alias."
	}
	unknown.In, unknown.Choices = strings.Join(distinct(in), ", "), distinct(unknown.Choices)
	text := unknown.Error()
	if len(unknown.Choices) == 0 {
		text = fmt.Sprintf("Unknown column %.100q.", e.Name)
	}
	namesAnother := func(o *rel.Output) bool { return o.Aliased && strings.EqualFold(o.Name, e.Name) && o.Expr != e }
	if e.Table == "" && slices.ContainsFunc(u.In.Outputs, namesAnother) {
		return text + " An alias of the same SELECT cannot be used there: " +
			"repeat its expression, or define it in a WITH clause."
	}
	hasColumn := func(d *table.Dataset) bool {
		_, err := d.Column(e.Name)
		return err == nil
	}
	if i := slices.IndexFunc(a.Datasets, hasColumn); i >= 0 {
		text += fmt.Sprintf(" The dataset %s has it: join that, name the right table, "+
			"or select the column in the subquery.", a.Datasets[i].Name)
	}
	if e.Table == "" && (standsForText(u.In, e) || strings.HasPrefix(e.Text, `"`) && unknown.Nearest() == "") {
		return fmt.Sprintf("%s If it is a value, put it in single quotes: %s. Double quotes are for names.",
			text, quote(strings.Trim(e.Name, "‘’“”")))
	}
	return text
}

// standsForText reports whether e is a pattern in q, or is compared with a text or a date.
func standsForText(q *rel.Query, e *rel.Expr) bool {
	nodes := nodesOf(q)
	return slices.ContainsFunc(nodes, func(n node) bool { return n.Op == rel.Like && n.Args[1] == e }) ||
		slices.ContainsFunc(comparisonsIn(nodes), func(c comparison) bool {
			return c.other == e && (c.subject.Type.Kind == rel.Text || c.subject.Type.Kind.IsDate())
		})
}

func (a Advisor) explainAmbiguous(sql, name, message string) string {
	u, found := a.unresolved(sql, name, true)
	if !found || u.Expr.Table != "" {
		return message
	}
	var choices []string
	for _, match := range u.Matches {
		if label := match.Source.Label(); label != "" {
			choices = append(choices, rel.Clip(label)+"."+u.Expr.String())
		}
	}
	text := fmt.Sprintf("The column %.100q is ambiguous: more than one table has it.", u.Expr.Name)
	if len(choices) < 2 {
		return fmt.Sprintf("%s Give each table an alias, and write alias.%s.", text, u.Expr)
	}
	return fmt.Sprintf("%s Write %s.", text, strings.Join(choices, " or "))
}
