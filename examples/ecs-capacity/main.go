// An ECS cluster whose capacity provider scales a Group of container instances.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("platform")}); err != nil {
		return err
	}
	network, err := scaffold.NewNetwork(ctx)
	if err != nil {
		return err
	}
	cluster, err := ecs.NewCluster(ctx, "cluster", nil)
	if err != nil {
		return err
	}
	ctx.Export("clusterName", cluster.Name)
	template, err := newLaunchTemplate(ctx, cluster)
	if err != nil {
		return err
	}
	group, err := autoscaling.NewGroup(ctx, "hosts", &autoscaling.GroupArgs{
		MinSize:            pulumi.Int(1),
		MaxSize:            pulumi.Int(4),
		VpcZoneIdentifiers: network.PublicSubnets,
		LaunchTemplate:     autoscaling.GroupLaunchTemplateArgs{Id: template.ID(), Version: pulumi.Sprintf("%d", template.LatestVersion)},
		// ECS adds this tag, and a later update would remove it unless it is listed.
		Tags: autoscaling.GroupTagArray{autoscaling.GroupTagArgs{
			Key: pulumi.String("AmazonECSManaged"), Value: pulumi.String("true"), PropagateAtLaunch: pulumi.Bool(true),
		}},
	})
	if err != nil {
		return err
	}
	capacity, err := ecs.NewCapacityProvider(ctx, "capacity", &ecs.CapacityProviderArgs{
		AutoScalingGroupProvider: ecs.CapacityProviderAutoScalingGroupProviderArgs{
			AutoScalingGroupArn: group.Arn,
			ManagedScaling:      ecs.CapacityProviderAutoScalingGroupProviderManagedScalingArgs{Status: pulumi.String("ENABLED")},
		},
	})
	if err != nil {
		return err
	}
	_, err = ecs.NewClusterCapacityProviders(ctx, "providers", &ecs.ClusterCapacityProvidersArgs{
		ClusterName:       cluster.Name,
		CapacityProviders: pulumi.StringArray{capacity.Name},
	})
	return err
}

func newLaunchTemplate(ctx *pulumi.Context, cluster *ecs.Cluster) (*ec2.LaunchTemplate, error) {
	image, err := scaffold.Image(ctx, scaffold.ECSHost)
	if err != nil {
		return nil, err
	}
	profile, err := scaffold.NewInstanceProfile(ctx, "host", "service-role/AmazonEC2ContainerServiceforEC2Role")
	if err != nil {
		return nil, err
	}
	return ec2.NewLaunchTemplate(ctx, "host-template", &ec2.LaunchTemplateArgs{
		ImageId:            image,
		InstanceType:       pulumi.String("t3.small"),
		IamInstanceProfile: ec2.LaunchTemplateIamInstanceProfileArgs{Arn: profile.Arn},
		UserData: userdata.Builder{Log: ctx.Log}.ECS(userdata.ECSArgs{
			ClusterName: cluster.Name,
			Config: pulumi.Map{
				"ECS_INSTANCE_ATTRIBUTES":    pulumi.StringMap{"pool": pulumi.String("web")},
				"ECS_CONTAINER_STOP_TIMEOUT": pulumi.String("60s"),
			},
		}),
	})
}
