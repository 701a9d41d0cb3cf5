package bootrules

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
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
		"Needs the whole stack: everything about merging and the group's `amiType`, a missing bootstrap, and the comparison with the cluster.",
	RemediationSteps: "Write the user data for the group's AMI family. In Go, the userdata builders give the merged form with no Cluster, and the whole bootstrap with one.",
	ChecksUserData:   true,
	Severity:         check.Critical,
	Level:            check.Mandatory,
	Checks: check.Checks{Resource: eachDocument(checkBootstrap), Stack: func(pass *check.Pass, stack *check.Stack) {
		readerDependent(bootstrapForReader).checkStack(pass, stack)
		eachUse(pass, stack, func(use *groups.Use) { checkFit(pass, use) })
		compareWithClusters(pass, stack, statedByBootstrap)
	}},
}

func checkBootstrap(pass *check.Pass, data userData) {
	reportAll(pass, readerDependent(bootstrapForReader).early(data))
	// A reader that no resource implies was given, and no stack check will follow.
	if !data.Holder.Set() && hasForm(data) {
		if finding, misfits := misfit(data, newReader(data.Reader)); misfits {
			pass.Report(finding)
		}
	}
	for _, call := range data.Calls(boot.Nodeadm) {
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
	if data.ownReader().family != boot.AL2023 {
		for _, call := range data.Calls(boot.BootstrapScript) {
			_, findings := readBootstrapCall(call)
			reportAll(pass, findings)
		}
	}
	_, findings := readWindowsBootstrap(data)
	reportAll(pass, findings)
}

func statedByBootstrap(data userData) []kubelet.Cluster {
	var stated []kubelet.Cluster
	if data.settings != nil {
		stated = append(stated, data.settings.Cluster)
	}
	if values, findings := readWindowsBootstrap(data); values.Name != nil && len(findings) == 0 {
		stated = append(stated, values)
	}
	for _, call := range data.Calls(boot.BootstrapScript) {
		if values, findings := readBootstrapCall(call); len(findings) == 0 && data.nodeConfig == nil {
			stated = append(stated, values)
		}
	}
	return stated
}

func bootstrapForReader(data userData, r reader) []check.Finding {
	var findings []check.Finding
	for _, call := range data.Calls(boot.BootstrapScript) {
		switch {
		// A script may test which system it is on.
		case r.family == boot.AL2023 && !call.Guarded:
			findings = append(findings, call.Position().Finding("the script calls bootstrap.sh", "on AL2023 that is a stub which exits 1", "move its settings to a NodeConfig"))
		case r.merged && r.family == boot.AL2 && data.MIME != nil:
			finding := call.Position().Finding("the script calls bootstrap.sh", "the template names no image, so EKS calls it too, and the two runs conflict",
				"name an image in the template, or edit bootstrap.sh without running it")
			finding.Likely = call.Guarded
			findings = append(findings, finding)
		}
	}
	if at, calls := windowsBootstrapCall(data); calls && r.merged && r.family == boot.Windows {
		findings = append(findings, at.Finding("the script calls "+windowsBootstrap+".ps1", "the template names no image, so EKS calls it too", "remove the call"))
	}
	settings := data.settings
	if settings == nil || r.family != boot.Bottlerocket {
		return findings
	}
	if r.Merger == boot.EKS {
		return append(findings, settings.Unmergeable...)
	}
	if missing, slip := settings.Missing(); len(missing) > 0 && r.alone && settings.Kubernetes != nil {
		finding := settings.Kubernetes.Finding("settings.kubernetes has no "+prop.Plural("key", missing),
			"EKS merges nothing where an image is named or the group is self-managed, so "+kubelet.NoJoin, "add the cluster's values")
		if slip != "" {
			finding.Fix = fmt.Sprintf("did you mean %q by %s?", missing[0], data.Quote(slip))
		}
		finding.Likely = settings.SelfConfiguring
		findings = append(findings, finding)
	}
	return findings
}
