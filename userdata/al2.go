package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// AL2Args describes a node on Amazon Linux 2. Without a Cluster, only Parts may be set.
type AL2Args struct {
	// Cluster is nil for the form that EKS merges.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// BootstrapArgs are further arguments for bootstrap.sh, one word to an item: "--use-max-pods", "false".
	BootstrapArgs pulumi.StringArrayInput
	// Parts come first. Scripts run before bootstrap.sh, but a cloud-config's runcmd runs after it.
	Parts []Part
}

// AL2 returns base64 user data for Amazon Linux 2: a MIME document with the given parts and, given a Cluster, a last
// script that calls /etc/eks/bootstrap.sh.
func AL2(args AL2Args) pulumi.StringOutput { return Builder{}.AL2(args) }

// AL2 is the function [AL2] with the Builder's options.
func (b Builder) AL2(args AL2Args) pulumi.StringOutput { return run(b, "AL2", args, build.AL2) }
