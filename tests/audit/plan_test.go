package audit_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

var planSteps = flag.Int("plan-steps", 8, "how many random changes of config to forecast and deploy")

// forecast is what plan said, in the terms in which an update can be observed.
type forecast struct {
	updated, rolled []string
	// unsure is set where plan said that it cannot know.
	unsure bool
	status int
}

func plan(t *testing.T, env *rig.Env, args ...string) forecast {
	t.Helper()
	out := env.Plumbline(env.Home, append([]string{"plan", "--format", "json", "--fail-on-disruption"}, args...)...)
	var report struct {
		Changes []struct {
			Name   string
			Groups []struct{ Name, Outcome string }
		}
		Limits []string
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil {
		t.Fatalf("%v in:\n%s", err, out)
	}
	f := forecast{status: out.Code, unsure: len(report.Limits) > 0}
	for _, change := range report.Changes {
		f.updated = append(f.updated, "update "+change.Name)
		for _, group := range change.Groups {
			if group.Outcome != "stays" {
				f.updated, f.rolled = append(f.updated, "update "+group.Name), append(f.rolled, group.Name)
			}
		}
	}
	f.updated, f.rolled = slices.Compact(slices.Sorted(slices.Values(f.updated))), slices.Sorted(slices.Values(f.rolled))
	return f
}

// templateVersions returns the version that each group asks for.
func templateVersions(t *testing.T, state rig.State) map[string]string {
	versions := map[string]string{}
	for _, group := range slices.Concat(state.OfType("aws:eks/nodeGroup:NodeGroup"), state.OfType("aws:autoscaling/group:Group")) {
		versions[group.URN.Name()] = rig.Decode[map[string]string](t, group.Inputs["launchTemplate"])["version"]
	}
	return versions
}

// choices are the values that each setting takes. nil leaves it out.
var choices = map[string][]any{
	"tags": {
		map[string]string{"Env": "${stack}"},
		map[string]string{"Env": "prod"},
		map[string]string{"Env": "${stack}", "Cost": "1"},
		map[string]string{"Env": "${stack}", "Cost": "2"},
	},
	"tagSpecifications": {nil, []string{"instance"}, []string{"instance", "network-interface"}},
	"exclude":           {nil, []string{"*::edited"}, []string{"aws:ec2:Vpc", "*::specified"}},
	"scopes":            {nil, []map[string]any{{"types": []string{"aws:ec2/launchTemplate:*"}, "tags": map[string]string{"Cost": "3"}}}},
	"propagateAtLaunch": {nil, map[string]bool{"Env": false}},
	"onConflict":        {nil, "auto-tag"},
	"rename":            {nil, map[string][]string{"Owner": {"owner"}}},
	"enforcementLevel":  {"remediate", "remediate", "remediate", "advisory"},
}

func configOf(t *testing.T, settings map[string]any) string {
	text, err := json.Marshal(map[string]any{"all": "disabled", "auto-tag": settings})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Each step changes one or two settings, and sometimes the program.
func TestPlanForecastsTheUpdate(t *testing.T) {
	t.Parallel()
	env, random := rig.New(t), rand.New(rand.NewPCG(1, 1))
	stack := env.Project("tests/audit/planned")
	settings := map[string]any{"enforcementLevel": "remediate", "tags": choices["tags"][2], "tagSpecifications": []string{"instance"}}
	stack.Up(rig.Pack(configOf(t, settings))).MustSucceed()
	rolls := 0
	for step := range *planSteps {
		old := configOf(t, settings)
		for configOf(t, settings) == old {
			for range 1 + random.IntN(2) {
				name := slices.Sorted(maps.Keys(choices))[random.IntN(len(choices))]
				settings[name] = choices[name][random.IntN(len(choices[name]))]
			}
			maps.DeleteFunc(settings, func(_ string, value any) bool { return value == nil })
		}
		config, edited := configOf(t, settings), step%4 == 3
		flags := []string{"--from", env.WriteFile("old.json", old), "--config", env.WriteFile("new.json", config)}
		forecasts := map[string]forecast{}
		if edited {
			stack.SetConfig("image", fmt.Sprint(step))
		} else {
			forecasts["export"] = plan(t, env, append(flags, stack.ExportFile("--show-secrets"))...)
		}
		preview := stack.Pulumi("preview", "--json", "--show-sames", "--stack", rig.StackName).Stdout
		forecasts["preview"] = plan(t, env, append(flags, env.WriteFile("preview.json", preview))...)

		before := templateVersions(t, stack.Export())
		updated := stack.Up(rig.Pack(config)).MustSucceed().Changes()
		moved := templateVersions(t, stack.Export())
		maps.DeleteFunc(moved, func(name, version string) bool { return before[name] == version })
		rolled := slices.Sorted(maps.Keys(moved))
		rolls += len(rolled)
		for input, f := range forecasts {
			// An export has no trace of what the old config overwrote or renamed, so plan says that, and passes no roll.
			exact := slices.Equal(f.updated, updated) && slices.Equal(f.rolled, rolled) && f.status == min(len(rolled), 1)
			if !exact && (input != "export" || !f.unsure || len(rolled) > 0 && f.status != 1) {
				t.Errorf("step %d, from the %s:\n%s\n%s\nforecast %+v\nthe update did %q and rolled %q", step, input, old, config, f, updated, rolled)
			}
		}
	}
	if rolls == 0 {
		t.Error("no step rolled a group, so none was forecast")
	}
}
