package policies

import "github.com/plumbline-iac/plumbline/check"

// These are the types of package check, which documents their fields and methods.
type (
	// Pack is [check.Pack], a named list of policies.
	Pack = check.Pack
	// Policy is [check.Policy]: a rule, its documentation and its checks.
	Policy = check.Policy
	// Checks is [check.Checks], a policy's functions.
	Checks = check.Checks
	// Setting is [check.Setting], one key of a policy's configuration.
	Setting = check.Setting
	// Config is [check.Config], a policy's configuration.
	Config = check.Config
	// Pass is [check.Pass], one run of one check.
	Pass = check.Pass
	// Deployment is [check.Deployment], the stack that is being deployed.
	Deployment = check.Deployment
	// Resource is [check.Resource], a resource as a check sees it.
	Resource = check.Resource
	// Stack is [check.Stack], every resource of a stack.
	Stack = check.Stack
	// Finding is [check.Finding], one violation.
	Finding = check.Finding
	// Level is [check.Level], a Pulumi enforcement level.
	Level = check.Level
	// Severity is [check.Severity]. It never decides whether a finding blocks.
	Severity = check.Severity
)

// The enforcement levels.
const (
	Advisory  = check.Advisory
	Mandatory = check.Mandatory
	Remediate = check.Remediate
	Disabled  = check.Disabled
)

// The severities.
const (
	Low      = check.Low
	Medium   = check.Medium
	High     = check.High
	Critical = check.Critical
)
