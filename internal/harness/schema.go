package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// withDefaults adds each setting whose schema has a default, as the engine does.
func withDefaults(policies []check.Policy, config map[string]PolicyConfig) map[string]PolicyConfig {
	filled := map[string]PolicyConfig{}
	for _, policy := range policies {
		settings := map[string]json.RawMessage{}
		for _, setting := range policy.Settings {
			if !strings.Contains(setting.Schema, `"default"`) {
				continue
			}
			if schema, _ := SchemaOf(setting); schema["default"] != nil {
				settings[setting.Name] = schema["default"]
			}
		}
		maps.Copy(settings, config[policy.Name].Settings)
		filled[policy.Name] = PolicyConfig{Level: config[policy.Name].Level, Settings: settings}
	}
	filled[allPolicies] = config[allPolicies]
	return filled
}

// validateSettings judges a policy's settings with the library that the engine uses, so that the two agree. It also
// refuses unknown keys, which the engine cannot: the analyzer protocol has no field for additionalProperties.
func validateSettings(policy check.Policy, given map[string]json.RawMessage) error {
	if len(given) == 0 {
		return nil
	}
	var known []string
	schemas := map[string]string{}
	for _, setting := range SettingsOf(policy) {
		known, schemas[setting.Name] = append(known, setting.Name), setting.Schema
	}
	var problems []string
	for _, key := range slices.Sorted(maps.Keys(given)) {
		schema, found := schemas[key]
		if !found {
			problems = append(problems, fmt.Sprintf("unknown key %s; %s", prop.Quote(key, false), suggest.Hint(key, known)))
			continue
		}
		if decodingSuffices(policy, key, given[key]) {
			continue
		}
		faults, err := validateSetting(key, schema, given[key])
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		problems = append(problems, faults...)
	}
	if len(problems) == 0 {
		return nil
	}
	const shown = 10
	if len(problems) > shown {
		problems = append(problems[:shown], fmt.Sprintf("and %d more", len(problems)-shown))
	}
	return errors.New(strings.Join(problems, "\n"+policy.Name+": "))
}

// decodingSuffices spares the library the two settings that can run to megabytes. Decoding them finds any fault but a null.
func decodingSuffices(policy check.Policy, key string, value json.RawMessage) bool {
	return !declares(policy, key) && !bytes.Contains(value, []byte("null")) && (key == excludeKey || key == BaselineKey)
}

func validateSetting(key, schema string, value json.RawMessage) ([]string, error) {
	// The schema stands where the engine puts it, which is what a $ref is relative to.
	name, err := json.Marshal(key)
	if err != nil {
		return nil, err
	}
	whole := fmt.Appendf(nil, `{"properties":{%s:%s}}`, name, schema)
	result, err := gojsonschema.Validate(offline{gojsonschema.NewBytesLoader(whole)}, gojsonschema.NewBytesLoader(fmt.Appendf(nil, `{%s:%s}`, name, value)))
	if err != nil {
		return nil, err
	}
	var problems []string
	for _, fault := range result.Errors() {
		steps := strings.Split(fault.Context().String("\x00"), "\x00")[1:]
		problems = append(problems, placeOf(steps)+": "+describe(fault, json.RawMessage(whole), steps))
	}
	slices.Sort(problems)
	return problems, nil
}

// offline keeps the library from fetching a schema that a $ref names.
type offline struct{ gojsonschema.JSONLoader }

func (o offline) LoaderFactory() gojsonschema.JSONLoaderFactory { return o }

func (offline) New(string) gojsonschema.JSONLoader { return gojsonschema.NewStringLoader("{}") }

func placeOf(steps []string) string {
	var place string
	for _, step := range steps {
		if _, err := strconv.Atoi(step); err == nil {
			place += "[" + step + "]"
		} else {
			place = prop.Join(place, step)
		}
	}
	return place
}

// describe rewords the commonest faults, and adds a suggestion where there is one.
func describe(fault gojsonschema.ResultError, schema json.RawMessage, steps []string) string {
	detail := func(name string) string { return fmt.Sprint(fault.Details()[name]) }
	switch fault.Type() {
	case "invalid_type":
		wanted := strings.Split(strings.Trim(detail("expected"), "[]"), ",")
		for i, kind := range wanted {
			wanted[i] = jsonKind(kind)
		}
		return fmt.Sprintf("got a JSON %s where %s belongs", strings.Replace(detail("given"), "integer", "number", 1), strings.Join(wanted, " or "))
	case "additional_property_not_allowed":
		known := slices.Sorted(maps.Keys(outlineAt(schema, steps).Properties))
		return fmt.Sprintf("unknown key %s; %s", prop.Quote(detail("property"), false), suggest.Hint(detail("property"), known))
	case "required":
		return fmt.Sprintf("it needs %q", detail("property"))
	case "enum":
		var allowed []string
		if given, isText := fault.Value().(string); isText && json.Unmarshal([]byte("["+detail("allowed")+"]"), &allowed) == nil {
			return fmt.Sprintf("%s is not allowed; %s", prop.Quote(given, false), suggest.Hint(given, allowed))
		}
		return "it must be one of " + detail("allowed")
	case "array_min_items", "string_gte", "array_min_properties":
		if detail("min") == "1" {
			return "it is empty"
		}
	}
	return fault.Description()
}

// outline is as much of a schema as leads to the keys of a nested object.
type outline struct {
	Properties           map[string]json.RawMessage
	Items                json.RawMessage
	AdditionalProperties json.RawMessage
}

func outlineAt(schema json.RawMessage, steps []string) outline {
	var here outline
	switch err := json.Unmarshal(schema, &here); {
	case err != nil, len(steps) == 0:
		return here
	case here.Properties[steps[0]] != nil:
		return outlineAt(here.Properties[steps[0]], steps[1:])
	case here.Items != nil:
		return outlineAt(here.Items, steps[1:])
	}
	return outlineAt(here.AdditionalProperties, steps[1:])
}
