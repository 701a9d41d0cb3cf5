package bootrules

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/cloudinit"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

var userDataSyntax = check.Policy{
	Name:        "user-data-syntax",
	Description: "User data must parse, and every part of it must be something that its reader runs.",
	Details: "- **MIME**: white space before the first header, a missing blank line, a wrong, unquoted or unclosed boundary, no `MIME-Version`, and " +
		"a type that nothing reads. Faults that cloud-init forgives are certain only where nodeadm reads the document.\n" +
		"- **Markers**: `#!` or `#cloud-config` that is misspelt, missing or not first. A script that does not start with `#!` runs on AL2 and fails on AL2023.\n" +
		"- **Scripts**: bash syntax, here-documents that never end, and mixed line endings.\n" +
		"- **cloud-config**: YAML syntax, repeated and misspelt keys, and `runcmd`, `bootcmd` and `write_files` entries of the wrong form.\n" +
		"- **Bottlerocket**: TOML syntax, and TOML inside MIME.\n" +
		"- **Windows**: unpaired or wrongly cased tags.\n\n" +
		"User data in a format that is not listed, such as Ignition's or an appliance's, is unchecked, and so is the syntax of a Jinja template. " +
		"MIME is read to 8 levels and 500 parts, and YAML to 100,000 nodes with aliases expanded; more gives a likely finding.\n\n" +
		"Needs the whole stack: in a template that names no image, whatever depends on the AMI family.",
	RemediationSteps: "Mend the line that the finding names. `plumbline check FILE` runs the same checks on a file.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: eachDocument(checkSyntax), Stack: readerDependent(syntaxForReader).checkStack},
}

func checkSyntax(pass *check.Pass, data userData) {
	reportAll(pass, readerDependent(syntaxForReader).early(data))
	for _, part := range data.Parts {
		switch {
		case part.Spoilt:
			pass.Unchecked(data.resource, data.Node.Path(), "a part holds a stringified Output or could not be decoded")
		case part.Jinja:
			pass.Unchecked(data.resource, data.Node.Path(), "a part is a Jinja template, which is rendered at boot")
		case part.Number > 0 && checkPartType(pass, part):
		case strings.HasPrefix(part.Body, "#") && !strings.Contains(strings.TrimSpace(part.Body), "\n") && strings.Contains(part.Body, `\n`):
			pass.Report(part.Start().Finding(`it is one line, with the two characters \n in place of line breaks`, "none of it will run", "use real line breaks"))
		case part.Kind == boot.Script || part.Kind == boot.Boothook:
			checkScript(pass, part)
		case part.Kind == boot.CloudConfig:
			reportAll(pass, cloudinit.Check(part))
		case part.Kind == boot.WindowsTags:
			checkWindowsTags(pass, part)
		case part.Kind == boot.WindowsYAML:
			reportAll(pass, placeholder.YAMLFault(part, "it", "EC2Launch will run none of it"))
		case part.Kind == boot.Unrecognised && !checkMarker(pass, part):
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
	declared := part.Document.Quote(part.ContentType)
	_, known := boot.ContentTypes[part.ContentType]
	switch {
	case part.Kind == boot.NodeConfig || part.Kind == boot.Blank:
		return false
	case boot.LooksLikeNodeConfig(part.Body):
		pass.Report(part.Start().Finding("the part holds a NodeConfig, but its type is "+declared, "nodeadm will not read it", "use Content-Type: "+boot.NodeConfigType))
	case boot.LooksLikeTOML(part.Body):
		pass.Report(part.Start().Finding("Bottlerocket's settings are inside MIME", "Bottlerocket reads only TOML, and will not finish booting", "pass the TOML by itself"))
	// A part handler brings types of its own.
	case known || part.Kind != boot.Unrecognised || part.ContentType == "" || part.Document.Has(boot.Directive):
		return false
	default:
		finding := part.Start().Likely("the part's type is "+declared, "cloud-init will skip it", "use text/x-shellscript or text/cloud-config")
		if closest, slip := suggest.Closest(part.ContentType, slices.Sorted(maps.Keys(boot.ContentTypes))); slip {
			finding.Fix, finding.Likely = "did you mean "+closest+"?", false
		}
		pass.Report(finding)
	}
	return true
}

func syntaxForReader(data userData, r reader) []check.Finding {
	var findings []check.Finding
	if data.MIME != nil {
		findings = framingFindings(data, r)
	}
	for _, part := range data.Parts {
		if finding, faulty := shebangFinding(part, r.family); faulty {
			findings = append(findings, finding)
		}
	}
	return findings
}

func framingFindings(data userData, r reader) []check.Finding {
	var findings []check.Finding
	for _, flaw := range data.MIME.Flaws {
		finding := data.Whole().At(flaw.Line, 0).Finding(flaw.Fault, "", flaw.Fix)
		switch {
		case flaw.Hurts == boot.Everyone:
			finding.Effect = "no part will run"
		case flaw.Hurts == boot.OnePart:
			finding.Effect, finding.Likely = "that part will not run", true
		case flaw.Hurts == boot.Checker:
			finding.Effect, finding.Likely = "Plumbline does not check the rest", true
		case data.Has(boot.NodeConfig) || r.merged && r.family == boot.AL2023:
			finding.Effect = "nodeadm will reject the whole document, and the node will not join"
		case r.merged:
			finding.Effect, finding.Likely = "cloud-init forgives that, but EKS may not merge it", true
		default:
			continue // cloud-init forgives it
		}
		findings = append(findings, finding)
	}
	runsParts := slices.ContainsFunc(data.Parts, func(p *boot.Part) bool { return p.Kind != boot.NodeConfig && p.Kind != boot.Blank })
	// EKS writes the headers anew when it merges.
	if !data.MIME.HasVersion && runsParts && !r.merged {
		finding := data.Whole().At(1, 0).Finding("there is no MIME-Version header in the first 4096 bytes", "cloud-init will run no part", "add `MIME-Version: 1.0` as the first line")
		finding.Likely = !r.alone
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
	finding := part.Start().Finding(fault, "on AL2023 it fails with an exec format error", "make #!/bin/bash its very first bytes")
	if family != boot.AL2023 {
		finding.Effect, finding.Likely = "that runs on AL2, but fails with an exec format error on AL2023 and most other systems", true
	}
	return finding, true
}
