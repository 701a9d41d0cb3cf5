package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// AL2023Args describes a node on Amazon Linux 2023. Every field is optional.
type AL2023Args struct {
	// Cluster is nil for the form that EKS merges.
	Cluster *Cluster
	// Labels are added to those of the node group.
	Labels pulumi.StringMapInput
	// Taints go into --register-with-taints. The kubelet keeps only the last such flag, so where EKS merges, set
	// taints either here or on the node group.
	Taints []Taint
	// KubeletConfig holds fields of a KubeletConfiguration, such as maxPods.
	KubeletConfig pulumi.MapInput
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// Parts follow the NodeConfig that the other fields make. Scripts run before the kubelet starts.
	Parts []Part
}

// AL2023 returns base64 user data for nodeadm: a MIME document with a NodeConfig and the given parts.
func AL2023(args AL2023Args) pulumi.StringOutput { return Builder{}.AL2023(args) }

// AL2023 is the function [AL2023] with the Builder's options.
func (b Builder) AL2023(args AL2023Args) pulumi.StringOutput {
	return run(b, "AL2023", args, build.AL2023)
}
