package bootrules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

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

// checkNodeClassImages reports an image that is chosen by a name of another family than the class's. Karpenter writes
// the bootstrap for the class's family, and does not compare them.
func checkNodeClassImages(pass *check.Pass, resource *check.Resource) {
	if compute.Of(resource.Type).Role != compute.NodeClass {
		return
	}
	spec := prop.Root(resource.Inputs).Get("spec")
	class := boot.NodeClassReader(spec)
	if class.Merger != boot.Karpenter || class.Family == boot.AnyFamily {
		return
	}
	for _, image := range slices.Concat(spec.Select("amiSelectorTerms[].name"), spec.Select("amiSelectorTerms[].ssmParameter")) {
		family := cmp.Or(boot.FamilyOfImageName(image.Str()), boot.FamilyOfImage("resolve:ssm:"+image.Str()))
		if family != boot.AnyFamily && family != class.Family && !image.Secret() {
			pass.Report(check.Finding{
				Path: image.Path(), Rule: "image-of-other-family", Fault: "it names an image of " + string(family) + ", but the class's family is " + string(class.Family),
				Effect: "Karpenter will write a bootstrap that the image cannot read", Fix: "make the two agree", Likely: true,
			})
		}
	}
}

const unregisteredTaint = "karpenter.sh/unregistered"

// checkCustomTaint reports a whole bootstrap of one's own that lacks the taint by which Karpenter holds pods off a new node.
func checkCustomTaint(pass *check.Pass, data userData) {
	bootstraps := data.nodeConfig != nil || len(data.linuxCalls) > 0 || len(data.windowsCalls) > 0 || data.settings != nil && data.settings.Kubernetes != nil
	if data.Role == compute.NodeClass && data.Reader.Alone() && bootstraps && !strings.Contains(data.resource.Type, "/v1beta1:") && !data.Mentions(unregisteredTaint) {
		pass.Report(likely(data.Fault("unregistered-taint", "the family is Custom, and nothing sets the taint "+unregisteredTaint,
			"pods may start before Karpenter has set the node up", "register the node with "+unregisteredTaint+":NoExecute")))
	}
}
