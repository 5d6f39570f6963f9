package rel

import (
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/table"
)

// A Class says over which rows a function works.
type Class uint8

// The classes. An Aggregate can also be used over a window.
const (
	Scalar Class = iota + 1
	Aggregate
	WindowOnly
)

// A Function is what is known of a SQL function.
type Function struct {
	Class Class
	// InSQLite says that a query on files may call it. The others are Trino's, and are known for their types.
	InSQLite bool
	// Adds marks an aggregate that calculates with all its numbers.
	// It is wrong if it reads a row twice, or a text as 0.
	Adds bool
	// OverNoRows is what an aggregate gives for a group with no rows.
	OverNoRows table.Value
	// Random marks a function that gives another result at each call.
	Random bool
	// Counts marks a function that numbers rows, or parts of the calendar.
	Counts bool
	// ReadsDate marks a function that takes a date, and DateAt is its place among the arguments. Modifiers follow it.
	ReadsDate bool
	DateAt    int

	// passes returns the arguments of which the function gives one unchanged.
	passes func(e *Expr) []*Expr
	gives  func(e *Expr, d guard.Dialect) Type
}

// A family is some functions that are alike.
type family struct {
	sqlite, trino string // their names. Those of both engines are under sqlite
	Function
}

// families is the one table of functions. It is also the list that SQLite's authorizer allows, so it
// leaves out those that reach outside the data (load_extension, fts3_tokenizer, sqlite_log), and those
// that take quadratic time and cannot be stopped (json_patch, unhex).
var families = []family{
	// Numbers.
	{"abs ceil ceiling floor trunc", "truncate", Function{gives: sameNumber}},
	{"round", "", Function{gives: rounded}},
	{"sign", "", Function{gives: always(Integer)}},
	{`acos acosh asin asinh atan atan2 atanh cos cosh degrees exp ln log log10 log2 pi pow power
		radians sin sinh sqrt tan tanh normal_cdf t_cdf`, "", Function{gives: always(Number)}},
	{"mod", "", Function{}},
	{"random", "rand uuid", Function{Random: true}},
	{"randomblob", "", Function{Random: true}},

	// Texts.
	{"length octet_length instr unicode", "strpos", Function{gives: always(Integer)}},
	{`casefold char concat concat_ws format hex lower printf quote soundex sqlite_version typeof
		unistr unistr_quote upper`, "", Function{gives: always(Text)}},
	{"substr substring", "", Function{gives: partOfText}},
	{"ltrim rtrim trim", "", Function{gives: trimmed}},
	{"glob like regexp", "", Function{gives: always(Boolean)}},
	{"replace zeroblob", "", Function{}},

	// Choices.
	{"coalesce ifnull", "greatest least", Function{passes: allArguments}},
	{"if iif", "", Function{passes: branchResults}},
	{"likelihood likely nullif unlikely", "", Function{passes: firstArgument}},

	// Dates.
	{"date", "", Function{ReadsDate: true, gives: always(Day)}},
	{"datetime", "", Function{ReadsDate: true, gives: always(Timestamp)}},
	{"time", "", Function{ReadsDate: true}},
	{"julianday", "", Function{ReadsDate: true, gives: always(Number)}},
	{"unixepoch", "", Function{ReadsDate: true, gives: always(Integer)}},
	{"strftime", "", Function{ReadsDate: true, DateAt: 1, gives: formatted}},
	{"date_trunc", "", Function{ReadsDate: true, DateAt: 1, gives: truncated}},
	{"year quarter month day fiscal_year fiscal_quarter", "week hour minute",
		Function{ReadsDate: true, Counts: true, gives: always(Integer)}},
	{"period_start", "", Function{gives: always(Day)}},
	{"current_date", "", Function{gives: always(Day)}},
	{"current_timestamp", "now", Function{gives: always(Timestamp)}},
	{"current_time timediff", "", Function{}},
	{"", "date_diff", Function{gives: always(Integer)}},

	// JSON.
	{`-> ->> json json_array json_array_length json_error_position json_extract json_insert json_object
		json_pretty json_quote json_remove json_replace json_set json_type json_valid jsonb jsonb_array
		jsonb_extract jsonb_insert jsonb_object jsonb_remove jsonb_replace jsonb_set`, "", Function{}},

	// Aggregates. With two arguments or more, min and max are scalar.
	{"count", "approx_distinct count_if", Function{Class: Aggregate, OverNoRows: table.Int(0), gives: always(Integer)}},
	{"sum", "", Function{Class: Aggregate, Adds: true, gives: sameNumber}},
	{"total", "", Function{Class: Aggregate, Adds: true, OverNoRows: table.Real(0), gives: fractional}},
	{"avg median percentile_cont stddev stddev_pop stddev_samp", "",
		Function{Class: Aggregate, Adds: true, gives: fractional}},
	{"var_pop var_samp variance variance_pop variance_samp skewness kurtosis", "",
		Function{Class: Aggregate, Adds: true, gives: always(Number)}},
	{"corr regr_intercept regr_r2 regr_slope", "", Function{Class: Aggregate, gives: always(Number)}},
	{"max min mode", "", Function{Class: Aggregate, passes: allArguments}},
	{"", "any_value arbitrary max_by min_by", Function{Class: Aggregate, passes: firstArgument}},
	{"json_group_array jsonb_group_array", "", Function{Class: Aggregate, OverNoRows: table.Text("[]")}},
	{"json_group_object jsonb_group_object", "", Function{Class: Aggregate, OverNoRows: table.Text("{}")}},
	{"group_concat string_agg", "approx_percentile array_agg bool_and bool_or listagg", Function{Class: Aggregate}},

	// Windows.
	{"dense_rank ntile rank row_number", "", Function{Class: WindowOnly, Counts: true, gives: always(Integer)}},
	{"cume_dist percent_rank", "", Function{Class: WindowOnly, gives: always(Number)}},
	{"first_value last_value nth_value", "", Function{Class: WindowOnly, passes: firstArgument}},
	{"lag lead", "", Function{Class: WindowOnly, passes: valueAndDefault}},
}

var functions = map[string]Function{}

// SQLiteFunctions are the names of all the functions that a query on files may call, sorted.
var SQLiteFunctions []string

// The table is filled here, and not where it is declared, because the functions in it look it up.
func init() {
	for _, family := range families {
		f := family.Function
		if f.Class == 0 {
			f.Class = Scalar
		}
		if f.passes != nil {
			f.gives = func(e *Expr, _ guard.Dialect) Type { return Either(f.passes(e)) }
		}
		for name := range strings.FieldsSeq(family.trino) {
			functions[name] = f
		}
		f.InSQLite = true
		for name := range strings.FieldsSeq(family.sqlite) {
			functions[name] = f
			SQLiteFunctions = append(SQLiteFunctions, name)
		}
	}
	slices.Sort(SQLiteFunctions)
}

// Choices returns the expressions of which e gives one unchanged, such as the results of a CASE or the
// arguments of coalesce. It returns none for an expression that makes values of its own.
func (e *Expr) Choices() []*Expr {
	if passes := e.Function().passes; passes != nil {
		return passes(e)
	}
	return branchResults(e)
}

// ReadsClock reports whether e itself, apart from its arguments, may ask for the present time.
func (e *Expr) ReadsClock() bool {
	f := e.Function()
	isNow := e.IsText() && strings.EqualFold(e.Value.String(), "now")
	return isNow || f.ReadsDate && len(e.Args) <= f.DateAt ||
		e.IsCall("current_date", "current_time", "current_timestamp")
}

func allArguments(e *Expr) []*Expr  { return e.Args }
func firstArgument(e *Expr) []*Expr { return e.Args[:min(1, len(e.Args))] }

func valueAndDefault(e *Expr) []*Expr {
	return slices.Concat(firstArgument(e), e.Args[min(2, len(e.Args)):])
}

func branchResults(e *Expr) []*Expr {
	_, results := e.Branches()
	return results
}

func always(k Kind) func(*Expr, guard.Dialect) Type {
	return func(*Expr, guard.Dialect) Type { return Type{Kind: k} }
}

func sameNumber(e *Expr, _ guard.Dialect) Type {
	of := e.arg(0)
	return Type{Kind: of.InArithmetic(), Unit: of.Unit, Decimal: of.Decimal && e.Name == "sum"}
}

func fractional(e *Expr, _ guard.Dialect) Type { return Type{Kind: Number, Unit: e.arg(0).Unit} }

func rounded(e *Expr, d guard.Dialect) Type {
	if d == guard.SQLite {
		return fractional(e, d)
	}
	return sameNumber(e, d)
}

// trimmed gives the type of trim.
// A value keeps its kind, since stored dates and formatted texts have no spaces at their ends.
func trimmed(e *Expr, _ guard.Dialect) Type {
	of := e.arg(0)
	if of.Kind.IsNumber() || len(e.Args) > 1 {
		return Type{Kind: Text}
	}
	of.Constant = table.Value{}
	return of
}

func truncated(_ *Expr, d guard.Dialect) Type {
	if d == guard.SQLite {
		return Type{Kind: Day}
	}
	return Type{}
}
