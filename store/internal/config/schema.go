package config

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schema returns the JSON Schema of reckon.yaml, for editors.
func Schema() ([]byte, error) {
	schema, err := jsonschema.For[document](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[List]():   {Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[Scalar](): {Types: []string{"string", "number"}},
	}})
	if err != nil {
		return nil, err
	}
	addChoices(schema, reflect.TypeFor[document]())
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "reckon.yaml"
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

func addChoices(schema *jsonschema.Schema, t reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer:
		addChoices(schema, t.Elem())
	case reflect.Map:
		addChoices(schema.AdditionalProperties, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if property := schema.Properties[keyOf(field)]; property != nil {
				setChoices(property, choicesOf(field))
				addChoices(property, field.Type)
			}
		}
	}
}

// setChoices limits a value, or each item of a list, to some texts.
func setChoices(property *jsonschema.Schema, choices []string) {
	if property.Items != nil && len(choices) > 0 {
		property.Items = &jsonschema.Schema{Type: "string"}
		property = property.Items
	}
	for _, choice := range choices {
		property.Enum = append(property.Enum, choice)
	}
}
