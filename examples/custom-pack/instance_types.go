package main

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/policies"
)

var instanceTypes = policies.Policy{
	Name:             "instance-types",
	Description:      "Instances must be of a type that the organisation has reserved.",
	RemediationSteps: "Use one of the allowed types.",
	Severity:         policies.Low,
	Level:            policies.Mandatory,
	Settings: []policies.Setting{
		{Name: "allowed", Description: "The instance types that may be used.", Schema: `{"type":"array","items":{"type":"string"}}`},
	},
	Configure: func(config policies.Config) (policies.Checks, error) {
		settings := struct {
			Allowed []string `json:"allowed"`
		}{Allowed: []string{"m7i.large"}}
		err := config.Decode(&settings)
		return policies.Checks{Resource: func(pass *policies.Pass, resource *policies.Resource) {
			if resource.Type != "aws:ec2/instance:Instance" {
				return
			}
			switch chosen := resource.Inputs.Get("instanceType"); {
			case chosen.IsComputed():
				pass.Unchecked(resource, "instanceType", "the value is not known yet")
			case chosen.IsString() && !slices.Contains(settings.Allowed, chosen.AsString()):
				pass.Report(policies.Finding{Path: "instanceType", Fault: "the type is not reserved", Fix: "use " + strings.Join(settings.Allowed, " or ")})
			}
		}}, err
	},
}
