// A bastion that an autoscaling Group keeps running, set up by cloud-config and a script.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
	"github.com/plumbline-iac/plumbline/outputs"
	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)

const welcome = `#!/bin/bash
mkdir -p /etc/motd.d
echo {{printf "Bastion for %s (%s)" .ID .CidrBlock | shellQuote}} > /etc/motd.d/bastion
`

func bastionUserData(vpc *ec2.Vpc, publicKey string) pulumi.StringOutput {
	return userdata.MIME(
		userdata.CloudConfig(pulumi.Map{
			"package_upgrade": pulumi.Bool(true),
			"packages":        pulumi.ToStringArray([]string{"nmap-ncat", "tmux"}),
			"ssh_pwauth":      pulumi.Bool(false),
			"users": pulumi.Array{pulumi.Map{
				"name":                pulumi.String("jump"),
				"gecos":               pulumi.Sprintf("Access to %s", vpc.ID()),
				"ssh_authorized_keys": pulumi.StringArray{pulumi.String(publicKey)},
			}},
		}),
		userdata.Script(outputs.Template(welcome, pulumi.Map{"ID": vpc.ID(), "CidrBlock": vpc.CidrBlock})),
	)
}

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	publicKey, allowed := config.Require(ctx, "sshPublicKey"), config.Require(ctx, "allowedCidr")
	if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("platform")}); err != nil {
		return err
	}
	network, err := scaffold.NewNetwork(ctx)
	if err != nil {
		return err
	}
	image, err := scaffold.Image(ctx, scaffold.AmazonLinux)
	if err != nil {
		return err
	}
	firewall, err := ec2.NewSecurityGroup(ctx, "ssh", &ec2.SecurityGroupArgs{
		VpcId: network.VPC.ID(),
		Ingress: ec2.SecurityGroupIngressArray{ec2.SecurityGroupIngressArgs{
			Protocol: pulumi.String("tcp"), FromPort: pulumi.Int(22), ToPort: pulumi.Int(22),
			CidrBlocks: pulumi.StringArray{pulumi.String(allowed)},
		}},
		Egress: ec2.SecurityGroupEgressArray{ec2.SecurityGroupEgressArgs{
			Protocol: pulumi.String("-1"), FromPort: pulumi.Int(0), ToPort: pulumi.Int(0),
			CidrBlocks: pulumi.StringArray{pulumi.String("0.0.0.0/0")},
		}},
	})
	if err != nil {
		return err
	}
	template, err := ec2.NewLaunchTemplate(ctx, "bastion", &ec2.LaunchTemplateArgs{
		ImageId:             image,
		InstanceType:        pulumi.String("t3.micro"),
		VpcSecurityGroupIds: pulumi.StringArray{firewall.ID()},
		UserData:            bastionUserData(network.VPC, publicKey),
	})
	if err != nil {
		return err
	}
	group, err := autoscaling.NewGroup(ctx, "bastions", &autoscaling.GroupArgs{
		MinSize:            pulumi.Int(1),
		MaxSize:            pulumi.Int(1),
		VpcZoneIdentifiers: network.PublicSubnets,
		LaunchTemplate: autoscaling.GroupLaunchTemplateArgs{
			Id:      template.ID(),
			Version: pulumi.Sprintf("%d", template.LatestVersion),
		},
		InstanceRefresh: autoscaling.GroupInstanceRefreshArgs{Strategy: pulumi.String("Rolling")},
	})
	if err != nil {
		return err
	}
	ctx.Export("groupName", group.Name)
	return nil
}
