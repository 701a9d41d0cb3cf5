package check

import (
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// excerptLength is enough to recognise a line, and cuts a certificate short.
const excerptLength = 120

// maxFindings, for one policy on one resource, covers a fault in each of its 50 tags.
const maxFindings = 60

// Pass is one run of one check, through which the check reports.
type Pass struct {
	// Level is the policy's configured enforcement level.
	Level      Level
	Deployment Deployment

	policy   *active
	resource *Resource
	result   *Result
	// byURN is set in a stack check, to apply `exclude` to whichever resource a report names.
	byURN        map[string]*Resource
	seenFindings map[Finding]bool
	// reported counts findings by URN and level, so that advisory ones cannot crowd out one that blocks.
	reported map[[2]string]int
}

// Report records a violation.
func (p *Pass) Report(finding Finding) {
	var wanted bool
	if finding.URN, wanted = p.subject(finding.URN); !wanted {
		return
	}
	finding.Policy, finding.Level = p.policy.name, Mandatory
	if finding.Likely || p.Level == Advisory {
		finding.Level = Advisory
	}
	tally := [2]string{finding.URN, string(finding.Level)}
	if p.reported[tally] >= maxFindings {
		return
	}
	finding.Path, finding.Fault = credential.Redact(finding.Path), credential.Redact(finding.Fault)
	finding.Effect, finding.Fix = credential.Redact(finding.Effect), credential.Redact(finding.Fix)
	finding.Excerpt = printable.Line(printable.Shorten(credential.Redact(finding.Excerpt), excerptLength))
	// Groups that share a template reach the same fault in it.
	if p.seenFindings[finding] {
		return
	}
	if p.seenFindings == nil {
		p.seenFindings, p.reported = map[Finding]bool{}, map[[2]string]int{}
	}
	if p.reported[tally]++; p.reported[tally] == maxFindings {
		finding.Fault += " (further findings of this policy on this resource are left out)"
	}
	p.seenFindings[finding] = true
	p.result.Findings = append(p.result.Findings, finding)
}

// Unchecked records that the value at path on a resource could not be judged, and why.
func (p *Pass) Unchecked(resource *Resource, path, reason string) {
	if urn, wanted := p.subject(resource.URN); wanted {
		p.result.Unchecked = append(p.result.Unchecked, Unchecked{
			Policy: p.policy.name, URN: urn, Path: credential.Redact(path), Reason: credential.Redact(reason),
		})
	}
}

func (p *Pass) subject(urn string) (string, bool) {
	if p.resource != nil {
		return p.resource.URN, true
	}
	resource, found := p.byURN[urn]
	return urn, !found || !p.policy.excludes(resource)
}
