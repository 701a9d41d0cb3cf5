package bootrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/windows"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var eksBootstrap = check.Policy{
	Name:        "eks-bootstrap",
	Description: "A node's user data must fit its node group and its AMI family.",
	Details: "For a managed node group whose template names no image, EKS merges in its own bootstrap. The user data must then be MIME " +
		"multipart on Amazon Linux, TOML on Bottlerocket or PowerShell on Windows, must not be gzipped, and must not bootstrap the node again.\n\n" +
		"With an image, or in a self-managed group, nothing is merged, and the user data must do the whole bootstrap. Since an AMI can bootstrap " +
		"itself, having none at all is only likely.\n\n" +
		"It also reports AL2's `bootstrap.sh` on AL2023 and a NodeConfig on AL2, wrong arguments to `bootstrap.sh` or " +
		"`Start-EKSBootstrap.ps1`, a call of `nodeadm init`, and missing or wrong cluster values and labels on AL2 and Bottlerocket.\n\n" +
		"A call that may never run, or of a script that the user data edits, gives only likely findings.\n\n" +
		"Needs the whole stack: everything about merging and the group's `amiType`, a missing bootstrap, and the comparison with the cluster.",
	RemediationSteps: "Write the user data for the group's AMI family. Plumbline's builders give the merged form with no cluster, and the whole bootstrap with one.",
	ChecksUserData:   true,
	Severity:         check.Critical,
	Level:            check.Mandatory,
	Checks: check.Checks{Resource: eachDocument(checkBootstrap), Stack: func(pass *check.Pass, stack *check.Stack) {
		readerDependent(bootstrapForReader).checkStack(pass, stack)
		eachUse(pass, stack, func(use *groups.Use) { checkJoins(pass, use) })
		compareWithClusters(pass, stack, statedByBootstrap)
	}},
}

func checkBootstrap(pass *check.Pass, data userData) {
	reportAll(pass, readerDependent(bootstrapForReader).early(data))
	// These are nodes of a cluster with no group to say so: a file that was given a family, and Karpenter's Custom.
	if r := data.Reader; r.Alone() && !r.ECS && (data.Role == compute.NodeClass || !data.Holder.Set() && r.Family != boot.AnyFamily) {
		checkHasBootstrap(pass, data, r)
	}
	for _, call := range data.Calls(boot.Nodeadm) {
		// Hybrid nodes install nodeadm and run it themselves.
		if len(call.Args) > 0 && call.Args[0].Text == "init" && !data.Mentions("nodeadm install") {
			pass.Report(call.Position().Rule("nodeadm-init").Likely("the script calls `nodeadm init`", "the AMI runs nodeadm itself, and a second run is unsupported",
				"use a NodeConfig part, or write a file to /etc/eks/nodeadm.d/"))
		}
	}
	if data.settings != nil {
		reportAll(pass, data.settings.Labels)
		// Karpenter overwrites the cluster's values.
		if data.Reader.Merger != boot.Karpenter {
			reportAll(pass, data.settings.Cluster.Check())
		}
	}
	if data.ownReader().Family != boot.AL2023 {
		for _, call := range data.linuxCalls {
			reportAll(pass, call.Findings)
		}
	}
	for _, call := range data.windowsCalls {
		reportAll(pass, call.Findings)
	}
}

func statedByBootstrap(data userData) []kubelet.Cluster {
	var stated []kubelet.Cluster
	if data.settings != nil {
		stated = append(stated, data.settings.Cluster)
	}
	for _, call := range data.windowsCalls {
		if call.Sure && len(call.Findings) == 0 {
			stated = append(stated, call.Cluster)
		}
	}
	for _, call := range data.linuxCalls {
		if call.Sure && len(call.Findings) == 0 && data.nodeConfig == nil {
			stated = append(stated, call.Cluster)
		}
	}
	return stated
}

// callsForReader reports a call of a bootstrap that the reader lacks, or makes itself.
func callsForReader(data userData, r reader) []check.Finding {
	var findings []check.Finding
	report := func(finding check.Finding, sure bool) {
		finding.Likely = !sure
		findings = append(findings, finding)
	}
	twice, fix := string(r.Merger)+" calls it too", "remove the call"
	if r.Merger == boot.EKS {
		twice, fix = "the template names no image, so "+twice, "remove the call, or name an image in the template"
	}
	bootstraps := r.Merger == boot.EKS || r.Merger == boot.Karpenter
	for _, call := range data.linuxCalls {
		switch {
		// A script may test which system it is on.
		case r.Family == boot.AL2023 && (call.Sure || data.nodeConfig == nil && !data.Mentions("nodeadm", "-release", "uname", "rpm ", "-x /etc/eks", "-f /etc/eks")):
			report(call.Position().Rule("bootstrap-stub").Finding("the script calls bootstrap.sh", "on AL2023 that is a stub which exits 1", "move its settings to a NodeConfig"), call.Sure)
		case bootstraps && r.Family == boot.AL2 && (data.MIME != nil || r.Merger == boot.Karpenter):
			report(call.Position().Rule("bootstrap-twice").Finding("the script calls bootstrap.sh", twice+", and the two runs conflict", fix), !call.Guarded)
		}
	}
	for _, call := range data.windowsCalls {
		if bootstraps && r.Family == boot.Windows {
			report(call.Rule("bootstrap-twice").Finding("the script calls "+windows.BootstrapScript, twice, fix), call.Sure)
		}
	}
	return findings
}

func bootstrapForReader(data userData, r reader) []check.Finding {
	findings := append(fitForGroup(data, r), callsForReader(data, r)...)
	settings := data.settings
	if settings == nil || r.Family != boot.Bottlerocket {
		return findings
	}
	if r.Merger == boot.EKS {
		return append(findings, settings.Unmergeable...)
	}
	if missing, slip := settings.Missing(); len(missing) > 0 && r.Alone() && settings.Kubernetes != nil {
		finding := settings.Kubernetes.Rule("cluster-value-missing", missing...).Finding("settings.kubernetes has no "+prop.Plural("key", missing),
			"EKS merges nothing where an image is named or the group is self-managed, so "+kubelet.NoJoin, "add the cluster's values")
		if slip != "" {
			finding.Fix = fmt.Sprintf("did you mean %q by %s?", missing[0], data.Quote(slip))
		}
		finding.Likely = settings.SelfConfiguring
		findings = append(findings, finding)
	}
	return findings
}
