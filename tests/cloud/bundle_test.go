package cloud_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/policies"
	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/tests/standin/cloud"
)

// runners maps each runtime under test to the setup of a machine that has only what the docs say it needs.
var runners = map[string]func(*rig.Env){
	"go": func(env *rig.Env) {
		env.LimitPath("go", "gcc")
		env.Setenv("GOPROXY", "off")
	},
}

func vpc(tags pulumi.StringMap) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		inputs := pulumi.Map{"cidrBlock": pulumi.String("10.0.0.0/16"), "tags": tags}
		return ctx.RegisterResource("aws:ec2/vpc:Vpc", "vpc", inputs, &struct{ pulumi.CustomResourceState }{})
	}
}

func TestPublishAndEnforceABundle(t *testing.T) {
	for runtime, prepare := range runners {
		t.Run(runtime, func(t *testing.T) {
			service := cloud.Start()
			defer service.Close()
			admin, cli := login(t, service), rig.Pulumi(t)
			dir := admin.Bundle(runtime)
			prepare(admin)
			admin.MustRun(dir, cli, "policy", "publish", cloud.Organization)

			pack := service.Pack()
			version := admin.MustRun(dir, rig.Plumbline(t), "--version")
			if pack.Runtime != runtime || pack.Name+" "+pack.VersionTag != strings.TrimSpace(version) || len(pack.Policies) != len(policies.All()) {
				t.Fatalf("published %s %s for %s with %d policies", pack.Name, pack.VersionTag, pack.Runtime, len(pack.Policies))
			}
			admin.MustRun(admin.Home, cli, "policy", "enable", packName, pack.VersionTag, "--config", admin.WriteFile("config.json", `{
				"auto-tag": {"tags": {"Stack": "${organization}/${project}/${stack}", "Team": "${tag:team}"}},
				"required-tags": {"enforcementLevel": "mandatory", "keys": ["Owner", "Team"]}
			}`))

			runner := login(t, service)
			prepare(runner)
			stack := runner.Inline("shop", vpc(nil))
			runner.MustRun(stack.Dir, cli, "stack", "tag", "set", "team", "payments", "--stack", rig.StackName)
			stack.Preview().MustBeBlockedBy("required-tags")
			stack.SetProgram(vpc(pulumi.StringMap{"Owner": pulumi.String("web")}))
			stack.Up().MustBeClean()
			want := map[string]string{"Owner": "web", "Stack": "acme/shop/dev", "Team": "payments"}
			if got := rig.Decode[map[string]string](t, stack.Export().Resource("vpc").Inputs["tags"]); !maps.Equal(got, want) {
				t.Errorf("got the tags %v, want %v", got, want)
			}
		})
	}
}
