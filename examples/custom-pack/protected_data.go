package main

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/policies"
)

// protectedData reads the tags that reach AWS, a resource option and the stack's name.
var protectedData = check.Policy{
	Name:        "protected-data",
	Description: "In production, what is tagged Data=customer must be protected from deletion.",
	Severity:    check.High,
	Level:       check.Mandatory,
	Checks: check.Checks{Resource: func(pass *check.Pass, resource *check.Resource) {
		if pass.Deployment.Stack != "prod" || resource.Protect {
			return
		}
		tags, taggable := policies.TagsOf(pass, resource)
		if !taggable || !pass.Known(resource, tags.Get("Data")) {
			return
		}
		if class, _ := tags.Get("Data").Text(); class == "customer" {
			pass.Report(check.Finding{Rule: "unprotected", Fault: "it holds customers' data and can be deleted", Fix: "set the protect option"})
		}
	}},
}
