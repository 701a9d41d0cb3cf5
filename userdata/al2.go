package userdata

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// AL2Args describes a node on Amazon Linux 2. Without a Cluster, only Parts may be set.
type AL2Args struct {
	// Cluster is nil for the form that EKS merges.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// BootstrapArgs are further arguments for bootstrap.sh, one word to an item: "--use-max-pods", "false".
	BootstrapArgs pulumi.StringArrayInput
	// Parts run before bootstrap.sh.
	Parts []Part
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

// AL2 returns base64 user data for Amazon Linux 2: a MIME document with the given parts and, given a Cluster, a last
// script that calls /etc/eks/bootstrap.sh.
func AL2(args AL2Args) pulumi.StringOutput {
	return build("AL2", probe.AL2, args, func(args resolve.Value) (string, error) {
		c, clusterErr := readCluster(args)
		parts, partsErr := readParts(args.Field("Parts"))
		if c == nil {
			return multipart(parts), errors.Join(partsErr, requireCluster(args, "Labels", "Taints", "KubeletFlags", "BootstrapArgs"))
		}
		script, err := bootstrapScript(c, args)
		return multipart(append(parts, part{scriptType, script})), errors.Join(clusterErr, partsErr, err)
	})
}

func bootstrapScript(c *cluster, args resolve.Value) (string, error) {
	flags, err := kubeletFlags(args, bootstrapFlags)
	errs := []error{err}
	for _, field := range []string{"Name", "Endpoint"} {
		if value := args.Field("Cluster").Field(field); unsafeForSed.MatchString(value.Text()) {
			errs = append(errs, fmt.Errorf(
				"args.Cluster.%s: bootstrap.sh cannot take %s: no white space, comma, & or backslash, and no dash first", field, show(value)))
		}
	}
	lines := []string{"/etc/eks/bootstrap.sh " + serialize.ShellWord(c.name.Text())}
	option := func(name, value string) { lines = append(lines, name+" "+serialize.ShellWord(value)) }
	option("--apiserver-endpoint", c.endpoint.Text())
	option("--b64-cluster-ca", c.authority)
	option("--dns-cluster-ip", c.dns())
	if c.services.Addr().Is6() {
		option("--ip-family", "ipv6")
		option("--service-ipv6-cidr", c.cidr())
	}
	if len(flags) > 0 {
		option("--kubelet-extra-args", strings.Join(flags, " "))
	}
	for i, word := range args.Field("BootstrapArgs").Items {
		switch text := word.Text(); {
		case text == "--kubelet-extra-args":
			errs = append(errs, fmt.Errorf("args.BootstrapArgs[%d]: --kubelet-extra-args would replace Labels and Taints; use KubeletFlags", i))
		case strings.Contains(text, "\x00"):
			errs = append(errs, fmt.Errorf("args.BootstrapArgs[%d]: a shell cannot take a NUL", i))
		case joinedOption.MatchString(text):
			errs = append(errs, fmt.Errorf("args.BootstrapArgs[%d]: bootstrap.sh would ignore %s; give the option and its value as two items", i, show(word)))
		}
		lines = append(lines, serialize.ShellWord(word.Text()))
	}
	return "#!/bin/bash\nset -o errexit\n" + strings.Join(lines, " \\\n  ") + "\n", errors.Join(errs...)
}
