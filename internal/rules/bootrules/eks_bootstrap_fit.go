package bootrules

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// isGroupReader reports whether the reader is a node group or an autoscaling group, or may be one.
func isGroupReader(data userData, r reader) bool {
	forGroups := data.Role == compute.LaunchTemplate || data.Role == compute.LaunchConfiguration || data.Role == 0
	return forGroups && (!r.Merged() || r.Merger == boot.EKS)
}

// hasForm reports whether a document has a form to judge, and no fault that explains a wrong one.
func hasForm(data userData) bool {
	return data.Readable() && data.MIME.Whole() && data.Kind() != boot.Blank && (len(data.Outputs) == 0 || boot.Sniff(data.Text) != boot.Unrecognised || data.MIME != nil)
}

// fitForGroup judges the document as a whole.
func fitForGroup(data userData, r reader) []check.Finding {
	if !hasForm(data) || !isGroupReader(data, r) {
		return nil
	}
	const mustMerge = "the template names no image, so EKS must merge it, and "
	switch wrong := fitForFamily(data, r); {
	case r.Merger != boot.EKS:
		return wrong
	case len(wrong) > 0 && (!r.Family.IsAmazonLinux() || !data.writtenFor.IsAmazonLinux()):
		return wrong
	case r.Family.IsAmazonLinux() && (data.MIME == nil || !data.MIME.Multipart):
		return []check.Finding{data.Fault("not-multipart", "it is "+string(data.Kind()), mustMerge+"takes only MIME multipart", "make it a part of a multipart document")}
	case data.Gzipped:
		return []check.Finding{data.Fault("gzip-where-merged", "it is gzipped", mustMerge+"cannot", "do not compress it")}
	default:
		return wrong
	}
}

// fitForFamily reports a document that the AMI cannot read, whoever merges.
func fitForFamily(data userData, r reader) []check.Finding {
	kind, wrote := data.Kind(), data.writtenFor
	finding := data.Fault("wrong-family", "it is "+string(kind), "", "write it so, or change the AMI family")
	switch {
	// user-data-syntax reports TOML inside MIME, and comments alone are valid TOML.
	case r.Family == boot.Bottlerocket && kind != boot.TOML && (len(data.Parts) == 0 || !boot.LooksLikeTOML(data.Parts[0].Body)) &&
		(kind != boot.Unrecognised || !onlyComments(data.Text)):
		finding.Effect = "Bottlerocket reads only TOML under [settings]"
	case r.Family == boot.Windows && wrote != boot.Windows:
		finding.Effect = "Windows runs only what is between <powershell> tags"
		finding.Likely = kind == boot.Unrecognised || kind == boot.Multipart && data.Mentions("<powershell>")
	case r.Family.IsAmazonLinux() && (wrote == boot.Bottlerocket || wrote == boot.Windows):
		finding.Effect, finding.Fix = "the group runs "+string(r.Family)+", which cannot read that", "change the AMI family to match"
	case r.Family == boot.AL2 && wrote == boot.AL2023:
		finding.Fault, finding.Effect, finding.Fix = "it holds a NodeConfig", "the group runs AL2, which has no nodeadm to read it", "use an AL2023 image"
		// It may be written for both.
		finding.Likely = len(data.linuxCalls) > 0
	default:
		return nil
	}
	return []check.Finding{finding}
}

func onlyComments(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return false
		}
	}
	return true
}

const noBootstrap = "EKS merges nothing where an image is named or the group is self-managed, so nodes will not join unless the AMI bootstraps itself"

// checkJoins reports a cluster's group whose nodes nothing joins to it.
func checkJoins(pass *check.Pass, use *groups.Use) {
	r, all := readerFor(use), userDataOf(use.Template.Resource)
	switch {
	case !r.Alone():
	case len(all) == 0 && use.Group.Managed && use.Template.Declared:
		pass.Report(check.Finding{
			URN: use.Template.URN, Path: "userData", Rule: "no-bootstrap", Fault: "the template names an image and has no user data",
			Effect: noBootstrap, Fix: "add the whole bootstrap", Likely: true,
		})
	case len(all) > 0 && (use.Group.Managed || joinsCluster(use.Group)):
		checkHasBootstrap(pass, all[0], r)
	}
}

func checkHasBootstrap(pass *check.Pass, data userData, r reader) {
	if lacksBootstrap(data, r) {
		pass.Report(likely(data.Fault("no-bootstrap", "nothing in it joins the node to a cluster", noBootstrap, "add the whole bootstrap")))
	}
}

// joinsCluster reports whether a self-managed group has the tag that marks the nodes of a cluster.
func joinsCluster(group *groups.Group) bool {
	for _, tag := range tags.Read(group.Props.Get("tags")).Tags {
		if strings.HasPrefix(tag.Key, "kubernetes.io/cluster/") && tag.Value.Str() == "owned" {
			return true
		}
	}
	return false
}

// lacksBootstrap errs towards no.
func lacksBootstrap(data userData, r reader) bool {
	switch {
	case !hasForm(data) || len(fitForFamily(data, r)) > 0:
		return false
	case data.settings != nil:
		return data.settings.Kubernetes == nil && data.settings.Syntax == nil && !data.settings.SelfConfiguring
	}
	return !data.Has(boot.NodeConfig) && !data.Has(boot.Directive) && !data.Has(boot.Unrecognised) && data.Kind() != boot.TOML &&
		!data.Mentions("bootstrap", "nodeadm", "NodeConfig", "settings.kubernetes", "kubelet", "kubeadm", "nodeup", "k3s", "rke2", "join", "| bash", "| sh", "ansible")
}
