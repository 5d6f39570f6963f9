package trino

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"reckon/store/internal/rel"
)

// templates has the SQL of each call that needs only a fixed rewrite, by the function's name and number of arguments.
// $v1 is the first argument as it is, $t1 the same as text, and $r1 as a double.
var templates = map[string]string{
	"abs/1": "abs($v1)", "sign/1": "sign($v1)", "pi/0": "pi()", "exp/1": "exp($r1)",
	"ceil/1": "ceil($v1)", "ceiling/1": "ceil($v1)", "floor/1": "floor($v1)", "trunc/1": "truncate($r1)",
	// SQLite gives NULL where Trino gives NaN or an infinity.
	"sqrt/1": "IF($r1 >= 0, sqrt($r1))", "mod/2": "mod($r1, nullif($r2, 0))",
	"ln/1": "IF($r1 > 0, ln($r1))", "log2/1": "IF($r1 > 0, log2($r1))",
	"log/1": "IF($r1 > 0, log10($r1))", "log10/1": "IF($r1 > 0, log10($r1))",
	"pow/2":   "IF(NOT is_nan(power($r1, $r2)), power($r1, $r2))",
	"power/2": "IF(NOT is_nan(power($r1, $r2)), power($r1, $r2))",

	"nullif/2": "nullif($v1, $v2)", "ifnull/2": "coalesce($v1, $v2)",

	"lower/1": "lower($t1)", "upper/1": "upper($t1)", "length/1": "length($t1)", "instr/2": "strpos($t1, $t2)",
	"replace/3": "IF($t2 = '', $t1, replace($t1, $t2, $t3))",
	"trim/1":    "trim($t1, ' ')", "ltrim/1": "ltrim($t1, ' ')", "rtrim/1": "rtrim($t1, ' ')",
	"trim/2": "trim($t1, $t2)", "ltrim/2": "ltrim($t1, $t2)", "rtrim/2": "rtrim($t1, $t2)",
}

var placeholder = regexp.MustCompile(`\$[vtr]\d`)

func (t translator) call(e *rel.Expr) string {
	sql := t.callAsText(e)
	if e.Type.Kind.IsDate() && e.IsCall("strftime", "substr", "substring", "trim", "ltrim", "rtrim") {
		// It is compared with dates, so it must be one.
		if e.Type.Kind == rel.Day {
			return "CAST(" + sql + " AS DATE)"
		}
		return "CAST(" + sql + " AS TIMESTAMP)"
	}
	return sql
}

func (t translator) callAsText(e *rel.Expr) string {
	if template, found := templates[fmt.Sprint(e.Name, "/", len(e.Args))]; found {
		return placeholder.ReplaceAllStringFunc(template, func(place string) string {
			as := map[byte]func(*rel.Expr) string{'v': t.Value, 't': t.text, 'r': t.real}[place[1]]
			return as(e.Args[place[2]-'1'])
		})
	}
	switch n := len(e.Args); {
	case e.Window != nil && e.Text == "": // a merge made it, so it means the same on both engines
		return t.Call(e, e.Name, t.List(e.Args))
	case e.Window != nil:
		return t.unsupported(e)
	case e.IsAggregate():
		return t.aggregate(e)
	case e.Function().ReadsDate || strings.HasPrefix(e.Name, "current_"):
		return t.dateCall(e)
	case e.IsCall("coalesce") && n > 1:
		return "coalesce(" + t.List(e.Args) + ")"
	case e.IsCall("min"):
		return "least(" + t.List(e.Args) + ")"
	case e.IsCall("max"):
		return "greatest(" + t.List(e.Args) + ")"
	case e.IsCall("iif", "if") && n > 1:
		return t.Cases(e)
	case e.IsCall("round") && n == 1:
		return "round(" + t.Value(e.Args[0]) + ")"
	case e.IsCall("round") && n == 2 && e.Args[1].Op == rel.Literal: // SQLite never rounds to tens
		return "round(" + t.Value(e.Args[0]) + ", " + strconv.FormatInt(max(e.Args[1].Value.Int(), 0), 10) + ")"
	case e.IsCall("substr", "substring") && (n == 2 || n == 3):
		return t.substring(e)
	case e.IsCall("concat") && n > 0: // which passes over NULL
		parts := []string{"''"}
		for _, arg := range e.Args {
			parts = append(parts, "coalesce("+t.text(arg)+", '')")
		}
		return "concat(" + strings.Join(parts, ", ") + ")"
	default:
		return t.unsupported(e)
	}
}

// substring follows SQLite, where a start below 0 counts from the end, a length
// below 0 takes what lies before the start, and whatever falls outside the text is dropped.
func (t translator) substring(e *rel.Expr) string {
	text, plain := t.text(e.Args[0]), true
	for _, arg := range e.Args[1:] {
		plain = plain && arg.Op == rel.Literal && arg.Type.Kind == rel.Integer && arg.Value.Int() > 0
	}
	if plain {
		return "substr(" + text + ", " + t.List(e.Args[1:]) + ")"
	}
	start := fmt.Sprintf("IF(%s < 0, length(%s) + 1 + %[1]s, %[1]s)", t.integer(e.Args[1]), text)
	if len(e.Args) == 2 {
		return "substr(" + text + ", greatest(" + start + ", 1))"
	}
	end := start + " + " + t.integer(e.Args[2])
	first := fmt.Sprintf("greatest(least(%s, %s), 1)", start, end)
	return fmt.Sprintf("substr(%s, %s, greatest(%s, %s) - %[2]s)", text, first, start, end)
}

var statistics = map[string]string{
	"avg":    "avg", // that of a decimal would be rounded to its scale
	"stddev": "stddev_samp", "stddev_samp": "stddev_samp", "stddev_pop": "stddev_pop",
	"variance": "var_samp", "variance_samp": "var_samp", "var_samp": "var_samp",
	"variance_pop": "var_pop", "var_pop": "var_pop",
}

func (t translator) aggregate(e *rel.Expr) string {
	switch n := len(e.Args); {
	case e.IsCall("count") && n == 0:
		return t.Call(e, e.Name)
	case e.IsCall("corr", "regr_slope", "regr_intercept") && n == 2:
		return t.Call(e, e.Name, t.real(e.Args[0]), t.real(e.Args[1]))
	case n != 1:
		return t.unsupported(e)
	case e.IsCall("count", "min", "max"):
		return t.Call(e, e.Name, t.Value(e.Args[0]))
	case e.IsCall("sum"):
		return t.Call(e, e.Name, t.Value(asNumber(e.Args[0])))
	case statistics[e.Name] != "":
		return t.Call(e, statistics[e.Name], t.real(e.Args[0]))
	case e.IsCall("total"):
		return "coalesce(" + t.Call(e, "sum", t.real(e.Args[0])) + ", 0)"
	case e.IsCall("median"): // Trino's own is approximate. This one takes the middle value from each end.
		sorted := "array_sort(filter(" + t.Call(e, "array_agg", t.real(e.Args[0])) + ", v -> v IS NOT NULL))"
		return "transform(ARRAY[" + sorted + "], a -> " +
			"(element_at(a, cardinality(a) / 2 + 1) + element_at(a, -1 - cardinality(a) / 2)) / 2)[1]"
	default:
		return t.unsupported(e)
	}
}
