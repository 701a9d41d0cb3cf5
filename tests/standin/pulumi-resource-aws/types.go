package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/autoscaling"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ecs"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/iam"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ssm"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// resourceType is what the stand-in knows of one type.
type resourceType struct {
	// args is the SDK's argument struct, which says what inputs are allowed.
	args pulumi.Input
	// idPrefix starts a made-up id. Without one, the id is the resource's name.
	idPrefix string
	// name is the input that is auto-named, if any. A change to it replaces the resource.
	name resource.PropertyKey
	// replaceOn lists, between spaces, the other inputs that cannot change in place.
	replaceOn string
	// computed gives the outputs that AWS adds, other than id, arn and tagsAll.
	computed func(object) fields
}

var types = map[string]resourceType{
	"aws:autoscaling/group:Group":                               {autoscaling.GroupArgs{}, "", "name", "", groupOutputs},
	"aws:autoscaling/tag:Tag":                                   {autoscaling.TagArgs{}, "tag", "", "autoscalingGroupName", nil},
	"aws:ec2/eip:Eip":                                           {ec2.EipArgs{}, "eipalloc", "", "domain", eipOutputs},
	"aws:ec2/instance:Instance":                                 {ec2.InstanceArgs{}, "i", "", "ami subnetId keyName", instanceOutputs},
	"aws:ec2/internetGateway:InternetGateway":                   {ec2.InternetGatewayArgs{}, "igw", "", "", nil},
	"aws:ec2/launchTemplate:LaunchTemplate":                     {ec2.LaunchTemplateArgs{}, "lt", "name", "", templateOutputs},
	"aws:ec2/natGateway:NatGateway":                             {ec2.NatGatewayArgs{}, "nat", "", "subnetId allocationId", nil},
	"aws:ec2/route:Route":                                       {ec2.RouteArgs{}, "r", "", "routeTableId destinationCidrBlock", nil},
	"aws:ec2/routeTable:RouteTable":                             {ec2.RouteTableArgs{}, "rtb", "", "vpcId", nil},
	"aws:ec2/routeTableAssociation:RouteTableAssociation":       {ec2.RouteTableAssociationArgs{}, "rtbassoc", "", "subnetId", nil},
	"aws:ec2/securityGroup:SecurityGroup":                       {ec2.SecurityGroupArgs{}, "sg", "name", "vpcId description", nil},
	"aws:ec2/subnet:Subnet":                                     {ec2.SubnetArgs{}, "subnet", "", "vpcId cidrBlock availabilityZone", nil},
	"aws:ec2/vpc:Vpc":                                           {ec2.VpcArgs{}, "vpc", "", "cidrBlock", vpcOutputs},
	"aws:ecs/capacityProvider:CapacityProvider":                 {ecs.CapacityProviderArgs{}, "", "name", "", nil},
	"aws:ecs/cluster:Cluster":                                   {ecs.ClusterArgs{}, "", "name", "", nil},
	"aws:ecs/clusterCapacityProviders:ClusterCapacityProviders": {ecs.ClusterCapacityProvidersArgs{}, "providers", "", "clusterName", nil},
	"aws:ecs/service:Service":                                   {ecs.ServiceArgs{}, "", "name", "cluster launchType", nil},
	"aws:eks/cluster:Cluster":                                   {eks.ClusterArgs{}, "", "name", "roleArn", clusterOutputs},
	"aws:eks/fargateProfile:FargateProfile":                     {eks.FargateProfileArgs{}, "", "fargateProfileName", "clusterName selectors subnetIds", nil},
	"aws:eks/nodeGroup:NodeGroup":                               {eks.NodeGroupArgs{}, "", "nodeGroupName", "clusterName amiType instanceTypes subnetIds", nodeGroupOutputs},
	"aws:iam/instanceProfile:InstanceProfile":                   {iam.InstanceProfileArgs{}, "", "name", "path", nil},
	"aws:iam/role:Role":                                         {iam.RoleArgs{}, "", "name", "path", nil},
	"aws:iam/rolePolicyAttachment:RolePolicyAttachment":         {iam.RolePolicyAttachmentArgs{}, "attachment", "", "role policyArn", nil},
	"aws:s3/bucketObjectv2:BucketObjectv2":                      {s3.BucketObjectv2Args{}, "", "key", "bucket", nil},
	"aws:s3/bucketV2:BucketV2":                                  {s3.BucketV2Args{}, "", "bucket", "", nil},
	"aws:ssm/parameter:Parameter":                               {ssm.ParameterArgs{}, "", "name", "", nil},
}
