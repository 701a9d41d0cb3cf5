// Package windows judges user data for EC2Launch, and reads a call of EKS's Start-EKSBootstrap.ps1.
package windows

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/powershell"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// BootstrapScript joins a Windows node to its cluster.
const BootstrapScript = "Start-EKSBootstrap.ps1"

// parameters are the script's. PowerShell also takes any start of a name that only one of them has.
var parameters = []string{
	"EKSClusterName", "KubeletExtraArgs", "KubeProxyExtraArgs", "Endpoint", "APIServerEndpoint", "Base64ClusterCA", "DNSClusterIP", "ServiceCIDR",
	"ExcludedSnatCIDRs", "ContainerRuntime",
	"Verbose", "Debug", "ErrorAction", "ErrorVariable", "WarningAction", "WarningVariable", "InformationAction", "InformationVariable",
	"OutVariable", "OutBuffer", "PipelineVariable",
}

// linuxFlags are bootstrap.sh's names for them.
var linuxFlags = map[string]string{
	"--kubelet-extra-args": "KubeletExtraArgs", "--apiserver-endpoint": "APIServerEndpoint", "--b64-cluster-ca": "Base64ClusterCA",
	"--dns-cluster-ip": "DNSClusterIP", "--service-ipv4-cidr": "ServiceCIDR", "--container-runtime": "ContainerRuntime",
}

// Bootstrap is one call of the script.
type Bootstrap struct {
	boot.Position
	Cluster  kubelet.Cluster
	Findings []check.Finding
	// Sure is set where the call runs.
	Sure bool
}

// Read returns each call in a document.
func Read(document *boot.Document) []Bootstrap {
	// Far more than any script has.
	const mostCalls, mostArguments = 20, 100
	var all []Bootstrap
	for _, part := range document.Parts {
		script := part.PowerShell()
		for _, command := range script.Commands {
			args, calls := argumentsFor(script, command)
			if !calls || len(all) == mostCalls {
				continue
			}
			b := Bootstrap{Position: part.AtOffset(command.Name.Offset), Cluster: kubelet.Cluster{OwnDNS: true}, Sure: !command.Guarded}
			b.read(args[:min(len(args), mostArguments)])
			for i := range b.Findings {
				b.Findings[i].Likely = b.Findings[i].Likely || !b.Sure
			}
			all = append(all, b)
		}
	}
	return all
}

// argumentsFor returns what a command gives the script, if it runs that directly or through another PowerShell.
func argumentsFor(script powershell.Script, command powershell.Command) ([]powershell.Word, bool) {
	if namesScript(script, command.Name.Text, 0) {
		return command.Args, true
	}
	if program := strings.TrimSuffix(strings.ToLower(command.Name.Text), ".exe"); program == "powershell" || program == "pwsh" {
		if at := slices.IndexFunc(command.Args, func(arg powershell.Word) bool { return namesScript(script, arg.Text, 0) }); at >= 0 {
			return command.Args[at+1:], true
		}
	}
	return nil, false
}

var lastVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[{(]?\$?(\w+)$`) })

// namesScript reports whether a path ends in the script's name, through the variables that it is made of.
func namesScript(script powershell.Script, source string, depth int) bool {
	const deepest = 3
	source = strings.ToLower(strings.TrimRight(source, " \t\"')}"))
	if strings.HasSuffix(source, strings.ToLower(BootstrapScript)) {
		return true
	}
	match := lastVariable().FindStringSubmatch(source)
	if match == nil || depth == deepest {
		return false
	}
	values := script.Assigned[match[1]]
	if len(values) == 0 {
		return match[1] == "eksbootstrapscriptfile" // the name in EKS's own user data
	}
	return namesScript(script, values[len(values)-1], depth+1)
}

func (b *Bootstrap) read(args []powershell.Word) {
	part, named := b.Part, false
	for i, arg := range args {
		at := part.AtOffset(arg.Offset)
		flag, _, _ := strings.Cut(arg.Text, "=")
		switch isValue := i > 0 && args[i-1].Parameter; {
		case arg.Parameter:
			name, known := parameterOf(arg.Text)
			if !known {
				b.Findings = append(b.Findings, at.Rule("bootstrap-flag-unknown", arg.Text).Likely(BootstrapScript+" has no parameter "+part.Document.Quote("-"+arg.Text),
					"it will fail, and "+kubelet.NoJoin, suggest.Hint(arg.Text, parameters[:10])))
			}
			if named = named || name == "EKSClusterName" || !known; i+1 < len(args) && args[i+1].Literal {
				b.take(name, boot.Value{Position: part.AtOffset(args[i+1].Offset), Text: args[i+1].Text})
			}
		case isValue:
		case strings.HasPrefix(flag, "--"):
			fix := "if it is for the kubelet, quote it with the others as the one value of -KubeletExtraArgs"
			if name, exists := linuxFlags[flag]; exists {
				fix = "write -" + name
			}
			b.Findings = append(b.Findings, at.Rule("bootstrap-flag-unknown", flag).Likely(BootstrapScript+" has no flag "+part.Document.Quote(flag), "it will take that word for a value", fix))
			return
		default:
			named = true // by position, or in a table of parameters
		}
	}
	if !named && !placeholder.OnLine(part, b.Line) {
		b.Findings = append(b.Findings, b.Rule("bootstrap-name-missing").Likely(BootstrapScript+" gets no -EKSClusterName", kubelet.NoJoin, "pass the cluster's name"))
	}
	b.Findings = append(b.Findings, b.Cluster.Check()...)
}

func parameterOf(written string) (string, bool) {
	var matches []string
	for _, name := range parameters {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(written)) {
			matches = append(matches, name)
		}
	}
	if len(matches) != 1 {
		return "", slices.Contains([]string{"ea", "ev", "wa", "wv", "vb", "ov"}, strings.ToLower(written))
	}
	return matches[0], true
}

func (b *Bootstrap) take(parameter string, value boot.Value) {
	if value.Text == "" {
		return
	}
	switch stated := kubelet.Stated(value.Position, value.Text); parameter {
	case "EKSClusterName":
		b.Cluster.Name = stated
	case "APIServerEndpoint":
		b.Cluster.Endpoint = stated
	case "Base64ClusterCA":
		b.Cluster.CertificateAuthority = stated
	case "ServiceCIDR":
		b.Cluster.CIDR = stated
	case "KubeletExtraArgs":
		b.Findings = append(b.Findings, kubelet.CheckFlags([]boot.Value{value})...)
	}
}
