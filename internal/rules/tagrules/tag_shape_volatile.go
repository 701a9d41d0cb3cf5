package tagrules

import (
	"fmt"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// checkVolatileTags reports a value that changes each run, at each place where a change replaces nodes.
func checkVolatileTags(pass *check.Pass, stack *check.Stack) {
	report := func(resource *check.Resource, role tags.Role, effect string) {
		seen := map[string]bool{}
		for _, place := range tagged.Unread(resource).Places() {
			if place.Role != role {
				continue
			}
			for _, tag := range place.Tags().Tags {
				if !seen[tag.Key] && tags.Volatile(tag) && !ignoresTag(resource, place, tag.Key) {
					finding := volatileFinding(tag.Entry.Path(), tag, effect, "keep it off the nodes")
					finding.URN, seen[tag.Key] = resource.URN, true
					pass.Report(finding)
				}
			}
		}
	}
	fleet := groups.Of(stack)
	for _, template := range fleet.Templates {
		if at := slices.IndexFunc(template.Uses, rollsWithTemplate); at >= 0 {
			report(template.Resource, tags.Launch, fmt.Sprintf("each new value rolls the nodes of %q", template.Uses[at].Group.Name))
		} else if len(template.Uses) == 0 {
			report(template.Resource, tags.Launch, "each new value makes a new version, which rolls any node group that follows the template")
		}
	}
	for _, group := range fleet.Groups {
		for _, trigger := range group.Props.Get("instanceRefresh", "triggers").Items() {
			if trigger.Str() == "tag" || trigger.Str() == "tags" {
				report(group.Resource, tags.Own, "each new value starts an instance refresh")
			}
		}
	}
	for _, resource := range stack.Resources {
		if tags.NodeClassKind(resource.Type) != "" {
			report(resource, tags.Nodes, "each new value replaces every node of the class")
		}
	}
}

// rollsWithTemplate reports whether a new version of the template replaces a group's nodes.
func rollsWithTemplate(use *groups.Use) bool {
	refreshes := use.Group.Role == compute.AutoscalingGroup && !use.Group.Props.Get("instanceRefresh").Absent() && use.Version.Str() != "$Latest"
	return (use.Group.Managed || refreshes) && use.Unusable() == ""
}

func volatileFinding(path string, tag tags.Tag, effect, fix string) check.Finding {
	return check.Finding{
		Path: path, Rule: "volatile-value", Key: tag.Identity(), Effect: effect, Fix: fix, Likely: true,
		Fault: "the value of " + tag.QuotedKey() + " looks as if it changes each run",
	}
}
