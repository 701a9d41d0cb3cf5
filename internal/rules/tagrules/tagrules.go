// Package tagrules holds the policies about tags, a file each.
package tagrules

import (
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// All returns the policies.
func All() []check.Policy {
	return []check.Policy{
		autoTag,
		tagShape,
		tagLimits,
		requiredTags,
		tagPropagation,
		orgTagPolicy,
	}
}

// read returns the tag policies' settings, and what is wrong with those of one.
func read(config check.Config, policy string) (*settings.Settings, error) {
	all, _ := settings.Read(config)
	return all, all.Fault(policy)
}

// advisory reports whether the configuration makes all of some policies advisory.
func advisory(config check.Config, policies ...string) bool {
	return !slices.ContainsFunc(policies, func(policy string) bool { return harness.LevelOf(harness.ConfigOf(config, policy)) != check.Advisory })
}
