package settings

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Required is the required-tags policy's configuration.
type Required struct {
	// Keys must be present; they are sorted. Constrained are the keys, required or not, whose values are limited.
	Keys, Constrained []string
	AllowedValues     map[string][]string
	Patterns          map[string]*regexp.Regexp
	Exclude           pattern.List
}

// ReadRequired reads required-tags' settings from any policy's view of the pack's configuration.
func ReadRequired(config check.Config) (*Required, error) {
	var settings struct {
		Keys          []string            `json:"keys"`
		AllowedValues map[string][]string `json:"allowedValues"`
		Patterns      map[string]string   `json:"patterns"`
	}
	config = harness.ConfigOf(config, RequiredTagsPolicy)
	if err := config.Decode(&settings); err != nil {
		return nil, err
	}
	if slices.Contains(settings.Keys, "") {
		return nil, errors.New("keys: a key is empty")
	}
	required := &Required{Keys: sortedSet(settings.Keys), AllowedValues: settings.AllowedValues, Patterns: map[string]*regexp.Regexp{}}
	required.Constrained = sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(settings.AllowedValues)), maps.Keys(settings.Patterns)))
	var err error
	for _, key := range required.Constrained {
		if values, listed := settings.AllowedValues[key]; listed && len(values) == 0 {
			return nil, fmt.Errorf("allowedValues: key %q has an empty list, which no value could meet", key)
		}
		if text, given := settings.Patterns[key]; given {
			if required.Patterns[key], err = regexp.Compile(text); err != nil {
				return nil, fmt.Errorf("patterns: key %q: %w", key, err)
			}
		}
	}
	required.Exclude, err = harness.Excluded(config)
	return required, err
}

func sortedSet(keys []string) []string { return slices.Compact(slices.Sorted(slices.Values(keys))) }
