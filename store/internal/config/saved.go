package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reckon/store/table"
)

// SavedName is the name of the file that holds the definitions that a model has saved.
const SavedName = "reckon.saved.yaml"

// A SavedFile is the content of a reckon.saved.yaml at one time. One that does not exist has no text.
type SavedFile struct {
	Path string
	Text string
	Err  error // why it cannot be read
}

// An origin says where the keys of an entry were written.
type origin struct {
	node  *yaml.Node      // the entry as it was read
	saved []keyPath       // the settings that were saved
	added map[string]bool // the key paths whose lines are in the saved file
	// closed says that the table's files are read as if nothing was saved.
	closed bool
}

// A keyPath leads from an entry to one of its settings, such as columns, net, value.
type keyPath []string

func (p keyPath) String() string { return strings.Join(p, ".") }

// setting returns the column that the path is about, or "" for the dataset itself, and the key that it sets there.
func (p keyPath) setting() (column, key string) {
	if p[0] == "columns" {
		return p[1], p[2]
	}
	return "", p[0]
}

// savedState is what the saved files did, apart from the entries that they gave.
type savedState struct {
	parts      []string // the keys of the top level, other than tables and kpis, that they set
	leftOut    string   // says what was left out as a whole, or is ""
	incomplete []string // the tables some of whose saved settings are not in force
	userTables []Table  // the tables before anything saved was merged in
}

// IsSaved reports whether any of the entry comes from reckon.saved.yaml.
func (e Entry) IsSaved() bool { return e.File == SavedName || len(e.saved) > 0 }

// fileOf returns the file in which one of the entry's keys stands.
func (e Entry) fileOf(key string) string {
	if e.added[key] {
		return SavedName
	}
	return e.File
}

// AddSaved merges the saved files into the user's, key by key. Call it after the last Add.
// Whatever is wrong with them, or is not within the limits, is left out and reported. They never make c unsafe.
func (c *Config) AddSaved(files []SavedFile, limits *Limits) {
	c.saved.userTables, c.Tables = c.Tables, slices.Clone(c.Tables)
	for _, f := range files {
		root, err := f.parse()
		if err != nil {
			c.report(SavedName, err)
			c.saved.leftOut = SavedName + " cannot be read, so its definitions were left out."
			continue
		}
		for key, part := range pairs(root) {
			c.addSavedPart(key, part, limits)
		}
	}
}

func (f SavedFile) parse() (*yaml.Node, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	root, err := parsePlain(SavedName, []byte(f.Text))
	if err != nil {
		return nil, err
	}
	return root, checkParts(SavedName, root)
}

// holdsEntries reports whether a key of the top level takes names, each with its settings.
func holdsEntries(key string) bool { return key == "tables" || key == "kpis" }

// checkParts reports a top level that is not that of reckon.yaml.
func checkParts(what string, root *yaml.Node) error {
	known := keysOf(reflect.TypeFor[document]())
	for key, part := range pairs(root) {
		switch {
		case !slices.Contains(known, key.Value):
			unknown := &table.UnknownError{Kind: "key", Name: key.Value, Choices: known}
			return fmt.Errorf("%s line %d: %w", what, key.Line, unknown)
		case holdsEntries(key.Value) && part.Kind != yaml.MappingNode && !isNull(part):
			return notEntries(what, key)
		}
	}
	return nil
}

func (c *Config) addSavedPart(key, part *yaml.Node, limits *Limits) {
	switch {
	case key.Value == "tables":
		for name, node := range pairs(part) {
			c.addSavedTable(name, node, limits)
		}
	case key.Value == "kpis":
		for name, node := range pairs(part) {
			c.addSavedKPI(name, node)
		}
	case slices.Contains(c.parts, key.Value):
		err := alreadySet(key.Value, "reckon.yaml")
		c.report(SavedName, fmt.Errorf("%s line %d, %s: %w", SavedName, key.Line, key.Value, err))
	case key.Value == "calendar" && slices.ContainsFunc(c.saved.userTables, Table.keepsRowsByCalendar):
		c.report(SavedName, fmt.Errorf("%s line %d: A calendar could change which rows a where in reckon.yaml keeps, "+
			"so it can be set only there.", SavedName, key.Line))
	default:
		unsafe := c.Unsafe
		c.addPart(SavedName, key, part)
		c.Unsafe = unsafe
		c.saved.parts = append(c.saved.parts, key.Value)
	}
}

func alreadySet(key, file string) error {
	return fmt.Errorf("%s is set in %s, and can be changed only there.", key, file)
}

func (c *Config) addSavedKPI(name, node *yaml.Node) {
	var k KPI
	k.Entry = read(SavedName, name, node, &k)
	if at := c.indexOfKPI(k.Name); at >= 0 {
		c.report(SavedName, k.Wrap("", fmt.Errorf("This KPI is defined in %s, and can be changed only there. "+
			"Give this one another name. Its value may use that KPI.", c.KPIs[at].File)))
		return
	}
	if user, found := c.builtOn(k.Name); found {
		c.report(SavedName, k.Wrap("", fmt.Errorf("This would change %s in reckon.yaml, "+
			"which uses the built-in KPI of this name. Give it another name.", user)))
		return
	}
	c.addKPI(k)
}

// builtOn returns one of the user's KPIs that may use a built-in one of that name, and reports whether there is any.
func (c *Config) builtOn(name string) (user string, found bool) {
	if builtIn().indexOfKPI(name) < 0 {
		return "", false
	}
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	for _, k := range c.KPIs {
		var used mentions
		used.add(k.Value)
		if !k.IsSaved() && slices.ContainsFunc(slices.Concat(used.names, k.Also), isName) {
			return k.Name, true
		}
	}
	return "", false
}

// DropSavedTables takes back all that AddSaved did to the tables, and reports why.
func (c *Config) DropSavedTables(why error) {
	c.Tables = c.saved.userTables
	c.report(SavedName, why)
	c.saved.leftOut = "The settings of tables in " + SavedName + " cannot be used, so they were left out."
}

// HasTables reports whether the file can be read, and has settings for any table.
func (f SavedFile) HasTables() bool {
	root, err := f.parse()
	return err == nil && len(valueOf(root, "tables").Content) > 0
}
