package audit_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// gate returns the exit status of `audit --base`, and the resources with new and with fixed findings.
func gate(t *testing.T, env *rig.Env, base, preview string) (status int, added, fixed []string) {
	t.Helper()
	out := env.Plumbline(env.Home, "audit", "--format", "json", "--config", env.WriteFile("policy.json", requireOwner), "--base", base, preview)
	var report struct{ Findings, Fixed []struct{ Name string } }
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	for _, finding := range report.Findings {
		added = append(added, finding.Name)
	}
	for _, finding := range report.Fixed {
		fixed = append(fixed, finding.Name)
	}
	return out.Code, added, fixed
}

func TestTheGateOnRealPreviews(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := newStack(env)
	stack.Up().MustSucceed()
	// The base has a fault in a secret, which no preview shows.
	base := stack.ExportFile("--show-secrets")
	for _, test := range []struct {
		// setting is switched on for this preview and those after it.
		setting string
		flags   []string
		status  int
		added   []string
	}{
		{"unchanged", []string{"--show-sames"}, 0, nil},
		{"unchanged", nil, 0, nil},
		{"renamed", []string{"--show-sames"}, 0, nil},
		{"renamed", []string{"--refresh"}, 0, nil},
		{"newFault", []string{"--show-sames"}, 1, []string{"newcomer"}},
		{"newFault", nil, 1, []string{"newcomer"}},
	} {
		stack.SetConfig(test.setting, "true")
		preview := env.WriteFile("preview.json", stack.Pulumi(append([]string{"preview", "--json"}, test.flags...)...).Stdout)
		if status, added, fixed := gate(t, env, base, preview); status != test.status || !slices.Equal(added, test.added) || len(fixed) > 0 {
			t.Errorf("%s %q: got status %d, new %q and fixed %q", test.setting, test.flags, status, added, fixed)
		}
	}
	stack.SetConfig("fails", "true")
	failed := env.WriteFile("preview.json", stack.Pulumi("preview", "--json", "--show-sames").Stdout)
	if status, _, fixed := gate(t, env, base, failed); status != 2 || len(fixed) > 0 {
		t.Errorf("a failed preview: got status %d and fixed %q", status, fixed)
	}
}

func TestAPreviewWithoutThePackGetsTheVerdictsOfOneWithIt(t *testing.T) {
	t.Parallel()
	const config = `{"required-tags": {"keys": ["Owner", "Team"]}, "auto-tag": {"tags": {"Team": "${project}"}, "exclude": ["*::with-defaults"]}}`
	env := rig.New(t)
	stack := newStack(env)
	want := fromEngine(t, stack.Preview(rig.Pack(config)))
	// Saved, a preview has no secrets.
	want.findings = slices.DeleteFunc(want.findings, func(line string) bool { return strings.HasPrefix(line, "secret user-data-") })
	if !want.has("with-defaults", "required-tags") || want.has("nodes", "required-tags") {
		t.Fatalf("only the excluded resource should lack the key:\n%s", strings.Join(want.findings, "\n"))
	}
	audit(t, env, config, env.WriteFile("preview.json", stack.Pulumi("preview", "--json").Stdout)).mustEqual(t, want)
}
