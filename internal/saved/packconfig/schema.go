package packconfig

import (
	_ "embed" // for the frame
	"encoding/json"
	"maps"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// frame is the schema of Pulumi's file, which refers to a pack's policies as #/definitions/policies.
//
//go:embed frame.schema.json
var frame []byte

// Schema returns a JSON Schema, of draft 7, for a pack's config file in either version.
func Schema(pack check.Pack) ([]byte, error) {
	if err := harness.Validate(pack.Policies); err != nil {
		return nil, err
	}
	entries := map[string]any{"all": entrySchema("Sets the level of every policy that names none.", nil)}
	for _, policy := range pack.Policies {
		settings := map[string]any{}
		for _, setting := range harness.SettingsOf(policy) {
			schema, err := harness.SchemaOf(setting)
			if err != nil {
				return nil, err
			}
			settings[setting.Name] = schema
		}
		entries[policy.Name] = entrySchema(policy.Description, settings)
	}
	// A file of the first version has its environments among the policies.
	entries["environments"] = reference("environments")
	policies, err := json.Marshal(map[string]any{"type": "object", "properties": entries, "additionalProperties": false})
	if err != nil {
		return nil, err
	}
	top, err := parseObject(frame)
	if err == nil {
		err = set(&top, "title", "Configuration of the policy pack "+pack.Name)
	}
	if err == nil {
		err = top.edit("definitions", func(definitions *object) error { return set(definitions, "policies", jsontext.Value(policies)) })
	}
	if err != nil {
		return nil, err
	}
	return new(File).format(top)
}

func reference(name string) map[string]string {
	return map[string]string{"$ref": "#/definitions/" + name}
}

// entrySchema takes a level, or an object of settings.
func entrySchema(description string, settings map[string]any) map[string]any {
	properties := map[string]any{"enforcementLevel": reference("level")}
	maps.Copy(properties, settings)
	return map[string]any{
		"description": description,
		"anyOf":       []any{reference("level"), map[string]any{"type": "object", "properties": properties, "additionalProperties": false}},
	}
}
