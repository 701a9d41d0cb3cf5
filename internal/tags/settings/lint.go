package settings

import (
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Lint returns the mistakes that a deployment outlives, and `config check` refuses, and warnings of settings that
// have no effect. Each starts with its policy.
func (s *Settings) Lint() (mistakes, warnings []string) {
	added := map[string]bool{}
	for _, block := range s.auto.blocks {
		for _, key := range slices.Sorted(maps.Keys(block.tags)) {
			added[key] = true
			if err := block.faulty[key]; err != nil {
				mistakes = append(mistakes, fmt.Sprintf("%s: %stags: key %s: %v", AutoTagPolicy, block.name, prop.Quote(key, false), err))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.auto.config.PropagateAtLaunch)) {
		if !added[key] {
			warnings = append(warnings, fmt.Sprintf("%s: propagateAtLaunch: key %s is not an auto-tag, so its flag has no effect", AutoTagPolicy, prop.Quote(key, false)))
		}
	}
	ruled := map[string]bool{}
	for _, block := range s.required.blocks {
		for _, key := range slices.Concat(block.Keys, block.ForbiddenKeys, block.limited) {
			ruled[key] = true
		}
		for _, key := range block.limited {
			for _, value := range block.AllowedValues[key] {
				if err := scan(value, map[string]bool{}); err != nil {
					mistakes = append(mistakes, fmt.Sprintf("%s: %sallowedValues: key %s: %v", RequiredTagsPolicy, block.name, prop.Quote(key, false), err))
				}
			}
		}
	}
	for i, e := range s.required.exemptions {
		if !s.Now.Before(e.ends) {
			warnings = append(warnings, fmt.Sprintf("%s: exempt[%d]: it ended on %s", RequiredTagsPolicy, i, e.Until))
		}
		for _, key := range e.Keys {
			if !ruled[key] {
				warnings = append(warnings, fmt.Sprintf("%s: exempt[%d]: no rule names key %s", RequiredTagsPolicy, i, prop.Quote(key, false)))
			}
		}
	}
	return mistakes, warnings
}
