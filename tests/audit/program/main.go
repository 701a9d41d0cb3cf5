// A stack with known faults, and with groups that follow a launch template in each of the usual ways.
package main

import (
	"encoding/base64"
	"errors"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

const (
	templateType = "aws:ec2/launchTemplate:LaunchTemplate"
	vpcType      = "aws:ec2/vpc:Vpc"
)

type resource struct {
	pulumi.CustomResourceState
	LatestVersion pulumi.IntOutput `pulumi:"latestVersion"`
}

type program struct {
	ctx *pulumi.Context
	err error
}

func (p *program) add(token, name string, inputs pulumi.Map, options ...pulumi.ResourceOption) *resource {
	var added resource
	p.err = errors.Join(p.err, p.ctx.RegisterResource(token, name, inputs, &added, options...))
	return &added
}

func encoded(text string) pulumi.String {
	return pulumi.String(base64.StdEncoding.EncodeToString([]byte(text)))
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		p := &program{ctx: ctx}
		p.faults()
		if config.GetBool(ctx, "fails") {
			return errors.New("the program failed")
		}
		p.groups()
		return p.err
	})
}

func (p *program) faults() {
	var bare pulumi.ProviderResourceState
	p.err = p.ctx.RegisterResource("pulumi:providers:aws", "bare", pulumi.Map{"region": pulumi.String("eu-west-1")}, &bare)
	network := pulumi.Map{"cidrBlock": pulumi.String("10.0.0.0/16")}
	p.add(vpcType, "with-defaults", network)
	if config.GetBool(p.ctx, "renamed") {
		p.add(vpcType, "renamed", network, pulumi.Provider(&bare), pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("without-defaults")}}))
	} else {
		p.add(vpcType, "without-defaults", network, pulumi.Provider(&bare))
	}
	if config.GetBool(p.ctx, "newFault") {
		p.add(vpcType, "newcomer", network, pulumi.Provider(&bare))
	}
	if config.GetBool(p.ctx, "ownTier") {
		p.add(vpcType, "own-tier", pulumi.Map{"cidrBlock": network["cidrBlock"], "tags": pulumi.StringMap{"Tier": pulumi.String("own")}})
	}
	p.add(templateType, "stringified", pulumi.Map{
		"userData": encoded("#!/bin/bash\necho 'Calling __str__ on an Output[T] is not supported.'\n"),
	})
	if config.GetBool(p.ctx, "noSecret") {
		return
	}
	p.add(templateType, "secret", pulumi.Map{
		"userData": pulumi.ToSecret(encoded("#!/bin/bash\nif login planted-marker; then\n")),
	})
}

func (p *program) groups() {
	template := p.add(templateType, "nodes", pulumi.Map{"instanceType": pulumi.String("t3.small")})
	latest := pulumi.Sprintf("%d", template.LatestVersion)
	one := pulumi.Int(1)
	nodeGroup := func(name string, version pulumi.StringInput, options ...pulumi.ResourceOption) {
		p.add("aws:eks/nodeGroup:NodeGroup", name, pulumi.Map{
			"clusterName":    pulumi.String("main"),
			"nodeRoleArn":    pulumi.String("arn:aws:iam::123456789012:role/nodes"),
			"subnetIds":      pulumi.ToStringArray([]string{"subnet-1"}),
			"scalingConfig":  pulumi.Map{"desiredSize": one, "minSize": one, "maxSize": one},
			"launchTemplate": pulumi.Map{"id": template.ID(), "version": version},
		}, options...)
	}
	nodeGroup("follows", latest)
	nodeGroup("ignores", latest, pulumi.IgnoreChanges([]string{"launchTemplate.version"}))
	group := func(name string, version pulumi.StringInput) {
		p.add("aws:autoscaling/group:Group", name, pulumi.Map{
			"minSize": one, "maxSize": one,
			"launchTemplate":  pulumi.Map{"id": template.ID(), "version": version},
			"instanceRefresh": pulumi.Map{"strategy": pulumi.String("Rolling")},
		})
	}
	group("refreshes", latest)
	group("on-latest", pulumi.String("$Latest"))
}
