package advice

import (
	"regexp"
	"slices"
	"strings"

	"reckon/guard"
)

const (
	noCatalog   = "SQL cannot list the tables or their columns."
	useLimit    = "For the first rows, end the query with LIMIT n."
	useSubquery = "To filter on a window function, " +
		"compute it in a WITH clause and put the condition in the outer WHERE."
	useDateParts  = "For a part of a date, write year(x), quarter(x), month(x), day(x) or strftime('%Y-%m', x)."
	useModifiers  = "To move a date, write date(x, '+1 month') or date('now', '-7 days')."
	useNow        = "For the present, write date('now') or datetime('now'); both are UTC."
	usePercentile = "For a percentile, write percentile_cont(x, 0.9) or median(x), with no WITHIN GROUP."
	useRollup     = "For subtotals, join one SELECT for each level with UNION ALL."
	useDateText   = "Write a date as plain text, as in '2026-09-01', with no type before it; " +
		"date(x) drops a time of day."
)

// A habit is a way of writing from another dialect. Its patterns, split by |, are
// tokens: # is a number, ' a string, () a group, ^ the start of the statement.
type habit struct {
	patterns string
	hint     string
}

var sharedHabits = []habit{
	{"^ show|^ describe|^ desc|^ pragma|^ . tables|^ . schema", noCatalog},
	{"select top #|select top ()|distinct top #", "There is no TOP. " + useLimit},
	{"qualify", "There is no QUALIFY. " + useSubquery},
	{"distinct on ()", "There is no DISTINCT ON. " +
		"Number the rows with row_number() OVER (PARTITION BY ... ORDER BY ...) " +
		"in a WITH clause, and keep number 1."},
	{"* except ()|* exclude", "Columns cannot be left out of *. List those that you want."},
	{"group by all|order by all", "There is no BY ALL. List the columns, or their numbers."},
	{"minus select", "Write EXCEPT for MINUS."},
	{"^ from", "Start with SELECT: SELECT * FROM table."},
}

var foreignHabits = [...][]habit{
	guard.SQLite: {
		{"ilike", "There is no ILIKE. " +
			"Write LIKE, which ignores the case of A to Z, or lower(x) LIKE for other letters."},
		{"::", "There is no :: cast. Write CAST(x AS REAL), CAST(x AS INTEGER) or, for a day, date(x)."},
		{"rlike|similar to|~ '|~ * '", "To match a regular expression, write x REGEXP 'pattern'."},
		{"interval '|interval #", "There is no INTERVAL. " + useModifiers},
		{"date '|timestamp '", useDateText},
		{"fetch first|fetch next|offset # rows", "There is no FETCH. Write LIMIT n OFFSET m."},
		{"within group", usePercentile + " To join texts in order, write group_concat(x, ', ' ORDER BY x)."},
		{"with rollup|grouping sets", useRollup},
		{"at time zone", "There are no time zones. Shift a time with datetime(x, '+2 hours')."},
		{"= any ()|> any ()|< any ()|> all ()|< all ()|>= all ()|<= all ()|<> all ()",
			"There is no ANY or ALL. Use IN, or compare with a subquery's min or max."},
		{"separator '", "Write group_concat(x, ', ') with the separator as its second argument."},
		{"lateral ()|cross apply|outer apply",
			"There are no lateral joins. Use a correlated subquery in the select list, or a window function."},
		{"ignore nulls", "There is no IGNORE NULLS. Leave out the rows with NULL in a subquery first."},
		{"pivot ()", "There is no PIVOT. Write sum(x) FILTER (WHERE ...) for each column."},
		{"union ()|union all ()|except ()|intersect ()",
			"The SELECTs of a UNION cannot stand in parentheses. Remove them, or write SELECT * FROM (SELECT ...)."},
		{"in '", "Put the list after IN in parentheses: IN ('a', 'b')."},
		{"from # for", "For a part of a text, write substr(x, start, length)."},
		{"sysdate", useNow},
	},
	guard.Trino: {
		{"ilike", "There is no ILIKE. Write lower(x) LIKE with a pattern in lower case."},
		{"regexp '|rlike '|glob '", "To match a regular expression, write regexp_like(x, 'pattern')."},
		{"::", "There is no :: cast. Write CAST(x AS double), or another type."},
		{"limit # offset", "Put OFFSET before LIMIT."},
		{"collate nocase", "To ignore case, compare lower(x)."},
	},
}

// foreignFunctions has the way out for each function of another dialect.
var foreignFunctions = [...]map[string]string{
	guard.SQLite: byName(map[string]string{
		"extract date_part datepart datename": useDateParts,
		"dayofweek weekday dayname monthname week weekofyear hour": "Write strftime('%w', x) for the weekday " +
			"(0 is Sunday), '%V' for the week, '%m' for the month and '%H' for the hour.",
		"datediff date_diff timestampdiff age months_between": "For the days between two dates, " +
			"write julianday(later) - julianday(earlier).",
		"dateadd date_add date_sub adddate add_months timestampadd":                   useModifiers,
		"now getdate getutcdate curdate today sysdate current_date current_timestamp": useNow,
		"date_format to_char format_date formatdatetime": "To format a date, write strftime('%Y-%m', x); " +
			"for a number, printf('%.2f', x).",
		"to_date str_to_date to_timestamp parse_date date_parse": useDateText,

		"datetrunc":        "Write date_trunc('month', x).",
		"last_day eomonth": "For the month's last day, write date(x, 'start of month', '+1 month', '-1 day').",
		"split_part":       "To split a text, use substr with instr, as in substr(x, 1, instr(x, ',') - 1).",

		"len char_length character_length":     "For the length of a text, write length(x).",
		"isnull nvl":                           "To replace NULL, write coalesce(x, 0); to test for it, x IS NULL.",
		"left right":                           "For the ends of a text, write substr(x, 1, n) or substr(x, -n).",
		"position charindex strpos locate":     "To find a text, write instr(text, part).",
		"contains starts_with ends_with":       "To test for a part of a text, write x LIKE '%part%'.",
		"regexp_like regexp_matches":           "To match a regular expression, write x REGEXP 'pattern'.",
		"greatest least":                       "Write max(a, b) or min(a, b).",
		"convert try_cast safe_cast to_number": "To convert a value, write CAST(x AS REAL), or AS INTEGER or TEXT.",
		"listagg array_agg":                    "To join texts, write group_concat(x, ', ').",
		"count_if countif":                     "To count some rows, write count(*) FILTER (WHERE ...).",

		"approx_distinct approx_count_distinct count_distinct": "Write count(DISTINCT x).",
		"safe_divide div0": "Write 1.0 * a / nullif(b, 0).",
		"percentile percentile_disc quantile quantile_cont approx_percentile": usePercentile,

		"stdev std":           "Write stddev(x).",
		"mean average":        "Write avg(x).",
		"any_value arbitrary": "For any one value of a group, write min(x).",
		"rollup cube":         useRollup,
	}),
	guard.Trino: byName(map[string]string{
		"strftime":                "To format a date, write date_format(x, '%Y-%m').",
		"julianday datediff":      "For the days between two dates, write date_diff('day', earlier, later).",
		"dateadd":                 "To move a date, write date_add('month', 1, x).",
		"getdate datetime":        "Write current_timestamp for the present, and CAST(x AS timestamp) to convert.",
		"ifnull isnull nvl":       "To replace NULL, write coalesce(x, 0).",
		"iif":                     "Write if(condition, a, b).",
		"len":                     "For the length of a text, write length(x).",
		"instr":                   "To find a text, write strpos(text, part).",
		"printf":                  "Write format('%.2f', x).",
		"total":                   "Write coalesce(sum(x), 0).",
		"group_concat string_agg": "To join texts, write array_join(array_agg(x), ', ').",
		"median percentile_cont":  "Write approx_percentile(x, 0.5), which is approximate.",
	}),
}

// byName gives each word of a key that key's hint.
func byName(hints map[string]string) map[string]string {
	all := map[string]string{}
	for names, hint := range hints {
		for name := range words(names) {
			all[name] = hint
		}
	}
	return all
}

// knownErrors are messages that have one way out, whatever the query.
var knownErrors = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile(`^integer overflow`),
		"The result does not fit in 64 bits. Calculate with reals, as in sum(1.0 * x), which keeps 15 digits."},
	{regexp.MustCompile(`misuse of aggregate|WHERE clause cannot contain aggregations`),
		"Filter on an aggregate with HAVING, not WHERE. " +
			"To aggregate an aggregate, compute the inner one in a WITH clause."},
	{regexp.MustCompile(`misuse of (aliased )?window function`), useSubquery},
	{regexp.MustCompile(`(ORDER BY|LIMIT) clause should come after`),
		"To sort or limit one part, write SELECT * FROM (SELECT ... LIMIT n)."},
	{regexp.MustCompile(`wrong number of arguments to function (?i:count)\(`),
		"To count combinations, write SELECT count(*) FROM (SELECT DISTINCT a, b FROM ...)."},
	{regexp.MustCompile(`The character '\^'`), "For a power, write power(x, y)."},
	{regexp.MustCompile(`Cannot (apply operator|check if).*` +
		`(\b(date|timestamp)\b.*varchar|varchar.*\b(date|timestamp)\b)`),
		"Dates do not compare with text here. Write DATE '2026-09-01'."},
	{regexp.MustCompile(`Division by zero`), "Write a / nullif(b, 0), which is NULL where b is 0."},
}

// habits returns the hints for the other dialects' ways among tokens.
func (a Advisor) habits(tokens []guard.Token) []string {
	// The tokens are written in the notation of the patterns, so that they can be searched as text.
	var text strings.Builder
	var calls []string
	var write func(tokens []guard.Token)
	write = func(tokens []guard.Token) {
		for i, t := range tokens {
			switch t.Kind {
			case guard.Number:
				text.WriteString(" #")
			case guard.String:
				text.WriteString(" '")
			case guard.Word, guard.Symbol:
				text.WriteString(" " + strings.ToLower(t.Text))
			case guard.Group:
				text.WriteString(" ()")
				if i > 0 && tokens[i-1].Kind == guard.Word {
					calls = append(calls, strings.ToLower(tokens[i-1].Text))
				}
			default:
				text.WriteString(" name")
			}
		}
		text.WriteString(" ;")
		for _, t := range tokens {
			if t.Kind == guard.Group {
				write(t.Inner)
			}
		}
	}
	text.WriteString(" ^")
	write(tokens)

	var hints []string
	for _, name := range distinct(calls) {
		hint, foreign := foreignFunctions[a.Dialect][name]
		if foreign && (strings.HasPrefix(name, "current_") || !slices.Contains(a.functions(), name)) {
			hints = append(hints, hint)
		}
	}
	occurs := func(pattern string) bool { return strings.Contains(text.String(), " "+pattern+" ") }
	for _, h := range slices.Concat(sharedHabits, foreignHabits[a.Dialect]) {
		if slices.ContainsFunc(strings.Split(h.patterns, "|"), occurs) {
			hints = append(hints, h.hint)
		}
	}
	return distinct(hints)
}
