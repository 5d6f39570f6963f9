package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"
)

const savedHeading = "# Definitions that a model has saved with reckon. " +
	"You may change them, or move them to reckon.yaml.\n"

// An Edit is a saved file with some definitions merged into it.
type Edit struct {
	Text     string   // of the whole file
	Changes  []Change // in the order in which they were given
	Replaced string   // what the changed keys held before, as YAML; or ""
}

// A Change is what an edit does to a table, to a KPI or to another key of the top level.
type Change struct {
	Part string   // the key of the top level
	Name string   // of the table or KPI, and otherwise Part
	Sets bool     // it does more than remove keys
	Keys []string // of the table or KPI, that it sets or removes
	Had  []string // that were saved before
}

// Edit merges a text in the format of reckon.yaml into the file, key by key. A key that is null is removed.
// It checks only that both are YAML with the right top-level keys. AddSaved checks the result.
func (f SavedFile) Edit(text string) (*Edit, error) {
	const what = "The text"
	root, err := f.parse()
	if err != nil {
		return nil, fmt.Errorf("%w Nothing can be saved until the user mends or deletes %s.", err, f.Path)
	}
	patch, err := parsePlain(what, []byte(text))
	if err != nil {
		return nil, err
	}
	if err := checkParts(what, patch); err != nil {
		return nil, err
	}
	edit := &Edit{Changes: changesOf(root, patch)}
	replaced, err := apply(nil, root, patch, reflect.TypeFor[document]())
	if err != nil {
		return nil, err
	}
	if len(edit.Changes) == 0 {
		return nil, errors.New("The text defines nothing. " +
			"Give tables or kpis, such as kpis: {revenue: {from: orders, value: sum(amount)}}")
	}
	if len(replaced.Content) > 0 {
		edit.Replaced, err = format(replaced)
		if err != nil {
			return nil, err
		}
	}
	edit.Text, err = format(root)
	if err != nil {
		return nil, err
	}
	if len(edit.Text) == 0 || edit.Text[0] != '#' {
		edit.Text = savedHeading + edit.Text
	}
	_, err = parsePlain(SavedName, []byte(edit.Text))
	return edit, err
}

// changesOf lists what a patch will do to the root of a saved file.
func changesOf(root, patch *yaml.Node) (changes []Change) {
	for key, part := range pairs(patch) {
		old := valueOf(root, key.Value)
		switch {
		case !holdsEntries(key.Value):
			changes = append(changes, Change{Part: key.Value, Name: key.Value, Sets: sets(part)})
		case isNull(part):
			for name, node := range pairs(old) {
				keys := keysIn(node)
				changes = append(changes, Change{Part: key.Value, Name: name.Value, Keys: keys, Had: keys})
			}
		default:
			for name, node := range pairs(part) {
				change := Change{Part: key.Value, Name: name.Value, Sets: sets(node), Keys: keysIn(node)}
				change.Had = keysIn(valueOf(old, name.Value))
				if isNull(node) {
					change.Keys = change.Had
				}
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// valueOf returns the value of a key, or an empty mapping if there is none.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if at := indexOfKey(mapping, key); mapping.Kind == yaml.MappingNode && at >= 0 && at+1 < len(mapping.Content) {
		return mapping.Content[at+1]
	}
	return newMapping()
}

func keysIn(mapping *yaml.Node) (keys []string) {
	for key := range pairs(mapping) {
		keys = append(keys, key.Value)
	}
	return keys
}

// sets reports whether a part of a patch has any value but null.
func sets(node *yaml.Node) bool {
	for _, value := range pairs(node) {
		if sets(value) {
			return true
		}
	}
	return node.Kind != yaml.MappingNode && !isNull(node)
}

// apply changes a mapping as the patch says, and returns the keys that it replaced or removed.
// t is the type that the mapping stands for, or nil if it has none.
func apply(path keyPath, mapping, patch *yaml.Node, t reflect.Type) (replaced *yaml.Node, err error) {
	if t != nil && t.Kind() == reflect.Struct && path != nil {
		rejoinAbout(mapping, keysOf(t))
		rejoinAbout(patch, keysOf(t))
	}
	replaced = newMapping()
	for key, value := range pairs(patch) {
		inner, at := append(slices.Clip(path), key.Value), indexOfKey(mapping, key.Value)
		var old *yaml.Node
		if at >= 0 {
			old = mapping.Content[at+1]
		}
		next, lost := value, old
		switch {
		case isAbsent(value) && patch.Style == yaml.FlowStyle:
			return nil, fmt.Errorf("The text line %d: %.100q has no value. %s After a colon, put a space.",
				key.Line, key.Value, commaAdvice)
		case isAbsent(value):
			return nil, fmt.Errorf("The text line %d: %.100s has no value. "+
				"Indent its keys below it, or set it to null to remove it.", key.Line, inner)
		case isNull(value) && old == nil:
			return nil, fmt.Errorf("Nothing is saved under %.200s, so it cannot be removed. "+
				"What reckon.yaml sets can be changed only there.", inner)
		case isNull(value):
			next = nil
		case value.Kind == yaml.MappingNode && len(value.Content) == 0:
			return nil, fmt.Errorf("The text line %d: %.100s is empty. "+
				"Give it keys, or set it to null to remove it.", key.Line, inner)
		case value.Kind == yaml.MappingNode:
			next, lost, err = applyInside(inner, old, value, typeOfKey(t, key.Value))
			if err != nil {
				return nil, err
			}
		}
		if lost != nil {
			name := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key.Value}
			replaced.Content = append(replaced.Content, name, lost)
		}
		switch {
		case next == nil:
			mapping.Content = slices.Delete(mapping.Content, at, at+2)
		case at >= 0:
			mapping.Content[at+1] = next
		default:
			mapping.Content = append(mapping.Content, key, next)
		}
	}
	return replaced, nil
}

// applyInside applies a patch to the value of a key, which is nil if the key is new.
// It returns the next value and what was lost of the old one, either of which is nil if it is empty.
func applyInside(path keyPath, old, patch *yaml.Node, t reflect.Type) (next, lost *yaml.Node, err error) {
	if old == nil || old.Kind != yaml.MappingNode {
		next = newMapping()
		_, err = apply(path, next, patch, t)
		return next, old, err
	}
	lost, err = apply(path, old, patch, t)
	return unlessEmpty(old), unlessEmpty(lost), err
}

func unlessEmpty(mapping *yaml.Node) *yaml.Node {
	if mapping == nil || len(mapping.Content) == 0 {
		return nil
	}
	return mapping
}

// typeOfKey returns the struct or map that one of t's keys takes, or nil.
func typeOfKey(t reflect.Type, key string) reflect.Type {
	if t == nil {
		return nil
	}
	field, known := fieldFor(t, key)
	if !known {
		return nil
	}
	inner := field.Type
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	if inner.Kind() != reflect.Struct && inner.Kind() != reflect.Map {
		return nil
	}
	return inner
}

// format writes a mapping with one key to a line, and quotes only where they are needed.
func format(mapping *yaml.Node) (string, error) {
	restyle(mapping)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(mapping), encoder.Close())
	return text.String(), err
}

func restyle(node *yaml.Node) {
	if node.Kind == yaml.MappingNode && node.Style == yaml.FlowStyle && len(node.Content) > 0 {
		// A comment after a closing brace has no place once the braces are gone.
		node.Content[0].HeadComment, node.LineComment = node.Content[0].HeadComment+node.LineComment, ""
	}
	node.Style = 0
	if node.Kind == yaml.SequenceNode {
		node.Style = yaml.FlowStyle
	}
	for _, inner := range node.Content {
		restyle(inner)
	}
}
