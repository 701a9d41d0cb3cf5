package bootrules

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var nodeadmConfig = check.Policy{
	Name:        "nodeadm-config",
	Description: "A NodeConfig must be one that AL2023's nodeadm accepts and reads as it was meant.",
	Details: "It merges the NodeConfig parts as nodeadm does, and reports:\n\n" +
		"- YAML that does not parse, a wrong `apiVersion` or `kind`, and a value of the wrong YAML 1.1 type, such as `name: on`\n" +
		"- what nodeadm drops without a word: a misspelt or misplaced field, a repeated key, a second document. A field that is merely unknown " +
		"may be newer than this check, so it is likely\n" +
		"- missing cluster fields, where EKS does not supply them\n" +
		"- an endpoint that is not https, a CA that is not a certificate, and a name or CIDR that is not the cluster's\n" +
		"- node labels that the kubelet refuses, in `--node-labels` and in a node group's `labels`\n\n" +
		"Needs the whole stack: the comparison with the cluster, and missing fields in a template that names no image.",
	RemediationSteps: "Mend the field that the finding names. In Go, userdata.AL2023 writes the NodeConfig from the cluster's Outputs.",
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
	finding := data.nodeConfig.ClusterPosition().Finding("spec.cluster has no "+prop.Plural("field", missing),
		"EKS merges nothing where an image is named or the group is self-managed, so nodeadm will fail", "add the cluster's values")
	// A script may add the rest, and so may EKS if the image turns out to be empty.
	finding.Likely = !r.Alone() || data.Mentions("nodeadm.d", "nodeadm init")
	return []check.Finding{finding}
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
			pass.Report(check.Finding{Path: value.Path(), Fault: "node label " + prop.Quote(key, labels.Secret()) + " " + why, Effect: kubelet.Exits, Fix: fix})
		}
	}
}
