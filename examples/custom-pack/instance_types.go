package main

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
)

type reserved struct {
	Allowed []string `json:"allowed"`
}

// instanceTypes has settings, and reads an input that may be absent, unknown or secret.
var instanceTypes = check.Policy{
	Name:             "instance-types",
	Description:      "Instances must be of a type that the organisation has reserved.",
	RemediationSteps: "Use one of the allowed types.",
	Severity:         check.Low,
	Level:            check.Mandatory,
	Kind:             check.ResourcePolicy,
	Settings:         check.SettingsFor[reserved](map[string]string{"allowed": "The instance types that may be used."}),
	Configure: func(config check.Config) (check.Checks, error) {
		settings := reserved{Allowed: []string{"m7i.large"}}
		err := config.Decode(&settings)
		return check.Checks{Resource: settings.check}, err
	},
}

func (r reserved) check(pass *check.Pass, resource *check.Resource) {
	chosen := resource.Input("instanceType")
	if resource.Type != "aws:ec2/instance:Instance" || !pass.Known(resource, chosen) {
		return
	}
	if name, set := chosen.Text(); set && !slices.Contains(r.Allowed, name) {
		pass.Report(check.Finding{
			Rule: "not-reserved", Path: chosen.Path(),
			Fault: chosen.String() + " is not reserved", Fix: "use " + strings.Join(r.Allowed, " or "),
		})
	}
}
