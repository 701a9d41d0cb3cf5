package plan

import (
	"cmp"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// findGroups gives each change the groups of this stack that it reaches. It links what is deployed, since only that has
// version numbers.
func (s *Stack) findGroups(saved *state.Stack, changes map[*state.Resource]*Change) {
	var existing []*check.Resource
	planned := map[*check.Resource]*state.Resource{}
	for _, resource := range saved.Resources {
		// One that is only read is another stack's to update.
		if now := deployed(resource); now != nil && !resource.External {
			existing, planned[&now.Resource] = append(existing, &now.Resource), resource
		}
	}
	linked := groups.Link(existing)
	versions := map[*groups.Template]version{}
	for _, template := range linked.Templates {
		if change := changes[planned[template.Resource]]; change != nil && change.Effect >= NewTemplateVersion {
			versions[template] = newVersion(s, template, planned[template.Resource], change)
			s.versions = append(s.versions, versions[template])
		}
	}
	for _, group := range slices.Concat(linked.Groups, linked.Others) {
		resource := planned[group.Resource]
		for _, use := range group.Uses {
			user := s.user(group, resource, use.Node)
			if next, changes := versions[use.Template]; changes {
				next.reach(user)
			} else if use.Template == nil {
				s.strangers = append(s.strangers, user)
			}
		}
		if change := changes[resource]; change != nil && len(change.Edits) > 0 && refreshesOn(prop.Root(resource.Inputs), "tags") {
			change.add(Group{change.Resource, s.Name, Rolls, "its instanceRefresh has tags among its triggers"})
		}
	}
	for resource, change := range changes {
		if tags.NodeClassKind(resource.Type) != "" && len(change.Edits) > 0 && deployed(resource) != nil {
			change.add(Group{change.Resource, s.Name, Rolls, "a change to a node class's tags replaces each of its nodes"})
		}
		for i := range change.Groups {
			change.Groups[i].Stack = s.Name
		}
	}
}

// linkStrangers finds the users of each new version that the fleet did not, those in other stacks among them.
func (p *Plan) linkStrangers() {
	byID, byName := map[string][]version{}, map[[2]string][]version{}
	for _, stack := range p.Stacks {
		for _, next := range stack.versions {
			byID[next.id] = append(byID[next.id], next)
			// A name is unique only within an account and a region.
			byName[[2]string{stack.Name, next.name}] = append(byName[[2]string{stack.Name, next.name}], next)
		}
	}
	for _, stack := range p.Stacks {
		for _, stranger := range stack.strangers {
			var versions []version
			if stranger.templateID != "" {
				versions = byID[stranger.templateID]
			} else if stranger.templateName != "" {
				versions = byName[[2]string{stack.Name, stranger.templateName}]
			}
			for _, next := range versions {
				next.reach(stranger)
			}
		}
	}
}

func (c *Change) add(group Group) {
	c.Groups = append(c.Groups, group)
	if group.Outcome != Stays {
		c.Effect = max(c.Effect, NodeRoll)
	}
}

func kindOf(group *groups.Group, inputs prop.Node) kind {
	switch refresh := inputs.Get("instanceRefresh"); {
	case group.Managed:
		return managed
	case group.Role == compute.Fleet:
		return fleet
	case group.Role != compute.AutoscalingGroup:
		return single
	case refresh.Set(), refresh.Unknown():
		return refreshing
	}
	return resting
}

// user describes a deployed group's reference. planned is the same group as the input has it.
func (s *Stack) user(group *groups.Group, planned *state.Resource, reference prop.Node) user {
	number, inputs := reference.Get("version"), prop.Root(planned.Inputs)
	u := user{
		Resource: Resource{planned.URN, planned.Type, planned.Name}, stack: s.Name, kind: kindOf(group, inputs),
		templateID:   cmp.Or(reference.Get("id").Str(), reference.Get("launchTemplateId").Str()),
		templateName: cmp.Or(reference.Get("name").Str(), reference.Get("launchTemplateName").Str()),
		version:      number.Str(), versionUnknown: number.Unknown(),
		ignored:      number.Path() != "" && prop.Ignored(planned.IgnoreChanges, number.Path(), false),
		dependencies: group.PropertyDependencies[topLevel(reference.Path())],
	}
	u.previewedKnown = planned.Before != nil && !inputs.Get(topLevel(reference.Path())).Value().HasComputed()
	return u
}

func newVersion(stack *Stack, template *groups.Template, planned *state.Resource, change *Change) version {
	output := func(classic, native string) string {
		return cmp.Or(template.Output(classic).Str(), template.Output(native).Str())
	}
	return version{
		change: change, stack: stack.Name, urn: template.URN,
		previewed: len(change.ProgramEdits) > 0,
		id:        output("launchTemplateId", "id"), name: output("name", "launchTemplateName"),
		latest: output("latestVersion", "latestVersionNumber"), byDefault: output("defaultVersion", "defaultVersionNumber"),
		becomesDefault: prop.Root(planned.Inputs).Get("updateDefaultVersion").Str() == "true",
	}
}
