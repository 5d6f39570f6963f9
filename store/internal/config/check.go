package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reckon/store/table"
)

// keyOf returns the key of a struct's field in the file, or "" if it has none.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.TrimPrefix(key, "-")
}

func choicesOf(field reflect.StructField) []string { return strings.Fields(field.Tag.Get("oneof")) }

func keysOf(t reflect.Type) []string {
	var keys []string
	for field := range t.Fields() {
		if key := keyOf(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// check returns the first way in which the node at path does not fit type t,
// in a user's words, and notes the line of each key.
func (e Entry) check(path string, node *yaml.Node, t reflect.Type, choices []string) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	fault := func(format string, args ...any) error {
		return e.Wrap(path, fmt.Errorf("%s %s", describe(path), fmt.Sprintf(format, args...)))
	}
	mapping := t.Kind() == reflect.Struct || t.Kind() == reflect.Map
	switch {
	case t.Kind() == reflect.Struct && node.Kind != yaml.MappingNode:
		return fault("takes keys with values, as {key: value}, with a space after each colon. Its keys are %s.",
			strings.Join(keysOf(t), ", "))
	case mapping && node.Kind != yaml.MappingNode:
		return fault("takes keys with values, such as {key: value}, with a space after each colon.")
	case mapping:
		return e.checkMapping(path, node, t)
	case isNull(node):
		return fault("has no value.")
	case t.Kind() == reflect.Slice && node.Kind == yaml.SequenceNode:
		for _, item := range node.Content {
			if len(choices) > 0 && !slices.Contains(choices, item.Value) {
				return fault("has %.40q, but takes any of %q.", item.Value, choices)
			}
		}
		return nil
	case node.Kind != yaml.ScalarNode:
		return fault("takes one value. Put single quotes around a value that starts with a bracket.")
	case t.Kind() == reflect.Bool && node.Decode(new(bool)) != nil:
		return fault("takes true or false.")
	case len(choices) > 0 && !slices.Contains(choices, node.Value):
		return fault("is %.40q, but takes one of %q.", node.Value, choices)
	}
	return nil
}

const commaAdvice = "Inside {}, a comma ends a value, so put double quotes around one that holds a comma."

// isAbsent reports whether nothing at all follows a key.
func isAbsent(value *yaml.Node) bool { return isNull(value) && value.Value == "" }

func describe(path string) string {
	if path == "" {
		return "the entry"
	}
	return path
}

func (e Entry) checkMapping(path string, node *yaml.Node, t reflect.Type) error {
	if t.Kind() == reflect.Struct {
		rejoinAbout(node, keysOf(t))
	}
	seen := map[string]bool{}
	for key, value := range pairs(node) {
		inner := strings.TrimPrefix(path+"."+key.Value, ".")
		e.lines[inner] = key.Line
		if seen[strings.ToLower(key.Value)] {
			return e.Wrap(inner, fmt.Errorf("%s is given twice. Keep one.", inner))
		}
		seen[strings.ToLower(key.Value)] = true

		field, known := fieldFor(t, key.Value)
		if !known {
			var err error = &table.UnknownError{Kind: "key", Name: key.Value, In: path, Choices: keysOf(t)}
			if node.Style == yaml.FlowStyle && isAbsent(value) {
				err = fmt.Errorf("%w %s", err, commaAdvice)
			}
			return e.Wrap(inner, err)
		}
		if err := e.check(inner, value, field.Type, choicesOf(field)); err != nil {
			return err
		}
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() { // as in the schema, a key without omitempty is required
			if key := keyOf(field); key == field.Tag.Get("json") && !seen[key] {
				return e.Wrap(path, fmt.Errorf("%s needs %s.", describe(path), key))
			}
		}
	}
	return nil
}

func fieldFor(t reflect.Type, key string) (reflect.StructField, bool) {
	if t.Kind() == reflect.Map {
		return reflect.StructField{Type: t.Elem()}, true
	}
	for field := range t.Fields() {
		if key != "" && keyOf(field) == key {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

// rejoinAbout repairs {about: Net of tax, in dollars}, where YAML reads "in dollars" as a key with no value.
// A key that may be a mistyped setting is left alone, so that it is reported.
func rejoinAbout(node *yaml.Node, keys []string) {
	for i := 2; node.Style == yaml.FlowStyle && i < len(node.Content); {
		about, key, value := node.Content[i-1], node.Content[i], node.Content[i+1]
		setting := slices.Contains(keys, key.Value) || hides(key) || strings.Contains(key.Value, ":")
		if node.Content[i-2].Value != "about" || !isAbsent(value) || setting {
			i += 2
			continue
		}
		about.Value, about.Tag = about.Value+", "+key.Value, "!!str"
		node.Content = slices.Delete(node.Content, i, i+2)
	}
}
