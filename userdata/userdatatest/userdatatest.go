// Package userdatatest gives unit tests an EKS cluster that the builders of package userdata accept. They refuse a
// made-up certificate authority, as a node would.
package userdatatest

import (
	_ "embed"
	"encoding/base64"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/userdata"
)

// certificate is of the size of a real cluster's, so that user data is too. Its key was never kept.
//
//go:embed authority.pem
var certificate []byte

const (
	endpoint    = "https://0123456789ABCDEF0123456789ABCDEF.gr7.us-west-2.eks.amazonaws.com"
	serviceIPv4 = "172.20.0.0/16"
	serviceIPv6 = "fd12:3456:789a::/108"
)

// CertificateAuthority returns a certificate as EKS gives it, in base64. It is always the same.
func CertificateAuthority() string { return base64.StdEncoding.EncodeToString(certificate) }

// Cluster returns a cluster of that name, for code that takes a [userdata.Cluster].
func Cluster(name string) *userdata.Cluster {
	return &userdata.Cluster{
		Name: pulumi.String(name), Endpoint: pulumi.String(endpoint),
		CertificateAuthority: pulumi.String(CertificateAuthority()), ServiceCIDR: pulumi.String(serviceIPv4),
	}
}

// Outputs returns what a mock's NewResource should give as a resource's outputs: its inputs and, for an eks.Cluster of
// pulumi-aws, the name, endpoint, certificate authority and service range that EKS would add.
func Outputs(args pulumi.MockResourceArgs) resource.PropertyMap {
	if args.TypeToken != "aws:eks/cluster:Cluster" {
		return args.Inputs
	}
	var network resource.PropertyMap
	if given := args.Inputs["kubernetesNetworkConfig"]; given.IsObject() {
		network = given.ObjectValue()
	}
	services := map[string]any{"ipFamily": "ipv4", "serviceIpv4Cidr": serviceIPv4}
	if network["ipFamily"].V == "ipv6" {
		services = map[string]any{"serviceIpv6Cidr": serviceIPv6}
	}
	authority := map[string]any{"data": CertificateAuthority()}
	outputs := withDefaults(args.Inputs, map[string]any{
		"name": args.Name, "endpoint": endpoint, "certificateAuthority": authority, "certificateAuthorities": []any{authority},
	})
	outputs["kubernetesNetworkConfig"] = resource.NewProperty(withDefaults(network, services))
	return outputs
}

func withDefaults(given resource.PropertyMap, defaults map[string]any) resource.PropertyMap {
	all := resource.NewPropertyMapFromMap(defaults)
	for key, value := range given {
		if !value.IsNull() {
			all[key] = value
		}
	}
	return all
}
