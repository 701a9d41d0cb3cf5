package groups

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// Landing is the tags that end up on what a resource launches. A group with several templates has one for each.
type Landing struct {
	// Resource is a group, a node group, an instance, a fleet, a Batch environment or a node class.
	Resource *check.Resource
	// Use is its reference to a template, or nil.
	Use *Use
	// Direct is what the resource itself puts on the instances, which wins over the template's.
	Direct tags.Set
	// Volume is for an instance's root volume.
	Instance, Volume tags.Set
	// MakesVolume is set where the program shows that a launch creates an EBS volume.
	MakesVolume bool
}

// Landings returns what lands on a stack's instances and volumes. A set is Hidden where a template cannot be read.
func Landings(stack *check.Stack) []Landing { return landings(stack) }

var landings = check.PerStack(func(stack *check.Stack) []Landing {
	fleet, linked := Of(stack), map[*check.Resource]*Group{}
	for _, list := range [][]*Group{fleet.Groups, fleet.Others} {
		for _, group := range list {
			linked[group.Resource] = group
		}
	}
	var all []Landing
	for _, resource := range stack.Resources {
		group := linked[resource]
		if group == nil && compute.Of(resource.Type).Role == 0 && tags.NodeClassKind(resource.Type) == "" {
			continue
		}
		for _, own := range ownLandings(resource, group) {
			if group == nil || len(group.Uses) == 0 {
				all = append(all, own)
				continue
			}
			for _, use := range group.Uses {
				all = append(all, own.with(use))
			}
		}
	}
	return all
})

// ownLandings leaves the templates out.
func ownLandings(resource *check.Resource, group *Group) []Landing {
	role := compute.Of(resource.Type).Role
	landing := Landing{Resource: resource}
	switch {
	case role == compute.AutoscalingGroup || role == compute.NodeGroup:
		if group == nil || !group.Props.Set() {
			return nil
		}
		landing.Direct = group.Propagated()
	case resource.Inputs.Len() == 0:
		return nil
	case role == compute.Instance:
		landing = instanceLanding(resource, tagged.Unread(resource))
	default:
		if listed := listedLandings(resource, tagged.Of(resource)); len(listed) > 0 || group == nil {
			return listed
		}
	}
	landing.Instance = landing.Direct
	return []Landing{landing}
}

func instanceLanding(resource *check.Resource, subject tags.Subject) Landing {
	landing := Landing{Resource: resource}
	if !catalogue.IsNative(subject.Type) {
		landing.Volume = subject.Provider.Defaults
	}
	for _, place := range subject.Places() {
		switch {
		// A Spot request's own tags stay on the request.
		case place.Role == tags.Own && strings.HasSuffix(subject.Type, ":Instance"):
			landing.Direct = place.Effective()
		case place.Role == tags.AllVolumes && !place.Node.Absent(), place.Role == tags.OneVolume && strings.HasPrefix(place.Node.Path(), "root"):
			landing.Volume, landing.MakesVolume = place.Tags().Over(landing.Volume), true
		}
	}
	if subject.Inputs.Get("propagateTagsToVolumeOnCreation").Set() {
		landing.Volume = landing.Direct
	}
	return landing
}

// listedLandings gives one for each place at which a node class, a fleet or a Batch environment lists its instances' tags.
func listedLandings(resource *check.Resource, subject tags.Subject) []Landing {
	if strings.HasSuffix(subject.Type, "Patch") || strings.HasPrefix(subject.Inputs.Get("computeResources", "type").Str(), "FARGATE") {
		return nil
	}
	var listed []Landing
	for _, place := range subject.Places() {
		if place.Role != tags.Nodes && (place.Role != tags.Child || place.Lands != tags.OnInstances) {
			continue
		}
		set := place.Tags()
		landing := Landing{Resource: resource, Direct: set, Instance: set}
		if place.Role == tags.Nodes {
			landing.Volume, landing.MakesVolume = set, true
		}
		listed = append(listed, landing)
	}
	return listed
}

func (l Landing) with(use *Use) Landing {
	l.Use = use
	instance, volume := tags.Set{Hidden: &use.Node}, tags.Set{Hidden: &use.Node}
	if use.Unusable() == "" {
		launched := use.Template.Launched()
		instance, volume, l.MakesVolume = launched.Instance, launched.Volume, l.MakesVolume || launched.MakesVolume
	}
	l.Instance, l.Volume = l.Instance.Over(instance), l.Volume.Over(volume)
	return l
}

// WhyHidden words why a set of the landing may lack tags.
func (l Landing) WhyHidden(set tags.Set) string {
	if l.Use != nil && set.Hidden == &l.Use.Node {
		return l.Use.Unusable()
	}
	return set.Hidden.WhyUnknown()
}
