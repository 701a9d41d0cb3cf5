package scaffold

import (
	"path"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// NewInstanceProfile creates a profile for EC2 instances, with a role that has the managed policies.
func NewInstanceProfile(ctx *pulumi.Context, name string, policies ...string) (*iam.InstanceProfile, error) {
	role, err := NewRole(ctx, name, "ec2.amazonaws.com", policies...)
	if err != nil {
		return nil, err
	}
	// A role's ARN ends in its name.
	return iam.NewInstanceProfile(ctx, name+"-profile", &iam.InstanceProfileArgs{Role: role.ApplyT(path.Base).(pulumi.StringOutput)})
}
