package analyzer

import (
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

var wireLevels = map[check.Level]pulumirpc.EnforcementLevel{
	check.Advisory:  pulumirpc.EnforcementLevel_ADVISORY,
	check.Mandatory: pulumirpc.EnforcementLevel_MANDATORY,
	check.Remediate: pulumirpc.EnforcementLevel_REMEDIATE,
	check.Disabled:  pulumirpc.EnforcementLevel_DISABLED,
}

var wireSeverities = map[check.Severity]pulumirpc.PolicySeverity{
	check.Low:      pulumirpc.PolicySeverity_POLICY_SEVERITY_LOW,
	check.Medium:   pulumirpc.PolicySeverity_POLICY_SEVERITY_MEDIUM,
	check.High:     pulumirpc.PolicySeverity_POLICY_SEVERITY_HIGH,
	check.Critical: pulumirpc.PolicySeverity_POLICY_SEVERITY_CRITICAL,
}

func levelOf(wire pulumirpc.EnforcementLevel) check.Level {
	for level, candidate := range wireLevels {
		if candidate == wire {
			return level
		}
	}
	return ""
}

func describe(pack check.Pack) (*pulumirpc.AnalyzerInfo, error) {
	info := &pulumirpc.AnalyzerInfo{Name: pack.Name, Version: pack.Version, Description: pack.Description, SupportsConfig: true}
	for _, policy := range pack.Policies {
		properties := map[string]*structpb.Value{}
		for _, setting := range harness.SettingsOf(policy) {
			schema := new(structpb.Struct)
			if err := schema.UnmarshalJSON([]byte(setting.Schema)); err != nil {
				return nil, fmt.Errorf("%s: the schema of setting %q: %w", policy.Name, setting.Name, err)
			}
			if schema.Fields == nil {
				schema.Fields = map[string]*structpb.Value{}
			}
			schema.Fields["description"] = structpb.NewStringValue(setting.Description)
			properties[setting.Name] = structpb.NewStructValue(schema)
		}
		// The protocol gives a policy one type; one with both kinds of check still reports from both.
		kind := pulumirpc.PolicyType_POLICY_TYPE_RESOURCE
		if harness.KindOf(policy) == check.StackPolicy {
			kind = pulumirpc.PolicyType_POLICY_TYPE_STACK
		}
		info.Policies = append(info.Policies, &pulumirpc.PolicyInfo{
			Name:             policy.Name,
			Description:      policy.Description,
			EnforcementLevel: wireLevels[harness.DefaultLevel(policy)],
			ConfigSchema:     &pulumirpc.PolicyConfigSchema{Properties: &structpb.Struct{Fields: properties}},
			PolicyType:       kind,
			Severity:         wireSeverities[policy.Severity],
			RemediationSteps: policy.RemediationSteps,
		})
	}
	return info, nil
}
