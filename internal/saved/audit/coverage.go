package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// Coverage counts the resources that take tags, and those of them that have the wanted ones.
type Coverage struct {
	Taggable int `json:"taggable"`
	Tagged   int `json:"tagged"`
}

// Add counts another's resources too.
func (c *Coverage) Add(other Coverage) {
	c.Taggable += other.Taggable
	c.Tagged += other.Tagged
}

// coverageRule wants the required keys, or else the auto-tags' keys, or else any tag.
type coverageRule struct {
	// keys are those of the top level. Where scoped is set, scopes or exemptions make them differ by resource.
	keys             []string
	scoped, required bool
	settings         *settings.Settings
}

func newCoverageRule(policies map[string]harness.PolicyConfig) (coverageRule, error) {
	var required settings.RequiredTags
	var auto settings.AutoTag
	config := harness.NewConfig(policies, settings.RequiredTagsPolicy)
	all, err := settings.Read(config)
	if err = cmp.Or(err, config.Decode(&required), harness.ConfigOf(config, settings.AutoTagPolicy).Decode(&auto)); err != nil {
		return coverageRule{}, err
	}
	scoped := slices.ContainsFunc(required.Scopes, func(scope settings.RequiredTagsScope) bool { return len(scope.Keys) > 0 })
	if scoped || len(required.Keys) > 0 {
		keys := slices.Compact(slices.Sorted(slices.Values(required.Keys)))
		return coverageRule{keys: keys, scoped: scoped || len(required.Exempt) > 0, required: true, settings: all}, nil
	}
	return coverageRule{keys: slices.Sorted(maps.Keys(auto.Tags)), scoped: len(auto.Scopes) > 0, settings: all}, nil
}

// wanted returns the keys that a resource should have, and false for one that is left out of the count.
func (c coverageRule) wanted(rules *settings.Rules) ([]string, bool) {
	switch {
	case c.required:
		return rules.Required.Keys, !rules.Required.Excluded && len(rules.Required.Keys) > 0
	case !c.scoped:
		return c.keys, !rules.Auto.Excluded
	}
	var keys []string
	for key := range prop.All(rules.Auto.Forecast().Tags) {
		keys = append(keys, key)
	}
	return keys, !rules.Auto.Excluded && len(keys) > 0
}

// of counts a resource unless it takes no tags, is asked for none, or may have the keys in a value that cannot be read.
func (c coverageRule) of(deployment check.Deployment, resource *check.Resource) Coverage {
	subject := tagged.Of(resource)
	if !subject.Takes() {
		return Coverage{}
	}
	keys, counted := c.wanted(c.settings.For(deployment, resource))
	if !counted {
		return Coverage{}
	}
	own, _ := subject.Own()
	tags := own.Effective()
	switch {
	case len(tags.Tags) > 0 && len(tags.Missing(keys, own.Rules.FoldCase)) == 0:
		return Coverage{Taggable: 1, Tagged: 1}
	case tags.Hidden != nil:
		return Coverage{}
	}
	return Coverage{Taggable: 1}
}
