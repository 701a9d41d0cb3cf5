// Command pulumi-resource-fleet is a remote component provider for tests.
//
// Its one component, "fleet:index:Fleet", has two children, which are
// registered from this process and so are out of reach of a program's
// in-process transformations:
//
//	NAME-vpc     an aws Vpc with the tag Name=NAME
//	NAME-group   an aws autoscaling Group with the tag Role=worker, not propagated; its desiredCapacity
//	             is the component's "size" input, and its serviceLinkedRoleArn depends on the Vpc
//
// Its outputs are "vpcId" and "groupName".
package main

import (
	"fmt"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
)

const fleetType = "fleet:index:Fleet"

type fleet struct {
	pulumi.ResourceState
	VpcID     pulumi.StringOutput `pulumi:"vpcId"`
	GroupName pulumi.StringOutput `pulumi:"groupName"`
}

type fleetArgs struct {
	Size pulumi.IntInput `pulumi:"size"`
}

type child struct {
	pulumi.CustomResourceState
	Name pulumi.StringOutput `pulumi:"name"`
}

func main() {
	options := provider.Options{Name: "fleet", Version: "1.0.0", Schema: []byte(`{"name": "fleet"}`), Construct: construct}
	if err := provider.MainWithOptions(options); err != nil {
		log.Fatal(err)
	}
}

func construct(
	ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	if token != fleetType {
		return nil, fmt.Errorf("unknown component %q; the only one is %q", token, fleetType)
	}
	args := fleetArgs{Size: pulumi.Int(1)}
	if err := inputs.CopyTo(&args); err != nil {
		return nil, err
	}
	var component fleet
	if err := ctx.RegisterComponentResource(token, name, &component, options); err != nil {
		return nil, err
	}

	var vpc, group child
	if err := ctx.RegisterResource("aws:ec2/vpc:Vpc", name+"-vpc", pulumi.Map{
		"cidrBlock": pulumi.String("10.0.0.0/16"),
		"tags":      pulumi.StringMap{"Name": pulumi.String(name)},
	}, &vpc, pulumi.Parent(&component), pulumi.Version("6.83.4")); err != nil {
		return nil, err
	}
	if err := ctx.RegisterResource("aws:autoscaling/group:Group", name+"-group", pulumi.Map{
		"minSize":              pulumi.Int(0),
		"maxSize":              pulumi.Int(10),
		"desiredCapacity":      args.Size,
		"serviceLinkedRoleArn": pulumi.Sprintf("arn:aws:iam::123456789012:role/%s", vpc.ID()),
		"tags": pulumi.Array{
			pulumi.Map{"key": pulumi.String("Role"), "value": pulumi.String("worker"), "propagateAtLaunch": pulumi.Bool(false)},
		},
	}, &group, pulumi.Parent(&component), pulumi.Version("6.83.4")); err != nil {
		return nil, err
	}
	component.VpcID, component.GroupName = vpc.ID().ToStringOutput(), group.Name
	return provider.NewConstructResult(&component)
}
