package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// PolicyConfig is one policy's entry in a pack's configuration.
type PolicyConfig struct {
	// Level is empty for the policy's default.
	Level    Level
	Settings map[string]json.RawMessage
}

// Config is the configuration that a policy's Configure function reads.
type Config struct {
	policy string
	all    map[string]PolicyConfig
}

// Decode stores the settings in the struct that target points to, by its json tags.
func (c Config) Decode(target any) error {
	settings := c.all[c.policy].Settings
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		single, err := json.Marshal(map[string]json.RawMessage{key: settings[key]})
		if err == nil {
			err = json.Unmarshal(single, target)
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

// ConfigOf returns the configuration of another policy of the pack.
func ConfigOf(c Config, policy string) Config { return Config{policy: policy, all: c.all} }

// NewConfig returns one policy's view of a pack's configuration, for drivers that read settings themselves.
func NewConfig(all map[string]PolicyConfig, policy string) Config {
	return Config{policy: policy, all: all}
}

// Excluded returns the patterns of a policy's `exclude` setting.
func Excluded(c Config) (pattern.List, error) {
	var settings struct {
		Exclude []string `json:"exclude"`
	}
	if err := c.Decode(&settings); err != nil {
		return pattern.List{}, err
	}
	list, err := pattern.Parse(settings.Exclude)
	if err != nil {
		return list, fmt.Errorf("exclude: %w", err)
	}
	return list, nil
}

func jsonKind(goKind string) string {
	switch {
	case goKind == "slice":
		return "a list"
	case goKind == "map" || goKind == "struct":
		return "an object"
	case goKind == "bool":
		return "true or false"
	case strings.Contains(goKind, "int") || strings.HasPrefix(goKind, "float"):
		return "a number"
	}
	return "a " + goKind
}

// refuseUnknownKeys does what the schema cannot: the analyzer protocol has no field for additionalProperties.
func refuseUnknownKeys(policy Policy, config PolicyConfig) error {
	var known []string
	for _, setting := range SettingsOf(policy) {
		known = append(known, setting.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(config.Settings)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("unknown key %q; %s", key, suggest.Hint(key, known))
		}
	}
	return nil
}
