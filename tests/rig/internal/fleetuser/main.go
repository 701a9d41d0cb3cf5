// A program with one remote component.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		var fleet struct {
			pulumi.ResourceState
			VpcID pulumi.StringOutput `pulumi:"vpcId"`
		}
		inputs := pulumi.Map{"size": pulumi.Int(config.RequireInt(ctx, "size"))}
		err := ctx.RegisterRemoteComponentResource("fleet:index:Fleet", "web", inputs, &fleet)
		ctx.Export("vpcId", fleet.VpcID)
		return err
	})
}
