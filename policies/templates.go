package policies

import (
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// Template is a launch template or a launch configuration that a group launches from.
type Template struct {
	Resource *Resource
	// Data holds imageId, metadataOptions and the other settings, wherever the provider nests them. For a template that
	// the program only reads, it comes from the outputs.
	Data check.Value
}

var usesByURN = check.PerStack(func(stack *Stack) map[string][]*groups.Use {
	fleet, uses := groups.Of(stack), map[string][]*groups.Use{}
	for _, group := range slices.Concat(fleet.Groups, fleet.Others) {
		uses[group.URN] = group.Uses
	}
	return uses
})

// TemplatesOf returns, in a stack check, the templates of an autoscaling group, a node group, an instance, a fleet or a
// Batch environment. One that is in another stack, or of which an earlier version is used, is recorded as unchecked.
func TemplatesOf(pass *Pass, stack *Stack, group *Resource) []Template {
	var templates []Template
	for _, use := range usesByURN(stack)[group.URN] {
		if reason := use.Unusable(); reason != "" {
			pass.Unchecked(group, use.Node.Path(), reason)
		} else if !slices.ContainsFunc(templates, func(t Template) bool { return t.Resource == use.Template.Resource }) {
			templates = append(templates, Template{Resource: use.Template.Resource, Data: check.ValueAt(use.Template.Data.Path(), use.Template.Data.Value())})
		}
	}
	return templates
}
