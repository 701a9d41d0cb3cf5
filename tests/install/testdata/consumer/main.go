// A user's new program. It names types by token, to spare the test a second build of the AWS SDK.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("payments")}); err != nil {
			return err
		}
		var template, group pulumi.CustomResourceState
		if err := ctx.RegisterResource("aws:ec2/launchTemplate:LaunchTemplate", "template", pulumi.Map{
			"userData": userdata.AL2023(userdata.AL2023Args{Labels: pulumi.StringMap{"team": pulumi.String("payments")}}),
		}, &template); err != nil {
			return err
		}
		return ctx.RegisterResource("aws:autoscaling/group:Group", "web", pulumi.Map{
			"minSize": pulumi.Int(1),
			"maxSize": pulumi.Int(2),
		}, &group)
	})
}
