//go:build promises

package promises_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// Each example is deployed as it was released, and then again with only Plumbline upgraded.
func TestUpgradingChangesNothingInTheReleasedExamples(t *testing.T) {
	configs := map[string]map[string]string{
		"eks-al2023":         nil,
		"group-tags":         {"autoTags": "true"},
		"machine-list":       nil,
		"self-managed-group": {"sshPublicKey": "ssh-ed25519 AAAA", "allowedCidr": "203.0.113.7/32"},
	}
	stacks := map[string]*rig.Stack{}
	for name, config := range configs {
		stacks[name] = rig.New(t).Project(released + "/examples/" + name)
		for key, value := range config {
			stacks[name].SetConfig(key, value)
		}
		stacks[name].Up().MustSucceed()
	}

	goCommand(t, released+"/examples", "mod", "edit", "-replace", module+"="+rig.Path())
	goCommand(t, released+"/examples", "mod", "tidy")
	goCommand(t, released+"/examples", "build", "./...")
	for name, stack := range stacks {
		t.Log(name)
		// An update, since self-managed-group's user data is unknown in every preview.
		stack.Up(rig.Pack("")).MustSucceed().MustChangeNothing()
	}
}

// typedConfig has every key that the release took.
const typedConfig = `{
  "all": "mandatory",
  "auto-tag": {
    "enforcementLevel": "disabled", "tags": {"Env": "${stack}"}, "onConflict": "resource", "include": ["aws:*"],
    "propagateAtLaunch": {"Env": false}, "tagSpecifications": ["instance"], "allowReplacement": false,
    "propagateToEcsTasks": true, "exclude": ["aws:s3/*"]
  },
  "required-tags": {
    "keys": ["Owner"], "allowedValues": {"Env": ["dev"]}, "patterns": {"Owner": "^[a-z]+$"}, "exclude": ["*::scratch"]
  }
}`

func export(names ...string) string {
	var resources []string
	for _, name := range names {
		resources = append(resources, `{"urn": "urn:pulumi:dev::shop::aws:ec2/vpc:Vpc::`+name+`", "type": "aws:ec2/vpc:Vpc", "custom": true,
			"id": "vpc-1", "inputs": {"cidrBlock": "10.0.0.0/16", "tags": {"Env": "dev"}}}`)
	}
	return `{"version": 3, "deployment": {"manifest": {"time": "2026-01-01T00:00:00Z"}, "resources": [` + strings.Join(resources, ",") + `]}}`
}

func TestAConfigThatTheReleaseWroteStillOpens(t *testing.T) {
	env := rig.New(t)
	config := env.WriteFile("policy.json", typedConfig)
	env.Run(t.TempDir(), rig.Build(t, released), "audit", "--config", config, "--write-exceptions", env.WriteFile("old.json", export("old")))

	state := env.WriteFile("new.json", export("old", "scratch", "new"))
	audited := env.Plumbline(t.TempDir(), "audit", "--config", config, "--format", "json", state)
	var report struct {
		Summary struct{ Mandatory, Excepted int }
	}
	if err := json.Unmarshal([]byte(audited.Stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, audited)
	}
	if report.Summary.Mandatory != 1 || report.Summary.Excepted != 1 {
		t.Errorf("want the old Vpc excepted, the scratch one excluded and the new one blocked:\n%s", audited)
	}

	engine := env.Pulumi(t.TempDir(), "policy", "analyze", "--file", state, "--policy-pack", rig.Plumbline(t), "--policy-pack-config", config).String()
	if !strings.Contains(engine, "Vpc: new)") || strings.Contains(engine, "Vpc: scratch)") {
		t.Errorf("want the engine to block the new Vpc:\n%s", engine)
	}
}
