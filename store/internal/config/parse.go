package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reckon/store/table"
)

// document is the top level of the file.
type document struct {
	About    string           `json:"about,omitempty" jsonschema:"What the model should know of the business and its data."`
	Calendar *calendarKeys    `json:"calendar,omitempty" jsonschema:"Where years and weeks start."`
	Tables   map[string]Table `json:"tables,omitempty" jsonschema:"Settings for each dataset."`
	KPIs     map[string]KPI   `json:"kpis,omitempty" jsonschema:"Named numbers."`
}

// Add reads one more file into c. A mistake makes only its own entry unusable,
// unless a hide could have been lost to it, which makes c unsafe.
func (c *Config) Add(file string, text []byte) {
	root, err := parse(text)
	var broken []KPI
	if err != nil {
		text, broken = withoutBrokenKPIs(file, text)
		root, err = parse(text)
	}
	if err != nil {
		c.report(file, notYAML(file, err))
		c.Unsafe = true
		return
	}
	for _, k := range broken {
		c.addKPI(k)
	}
	for key, part := range pairs(root) {
		c.addPart(file, key, part)
	}
}

func notYAML(what string, err error) error {
	return fmt.Errorf("%s cannot be read: %s. %s", what, strings.TrimPrefix(err.Error(), "yaml: "), syntaxAdvice)
}

func (c *Config) report(file string, err error) {
	c.Problems = append(c.Problems, table.Problem{File: file, Reason: err.Error()})
}

// addPart reads one key of the top level.
func (c *Config) addPart(file string, key, part *yaml.Node) {
	c.parts = append(c.parts, key.Value)
	switch {
	case key.Value == "about" && part.Kind == yaml.ScalarNode:
		c.About = strings.TrimSpace(c.About + "\n" + textOf(part))
	case key.Value == "about":
		c.report(file, fmt.Errorf("%s line %d: about takes one text. "+
			"Put quotes around a text that holds a colon.", file, key.Line))
		c.Unsafe = c.Unsafe || hides(part)
	case key.Value == "calendar":
		c.addCalendar(file, key, part)
	case key.Value != "tables" && key.Value != "kpis":
		unknown := &table.UnknownError{Kind: "key", Name: key.Value, Choices: keysOf(reflect.TypeFor[document]())}
		err := fmt.Errorf("%s line %d: %w", file, key.Line, unknown)
		c.report(file, err)
		c.Unsafe = c.Unsafe || unknown.Nearest() == "tables" || hides(key, part)
		c.withholdBuiltIns(file, key, part, err)
		if unknown.Nearest() == "calendar" {
			c.Calendar.Fault = err.Error()
		}
	case part.Kind != yaml.MappingNode && !isNull(part):
		c.report(file, notEntries(file, key))
		c.Unsafe = c.Unsafe || key.Value == "tables" || hides(key, part)
	case key.Value == "tables":
		for name, node := range pairs(part) {
			c.addTable(file, name, node)
		}
	default:
		for name, node := range pairs(part) {
			var k KPI
			k.Entry = read(file, name, node, &k)
			if k.Err != nil && hides(name, node) {
				c.report(file, k.Err)
				c.Unsafe = true
			}
			c.addKPI(k)
		}
	}
}

// notEntries returns the error for a tables or kpis key whose value is not a mapping.
func notEntries(file string, key *yaml.Node) error {
	return fmt.Errorf("%s line %d: %s takes names, each followed by a colon and its settings.",
		file, key.Line, key.Value)
}

func (c *Config) addTable(file string, name, node *yaml.Node) {
	var t Table
	t.Entry = read(file, name, node, &t)
	if t.Err == nil && c.Table(t.Name).Name != "" {
		t.Err = t.Wrap("",
			errors.New("this table is already described above, or in another reckon.yaml. Keep one entry."))
	}
	c.Tables = append(c.Tables, t)
	if t.Err != nil {
		c.report(file, t.Err)
		c.Unsafe = true
	}
}

// withholdBuiltIns disables each built-in KPI that is named by an unknown top-level key, or by a key below it.
// The user meant to replace that KPI, so the built-in one must not answer in its place.
func (c *Config) withholdBuiltIns(file string, key, part *yaml.Node, why error) {
	names := []string{key.Value}
	for name := range pairs(part) {
		names = append(names, name.Value)
	}
	for _, name := range names {
		if builtIn().indexOfKPI(name) >= 0 && c.indexOfKPI(name) < 0 {
			c.addKPI(KPI{Entry: Entry{Name: name, File: file, Err: fmt.Errorf("%s is not in force. %w", name, why)}})
		}
	}
}

func (c *Config) addKPI(k KPI) {
	at := c.indexOfKPI(k.Name)
	if at < 0 {
		if c.places == nil {
			c.places = map[string]int{}
		}
		c.places[foldName(k.Name)] = len(c.KPIs)
		c.KPIs = append(c.KPIs, k)
		return
	}
	c.KPIs[at].Err = k.Wrap("", errors.New("this KPI is defined twice. Keep one definition, or rename the other."))
}

// parse returns the file's top-level mapping, which may be empty.
func parse(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &first, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, errors.New("a line of --- splits it in two")
	}
	root := first.Content[0]
	if root.Kind != yaml.MappingNode && !isNull(root) {
		return nil, fmt.Errorf("line %d: it must start with tables: or kpis:", root.Line)
	}
	return root, nil
}

// IsBlank reports whether the text holds nothing but spaces and comments.
func IsBlank(text []byte) bool {
	root, err := parse(text)
	return err == nil && root.Kind != yaml.MappingNode
}

// pairs yields the keys and values of a mapping.
func pairs(node *yaml.Node) func(func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			value := node.Content[i+1]
			if value.Alias != nil {
				value = value.Alias
			}
			if !yield(node.Content[i], value) {
				return
			}
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// textOf returns a scalar as it was written, or "" for null.
func textOf(node *yaml.Node) string {
	if isNull(node) {
		return ""
	}
	return node.Value
}

var likeHide = regexp.MustCompile(`(?i)^(hid|hide|hidd?en)\b ?(:.*|true|yes)?$`)

// hides reports whether anything among the nodes looks like a hide key, even a misspelt one.
func hides(nodes ...*yaml.Node) bool {
	return slices.ContainsFunc(nodes, func(n *yaml.Node) bool {
		return likeHide.MatchString(n.Value) || hides(n.Content...)
	})
}

// read decodes one named definition into *into, and returns its entry.
func read[T Table | KPI | calendarKeys](file string, name, node *yaml.Node, into *T) Entry {
	e := Entry{Name: name.Value, File: file, lines: map[string]int{"": name.Line}, origin: origin{node: node}}
	if isNull(node) {
		return e
	}
	e.Err = e.check("", node, reflect.TypeFor[T](), nil)
	if e.Err != nil {
		return e
	}
	if err := node.Decode(into); err != nil {
		words := strings.Fields(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:"))
		e.Err = e.Wrap("", errors.New(strings.Join(words, " ")))
	}
	return e
}

// UnmarshalYAML accepts a single text as a list of one.
// Each item is the text as it was written, even one such as null or ~.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	for _, item := range node.Content {
		if isNull(item) && item.Value != "" {
			item.Tag = "!!str"
		}
	}
	return node.Decode((*[]string)(l))
}
