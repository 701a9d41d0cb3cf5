package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

const thing = "acme:index:Thing"

// acme is an organisation's pack with none of Plumbline's policies. A resource's `fault` input is its finding.
var acme = check.Pack{Name: "acme", Version: "1.2.3", Policies: []check.Policy{
	{Name: "no-faults", Description: "Has no fault.", Level: check.Mandatory, Checks: check.Checks{
		Resource: func(pass *check.Pass, r *check.Resource) {
			inputs := prop.Root(r.Inputs)
			if fault := inputs.Get("fault"); fault.Unknown() {
				pass.Unchecked(r, fault.Path(), fault.WhyUnknown())
			} else if fault.Set() {
				pass.Report(check.Finding{
					Path: "script", Line: 7, Column: 3, Excerpt: "  " + fault.Str(), Fault: fault.Str(), Likely: inputs.Get("likely").Set(),
					Rule: inputs.Get("rule").Str(),
				})
			}
		},
	}},
	{Name: "small-stack", Level: check.Disabled, Checks: check.Checks{
		Stack: func(pass *check.Pass, s *check.Stack) {
			pass.Report(check.Finding{Fault: fmt.Sprintf("%d resources", len(s.Resources))})
		},
	}},
}}

var faulty = export(
	resource(thing, "bad", `{"fault": "broken"}`),
	resource(thing, "doubtful", `{"fault": "odd", "likely": true}`),
	resource(thing, "hidden", `{"fault": `+encrypted+`}`),
	resource(thing, "fine", `{}`),
	resource(thing, "only-read", `{"fault": "not ours"}`, `"external": true`),
)

type auditJSON struct {
	Findings []struct{ URN string }
}

func TestAFleetsReportStaysShort(t *testing.T) {
	var stacks strings.Builder
	for i := range 1000 {
		stacks.WriteString(strings.ReplaceAll(faulty, ":prod:", fmt.Sprintf(":prod%d:", i)))
	}
	// The one fault of its kind comes last.
	stacks.WriteString(export(resource(thing, "needle", `{"fault": "broken", "rule": "rare"}`)))
	for _, format := range []string{"text", "markdown"} {
		got := run(acme, stacks.String(), "audit", "--format", format, "-").
			expect(t, 1, "Total, with 991 more", "Most common faults", urnOf(thing, "needle"), "And 961 more of ", "And 990 more of ")
		if lines := strings.Count(got.stdout, "\n"); lines > 350 {
			t.Errorf("%s has %d lines", format, lines)
		}
	}
	if got := run(acme, stacks.String(), "audit", "--verbose", "-").stdout; strings.Count(got, "mandatory  no-faults") != 1001 {
		t.Error("--verbose leaves findings out")
	}
	got := run(acme, stacks.String(), "audit", "--verbose", "--format", "markdown", "-").expect(t, 1, "| Total | 5001 | 1001 |", "more stacks", "no room for")
	if got.lacks(t, "**advisory"); len(got.stdout) > 65_536 {
		t.Errorf("the comment has %d bytes", len(got.stdout))
	}
}

func TestManyResourcesKeepTheirOrder(t *testing.T) {
	resources := make([]string, 1000)
	for i := range resources {
		resources[i] = resource(thing, fmt.Sprint(i), `{"fault": "broken"}`)
	}
	findings := decode[auditJSON](t, run(acme, export(resources...), "audit", "--format", "json", "-")).Findings
	for i := range resources {
		if len(findings) != len(resources) || findings[i].URN != urnOf(thing, fmt.Sprint(i)) {
			t.Fatalf("got %d findings, and number %d is out of place", len(findings), i)
		}
	}
}
