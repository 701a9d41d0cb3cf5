// Package groups links what launches instances to its launch templates, its cluster and its separate tags.
package groups

import (
	"cmp"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// Member is a resource of the fleet.
type Member struct {
	*check.Resource
	// Props are the inputs or, for a resource that was only read, the outputs.
	Props prop.Node
	// Declared is set where Props are inputs, and so hold nothing that AWS filled in.
	Declared bool
}

// NewMember returns a resource as a member.
func NewMember(resource *check.Resource) Member {
	if resource.Inputs.Len() == 0 {
		return Member{Resource: resource, Props: prop.Root(resource.Outputs())}
	}
	return Member{Resource: resource, Props: prop.Root(resource.Inputs), Declared: true}
}

// Output returns a property from the outputs if it is known there, and otherwise as the program set it.
func (m Member) Output(keys ...string) prop.Node {
	if output := prop.Root(m.Outputs()).Get(keys...); output.Set() {
		return output
	}
	return m.Props.Get(keys...)
}

// Subject returns the member seen from the side of its tags.
func (m Member) Subject() tags.Subject {
	return tags.New(m.Type, m.Props.Value().AsMap(), tagged.ProviderOf(m.Resource))
}

// Template is a launch template or a launch configuration.
type Template struct {
	Member
	// Data holds imageId, userData and the rest, wherever the provider nests them.
	Data prop.Node
	// Uses are the references to the template.
	Uses []*Use
	// Launched is read once, for all the uses.
	Launched func() Launched
}

// Group is what launches instances from templates.
type Group struct {
	Member
	Role compute.Role
	// Managed is set for an EKS managed node group.
	Managed bool
	// Uses are its references to templates: none, one, or several under a mixed instances policy.
	Uses []*Use
	// Cluster is a node group's cluster, if the stack has it.
	Cluster *Member
	// Tags are the aws.autoscaling.Tag resources on it.
	Tags []Member
}

// Use is a group's reference to a template.
type Use struct {
	Group *Group
	// Node is the reference and Version its version, which is absent where the default version is meant.
	Node, Version prop.Node
	// Template is nil when the stack does not have it.
	Template *Template

	unusable string
}

func newUse(group *Group, reference, version prop.Node, template *Template) *Use {
	use := &Use{Group: group, Node: reference, Version: version, Template: template}
	use.unusable = use.whyUnusable()
	return use
}

// Unusable says why the template's settings may not be those that the group launches with, or returns "".
func (u *Use) Unusable() string { return u.unusable }

func (u *Use) whyUnusable() string {
	if u.Template == nil {
		return "its launch template is not in this stack"
	}
	if !u.Template.Declared && !u.Template.Props.Set() {
		return "its launch template has not been read yet"
	}
	outputs := prop.Root(u.Template.Outputs())
	latest, version := first(outputs, "latestVersion", "latestVersionNumber"), u.Version
	if version.Absent() || version.Str() == "$Default" {
		version = first(outputs, "defaultVersion", "defaultVersionNumber")
	}
	exists := slices.ContainsFunc([]string{"id", "launchTemplateId", "arn", "defaultVersion", "defaultVersionNumber"}, func(key string) bool { return outputs.Get(key).Set() })
	switch {
	case !version.Set() || version.Str() == "$Latest":
	case latest.Set() && version.Str() != latest.Str():
		return "it uses an earlier version of its launch template"
	// In a preview, a template that exists has an unknown latest version only if it is about to get a new one.
	case latest.Unknown() && exists:
		return "it is pinned to a version of its launch template, and this update makes a later one"
	}
	return ""
}

// OwnsUserData reports whether an instance has user data of its own, which takes the place of its template's.
func (g *Group) OwnsUserData() bool {
	return g.Role == compute.Instance && slices.ContainsFunc(compute.Of(g.Type).UserData, func(property compute.Property) bool {
		return g.Props.Get(property.Name).Set() || g.Props.Get(property.Name).Unknown()
	})
}

// Fleet is the linked resources of a stack, in the stack's order.
type Fleet struct {
	Templates []*Template
	// Groups are the autoscaling groups and node groups. Others are the instances, fleets and Batch environments that
	// refer to a template.
	Groups, Others []*Group

	clusters index[*Member]
}

// Of returns a stack's fleet. Policies share it.
func Of(stack *check.Stack) *Fleet { return shared(stack) }

var shared = check.PerStack(func(stack *check.Stack) *Fleet { return Link(stack.Resources) })

// ClusterNamed returns the stack's cluster of a name, as seen from a resource.
func (f *Fleet) ClusterNamed(from *check.Resource, name string) (*Member, bool) {
	return f.clusters.named(from, name)
}

// ClusterBehind returns the one cluster that a template's user data was computed from, or nil.
func (f *Fleet) ClusterBehind(t *Template) *Member {
	if found := f.clusters.find(t.Resource, cmp.Or(t.Data.Path(), "userData"), "", ""); len(found) == 1 {
		return found[0]
	}
	return nil
}

// IsNodeGroup reports whether a type is an EKS managed node group.
func IsNodeGroup(typ string) bool { return compute.Of(typ).Role == compute.NodeGroup }

// first returns the first of the properties that is present, since the providers name them differently.
func first(node prop.Node, keys ...string) prop.Node {
	for _, key := range keys {
		if child := node.Get(key); child.Set() || child.Unknown() {
			return child
		}
	}
	return node.Get(keys[0])
}
