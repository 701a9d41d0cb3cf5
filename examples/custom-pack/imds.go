package main

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/policies"
)

// groupsNeedIMDSv2 is a stack check that follows each group to its templates.
var groupsNeedIMDSv2 = check.Policy{
	Name:        "groups-need-imdsv2",
	Description: "A template that something launches from must require tokens for instance metadata.",
	Severity:    check.High,
	Checks: check.Checks{Stack: func(pass *check.Pass, stack *check.Stack) {
		for _, group := range stack.Resources {
			for _, template := range policies.TemplatesOf(pass, stack, group) {
				tokens := template.Data.Get("metadataOptions", "httpTokens")
				if mode, _ := tokens.Text(); pass.Known(template.Resource, tokens) && mode != "required" {
					pass.Report(check.Finding{
						Rule: "tokens-optional", URN: template.Resource.URN, Path: tokens.Path(),
						Fault: "tokens are not required", Fix: `set it to "required"`,
					})
				}
			}
		}
	}},
}
