package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// WindowsArgs describes a Windows node. Without a Cluster, only Script and Persist may be set.
type WindowsArgs struct {
	// Cluster is nil for the form that EKS merges, and for an instance that is not a node.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// Script is PowerShell, without the <powershell> tags. It runs before the node joins.
	Script pulumi.StringPtrInput
	// Persist runs the user data at every boot, not only the first.
	Persist bool
}

// Windows returns base64 user data with one <powershell> block: the script and, given a Cluster, a call of
// Start-EKSBootstrap.ps1.
func Windows(args WindowsArgs) pulumi.StringOutput { return Builder{}.Windows(args) }

// Windows is the function [Windows] with the Builder's options.
func (b Builder) Windows(args WindowsArgs) pulumi.StringOutput {
	return run(b, "Windows", args, build.Windows)
}
