package bootrules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

const windowsBootstrap = "Start-EKSBootstrap"

// windowsBootstrapCall finds where a PowerShell script runs EKS's bootstrap, directly or through a variable.
func windowsBootstrapCall(data userData) (boot.Position, bool) {
	if data.Kind() != boot.WindowsTags || data.Parts[0].Spoilt || !data.Mentions(windowsBootstrap, "$EKSBootstrapScriptFile") {
		return boot.Position{}, false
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
	return boot.Position{}, false
}

// windowsArgument matches a parameter whose value is one literal: quoted, or a bare word, with nothing to expand.
var windowsArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|\s)-(EKSClusterName|APIServerEndpoint|Base64ClusterCA|KubeletExtraArgs) +(?:'([^'\n]+)'|"([^"$\x60\n]+)"|([\w:/.+=-]+))`)
})

func readWindowsBootstrap(data userData) (kubelet.Cluster, []check.Finding) {
	values := kubelet.Cluster{OwnDNS: true}
	call, calls := windowsBootstrapCall(data)
	if !calls {
		return values, nil
	}
	if !data.Mentions("-EKSCluster", "EKSClusterName") {
		return values, []check.Finding{call.Likely(windowsBootstrap+".ps1 gets no -EKSClusterName", kubelet.NoJoin, "pass the cluster's name")}
	}
	var findings []check.Finding
	body := call.Part.Body
	for _, at := range windowsArgument().FindAllStringSubmatchIndex(body, 8) {
		start, end := max(at[4], at[6], at[8]), max(at[5], at[7], at[9])
		position := call.Part.AtOffset(start)
		// Text straight after the match, such as a doubled quote, is more of the value.
		if position.Line < call.Line || at[1] < len(body) && !strings.ContainsAny(body[at[1]:at[1]+1], " \r\n<") {
			continue
		}
		switch value := kubelet.Stated(position, body[start:end]); strings.ToLower(body[at[2]:at[3]]) {
		case "eksclustername":
			values.Name = value
		case "apiserverendpoint":
			values.Endpoint = value
		case "base64clusterca":
			values.CertificateAuthority = value
		default:
			findings = kubelet.CheckFlags([]boot.Value{{Position: position, Text: body[start:end]}})
		}
	}
	return values, append(findings, values.Check()...)
}
