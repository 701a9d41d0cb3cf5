package userdata

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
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
	errs := []error{checkConnection(given.Field("Endpoint"), given.Field("CertificateAuthority"))}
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

// dns is the address of the cluster's DNS Service, or "" while it is unknown.
func (c *cluster) dns() string {
	address, known := kubelet.DNSAddress(c.cidr())
	if !known {
		return ""
	}
	return address.String()
}

// checkConnection runs the pack's checks of the endpoint and the CA on the arguments themselves, so that they
// count for every family, and while other fields are unknown.
func checkConnection(endpoint, authority resolve.Value) error {
	stated := func(v resolve.Value) *boot.Value {
		if v.Text() == "" {
			return nil
		}
		node := prop.Root(property.NewMap(map[string]property.Value{"Cluster": property.New("").WithSecret(v.Secret)})).Get("Cluster")
		part := &boot.Part{Document: &boot.Document{Node: node}}
		return &boot.Value{Position: part.At(0, 0), Text: v.Text()}
	}
	var errs []error
	for _, finding := range (kubelet.Cluster{Endpoint: stated(endpoint), CertificateAuthority: stated(authority)}).Check() {
		if !finding.Likely {
			errs = append(errs, fmt.Errorf("args.%s", finding.Message()))
		}
	}
	return errors.Join(errs...)
}
