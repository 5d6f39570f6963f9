package advice

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/internal/failure"
	"reckon/store/internal/rel"
	"reckon/store/table"
)

const (
	maxHints  = 5  // ways out that one error names
	maxTables = 64 // of a text that are tried as the names of files
)

// The messages of SQLite, Trino and the guard that have something to learn from.
var (
	noColumn = regexp.MustCompile(
		`(?s)no such column: (?:"(.*)" - should this be|(.*))|Column '(.*)' cannot be resolved`)
	noFunction = regexp.MustCompile(
		`(?:no such function|not authorized to use function): (\S+)|Function '(.*)' not registered`)
	ambiguous = regexp.MustCompile(`ambiguous column name: (.*)|Column '(.*)' is ambiguous`)
	nearWord  = regexp.MustCompile(`near "(\w+)": syntax error|mismatched input '(\w+)'`)
	badSyntax = regexp.MustCompile(`syntax error|unrecognized token|incomplete input|mismatched input|` +
		`wrong number of arguments|Only SELECT can run|has no meaning|is not a number|has no value|is never closed`)
)

// captured returns the first group that pattern captures in text.
func captured(pattern *regexp.Regexp, text string) (string, bool) {
	groups := pattern.FindStringSubmatch(text)
	if groups == nil {
		return "", false
	}
	return strings.Join(groups[1:], ""), true // only one of them is set
}

// Explain returns err, the guard's or the engine's error for sql, with what the
// next try needs. The result wraps err, or is err where there is nothing to add.
func (a Advisor) Explain(sql string, err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	tokens, _ := guard.Lex(sql, a.Dialect) // a text that it refuses has no tokens to learn from
	column, isColumn := captured(noColumn, message)
	function, isFunction := captured(noFunction, message)
	var unknownTable *guard.TableError

	// Every habit in the text is named at once, since the engine stops at the first.
	var hints, habits []string
	if isColumn || isFunction || errors.As(err, &unknownTable) || badSyntax.MatchString(message) {
		habits = a.habits(tokens)
		hints = append(a.unquotedNames(sql, message), habits...)
	}
	text := message
	file, datasets := a.fileAsTable(sql, unknownTable != nil)
	switch name, isAmbiguous := captured(ambiguous, message); {
	case file != "" && (unknownTable != nil || badSyntax.MatchString(message)):
		text = fmt.Sprintf("Unknown table %.100q. Write %s: a dataset's name has no path, extension or schema.",
			file, strings.Join(datasets, " or "))
	case len(habits) > 0 && (foreignWords[strings.ToLower(column+function)] ||
		unknownTable != nil && afterIn(sql, unknownTable.Name)):
		text = "There is a syntax error." // the engine took a part of it for a name, which would mislead
	case unknownTable != nil:
		text = a.explainTable(unknownTable.Name)
	case isColumn:
		text = a.explainColumn(sql, column, message)
	case isAmbiguous:
		text = a.explainAmbiguous(sql, name, message)
	case isFunction:
		text = a.explainFunction(function)
	}
	for _, known := range knownErrors {
		if known.pattern.MatchString(message) {
			hints = append(hints, known.hint)
		}
	}
	if len(hints) > 0 {
		if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
			text += "."
		}
		text += " " + strings.Join(hints[:min(len(hints), maxHints)], " ")
	}
	if text == message {
		return err
	}
	if slices.Contains(habits, noCatalog) || unknownTable != nil && catalogs.MatchString(unknownTable.Name) {
		return failure.New(text, err, table.ErrNoCatalog)
	}
	return failure.New(text, err)
}

// Words of other dialects' forms that the engine reads as a column or a function.
var foreignWords = words(`top interval sysdate date timestamp
	year quarter month week day hour minute second dd mm yy yyyy`)

// afterIn reports whether name stands after IN, where SQLite expects a table, as in position('a' IN region).
func afterIn(sql, name string) bool {
	sql, name = strings.ToLower(sql), strings.ToLower(name)
	return strings.Contains(sql, " in "+name) || strings.Contains(sql, " in '"+name)
}

var catalogs = regexp.MustCompile(
	`(?i)(^|\.)(information_schema|pg_catalog|sys|system)\.|(^|\.)(sqlite_|pragma_|pg_|dbstat$)`)

func (a Advisor) explainTable(name string) string {
	text := (&table.UnknownError{Kind: "table", Name: name, Choices: a.Datasets.Names()}).Error()
	lower := strings.ToLower(name)
	switch {
	case catalogs.MatchString(name):
		return fmt.Sprintf("The table %.100q cannot be read: only the datasets can.", name)
	case lower == "dual":
		return text + " A SELECT needs no FROM."
	case lower == "generate_series" && a.Dialect == guard.SQLite:
		return text + " For a series, write " +
			"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 12)."
	case lower == "unnest" && a.Dialect == guard.SQLite:
		return text + " For the items of a JSON array, use json_each(x)."
	case strings.HasPrefix(lower, "read_") || strings.ContainsAny(lower, "./"):
		return text + " Name a dataset alone, with no path, extension or schema."
	}
	return text
}

// tableText finds what stands for a table, in quotes or bare, also inside the likes of read_csv(...).
var tableText = regexp.MustCompile(`(?i)\b(?:from|join)\s+(?:\w+\s*\(\s*)?(?:['"\x60\[]([^'"\x60\]]+)|([^\s(),;]+))`)

// fileAsTable returns the first table in sql that is named as a file, and that file's datasets.
// A name in quotes is sound syntax, so it counts only if a table is unknown.
func (a Advisor) fileAsTable(sql string, quotedToo bool) (file string, datasets []string) {
	for _, match := range tableText.FindAllStringSubmatch(sql, maxTables) {
		file = match[2]
		if quotedToo {
			file += match[1]
		}
		base := file[strings.LastIndexAny(file, `/\`)+1:]
		isFile := func(s table.Source) bool {
			name := path.Base(s.File)
			return strings.EqualFold(base, name) || strings.EqualFold(base, strings.TrimSuffix(name, path.Ext(name)))
		}
		if base == "" || plainName.MatchString(file) {
			continue
		}
		for _, d := range a.Datasets {
			if slices.ContainsFunc(d.Sources, isFile) && len(datasets) < maxListed {
				name := d.Name
				if !plainName.MatchString(name) || keywords[name] {
					name = `"` + name + `"`
				}
				datasets = append(datasets, "FROM "+name)
			}
		}
		if len(datasets) > 0 {
			return file, datasets
		}
	}
	return "", nil
}

// functions returns the names that a misspelt function may stand for. Trino's are not known.
func (a Advisor) functions() []string {
	if a.Dialect == guard.SQLite {
		return rel.SQLiteFunctions
	}
	return nil
}

func (a Advisor) explainFunction(name string) string {
	text := fmt.Sprintf("The function %.100q is not available.", name)
	if _, isHabit := foreignFunctions[a.Dialect][strings.ToLower(name)]; isHabit {
		return text
	}
	near := (&table.UnknownError{Name: name, Choices: a.functions()}).Nearest()
	if near != "" && strings.EqualFold(near[:1], name[:1]) && !strings.EqualFold(near, name) {
		return fmt.Sprintf("%s Did you mean %s?", text, near)
	}
	if a.Dialect == guard.Trino {
		return text + " Use Trino's own functions."
	}
	return text + " Use SQLite's text, number, date, JSON, aggregate and window functions, " +
		"or an added one such as median, stddev, corr, date_trunc or quarter."
}

// distinct returns names without repeats, in their order.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeat := seen[name]
		seen[name] = true
		return repeat
	})
}
