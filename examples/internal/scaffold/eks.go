package scaffold

import (
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// KubernetesVersion is the version of the examples' clusters and nodes.
const KubernetesVersion = "1.35"

// NewCluster creates an EKS control plane and its role.
func NewCluster(ctx *pulumi.Context, subnets pulumi.StringArray) (*eks.Cluster, error) {
	role, err := NewRole(ctx, "cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy")
	if err != nil {
		return nil, err
	}
	return eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
		RoleArn:   role,
		Version:   pulumi.String(KubernetesVersion),
		VpcConfig: eks.ClusterVpcConfigArgs{SubnetIds: subnets},
		AccessConfig: eks.ClusterAccessConfigArgs{
			AuthenticationMode:                      pulumi.String("API"),
			BootstrapClusterCreatorAdminPermissions: pulumi.Bool(true),
		},
	})
}

// NewNodeRole creates the role that EKS nodes run as, and returns its ARN.
func NewNodeRole(ctx *pulumi.Context) (pulumi.StringOutput, error) {
	return NewRole(ctx, "node", "ec2.amazonaws.com",
		"AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryPullOnly")
}

// NewRole creates a role for an AWS service and returns its ARN. Whatever uses the ARN waits for the managed
// policies, and is deleted before they are detached.
func NewRole(ctx *pulumi.Context, name, service string, policies ...string) (pulumi.StringOutput, error) {
	role, err := iam.NewRole(ctx, name, &iam.RoleArgs{
		AssumeRolePolicy: pulumi.String(fmt.Sprintf(
			`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":%q},"Action":"sts:AssumeRole"}]}`,
			service)),
	})
	if err != nil {
		return pulumi.StringOutput{}, err
	}
	ready := pulumi.StringArray{role.Arn}
	for _, policy := range policies {
		attachment, err := iam.NewRolePolicyAttachment(ctx, name+"-"+policy, &iam.RolePolicyAttachmentArgs{
			Role:      role.Name,
			PolicyArn: pulumi.String("arn:aws:iam::aws:policy/" + policy),
		})
		if err != nil {
			return pulumi.StringOutput{}, err
		}
		ready = append(ready, attachment.PolicyArn)
	}
	return ready.ToStringArrayOutput().Index(pulumi.Int(0)), nil
}
