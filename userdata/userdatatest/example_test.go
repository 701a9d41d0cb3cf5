package userdatatest_test

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/userdata"
	"github.com/plumbline-iac/plumbline/userdata/userdatatest"
)

type mocks struct{}

func (mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	return args.Name + "-id", userdatatest.Outputs(args), nil
}

func (mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) { return args.Args, nil }

// cluster stands in for pulumi-aws's eks.Cluster.
type cluster struct {
	pulumi.CustomResourceState
	Name      pulumi.StringOutput    `pulumi:"name"`
	Endpoint  pulumi.StringOutput    `pulumi:"endpoint"`
	Authority pulumi.StringMapOutput `pulumi:"certificateAuthority"`
	Network   pulumi.StringMapOutput `pulumi:"kubernetesNetworkConfig"`
}

func ExampleOutputs() {
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		var c cluster
		inputs := pulumi.Map{"kubernetesNetworkConfig": pulumi.StringMap{"ipFamily": pulumi.String("ipv6")}}
		if err := ctx.RegisterResource("aws:eks/cluster:Cluster", "shop", inputs, &c); err != nil {
			return err
		}
		ctx.Export("userData", userdata.AL2023(userdata.AL2023Args{Cluster: &userdata.Cluster{
			Name:                 c.Name,
			Endpoint:             c.Endpoint,
			CertificateAuthority: c.Authority.MapIndex(pulumi.String("data")),
			ServiceCIDR:          c.Network.MapIndex(pulumi.String("serviceIpv6Cidr")),
		}}))
		return nil
	}, pulumi.WithMocks("project", "stack", mocks{}))
	fmt.Println(err)
	// Output: <nil>
}

func ExampleCluster() {
	err := pulumi.RunErr(func(ctx *pulumi.Context) error {
		ctx.Export("userData", userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: userdatatest.Cluster("shop")}))
		return nil
	}, pulumi.WithMocks("project", "stack", mocks{}))
	fmt.Println(err)
	// Output: <nil>
}
