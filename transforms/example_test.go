package transforms_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/transforms"
)

// printTags stands in for AWS.
type printTags struct{ pulumi.MockResourceMonitor }

func (printTags) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	fmt.Println(args.Name, args.Inputs["tags"].Mappable())
	return args.Name, args.Inputs, nil
}

func deploy(program pulumi.RunFunc) {
	if err := pulumi.RunErr(program, pulumi.WithMocks("shop", "dev", printTags{})); err != nil {
		panic(err)
	}
}

func ExampleRegisterAutoTags() {
	deploy(func(ctx *pulumi.Context) error {
		if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("payments")}, autotag.Exclude("aws:iam/*")); err != nil {
			return err
		}
		return ctx.RegisterResource("aws:autoscaling/group:Group", "workers", nil, &pulumi.CustomResourceState{})
	})
	// Output: workers [map[key:Owner propagateAtLaunch:true value:payments]]
}

func ExampleWithAutoTags() {
	deploy(func(ctx *pulumi.Context) error {
		tagged := transforms.WithAutoTags(ctx, pulumi.StringMap{"Stack": pulumi.String(ctx.Stack())})
		return ctx.RegisterResource("aws:ec2/vpc:Vpc", "network", nil, &pulumi.CustomResourceState{}, tagged)
	})
	// Output: network map[Stack:dev]
}

func ExampleWithoutAutoTags() {
	deploy(func(ctx *pulumi.Context) error {
		if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("payments")}); err != nil {
			return err
		}
		return ctx.RegisterResource("aws:ecs/service:Service", "legacy", nil, &pulumi.CustomResourceState{}, transforms.WithoutAutoTags(ctx))
	})
	// Output: legacy <nil>
}
