// Package gopack_test runs the root of the repository as a `runtime: go` policy pack.
package gopack_test

import (
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestRootFolderIsAPack(t *testing.T) {
	pack := rig.PolicyPack{Path: rig.Path()}
	state := rig.CheckMainJob(t, pack).ExportFile()

	env := rig.New(t)
	env.Analyze(state, pack).MustBeClean()
	pack.Config = `{"required-tags": {"keys": ["CostCenter"]}}`
	env.Analyze(state, pack).MustBeBlockedBy("required-tags")
}
