package bootrules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/eks"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var nodeadmConfig = check.Policy{
	Name:        "nodeadm-config",
	Description: "A NodeConfig must be one that AL2023's nodeadm accepts and reads as it was meant.",
	Details: "It merges the NodeConfig parts as nodeadm does, and reports:\n\n" +
		"- YAML that does not parse, or JSON where the part starts with `{`; a wrong `apiVersion` or `kind`, and a value of the wrong YAML 1.1 type, such as `name: on`\n" +
		"- what nodeadm drops without a word: a misspelt or misplaced field, a repeated key, a second document. A field that is merely unknown " +
		"may be newer than this check, so it is likely\n" +
		"- missing cluster fields, where EKS does not supply them\n" +
		"- an endpoint that is not https, a CA that is not a certificate, and a name or CIDR that is not the cluster's\n" +
		"- the kubelet's flags: a value that its parser refuses, a stray word, a label or a taint that it refuses, and taints that replace others. " +
		"A flag that is unknown or was removed is likely\n" +
		"- `spec.kubelet.config`: a value of the wrong type. An unknown field, signal or quantity is likely\n" +
		"- `spec.containerd.config`: TOML that does not parse. Registry mirrors beside nodeadm's `config_path`, and tables that containerd will not read, are likely\n" +
		"- labels that the kubelet refuses in a node group's `labels`\n\n" +
		"The kubelet's flags and settings come from Kubernetes's source, from 1.23 on.\n\n" +
		"Needs the whole stack: the comparison with the cluster, flags removed since 1.32, and missing fields in a template that names no image.",
	RemediationSteps: "Mend the field that the finding names. Plumbline's AL2023 builder writes the NodeConfig from the cluster's Outputs.",
	ChecksUserData:   true,
	Severity:         check.Critical,
	Level:            check.Mandatory,
	Checks: check.Checks{
		Resource: func(pass *check.Pass, resource *check.Resource) {
			eachDocument(checkNodeConfig)(pass, resource)
			checkGroupLabels(pass, resource)
		},
		Stack: func(pass *check.Pass, stack *check.Stack) {
			readerDependent(missingClusterFields).checkStack(pass, stack)
			checkRemovedFlags(pass, stack)
			checkGroupTaints(pass, stack)
			compareWithClusters(pass, stack, func(data userData) []kubelet.Cluster {
				if data.nodeConfig == nil {
					return nil
				}
				return []kubelet.Cluster{data.nodeConfig.Cluster}
			})
		},
	},
}

func checkNodeConfig(pass *check.Pass, data userData) {
	if data.nodeConfig == nil {
		return
	}
	reportAll(pass, data.nodeConfig.Findings)
	if flag := data.nodeConfig.Flags.Taints; flag != nil && data.Reader.Merger == boot.Karpenter && !strings.Contains(flag.Text, "karpenter.sh/unregistered") {
		pass.Report(flag.Rule("taints-replaced").Likely("--register-with-taints replaces the taints that Karpenter sets",
			"pods may start on the node before Karpenter has registered it", "set taints on the NodePool"))
	}
	reportAll(pass, readerDependent(missingClusterFields).early(data))
	if missing, _ := data.nodeConfig.Missing(); data.nodeConfig.Incomplete {
		pass.Unchecked(data.resource, data.Node.Path(), "some of the NodeConfig could not be read, so its required fields are not checked")
	} else if len(missing) > 0 && data.Image.Unknown() {
		pass.Unchecked(data.resource, data.Node.Path(), "the NodeConfig is complete only if EKS merges its own, and the image is not known")
	}
}

func missingClusterFields(data userData, r reader) []check.Finding {
	if data.nodeConfig == nil || r.Merged() {
		return nil
	}
	missing, some := data.nodeConfig.Missing()
	// With no cluster field at all, it is the form that EKS merges.
	if len(missing) == 0 || !r.Alone() && (!some || !data.Image.Unknown()) {
		return nil
	}
	finding := data.nodeConfig.ClusterPosition().Rule("missing-field", missing...).Finding("spec.cluster has no "+prop.Plural("field", missing),
		"EKS merges nothing where an image is named or the group is self-managed, so nodeadm will fail", "add the cluster's values")
	// A script may add the rest, and so may EKS if the image turns out to be empty.
	finding.Likely = !r.Alone() || data.Mentions("nodeadm.d", "nodeadm init")
	return []check.Finding{finding}
}

// checkRemovedFlags holds the kubelet's flags against the release that a node group runs, or else its cluster.
func checkRemovedFlags(pass *check.Pass, stack *check.Stack) {
	linked := groups.Of(stack)
	for _, template := range linked.Templates {
		for _, data := range userDataOf(template.Resource) {
			if data.nodeConfig == nil || len(data.nodeConfig.Flags.RemovedBy(math.MaxInt)) == 0 {
				continue
			}
			if minor := newestRelease(linked, template); minor > 0 {
				reportAll(pass, data.nodeConfig.Flags.RemovedBy(minor))
			} else {
				pass.Unchecked(data.resource, data.Node.Path(), "recent kubelets lack one of its flags, and the node's release is not known")
			}
		}
	}
}

// newestRelease returns the latest minor release of Kubernetes that a template's nodes run, or 0 if none is known.
func newestRelease(linked *groups.Fleet, template *groups.Template) (newest int) {
	for _, use := range template.Uses {
		version := cmp.Or(use.Group.Props.Get("version").Str(), use.Group.Output("version").Str())
		if cluster := cmp.Or(use.Group.Cluster, linked.ClusterBehind(template)); version == "" && cluster != nil {
			version = cluster.Output("version").Str()
		}
		if minor, known := eks.Minor(version); known && use.Unusable() == "" {
			newest = max(newest, minor)
		}
	}
	return newest
}

// checkGroupTaints finds a flag that comes after the one in which EKS passes a node group's taints, and so replaces it.
func checkGroupTaints(pass *check.Pass, stack *check.Stack) {
	for _, template := range groups.Of(stack).Templates {
		for _, data := range userDataOf(template.Resource) {
			if data.nodeConfig == nil || data.nodeConfig.Flags.Taints == nil {
				continue
			}
			flag := data.nodeConfig.Flags.Taints
			for _, use := range template.Uses {
				lacking := slices.ContainsFunc(use.Group.Props.Select("taints[].key"), func(key prop.Node) bool { return !strings.Contains(flag.Text, key.Str()) })
				if lacking && use.Unusable() == "" && readerFor(use).Merger == boot.EKS {
					pass.Report(flag.Rule("taints-replaced").Likely(fmt.Sprintf("--register-with-taints replaces the taints of node group %q", use.Group.Name),
						"the node will register without them", "put all the taints on the node group"))
				}
			}
		}
	}
}

// checkGroupLabels covers the labels that EKS writes into its own bootstrap.
func checkGroupLabels(pass *check.Pass, resource *check.Resource) {
	if !groups.IsNodeGroup(resource.Type) {
		return
	}
	labels := prop.Root(resource.Inputs).Get("labels")
	if labels.Unknown() {
		unchecked(pass, resource, labels)
	}
	for key, value := range labels.Entries() {
		if why, fix := kubelet.RefusedLabel(key, value.Str()); why != "" && !stringified.In(key+" "+value.Str()) {
			pass.Report(check.Finding{Rule: "node-label", Path: value.Path(), Fault: "node label " + prop.Quote(key, labels.Secret()) + " " + why, Effect: kubelet.Exits, Fix: fix})
		}
	}
}
