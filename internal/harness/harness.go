// Package harness configures policies and runs them, for the drivers.
package harness

import "github.com/plumbline-iac/plumbline/check"

type (
	Runner       = check.Runner
	Remediation  = check.Remediation
	PolicyConfig = check.PolicyConfig
)

var (
	NewRunner    = check.NewRunner
	Validate     = check.Validate
	ConfigOf     = check.ConfigOf
	NewConfig    = check.NewConfig
	Excluded     = check.Excluded
	SettingsOf   = check.SettingsOf
	DefaultLevel = check.DefaultLevel
	Names        = check.Names
	SetOutputs   = check.SetOutputs
	Deployed     = check.Deployed
)
