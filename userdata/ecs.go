package userdata

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/build"
)

// ECSArgs describes an ECS container instance on Amazon Linux. For Bottlerocket, see [BottlerocketArgs].
type ECSArgs struct {
	// ClusterName is required.
	ClusterName pulumi.StringPtrInput
	// Config holds further variables of /etc/ecs/ecs.config. A map or a list, as ECS_INSTANCE_ATTRIBUTES takes, is
	// written as JSON.
	Config pulumi.MapInput
	// Parts run before the agent starts.
	Parts []Part
}

// ECS returns base64 user data for an ECS-optimized Amazon Linux image: a MIME document with the given parts, and a last
// script that adds to the agent's configuration.
func ECS(args ECSArgs) pulumi.StringOutput { return Builder{}.ECS(args) }

// ECS is the function [ECS] with the Builder's options.
func (b Builder) ECS(args ECSArgs) pulumi.StringOutput { return run(b, "ECS", args, build.ECS) }
