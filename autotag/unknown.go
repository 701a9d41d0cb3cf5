package autotag

import (
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// MergeUnknown is Merge for a preview in which not even the tags' keys are known. It returns the resource's inputs with
// an unknown value in each place that would get tags.
func (t *Tagger) MergeUnknown(resource Resource) property.Map {
	unknown := property.New(property.Computed)
	// An error would be about the stand-in key; the real ones are judged in the update.
	result, _ := t.Merge(resource, property.NewMap(map[string]property.Value{"unknown": unknown}))
	for _, change := range result.Changes {
		if change.Key != "" {
			result.Inputs = prop.Alter(result.Inputs, change.Path, func(property.Value) property.Value { return unknown })
		}
	}
	return result.Inputs
}
