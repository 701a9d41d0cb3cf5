package userdata

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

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
