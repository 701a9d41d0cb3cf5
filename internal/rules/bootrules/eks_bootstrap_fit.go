package bootrules

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// checkFit judges a template's user data as a whole against a group that uses it.
func checkFit(pass *check.Pass, use *groups.Use) {
	r, all := readerFor(use), userDataOf(use.Template.Resource)
	if len(all) == 0 {
		if r.alone && use.Group.Managed && use.Template.Declared {
			pass.Report(check.Finding{
				URN: use.Template.URN, Path: "userData", Fault: "the template names an image and has no user data",
				Effect: noBootstrap, Fix: "add the whole bootstrap", Likely: true,
			})
		}
		return
	}
	data := all[0]
	if !hasForm(data) {
		return
	}
	if finding, misfits := misfit(data, r); misfits {
		pass.Report(finding)
	} else if r.alone && (use.Group.Managed || joinsCluster(use.Group)) && !bootstraps(data) {
		finding := data.Finding("nothing in it joins the node to a cluster", noBootstrap, "add the whole bootstrap")
		finding.Likely = true
		pass.Report(finding)
	}
}

const noBootstrap = "EKS merges nothing where an image is named or the group is self-managed, so nodes will not join unless the AMI bootstraps itself"

func misfit(data userData, r reader) (check.Finding, bool) {
	kind, wrote := data.Kind(), data.WrittenFor()
	isLinux := r.family == boot.AL2023 || r.family == boot.AL2 || r.family == boot.AmazonLinux
	finding := data.Finding("it is "+string(kind), "", "")
	switch {
	// user-data-syntax reports TOML inside MIME.
	case r.family == boot.Bottlerocket && kind != boot.TOML && (len(data.Parts) == 0 || !boot.LooksLikeTOML(data.Parts[0].Body)):
		finding.Effect, finding.Fix = "Bottlerocket reads only TOML under [settings]", "write it so, or change the AMI family"
		// Comments alone are valid TOML.
		return finding, kind != boot.Unrecognised || !onlyComments(data.Text)
	case r.family == boot.Windows && wrote != boot.Windows:
		finding.Effect, finding.Fix = "Windows runs only what is between <powershell> tags", "write it so, or change the AMI family"
		finding.Likely = kind == boot.Unrecognised || kind == boot.Multipart && data.Mentions("<powershell>")
	case isLinux && (wrote == boot.Bottlerocket || wrote == boot.Windows):
		finding.Effect, finding.Fix = "the group runs "+string(r.family)+", which cannot read that", "set the group's amiType to match"
	case isLinux && r.merged && (data.MIME == nil || !data.MIME.Multipart):
		finding.Effect = "the template names no image, so EKS must merge it, and takes only MIME multipart"
		finding.Fix = "make it a part of a multipart document"
	case r.merged && data.Gzipped:
		finding.Fault, finding.Effect, finding.Fix = "it is gzipped", "the template names no image, so EKS must merge it, and cannot", "do not compress it"
	case r.family == boot.AL2 && wrote == boot.AL2023:
		finding.Fault, finding.Effect, finding.Fix = "it holds a NodeConfig", "the group runs AL2, which has no nodeadm to read it", "use an AL2023 amiType"
	default:
		return finding, false
	}
	return finding, true
}

func onlyComments(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			return false
		}
	}
	return true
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

// bootstraps errs towards yes.
func bootstraps(data userData) bool {
	if data.settings != nil {
		return data.settings.Kubernetes != nil || data.settings.Syntax != nil || data.settings.SelfConfiguring
	}
	return data.Has(boot.NodeConfig) || data.Has(boot.Directive) || data.Has(boot.Unrecognised) || data.Kind() == boot.TOML ||
		data.Mentions("bootstrap", "nodeadm", "NodeConfig", "settings.kubernetes", "kubelet", "kubeadm", "nodeup", "k3s", "rke2", "join", "| bash", "| sh", "ansible")
}

// hasForm reports whether a document has a form to judge, and no fault that explains a wrong one.
func hasForm(data userData) bool {
	return data.Readable() && data.MIME.Whole() && data.Kind() != boot.Blank && (len(data.Outputs) == 0 || data.Kind() != boot.Unrecognised)
}
