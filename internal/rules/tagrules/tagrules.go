// Package tagrules holds the policies about tags, a file each.
package tagrules

import "github.com/plumbline-iac/plumbline/check"

// All returns the policies.
func All() []check.Policy {
	return []check.Policy{
		autoTag,
		tagShape,
		tagLimits,
		requiredTags,
		tagPropagation,
	}
}
