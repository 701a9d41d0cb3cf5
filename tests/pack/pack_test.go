package pack_test

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// nodes is a cluster, a template whose NodeConfig takes the cluster's outputs, and a node group.
func nodes(endpointField string, group eks.NodeGroupArgs) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		subnets := pulumi.ToStringArray([]string{"subnet-1", "subnet-2"})
		cluster, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{RoleArn: pulumi.String("role"), VpcConfig: eks.ClusterVpcConfigArgs{SubnetIds: subnets}})
		if err != nil {
			return err
		}
		config := pulumi.Sprintf("apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: %s\n    %s: %s\n    certificateAuthority: %s\n    cidr: %s\n",
			cluster.Name, endpointField, cluster.Endpoint, cluster.CertificateAuthority.Data().Elem(), cluster.KubernetesNetworkConfig.ServiceIpv4Cidr().Elem())
		template, err := ec2.NewLaunchTemplate(ctx, "template", &ec2.LaunchTemplateArgs{
			ImageId: pulumi.String("ami-1"), InstanceType: pulumi.String("m7i.large"),
			UserData: config.ApplyT(func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }).(pulumi.StringOutput),
		})
		if err != nil {
			return err
		}
		group.ClusterName, group.NodeRoleArn, group.SubnetIds = cluster.Name, pulumi.String("role"), subnets
		group.ScalingConfig = eks.NodeGroupScalingConfigArgs{MinSize: pulumi.Int(1), DesiredSize: pulumi.Int(1), MaxSize: pulumi.Int(1)}
		group.LaunchTemplate = eks.NodeGroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.Sprintf("%d", template.LatestVersion)}
		_, err = eks.NewNodeGroup(ctx, "nodes", &group)
		return err
	}
}

func TestAFaultThatAPreviewCannotSeeBlocksTheUpdateBeforeTheTemplateExists(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", nodes("apiServerEndpont", eks.NodeGroupArgs{}))
	if verdict := stack.Preview(rig.Pack("")).MustBeClean().Verdict("template", "nodeadm-config"); verdict != rig.NotApplicable {
		t.Errorf("unknown user data is %s", verdict)
	}
	if blocked := stack.Up(rig.Pack("")).MustBeBlockedBy("nodeadm-config"); !strings.Contains(blocked.Message, `line 6: unknown field "apiServerEndpont"`) {
		t.Errorf("got %s", blocked)
	}
	if state := stack.Export(); len(state.OfType("aws:eks/cluster:Cluster")) != 1 || len(state.OfType("aws:ec2/launchTemplate:LaunchTemplate")) != 0 {
		t.Error("want the cluster and no template")
	}
	stack.SetProgram(nodes("apiServerEndpoint", eks.NodeGroupArgs{}))
	stack.Up(rig.Pack("")).MustBeClean()
	stack.Preview(rig.Pack("")).MustBeClean()
}

func TestAFirstPreviewLinksAGroupToItsTemplate(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", nodes("apiServerEndpoint", eks.NodeGroupArgs{InstanceTypes: pulumi.ToStringArray([]string{"m7i.large"})}))
	if blocked := stack.Preview(rig.Pack("")).MustBeBlockedBy("eks-launch-template"); blocked.Resource != "nodes" {
		t.Errorf("got %s", blocked)
	}
}

func TestTheRemediation(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", func(ctx *pulumi.Context) error {
		args := &ec2.VpcArgs{CidrBlock: pulumi.ToSecret("10.0.0.0/16").(pulumi.StringOutput)}
		if _, err := ec2.NewVpc(ctx, "ignoring", args, pulumi.IgnoreChanges([]string{"tags"})); err != nil {
			return err
		}
		_, err := ec2.NewVpc(ctx, "vpc", args)
		return err
	})
	const tags = `"tags": {"At": "${organization}/${project}/${stack}", "Team": "${tag:team}", "Missing": "${tag:missing}"}`
	if out := stack.Pulumi("stack", "tag", "set", "team", "pay"); out.Code != 0 {
		t.Fatal(out)
	}
	advised := stack.Preview(rig.Pack(`{"auto-tag": {"enforcementLevel": "advisory", ` + tags + `}}`)).MustSucceed()
	if len(advised.Remediations) > 0 || !slices.ContainsFunc(advised.Violations, func(v rig.Violation) bool { return strings.Contains(v.Message, `would add "At"=`) }) {
		t.Errorf("at advisory: %v", advised.Violations)
	}

	pack := rig.Pack(`{"auto-tag": {` + tags + `}}`)
	if got := stack.Up(pack).MustSucceed().Violations; len(got) != 1 || !strings.Contains(got[0].Message, "the stack has no such tag") {
		t.Errorf("violations: %v", got)
	}
	state := stack.Export()
	if got := rig.Decode[map[string]string](t, state.Resource("vpc").Inputs["tags"]); !maps.Equal(got, map[string]string{"At": "organization/shop/dev", "Team": "pay"}) {
		t.Errorf("tags: %v", got)
	}
	if _, secret := state.Resource("vpc").Inputs["cidrBlock"].(map[string]any); !secret || state.Resource("ignoring").Inputs["tags"] != nil {
		t.Errorf("a secret was revealed, or ignoreChanges was not honoured: %v", state.Resources)
	}
	stack.Up(pack).MustChangeNothing()
	// The docs warn of this.
	if changes := stack.Preview().MustSucceed().Changes(); !slices.Equal(changes, []string{"update vpc"}) {
		t.Errorf("without the pack: %v", changes)
	}
}

func TestBadConfigurationStopsThePackAtStartUp(t *testing.T) {
	t.Parallel()
	result := rig.New(t).Inline("shop", func(*pulumi.Context) error { return nil }).Preview(rig.Pack(`{"tag-limits": {"exclude": ["aws:s3/["]}}`))
	if result.Err == nil || !strings.Contains(result.Err.Error()+result.Text, `tag-limits: exclude: bad pattern "aws:s3/["`) {
		t.Errorf("got %v", result.Err)
	}
}

func TestAnOrganisationsOwnPack(t *testing.T) {
	t.Parallel()
	env, binary := rig.New(t), rig.Build(t, "examples/custom-pack")
	stack := env.Inline("shop", func(ctx *pulumi.Context) error {
		_, err := ec2.NewInstance(ctx, "web", &ec2.InstanceArgs{InstanceType: pulumi.String("t3.small"), UserData: pulumi.String("#!/bin/sh\nfi\n")})
		return err
	})
	result := stack.Preview(rig.PolicyPack{Path: binary})
	result.MustBeBlockedBy("instance-types")
	result.MustBeBlockedBy("user-data-syntax")
	stack.Up(rig.PolicyPack{Path: binary, Config: `{"instance-types": {"allowed": ["t3.small"]}, "user-data-syntax": {"exclude": ["*::web"]}}`}).MustBeClean()
	if out := env.Run(stack.Dir, binary, "audit", stack.ExportFile()); out.Code != 1 || !strings.Contains(out.Stdout, "instance-types") {
		t.Errorf("audit: %s", out)
	}
}
