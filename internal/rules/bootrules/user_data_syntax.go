package bootrules

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/cloudinit"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
	"github.com/plumbline-iac/plumbline/internal/boot/windows"
)

var userDataSyntax = check.Policy{
	Name:        "user-data-syntax",
	Description: "User data must parse, and every part of it must be something that its reader runs.",
	Details: "- **MIME**: white space or a comment before the first header, mixed line breaks at boundaries, a missing blank line, a wrong, unquoted or unclosed boundary, no `MIME-Version`, and " +
		"a type that nothing reads. Faults that cloud-init forgives are certain only where nodeadm reads the document.\n" +
		"- **Markers**: `#!` or `#cloud-config` that is misspelt, missing or not first. A script that does not start with `#!` runs on AL2 and fails on AL2023.\n" +
		"- **Scripts**: bash syntax, here-documents that never end, and mixed line endings.\n" +
		"- **cloud-config**: YAML as PyYAML reads it, repeated and misspelt keys, `runcmd` and `bootcmd` entries of the wrong form, files' " +
		"contents, encodings and owners, and parts that replace each other.\n" +
		"- **Bottlerocket**: TOML 1.0, TOML inside MIME, and the types (certain) and names (likely) of the settings under `kubernetes`, `ecs`, " +
		"`host-containers` and `bootstrap-containers`.\n" +
		"- **Windows**: unpaired or wrongly cased tags, and PowerShell syntax, which is always likely.\n" +
		"- **Ignition**: Butane that was never compiled, and JSON that does not parse.\n\n" +
		"User data in another format, such as an appliance's, is unchecked. So are a Jinja template and the user data of any other AWS type. " +
		"MIME is read to 8 levels and 500 parts, and YAML to 100,000 nodes with aliases expanded; more gives a likely finding.\n\n" +
		"Needs the whole stack: in a template that names no image, whatever depends on the AMI family.",
	RemediationSteps: "Mend the line that the finding names. `plumbline check FILE` runs the same checks on a file.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks: check.Checks{
		Resource: func(pass *check.Pass, resource *check.Resource) {
			eachDocument(checkSyntax)(pass, resource)
			noteUnreadUserData(pass, resource)
		},
		Stack: readerDependent(syntaxForReader).checkStack,
	},
}

func checkSyntax(pass *check.Pass, data userData) {
	reportAll(pass, readerDependent(syntaxForReader).early(data))
	for _, part := range data.Parts {
		switch {
		case part.Spoilt:
			pass.Unchecked(data.resource, data.Node.Path(), "a part holds a stringified Output or could not be decoded")
		case part.Jinja && !part.IsRendered() && (strings.Contains(part.Body, "{{") || strings.Contains(part.Body, "{%")):
			pass.Report(part.Start().Rule("jinja-not-rendered").Likely("the part is a Jinja template, but its type is "+data.Quote(part.ContentType),
				"cloud-init will not render it", "use Content-Type: text/jinja2"))
		case part.Jinja:
			pass.Unchecked(data.resource, data.Node.Path(), "a part is a Jinja template, which is rendered at boot")
		case (part.Number > 0 || part.ContentType != "") && checkPartType(pass, part):
		case part.Kind != boot.Unrecognised && strings.HasPrefix(part.Body, "#") && !strings.Contains(strings.TrimSpace(part.Body), "\n") && strings.Contains(part.Body, `\n`):
			pass.Report(part.Start().Rule("escaped-line-breaks").Finding(`it is one line, with the two characters \n in place of line breaks`, "none of it will run", "use real line breaks"))
		case part.Kind == boot.Script || part.Kind == boot.Boothook:
			checkScript(pass, part)
		case part.Kind == boot.CloudConfig:
			reportAll(pass, cloudinit.Check(part))
		case part.Kind == boot.WindowsTags || part.Kind == boot.PowerShell:
			reportAll(pass, windows.CheckSyntax(part))
		case part.Kind == boot.WindowsYAML:
			reportAll(pass, placeholder.YAMLFault(part, "it", "EC2Launch will run none of it"))
		case part.Kind == boot.Unrecognised && !checkIgnition(pass, part) && !checkMarker(pass, part):
			pass.Unchecked(data.resource, data.Node.Path(), "a part is in no format that Plumbline knows")
		}
	}
	reportAll(pass, cloudinit.CheckMerge(data.Document))
	if settings := data.settings; settings != nil {
		reportAll(pass, settings.Findings)
		if settings.Syntax != nil && len(placeholder.Find(data.Parts[0])) == 0 {
			pass.Report(*settings.Syntax)
		}
	}
}

// checkPartType reports a MIME part whose type keeps it from its reader.
func checkPartType(pass *check.Pass, part *boot.Part) (reported bool) {
	_, known := boot.ContentTypes[part.ContentType]
	switch {
	case part.Kind == boot.NodeConfig || part.Kind == boot.Blank:
		return false
	case boot.LooksLikeNodeConfig(part.Body):
		finding := part.Start().Rule("part-type").Finding("the part holds a NodeConfig, but its type is "+part.Document.Quote(part.ContentType), "nodeadm will not read it", "use Content-Type: "+boot.NodeConfigType)
		finding.Likely = !part.IsYAMLMap()
		pass.Report(finding)
	case boot.LooksLikeTOML(part.Body):
		finding := part.Start().Rule("toml-in-mime").Finding("Bottlerocket's settings are inside MIME", "Bottlerocket reads only TOML, and will not finish booting", "pass the TOML by itself")
		finding.Likely = tomltext.Parse(part.Body).Err != nil
		pass.Report(finding)
	// A part handler brings types of its own.
	case known || part.Kind != boot.Unrecognised || part.ContentType == "" || part.Document.Has(boot.Directive):
		return false
	default:
		finding := part.Start().Rule("part-type").Likely("the part's type is "+part.Document.Quote(part.ContentType), "cloud-init will skip it", "use text/x-shellscript or text/cloud-config")
		if closest, slip := suggest.Closest(part.ContentType, slices.Sorted(maps.Keys(boot.ContentTypes))); slip {
			finding.Fix, finding.Likely = "did you mean "+closest+"?", false
		}
		pass.Report(finding)
	}
	return true
}

func syntaxForReader(data userData, r reader) []check.Finding {
	var findings []check.Finding
	if data.MIME != nil && r.Merger != boot.Lightsail {
		findings = framingFindings(data, r)
	}
	for _, part := range data.Parts {
		if finding, faulty := shebangFinding(part, r.Family); faulty && r.Merger != boot.Lightsail {
			findings = append(findings, finding)
		}
	}
	return findings
}

func framingFindings(data userData, r reader) []check.Finding {
	var findings []check.Finding
	for _, flaw := range data.MIME.Flaws {
		finding := data.Whole().At(flaw.Line, 0).Rule("mime-framing").Finding(flaw.Fault, "", flaw.Fix)
		switch {
		case flaw.Hurts == boot.Everyone:
			finding.Effect = "no part will run"
		case flaw.Hurts == boot.OnePart:
			finding.Effect, finding.Likely = "that part will not run", true
		case flaw.Hurts == boot.Checker:
			finding.Effect, finding.Likely = "Plumbline does not check the rest", true
		case r.Merger == boot.Karpenter:
			finding.Effect = "Karpenter cannot merge it, and will launch no node"
		// With one part, nodeadm falls back on reading the whole as YAML.
		case !data.MIME.Multipart && !r.Merged():
			continue
		case data.Has(boot.NodeConfig) || r.Merger == boot.EKS && r.Family == boot.AL2023:
			finding.Effect = "nodeadm will reject the whole document, and the node will not join"
		case r.Merged():
			finding.Effect, finding.Likely = "cloud-init forgives that, but "+string(r.Merger)+" may not merge it", true
		default:
			continue // cloud-init forgives it
		}
		findings = append(findings, finding)
	}
	// A service that merges writes the headers anew.
	if !data.MIME.HasVersion && needsCloudInit(data.Document) && !r.Merged() {
		finding := data.Whole().At(1, 0).Rule("mime-version").Finding("there is no MIME-Version header in the first 4096 bytes", "cloud-init will run no part", "add `MIME-Version: 1.0` as the first line")
		finding.Likely = !r.Alone()
		findings = append(findings, finding)
	}
	return findings
}

// shebangFinding is for a script that cloud-init recognises, but writes out with something other than #! at its start.
func shebangFinding(part *boot.Part, family boot.Family) (check.Finding, bool) {
	isScript := part.Kind == boot.Script || part.Kind == boot.Boothook && family == boot.AL2023
	if !isScript || part.Spoilt || part.Jinja || family == boot.AL2 || strings.HasPrefix(part.Program(), "#!") ||
		boot.LooksLikeNodeConfig(part.Body) || boot.LooksLikeTOML(part.Body) {
		return check.Finding{}, false
	}
	fault := "the script has no #! line"
	if strings.HasPrefix(strings.TrimSpace(part.Body), "#!") {
		fault = "white space stands before the script's #! line"
	}
	finding := part.Start().Rule("shebang").Finding(fault, "on AL2023 it fails with an exec format error", "make #!/bin/bash its very first bytes")
	if family != boot.AL2023 {
		finding.Effect, finding.Likely = "that runs on AL2, but fails with an exec format error on AL2023 and most other systems", true
	}
	return finding, true
}
