package main

import (
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// This also shows that the engine's own validation takes scopes and a tag policy.
func TestTheGovernedConfigReallyChecksTheBenchmarkStack(t *testing.T) {
	t.Parallel()
	b := bench{Env: rig.New(t), t: t}
	state, config := b.export(mixed, len(mixed)), b.governedConfig()

	b.Analyze(state, rig.Pack(config)).MustBeClean()
	b.Analyze(state, rig.Pack(strings.Replace(config, `"prod*"`, `"qa"`, 1))).MustBeBlockedBy("org-tag-policy")
	b.Analyze(state, rig.Pack(strings.ReplaceAll(config, `"prod"`, `"qa"`))).MustBeBlockedBy("required-tags")
}
