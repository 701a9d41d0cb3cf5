package cli_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/policies"
)

const (
	templateType  = "aws:ec2/launchTemplate:LaunchTemplate"
	nodeGroupType = "aws:eks/nodeGroup:NodeGroup"
	groupType     = "aws:autoscaling/group:Group"
	vpcType       = "aws:ec2/vpc:Vpc"
	tagLaunches   = `{"auto-tag": {"tags": {"Owner": "payments"}, "tagSpecifications": ["instance"]}}`
)

func plumbline() check.Pack {
	return check.Pack{Name: "plumbline", Version: "1.0.0", Policies: policies.All()}
}

type planJSON struct {
	Changes []struct {
		Name, Effect string
		Groups       []struct{ Name, Stack, Outcome string }
	}
}

// summary words each change as "name effect", with "group outcome" after it.
func (p planJSON) summary() []string {
	var lines []string
	for _, change := range p.Changes {
		parts := []string{change.Name + " " + change.Effect}
		for _, group := range change.Groups {
			parts = append(parts, group.Name+" "+group.Outcome)
		}
		lines = append(lines, strings.Join(parts, ", "))
	}
	return lines
}

func template(inputs string) string {
	return resource(templateType, "lt", inputs, `"outputs": {"id": "lt-1", "name": "nodes", "latestVersion": 3, "defaultVersion": 1}`)
}

func TestPlanForecastsRolls(t *testing.T) {
	inFolder(t, map[string]string{"policy.json": tagLaunches})
	on := func(version string) string { return `"launchTemplate": {"id": "lt-1", "version": "` + version + `"}` }
	fleetOn := func(version string) string {
		return `"launchTemplateConfigs": [{"launchTemplateSpecification": {"launchTemplateId": "lt-1", "version": "` + version + `"}}]`
	}
	depends := fmt.Sprintf(`"propertyDependencies": {"launchTemplate": [%[1]q], "mixedInstancesPolicy": [%[1]q]}`, urnOf(templateType, "lt"))
	const refresh, movesDefault = `"instanceRefresh": {"strategy": "Rolling"}, `, `{"updateDefaultVersion": true}`
	for name, test := range map[string]struct{ typ, inputs, fields, template, want string }{
		"follows":                 {nodeGroupType, on("3"), depends, "", "rolls"},
		"follows, by name":        {nodeGroupType, `"launchTemplate": {"name": "nodes", "version": "3"}`, depends, "", "rolls"},
		"pinned earlier":          {nodeGroupType, on("2"), depends, "", "stays"},
		"on a default that stays": {nodeGroupType, on("1"), depends, "", "stays"},
		"on a default that moves": {nodeGroupType, on("1"), depends, movesDefault, "rolls"},
		"no dependency":           {nodeGroupType, on("3"), "", "", "may-roll"},
		"$Latest":                 {nodeGroupType, on("$Latest"), depends, "", "may-roll"},
		"$Default that stays":     {nodeGroupType, on("$Default"), depends, "", "stays"},
		"$Default that moves":     {nodeGroupType, on("$Default"), depends, movesDefault, "may-roll"},
		"secret":                  {nodeGroupType, `"launchTemplate": ` + encrypted, depends, "", "may-roll"},
		"ignores the version":     {nodeGroupType, on("3"), depends + `, "ignoreChanges": ["launchTemplate.version"]`, "", "stays"},
		"ignores the template":    {nodeGroupType, on("3"), depends + `, "ignoreChanges": ["launchTemplate"]`, "", "stays"},
		"ignores something else":  {nodeGroupType, on("3"), depends + `, "ignoreChanges": ["launchTemplate.name"]`, "", "rolls"},
		"native":                  {"aws-native:eks:Nodegroup", on("3"), depends, "", "rolls"},
		"Group":                   {groupType, on("3"), depends, "", "stays"},
		"refresh":                 {groupType, refresh + on("3"), depends, "", "rolls"},
		"refresh on $Latest":      {groupType, refresh + on("$Latest"), depends, "", "stays"},
		"refresh, mixed": {
			groupType, refresh + `"mixedInstancesPolicy": {"launchTemplate": {"launchTemplateSpecification": {"launchTemplateId": "lt-1", "version": "3"}}}`,
			depends, "", "rolls",
		},
		"EC2 fleet":        {"aws:ec2/fleet:Fleet", fleetOn("3"), depends, "", "may-roll"},
		"Spot fleet":       {"aws:ec2/spotFleetRequest:SpotFleetRequest", fleetOn("3"), depends, "", "may-roll"},
		"fleet on $Latest": {"aws:ec2/fleet:Fleet", fleetOn("$Latest"), depends, "", "stays"},
		"instance":         {"aws:ec2/instance:Instance", on("3"), depends, "", "may-roll"},
	} {
		t.Run(name, func(t *testing.T) {
			state := export(template(cmp.Or(test.template, `{"name": "nodes"}`)), resource(test.typ, "g", "{"+test.inputs+"}", cmp.Or(test.fields, `"custom": true`)))
			want, status := "lt node-roll, g "+test.want, 1
			if test.want == "stays" {
				want, status = "lt new-template-version, g stays", 0
			}
			got := run(plumbline(), state, "plan", "-c", "policy.json", "--format", "json", "--fail-on-disruption", "-").expect(t, status)
			if got := decode[planJSON](t, got).summary(); got[0] != want {
				t.Errorf("got %q, want %q", got, want)
			}
			run(plumbline(), state, "plan", "-c", "policy.json", "-").expect(t, 0)
		})
	}
}

func TestPlanSeesGroupsInOtherStacks(t *testing.T) {
	nodes := export(resource(nodeGroupType, "g", `{"launchTemplate": {"id": "lt-1", "version": "3"}}`))
	inFolder(t, map[string]string{"policy.json": tagLaunches, "a.json": export(template(`{}`)), "b.json": strings.ReplaceAll(nodes, "::shop::", "::nodes::")})
	run(plumbline(), "", "plan", "-c", "policy.json", "--fail-on-disruption", ".").expect(t, 1, "g ("+nodeGroupType+" in nodes/prod) may roll")
}

func TestPlanEffects(t *testing.T) {
	inFolder(t, map[string]string{
		"policy.json": `{"all": "advisory", "auto-tag": {"tags": {"Owner": "payments"}, "allowReplacement": true, "exclude": ["*::excluded"]}}`,
	})
	state := export(
		template(`{}`),
		resource(vpcType, "plain", `{}`),
		resource(vpcType, "tagged", `{"tags": {"Owner": "theirs"}}`),
		resource(vpcType, "excluded", `{}`),
		resource(vpcType, "only-read", `{}`, `"external": true`),
		resource(vpcType, "ignores", `{}`, `"ignoreChanges": ["tags"]`),
		resource(vpcType, "opted", `{}`, `"replaceOnChanges": ["*"]`),
		resource("aws-native:ec2:KeyPair", "key", `{}`),
		resource(groupType, "triggered", `{"instanceRefresh": {"triggers": ["tag"]}}`),
	)
	got := decode[planJSON](t, run(plumbline(), state, "plan", "-c", "policy.json", "--format", "json", "-")).summary()
	want := []string{"lt in-place", "plain in-place", "opted replacement", "key replacement", "triggered node-roll, triggered rolls"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	run(plumbline(), state, "plan", "-c", "policy.json", "-").expect(t, 0,
		"in place  plain  "+vpcType+"\n      + tags: Owner=\"payments\"\n", "skipped  tagged: the resource has its own value",
		"opt in with the tagSpecifications option", "change 5 resources, with 1 node roll and 2 replacements.")
	run(plumbline(), state, "plan", "-c", "policy.json", "--format", "markdown", "-").expect(t, 0, "### `shop/prod`: replacement\n\n- `opted`")
}

func TestPlanOfAFirstPreviewDisturbsNothing(t *testing.T) {
	inFolder(t, map[string]string{"policy.json": tagLaunches})
	group := resource(nodeGroupType, "g", `{"launchTemplate": {"name": "nodes", "version": "$Latest"}}`)
	preview := `{"steps": [{"op": "create", "newState": ` + template(`{"name": "nodes"}`) + `}, {"op": "create", "newState": ` + group + `}]}`
	run(plumbline(), preview, "plan", "-c", "policy.json", "--fail-on-disruption", "-").expect(t, 0, "2 resources, with 0 node rolls")
}

func TestPlanVariablesAndRefusals(t *testing.T) {
	inFolder(t, map[string]string{
		"policy.json":  `{"auto-tag": {"tags": {"Org": "${organization}", "Stack": "${stack}", "Team": "${tag:team}", "Typo": "${stak}"}}}`,
		"refused.json": `{"auto-tag": {"tags": {"Owner": "R&D"}}}`,
		"idle.json":    `{"auto-tag": "remediate"}`,
	})
	state := export(resource("aws:iam/role:Role", "role", `{}`))
	run(plumbline(), state, "plan", "-c", "policy.json", "-").
		expect(t, 0, `+ tags: Org=(known at deployment), Stack="prod", Team=(known at deployment)`+"\n", `tag "Typo" is left out`, "--organization")
	run(plumbline(), state, "plan", "-c", "policy.json", "--organization", "acme", "--stack-tag", "team=a=b", "-").
		expect(t, 0, `Org="acme", Stack="prod", Team="a=b"`).lacks(t, "unknown value")
	run(plumbline(), state, "plan", "-c", "refused.json", "-").expect(t, 1, "refused  role", "1 tag would be refused")
	run(plumbline(), state, "plan", "-c", "idle.json", "-").expect(t, 2, "nothing to plan")
	run(plumbline(), state, "plan", "-").expect(t, 2, "needs --config")
}
