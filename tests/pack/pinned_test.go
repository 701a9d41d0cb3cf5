package pack_test

import (
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// typedNodes is a node group that lists its instance types, which EKS refuses once its template has one too.
func typedNodes(templateType pulumi.StringPtrInput, pinned bool) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		template, err := ec2.NewLaunchTemplate(ctx, "template", &ec2.LaunchTemplateArgs{InstanceType: templateType})
		if err != nil {
			return err
		}
		reference := eks.NodeGroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.Sprintf("%d", template.LatestVersion)}
		if pinned {
			reference.Version = pulumi.String("1")
		}
		_, err = eks.NewNodeGroup(ctx, "nodes", &eks.NodeGroupArgs{
			ClusterName: pulumi.String("shop"), NodeRoleArn: pulumi.String("role"), SubnetIds: pulumi.ToStringArray([]string{"subnet-1"}),
			ScalingConfig: eks.NodeGroupScalingConfigArgs{MinSize: pulumi.Int(1), DesiredSize: pulumi.Int(1), MaxSize: pulumi.Int(1)},
			InstanceTypes: pulumi.ToStringArray([]string{"m6i.large"}), LaunchTemplate: reference,
		})
		return err
	}
}

func TestAPinnedGroupIsNotJudgedByItsTemplatesNextVersion(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("shop", typedNodes(pulumi.String("m7i.large"), true))
	stack.Preview(rig.Pack("")).MustBeBlockedBy("eks-launch-template")

	stack.SetProgram(typedNodes(nil, true))
	stack.Up(rig.Pack("")).MustBeClean()
	stack.SetProgram(typedNodes(pulumi.String("m7i.large"), true))
	stack.Preview(rig.Pack("")).MustBeClean()
	stack.SetProgram(typedNodes(pulumi.String("m7i.large"), false))
	stack.Preview(rig.Pack("")).MustBeBlockedBy("eks-launch-template")
}
