package policies

import "github.com/plumbline-iac/plumbline/check"

// Pack is a named list of policies. Its fields are Name, Version, Description and Policies.
type Pack = check.Pack

// Policy is a rule. Its fields are:
//
//	Name              permanent: it goes into configuration and exceptions
//	Description       one sentence
//	Details           Markdown, for `explain`
//	RemediationSteps  how to mend a violation
//	Severity, Level   Level is Advisory when empty
//	Settings          the keys that its configuration may hold, beside `exclude`
//	Checks            its functions, if it reads no configuration
//	Configure         func(Config) (Checks, error); runs once at start-up, and its result replaces Checks
type Policy = check.Policy

// Checks are a policy's functions. Any may be nil, and all may be called concurrently.
//
//	Resource   func(*Pass, *Resource): judges one resource's inputs, before it is deployed
//	Stack      func(*Pass, *Stack): blocks a preview; in an update it runs after the last step
//	Remediate  func(*Pass, *Resource) (property.Map, bool): new inputs, and whether they differ; runs at level Remediate
type Checks = check.Checks

// Setting is one key of a policy's configuration: its Name, Description and JSON Schema.
type Setting = check.Setting

// Config is a policy's configuration. Its method Decode(target any) error fills a struct by its json tags.
type Config = check.Config

// Pass is one run of one check. It has the policy's Level, the Deployment, and two methods:
//
//	Report(Finding)                          a violation
//	Unchecked(r *Resource, path, reason)     a value that could not be judged, such as an unknown one
type Pass = check.Pass

// Deployment holds the Organization and the stack's Tags. It is empty for saved state.
type Deployment = check.Deployment

// Resource has a URN, Type, Name, Inputs, Provider and IgnoreChanges. For stack checks it also has PropertyDependencies
// and the method Outputs. Checks must not change it.
type Resource = check.Resource

// Stack holds the Resources of a stack.
type Stack = check.Stack

// Finding is a violation: the Path of a property, the Fault, its Effect and the Fix. A stack check also sets URN. With
// Likely set it stays advisory whatever the policy's level. Part, Line, Column and Excerpt place a fault in a text. It
// must hold no secret.
type Finding = check.Finding

// Level is a Pulumi enforcement level.
type Level = check.Level

// The enforcement levels.
const (
	Advisory  = check.Advisory
	Mandatory = check.Mandatory
	Remediate = check.Remediate
	Disabled  = check.Disabled
)

// Severity says how much a violation matters. It never decides whether a finding blocks.
type Severity = check.Severity

// The severities.
const (
	Low      = check.Low
	Medium   = check.Medium
	High     = check.High
	Critical = check.Critical
)
