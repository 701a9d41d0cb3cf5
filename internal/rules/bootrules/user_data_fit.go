package bootrules

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

var userDataFit = check.Policy{
	Name:        "user-data-fit",
	Description: "User data must be in the form that Karpenter, Batch, Lightsail or its own instance can use.",
	Details: "`eks-bootstrap` does this for node groups and autoscaling groups.\n\n" +
		"- **Karpenter** takes MIME, a script or (on AL2023) a NodeConfig; TOML on Bottlerocket; and PowerShell without its tags on Windows. It adds the " +
		"bootstrap itself, unless the family is `Custom`. On AL2023 it takes any bare YAML mapping for a NodeConfig, and drops each part's transfer encoding.\n" +
		"- **Batch** takes only MIME multipart in a launch template, with or without an image.\n" +
		"- **Lightsail** appends the text to an `sh` script of its own, so a `#!` line, MIME and cloud-config have no effect, and bash's syntax " +
		"fails where `sh` is dash. AWS does not document this, so these findings are likely.\n" +
		"- **An instance** whose image is one of AWS's public parameters must get what that family reads.\n" +
		"- **Metadata options**: a request to the metadata service with no token, where tokens are required; and any user data where the service is off.\n\n" +
		"Raise it to mandatory once `plumbline audit` shows none of its findings on your stacks.\n\n" +
		"Needs the whole stack: Batch.",
	RemediationSteps: "Write the user data in the form that the finding names. `plumbline check --family` judges a file for one reader.",
	Severity:         check.High,
	Level:            check.Advisory,
	Checks: check.Checks{
		Resource: eachDocument(func(pass *check.Pass, data userData) {
			reportAll(pass, readerDependent(fitForReader).early(data))
			checkMetadataAccess(pass, data)
		}),
		Stack: readerDependent(fitForReader).checkStack,
	},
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

func fitForKarpenter(data userData, r reader) []check.Finding {
	kind, first := data.Kind(), data.Whole().Start().Rule("wrong-form")
	switch {
	case r.Family == boot.Windows && kind == boot.WindowsTags:
		return []check.Finding{first.Finding("the script is between tags", "Karpenter adds <powershell> itself, and PowerShell cannot parse a second one", "remove the tags")}
	case r.Family == boot.Windows && kind != boot.PowerShell:
		return []check.Finding{first.Finding("it is "+string(kind), "Karpenter runs it as PowerShell", "write PowerShell with no tags, or change the AMI family")}
	case !r.Family.IsAmazonLinux() || !data.writtenFor.IsAmazonLinux() && data.writtenFor != boot.AnyFamily || r.Family == boot.AL2 && data.Has(boot.NodeConfig):
		return fitForFamily(data, r)
	case data.MIME != nil:
		return fitMIMEForKarpenter(data, r)
	case r.Family == boot.AL2023 && kind != boot.NodeConfig && data.Parts[0].IsYAMLMap():
		return []check.Finding{first.Finding("it is "+string(kind)+" that parses as a YAML mapping",
			"Karpenter will pass it on as a NodeConfig, which nodeadm cannot decode", "make it a part of a MIME multipart document")}
	case r.Family == boot.AL2 && kind != boot.Script:
		return []check.Finding{first.Finding("it is "+string(kind), "Karpenter will pass it on as a script", "make it a part of a MIME multipart document")}
	}
	return nil
}

func fitMIMEForKarpenter(data userData, r reader) []check.Finding {
	first := data.Whole().Start().Rule("wrong-form")
	switch {
	case !boot.IsMIMEToKarpenter(data.Text):
		return []check.Finding{first.Finding("the first header is not spelt as Karpenter expects", "it will not see that this is MIME", "start with exactly `MIME-Version: 1.0`")}
	case !data.MIME.Multipart:
		return []check.Finding{first.Finding("it is MIME, but not multipart", "Karpenter cannot merge it", "make it a part of a multipart document")}
	}
	var findings []check.Finding
	for _, part := range data.Parts {
		// nodeadm undoes base64 without being told.
		if r.Family == boot.AL2023 && part.Encoded && part.Kind != boot.NodeConfig && strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
			findings = append(findings, part.Start().Rule("transfer-encoding-dropped").Finding("the part has base64 transfer encoding",
				"Karpenter drops that header, so the node gets the base64 itself", "write the part as plain ASCII"))
		}
	}
	return findings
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
