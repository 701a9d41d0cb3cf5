package build

import (
	"net/netip"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

// Cluster is the EKS cluster that a node joins.
type Cluster struct {
	Name                 Text `required:"true" doc:"The cluster's name."`
	Endpoint             Text `required:"true" doc:"The https URL of the API server."`
	CertificateAuthority Text `required:"true" doc:"The base64 of the cluster's PEM certificate: its certificateAuthority.data."`
	ServiceCIDR          Text `required:"true" doc:"The range of the cluster's Services, not of its VPC: serviceIpv4Cidr or serviceIpv6Cidr."`
}

var (
	atName      = argument("Cluster.Name")
	atEndpoint  = argument("Cluster.Endpoint")
	atAuthority = argument("Cluster.CertificateAuthority")
	atCIDR      = argument("Cluster.ServiceCIDR")
)

// checkCluster judges the arguments themselves, so that their faults count for every family, and while others are unknown.
func (j *job) checkCluster(c *Cluster) {
	if c == nil {
		return
	}
	for _, field := range []struct {
		at    Place
		value Text
	}{{atName, c.Name}, {atEndpoint, c.Endpoint}, {atAuthority, c.CertificateAuthority}, {atCIDR, c.ServiceCIDR}} {
		if field.value.missing() {
			j.refuse(field.at, "it is not set; a node needs all four fields to join")
		}
	}
	refuseCertain := func(at Place, value Text, findings []check.Finding) {
		for _, finding := range findings {
			if value.Value != "" && !finding.Likely {
				j.report(faultOf(at, finding), false)
			}
		}
	}
	refuseCertain(atEndpoint, c.Endpoint, kubelet.CheckEndpoint(c.Endpoint.Value, c.Endpoint.quoted()))
	refuseCertain(atAuthority, c.CertificateAuthority, kubelet.CheckAuthority(c.CertificateAuthority.Value))
	if services := c.services(); c.ServiceCIDR.Value != "" && (!services.IsValid() || services != services.Masked() || services.Addr().Is4In6()) {
		j.refuse(atCIDR, "%s is not an address range such as 172.20.0.0/16", c.ServiceCIDR.quoted())
	}
}

// authority is the certificate on one line.
func (c *Cluster) authority() string {
	return strings.NewReplacer("\r", "", "\n", "").Replace(c.CertificateAuthority.Value)
}

// services is not valid while the range is unknown or faulty.
func (c *Cluster) services() netip.Prefix {
	services, _ := netip.ParsePrefix(c.ServiceCIDR.Value)
	return services
}

// cidr is the service range, or "" while it is unknown.
func (c *Cluster) cidr() string {
	if !c.services().IsValid() {
		return ""
	}
	return c.services().String()
}

// dns is the address of the cluster's DNS Service, or "" while it is unknown.
func (c *Cluster) dns() string {
	address, known := kubelet.DNSAddress(c.cidr())
	if !known {
		return ""
	}
	return address.String()
}

// requireCluster refuses an argument that is set where another calls the bootstrap script, and so would drop it.
func (j *job) requireCluster(name string, items int) {
	switch {
	case items == 0:
	case j.Karpenter:
		j.refuse(Place{Argument: name}, "Karpenter runs its own bootstrap, which takes nothing from user data; "+
			"set labels and taints on the NodePool, and the kubelet's settings in the EC2NodeClass")
	default:
		j.refuse(Place{Argument: name}, "it needs a Cluster: without one EKS runs its own bootstrap, which takes nothing from user data; "+
			"set labels and taints on the node group, or give the launch template an image id and set Cluster")
	}
}
