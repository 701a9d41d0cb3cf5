package bootrules

import (
	"fmt"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var eksLaunchTemplate = check.Policy{
	Name:        "eks-launch-template",
	Description: "A managed node group and its launch template must not hold settings that EKS rejects together.",
	Details: "Only the rule on security groups, which is EC2's, applies to a plain autoscaling group too.\n\n" +
		"- On the node group, beside any template: `diskSize`, `remoteAccess`, and both `id` and `name`. `$Latest` or `$Default` as the version is " +
		"likely: EKS reads it back as a number, so it shows as a change for ever.\n" +
		"- In the template: an instance profile, a subnet, shutdown behaviour, hibernation, instance requirements, security groups at two levels, " +
		"and Spot options. Capacity Blocks are allowed.\n" +
		"- Together: an instance type in both; with an image, the group's `version`, `releaseVersion` or any `amiType` but `CUSTOM`; and `CUSTOM` without one. " +
		"On a group that exists the first two are likely, since an import fills them in.\n" +
		"- Adding or dropping the image of a group that exists, which takes a new group.\n\n" +
		"Needs the whole stack: all but the first item.",
	RemediationSteps: "Remove the setting that the finding names, or move it to where the finding says.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks: check.Checks{Resource: checkNodeGroup, Stack: func(pass *check.Pass, stack *check.Stack) {
		eachUse(pass, stack, func(use *groups.Use) {
			checkSecurityGroups(pass, use)
			if use.Group.Managed {
				checkNodeTemplate(pass, use.Template)
				checkGroupWithTemplate(pass, use)
			}
		})
	}},
}

const eksRejects = "EKS will reject the node group"

func checkNodeGroup(pass *check.Pass, resource *check.Resource) {
	if !groups.IsNodeGroup(resource.Type) {
		return
	}
	inputs := prop.Root(resource.Inputs)
	reference := inputs.Get("launchTemplate")
	if !reference.Set() && !reference.Unknown() {
		if amiType := inputs.Get("amiType"); amiType.Str() == "CUSTOM" {
			pass.Report(check.Finding{Path: amiType.Path(), Rule: "custom-without-image", Fault: "CUSTOM needs a launch template that names an image", Effect: eksRejects, Fix: "add one, or name an AMI family"})
		}
		return
	}
	if reference.Unknown() {
		unchecked(pass, resource, reference)
		return
	}
	for _, moved := range [][2]string{{"diskSize", "blockDeviceMappings"}, {"remoteAccess", "keyName and vpcSecurityGroupIds"}} {
		if setting := inputs.Get(moved[0]); isSet(pass, resource, setting) {
			pass.Report(check.Finding{Path: setting.Path(), Rule: "beside-template", Fault: "it cannot be set beside a launch template", Effect: eksRejects, Fix: "use the template's " + moved[1]})
		}
	}
	if reference.Get("id").Set() && reference.Get("name").Set() {
		pass.Report(check.Finding{Path: reference.Path(), Rule: "id-and-name", Fault: "it has both id and name", Effect: eksRejects, Fix: "keep one"})
	}
	if version := reference.Get("version"); (version.Str() == "$Latest" || version.Str() == "$Default") && !prop.Ignored(resource.IgnoreChanges, version.Path(), false) {
		pass.Report(check.Finding{
			Path: version.Path(), Rule: "floating-version", Fault: "EKS reads " + version.Quoted() + " back as a number", Effect: "it will show as a change after every refresh",
			Fix: "pass the template's latestVersion output", Likely: true,
		})
	}
}

// isSet reports whether a setting is known to be set, and records one that is unknown.
func isSet(pass *check.Pass, resource *check.Resource, setting prop.Node) bool {
	if setting.Unknown() {
		unchecked(pass, resource, setting)
	}
	return setting.Set()
}

// forbiddenInTemplate are the settings that EKS keeps for itself.
var forbiddenInTemplate = []struct {
	path []string
	fix  string
}{
	{[]string{"iamInstanceProfile"}, "remove it; nodes get the node group's role"},
	{[]string{"instanceInitiatedShutdownBehavior"}, "remove it"},
	{[]string{"hibernationOptions", "configured"}, "remove hibernationOptions"},
	{[]string{"instanceRequirements"}, "list instanceTypes on the node group"},
}

func checkNodeTemplate(pass *check.Pass, template *groups.Template) {
	forbid := func(setting prop.Node, fix string, likely bool) {
		pass.Report(check.Finding{
			URN: template.URN, Path: setting.Path(), Rule: "kept-by-eks", Fault: "a managed node group's template cannot set it", Effect: eksRejects, Fix: fix,
			// What was read from AWS may hold empty blocks that nobody wrote.
			Likely: likely || !template.Declared,
		})
	}
	data := template.Data
	for _, forbidden := range forbiddenInTemplate {
		if setting := data.Get(forbidden.path...); isSet(pass, template.Resource, setting) {
			forbid(setting, forbidden.fix, false)
		}
	}
	// There is one report of EKS accepting it.
	if market := data.Get("instanceMarketOptions"); market.Get("marketType").Str() == "spot" {
		forbid(market, "set capacityType to SPOT on the node group", true)
	}
	for _, networkInterface := range data.Get("networkInterfaces").Items() {
		if subnet := networkInterface.Get("subnetId"); isSet(pass, template.Resource, subnet) {
			forbid(subnet, "use the node group's subnetIds", false)
		}
	}
}

// checkSecurityGroups follows EC2, which refuses security groups on an instance that is given network interfaces.
func checkSecurityGroups(pass *check.Pass, use *groups.Use) {
	hasGroups := func(holder prop.Node, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return holder.Get(name).Set() })
	}
	template := use.Template
	if !hasGroups(template.Data, "vpcSecurityGroupIds", "securityGroupNames", "securityGroupIds", "securityGroups") {
		return
	}
	for _, networkInterface := range template.Data.Get("networkInterfaces").Items() {
		finding := check.Finding{
			URN: template.URN, Path: networkInterface.Path(), Rule: "security-groups-twice", Fault: "security groups are set both here and on the instance",
			Effect: "EC2 will refuse each launch", Fix: "keep them on the network interface only", Likely: !template.Declared,
		}
		switch {
		case hasGroups(networkInterface, "securityGroups", "groups"):
		// EKS makes a template of its own from this one.
		case use.Group.Managed || networkInterface.Unknown():
			continue
		default:
			finding.Fault, finding.Fix, finding.Likely = "the template has a network interface, and security groups outside it", "move them to the network interface", true
		}
		pass.Report(finding)
	}
}

func checkGroupWithTemplate(pass *check.Pass, use *groups.Use) {
	group, template := use.Group, use.Template
	if !group.Declared {
		pass.Unchecked(group.Resource, "", "its inputs are not known, and its outputs hold values that EKS filled in")
		return
	}
	conflict := func(name, with, fix string) {
		if setting := group.Props.Get(name); isSet(pass, group.Resource, setting) {
			pass.Report(check.Finding{
				URN: group.URN, Path: name, Rule: "conflicts-with-template", Fault: fmt.Sprintf("it is set, and template %q %s", template.Name, with), Effect: eksRejects, Fix: fix,
				// An import reads these back from a running group, and the provider sends them only when they change.
				Likely: (name == "version" || name == "releaseVersion") && prop.Root(group.Outputs()).Get("status").Set(),
			})
		}
	}
	if isSet(pass, template.Resource, template.Data.Get("instanceType")) {
		conflict("instanceTypes", "sets instanceType", "keep one of the two")
	}
	image, amiType := template.Data.Get("imageId"), group.Props.Get("amiType")
	deployedType := prop.Root(group.Outputs()).Get("amiType")
	switch {
	case image.Unknown():
		unchecked(pass, template.Resource, image)
	case image.Set():
		conflict("version", "names an image", "remove it; the image decides the version")
		conflict("releaseVersion", "names an image", "remove it; the image decides the release")
		if amiType.Str() != "CUSTOM" {
			conflict("amiType", "names an image", "remove it, or set it to CUSTOM")
		}
	case amiType.Str() == "CUSTOM":
		pass.Report(check.Finding{URN: group.URN, Path: "amiType", Rule: "custom-without-image", Fault: fmt.Sprintf("it is CUSTOM, but template %q names no image", template.Name), Effect: eksRejects, Fix: "set imageId, or name an AMI family"})
	}
	// A version that is not known yet, on a group that exists, is a pending update.
	if amiType.Absent() && use.Version.Value().IsComputed() && deployedType.Set() && !image.Unknown() && image.Set() != (deployedType.Str() == "CUSTOM") {
		pass.Report(check.Finding{
			URN: group.URN, Path: use.Node.Path(), Rule: "image-changed", Fault: fmt.Sprintf("this update adds or drops the image of template %q", template.Name),
			Effect: "EKS cannot do that to a node group that exists", Fix: "create a new node group", Likely: true,
		})
	}
}
