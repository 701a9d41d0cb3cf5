package groups

import (
	"cmp"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Link builds the fleet of some resources, in time linear in their number.
func Link(resources []*check.Resource) *Fleet {
	f := &Fleet{}
	var templates, configurations index[*Template]
	var tags []Member
	for _, resource := range resources {
		switch row := compute.Of(resource.Type); row.Role {
		case compute.LaunchTemplate, compute.LaunchConfiguration:
			t := &Template{Member: NewMember(resource)}
			t.Data, t.Launched = t.Props.Select(row.Data)[0], sync.OnceValue(t.readLaunched)
			f.Templates = append(f.Templates, t)
			name := cmp.Or(t.Output("name").Str(), t.Output("launchTemplateName").Str(), t.Output("launchConfigurationName").Str())
			if row.Role == compute.LaunchTemplate {
				templates.add(t, resource, cmp.Or(t.Output("launchTemplateId").Str(), t.Output("id").Str()), name)
			} else {
				configurations.add(t, resource, "", name)
			}
		case compute.AutoscalingGroup, compute.NodeGroup:
			f.Groups = append(f.Groups, &Group{Member: NewMember(resource), Role: row.Role, Managed: row.Role == compute.NodeGroup})
		case compute.Instance, compute.Fleet, compute.Batch:
			if member := NewMember(resource); len(member.references()) > 0 {
				f.Others = append(f.Others, &Group{Member: member, Role: row.Role})
			}
		case compute.Cluster:
			c := NewMember(resource)
			f.clusters.add(&c, resource, "", c.Output("name").Str())
		case compute.GroupTag:
			tags = append(tags, NewMember(resource))
		}
	}
	for _, g := range f.Groups {
		g.linkTemplates(&templates, &configurations)
		if found := f.clusters.find(g.Resource, "clusterName", "", g.Props.Get("clusterName").Str()); g.Managed && len(found) == 1 {
			g.Cluster = found[0]
		}
	}
	for _, g := range f.Others {
		g.linkTemplates(&templates, &configurations)
	}
	if len(tags) > 0 {
		f.linkTags(tags)
	}
	return f
}

func (f *Fleet) linkTags(tags []Member) {
	var groups index[*Group]
	for _, g := range f.Groups {
		groups.add(g, g.Resource, "", g.autoscalingNames()...)
	}
	for _, tag := range tags {
		for _, g := range groups.find(tag.Resource, "autoscalingGroupName", "", tag.Props.Get("autoscalingGroupName").Str()) {
			g.Tags = append(g.Tags, tag)
		}
	}
}

// autoscalingNames returns the group's own name, or those of the groups that EKS made for it.
func (g *Group) autoscalingNames() []string {
	if !g.Managed {
		return []string{g.Output("name").Str(), g.Output("autoScalingGroupName").Str()}
	}
	var names []string
	for _, made := range g.Output("resources").Items() {
		for _, group := range made.Get("autoscalingGroups").Items() {
			names = append(names, group.Get("name").Str())
		}
	}
	return names
}

// references returns the member's references to launch templates.
func (m Member) references() []prop.Node {
	var references []prop.Node
	for _, path := range compute.Of(m.Type).Templates {
		for _, reference := range m.Props.Select(path) {
			// Every path below an unknown value leads to that value.
			if reference.Set() || reference.Unknown() && (references == nil || references[len(references)-1].Path() != reference.Path()) {
				references = append(references, reference)
			}
		}
	}
	return references
}

func (g *Group) linkTemplates(templates, configurations *index[*Template]) {
	for _, reference := range g.references() {
		property := reference.Path()[:strings.IndexAny(reference.Path()+".", ".[")]
		found := templates.find(g.Resource, property,
			first(reference, "id", "launchTemplateId").Str(), first(reference, "name", "launchTemplateName").Str())
		// A mixed policy launches from every template that it depends on, but a single reference means just one of them.
		if len(found) > 1 && property == "launchTemplate" {
			found = nil
		}
		g.use(reference, reference.Get("version"), found)
	}
	if name := first(g.Props, "launchConfiguration", "launchConfigurationName"); name.Set() || name.Unknown() {
		g.use(name, prop.Node{}, configurations.find(g.Resource, name.Path(), "", name.Str()))
	}
}

func (g *Group) use(reference, version prop.Node, templates []*Template) {
	if len(templates) == 0 {
		g.Uses = append(g.Uses, newUse(g, reference, version, nil))
	}
	for _, t := range templates {
		if last := len(t.Uses) - 1; last >= 0 && t.Uses[last].Group == g {
			continue
		}
		use := newUse(g, reference, version, t)
		g.Uses, t.Uses = append(g.Uses, use), append(t.Uses, use)
	}
}
