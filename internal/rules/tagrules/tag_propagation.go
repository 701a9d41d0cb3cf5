package tagrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

var tagPropagation = check.Policy{
	Name:        "tag-propagation",
	Description: "The instances that a group launches must get the keys that required-tags asks for.",
	Details: "It uses the `keys`, `scopes`, `exempt` and `exclude` of `required-tags`, is idle without keys, and is advisory while that policy is. " +
		"A scope's `types` may name the group's type or that of an EC2 instance. An instance gets the `instance` entry of its " +
		"template's `tagSpecifications`, and the tags that its autoscaling group propagates, `aws.autoscaling.Tag` resources included. " +
		"It gets neither the provider's `defaultTags`, nor the template's `tags`, nor a node group's `tags`.\n\n" +
		"A group whose template is in another stack, or that is pinned to an earlier version of it, is unchecked.\n\n" +
		"Needs the whole stack: all of it.",
	RemediationSteps: "Add the keys to the launch template's tagSpecifications for \"instance\", or to an autoscaling Group's tags with propagateAtLaunch. " +
		"A change to a template rolls the EKS node groups that follow its version.",
	Severity: check.Medium,
	Level:    check.Mandatory,
	Kind:     check.StackPolicy,
	Configure: func(config check.Config) (check.Checks, error) {
		all, err := read(config, settings.RequiredTagsPolicy)
		if err != nil || !all.Requires() {
			return check.Checks{}, nil // required-tags reports its own settings
		}
		return check.Checks{Stack: propagation{all, advisory(config, settings.RequiredTagsPolicy)}.check}, nil
	},
}

type propagation struct {
	*settings.Settings
	advises bool
}

func (p propagation) check(pass *check.Pass, stack *check.Stack) {
	for _, landing := range groups.Landings(stack) {
		group := landing.Resource
		if role := compute.Of(group.Type).Role; role != compute.AutoscalingGroup && role != compute.NodeGroup {
			continue
		}
		rules := p.ForInstances(pass.Deployment, group).Required
		if len(rules.Unjudged) > 0 {
			pass.Unchecked(group, "", rules.Unjudged[0])
		}
		if finding, lacks := lacking(pass, landing, "instance", rules.Keys, false); lacks {
			finding.NonBlocking = p.advises
			pass.Report(withLapse(finding, rules, landing.Instance.Missing(rules.Keys, false)...))
		}
	}
}

// lacking returns the finding for keys that do not land on a launch's instance or volume.
func lacking(pass *check.Pass, landing groups.Landing, kind string, keys []string, anyCase bool) (check.Finding, bool) {
	set := landing.Instance
	if kind == "volume" {
		set = landing.Volume
	}
	missing := set.Missing(keys, anyCase)
	if len(missing) == 0 {
		return check.Finding{}, false
	}
	if set.Hidden != nil {
		pass.Unchecked(landing.Resource, set.Hidden.Path(), landing.WhyHidden(set))
		return check.Finding{}, false
	}
	finding := check.Finding{
		URN: landing.Resource.URN, Path: "tags", Rule: kind + "-lacks-key", Key: check.Keys(missing...),
		Fault: "its " + kind + "s will launch without " + prop.Plural("key", missing),
		// A group that was only read is another stack's to mend.
		Likely: landing.Resource.Inputs.Len() == 0,
	}
	inTemplate := fmt.Sprintf("add the tags to the tagSpecifications for %q of a launch template", kind)
	if landing.Use != nil {
		inTemplate = fmt.Sprintf("add the tags to the tagSpecifications for %q of template %q", kind, landing.Use.Template.Name)
	}
	switch role := compute.Of(landing.Resource.Type).Role; {
	case role == compute.AutoscalingGroup && kind == "instance":
		finding.Fix = "add the tags to the group with propagateAtLaunch set to true"
	case role == compute.AutoscalingGroup:
		finding.Path, finding.Effect, finding.Fix = "launchTemplate", "a group's tags never reach volumes", inTemplate
	case role == compute.NodeGroup && landing.Use == nil:
		finding.Path, finding.Effect = "launchTemplate", "a node group's own tags stay on the EKS object"
		finding.Fix = fmt.Sprintf("give it a launch template with tagSpecifications for %q, which takes a new node group", kind)
		if kind == "instance" {
			finding.Fix += ", or tag its autoscaling group with aws.autoscaling.Tag"
		}
	case role == compute.NodeGroup:
		finding.Path, finding.Effect = "launchTemplate", "neither a node group's tags nor the provider's defaultTags reach its nodes"
		finding.Fix = inTemplate + ", which rolls the nodes"
	case role == compute.Instance && kind == "volume" && landing.Use == nil:
		finding.Path, finding.Fix = "", "tag its root volume, or set the tags as the provider's defaultTags"
	case role == compute.Instance && landing.Use == nil:
		finding.Fix = "add the tags to an Instance; those of a Spot request stay on the request"
	case role == compute.Batch && kind == "instance":
		finding.Path, finding.Fix = "computeResources.tags", "add the tags here, which replaces the environment's instances"
	case role == compute.Fleet && landing.Use == nil && kind == "instance":
		finding.Path, finding.Fix = "", "add the tags to each of its launch specifications, which replaces the fleet"
	default:
		finding.Path, finding.Fix = "", inTemplate
	}
	return finding, true
}
