package advice

import (
	"slices"
	"strings"
)

var (
	// Aggregates whose result is wrong if a row is read twice or a text is read as 0.
	totals = words(`sum total avg median percentile_cont stddev stddev_samp stddev_pop
		variance variance_samp variance_pop var_samp var_pop`)
	otherAggregates = words(`count min max corr group_concat string_agg json_group_array json_group_object jsonb_group_array jsonb_group_object
		count_if array_agg listagg arbitrary any_value min_by max_by approx_distinct approx_percentile bool_and bool_or`)

	giveWhole    = words("count count_if approx_distinct length octet_length instr strpos unicode sign unixepoch date_diff")
	giveCounter  = words("row_number rank dense_rank ntile year quarter month week day hour minute")
	giveNumber   = words("avg total julianday percent_rank cume_dist sqrt pow power exp ln log")
	giveText     = words("substr substring printf format")
	giveArgument = words("nullif first_value last_value nth_value likely unlikely arbitrary any_value min_by max_by")
	giveAny      = words("coalesce ifnull min max least greatest")
	takeWhole    = words("substr substring ntile char nth_value")

	dateTypes = words("date datetime timestamp timestamptz time")
)

// isAggregate reports whether e folds the rows of a group into one value.
func (e *expr) isAggregate() bool {
	scalar := (e.name == "min" || e.name == "max") && len(e.args) > 1
	return e.op == opCall && !e.window && !scalar && (totals[e.name] || otherAggregates[e.name])
}

func (r *analysis) call(e *expr) value {
	if e.isAggregate() && e.scope.core != nil {
		e.scope.core.aggregates = true
		e.scope.core.picksRow = e.scope.core.picksRow || e.name == "min" || e.name == "max"
	}
	if len(e.args) > 0 && (e.isAggregate() && !strings.HasSuffix(e.name, "_object") || totals[e.name] || e.name == "round") {
		r.checkQuoted(e.scope, e.args[0])
	}
	r.checkQuoted(e.scope, e.rest...)
	for _, key := range e.partition {
		key.value.quotient.bucket()
	}
	if takeWhole[e.name] {
		for _, arg := range e.args {
			arg.value.quotient.excuse()
		}
	}
	if totals[e.name] && len(e.args) > 0 {
		r.checkTextTotal(e)
		r.totals = append(r.totals, e)
	}
	r.checkDateCall(e)
	v := r.result(e)
	v.computed, v.literal = true, nil
	return v
}

// result returns what a function gives.
func (r *analysis) result(e *expr) value {
	if v, isDate := r.dateCall(e); isDate {
		return v
	}
	switch name := e.name; {
	case giveWhole[name]:
		return value{kind: whole}
	case giveCounter[name]:
		return value{kind: whole, counter: true}
	case giveNumber[name]:
		return value{kind: number}
	case len(e.args) == 0:
		return value{}
	case giveAny[name]:
		return r.anyOf(e.args)
	case giveArgument[name]:
		return e.args[0].value
	}
	first := e.args[0].value
	switch e.name {
	case "iif", "if":
		return r.anyOf(e.args[1:])
	case "lag", "lead":
		return r.anyOf(slices.Concat(e.args[:1], e.args[min(2, len(e.args)):]))
	case "sum":
		return value{kind: first.numeric(), decimal: first.decimal}
	case "floor", "trunc", "truncate":
		first.quotient.excuse()
		fallthrough
	case "abs", "ceil", "ceiling", "round":
		v := value{kind: first.numeric(), origins: first.origins, altered: true}
		if e.name == "round" && r.sqlite() {
			v.kind = number
		}
		return v
	case "lower", "upper":
		return value{kind: text, origins: first.origins, extras: first.extras, altered: first.altered, anyCase: true, trimmed: first.trimmed, cased: e.name}
	case "trim", "ltrim", "rtrim":
		first.trimmed, first.altered = true, first.altered || len(e.args) > 1
		return first
	}
	if giveText[e.name] {
		return value{kind: text}
	}
	return value{}
}

// cast follows SQLite, which goes by parts of the type's name. Trino's names fit the same rules.
func (r *analysis) cast(e *expr) value {
	from := e.args[0].value
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(e.name, part) })
	}
	base, _, _ := strings.Cut(e.name, " ")
	switch {
	case dateTypes[base] && r.sqlite():
		r.warn("%s does not give a date: SQLite has no date type, so this CAST keeps only the leading number, such as 2026. "+
			"Dates are YYYY-MM-DD text: use them with no CAST, or use date(...) to drop the time of day.", e)
	case base == "date":
		return value{kind: day, literal: from.literal}
	case base == "timestamp":
		return value{kind: moment}
	case base == "interval":
	case has("int"):
		from.quotient.excuse()
		return value{kind: whole, counter: from.counter || from.shape != ""}
	case has("char", "clob", "text"):
		return value{kind: text}
	case has("real", "float", "double"):
		return value{kind: number}
	case has("dec", "num") && r.sqlite():
		return value{kind: from.numeric()} // an integer stays one
	}
	return value{}
}

// checkTextTotal warns of a sum or the like over text. Trino refuses those itself.
func (r *analysis) checkTextTotal(e *expr) {
	if !r.sqlite() {
		return
	}
	arg := e.args[0]
	if arg.value.kind.isDate() {
		r.warn("%s is taken over dates, which are stored as text, so only their years are read. Use julianday(%s) to calculate with days.", e, arg)
		return
	}
	for _, o := range arg.value.origins {
		if o.kind() == text {
			r.warn("%s is taken over %q, a text column: a value that is not a plain number is cut short or counts as 0. "+
				"Use a number column, count(...) to count rows, or CAST(... AS REAL) once the values are clean.", e, o.column.Name)
			return
		}
	}
}
