// Package check defines policies, the resources that they judge and their findings, and runs them. It knows nothing of
// its drivers: the analyzer server, the CLI and the builders.
package check

import "github.com/pulumi/pulumi/sdk/v3/go/property"

// Level is a Pulumi enforcement level.
type Level string

// The enforcement levels.
const (
	Advisory  Level = "advisory"
	Mandatory Level = "mandatory"
	Remediate Level = "remediate"
	Disabled  Level = "disabled"
)

// Severity says how much a violation matters. Pulumi Cloud sorts by it; it never decides whether a finding blocks.
type Severity string

// The severities.
const (
	Low      Severity = "low"
	Medium   Severity = "medium"
	High     Severity = "high"
	Critical Severity = "critical"
)

// Pack is a named list of policies.
type Pack struct {
	Name, Version, Description string
	Policies                   []Policy
}

// Policy is a rule, its documentation and its checks.
type Policy struct {
	// Name is permanent: it goes into configuration and exceptions.
	Name string
	// Description is one sentence.
	Description string
	// Details is Markdown for the policy's page.
	Details string
	// RemediationSteps says how to mend a violation.
	RemediationSteps string
	Severity         Severity
	// Level is the default enforcement level; Advisory when empty.
	Level Level
	// Settings are the keys that the policy's configuration may hold, beside `exclude`.
	Settings []Setting
	// Checks are those of a policy that reads no configuration.
	Checks Checks
	// Configure builds the checks from configuration, once, before any runs. Its result replaces Checks.
	Configure func(Config) (Checks, error)
}

// Setting is one key of a policy's configuration.
type Setting struct {
	Name, Description string
	// Schema is the JSON Schema of the value, such as `{"type":"string"}`.
	Schema string
}

// Checks are a policy's functions. Any may be nil, and all may be called concurrently.
type Checks struct {
	// Resource judges one resource's inputs, before it is deployed.
	Resource func(*Pass, *Resource)
	// Stack judges resources together. It blocks a preview; in an update it runs after the last step.
	Stack func(*Pass, *Stack)
	// Remediate returns new inputs, and whether they differ. It runs at level Remediate only, and reports nothing:
	// Resource runs on its result.
	Remediate func(*Pass, *Resource) (property.Map, bool)
}

var excludeSetting = Setting{
	Name:        "exclude",
	Description: "Resources to leave alone: type patterns (`aws:s3/*`) and URN patterns (`urn:pulumi:dev::*`). `*` stands for any text.",
	Schema:      `{"type":"array","items":{"type":"string"}}`,
}

// SettingsOf returns every key that the policy's configuration may hold.
func SettingsOf(policy Policy) []Setting {
	return append([]Setting{excludeSetting}, policy.Settings...)
}

// DefaultLevel returns the level that applies when configuration names none.
func DefaultLevel(policy Policy) Level {
	if policy.Level == "" {
		return Advisory
	}
	return policy.Level
}

// Names returns the policies' names.
func Names(policies []Policy) []string {
	names := make([]string, len(policies))
	for i, policy := range policies {
		names[i] = policy.Name
	}
	return names
}
