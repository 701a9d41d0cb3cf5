// Package tagged gives package tags the resources that checks see, so that the merge need not import check.
package tagged

import (
	"hash/maphash"
	"sync/atomic"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

type reading struct {
	resource *check.Resource
	subject  tags.Subject
}

// recent lets the policies that run on a resource in turn share one reading. Keeping it on the resource would hold
// every tag of a large stack in memory a second time.
var (
	recent [64]atomic.Pointer[reading]
	seed   = maphash.MakeSeed()
)

// Of returns the subject for a resource that a check was given.
func Of(resource *check.Resource) tags.Subject {
	slot := &recent[maphash.Comparable(seed, resource)%uint64(len(recent))]
	last := slot.Load()
	if last == nil || last.resource != resource {
		last = &reading{resource, Unread(resource).Preread()}
		slot.Store(last)
	}
	return last.subject
}

// Unread is as Of, for a stack check that reads few of the resource's tags.
func Unread(resource *check.Resource) tags.Subject {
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
