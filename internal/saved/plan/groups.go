package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// otherUsers are the types, beside groups, that a new template version can disturb, and where they name the template.
var otherUsers = map[string][]string{
	"aws:ec2/instance:Instance":                       {"launchTemplate"},
	"aws:ec2/spotInstanceRequest:SpotInstanceRequest": {"launchTemplate"},
	"aws:batch/computeEnvironment:ComputeEnvironment": {"computeResources", "launchTemplate"},
	"aws-native:ec2:Instance":                         {"launchTemplate"},
	"aws-native:batch:ComputeEnvironment":             {"computeResources", "launchTemplate"},
}

// findGroups gives each change the groups of this stack that it reaches.
func (s *Stack) findGroups(saved *state.Stack, changes map[string]*Change) {
	linked := groups.Link(saved.Checked())
	// A group that does not exist yet has no nodes, and one that is only read is another stack's to update.
	idle := map[string]bool{}
	for _, resource := range saved.Resources {
		if resource.New || resource.External {
			idle[resource.URN] = true
		} else if path, uses := otherUsers[resource.Type]; uses {
			if reference := prop.Root(resource.Inputs).Get(path...); reference.Set() {
				s.strangers = append(s.strangers, s.user(&resource.Resource, single, reference))
			}
		}
	}
	versions := map[*groups.Template]version{}
	for _, template := range linked.Templates {
		if change := changes[template.URN]; change != nil && change.Effect >= NewTemplateVersion {
			versions[template] = newVersion(s, template, change)
			s.versions = append(s.versions, versions[template])
		}
	}
	for _, group := range linked.Groups {
		if idle[group.URN] {
			continue
		}
		for _, use := range group.Uses {
			user := s.user(group.Resource, kindOf(group), use.Node)
			if next, changes := versions[use.Template]; changes {
				next.reach(user)
			} else if use.Template == nil || idle[use.Template.URN] {
				s.strangers = append(s.strangers, user)
			}
		}
		if change := changes[group.URN]; change != nil && refreshesOnTags(group) {
			change.add(Group{change.Resource, s.Name, Rolls, "its instanceRefresh has tags among its triggers"})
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

func kindOf(group *groups.Group) kind {
	switch refresh := group.Props.Get("instanceRefresh"); {
	case group.Managed:
		return managed
	case refresh.Set(), refresh.Unknown():
		return refreshing
	}
	return resting
}

// refreshesOnTags takes the provider's name for the property, "tag", and Pulumi's.
func refreshesOnTags(group *groups.Group) bool {
	for _, trigger := range group.Props.Get("instanceRefresh", "triggers").Items() {
		if slices.Contains([]string{"tag", "tags"}, trigger.Str()) {
			return true
		}
	}
	return false
}

func (s *Stack) user(resource *check.Resource, of kind, reference prop.Node) user {
	property, _, _ := strings.Cut(reference.Path(), ".")
	number := reference.Get("version")
	return user{
		Resource: Resource{resource.URN, resource.Type, resource.Name}, stack: s.Name, kind: of,
		templateID:   cmp.Or(reference.Get("id").Str(), reference.Get("launchTemplateId").Str()),
		templateName: cmp.Or(reference.Get("name").Str(), reference.Get("launchTemplateName").Str()),
		version:      number.Str(), versionUnknown: number.Unknown(),
		ignored:      number.Path() != "" && prop.Ignored(resource.IgnoreChanges, number.Path(), false),
		dependencies: resource.PropertyDependencies[property],
	}
}

func newVersion(stack *Stack, template *groups.Template, change *Change) version {
	output := func(classic, native string) string {
		return cmp.Or(template.Output(classic).Str(), template.Output(native).Str())
	}
	return version{
		change: change, stack: stack.Name,
		id: output("launchTemplateId", "id"), name: output("name", "launchTemplateName"),
		latest: output("latestVersion", "latestVersionNumber"), byDefault: output("defaultVersion", "defaultVersionNumber"),
		becomesDefault: template.Props.Get("updateDefaultVersion").Str() == "true",
	}
}
