package build

import (
	"regexp"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// AL2Args describes a node on Amazon Linux 2.
type AL2Args struct {
	Node
	KubeletFlags  []Text `doc:"Further flags for the kubelet, one to an item, each as --name=value."`
	BootstrapArgs []Text `doc:"Further arguments for bootstrap.sh, one word to an item."`
	Parts         []Part `doc:"Further parts. Scripts run before bootstrap.sh, but a cloud-config's runcmd runs after it."`
}

var (
	// bootstrap.sh pastes the flags between single quotes in a systemd unit, where % starts a specifier.
	bootstrapFlags = flagRule{
		unsafe: regexp.MustCompile(`[^!-~]|["'\\]|%[%A-Za-z]`),
		why:    "systemd splits flags at white space, takes out quotes and backslashes, and expands % before a letter; write one --name=value in ASCII to an item",
	}
	// bootstrap.sh uses the name and endpoint unquoted in `sed s,FROM,TO,g`.
	unsafeForSed = regexp.MustCompile(`^-|[[:space:][:cntrl:],&\\]`)
	joinedOption = regexp.MustCompile(`^--[a-z0-9-]+[= ]`)
)

// AL2 writes a MIME document with the given parts and, given a Cluster, a last script that calls bootstrap.sh.
func AL2(args AL2Args, options Options) Result {
	j := job{Options: options}
	j.checkCluster(args.Cluster)
	parts := j.parts(args.Parts)
	for _, p := range parts {
		// cloud-init runs scripts in the order of their files' names, and "runcmd" comes after "part-001".
		if p.contentType == CloudConfigType && len(yamltree.Items(yamltree.Get(yamltree.Parse(p.content.String()).Root, "runcmd"))) > 0 {
			j.report(Fault{
				Place: Place{Argument: p.at.Argument, Keys: ".runcmd"}, Rule: runcmdOrder,
				Message: "these commands run after bootstrap.sh has started the kubelet; put those that must come first in a script",
			}, true)
		}
	}
	if args.Cluster == nil {
		j.requireCluster("Labels", len(args.Labels))
		j.requireCluster("Taints", len(args.Taints))
		j.requireCluster("KubeletFlags", len(args.KubeletFlags))
		j.requireCluster("BootstrapArgs", len(args.BootstrapArgs))
	} else {
		parts = append(parts, part{contentType: ScriptType, content: j.bootstrapScript(args)})
	}
	return j.finish(multipart(parts), j.nodeReader(boot.AL2, args.Cluster))
}

func (j *job) bootstrapScript(args AL2Args) document {
	c, flags := args.Cluster, j.kubeletFlags(j.marks(args.Node), args.KubeletFlags, bootstrapFlags)
	requirePlain := func(at Place, value Text) {
		if unsafeForSed.MatchString(value.Value) {
			j.refuse(at, "bootstrap.sh cannot take %s: no white space, comma, & or backslash, and no dash first", value.quoted())
		}
	}
	requirePlain(atName, c.Name)
	requirePlain(atEndpoint, c.Endpoint)
	call := command{quote: serialize.ShellWord, continuation: `\`}
	call.add("/etc/eks/bootstrap.sh ", c.Name.Value, fromValue(atName))
	call.add("--apiserver-endpoint ", c.Endpoint.Value, fromValue(atEndpoint))
	call.add("--b64-cluster-ca ", c.authority(), fromValue(atAuthority))
	call.add("--dns-cluster-ip ", c.dns(), fromValue(atCIDR))
	if c.services().Addr().Is6() {
		call.add("--ip-family ", "ipv6", fromValue(atCIDR))
		call.add("--service-ipv6-cidr ", c.cidr(), fromValue(atCIDR))
	}
	if len(flags.words) > 0 {
		call.add("--kubelet-extra-args ", strings.Join(flags.words, " "), flags.trace)
	}
	for i, word := range args.BootstrapArgs {
		at := argument("BootstrapArgs[%d]", i)
		switch text := word.Value; {
		case text == "--kubelet-extra-args":
			j.refuse(at, "--kubelet-extra-args would replace Labels and Taints; use KubeletFlags")
		case strings.Contains(text, "\x00"):
			j.refuse(at, "a shell cannot take a NUL")
		case joinedOption.MatchString(text):
			j.refuse(at, "bootstrap.sh would ignore %s; give the option and its value as two items", word.quoted())
		}
		call.add("", word.Value, fromValue(at))
	}
	return append(document{{text: "#!/bin/bash\nset -o errexit\n"}}, call.lines...)
}
