package transforms

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
)

func TestAnOuterScopesPlacesGetTheNearestValue(t *testing.T) {
	m := run(t, func(p mocked) {
		must(RegisterAutoTags(p.Context, pulumi.StringMap{"Owner": pulumi.String("platform"), "Env": pulumi.String("prod")}, autotag.TagSpecifications("instance")))
		p.add("aws:ec2/launchTemplate:LaunchTemplate", "template", nil, WithAutoTags(p.Context, owner("payments")))
	})
	launched := m.registered["template"].Inputs["tagSpecifications"].ArrayValue()[0].ObjectValue()["tags"].ObjectValue()
	if len(launched) != 2 || launched["Owner"].StringValue() != "payments" {
		t.Errorf("instances get %v", launched)
	}
}

func TestWithoutAutoTags(t *testing.T) {
	run(t, func(p mocked) {
		must(RegisterAutoTags(p.Context, pulumi.StringMap{"Env": pulumi.String("dev")}))
		with, without := WithAutoTags(p.Context, owner("team")), WithoutAutoTags(p.Context)
		p.vpc("out", nil, without)
		p.vpc("in", nil)
		p.vpc("listed last", nil, with, without)
		team := p.team(with, without)
		p.vpc("child", nil, team)
		p.vpc("handed down", nil, team, with)
		p.vpc("back in", nil, team, WithAutoTags(p.Context, owner("own")))
	}).want(t, map[string]string{"out": "null", "in": "{Env:dev}", "listed last": "null", "child": "null", "handed down": "null", "back in": "{Owner:own}"})
}

func TestATransformationRunsOnceAndSeesItsOwnTypes(t *testing.T) {
	calls := 0
	prefix := func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
		calls++
		tags := args.Props.(*vpcArgs).Tags.(pulumi.StringMap)
		tags["Name"] = "prod-" + tags["Name"].(pulumi.String)
		return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: args.Opts}
	}
	run(t, func(p mocked) {
		id := p.vpc("source", nil).ID().ToStringOutput()
		must(RegisterAutoTags(p.Context, pulumi.StringMap{"Owner": pulumi.String("pay"), "Source": id}))
		p.vpc("earlier", pulumi.StringMap{"Name": pulumi.String("a")}, pulumi.Transformations([]pulumi.ResourceTransformation{prefix}))
		must(p.RegisterStackTransformation(prefix))
		p.vpc("later", pulumi.StringMap{"Name": pulumi.String("b"), "Id": id})
	}).want(t, map[string]string{"earlier": "{Name:prod-a,Owner:pay,Source:source-id}", "later": "{Id:source-id,Name:prod-b,Owner:pay,Source:source-id}"})
	if calls != 2 {
		t.Errorf("it was called %d times for two resources", calls)
	}
}

func TestTheStacksTransformationsAreCounted(t *testing.T) {
	run(t, func(p mocked) {
		must(p.RegisterStackTransformation(func(*pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult { return nil }))
		if count := stackTransformations(p.Context); count != 1 {
			t.Errorf("got %d; this SDK keeps them elsewhere", count)
		}
	})
}
