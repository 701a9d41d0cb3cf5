//go:build aws

package aws_test

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/userdata"
)

// motoImage is one of the images that moto knows.
const motoImage = "ami-12c6146b"

// platform is a VPC, a Group with its launch template, and an EKS cluster with a node group. Only the Group has a tag.
func platform(ctx *pulumi.Context, templateOptions ...pulumi.ResourceOption) error {
	vpc, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})
	if err != nil {
		return err
	}
	subnet, err := ec2.NewSubnet(ctx, "subnet", &ec2.SubnetArgs{VpcId: vpc.ID(), CidrBlock: pulumi.String("10.0.0.0/24")})
	if err != nil {
		return err
	}
	subnets := pulumi.StringArray{subnet.ID()}
	if err := webGroup(ctx, subnets, templateOptions); err != nil {
		return err
	}
	return cluster(ctx, subnets, templateOptions)
}

func webGroup(ctx *pulumi.Context, subnets pulumi.StringArray, templateOptions []pulumi.ResourceOption) error {
	template, err := ec2.NewLaunchTemplate(ctx, "web-template", &ec2.LaunchTemplateArgs{
		ImageId:      pulumi.String(motoImage),
		InstanceType: pulumi.String("t3.micro"),
		UserData:     pulumi.String("IyEvYmluL3NoCmVjaG8gcmVhZHkK"), // #!/bin/sh, echo ready
	}, templateOptions...)
	if err != nil {
		return err
	}
	_, err = autoscaling.NewGroup(ctx, "web", &autoscaling.GroupArgs{
		MinSize:            pulumi.Int(2),
		MaxSize:            pulumi.Int(2),
		VpcZoneIdentifiers: subnets,
		LaunchTemplate:     autoscaling.GroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.Sprintf("%d", template.LatestVersion)},
		Tags: autoscaling.GroupTagArray{
			autoscaling.GroupTagArgs{Key: pulumi.String("Scaler"), Value: pulumi.String("off"), PropagateAtLaunch: pulumi.Bool(false)},
		},
	})
	return err
}

// moto reports a template's own tags as a tag specification too, which would diff on every update.
var ignoreMotoEcho = pulumi.IgnoreChanges([]string{"tagSpecifications"})

func cluster(ctx *pulumi.Context, subnets pulumi.StringArray, templateOptions []pulumi.ResourceOption) error {
	role, err := iam.NewRole(ctx, "role", &iam.RoleArgs{AssumeRolePolicy: pulumi.String(
		`{"Statement":[{"Action":"sts:AssumeRole","Effect":"Allow","Principal":{"Service":"eks.amazonaws.com"}}],"Version":"2012-10-17"}`)})
	if err != nil {
		return err
	}
	control, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
		RoleArn:   role.Arn,
		Version:   pulumi.String("1.33"),
		VpcConfig: eks.ClusterVpcConfigArgs{SubnetIds: subnets},
	})
	if err != nil {
		return err
	}
	// moto's CA is not a certificate, so this is the form that EKS merges, without the cluster's values.
	template, err := ec2.NewLaunchTemplate(ctx, "node-template", &ec2.LaunchTemplateArgs{
		UserData: userdata.AL2023(userdata.AL2023Args{Labels: pulumi.StringMap{"team": pulumi.String("payments")}}),
	}, templateOptions...)
	if err != nil {
		return err
	}
	_, err = eks.NewNodeGroup(ctx, "nodes", &eks.NodeGroupArgs{
		ClusterName:    control.Name,
		NodeRoleArn:    role.Arn,
		SubnetIds:      subnets,
		AmiType:        pulumi.String("AL2023_x86_64_STANDARD"),
		LaunchTemplate: eks.NodeGroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.Sprintf("%d", template.LatestVersion)},
		ScalingConfig:  eks.NodeGroupScalingConfigArgs{MinSize: pulumi.Int(1), DesiredSize: pulumi.Int(1), MaxSize: pulumi.Int(2)},
	}, pulumi.IgnoreChanges([]string{"remoteAccess"})) // moto invents a value, which would replace the group.
	return err
}
