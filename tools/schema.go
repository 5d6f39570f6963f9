package tools

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"reckon/store/table"
)

// inputSchema says that a value is text, which every client can send. decode takes numbers too.
func inputSchema[Args any]() *jsonschema.Schema {
	return schemaFor[Args](&jsonschema.Schema{Type: "string"})
}

// listedSchema is inputSchema as a model sees it. An argument that holds another tool's arguments does not repeat them.
func listedSchema[Args any]() *jsonschema.Schema {
	text := &jsonschema.Schema{Type: "string"}
	return schemaFor[Args](text, reflect.TypeFor[kpiArgs](), reflect.TypeFor[explainArgs]())
}

func outputSchema[Result any]() *jsonschema.Schema {
	value := &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "null"}}}
	return schemaFor[Result](value)
}

// schemaFor returns the schema of T, in which value is the schema of each table.Value.
// A record, and each of the open types, is described as an object with any keys.
func schemaFor[T any](value *jsonschema.Schema, open ...reflect.Type) *jsonschema.Schema {
	special := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[table.Value](): value}
	for _, t := range append(open, reflect.TypeFor[record]()) {
		if t != reflect.TypeFor[T]() {
			special[t] = &jsonschema.Schema{Type: "object"}
		}
	}
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: special})
	if err != nil {
		panic(err) // the type is ours, and the schema snapshots are tested
	}
	simplify(schema, reflect.TypeFor[T]())
	return schema
}

// simplify keeps to the part of JSON Schema that every client takes: no lists of types,
// no additionalProperties, and no object without properties. It turns oneof tags into enums.
func simplify(schema *jsonschema.Schema, t reflect.Type) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil // the other is null
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch schema.Type {
	case "array":
		simplify(schema.Items, t.Elem())
	case "object":
		schema.AdditionalProperties = nil
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
			return
		}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if property := schema.Properties[name]; property != nil {
				for choice := range strings.FieldsSeq(field.Tag.Get("oneof")) {
					property.Enum = append(property.Enum, choice)
				}
				simplify(property, field.Type)
			}
		}
	}
}
