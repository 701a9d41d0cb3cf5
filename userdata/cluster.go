package userdata

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/resolve"
)

// Cluster is the EKS cluster that a node joins. All four fields are required, and are outputs of an eks.Cluster.
//
// Give a builder a Cluster when the launch template has an image id or the group is self-managed. For a managed node
// group on EKS's own image leave it nil: EKS then merges its own bootstrap into the result.
type Cluster struct {
	// Name is the cluster's name.
	Name pulumi.StringPtrInput
	// Endpoint is the https URL of the API server.
	Endpoint pulumi.StringPtrInput
	// CertificateAuthority is the base64 of the cluster's PEM certificate: CertificateAuthority.Data().
	CertificateAuthority pulumi.StringPtrInput
	// ServiceCIDR is the range of the cluster's Services, not of its VPC: KubernetesNetworkConfig.ServiceIpv4Cidr()
	// or ServiceIpv6Cidr().
	ServiceCIDR pulumi.StringPtrInput
}

type cluster struct {
	name, endpoint resolve.Value
	authority      string
	services       netip.Prefix
}

// readCluster returns nil for the form that EKS merges.
func readCluster(args resolve.Value) (*cluster, error) {
	given := args.Field("Cluster")
	if given.Kind == resolve.Null {
		return nil, nil
	}
	var errs []error
	for _, field := range given.Entries {
		if field.Value.Known() && field.Value.Text() == "" {
			errs = append(errs, fmt.Errorf("args.Cluster.%s is not set; a node needs all four fields to join", field.Key.Text()))
		}
	}
	c := &cluster{
		name:      given.Field("Name"),
		endpoint:  given.Field("Endpoint"),
		authority: strings.NewReplacer("\r", "", "\n", "").Replace(given.Field("CertificateAuthority").Text()),
	}
	if cidr := given.Field("ServiceCIDR"); cidr.Text() != "" {
		var err error
		c.services, err = netip.ParsePrefix(cidr.Text())
		if err != nil || c.services != c.services.Masked() || c.services.Addr().Is4In6() {
			errs = append(errs, fmt.Errorf("args.Cluster.ServiceCIDR: %s is not an address range such as 172.20.0.0/16", show(cidr)))
		}
	}
	return c, errors.Join(errs...)
}

// cidr is the service range, or "" while it is unknown.
func (c *cluster) cidr() string {
	if !c.services.IsValid() {
		return ""
	}
	return c.services.String()
}

// dns is the address that EKS gives the cluster's DNS Service: the tenth of the range.
func (c *cluster) dns() string {
	if !c.services.IsValid() {
		return ""
	}
	bytes := c.services.Addr().AsSlice()
	bytes[len(bytes)-1] = 10
	address, _ := netip.AddrFromSlice(bytes)
	return address.String()
}
