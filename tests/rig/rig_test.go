package rig_test

import (
	"crypto/x509"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// These tests hold the stand-ins to the behaviour that other tests rely on.

type custom struct {
	pulumi.CustomResourceState
	Endpoint pulumi.StringOutput `pulumi:"endpoint"`
}

func TestProviderRefusesWhatTheSDKDoesNotAllow(t *testing.T) {
	t.Parallel()
	result := rig.New(t).Inline("refusals", func(ctx *pulumi.Context) error {
		return ctx.RegisterResource("aws:autoscaling/group:Group", "web", pulumi.Map{
			"minSize":        pulumi.String("one"),
			"tags":           pulumi.StringMap{"Owner": pulumi.String("payments")},
			"launchTemplate": pulumi.Map{"nmae": pulumi.String("web")},
		}, &custom{})
	}).Preview()
	if result.Err == nil {
		t.Fatal("the preview succeeded")
	}
	for _, want := range []string{
		"Attribute must be a list. Examine values at 'tags'",
		"Attribute must be a whole number. Examine values at 'minSize'",
		"Missing required argument. Examine values at 'maxSize'",
		"Invalid or unknown key. Examine values at 'launchTemplate.nmae'",
	} {
		if !strings.Contains(result.Text, want) {
			t.Errorf("missing %q in:\n%s", want, result.Text)
		}
	}
}

func TestClusterOutputsAreUnknownUntilItExists(t *testing.T) {
	t.Parallel()
	var resolved atomic.Bool
	stack := rig.New(t).Inline("cluster", func(ctx *pulumi.Context) error {
		var cluster custom
		err := ctx.RegisterResource("aws:eks/cluster:Cluster", "main", pulumi.Map{
			"roleArn":   pulumi.String("arn:aws:iam::123456789012:role/eks"),
			"vpcConfig": pulumi.Map{"subnetIds": pulumi.ToStringArray([]string{"subnet-1"})},
		}, &cluster)
		ctx.Export("known", cluster.Endpoint.ApplyT(func(string) bool { return resolved.Swap(true) }))
		return err
	})
	stack.Preview().MustSucceed()
	if resolved.Load() {
		t.Error("the endpoint was known in the first preview")
	}
	stack.Up().MustSucceed()
	if !resolved.Load() {
		t.Error("the endpoint never became known")
	}
	authority := rig.Decode[map[string]string](t, stack.Export().Resource("main").Outputs["certificateAuthority"])
	certificate, err := base64.StdEncoding.DecodeString(authority["data"])
	if err != nil || !x509.NewCertPool().AppendCertsFromPEM(certificate) {
		t.Errorf("the CA is not base64 of a certificate: %q", authority["data"])
	}
}

func TestTemplateVersionRisesWithLaunchData(t *testing.T) {
	t.Parallel()
	template := func(owner, instanceType string, options ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			return ctx.RegisterResource("aws:ec2/launchTemplate:LaunchTemplate", "nodes", pulumi.Map{
				"instanceType": pulumi.String(instanceType),
				"tags":         pulumi.StringMap{"Owner": pulumi.String(owner)},
			}, &custom{}, options...)
		}
	}
	stack := rig.New(t).Inline("versions", template("a", "t3.small"))
	stack.SetConfig("aws:defaultTags", `{"tags": {"Env": "dev", "Owner": "default"}}`)
	stack.Up().MustSucceed()

	for _, step := range []struct {
		name    string
		program pulumi.RunFunc
		changes []string
		version int
	}{
		{"own tags", template("b", "t3.small"), []string{"update nodes"}, 1},
		{"ignored", template("b", "t3.large", pulumi.IgnoreChanges([]string{"instanceType"})), nil, 1},
		{"launch data", template("b", "t3.large"), []string{"update nodes"}, 2},
	} {
		stack.SetProgram(step.program)
		if got := stack.Up().MustSucceed().Changes(); !slices.Equal(got, step.changes) {
			t.Errorf("%s: got the changes %q, want %q", step.name, got, step.changes)
		}
		outputs := stack.Export().Resource("nodes").Outputs
		if got := rig.Decode[int](t, outputs["latestVersion"]); got != step.version {
			t.Errorf("%s: got version %d, want %d", step.name, got, step.version)
		}
		if got := rig.Decode[map[string]string](t, outputs["tagsAll"]); !maps.Equal(got, map[string]string{"Env": "dev", "Owner": "b"}) {
			t.Errorf("%s: got tagsAll %v", step.name, got)
		}
	}
}

func TestProjectFolderWithRemoteComponent(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Project("tests/rig/internal/fleetuser")
	stack.SetConfig("size", "3")
	result := stack.Up().MustSucceed()
	state := stack.Export()
	if got, want := rig.Decode[string](t, result.Outputs["vpcId"].Value), state.Resource("web-vpc").ID; got != string(want) {
		t.Errorf("got the output %q, want %q", got, want)
	}
	if got := rig.Decode[int](t, state.Resource("web-group").Inputs["desiredCapacity"]); got != 3 {
		t.Errorf("got the size %d, want the config's 3", got)
	}
	stack.Preview().MustChangeNothing()
}
