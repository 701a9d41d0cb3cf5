// A stack with tags of its own in each kind of place, and groups that follow templates in the usual ways. The config's
// "image" is an edit of the program.
package main

import (
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

type resource struct {
	pulumi.CustomResourceState
	LatestVersion pulumi.IntOutput `pulumi:"latestVersion"`
}

func main() { pulumi.Run(program) }

func program(ctx *pulumi.Context) (err error) {
	add := func(token, name string, inputs pulumi.Map, options ...pulumi.ResourceOption) *resource {
		var added resource
		err = errors.Join(err, ctx.RegisterResource(token, name, inputs, &added, options...))
		return &added
	}
	one, own := pulumi.Int(1), pulumi.StringMap{"Env": pulumi.String("own"), "owner": pulumi.String("old")}
	add("aws:ec2/vpc:Vpc", "bare", pulumi.Map{"cidrBlock": pulumi.String("10.0.0.0/16")})
	add("aws:ec2/vpc:Vpc", "own", pulumi.Map{"cidrBlock": pulumi.String("10.0.0.0/16"), "tags": own})
	add("aws:ec2/instance:Instance", "host", pulumi.Map{"ami": pulumi.String("ami-1"), "rootBlockDevice": pulumi.Map{"volumeSize": pulumi.Int(8)}})

	const templateType = "aws:ec2/launchTemplate:LaunchTemplate"
	edited := add(templateType, "edited", pulumi.Map{"imageId": pulumi.String("ami-" + config.Get(ctx, "image"))})
	specified := add(templateType, "specified", pulumi.Map{
		"tagSpecifications": pulumi.Array{pulumi.Map{"resourceType": pulumi.String("instance"), "tags": own}},
	})
	following := func(template *resource) pulumi.Map {
		return pulumi.Map{"id": template.ID(), "version": pulumi.Sprintf("%d", template.LatestVersion)}
	}
	nodeGroup := func(name string, template pulumi.Map, options ...pulumi.ResourceOption) {
		add("aws:eks/nodeGroup:NodeGroup", name, pulumi.Map{
			"clusterName": pulumi.String("main"), "nodeRoleArn": pulumi.String("arn:aws:iam::123456789012:role/nodes"),
			"subnetIds": pulumi.ToStringArray([]string{"subnet-1"}), "scalingConfig": pulumi.Map{"desiredSize": one, "minSize": one, "maxSize": one},
			"launchTemplate": template,
		}, options...)
	}
	nodeGroup("follows", following(edited))
	nodeGroup("ignores", following(edited), pulumi.IgnoreChanges([]string{"launchTemplate.version"}))
	for name, template := range map[string]pulumi.Map{"refreshes": following(specified), "on-latest": {"id": specified.ID(), "version": pulumi.String("$Latest")}} {
		add("aws:autoscaling/group:Group", name, pulumi.Map{
			"minSize": one, "maxSize": one, "launchTemplate": template, "instanceRefresh": pulumi.Map{"strategy": pulumi.String("Rolling")},
		})
	}
	return err
}
