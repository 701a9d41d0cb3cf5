package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// BottlerocketArgs describes a Bottlerocket host, for EKS or ECS. Every field is optional.
type BottlerocketArgs struct {
	// Cluster is nil for the form that EKS merges, and for ECS.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// Settings is what goes under `settings`, as nested maps. The kubelet's are under "kubernetes":
	// {"kubernetes": {"max-pods": 110}}. A cluster-dns-ip there replaces the one worked out from the Cluster.
	Settings pulumi.MapInput
	// ECSCluster is the name of the ECS cluster to join, for a host that is not an EKS node.
	ECSCluster pulumi.StringPtrInput
	// BootstrapContainers run before the kubelet or the ECS agent starts.
	BootstrapContainers []BootstrapContainer
}

// BootstrapContainer is a container that prepares a Bottlerocket host.
type BootstrapContainer struct {
	// Name is required, and holds letters, digits and hyphens.
	Name pulumi.StringPtrInput
	// Source is the image. If it is nil, Bottlerocket uses its own, which runs UserData as a script.
	Source pulumi.StringPtrInput
	// Mode is "once", "always" or "off". If it is nil, the container runs once.
	Mode pulumi.StringPtrInput
	// Essential stops the boot if the container fails.
	Essential bool
	// UserData is text for the container, not encoded.
	UserData pulumi.StringPtrInput
}

// Bottlerocket returns base64 user data for Bottlerocket: one TOML document.
func Bottlerocket(args BottlerocketArgs) pulumi.StringOutput { return Builder{}.Bottlerocket(args) }

// Bottlerocket is the function [Bottlerocket] with the Builder's options.
func (b Builder) Bottlerocket(args BottlerocketArgs) pulumi.StringOutput {
	return run(b, "Bottlerocket", args, build.Bottlerocket)
}
