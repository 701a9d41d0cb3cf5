package bootrules

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// bootstrapFlags are those of AL2's bootstrap.sh. Each takes the next word as its value.
var bootstrapFlags = []string{
	"--use-max-pods", "--b64-cluster-ca", "--apiserver-endpoint", "--kubelet-extra-args", "--enable-docker-bridge", "--aws-api-retry-attempts",
	"--docker-config-json", "--containerd-config-file", "--pause-container-account", "--pause-container-version", "--dns-cluster-ip",
	"--container-runtime", "--ip-family", "--service-ipv4-cidr", "--service-ipv6-cidr", "--enable-local-outpost", "--cluster-id",
	"--mount-bpf-fs", "--local-disks",
}

// readBootstrapCall reads the arguments as bootstrap.sh does: any word that is not a known flag or its value is
// positional, and the first of those is the cluster's name.
func readBootstrapCall(call boot.Call) (kubelet.Cluster, []check.Finding) {
	var values kubelet.Cluster
	var findings []check.Finding
	var positional []shell.Word
	stated := func(word shell.Word) *boot.Value {
		if !word.Literal || word.Text == "" || call.Part.Jinja {
			return nil
		}
		return kubelet.Stated(call.Part.At(word.Line, word.Column), word.Text)
	}
	for args := call.Args; len(args) > 0; args = args[1:] {
		flag := args[0]
		if !slices.Contains(bootstrapFlags, flag.Text) {
			positional = append(positional, flag)
			continue
		}
		if args = args[1:]; len(args) == 0 {
			findings = append(findings, call.Part.At(flag.Line, flag.Column).Finding(flag.Text+" has no value", "bootstrap.sh will fail", "give it one"))
			break
		}
		switch value := args[0]; flag.Text {
		case "--apiserver-endpoint":
			values.Endpoint = stated(value)
		case "--b64-cluster-ca":
			values.CertificateAuthority = stated(value)
		case "--service-ipv4-cidr", "--service-ipv6-cidr":
			values.CIDR = stated(value)
			values.OwnDNS = values.OwnDNS || values.CIDR == nil
		case "--dns-cluster-ip":
			values.OwnDNS = true
		case "--kubelet-extra-args":
			values.OwnDNS = values.OwnDNS || strings.Contains(value.Text, "--cluster-dns")
			findings = append(findings, kubelet.CheckFlags([]boot.Value{{Position: call.Part.At(value.Line, value.Column), Text: value.Text}})...)
		}
	}
	if len(positional) > 0 && !strings.HasPrefix(positional[0].Text, "-") {
		values.Name = stated(positional[0])
	}
	// An unquoted variable may hold more flags.
	values.OwnDNS = values.OwnDNS || len(positional) > 1
	// Unquoted, a slot such as <CLUSTER> is a redirection, and the words are not what they seem.
	if call.Part.Jinja || slotOnLines(call) {
		return kubelet.Cluster{}, nil
	}
	return values, slices.Concat(findings, checkPositional(call, positional), values.Check())
}

func checkPositional(call boot.Call, positional []shell.Word) []check.Finding {
	if len(positional) == 0 {
		return []check.Finding{call.Position().Finding("bootstrap.sh gets no cluster name", "it will fail, and "+kubelet.NoJoin, "pass the name as its first argument")}
	}
	at := slices.IndexFunc(positional, func(word shell.Word) bool { return strings.HasPrefix(word.Text, "--") && word.Text != "--help" })
	if at < 0 {
		return nil
	}
	word := positional[at]
	name, _, joined := strings.Cut(word.Text, "=")
	finding := call.Part.At(word.Line, word.Column).Finding("bootstrap.sh has no flag "+call.Part.Document.Quote(name), "it will ignore it",
		"if it is for the kubelet, quote it with the others as the one value of --kubelet-extra-args")
	closest, slip := suggest.Closest(name, bootstrapFlags)
	switch {
	case joined && closest == name:
		finding.Fault, finding.Fix = "bootstrap.sh does not take "+name+" with an =", "put a space before the value"
	case slip:
		finding.Fix = "did you mean " + closest + "?"
	}
	if at == 0 {
		finding.Effect = "it will take that word for the cluster's name, and " + kubelet.NoJoin
	}
	// Other AMIs, such as Ubuntu's, ship a bootstrap.sh of their own.
	finding.Likely = at > 0 && !slip
	return []check.Finding{finding}
}

func slotOnLines(call boot.Call) bool {
	last := call.Line
	if len(call.Args) > 0 {
		last = call.Args[len(call.Args)-1].Line
	}
	return slices.ContainsFunc(placeholder.Find(call.Part), func(s placeholder.Slot) bool {
		return s.Style == placeholder.Marked && call.Line <= s.Line && s.Line <= last+1
	})
}
