package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"reckon/guard"
	"reckon/store/table"
)

// A Level says how much of a dataset is closed to saved settings. Each level includes those before it.
type Level int

// The levels.
const (
	Open        Level = iota
	FixedSource       // it keeps its files and sheets, and no other dataset reads them
	FixedCells        // its files are read with the user's settings alone
	FixedRows         // it is not shaped either, because the where of another dataset looks into it
)

// closedFrom returns the lowest level at which a key cannot be saved.
// A key that is not named here is taken to change how a file is read.
func closedFrom(key string) Level {
	switch key {
	case "about", "time", "accept":
		return FixedRows + 1 // these can always be saved
	case "value", "where", "unpivot", "joins":
		return FixedRows
	case "files", "sheets", "sql":
		return FixedSource
	default:
		return FixedCells
	}
}

// Limits keep saved settings from showing anything that the user's hide, sheets and where keep back.
type Limits struct {
	name   func(string) string // gives the name of the dataset that an entry is for
	tables map[string]*limit

	// TakesClosedFile, if not nil, reports whether a pattern matches a file of a dataset that is not Open.
	TakesClosedFile func(patterns []string) bool
}

type limit struct {
	level   Level
	because string // the user's setting that closes the dataset, such as "the where of log"

	columns map[string]bool // those that are hidden or that a where reads, folded
	joins   bool            // a where may follow its joins
}

// Limits returns the limits that the user's settings put on saved ones. Call it before AddSaved.
// datasets are those read with the user's settings alone, and name maps an entry's name to its dataset's.
func (c *Config) Limits(datasets table.Datasets, name func(string) string) *Limits {
	l := &Limits{name: name, tables: map[string]*limit{}}
	for _, t := range c.Tables {
		if len(t.Sheets) > 0 {
			l.close(t.Name, FixedSource, "the sheets of "+t.Name)
		}
		for column, settings := range t.Columns {
			if settings.Hide {
				l.close(t.Name, FixedCells, "the hide in "+t.Name).columns[foldName(column)] = true
			}
		}
		if t.Where != "" {
			f := filter{config: c, limits: l, datasets: datasets,
				because: "the where of " + t.Name, seen: map[string]bool{}}
			f.closeOwn(t)
		}
	}
	return l
}

func (l *Limits) close(name string, level Level, because string) *limit {
	name = foldName(l.name(name))
	if l.tables[name] == nil {
		l.tables[name] = &limit{columns: map[string]bool{}}
	}
	closed := l.tables[name]
	if level > closed.level {
		closed.level, closed.because = level, because
	}
	return closed
}

func (l *Limits) of(name string) *limit {
	return cmp.Or(l.tables[foldName(l.name(name))], &limit{})
}

// Any reports whether the user keeps anything back.
func (l *Limits) Any() bool { return len(l.tables) > 0 }

// A Unit is a file or a stack, as the user's settings alone have it read.
type Unit struct {
	Names    []string // all under which settings may apply to it
	Prefixes []string // if it could not be read, those with which the names of its tables may start
	Hides    bool     // a hide applies to it
}

// CloseUnit gives all of a unit's names the highest level that any of them has, up to FixedCells, and returns it.
func (l *Limits) CloseUnit(u Unit) Level {
	var most limit
	consider := func(closed *limit) {
		if closed.level > most.level {
			most = *closed
		}
	}
	for _, name := range u.Names {
		consider(l.of(name))
	}
	for _, prefix := range u.Prefixes {
		for _, name := range slices.Sorted(maps.Keys(l.tables)) {
			if strings.HasPrefix(name, foldName(prefix)) {
				consider(l.tables[name])
			}
		}
	}
	if u.Hides {
		consider(&limit{level: FixedCells, because: "a hide"})
	}
	level := min(most.level, FixedCells)
	if level == Open {
		return Open
	}
	for _, name := range u.Names {
		l.close(name, level, most.because)
	}
	return level
}

// refuse returns why one of a table's saved settings cannot be used, or nil.
// isNew says that the user's file has no settings at that place, as for a column that only the saved file names.
func (l *Limits) refuse(t Table, path keyPath, isNew bool) error {
	column, key := path.setting()
	if key == "hide" {
		return errors.New("hide can be set or undone only in reckon.yaml.")
	}
	if key == "files" && l.TakesClosedFile != nil && l.TakesClosedFile(t.Files) {
		return errors.New("files matches a file of which reckon.yaml keeps something back, " +
			"so it can be set only there.")
	}
	if isNew && t.Column(column).Value != "" && slices.Contains([]string{"type", "dates", "decimal"}, key) {
		key = "value" // it describes the computed value, not the file's cells
	}
	closed := l.of(t.Name)
	refusal := fmt.Errorf("%s could get around %s in reckon.yaml, so it can be set only there.", path, closed.because)
	switch {
	case closed.level >= closedFrom(key), key == "joins" && closed.joins:
		return refusal
	case key == "value" && (closed.columns[foldName(column)] || closed.joins && strings.Contains(column, ".")):
		return fmt.Errorf("%w A computed column of another name can be saved.", refusal)
	}
	return nil
}

// A filter closes everything that one of the user's where conditions may depend on. It goes by the names in the
// text, so it may close too much but never too little, and it works on an expression that cannot be bound.
type filter struct {
	config   *Config
	limits   *Limits
	datasets table.Datasets
	because  string
	seen     map[string]bool // the lookup tables that have been closed
}

// closeOwn closes the filtered table, with the columns that its where reads directly or through computed ones.
func (f filter) closeOwn(t Table) {
	closed := f.limits.close(t.Name, FixedCells, f.because)
	values := map[string]string{}
	for name, column := range t.Columns {
		values[foldName(name)] = column.Value
	}
	var read mentions
	read.add(t.Where)
	for i := 0; i < len(read.names); i++ {
		name := foldName(read.names[i])
		closed.columns[name] = true
		read.add(values[name])
		delete(values, name)
	}
	if !read.otherTables {
		return
	}
	closed.joins = true
	for _, join := range f.joinsOf(t.Name) {
		closed.columns[foldName(join.Column)] = true
		f.closeLookup(join.Dataset)
	}
	for _, name := range read.tables {
		f.closeLookup(name)
	}
}

// closeLookup closes a table that the where may look into, and all that this one may be made from.
func (f filter) closeLookup(name string) {
	if f.seen[foldName(name)] {
		return
	}
	f.seen[foldName(name)] = true
	f.limits.close(name, FixedRows, f.because)
	t := f.config.Table(name)
	var read mentions
	read.add(t.SQL)
	read.add(t.Where)
	for _, column := range t.Columns {
		read.add(column.Value)
	}
	for _, join := range f.joinsOf(name) {
		f.closeLookup(join.Dataset)
	}
	for _, source := range read.tables {
		f.closeLookup(source)
	}
}

// joinsOf returns the joins that a table has or would have: the user's, the built-in ones and those of a database.
func (f filter) joinsOf(name string) (joins []table.Join) {
	if d, err := f.datasets.Find(name); err == nil {
		joins = slices.Clone(d.Joins)
	}
	for _, t := range []Table{f.config.Table(name), builtIn().Table(name)} {
		for column, target := range t.Joins {
			dataset, _, _ := strings.Cut(target, ".")
			joins = append(joins, table.Join{Column: column, Dataset: dataset})
		}
	}
	return joins
}

// mentions are the names in some SQL texts.
type mentions struct {
	names       []string // all of them, and each part of a dotted name
	tables      []string // those that a subquery may read as a table
	otherTables bool     // there is a dotted name or a subquery
}

func (m *mentions) add(text string) {
	tokens, _ := guard.Lex(text, guard.SQLite) // a text that cannot be split into tokens will not run either
	m.addTokens(tokens, false)
}

func (m *mentions) addTokens(tokens []guard.Token, afterFrom bool) {
	for i, token := range tokens {
		afterFrom = afterFrom || token.Is("from") && (i == 0 || !tokens[i-1].Is("distinct"))
		mayBeTable := afterFrom || i > 0 && tokens[i-1].Is("in")
		isName := token.Kind == guard.Word || token.Kind == guard.Name || token.Kind == guard.String && mayBeTable
		switch {
		case token.Kind == guard.Group:
			m.addTokens(token.Inner, afterFrom)
		case token.Is("."):
			m.otherTables = true
		case isName:
			name := token.Value()
			m.names = append(append(m.names, name), strings.Split(name, ".")...)
			m.otherTables = m.otherTables || mayBeTable || strings.Contains(name, ".")
			if mayBeTable {
				m.tables = append(m.tables, name)
			}
		}
	}
}
