package policies

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/bootdata"
	"github.com/plumbline-iac/plumbline/internal/fleet"
	"github.com/plumbline-iac/plumbline/internal/kubelet"
	"github.com/plumbline-iac/plumbline/internal/tagging"
)

var eksBootstrap = Policy{
	Name:        "eks-bootstrap",
	Description: "A node's user data must fit its node group and its AMI family.",
	Details: "For a managed node group whose template names no image, EKS merges in its own bootstrap. The user data must then be MIME " +
		"multipart on Amazon Linux, TOML on Bottlerocket or PowerShell on Windows, must not be gzipped, and must not bootstrap the node again.\n\n" +
		"With an image, or in a self-managed group, nothing is merged, and the user data must do the whole bootstrap. Since an AMI can bootstrap " +
		"itself, having none at all is only likely.\n\n" +
		"It also reports AL2's `bootstrap.sh` on AL2023 and a NodeConfig on AL2, wrong arguments to `bootstrap.sh` or " +
		"`Start-EKSBootstrap.ps1`, a call of `nodeadm init`, and missing or wrong cluster values and labels on AL2 and Bottlerocket.\n\n" +
		"Needs the whole stack: everything about merging and the group's `amiType`, a missing bootstrap, and the comparison with the cluster.",
	RemediationSteps: "Write the user data for the group's AMI family. In Go, the userdata builders give the merged form with no Cluster, and the whole bootstrap with one.",
	Severity:         Critical,
	Level:            Mandatory,
	Checks: Checks{Resource: eachDocument(checkBootstrap), Stack: func(pass *Pass, stack *Stack) {
		readerDependent(bootstrapForReader).checkStack(pass, stack)
		eachUse(pass, stack, func(use *fleet.Use) { checkFit(pass, use) })
		compareWithClusters(pass, stack, statedByBootstrap)
	}},
}

const windowsBootstrap = "Start-EKSBootstrap"

func checkBootstrap(pass *Pass, data userData) {
	reportAll(pass, readerDependent(bootstrapForReader).early(data))
	for _, call := range data.Calls(bootdata.Nodeadm) {
		// Hybrid nodes install nodeadm and run it themselves.
		if len(call.Args) > 0 && call.Args[0].Text == "init" && !data.Mentions("nodeadm install") {
			pass.Report(call.Position().Likely("the script calls `nodeadm init`", "the AMI runs nodeadm itself, and a second run is unsupported",
				"use a NodeConfig part, or write a file to /etc/eks/nodeadm.d/"))
		}
	}
	if data.settings != nil {
		reportAll(pass, data.settings.Labels)
		reportAll(pass, data.settings.Cluster.Check())
	}
	if data.ownReader().family != bootdata.AL2023 {
		for _, call := range data.Calls(bootdata.BootstrapScript) {
			_, findings := readBootstrapCall(call)
			reportAll(pass, findings)
		}
	}
	if at, calls := windowsBootstrapCall(data); calls && !data.Mentions("-EKSCluster", "EKSClusterName") {
		pass.Report(at.Likely(windowsBootstrap+".ps1 gets no -EKSClusterName", kubelet.NoJoin, "pass the cluster's name"))
	}
}

func statedByBootstrap(data userData) []kubelet.Cluster {
	var stated []kubelet.Cluster
	if data.settings != nil {
		stated = append(stated, data.settings.Cluster)
	}
	for _, call := range data.Calls(bootdata.BootstrapScript) {
		if values, findings := readBootstrapCall(call); len(findings) == 0 && data.nodeConfig == nil {
			stated = append(stated, values)
		}
	}
	return stated
}

// windowsBootstrapCall finds where a PowerShell script runs EKS's bootstrap, directly or through a variable.
func windowsBootstrapCall(data userData) (bootdata.Position, bool) {
	if data.Kind() != bootdata.WindowsTags || data.Parts[0].Spoilt || !data.Mentions(windowsBootstrap, "$EKSBootstrapScriptFile") {
		return bootdata.Position{}, false
	}
	number, variable := 0, "$eksbootstrapscriptfile"
	for line := range strings.Lines(strings.ToLower(data.Text)) {
		number++
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "<powershell>"))
		names := strings.Contains(line, strings.ToLower(windowsBootstrap))
		if name, _, assigns := strings.Cut(strings.TrimPrefix(line, "[string]"), "="); assigns && strings.HasPrefix(name, "$") {
			if names {
				variable = strings.TrimSpace(name)
			}
			continue
		}
		invokes := strings.HasPrefix(line, "&") || strings.HasPrefix(line, ". ") || strings.HasPrefix(line, "powershell") || strings.HasPrefix(line, "c:")
		if (names || strings.Contains(line, variable)) && invokes || !strings.HasPrefix(line, "#") && strings.Contains(line, " -eksclustername ") && names {
			return data.Parts[0].At(number, 0), true
		}
	}
	return bootdata.Position{}, false
}

func bootstrapForReader(data userData, r reader) []Finding {
	var findings []Finding
	for _, call := range data.Calls(bootdata.BootstrapScript) {
		switch {
		// A script may test which system it is on.
		case r.family == bootdata.AL2023 && !call.Guarded:
			findings = append(findings, call.Position().Finding("the script calls bootstrap.sh", "on AL2023 that is a stub which exits 1", "move its settings to a NodeConfig"))
		case r.merged && r.family == bootdata.AL2 && data.MIME != nil:
			finding := call.Position().Finding("the script calls bootstrap.sh", "the template names no image, so EKS calls it too, and the two runs conflict",
				"name an image in the template, or edit bootstrap.sh without running it")
			finding.Likely = call.Guarded
			findings = append(findings, finding)
		}
	}
	if at, calls := windowsBootstrapCall(data); calls && r.merged && r.family == bootdata.Windows {
		findings = append(findings, at.Finding("the script calls "+windowsBootstrap+".ps1", "the template names no image, so EKS calls it too", "remove the call"))
	}
	settings := data.settings
	if settings == nil || r.family != bootdata.Bottlerocket {
		return findings
	}
	if r.merged {
		return append(findings, settings.Unmergeable...)
	}
	if missing, slip := settings.Missing(); len(missing) > 0 && r.alone && settings.Kubernetes != nil {
		finding := settings.Kubernetes.Finding("settings.kubernetes has no "+plural("key", missing),
			"EKS merges nothing where an image is named or the group is self-managed, so "+kubelet.NoJoin, "add the cluster's values")
		if slip != "" {
			finding.Fix = fmt.Sprintf("did you mean %q by %s?", missing[0], data.Quote(slip))
		}
		finding.Likely = settings.SelfConfiguring
		findings = append(findings, finding)
	}
	return findings
}

// checkFit judges a template's user data as a whole against a group that uses it.
func checkFit(pass *Pass, use *fleet.Use) {
	r, all := readerFor(use), userDataOf(use.Template.Resource)
	if len(all) == 0 {
		if r.alone && use.Group.Managed && use.Template.Declared {
			pass.Report(Finding{
				URN: use.Template.URN, Path: "userData", Fault: "the template names an image and has no user data",
				Effect: noBootstrap, Fix: "add the whole bootstrap", Likely: true,
			})
		}
		return
	}
	data := all[0]
	if !data.Readable() || !data.MIME.Whole() || data.Kind() == bootdata.Blank || len(data.Outputs) > 0 && data.Kind() == bootdata.Unrecognised {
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

func misfit(data userData, r reader) (Finding, bool) {
	kind, wrote := data.Kind(), data.WrittenFor()
	isLinux := r.family == bootdata.AL2023 || r.family == bootdata.AL2 || r.family == bootdata.AmazonLinux
	finding := data.Finding("it is "+string(kind), "", "")
	switch {
	// user-data-syntax reports TOML inside MIME.
	case r.family == bootdata.Bottlerocket && kind != bootdata.TOML && (len(data.Parts) == 0 || !bootdata.LooksLikeTOML(data.Parts[0].Body)):
		finding.Effect, finding.Fix = "Bottlerocket reads only TOML under [settings]", "write it so, or change the AMI family"
		// Comments alone are valid TOML.
		return finding, kind != bootdata.Unrecognised || !onlyComments(data.Text)
	case r.family == bootdata.Windows && wrote != bootdata.Windows:
		finding.Effect, finding.Fix = "Windows runs only what is between <powershell> tags", "write it so, or change the AMI family"
		finding.Likely = kind == bootdata.Unrecognised || kind == bootdata.Multipart && data.Mentions("<powershell>")
	case isLinux && (wrote == bootdata.Bottlerocket || wrote == bootdata.Windows):
		finding.Effect, finding.Fix = "the group runs "+string(r.family)+", which cannot read that", "set the group's amiType to match"
	case isLinux && r.merged && (data.MIME == nil || !data.MIME.Multipart):
		finding.Effect = "the template names no image, so EKS must merge it, and takes only MIME multipart"
		finding.Fix = "make it a part of a multipart document"
	case r.merged && data.Gzipped:
		finding.Fault, finding.Effect, finding.Fix = "it is gzipped", "the template names no image, so EKS must merge it, and cannot", "do not compress it"
	case r.family == bootdata.AL2 && wrote == bootdata.AL2023:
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
func joinsCluster(group *fleet.Group) bool {
	for _, tag := range tagging.Read(group.Props.Get("tags")).Tags {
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
	return data.Has(bootdata.NodeConfig) || data.Has(bootdata.Directive) || data.Has(bootdata.Unrecognised) || data.Kind() == bootdata.TOML ||
		data.Mentions("bootstrap", "nodeadm", "NodeConfig", "settings.kubernetes", "kubelet", "kubeadm", "nodeup", "k3s", "rke2", "join", "| bash", "| sh", "ansible")
}
