package pack_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func vpcTagged(keys ...string) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		tags := pulumi.StringMap{}
		for _, key := range keys {
			tags[key] = pulumi.String("x")
		}
		_, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{Tags: tags})
		return err
	}
}

func TestTheEngineBlocksOnlyWhatTheBaselineLacks(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := env.Inline("shop", vpcTagged("Env"))
	stack.Up().MustSucceed()
	path := env.WriteFile("policy.json", `{"required-tags": {"keys": ["Env", "Owner", "Team"]}, "tag-limits": {"exclude": ["aws:ec2:Vcp"]}}`)
	env.MustRun(stack.Dir, rig.Plumbline(t), "audit", "--config", path, "--write-baseline", stack.ExportFile())
	config, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}

	stack.SetProgram(vpcTagged("Env", "Team"))
	old := stack.Preview(rig.Pack(string(config))).MustSucceed()
	if len(old.Violations) != 1 || old.Violations[0].Level != "advisory" || !strings.Contains(old.Violations[0].Message, "(in the baseline)") {
		t.Errorf("got %v", old.Violations)
	}
	if !strings.Contains(old.Text, `matches no known type; did you mean "aws:ec2:Vpc"?`) {
		t.Errorf("the pattern drew no warning:\n%s", old.Text)
	}
	stack.SetProgram(vpcTagged("Team"))
	if blocked := stack.Preview(rig.Pack(string(config))).MustBeBlockedBy("required-tags"); !strings.Contains(blocked.Message, `not in the baseline: "Env"`) {
		t.Errorf("got %s", blocked)
	}
}

func TestEveryDriverTellsAPolicyTheSame(t *testing.T) {
	t.Parallel()
	env, pack := rig.New(t), rig.PolicyPack{Path: rig.Build(t, "tests/pack/echo")}
	stack := env.Inline("shop", func(ctx *pulumi.Context) error {
		var network struct{ pulumi.ResourceState }
		if err := ctx.RegisterComponentResource("acme:index:Network", "net", &network); err != nil {
			return err
		}
		_, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.ToSecret("10.0.0.0/16").(pulumi.StringOutput)}, pulumi.Parent(&network), pulumi.Protect(true))
		return err
	})
	expect := func(driver, text, preview, unreadable string) {
		t.Helper()
		for _, kind := range []string{"resource", "stack"} {
			want := kind + " shop/dev preview=" + preview + " protect=true parent=urn:pulumi:dev::shop::acme:index:Network::net unreadable=" + unreadable
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", driver, want, text)
			}
		}
	}
	expect("preview", stack.Preview(pack).MustSucceed().Text, "true", "false")
	expect("up", stack.Up(pack).MustSucceed().Text, "false", "false")
	state := stack.ExportFile()
	expect("audit", env.MustRun(stack.Dir, pack.Path, "audit", "--format", "json", state), "false", "true")
	env.Setenv("PULUMI_CONFIG_PASSPHRASE", "another")
	expect("policy analyze", env.Analyze(state, pack).MustSucceed().Text, "false", "true")
}

func TestConfigCheckAgreesWithTheEngine(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	state := env.WriteFile("state.json", `{"version": 3, "deployment": {"manifest": {"time": "2026-01-01T00:00:00Z"},
		"resources": [{"urn": "urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev", "type": "pulumi:pulumi:Stack"}]}}`)
	valid := []string{`{"required-tags": {"keys": []}, "all": "advisory"}`, `{"$schema": "s.json", "version": 2, "policies": {"tag-shape": {"baseline": {}}}}`}
	for _, config := range append(valid, `{"required-tags": {"keys": null}}`, `{"tag-shape": {"baseline": {"urn:pulumi:a": "b"}}}`, `{"$schema": "s.json"}`) {
		engine, ours := env.Analyze(state, rig.Pack(config)), env.Plumbline(env.Home, "config", "check", env.WriteFile("policy.json", config))
		if want := slices.Contains(valid, config); (engine.Err == nil) != want || (ours.Code == 0) != want {
			t.Errorf("%s: the engine says %v %s, and config check %s", config, engine.Err, engine.Text, ours)
		}
	}
}
