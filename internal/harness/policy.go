// Package harness configures policies and runs them, for the drivers: the analyzer, the CLI and the builders.
package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
)

// The settings that every policy takes.
const (
	excludeKey  = "exclude"
	BaselineKey = "baseline"
)

type commonSettings struct {
	Exclude  []string `json:"exclude"`
	Baseline Baseline `json:"baseline"`
}

var common = check.SettingsFor[commonSettings](map[string]string{
	excludeKey:  "Resources to leave alone: type patterns (`aws:s3/*`, `aws:ec2:Vpc`) and URN patterns (`urn:pulumi:dev::*`). `*` stands for any text.",
	BaselineKey: "For a URN, the old faults that stay advisory. `audit --write-baseline` fills it.",
})

// SettingsOf returns every key that the policy's configuration may hold.
func SettingsOf(policy check.Policy) []check.Setting {
	shared := slices.DeleteFunc(slices.Clone(common), func(setting check.Setting) bool { return declares(policy, setting.Name) })
	return slices.Concat(policy.Settings, shared)
}

// declares reports whether a setting is the policy's own. One that has its own `baseline` keeps it, and takes no other.
func declares(policy check.Policy, name string) bool {
	return slices.ContainsFunc(policy.Settings, func(setting check.Setting) bool { return setting.Name == name })
}

// DefaultLevel returns the level that applies when configuration names none.
func DefaultLevel(policy check.Policy) check.Level { return cmp.Or(policy.Level, check.Advisory) }

// Levels returns the enforcement levels' names.
func Levels() []string {
	return []string{string(check.Advisory), string(check.Mandatory), string(check.Remediate), string(check.Disabled)}
}

// KindOf returns what Pulumi lists the policy as.
func KindOf(policy check.Policy) check.Kind {
	if policy.Kind == "" && policy.Checks.Stack != nil && policy.Checks.Resource == nil {
		return check.StackPolicy
	}
	return cmp.Or(policy.Kind, check.ResourcePolicy)
}

// ChecksUserData reports whether the `check` command runs the policy.
func ChecksUserData(policy check.Policy) bool {
	return policy.ChecksUserData || strings.HasPrefix(policy.Name, "user-data-")
}

// Names returns the policies' names.
func Names(policies []check.Policy) []string {
	names := make([]string, len(policies))
	for i, policy := range policies {
		names[i] = policy.Name
	}
	return names
}

// Validate reports mistakes in the policies' own definitions.
func Validate(policies []check.Policy) error {
	seen := map[string]bool{}
	for _, policy := range policies {
		switch kind := KindOf(policy); {
		case policy.Name == "" || policy.Name == allPolicies:
			return fmt.Errorf("a policy cannot be named %q", policy.Name)
		case seen[policy.Name]:
			return fmt.Errorf("two policies are named %q", policy.Name)
		case !slices.Contains(Levels(), string(DefaultLevel(policy))):
			return fmt.Errorf("%s: %q is not an enforcement level", policy.Name, policy.Level)
		case kind != check.ResourcePolicy && kind != check.StackPolicy:
			return fmt.Errorf("%s: %q is not a kind of policy", policy.Name, kind)
		}
		seen[policy.Name] = true
		for _, setting := range policy.Settings {
			if _, err := SchemaOf(setting); err != nil {
				return fmt.Errorf("%s: %w", policy.Name, err)
			}
		}
	}
	return nil
}

// Schema is a JSON Schema, keyword by keyword.
type Schema map[string]json.RawMessage

// SchemaOf returns a setting's schema, with its description.
func SchemaOf(setting check.Setting) (Schema, error) {
	var schema Schema
	if err := json.Unmarshal([]byte(setting.Schema), &schema); err != nil || schema == nil {
		return nil, fmt.Errorf("the schema of setting %q is not a JSON object", setting.Name)
	}
	var err error
	schema["description"], err = json.Marshal(setting.Description)
	return schema, err
}

// SetOutputs gives a resource its outputs. They are decoded on first use, since checks read those of few types.
var SetOutputs = (*check.Resource).SetOutputs
