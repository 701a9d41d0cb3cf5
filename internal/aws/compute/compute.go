// Package compute is the one table of the types that launch instances or describe a launch: where each holds its user
// data, its references to launch templates, and the size that an autoscaler owns.
//
// Paths are property names joined by dots, with [] after a list whose every item is meant.
package compute

import (
	"maps"
	"slices"
	"strings"
)

// Role is the part that a type plays in launching instances.
type Role int

// The roles. A type that only carries user data, or only has a size, has none.
const (
	LaunchTemplate Role = iota + 1
	LaunchConfiguration
	AutoscalingGroup
	// NodeGroup is an EKS managed node group.
	NodeGroup
	// Instance is one instance, or a Spot request for one.
	Instance
	// Fleet is an EC2 fleet or a Spot fleet.
	Fleet
	// Batch is a compute environment of AWS Batch.
	Batch
	// NodeClass is Karpenter's EC2NodeClass.
	NodeClass
	Lightsail
	// CloudInitConfig is the cloudinit provider's resource, which joins its parts into a MIME document.
	CloudInitConfig
	// Cluster is an EKS cluster.
	Cluster
	// GroupTag is one tag of an autoscaling group, as a resource of its own.
	GroupTag
)

// Takes is how a property wants its user data.
type Takes int

const (
	// Text is encoded by the provider, unless it already decodes as base64.
	Text Takes = iota
	// Base64 is passed to AWS as it is.
	Base64
	// ProbablyBase64 is Base64 by CloudFormation's documentation, with no report of a refusal.
	ProbablyBase64
	// Verbatim is text that nothing decodes on its way.
	Verbatim
)

// Property is an input that holds user data.
type Property struct {
	Name  string
	Takes Takes
}

// Type is what is known of a resource type.
type Type struct {
	Role Role
	// Data is the path of what holds the launch settings, and is empty for the inputs themselves. UserData and Image
	// are within it.
	Data     string
	UserData []Property
	Image    string
	// Templates are the paths of its references to launch templates. Each has an id or a name, and a version.
	Templates []string
	// Size is the path of the count that an autoscaler changes.
	Size string
}

// Of returns the row of a type token, or the zero Type.
func Of(token string) Type {
	// A patch holds some of its object's fields.
	if strings.HasPrefix(token, "kubernetes:") {
		token = strings.TrimSuffix(token, "Patch")
	}
	return types[token]
}

// Tokens returns the token of every row, in order.
func Tokens() []string { return slices.Sorted(maps.Keys(types)) }
