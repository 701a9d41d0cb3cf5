package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	nodeClassType = "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"
	deployedTags  = `{"CostCenter": "4100", "Env": "dev"}`
	unknownValue  = `"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`
)

func autoTag(settings string) string { return `{"auto-tag": {` + settings + `}}` }

func launching(tags string) string {
	return `"tagSpecifications": [{"resourceType": "instance", "tags": ` + tags + `}]`
}

func follower(version string) string {
	return resource(nodeGroupType, "g", `{"launchTemplate": {"id": "lt-1", "version": `+version+`}}`,
		fmt.Sprintf(`"propertyDependencies": {"launchTemplate": [%q]}`, urnOf(templateType, "lt")))
}

func TestPlanOfAChangeOfConfig(t *testing.T) {
	const launches, old = `, "tagSpecifications": ["instance"]`, `"tags": ` + deployedTags
	state := export(
		template(`{"tags": `+deployedTags+`, `+launching(deployedTags)+`}`), strings.Replace(follower(`"3"`), `{"launchTemplate": {`, `{"tags": `+deployedTags+`, "launchTemplate": {`, 1),
		resource(vpcType, "own", `{"tags": {"CostCenter": "9", "Env": "dev"}}`),
	)
	for name, test := range map[string]struct {
		config string
		status int
		want   []string
	}{
		"the same":      {autoTag(old + launches), 0, []string{"would change nothing"}},
		"changed value": {autoTag(`"tags": {"CostCenter": "4200", "Env": "dev"}` + launches), 1, []string{`~ tagSpecifications[0].tags: CostCenter="4200" (was "4100")`, "change 2 resources"}},
		"dropped key":   {autoTag(`"tags": {"Env": "dev"}` + launches), 1, []string{"- tagSpecifications[0].tags: CostCenter\n", urnOf(templateType, "lt")}},
		"dropped place": {autoTag(old), 1, []string{"- tagSpecifications[0].tags: CostCenter, Env\n"}},
		"excluded":      {autoTag(old + launches + `, "exclude": ["*::lt", "*::gone"]`), 1, []string{"- tags: CostCenter, Env\n", "match nothing: *::gone\n"}},
		"no config":     {`{}`, 1, []string{"change 3 resources, with 1 node roll"}},
		"advisory":      {`{"all": "advisory", "auto-tag": {` + old + launches + `}}`, 1, []string{"auto-tag is advisory", "change 3 resources"}},
		"other scope":   {autoTag(old + launches + `, "scopes": [{"stacks": ["*/dev"], "tags": {"Env": "x"}}]`), 0, []string{"would change nothing"}},
		"this scope":    {autoTag(old + launches + `, "scopes": [{"stacks": ["*/prod"], "types": ["aws:ec2:Vpc"], "tags": {"Env": "x"}}]`), 0, []string{`Env="x" (was "dev")`}},
		"renamed":       {autoTag(old + launches + `, "rename": {"Cost": ["Dept"]}`), 0, []string{"would change nothing"}},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"old.json": autoTag(old + launches), "new.json": test.config})
			run(plumbline(), state, "plan", "--from", "old.json", "-c", "new.json", "--fail-on-disruption", "-").expect(t, test.status, test.want...).lacks(t, "without --from")
		})
	}
	inFolder(t, map[string]string{"new.json": autoTag(old)})
	run(plumbline(), state, "plan", "-c", "new.json", "--fail-on-disruption", "-").
		expect(t, 0, "would add nothing", "cannot be seen without --from", "could disturb 1 resource", "in doubt  lt")
}

func TestPlanOfValuesThatStateCannotTell(t *testing.T) {
	config := func(team string) string {
		return autoTag(`"tags": {"Team": "` + team + `"}, "tagSpecifications": ["instance"]`)
	}
	inFolder(t, map[string]string{
		"team.json": config("${tag:team}"), "squad.json": config("${tag:squad}"),
		"renames.json": strings.Replace(config("web"), `"tags"`, `"rename": {"Owner": ["owner"]}, "tags"`, 1), "web.json": config("web"),
	})
	state := export(template(`{"tags": {"Team": "web"}, `+launching(`{"Team": "web"}`)+`}`), follower(`"3"`))
	plan := func(state, from, to string, flags ...string) outcome {
		return run(plumbline(), state, slices.Concat([]string{"plan", "--from", from, "-c", to, "--fail-on-disruption", "-"}, flags)...)
	}
	plan(state, "team.json", "team.json").expect(t, 0, "would change nothing")
	plan(state, "team.json", "squad.json").expect(t, 1, "Team=(known at deployment)")
	plan(state, "team.json", "squad.json", "--stack-tag", "team=web", "--stack-tag", "squad=web").expect(t, 0, "0 node rolls")
	plan(state, "renames.json", "web.json").expect(t, 1, "unknown  lt  tags that the old config renamed")
	plan(export(template(`{"tagSpecifications": `+encrypted+`}`)), "web.json", "team.json").expect(t, 1, "unknown  lt  tagSpecifications cannot be read")
}

func TestPlanOfRenamesAndNodeClasses(t *testing.T) {
	inFolder(t, map[string]string{
		"idle.json": autoTag(`"rename": {"Owner": ["owner"]}, "remove": ["Commit"]`),
		"on.json":   autoTag(`"rename": {"Owner": ["owner"]}, "remove": ["Commit"], "nodeClasses": true`),
	})
	secret := `{"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "\"MARKER\""}`
	state := export(resource(vpcType, "v", `{"tags": {"owner": `+secret+`, "Commit": "a"}}`), resource(nodeClassType, "class", `{"spec": {"tags": {"owner": "web"}}}`))
	run(plumbline(), state, "plan", "-c", "idle.json", "--fail-on-disruption", "-").
		expect(t, 0, `+ tags: Owner="[secret]" (from owner)`, "- tags: Commit, owner", "opt in with the nodeClasses option").lacks(t, "MARKER")
	run(plumbline(), state, "plan", "-c", "idle.json", "--format", "json", "-").expect(t, 0, `"removed": true`).lacks(t, "MARKER")
	run(plumbline(), state, "plan", "-c", "on.json", "--fail-on-disruption", "-").expect(t, 1, "node roll  class", "replaces each of its nodes")
}

func TestPlanOfTheProgramsEdits(t *testing.T) {
	inFolder(t, map[string]string{"policy.json": tagLaunches})
	step := func(op, before, after string) string {
		return fmt.Sprintf(`{"op": %q, "oldState": %s, "newState": %s, "diffReasons": ["userData"]}`, op, before, after)
	}
	tagged := func(inputs string) string {
		return template(`{"tags": {"Owner": "payments"}, ` + launching(`{"Owner": "payments"}`) + `, ` + inputs + `}`)
	}
	nodes := func(inputs string) string {
		return resource(nodeGroupType, "n", `{"tags": {"Owner": "payments"}, `+inputs+`}`)
	}
	class := func(text string) string {
		return resource(nodeClassType, "class", `{"spec": {"userData": "`+text+`"}}`)
	}
	follows, fixed := step("update", follower(`"3"`), follower(unknownValue)), step("same", follower(`"3"`), follower(`"3"`))
	for name, test := range map[string]struct {
		steps []string
		want  string
	}{
		"only the pack is missing": {[]string{step("update", tagged(`"imageId": "a"`), template(`{"imageId": "a"}`)), follows}, "g in-place"},
		"a new image":              {[]string{step("update", tagged(`"imageId": "a"`), template(`{"imageId": "b"}`)), follows}, "lt node-roll, g rolls"},
		"a fixed version":          {[]string{step("update", tagged(`"imageId": "a"`), tagged(`"imageId": "b"`)), fixed}, "lt new-template-version, g stays"},
		"secret user data":         {[]string{step("update", tagged(`"userData": "[secret]"`), tagged(`"userData": "[secret]"`)), follows}, "lt node-roll, g rolls"},
		"an upgrade":               {[]string{step("update", nodes(`"version": "1.32"`), nodes(`"version": "1.33"`))}, "n node-roll, n rolls"},
		"labels":                   {[]string{step("update", nodes(`"labels": {}`), nodes(`"labels": {"a": "b"}`))}, ""},
		"a replacement":            {[]string{step("replace", nodes(`"diskSize": 1`), nodes(`"diskSize": 2`))}, "n replacement"},
		"a node class":             {[]string{step("update", class("a"), class("b"))}, "class node-roll, class rolls"},
	} {
		t.Run(name, func(t *testing.T) {
			got := decode[planJSON](t, run(plumbline(), `{"steps": [`+strings.Join(test.steps, ",")+`]}`, "plan", "-c", "policy.json", "--format", "json", "-")).summary()
			if got = append(got, ""); got[0] != test.want {
				t.Errorf("got %q, want %q first", got, test.want)
			}
		})
	}
	// A program that adds its own tags has no config.
	retagged := `{"steps": [` + step("update", template(`{}`), template(`{`+launching(`{"Owner": "web"}`)+`}`)) + "," + follows + `]}`
	run(plumbline(), retagged, "plan", "--fail-on-disruption", "-").expect(t, 1, "1 node roll", `Owner="web"`)
	partial := `{"steps": [` + follows + `], "changeSummary": {"same": 4}}`
	run(plumbline(), partial, "plan", "-c", "policy.json", "--fail-on-disruption", "-").expect(t, 2, "--show-sames")
	run(plumbline(), partial, "plan", "-c", "policy.json", "-").expect(t, 0, "--show-sames")
}

func TestPlanOfManyChangesLeadsWithTheRolls(t *testing.T) {
	inFolder(t, map[string]string{"policy.json": tagLaunches})
	resources := []string{template(`{}`), follower(`"3"`)}
	for i := range 30 {
		resources = append(resources, resource(vpcType, fmt.Sprint("vpc", i), `{}`))
	}
	run(plumbline(), export(resources...), "plan", "-c", "policy.json", "-").expect(t, 0, urnOf(templateType, "lt"), "--verbose lists the rest: 31 changes").lacks(t, "vpc7")
	run(plumbline(), export(resources...), "plan", "-c", "policy.json", "--verbose", "-").expect(t, 0, "in place  vpc7")
}
