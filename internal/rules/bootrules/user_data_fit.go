package bootrules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var userDataFit = check.Policy{
	Name:        "user-data-fit",
	Description: "User data must be in the form that Karpenter, Batch, Lightsail or its own instance can use.",
	Details: "`eks-bootstrap` does this for node groups and autoscaling groups.\n\n" +
		"- **Karpenter** takes MIME, a script or (on AL2023) a NodeConfig; TOML on Bottlerocket; and PowerShell without its tags on Windows. It adds the " +
		"bootstrap itself, unless the family is `Custom`. On AL2023 it takes any bare YAML mapping for a NodeConfig, and drops each part's transfer encoding. " +
		"An image's name must fit the family, and a `Custom` bootstrap needs the taint `karpenter.sh/unregistered`.\n" +
		"- **The cloudinit provider** gzips by default, which EKS and Batch cannot merge.\n" +
		"- **Batch** takes only MIME multipart in a launch template, with or without an image.\n" +
		"- **Lightsail** appends the text to an `sh` script of its own, so a `#!` line, MIME and cloud-config have no effect, and bash's syntax " +
		"fails where `sh` is dash. AWS does not document this, so these findings are likely.\n" +
		"- **An instance** whose image is one of AWS's public parameters must get what that family reads.\n" +
		"- **Metadata options**: a request to the metadata service with no token, where tokens are required; and any user data where the service is off.\n\n" +
		"Raise it to mandatory once `plumbline audit` shows none of its findings on your stacks.\n\n" +
		"Needs the whole stack: Batch, and the cloudinit provider's gzip.",
	RemediationSteps: "Write the user data in the form that the finding names. `plumbline check --family` judges a file for one reader.",
	Severity:         check.High,
	Level:            check.Advisory,
	Checks: check.Checks{
		Resource: func(pass *check.Pass, resource *check.Resource) {
			eachDocument(checkFit)(pass, resource)
			checkNodeClassImages(pass, resource)
		},
		Stack: func(pass *check.Pass, stack *check.Stack) {
			readerDependent(fitForReader).checkStack(pass, stack)
			checkComingGzip(pass, stack)
		},
	},
}

func checkFit(pass *check.Pass, data userData) {
	reportAll(pass, readerDependent(fitForReader).early(data))
	checkMetadataAccess(pass, data)
	checkCustomTaint(pass, data)
}

// checkComingGzip reports the cloudinit provider's default in a first preview, where what it renders is not known yet.
func checkComingGzip(pass *check.Pass, stack *check.Stack) {
	zips := map[string]bool{}
	for _, resource := range stack.Resources {
		if strings.HasPrefix(resource.Type, "cloudinit:") && compute.Of(resource.Type).Role == compute.CloudInitConfig {
			gzip := prop.Root(resource.Inputs).Get("gzip")
			zips[resource.URN] = gzip.Absent() || gzip.Set()
		}
	}
	for _, template := range groups.Of(stack).Templates {
		sources := template.PropertyDependencies[cmp.Or(template.Data.Path(), "userData")]
		config := slices.IndexFunc(sources, func(urn string) bool { return zips[urn] })
		if config < 0 || !template.Data.Get("userData").Unknown() {
			continue
		}
		for _, use := range template.Uses {
			if r := readerFor(use); r.Merged() && use.Unusable() == "" {
				pass.Report(check.Finding{
					URN: sources[config], Path: "gzip", Rule: "gzip-where-merged", Fault: fmt.Sprintf("it is not false, and template %q takes the result", template.Name),
					Effect: string(r.Merger) + " must merge that, and cannot", Fix: "set gzip to false", Likely: true,
				})
			}
		}
	}
}

func fitForReader(data userData, r reader) []check.Finding {
	if !hasForm(data) || isGroupReader(data, r) {
		return nil
	}
	switch r.Merger {
	case boot.Batch:
		return fitForBatch(data)
	case boot.Karpenter:
		return fitForKarpenter(data, r)
	case boot.Lightsail:
		return fitForLightsail(data, r)
	default:
		return fitForFamily(data, r)
	}
}

func fitForBatch(data userData) []check.Finding {
	switch {
	case data.MIME == nil || !data.MIME.Multipart:
		return []check.Finding{data.Fault("not-multipart", "it is "+string(data.Kind()),
			"Batch takes only MIME multipart, and the compute environment will be INVALID", "make it a part of a multipart document")}
	case data.Gzipped:
		return []check.Finding{likely(data.Fault("gzip-where-merged", "it is gzipped", "Batch must merge it, and probably cannot", "do not compress it"))}
	}
	return nil
}

func fitForLightsail(data userData, r reader) []check.Finding {
	const pasted = "Lightsail appends it to an sh script of its own"
	first := data.Whole().Start().Rule("wrong-form")
	switch {
	case r.Family == boot.Windows:
		return fitForFamily(data, r)
	case data.Kind() != boot.Script:
		return []check.Finding{first.Likely("it is "+string(data.Kind()), pasted, "write plain sh commands")}
	case !data.Parts[0].IsShell():
		return []check.Finding{first.Likely("it is a script for another interpreter", pasted, "call the interpreter from sh, with a here-document")}
	// On Amazon Linux sh is bash.
	case data.Reader.Family.IsAmazonLinux() || data.Parts[0].Spoilt:
		return nil
	}
	if bashism := shell.Bashism(data.Text); bashism != nil {
		return []check.Finding{data.Parts[0].At(bashism.Line, bashism.Column).Rule("bash-under-sh").Likely("it uses what only bash has: "+bashism.Text,
			pasted+", which dash runs on Ubuntu and Debian", "keep to sh, or pass the script to bash in a here-document")}
	}
	return nil
}
