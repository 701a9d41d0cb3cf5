package harness

import (
	"fmt"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
)

// exclusions holds each `exclude` by its text. Several policies and reports read the same one, and it can be long.
var exclusions sync.Map

var awsTypes = pattern.Known{Types: catalogue.Types}

type exclusion struct {
	list   pattern.List
	misses func() []pattern.Miss
}

// Excluded returns the patterns of a policy's `exclude` setting.
func Excluded(config check.Config) (pattern.List, error) {
	source := viewOf(config)
	text := string(source.all[source.policy].Settings[excludeKey])
	cached, _ := exclusions.Load(text)
	parsed, found := cached.(exclusion)
	if !found {
		var settings struct {
			Exclude []string `json:"exclude"`
		}
		err := config.Decode(&settings)
		if err != nil {
			return pattern.List{}, err
		}
		if parsed.list, err = pattern.Parse(settings.Exclude); err != nil {
			return pattern.List{}, fmt.Errorf("%s: %w", excludeKey, err)
		}
		parsed.misses = sync.OnceValue(func() []pattern.Miss { return awsTypes.Unmatched(settings.Exclude) })
		exclusions.Store(text, parsed)
	}
	source.warnOfMisses(excludeKey, parsed.misses)
	return parsed.list, nil
}

// WarnOfTypes warns of each pattern of a setting that is meant for AWS types and matches none.
func WarnOfTypes(config check.Config, setting string, patterns []string) {
	viewOf(config).warnOfMisses(setting, func() []pattern.Miss { return awsTypes.Unmatched(patterns) })
}

func (v view) warnOfMisses(setting string, misses func() []pattern.Miss) {
	if v.warnings == nil {
		return
	}
	for _, miss := range misses() {
		if !miss.Foreign {
			v.warn(setting+": "+miss.String(), false)
		}
	}
}
