package bootrules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/eks"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var eksNodeGroup = check.Policy{
	Name:        "eks-node-group",
	Description: "A managed node group's own inputs must be ones that the EKS API accepts together.",
	Details: "It reports:\n\n" +
		"- an instance type, on the group or in its launch template, whose architecture is not that of the `amiType`. Without an `amiType` " +
		"EKS takes x86, and without an instance type `t3.medium`\n" +
		"- an AMI family that the Kubernetes version does not have: AL2 from 1.33, and Windows Server 2025 before 1.35\n" +
		"- an `amiType`, a `capacityType` or a taint's effect that the API does not have, such as `NoSchedule` for `NO_SCHEDULE`\n" +
		"- labels and taints that are too long, an empty label value, a label under `eks.amazonaws.com/`, and a repeated or malformed taint\n\n" +
		"Types and limits come from AWS's API models. An instance type that they lack is unchecked. Labels that the kubelet refuses are `nodeadm-config`'s.\n\n" +
		"It starts as advisory. Raise it to mandatory once an audit shows no finding: it then stops in a preview what EKS would refuse during the update.\n\n" +
		"Needs the whole stack: the template's instance type, EKS's defaults and the cluster's version.",
	RemediationSteps: "Change the input that the finding names. A change of `amiType` or `instanceTypes` replaces the node group.",
	Severity:         check.High,
	Level:            check.Advisory,
	Checks:           check.Checks{Resource: checkGroupInputs, Stack: checkLinkedNodeGroups},
}

const eksRefuses = "EKS will refuse the node group"

// amiVersions are the AMI types that only some minor releases of Kubernetes have.
var amiVersions = []struct {
	prefix, suffix string
	first, last    int
	fix            string
}{
	// The EKS user guide, on the end of its AL2 AMIs.
	{prefix: "AL2_", last: 32, fix: "use an AL2023 or Bottlerocket type"},
	{prefix: "WINDOWS_", suffix: "_2025_x86_64", first: 35, fix: "use Windows Server 2022, or upgrade first"},
}

func checkGroupInputs(pass *check.Pass, resource *check.Resource) {
	if !groups.IsNodeGroup(resource.Type) {
		return
	}
	group := nodeGroup{pass: pass, resource: resource}
	inputs := prop.Root(resource.Inputs)
	group.checkEnum(inputs.Get("capacityType"), eks.CapacityTypes)
	if amiType := inputs.Get("amiType"); group.checkEnum(amiType, eks.AMITypes) && amiType.Str() != "CUSTOM" {
		group.checkInstanceTypes(amiType.Str(), inputs.Get("instanceTypes"), false)
		if version := inputs.Get("version"); group.known(version) {
			group.checkVersion(amiType, version.Str(), false)
		}
	}
	group.checkLabels(inputs.Get("labels"))
	group.checkTaints(inputs.Get("taints"))
}

// checkLinkedNodeGroups judges what a group leaves to its template, its cluster or EKS's defaults.
func checkLinkedNodeGroups(pass *check.Pass, stack *check.Stack) {
	for _, linked := range groups.Of(stack).Groups {
		if !linked.Managed || !linked.Declared {
			continue
		}
		group, amiType, types := nodeGroup{pass: pass, resource: linked.Resource}, linked.Props.Get("amiType"), linked.Props.Get("instanceTypes")
		if amiType.Set() && linked.Props.Get("version").Absent() {
			// A group may be a release behind its cluster.
			version := linked.Output("version")
			if !version.Set() && linked.Cluster != nil {
				version = linked.Cluster.Output("version")
			}
			group.checkVersion(amiType, version.Str(), true)
		}
		var template prop.Node
		if len(linked.Uses) > 0 {
			if linked.Uses[0].Unusable() != "" {
				continue // eks-launch-template says so
			}
			template = linked.Uses[0].Template.Data
		}
		switch inTemplate := template.Get("instanceType"); {
		case !template.Get("imageId").Absent() || amiType.Unknown():
		case !types.Absent() && amiType.Absent():
			group.checkInstanceTypes(linked.Output("amiType").Str(), types, true)
		case !types.Absent():
		case !inTemplate.Absent():
			nodeGroup{pass: pass, resource: linked.Uses[0].Template.Resource}.checkInstanceType(linked.Output("amiType").Str(), inTemplate, amiType.Absent())
		case eks.ArchitectureOfAMIType(amiType.Str()) == eks.ARM && !linked.Output("instanceTypes").Set():
			group.report(amiType, check.Finding{
				Rule: "architecture", Fault: "the AMI type is for ARM, but with no instance type EKS takes t3.medium", Fix: "name a Graviton type, such as t4g.medium", Likely: true,
			})
		}
	}
}

// nodeGroup reports on one resource.
type nodeGroup struct {
	pass     *check.Pass
	resource *check.Resource
}

func (g nodeGroup) report(at prop.Node, finding check.Finding) {
	finding.URN, finding.Path = g.resource.URN, at.Path()
	if finding.Effect == "" {
		finding.Effect = eksRefuses
	}
	g.pass.Report(finding)
}

// known reports whether a value is there to be judged. A stringified Output has a finding of its own.
func (g nodeGroup) known(node prop.Node) bool {
	if node.Unknown() {
		unchecked(g.pass, g.resource, node)
	}
	return node.Set() && !stringified.In(node.Str())
}

// checkEnum reports whether a value is one of those that the API has.
func (g nodeGroup) checkEnum(node prop.Node, values []string) bool {
	if !g.known(node) {
		return false
	}
	if slices.Contains(values, node.Str()) {
		return true
	}
	finding := check.Finding{Rule: "unknown-value", Fault: "the EKS API has no value " + node.Quoted(), Fix: suggest.Hint(node.Str(), values), Likely: true}
	// The API gains values, but none that is only another spelling.
	fold := strings.NewReplacer("_", "", "-", "").Replace
	if closest, _ := suggest.Closest(node.Str(), values); strings.EqualFold(fold(closest), fold(node.Str())) {
		finding.Likely = false
	}
	g.report(node, finding)
	return false
}

func (g nodeGroup) checkInstanceTypes(amiType string, types prop.Node, byDefault bool) {
	if g.known(types) {
		for _, instanceType := range types.Items() {
			g.checkInstanceType(amiType, instanceType, byDefault)
		}
	}
}

// checkInstanceType holds an instance type against an AMI type, which is "" or an output where it is EKS's default.
func (g nodeGroup) checkInstanceType(amiType string, instanceType prop.Node, byDefault bool) {
	want, named := eks.ArchitectureOfAMIType(amiType), "the node group's AMI type"
	if amiType == "" && byDefault {
		want, named = eks.X86, "EKS's default AMI type"
	}
	if want == "" || !g.known(instanceType) {
		return
	}
	switch got := eks.ArchitectureOf(instanceType.Str()); got {
	case want:
	case "":
		g.pass.Unchecked(g.resource, instanceType.Path(), "the architecture of this instance type is not known")
	default:
		g.report(instanceType, check.Finding{
			Rule: "architecture", Fault: fmt.Sprintf("instance type %s is %s, but %s is %s", instanceType.Quoted(), got, named, want),
			Fix: fmt.Sprintf("use an amiType with %s in its name, or instance types that are %s", got, want), Likely: byDefault,
		})
	}
}

func (g nodeGroup) checkVersion(amiType prop.Node, version string, inherited bool) {
	minor, known := eks.Minor(version)
	for _, row := range amiVersions {
		if known && strings.HasPrefix(amiType.Str(), row.prefix) && strings.HasSuffix(amiType.Str(), row.suffix) && (minor < row.first || row.last > 0 && minor > row.last) {
			g.report(amiType, check.Finding{
				Rule: "ami-version", Fault: fmt.Sprintf("Kubernetes 1.%d has no AMI of type %s", minor, amiType.Quoted()), Fix: row.fix, Likely: inherited || row.last == 0,
			})
		}
	}
}

// checkLength reports whether a text fits. The model alone says so, which makes the finding likely.
func (g nodeGroup) checkLength(at prop.Node, what, text string, limit eks.Length) bool {
	finding := check.Finding{Rule: "length", Likely: true}
	switch length := utf8.RuneCountInString(text); {
	case length < limit.Min:
		finding.Fault, finding.Fix = what+" is empty", `give it some text, such as "true"`
	case length > limit.Max:
		finding.Fault, finding.Fix = fmt.Sprintf("%s has %d characters", what, length), fmt.Sprintf("use at most %d", limit.Max)
	default:
		return true
	}
	g.report(at, finding)
	return false
}

func (g nodeGroup) checkLabels(labels prop.Node) {
	if !g.known(labels) {
		return
	}
	for key, value := range labels.Entries() {
		switch why, _ := kubelet.RefusedLabel(key, value.Str()); {
		case why != "": // nodeadm-config reports it
		case strings.HasPrefix(key, "eks.amazonaws.com/"):
			g.report(value, check.Finding{Rule: "reserved-label", Fault: "the label is under eks.amazonaws.com/, which EKS keeps for itself", Fix: "use your own domain", Likely: true})
		case !g.checkLength(value, "the label's key", key, eks.LabelKey):
		case value.Unknown():
			unchecked(g.pass, g.resource, value)
		case !value.Absent():
			g.checkLength(value, "the label's value", value.Str(), eks.LabelValue)
		}
	}
}

func (g nodeGroup) checkTaints(taints prop.Node) {
	// The EKS API reference, on CreateNodegroup's taints. It also bounds the search for repeats.
	const most = 50
	if !g.known(taints) {
		return
	}
	var earlier []kubelet.Taint
	for i, item := range taints.Items() {
		if i == most {
			g.report(taints, check.Finding{Rule: "too-many-taints", Fault: fmt.Sprintf("the group has more than %d taints", most), Fix: "remove some", Likely: true})
			return
		}
		key, value, effect := item.Get("key"), item.Get("value"), item.Get("effect")
		if !g.known(item) || !g.checkEnum(effect, eks.TaintEffect) || !g.known(key) {
			continue
		}
		taint := kubelet.Taint{Key: key.Str()}
		taint.Effect, _ = suggest.Closest(effect.Str(), kubelet.Effects)
		if g.known(value) {
			taint.Value = value.Str()
		}
		if why, fix := kubelet.RefusedTaint(taint, earlier); why != "" {
			g.report(item, check.Finding{Rule: "node-taint", Fault: "taint " + key.Quoted() + " " + why, Effect: "no node can register with it", Fix: fix})
		} else if g.checkLength(key, "the taint's key", taint.Key, eks.TaintKey) {
			g.checkLength(value, "the taint's value", taint.Value, eks.TaintValue)
		}
		earlier = append(earlier, taint)
	}
}
