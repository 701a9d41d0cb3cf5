// Package scaffold holds the AWS groundwork that the examples share, so that each shows only its own subject.
package scaffold

import (
	"errors"
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Zones returns two availability zones that take EKS control planes and current instance types.
func Zones(ctx *pulumi.Context) ([]string, error) {
	zones, err := aws.GetAvailabilityZones(ctx, &aws.GetAvailabilityZonesArgs{
		ExcludeZoneIds: []string{"use1-az3", "usw1-az2", "cac1-az3"},
		Filters:        []aws.GetAvailabilityZonesFilter{{Name: "zone-type", Values: []string{"availability-zone"}}},
	})
	if err != nil {
		return nil, err
	}
	if len(zones.Names) < 2 {
		return nil, errors.New("the region has fewer than two usable availability zones")
	}
	return zones.Names[:2], nil
}

// Network is a VPC with a public subnet in each of two zones.
type Network struct {
	VPC *ec2.Vpc
	// PublicSubnets are ids, known only once the subnets have their route.
	PublicSubnets pulumi.StringArray

	zones []string
}

// NewNetwork creates the VPC, its internet gateway and its public subnets.
func NewNetwork(ctx *pulumi.Context) (*Network, error) {
	zones, err := Zones(ctx)
	if err != nil {
		return nil, err
	}
	vpc, err := ec2.NewVpc(ctx, "vpc", &ec2.VpcArgs{
		CidrBlock:          pulumi.String("10.0.0.0/16"),
		EnableDnsHostnames: pulumi.Bool(true),
	})
	if err != nil {
		return nil, err
	}
	gateway, err := ec2.NewInternetGateway(ctx, "internet", &ec2.InternetGatewayArgs{VpcId: vpc.ID()})
	if err != nil {
		return nil, err
	}
	network := &Network{VPC: vpc, zones: zones}
	network.PublicSubnets, err = network.addSubnets(ctx, true, ec2.RouteTableRouteArgs{GatewayId: gateway.ID()})
	return network, err
}

// AddPrivateSubnets creates a subnet in each zone behind one NAT gateway, and returns their ids.
func (n *Network) AddPrivateSubnets(ctx *pulumi.Context) (pulumi.StringArray, error) {
	address, err := ec2.NewEip(ctx, "nat", &ec2.EipArgs{Domain: pulumi.String("vpc")})
	if err != nil {
		return nil, err
	}
	gateway, err := ec2.NewNatGateway(ctx, "nat", &ec2.NatGatewayArgs{
		AllocationId: address.ID(),
		SubnetId:     n.PublicSubnets[0],
	})
	if err != nil {
		return nil, err
	}
	return n.addSubnets(ctx, false, ec2.RouteTableRouteArgs{NatGatewayId: gateway.ID()})
}

func (n *Network) addSubnets(ctx *pulumi.Context, public bool, exit ec2.RouteTableRouteArgs) (pulumi.StringArray, error) {
	tier, firstOctet := "private", 128
	if public {
		tier, firstOctet = "public", 0
	}
	exit.CidrBlock = pulumi.String("0.0.0.0/0")
	table, err := ec2.NewRouteTable(ctx, tier, &ec2.RouteTableArgs{
		VpcId:  n.VPC.ID(),
		Routes: ec2.RouteTableRouteArray{exit},
	})
	if err != nil {
		return nil, err
	}
	var ids pulumi.StringArray
	for i, zone := range n.zones {
		name := fmt.Sprintf("%s-%d", tier, i)
		subnet, err := ec2.NewSubnet(ctx, name, &ec2.SubnetArgs{
			VpcId:               n.VPC.ID(),
			AvailabilityZone:    pulumi.String(zone),
			CidrBlock:           pulumi.String(fmt.Sprintf("10.0.%d.0/20", firstOctet+16*i)),
			MapPublicIpOnLaunch: pulumi.Bool(public),
		})
		if err != nil {
			return nil, err
		}
		routed, err := ec2.NewRouteTableAssociation(ctx, name, &ec2.RouteTableAssociationArgs{
			RouteTableId: table.ID(),
			SubnetId:     subnet.ID(),
		})
		if err != nil {
			return nil, err
		}
		ids = append(ids, routed.SubnetId.Elem())
	}
	return ids, nil
}
