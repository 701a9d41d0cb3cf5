package al2

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

const (
	endpoint    = "--apiserver-endpoint"
	authority   = "--b64-cluster-ca"
	kubeletArgs = "--kubelet-extra-args"
	dnsAddress  = "--dns-cluster-ip"
	ipFamily    = "--ip-family"
	ipv4Range   = "--service-ipv4-cidr"
	ipv6Range   = "--service-ipv6-cidr"
)

// flags each take the next word as their value.
var flags = []string{
	endpoint, authority, kubeletArgs, dnsAddress, ipFamily, ipv4Range, ipv6Range,
	"--use-max-pods", "--enable-docker-bridge", "--aws-api-retry-attempts", "--docker-config-json", "--containerd-config-file",
	"--pause-container-account", "--pause-container-version", "--container-runtime", "--enable-local-outpost", "--cluster-id",
	"--mount-bpf-fs", "--local-disks",
}

const exits = "bootstrap.sh will exit, and " + kubelet.NoJoin

// choices are the flags that take one of a few words.
var choices = []struct {
	flag    string
	words   []string
	anyCase bool
	// effect is that of any other word. Only an exit is certain to be unwanted.
	effect string
}{
	{ipFamily, []string{"ipv4", "ipv6"}, true, exits},
	{"--local-disks", []string{"raid0", "raid10", "mount", "none"}, false, exits},
	{"--container-runtime", []string{"containerd", "dockerd"}, false, exits},
	{"--use-max-pods", []string{"true", "false"}, false, "bootstrap.sh takes that for false"},
	{"--mount-bpf-fs", []string{"true", "false"}, false, "bootstrap.sh takes that for false"},
	{"--enable-local-outpost", []string{"true", "false"}, false, "bootstrap.sh takes that for false"},
}

func (b *Bootstrap) checkValues() {
	for _, choice := range choices {
		value := b.stated(b.values[choice.flag])
		if value == nil || slices.Contains(choice.words, value.Text) || choice.anyCase && slices.Contains(choice.words, strings.ToLower(value.Text)) ||
			choice.effect != exits && strings.EqualFold(value.Text, "false") {
			continue
		}
		finding := value.Rule("bootstrap-value", choice.flag).Finding(choice.flag+" cannot be "+value.Quoted(), choice.effect, suggest.Hint(value.Text, choice.words))
		finding.Likely = choice.effect != exits
		b.report(finding)
	}
	if value := b.stated(b.values[dnsAddress]); value != nil && slices.ContainsFunc(strings.Split(value.Text, ","), notAnAddress) {
		b.report(value.Rule("bootstrap-value", dnsAddress).Likely(dnsAddress+" is "+value.Quoted()+", not an address", "pods will resolve no names", "give the tenth address of the service range"))
	}
	if value := b.stated(b.values["--container-runtime"]); value != nil && value.Text == "dockerd" {
		b.report(value.Rule("bootstrap-value", "--container-runtime").Likely("the container runtime is dockerd", "from Kubernetes 1.24, "+exits, "remove the flag"))
	}
	b.checkCombinations()
}

func notAnAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err != nil
}

func (b *Bootstrap) checkCombinations() {
	family, describes := b.values[ipFamily], !b.has(endpoint) || !b.has(authority)
	// The script also reads each setting from its environment.
	lacks := func(flag, variable string) bool {
		return !b.has(flag) && !b.mayHaveMore() && !b.Part.Document.Mentions(variable+"=")
	}
	switch outpost := b.values["--enable-local-outpost"]; {
	case strings.EqualFold(family.Text, "ipv4") && b.stated(b.values[ipv6Range]) != nil:
		b.report(b.at(family).Rule("bootstrap-ip-family").Finding(ipFamily+" is ipv4, beside "+ipv6Range, exits, "keep the one that fits the cluster"))
	case strings.EqualFold(family.Text, "ipv6") && !describes && lacks(ipv6Range, "SERVICE_IPV6_CIDR") && lacks(dnsAddress, "DNS_CLUSTER_IP"):
		b.report(b.at(family).Rule("bootstrap-ip-family").Finding(ipFamily+" is ipv6, with no service range", exits, "pass "+ipv6Range+" or "+dnsAddress))
	case outpost.Text == "true" && !describes && lacks("--cluster-id", "CLUSTER_ID"):
		b.report(b.at(outpost).Rule("bootstrap-outpost").Finding("a local Outpost needs the cluster's id", exits, "pass --cluster-id"))
	}
}
