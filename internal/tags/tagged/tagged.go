// Package tagged gives package tags the resources that checks see, so that the merge need not import check.
package tagged

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Of returns the subject for a resource that a check was given.
func Of(resource *check.Resource) tags.Subject {
	return tags.New(resource.Type, resource.Inputs, ProviderOf(resource))
}

var readProvider = check.PerResource(func(provider *check.Resource) tags.Provider { return tags.ReadProvider(provider.Inputs) })

// ProviderOf returns the tag settings of a resource's provider.
func ProviderOf(resource *check.Resource) tags.Provider {
	if resource.Provider == nil || !tags.IsProvider(resource.Provider.Type) {
		return tags.Provider{}
	}
	return readProvider(resource.Provider)
}
