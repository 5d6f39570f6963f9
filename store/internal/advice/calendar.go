package advice

import (
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/rel"
	"reckon/store/table"
)

var monthShift = regexp.MustCompile(`(?i)^[-+]?\d+\s+(month|year)s?$`)

func text(s string) *rel.Expr { return rel.NewLiteral(table.Text(s)) }

// monthOverflows warns where adding months to a late day runs over into the month after:
// 31 March less a month is 3 March.
func monthOverflows(r *review) {
	for _, n := range r.nodes {
		f := n.Function()
		if !f.ReadsDate || !r.sqlite() {
			continue
		}
		for i := f.DateAt + 1; i < len(n.Args); i++ {
			modifier, next := strings.ToLower(written(n.Args[i])), ""
			if i+1 < len(n.Args) {
				next = strings.ToLower(written(n.Args[i+1]))
			}
			if modifier == "start of month" || modifier == "start of year" {
				break
			}
			if !monthShift.MatchString(modifier) || next == "floor" || next == "ceiling" {
				continue
			}
			floored := rel.NewCall(n.Name, slices.Insert(slices.Clone(n.Args), i+1, text("floor"))...)
			if happens, _ := r.happens(n, rel.New(rel.NotEqual, n.Expr, floored)); happens {
				r.warn("In %s, %s runs over into the next month for a day that the month lacks: "+
					"31 March less a month is 3 March.\n"+
					"Put 'floor' after it for the month's last day, or 'start of month' before it.", n.Expr, n.Args[i])
			}
		}
	}
}

// splitWeeks warns of weeks that are labelled with the calendar's year, which cuts the week of New Year in two.
func splitWeeks(r *review) {
	for _, n := range r.nodes {
		if !n.IsCall("strftime") || len(n.Args) < 2 || !r.sqlite() {
			continue
		}
		format, day := written(n.Args[0]), rel.NewCall("date", n.Args[1:]...)
		isYear := func(key *rel.Expr) bool {
			key = key.Resolved()
			return key.IsCall("year") || key.IsCall("strftime") && len(key.Args) > 0 && written(key.Args[0]) == "%Y"
		}
		hasYear := strings.Contains(format, "%Y") || slices.ContainsFunc(n.in.GroupBy, isYear)
		if !hasYear || strings.Contains(format, "%d") || day.Has(isAggregateOrWindow) {
			continue
		}
		year, splits := rel.NewCall("strftime", text("%Y"), day), false
		if strings.Contains(format, "%V") {
			splits, _ = r.happens(n, rel.New(rel.NotEqual, year, rel.NewCall("strftime", text("%G"), day)))
		} else if strings.Contains(format, "%W") || strings.Contains(format, "%U") {
			week := rel.NewCall("date_trunc", text("week"), day)
			splits = r.most(rowsWithout(n.in, n.Expr), []*rel.Expr{week}, countDistinct(rel.WithoutAliases(year))) > 1
		}
		if splits {
			r.warn("%s splits or mislabels the week of New Year, "+
				"because it goes with the year of the day and not that of its week.\n"+
				"Use date_trunc('week', x), or the format '%%G-%%V'.", n.Expr)
		}
	}
}

// savedCalendar says that the fiscal periods of a result go by a calendar that a model saved.
func savedCalendar(r *review) {
	isFiscal := func(n node) bool { return n.IsCall("fiscal_year", "fiscal_quarter") }
	if r.Config != nil && slices.ContainsFunc(r.nodes, isFiscal) {
		r.raised = r.Config.SavedCalendar()
	}
}
