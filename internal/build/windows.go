package build

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// WindowsArgs describes a Windows instance.
type WindowsArgs struct {
	Node
	KubeletFlags []Text `doc:"Further flags for the kubelet, one to an item, each as --name=value."`
	Script       Text   `doc:"PowerShell, without its tags. It runs before the node joins."`
	Persist      bool   `doc:"Runs the user data at every boot, not only the first."`
}

var (
	// Start-EKSBootstrap.ps1 pastes the flags into the command line of a service.
	serviceFlags = flagRule{
		unsafe: regexp.MustCompile(`[^!-~]|"`),
		why:    "Windows splits flags at white space and takes out double quotes; write one --name=value in ASCII to an item",
	}
	powerShellTag = regexp.MustCompile(`(?i)</?powershell>`)
	persistTag    = regexp.MustCompile(`(?im)^[ \t]*<persist>`)
)

// Windows writes one <powershell> block: the script and, given a Cluster, a call of Start-EKSBootstrap.ps1.
func Windows(args WindowsArgs, options Options) Result {
	j := job{Options: options}
	j.checkCluster(args.Cluster)
	d := j.powerShell(args.Script)
	if args.Cluster == nil {
		j.requireCluster("Labels", len(args.Labels))
		j.requireCluster("Taints", len(args.Taints))
		j.requireCluster("KubeletFlags", len(args.KubeletFlags))
	} else {
		if len(d) > 0 {
			d = append(d, passage{text: "\n"})
		}
		d = append(d, j.windowsBootstrap(args)...)
	}
	switch {
	case j.Karpenter && args.Cluster == nil:
		if args.Persist {
			j.refuse(argument("Persist"), "Karpenter puts the script in a block of its own, which does not persist")
		}
	case len(d) > 0:
		d = slices.Concat(document{{text: "<powershell>\n"}}, d, document{{text: "</powershell>\n"}})
		if args.Persist {
			d = append(d, passage{text: "<persist>true</persist>\n"})
		}
	}
	return j.finish(d, j.nodeReader(boot.Windows, args.Cluster))
}

func (j *job) powerShell(given Text) document {
	at := argument("Script")
	script, err := asSaved(given.Value)
	j.refuseError(at, err)
	if powerShellTag.MatchString(script) {
		j.refuse(at, "it holds a powershell tag, which would end the block early; leave the tags out, and inside a string write '<' + '/powershell>'")
	}
	if tag := persistTag.FindStringIndex(script); tag != nil {
		before := script[:tag[0]]
		// After a quote or the start of a comment, the line may be only text.
		j.report(Fault{
			Place: Place{Argument: at.Argument, Line: strings.Count(before, "\n") + 1}, Rule: "user-data-syntax",
			Message: "a persist tag inside the block is not PowerShell, so none of the script would run; set Persist",
		}, mayBeOpen(before))
	}
	if strings.TrimSpace(script) == "" {
		return nil
	}
	return document{{strings.TrimSuffix(script, "\n") + "\n", fromText(at)}}
}

// mayBeOpen reports whether PowerShell may end inside a string or a block comment.
func mayBeOpen(script string) bool {
	return strings.Count(script, `"`)%2 == 1 || strings.Count(script, "'")%2 == 1 ||
		strings.Contains(script, "<#") || strings.Contains(script, `@"`) || strings.Contains(script, "@'")
}

func (j *job) windowsBootstrap(args WindowsArgs) document {
	c, flags := args.Cluster, j.kubeletFlags(j.marks(args.Node), args.KubeletFlags, serviceFlags)
	if c.services().Addr().Is6() {
		j.refuse(atCIDR, "it is an IPv6 range, and EKS runs Windows nodes only in IPv4 clusters")
	}
	call := command{
		quote: serialize.PowerShellString, continuation: "`",
		lines: document{{text: `& "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"` + "\n"}},
	}
	call.add("-EKSClusterName ", c.Name.Value, fromValue(atName))
	call.add("-APIServerEndpoint ", c.Endpoint.Value, fromValue(atEndpoint))
	call.add("-Base64ClusterCA ", c.authority(), fromValue(atAuthority))
	call.add("-DNSClusterIP ", c.dns(), fromValue(atCIDR))
	call.add("-ServiceCIDR ", c.cidr(), fromValue(atCIDR))
	if len(flags.words) > 0 {
		call.add("-KubeletExtraArgs ", strings.Join(flags.words, " "), flags.trace)
	}
	return call.lines
}
