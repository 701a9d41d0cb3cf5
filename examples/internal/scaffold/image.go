package scaffold

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

// The public SSM parameters in which AWS names its newest x86-64 images.
const (
	AmazonLinux = "/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"
	ECSHost     = "/aws/service/ecs/optimized-ami/amazon-linux-2023/recommended/image_id"
	EKSNode     = "/aws/service/eks/optimized-ami/" + KubernetesVersion + "/amazon-linux-2023/x86_64/standard/recommended/image_id"
)

// Image returns the stack's imageId setting, or else the AMI that the parameter names today. Set imageId on a stack
// that is to last: otherwise its instances change whenever AWS publishes an image.
func Image(ctx *pulumi.Context, parameter string) (pulumi.String, error) {
	if id := config.Get(ctx, "imageId"); id != "" {
		return pulumi.String(id), nil
	}
	newest, err := ssm.LookupParameter(ctx, &ssm.LookupParameterArgs{Name: parameter})
	if err != nil {
		return "", err
	}
	return pulumi.String(newest.Value), nil
}
