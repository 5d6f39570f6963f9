package config

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// The limits on saved definitions, which a model writes and text in the data may have dictated.
const (
	MaxSavedBytes = 256 << 10
	maxSavedKeys  = 5000
	maxSavedDepth = 10
)

// parsePlain is parse for a text that is not trusted. It takes only YAML in which each key and value is
// what it looks like: no aliases, tags or merge keys. what names the text in errors.
func parsePlain(what string, text []byte) (*yaml.Node, error) {
	if len(text) > MaxSavedBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d KiB.", what, MaxSavedBytes>>10)
	}
	root, err := parse(text)
	if err != nil {
		return nil, notYAML(what, err)
	}
	if root.Kind != yaml.MappingNode {
		return newMapping(), nil
	}
	checker := plainChecker{what: what}
	return root, checker.check(root, 0)
}

func newMapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"} }

type plainChecker struct {
	what string
	keys int
}

func (p *plainChecker) check(node *yaml.Node, depth int) error {
	fault := func(at *yaml.Node, format string, args ...any) error {
		return fmt.Errorf("%s line %d: %s", p.what, at.Line, fmt.Sprintf(format, args...))
	}
	switch {
	case node.Kind == yaml.AliasNode || node.Anchor != "" ||
		node.Style&yaml.TaggedStyle != 0 || node.ShortTag() == "!!merge":
		return fault(node, "Saved definitions take no anchors, aliases, tags or merge keys. "+
			"Write the value out, in quotes if it starts with &, * or !.")
	case depth > maxSavedDepth:
		return fault(node, "No setting is nested this deeply.")
	}
	seen := map[string]bool{}
	for key := range pairs(node) {
		p.keys++
		switch {
		case key.Kind != yaml.ScalarNode || isNull(key) || key.Value == "":
			return fault(key, "A key must be a name. Put quotes around a value that holds a bracket.")
		case seen[foldName(key.Value)]:
			return fault(key, "%.100q is given twice. Keep one.", key.Value)
		case p.keys > maxSavedKeys:
			return fault(key, "There are more than the limit of %d keys.", maxSavedKeys)
		}
		seen[foldName(key.Value)] = true
	}
	for _, inner := range node.Content {
		if err := p.check(inner, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// indexOfKey returns the place in a mapping's Content of the key with that name, ignoring case, or -1.
func indexOfKey(mapping *yaml.Node, name string) int {
	name = foldName(name)
	for i := 0; i < len(mapping.Content); i += 2 {
		if foldName(mapping.Content[i].Value) == name {
			return i
		}
	}
	return -1
}
