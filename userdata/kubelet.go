package userdata

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// Taint is a taint that a node has from the moment it registers.
type Taint struct {
	// Key is required.
	Key pulumi.StringPtrInput
	// Value may be nil.
	Value pulumi.StringPtrInput
	// Effect is NoSchedule, PreferNoSchedule or NoExecute.
	Effect pulumi.StringPtrInput
}

// The effects of a Taint, as Kubernetes spells them.
const (
	NoSchedule       pulumi.String = "NoSchedule"
	PreferNoSchedule pulumi.String = "PreferNoSchedule"
	NoExecute        pulumi.String = "NoExecute"
)
