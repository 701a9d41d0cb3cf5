package audit

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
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
	keys    []string
	exclude pattern.List
}

func newCoverageRule(policies map[string]harness.PolicyConfig) (coverageRule, error) {
	config := harness.NewConfig(policies, settings.AutoTagPolicy)
	required, err := settings.ReadRequired(config)
	if err != nil {
		return coverageRule{}, err
	}
	if len(required.Keys) > 0 {
		return coverageRule{required.Keys, required.Exclude}, nil
	}
	auto, err := settings.ReadAuto(config)
	if err != nil {
		return coverageRule{}, err
	}
	exclude, err := harness.Excluded(config)
	return coverageRule{auto.Keys, exclude}, err
}

// of counts a resource unless it takes no tags, is excluded, or may have the keys in a value that cannot be read.
func (c coverageRule) of(resource *check.Resource) Coverage {
	subject := tagged.Of(resource)
	if !subject.Takes() || c.exclude.Match(resource.Type, resource.URN) {
		return Coverage{}
	}
	own, _ := subject.Own()
	tags := own.Effective()
	switch {
	case len(tags.Tags) > 0 && len(tags.Missing(c.keys, own.Rules.FoldCase)) == 0:
		return Coverage{Taggable: 1, Tagged: 1}
	case tags.Hidden != nil:
		return Coverage{}
	}
	return Coverage{Taggable: 1}
}
