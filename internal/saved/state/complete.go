package state

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Complete gives a preview that was made without --show-sames its unchanged resources, from the state that it started
// from. It leaves any other stack, and base, as they are.
func (s *Stack) Complete(base *Stack) {
	if s.partial == nil {
		return
	}
	resources, missing := s.Resources, s.partial.same-s.partial.sameListed
	for _, old := range base.Resources {
		if s.partial.stepped[old.URN] {
			continue
		}
		// A default provider is made from the preview's own config, and is in none of its counts.
		if strings.HasPrefix(old.Type, providerPrefix) && isDefaultProvider(old.Name) {
			continue
		}
		resources = append(resources, old.unchanged())
		if !old.External {
			missing--
		}
	}
	s.Resources = link(resources, s.Name, s.partial.provider).Resources
	if s.partial = nil; missing <= 0 {
		s.Incomplete = ""
	}
}

// unchanged returns a copy that shares no check's work with the original, and has no line in the preview's file.
func (r *Resource) unchanged() *Resource {
	same := &Resource{
		Resource: check.Resource{
			URN: r.URN, Type: r.Type, Name: r.Name, Inputs: r.Inputs, IgnoreChanges: r.IgnoreChanges,
			PropertyDependencies: r.PropertyDependencies, Parent: r.Parent, Protect: r.Protect,
		},
		External: r.External, ReplaceOnChanges: r.ReplaceOnChanges, providerReference: r.providerReference, position: r.position,
	}
	harness.SetOutputs(&same.Resource, r.Outputs)
	return same
}
