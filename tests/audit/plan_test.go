package audit_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

type forecast struct {
	Changes []struct {
		Name   string
		Groups []struct{ Name, Outcome string }
	}
}

func plan(t *testing.T, env *rig.Env, config, export string) (changed, rolled []string, status int) {
	t.Helper()
	out := env.Plumbline(env.Home, "plan", "--format", "json", "--fail-on-disruption", "--config", env.WriteFile("policy.json", config), export)
	var result forecast
	if err := json.Unmarshal([]byte(out.Stdout), &result); err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	for _, change := range result.Changes {
		changed = append(changed, "update "+change.Name)
		for _, group := range change.Groups {
			if group.Outcome != "stays" {
				rolled = append(rolled, group.Name)
			}
		}
	}
	return slices.Sorted(slices.Values(changed)), slices.Sorted(slices.Values(rolled)), out.Code
}

// templateVersions returns the version that each group asks for.
func templateVersions(t *testing.T, state rig.State) map[string]string {
	versions := map[string]string{}
	for _, group := range slices.Concat(state.OfType("aws:eks/nodeGroup:NodeGroup"), state.OfType("aws:autoscaling/group:Group")) {
		versions[group.URN.Name()] = rig.Decode[map[string]string](t, group.Inputs["launchTemplate"])["version"]
	}
	return versions
}

func TestPlanForecastsTheUpdate(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := newStack(env)
	stack.Up().MustSucceed()
	for _, step := range []struct {
		settings string
		rolled   []string
		status   int
	}{
		{`"tags": {"Stack": "${stack}"}`, nil, 0},
		{`"tags": {"Stack": "${stack}"}, "tagSpecifications": true`, []string{"follows", "refreshes"}, 1},
		{`"tags": {"Stack": "${stack}"}, "tagSpecifications": true`, nil, 0},
	} {
		config := `{"all": "disabled", "auto-tag": {"enforcementLevel": "remediate", ` + step.settings + `}}`
		changed, rolled, status := plan(t, env, config, stack.ExportFile("--show-secrets"))
		if !slices.Equal(rolled, step.rolled) || status != step.status {
			t.Errorf("%s: got the rolls %q and status %d, want %q and %d", step.settings, rolled, status, step.rolled, step.status)
		}
		before := templateVersions(t, stack.Export())
		updated := stack.Up(rig.Pack(config)).MustSucceed().Changes()
		moved := templateVersions(t, stack.Export())
		maps.DeleteFunc(moved, func(name, version string) bool { return before[name] == version })
		if got := slices.Sorted(maps.Keys(moved)); !slices.Equal(got, rolled) {
			t.Errorf("%s: %q moved to a new version, and the forecast was %q", step.settings, got, rolled)
		}
		for _, name := range rolled {
			changed = append(changed, "update "+name)
		}
		if changed = slices.Compact(slices.Sorted(slices.Values(changed))); !slices.Equal(updated, changed) {
			t.Errorf("%s: the update did %q, and the forecast was %q", step.settings, updated, changed)
		}
	}
}
