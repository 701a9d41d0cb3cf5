package main

import (
	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)

// This file declares the little that the example needs of the Kubernetes provider, whose Go SDK is slow to compile.
// In your own program use that SDK's yaml/v2.ConfigGroup or helm/v4.Chart, and core/v1.Service.

type ConfigGroup struct {
	pulumi.ResourceState
	Resources pulumi.ArrayOutput `pulumi:"resources"`
}

func newConfigGroup(ctx *pulumi.Context, name, manifest string) (*ConfigGroup, error) {
	var group ConfigGroup
	inputs := pulumi.Map{"yaml": pulumi.String(manifest)}
	return &group, ctx.RegisterRemoteComponentResource("kubernetes:yaml/v2:ConfigGroup", name, inputs, &group)
}

type Service struct {
	pulumi.CustomResourceState
	Metadata pulumix.Output[ObjectMeta]    `pulumi:"metadata"`
	Status   pulumix.Output[ServiceStatus] `pulumi:"status"`
}

type ObjectMeta struct {
	Name string `pulumi:"name"`
}

type ServiceStatus struct {
	LoadBalancer struct {
		Ingress []struct {
			IP string `pulumi:"ip"`
		} `pulumi:"ingress"`
	} `pulumi:"loadBalancer"`
}

// coreV1 turns the references in a ConfigGroup's resources into Go values.
type coreV1 struct{}

func init() { pulumi.RegisterResourceModule("kubernetes", "core/v1", coreV1{}) }

func (coreV1) Version() semver.Version { return semver.Version{} }

func (coreV1) Construct(ctx *pulumi.Context, name, token, urn string) (pulumi.Resource, error) {
	var resource pulumi.Resource = &struct{ pulumi.CustomResourceState }{}
	if token == "kubernetes:core/v1:Service" {
		resource = &Service{}
	}
	return resource, ctx.RegisterResource(token, name, nil, resource, pulumi.URN_(urn))
}
