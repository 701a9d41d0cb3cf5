// Package al2 reads a call of /etc/eks/bootstrap.sh as that script does. Its facts are those of
// templates/al2/runtime/bootstrap.sh in awslabs/amazon-eks-ami.
package al2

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

// Bootstrap is one call of the script.
type Bootstrap struct {
	boot.Call
	// Cluster is what the script will take from its arguments.
	Cluster  kubelet.Cluster
	Findings []check.Finding
	// Sure is set where the call runs, and the document leaves the script as the AMI has it.
	Sure bool

	values     map[string]shell.Word
	positional []shell.Word
}

// Read returns each call in a document.
func Read(document *boot.Document) []Bootstrap {
	calls := document.Calls(boot.BootstrapScript)
	all, altered := make([]Bootstrap, len(calls)), len(calls) > 0 && alters(document)
	for i, call := range calls {
		b := &all[i]
		b.Call, b.Sure = call, !call.Guarded && !altered
		// Unquoted, a slot such as <CLUSTER> is a redirection, and the words are not what they seem.
		if !call.Part.Jinja && !slotOnLines(call) {
			b.read()
		}
		for j := range b.Findings {
			b.Findings[j].Likely = b.Findings[j].Likely || !b.Sure
		}
	}
	return all
}

// alters reports whether a document may write or edit the script.
func alters(document *boot.Document) bool {
	for _, part := range document.Parts {
		for line := range strings.Lines(part.Body) {
			before, _, names := strings.Cut(line, boot.BootstrapPath)
			if names && slices.ContainsFunc(strings.Fields(before), func(word string) bool {
				return slices.Contains([]string{"sed", "perl", "patch", "cp", "mv", "ln", "install", "tee", "curl", "wget", "path:", ">", ">>"}, word)
			}) {
				return true
			}
		}
	}
	return false
}

func slotOnLines(call boot.Call) bool {
	last := call.Line
	if len(call.Args) > 0 {
		last = call.Args[len(call.Args)-1].Line
	}
	return slices.ContainsFunc(placeholder.Find(call.Part), func(slot placeholder.Slot) bool { return call.Line <= slot.Line && slot.Line <= last })
}

func (b *Bootstrap) at(word shell.Word) boot.Position { return b.Part.At(word.Line, word.Column) }

func (b *Bootstrap) report(findings ...check.Finding) { b.Findings = append(b.Findings, findings...) }

// read takes any word that is not a known flag or its value as positional, and the first of those as the cluster's name.
func (b *Bootstrap) read() {
	b.values = map[string]shell.Word{}
	for args := b.Args; len(args) > 0; args = args[1:] {
		flag := args[0]
		if !slices.Contains(flags, flag.Text) {
			b.positional = append(b.positional, flag)
			continue
		}
		at := b.at(flag).Rule("bootstrap-value-missing", flag.Text)
		if args = args[1:]; len(args) == 0 {
			b.report(at.Finding(flag.Text+" has no value", "bootstrap.sh will fail", "give it one"))
			return
		}
		if slices.Contains(flags, args[0].Text) {
			b.report(at.Finding(flag.Text+" has no value", "bootstrap.sh will take "+args[0].Text+" for its value", "give it one, or remove it"))
			return
		}
		if _, repeated := b.values[flag.Text]; repeated && flag.Text == kubeletArgs && len(b.Findings) == 0 {
			b.report(at.Rule("bootstrap-flag-repeated", flag.Text).Likely(flag.Text+" is given twice", "bootstrap.sh keeps only the last", "join the two values"))
		}
		b.values[flag.Text] = args[0]
	}
	b.readCluster()
	b.checkPositional()
	b.checkValues()
	if value, given := b.values[kubeletArgs]; given {
		b.report(kubelet.CheckFlags([]boot.Value{{Position: b.at(value), Text: value.Text}})...)
	}
	b.report(b.Cluster.Check()...)
}

func (b *Bootstrap) stated(word shell.Word) *boot.Value {
	if !word.Literal || word.Text == "" {
		return nil
	}
	return kubelet.Stated(b.at(word), word.Text)
}

func (b *Bootstrap) has(flag string) bool { return b.values[flag].Text != "" }

// mayHaveMore reports whether a variable may hold more flags.
func (b *Bootstrap) mayHaveMore() bool {
	return len(b.positional) > 1 || len(b.positional) == 1 && strings.HasPrefix(b.positional[0].Text, "-")
}

func (b *Bootstrap) readCluster() {
	c := &b.Cluster
	if len(b.positional) > 0 && !strings.HasPrefix(b.positional[0].Text, "-") {
		c.Name = b.stated(b.positional[0])
	}
	c.Endpoint, c.CertificateAuthority = b.stated(b.values[endpoint]), b.stated(b.values[authority])
	c.OwnDNS = b.has(dnsAddress) || strings.Contains(b.values[kubeletArgs].Text, "--cluster-dns") || b.mayHaveMore() || !b.Sure
	// Without both values, the script asks EKS for them and for the service range.
	if !b.has(endpoint) || !b.has(authority) {
		c.OwnDNS = true
		return
	}
	for _, flag := range []string{ipv4Range, ipv6Range} {
		if b.has(flag) {
			c.CIDR = b.stated(b.values[flag])
			c.OwnDNS = c.OwnDNS || c.CIDR == nil
		}
	}
}

func (b *Bootstrap) checkPositional() {
	if len(b.positional) == 0 {
		finding := b.Position().Rule("bootstrap-name-missing").Finding("bootstrap.sh gets no cluster name", "it will fail, and "+kubelet.NoJoin, "pass the name as its first argument")
		finding.Likely = slices.ContainsFunc(b.Args, func(word shell.Word) bool { return word.Splits })
		b.report(finding)
		return
	}
	at := slices.IndexFunc(b.positional, func(word shell.Word) bool { return strings.HasPrefix(word.Text, "--") && word.Text != "--help" })
	if at < 0 {
		return
	}
	word := b.positional[at]
	name, _, joined := strings.Cut(word.Text, "=")
	finding := b.at(word).Rule("bootstrap-flag-unknown", name).Finding("bootstrap.sh has no flag "+b.Part.Document.Quote(name), "it will ignore it",
		"if it is for the kubelet, quote it with the others as the one value of "+kubeletArgs)
	closest, slip := suggest.Closest(name, flags)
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
	finding.Likely = at > 0 && !slip || strings.Contains(name, "$")
	b.report(finding)
}
