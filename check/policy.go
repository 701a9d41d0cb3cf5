// Package check is what a policy is written with: the [Policy] itself, the [Resource] that it judges, and the [Pass]
// through which it reports a [Finding].
//
// Package policies serves a pack and reads tags and user data for a check. Package checktest runs a policy in a test.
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

// Kind is what Pulumi lists a policy as. It does not limit which of its checks run.
type Kind string

// The kinds.
const (
	ResourcePolicy Kind = "resource"
	StackPolicy    Kind = "stack"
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
	// Settings are the keys that the policy's configuration may hold, beside `exclude` and `baseline`. [SettingsFor]
	// derives them from a struct.
	Settings []Setting
	// Checks are those of a policy that reads no configuration.
	Checks Checks
	// Configure builds the checks from configuration, once, before any runs. Its result replaces Checks.
	Configure func(Config) (Checks, error)
	// Kind, when empty, is StackPolicy if Checks has a stack check and no resource check, and else ResourcePolicy. State
	// it when Configure builds the checks.
	Kind Kind
	// ChecksUserData makes the `check` command run the policy on a file, as the user data of a launch template. A name
	// that starts with "user-data-" does the same.
	ChecksUserData bool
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
