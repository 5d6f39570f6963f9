package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

const entryName = "reckon"

// An entry tells a client how to start a server.
type entry struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

// print writes a config file that holds only e.
func (c client) print(e entry, out io.Writer) error {
	_, err := fmt.Fprintf(out, "%s\n", plain.encode(map[string]map[string]entry{c.key: {entryName: e}}, 0))
	return err
}

// A change is the outcome of editing a config file.
type change struct {
	text     []byte // nil if the file is right as it is
	replaced bool   // it had an entry of this name
}

// edit puts e into a config file's text, and keeps the bytes of all the rest.
// Settings that the user added to an earlier entry, such as "env", are kept too.
func (c client) edit(old []byte, e entry) (change, error) {
	// A byte order mark is dropped for good: JSON parsers may refuse one.
	text, hadBOM := bytes.CutPrefix(old, []byte("\uFEFF"))
	document, err := c.parse(text)
	if err != nil {
		return change{}, err
	}
	root, ok := document.Value.(*hujson.Object)
	if !ok {
		return change{}, errors.New("it is not a JSON object")
	}
	l := layoutOf(text, root)
	if servers := member(root, c.key); servers == nil || servers.Value.Kind() == 'n' {
		l.set(root, c.key, &hujson.Object{}, 1)
	}
	servers, ok := member(root, c.key).Value.(*hujson.Object)
	if !ok {
		return change{}, fmt.Errorf("its %q is not a JSON object", c.key)
	}
	earlier := member(servers, entryName)
	switch started, ok := readEntry(earlier); {
	case !ok:
		l.set(servers, entryName, l.encode(e, 2), 2)
	case started.Command != e.Command || !slices.Equal(started.Args, e.Args):
		l.set(earlier.Value.(*hujson.Object), "command", l.encode(e.Command, 3), 3)
		l.set(earlier.Value.(*hujson.Object), "args", l.encode(e.Args, 3), 3)
	case !hadBOM:
		return change{}, nil
	}
	return change{text: document.Pack(), replaced: earlier != nil}, nil
}

func (c client) parse(text []byte) (hujson.Value, error) {
	if !utf8.Valid(text) {
		return hujson.Value{}, errors.New("it is not saved as UTF-8")
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = slices.Concat(text, []byte(newlineOf(text))) // ends a comment on the last line
	}
	// This parses only if the file is empty, or all comments.
	document, err := hujson.Parse(slices.Concat(text, []byte("{}"+newlineOf(text))))
	if err != nil {
		document, err = hujson.Parse(text)
	}
	if err != nil {
		return document, fmt.Errorf("it is not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !c.comments && !document.IsStandard() {
		return document, errors.New("it has a comment, or a comma before a closing bracket, " +
			"which plain JSON does not allow")
	}
	return document, nil
}

// readEntry reports false unless v is an entry that starts a command.
func readEntry(v *hujson.Value) (entry, bool) {
	if v == nil {
		return entry{}, false
	}
	standard := v.Clone()
	standard.Standardize()
	var e entry
	err := json.Unmarshal(standard.Pack(), &e)
	return e, err == nil && e.Command != "" && (e.Type == "" || e.Type == "stdio")
}

// member returns the value of that name, or nil. Of two, clients read the last.
func member(object *hujson.Object, name string) *hujson.Value {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return &object.Members[i].Value
		}
	}
	return nil
}

// A layout is how a file writes a line break and one level of indentation.
type layout struct{ newline, indent string }

var plain = layout{newline: "\n", indent: "  "}

func layoutOf(text []byte, root *hujson.Object) layout {
	l := layout{newline: newlineOf(text), indent: plain.indent}
	if len(root.Members) > 0 {
		before := string(root.Members[0].Name.BeforeExtra)
		if i := strings.LastIndex(before, "\n"); i >= 0 && strings.Trim(before[i+1:], " \t") == "" {
			l.indent = before[i+1:]
		}
	}
	return l
}

func newlineOf(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

func (l layout) lineAt(depth int) string { return l.newline + strings.Repeat(l.indent, depth) }

// encode formats v, which holds only texts, for a line at that depth.
func (l layout) encode(v any, depth int) hujson.Literal {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", l.indent)
	_ = encoder.Encode(v) // texts always encode
	return hujson.Literal(strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", l.lineAt(depth)))
}

// set replaces the value of a member, or adds the member last, on a line at that depth.
func (l layout) set(object *hujson.Object, name string, value hujson.ValueTrimmed, depth int) {
	if existing := member(object, name); existing != nil {
		existing.Value = value
		return
	}
	// Comments before the closing brace stay with the member that they follow.
	comments := strings.TrimRight(string(object.AfterExtra), " \t\r\n")
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(comments + l.lineAt(depth)), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value},
	})
	object.AfterExtra = hujson.Extra(l.lineAt(depth - 1))
}
