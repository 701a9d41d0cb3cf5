package tags

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// LaunchTypes are the tagSpecifications that auto-tagging may add. A launch fails unless it creates a resource of every
// listed type, which rules out spot-instances-request and elastic-gpu.
var LaunchTypes = []string{"instance", "volume", "network-interface"}

// Template is the launch settings of a launch template of either provider.
type Template struct {
	// Data holds imageId, tagSpecifications and the rest.
	Data prop.Node
	// Form is that of the tags in a specification.
	Form catalogue.Form
}

func (s Subject) launchPath() (Nested, bool) {
	at := slices.IndexFunc(s.Special.Nested, func(nested Nested) bool { return nested.Role == Launch })
	if at < 0 {
		return Nested{}, false
	}
	return s.Special.Nested[at], true
}

// Template returns the launch settings of a resource that is a launch template.
func (s Subject) Template() (Template, bool) {
	nested, isTemplate := s.launchPath()
	if !isTemplate {
		return Template{}, false
	}
	steps := strings.Split(nested.Path, ".")
	return Template{Data: s.Inputs.Get(steps[:len(steps)-2]...), Form: nested.Form}, true
}

// Specifications returns the tagSpecifications list.
func (t Template) Specifications() prop.Node { return t.Data.Get("tagSpecifications") }

// Tags returns the tags that the template gives to what it launches of one type.
func (t Template) Tags(resourceType string) Set {
	var set Set
	list := t.Specifications()
	if list.Unknown() {
		set.Hidden = &list
	}
	for _, specification := range list.Items() {
		switch kind := specification.Get("resourceType"); {
		case kind.Unknown():
			set.Hidden = &kind
		case kind.Str() == resourceType:
			set = set.Over(Read(specification.Get("tags")))
		}
	}
	return set
}

// instanceStoreFamilies are the only ones that can boot from an instance-store AMI.
var instanceStoreFamilies = []string{"c1", "c3", "d2", "i2", "m1", "m2", "m3", "r3", "x1"}

// MayNotCreate says why a launch might create no resource of a type, or returns "" when it will create one.
func (t Template) MayNotCreate(resourceType string) string {
	switch resourceType {
	case "network-interface":
		for _, networkInterface := range t.Data.Get("networkInterfaces").Items() {
			if id := networkInterface.Get("networkInterfaceId"); id.Set() || id.Unknown() {
				return "the template attaches an existing network interface, and a launch that creates none would fail"
			}
		}
	case "volume":
		if t.MapsVolume() {
			return ""
		}
		onlyInstanceStore := false
		for _, mapping := range t.Data.Get("blockDeviceMappings").Items() {
			onlyInstanceStore = onlyInstanceStore || mapping.Get("virtualName").Set()
		}
		family, _, _ := strings.Cut(t.Data.Get("instanceType").Str(), ".")
		if onlyInstanceStore || slices.Contains(instanceStoreFamilies, family) {
			return "the template maps no EBS volume and may boot from instance store, and a launch that creates no volume would fail"
		}
	}
	return ""
}

// MapsVolume reports whether the template maps an EBS volume.
func (t Template) MapsVolume() bool {
	for _, mapping := range t.Data.Get("blockDeviceMappings").Items() {
		if !mapping.Get("ebs").Absent() {
			return true
		}
	}
	return false
}

// OnlyExistingInterfaces reports whether every network interface of the template already exists.
func (t Template) OnlyExistingInterfaces() bool {
	interfaces := t.Data.Get("networkInterfaces")
	for _, networkInterface := range interfaces.Items() {
		if !networkInterface.Get("networkInterfaceId").Set() {
			return false
		}
	}
	return interfaces.Set()
}
