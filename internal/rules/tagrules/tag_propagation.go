package tagrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

var tagPropagation = check.Policy{
	Name:        "tag-propagation",
	Description: "The instances that a group launches must get the keys that required-tags asks for.",
	Details: "It uses the `keys` and `exclude` of `required-tags`, and is idle without keys. An instance gets the `instance` entry of its " +
		"template's `tagSpecifications`, and the tags that its autoscaling group propagates, `aws.autoscaling.Tag` resources included. " +
		"It gets neither the provider's `defaultTags`, nor the template's `tags`, nor a node group's `tags`.\n\n" +
		"A group whose template is in another stack, or that is pinned to an earlier version of it, is unchecked.\n\n" +
		"Needs the whole stack: all of it.",
	RemediationSteps: "Add the keys to the launch template's tagSpecifications for \"instance\", or to an autoscaling Group's tags with propagateAtLaunch. " +
		"A change to a template rolls the EKS node groups that follow its version.",
	Severity: check.Medium,
	Level:    check.Mandatory,
	// Only its kind counts: it tells the engine that this is a stack policy.
	Checks: check.Checks{Stack: requirement{}.checkPropagation},
	Configure: func(config check.Config) (check.Checks, error) {
		required, err := settings.ReadRequired(config)
		if err != nil || len(required.Keys) == 0 {
			return check.Checks{}, nil // required-tags reports its own settings
		}
		return check.Checks{Stack: requirement{required}.checkPropagation}, nil
	},
}

func (r requirement) checkPropagation(pass *check.Pass, stack *check.Stack) {
	for _, group := range groups.Of(stack).Groups {
		if r.Exclude.Match(group.Type, group.URN) || !group.Props.Set() {
			continue
		}
		propagated := group.Propagated()
		if len(propagated.Missing(r.Keys, false)) == 0 {
			continue
		}
		if len(group.Uses) == 0 {
			r.reportLacking(pass, group, nil, propagated)
		}
		for _, use := range group.Uses {
			if reason := use.Unusable(); reason != "" {
				pass.Unchecked(group.Resource, use.Node.Path(), reason)
			} else {
				r.reportLacking(pass, group, use.Template, propagated.Over(use.Template.InstanceTags()))
			}
		}
	}
}

func (r requirement) reportLacking(pass *check.Pass, group *groups.Group, template *groups.Template, tags tags.Set) {
	missing := tags.Missing(r.Keys, false)
	if len(missing) == 0 {
		return
	}
	if tags.Hidden != nil {
		unchecked(pass, group.Resource, *tags.Hidden)
		return
	}
	// A group that was only read is another stack's to mend.
	finding := check.Finding{URN: group.URN, Path: "tags", Fault: "its instances will launch without " + prop.Plural("key", missing), Likely: !group.Declared}
	switch {
	case !group.Managed:
		finding.Fix = "add the tags to the group with propagateAtLaunch set to true"
	case template == nil:
		finding.Path, finding.Effect = "launchTemplate", "a node group's own tags stay on the EKS object"
		finding.Fix = `give it a launch template with tagSpecifications for "instance", which takes a new node group, or tag its autoscaling group with aws.autoscaling.Tag`
	default:
		finding.Path, finding.Effect = "launchTemplate", "neither a node group's tags nor the provider's defaultTags reach its nodes"
		finding.Fix = fmt.Sprintf(`add the tags to the tagSpecifications for "instance" of template %q, which rolls the nodes`, template.Name)
	}
	pass.Report(finding)
}
