package audit

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
)

// Survey returns what the run saw, to write a baseline from.
func (r *Report) Survey() packconfig.Survey {
	survey := packconfig.Survey{Policies: r.baselined}
	for _, stack := range r.Stacks {
		for _, finding := range stack.Findings {
			survey.Findings = append(survey.Findings, finding.Finding)
		}
		survey.Unchecked = append(survey.Unchecked, stack.Unchecked...)
		if stack.Incomplete == "" {
			survey.Whole = append(survey.Whole, stack.Name)
		}
	}
	return survey
}

func (r *Report) findStale(config *packconfig.File) {
	hasBaseline := func(policy string) bool { return config.Policies[policy].Settings[harness.BaselineKey] != nil }
	if r.Stale = nil; slices.ContainsFunc(r.baselined, hasBaseline) {
		// Its only error is a malformed baseline, which no runner accepts.
		r.Stale, _ = config.Stale(r.Survey())
	}
}

// Recorded makes the report what it would be under a config that the run's survey was just written to.
func (r *Report) Recorded(config *packconfig.File) {
	r.findStale(config)
	for _, stack := range r.Stacks {
		for i := range stack.Findings {
			if finding := &stack.Findings[i]; finding.Rule != harness.PanicRule && slices.Contains(r.baselined, finding.Policy) {
				finding.Fault, _, _ = strings.Cut(finding.Fault, " (not in the baseline: ")
				finding.Baselined, finding.Level = true, check.Advisory
			}
		}
	}
}
