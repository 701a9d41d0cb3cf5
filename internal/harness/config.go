package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
)

// allPolicies is the entry of a config that sets the level of every policy that names none.
const allPolicies = "all"

// PolicyConfig is one policy's entry in a pack's configuration.
type PolicyConfig struct {
	// Level is empty for the policy's default.
	Level    check.Level
	Settings map[string]json.RawMessage
}

// Warning is about a part of the configuration that can have no effect. It stops no deployment.
type Warning struct {
	Policy, Text string
	// Mistake is set when it is certainly wrong. `config check` refuses it.
	Mistake bool
}

func (w Warning) String() string { return w.Policy + ": " + w.Text }

// view is what stands behind a check.Config.
type view struct {
	policy string
	all    map[string]PolicyConfig
	// warnings is nil where nobody listens.
	warnings *[]Warning
}

func viewOf(config check.Config) view {
	source, _ := config.Source.(view)
	return source
}

// NewConfig returns one policy's view of a pack's configuration, for drivers that read settings themselves.
func NewConfig(all map[string]PolicyConfig, policy string) check.Config {
	return check.Config{Source: view{policy: policy, all: all}}
}

// ConfigOf returns the configuration of another policy of the pack.
func ConfigOf(config check.Config, policy string) check.Config {
	other := viewOf(config)
	other.policy = policy
	return check.Config{Source: other}
}

// LevelOf returns the level that the configuration gives the policy, which is empty for its default.
func LevelOf(config check.Config) check.Level {
	v := viewOf(config)
	if level := v.all[v.policy].Level; level != "" {
		return level
	}
	return v.all[allPolicies].Level
}

// Warn notes, from a policy's Configure function, a setting that may have no effect. text starts with the setting's name.
func Warn(config check.Config, text string) { viewOf(config).warn(text, false) }

// Mistake is Warn for what is certainly wrong, but must not stop deployments that ran with it.
func Mistake(config check.Config, text string) { viewOf(config).warn(text, true) }

func (v view) warn(text string, mistake bool) {
	if warning := (Warning{v.policy, text, mistake}); v.warnings != nil && !slices.Contains(*v.warnings, warning) {
		*v.warnings = append(*v.warnings, warning)
	}
}

// Decode takes one setting at a time, so that an error can name it.
func (v view) Decode(target any) error {
	settings := v.all[v.policy].Settings
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		// These two can run to megabytes.
		if (key == excludeKey || key == BaselineKey) && lacksField(target, key) {
			continue
		}
		name, err := json.Marshal(key)
		if err == nil {
			err = json.Unmarshal(fmt.Appendf(nil, "{%s:%s}", name, settings[key]), target)
		}
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%s: got a JSON %s where %s belongs", key, mismatch.Value, jsonKind(mismatch.Type.Kind().String()))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func lacksField(target any, key string) bool {
	value := reflect.Indirect(reflect.ValueOf(target))
	if _, decodesItself := target.(json.Unmarshaler); decodesItself || value.Kind() != reflect.Struct {
		return false
	}
	return !slices.ContainsFunc(reflect.VisibleFields(value.Type()), func(field reflect.StructField) bool {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return strings.EqualFold(name, key) || strings.EqualFold(field.Name, key)
	})
}

// jsonKind words a kind of Go's or a type of JSON Schema's.
func jsonKind(kind string) string {
	switch {
	case kind == "slice", kind == "array":
		return "a list"
	case kind == "map", kind == "struct", kind == "object":
		return "an object"
	case strings.HasPrefix(kind, "bool"):
		return "true or false"
	case strings.Contains(kind, "int"):
		return "a whole number"
	case strings.HasPrefix(kind, "float"):
		return "a number"
	}
	return "a " + kind
}
