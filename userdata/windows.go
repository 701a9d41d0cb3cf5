package userdata

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// WindowsArgs describes a Windows node. Without a Cluster, only Script may be set.
type WindowsArgs struct {
	// Cluster is nil for the form that EKS merges, and for an instance that is not a node.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// Script is PowerShell, without the <powershell> tags. It runs before the node joins.
	Script pulumi.StringPtrInput
}

var (
	// Start-EKSBootstrap.ps1 pastes the flags into the command line of a service.
	serviceFlags = flagRule{
		unsafe: regexp.MustCompile(`[^!-~]|"`),
		why:    "Windows splits flags at white space and takes out double quotes; write one --name=value in ASCII to an item",
	}
	powerShellTag = regexp.MustCompile(`(?i)</?powershell>`)
)

// Windows returns base64 user data with one <powershell> block: the script and, given a Cluster, a call of
// Start-EKSBootstrap.ps1.
func Windows(args WindowsArgs) pulumi.StringOutput {
	return build("Windows", probe.Windows, args, func(args resolve.Value) (string, error) {
		c, err := readCluster(args)
		errs := []error{err}
		var blocks []string
		script, err := asSaved(args.Field("Script").Text())
		switch {
		case err != nil || !utf8.ValidString(script):
			errs = append(errs, errors.New("args.Script is not text; save it as UTF-8"))
		case powerShellTag.MatchString(script):
			errs = append(errs, errors.New("args.Script holds a powershell tag, which would end the block early; "+
				"leave the tags out, and inside a string write '<' + '/powershell>'"))
		case strings.TrimSpace(script) != "":
			blocks = append(blocks, strings.TrimSuffix(script, "\n"))
		}
		if c == nil {
			errs = append(errs, requireCluster(args, "Labels", "Taints", "KubeletFlags"))
		} else {
			call, err := windowsBootstrap(c, args)
			blocks, errs = append(blocks, call), append(errs, err)
		}
		if err := errors.Join(errs...); err != nil || len(blocks) == 0 {
			return "", err
		}
		return "<powershell>\n" + strings.Join(blocks, "\n\n") + "\n</powershell>\n", nil
	})
}

func windowsBootstrap(c *cluster, args resolve.Value) (string, error) {
	flags, err := kubeletFlags(args, serviceFlags)
	if c.services.Addr().Is6() {
		err = errors.Join(err, errors.New("args.Cluster.ServiceCIDR is an IPv6 range, and EKS runs Windows nodes only in IPv4 clusters"))
	}
	lines := []string{`& "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"`}
	parameter := func(name, value string) { lines = append(lines, name+" "+serialize.PowerShellString(value)) }
	parameter("-EKSClusterName", c.name.Text())
	parameter("-APIServerEndpoint", c.endpoint.Text())
	parameter("-Base64ClusterCA", c.authority)
	parameter("-DNSClusterIP", c.dns())
	parameter("-ServiceCIDR", c.cidr())
	if len(flags) > 0 {
		parameter("-KubeletExtraArgs", strings.Join(flags, " "))
	}
	return strings.Join(lines, " `\n  "), err
}
