// An EKS cluster whose managed nodes run a custom AL2023 image, so the user data has to say how they join.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)

var tags = pulumi.StringMap{"Owner": pulumi.String("payments"), "Env": pulumi.String("dev")}

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	// A node group's own tags stop at the group. Only the template's tag specifications reach nodes and volumes.
	if err := transforms.RegisterAutoTags(ctx, tags, autotag.TagSpecifications()); err != nil {
		return err
	}
	network, err := scaffold.NewNetwork(ctx)
	if err != nil {
		return err
	}
	subnets, err := network.AddPrivateSubnets(ctx)
	if err != nil {
		return err
	}
	cluster, err := scaffold.NewCluster(ctx, subnets)
	if err != nil {
		return err
	}
	ctx.Export("clusterName", cluster.Name)
	template, err := newLaunchTemplate(ctx, cluster)
	if err != nil {
		return err
	}
	if err := addNodeGroup(ctx, cluster, template, subnets); err != nil {
		return err
	}
	return addFargateProfile(ctx, cluster, subnets)
}

func newLaunchTemplate(ctx *pulumi.Context, cluster *eks.Cluster) (*ec2.LaunchTemplate, error) {
	image, err := scaffold.Image(ctx, scaffold.EKSNode)
	if err != nil {
		return nil, err
	}
	return ec2.NewLaunchTemplate(ctx, "node-template", &ec2.LaunchTemplateArgs{
		ImageId:      image,
		InstanceType: pulumi.String("t3.medium"),
		UserData: userdata.AL2023(userdata.AL2023Args{
			Cluster: &userdata.Cluster{
				Name:                 cluster.Name,
				Endpoint:             cluster.Endpoint,
				CertificateAuthority: cluster.CertificateAuthority.Data(),
				ServiceCIDR:          cluster.KubernetesNetworkConfig.ServiceIpv4Cidr(),
			},
			Labels:        pulumi.StringMap{"example.com/pool": pulumi.String("general")},
			KubeletConfig: pulumi.Map{"containerLogMaxSize": pulumi.String("50Mi")},
		}),
	})
}

func addNodeGroup(ctx *pulumi.Context, cluster *eks.Cluster, template *ec2.LaunchTemplate, subnets pulumi.StringArray) error {
	role, err := scaffold.NewNodeRole(ctx)
	if err != nil {
		return err
	}
	nodes, err := eks.NewNodeGroup(ctx, "nodes", &eks.NodeGroupArgs{
		ClusterName: cluster.Name,
		NodeRoleArn: role,
		SubnetIds:   subnets,
		LaunchTemplate: eks.NodeGroupLaunchTemplateArgs{
			Id: template.ID(),
			// EKS would turn "$Latest" into a number, and every later update would see a difference.
			Version: pulumi.Sprintf("%d", template.LatestVersion),
		},
		ScalingConfig: eks.NodeGroupScalingConfigArgs{MinSize: pulumi.Int(1), DesiredSize: pulumi.Int(2), MaxSize: pulumi.Int(4)},
	}, transforms.WithIgnoreAutoscaledSize(ctx))
	if err != nil {
		return err
	}

	// EKS makes the autoscaling group, so no transform sees it. The template already tags its instances.
	group := nodes.Resources.Index(pulumi.Int(0)).AutoscalingGroups().Index(pulumi.Int(0)).Name().Elem()
	for key, value := range tags {
		_, err := autoscaling.NewTag(ctx, "nodes-"+key, &autoscaling.TagArgs{
			AutoscalingGroupName: group,
			Tag:                  autoscaling.TagTagArgs{Key: pulumi.String(key), Value: value, PropagateAtLaunch: pulumi.Bool(false)},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func addFargateProfile(ctx *pulumi.Context, cluster *eks.Cluster, subnets pulumi.StringArray) error {
	role, err := scaffold.NewRole(ctx, "fargate", "eks-fargate-pods.amazonaws.com", "AmazonEKSFargatePodExecutionRolePolicy")
	if err != nil {
		return err
	}
	_, err = eks.NewFargateProfile(ctx, "jobs", &eks.FargateProfileArgs{
		ClusterName:         cluster.Name,
		PodExecutionRoleArn: role,
		SubnetIds:           subnets,
		Selectors:           eks.FargateProfileSelectorArray{eks.FargateProfileSelectorArgs{Namespace: pulumi.String("jobs")}},
	})
	return err
}
