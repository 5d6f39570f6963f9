package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"reckon/store/table"
)

// synonyms maps an argument name that models often send to the names that they may mean by it.
var synonyms = map[string][]string{"table": {"name", "dataset"}, "dataset": {"name"}, "query": {"sql"}}

// decode reads a tool's arguments into *args, in the forms that models really send. One item may stand where a list
// is expected. A list, object or number may be sent as JSON text. null is the same as leaving the argument out.
func decode[Args any](arguments json.RawMessage, schema *jsonschema.Schema, args *Args) error {
	if isNull(arguments) {
		arguments = json.RawMessage("{}")
	}
	conformed, err := conform(arguments, schema, "")
	if err != nil {
		return err
	}
	return json.Unmarshal(conformed, args)
}

func isNull(raw json.RawMessage) bool {
	raw = bytes.TrimSpace(raw)
	return len(raw) == 0 || string(raw) == "null"
}

// conform returns raw in the exact form of the schema. path names it in errors.
func conform(raw json.RawMessage, schema *jsonschema.Schema, path string) (json.RawMessage, error) {
	raw = bytes.TrimSpace(raw)
	var text string
	if raw[0] == '"' && json.Unmarshal(raw, &text) == nil && schema.Type != "string" {
		inner := strings.TrimSpace(text)
		if json.Valid([]byte(inner)) && (schema.Type != "array" || inner[0] == '[') {
			raw = json.RawMessage(inner)
		}
	}
	switch schema.Type {
	case "object":
		return conformObject(raw, schema, path)
	case "array":
		return conformArray(raw, schema, path)
	case "integer":
		n, err := strconv.ParseFloat(string(raw), 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
			return nil, fmt.Errorf("%s must be a whole number below 2 billion, not %.60s.", path, raw)
		}
		return encode(int(n)), nil
	case "boolean":
		truth, err := strconv.ParseBool(strings.Trim(string(raw), `"`))
		if err != nil {
			return nil, fmt.Errorf("%s must be true or false, not %.60s.", path, raw)
		}
		return encode(truth), nil
	}
	switch {
	case raw[0] == '[' || raw[0] == '{' || isNull(raw):
		return nil, fmt.Errorf("%s takes one text or number, not %.60s.", path, raw)
	case raw[0] != '"': // a number keeps its digits
		text = string(raw)
	}
	if len(schema.Enum) > 0 {
		text = strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains(schema.Enum, any(text)) {
			return nil, fmt.Errorf("%s is %.60q, but takes one of %s.", path, text, encode(schema.Enum))
		}
	}
	return encode(text), nil
}

func conformArray(raw json.RawMessage, schema *jsonschema.Schema, path string) (json.RawMessage, error) {
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		items = []json.RawMessage{raw}
	}
	for i, item := range items {
		conformed, err := conform(item, schema.Items, fmt.Sprintf("%s[%d]", path, i))
		if err != nil {
			return nil, err
		}
		items[i] = conformed
	}
	return encode(items), nil
}

func conformObject(raw json.RawMessage, schema *jsonschema.Schema, path string) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil || given == nil {
		return nil, fmt.Errorf("%s must be an object such as {%s}, not %.60s.",
			cmp.Or(path, "The arguments"), example(schema), raw)
	}
	if len(schema.Properties) == 0 { // its keys are the user's own
		return raw, nil
	}
	conformed := map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value, name := given[key], intended(key, given, schema)
		property := schema.Properties[name]
		if property == nil {
			return nil, &table.UnknownError{Kind: "argument", Name: key, In: path, Choices: schema.PropertyOrder}
		}
		// An empty text counts as left out too, unless it is a filter's value or a required argument.
		if isNull(value) || string(value) == `""` && name != "value" && !slices.Contains(schema.Required, name) {
			continue
		}
		exact, err := conform(value, property, strings.TrimPrefix(path+"."+name, "."))
		if err != nil {
			return nil, err
		}
		conformed[name] = exact
	}
	for _, name := range schema.Required {
		if conformed[name] == nil {
			return nil, fmt.Errorf("The argument %q is missing%s. Arguments: %s.",
				name, strings.TrimSuffix(" from "+path, " from "), strings.Join(schema.PropertyOrder, ", "))
		}
	}
	return encode(conformed), nil
}

// intended returns the property that a key is meant for.
func intended(key string, given map[string]json.RawMessage, schema *jsonschema.Schema) string {
	others := synonyms[key]
	if key == "value" && bytes.HasPrefix(given[key], []byte("[")) {
		others = []string{"values"}
	} else if schema.Properties[key] != nil {
		return key
	}
	for _, other := range others {
		if schema.Properties[other] != nil && isNull(given[other]) {
			return other
		}
	}
	return key
}

func example(schema *jsonschema.Schema) string {
	var keys []string
	for _, name := range schema.PropertyOrder {
		keys = append(keys, strconv.Quote(name)+": ...")
	}
	return cmp.Or(strings.Join(keys, ", "), `"name": value`)
}
