// An autoscaling Group takes its tags as a list, so a tagger that gives every resource a map breaks it.
// Set autoTags to true to use Plumbline's transform instead.
package main

import (
	"context"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
	"github.com/plumbline-iac/plumbline/transforms"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		tags := pulumi.StringMap{"Owner": pulumi.String("payments"), "Env": pulumi.String("dev")}
		var err error
		if config.GetBool(ctx, "autoTags") {
			err = transforms.RegisterAutoTags(ctx, tags)
		} else {
			err = registerNaiveTagger(ctx, tags)
		}
		if err != nil {
			return err
		}
		return createGroup(ctx)
	})
}

// registerNaiveTagger is the mistake: it takes every type's tags to be a map.
func registerNaiveTagger(ctx *pulumi.Context, tags pulumi.StringMap) error {
	return ctx.RegisterResourceTransform(func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		if !strings.HasPrefix(args.Type, "aws:") {
			return nil
		}
		args.Props["tags"] = tags
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
	})
}

func createGroup(ctx *pulumi.Context) error {
	zones, err := scaffold.Zones(ctx)
	if err != nil {
		return err
	}
	image, err := scaffold.Image(ctx, scaffold.AmazonLinux)
	if err != nil {
		return err
	}
	vpc, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{CidrBlock: pulumi.String("10.0.0.0/16")})
	if err != nil {
		return err
	}
	subnet, err := ec2.NewSubnet(ctx, "subnet", &ec2.SubnetArgs{
		VpcId:            vpc.ID(),
		AvailabilityZone: pulumi.String(zones[0]),
		CidrBlock:        pulumi.String("10.0.0.0/24"),
	})
	if err != nil {
		return err
	}
	template, err := ec2.NewLaunchTemplate(ctx, "web", &ec2.LaunchTemplateArgs{
		ImageId:      image,
		InstanceType: pulumi.String("t3.micro"),
	})
	if err != nil {
		return err
	}
	group, err := autoscaling.NewGroup(ctx, "web", &autoscaling.GroupArgs{
		MinSize:            pulumi.Int(1),
		MaxSize:            pulumi.Int(2),
		VpcZoneIdentifiers: pulumi.StringArray{subnet.ID()},
		LaunchTemplate: autoscaling.GroupLaunchTemplateArgs{
			Id:      template.ID(),
			Version: pulumi.Sprintf("%d", template.LatestVersion),
		},
	})
	if err != nil {
		return err
	}
	ctx.Export("groupTags", group.Tags)
	return nil
}
