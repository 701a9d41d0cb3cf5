//go:build aws

package aws_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/transforms"
)

func (a account) stack(program pulumi.RunFunc) *rig.Stack {
	a.t.Helper()
	stack := a.Inline("platform", program)
	for key, value := range providerConfig {
		stack.SetConfig(key, value)
	}
	return stack
}

// checkPlatform reads back what a deployment of platform left in the account.
func (a account) checkPlatform(state rig.State, want tags) {
	t := a.t
	t.Helper()
	for _, name := range []string{"vpc", "subnet", "web-template"} {
		wantTags(t, name, a.ec2Tags(string(state.Resource(name).ID)), want)
	}

	own, instances := a.group(string(state.Resource("web").ID))
	wantTags(t, "the Group", own, want)
	wantTags(t, "the Group", own, tags{"Scaler": "off"})
	for _, instance := range instances {
		wantTags(t, "an instance", instance, want)
		wantTags(t, "an instance", instance, tags{"Scaler": ""})
	}

	clusterName, nodeGroupName, _ := strings.Cut(string(state.Resource("nodes").ID), ":")
	ofCluster, ofNodeGroup := a.eksTags(clusterName, nodeGroupName)
	wantTags(t, "the cluster", ofCluster, want)
	wantTags(t, "the node group", ofNodeGroup, want)
}

func TestTransformTagsReachAWS(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	stack := a.stack(func(ctx *pulumi.Context) error {
		autoTags := pulumi.StringMap{"Owner": pulumi.String("payments"), "Env": pulumi.String("dev")}
		if err := transforms.RegisterAutoTags(ctx, autoTags, autotag.TagSpecifications()); err != nil {
			return err
		}
		return platform(ctx, ignoreMotoEcho)
	})
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner", "Env"]}}`)

	stack.Preview(pack).MustBeClean()
	stack.Up(pack).MustBeClean()
	a.checkPlatform(stack.Export(), tags{"Owner": "payments", "Env": "dev"})
	stack.Up(pack).MustBeClean().MustChangeNothing()

	// The real provider's checked inputs and outputs draw no false finding from saved state either, and hide no true one.
	state := stack.ExportFile()
	a.Analyze(state, pack).MustBeClean()
	a.Analyze(state, rig.Pack(`{"required-tags": {"keys": ["CostCenter"]}}`)).MustBeBlockedBy("required-tags")
	audit := a.MustRun(a.Home, rig.Plumbline(t), "audit", "--format", "json", "--config", a.WriteFile("config.json", pack.Config), state)
	if report := rig.Decode[struct{ Findings []json.RawMessage }](t, json.RawMessage(audit)); len(report.Findings) > 0 {
		t.Errorf("the audit has findings:\n%s", audit)
	}
}

func TestRemediationTagsReachAWS(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	stack := a.stack(func(ctx *pulumi.Context) error { return platform(ctx) })
	stack.SetConfig("aws:defaultTags", `{"tags": {"ManagedBy": "pulumi"}}`)
	pack := rig.Pack(`{
		"auto-tag": {"tags": {"Owner": "payments", "Stack": "${stack}"}, "tagSpecifications": true},
		"required-tags": {"keys": ["Owner", "Stack"]}
	}`)

	stack.Up(pack).MustBeClean()
	a.checkPlatform(stack.Export(), tags{"Owner": "payments", "Stack": "dev"})
	// Not from the start, since the remediation adds nothing to an ignored property.
	stack.SetProgram(func(ctx *pulumi.Context) error { return platform(ctx, ignoreMotoEcho) })
	stack.Up(pack).MustBeClean().MustChangeNothing()
}

func TestMapTagsOnAGroupNeedTheTransform(t *testing.T) {
	t.Parallel()
	group := func(ctx *pulumi.Context) error {
		return ctx.RegisterResource("aws:autoscaling/group:Group", "web", pulumi.Map{
			"minSize":           pulumi.Int(1),
			"maxSize":           pulumi.Int(1),
			"availabilityZones": pulumi.ToStringArray([]string{"us-east-1a"}),
			"launchTemplate":    pulumi.Map{"name": pulumi.String("web")},
			"tags":              pulumi.StringMap{"Owner": pulumi.String("payments")},
		}, &pulumi.CustomResourceState{})
	}
	stack := newAccount(t).stack(group)
	// The wording is the bridge's, and pulumi-aws may differ.
	if result := stack.Preview(); result.Err == nil || !strings.Contains(result.Text, `"tag"`) {
		t.Fatalf("want a refusal of the tags, got:\n%s", result.Text)
	}

	stack.SetProgram(func(ctx *pulumi.Context) error {
		if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Env": pulumi.String("dev")}); err != nil {
			return err
		}
		return group(ctx)
	})
	stack.Preview(rig.Pack("")).MustBeClean()
}
