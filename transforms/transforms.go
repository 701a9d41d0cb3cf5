// Package transforms tags the AWS resources of a Go program, and keeps autoscaled sizes out of its diffs.
//
// Prefer the Register and With functions. The Go SDK drops DeletedWith, ReplaceWith, HideDiffs and ReplacementTrigger
// from any resource that a pulumi.ResourceTransform changes, so these make their change in the program itself, and use
// the engine only for the children of remote components. They also work under pulumi.WithMocks.
package transforms

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
)

// RegisterAutoTags tags every AWS resource that the program declares after the call, the children of remote components
// included. Call it first.
//
// A value may be an Output, secret or unknown, but not the output of a resource that gets the tag. The error is for bad
// options; a tag that AWS would refuse fails the resource that it was meant for.
func RegisterAutoTags(ctx *pulumi.Context, tags pulumi.StringMapInput, opts ...autotag.Option) error {
	s := newScope(ctx, tags, opts)
	if s.err != nil {
		return s.err
	}
	if err := ctx.RegisterStackTransformation(inProcess(ctx, s.inProcess)); err != nil {
		return err
	}
	return ctx.RegisterResourceTransform(s.inEngineForStack)
}

// WithAutoTags tags one resource and everything under it. For a key that both set, it wins over a farther WithAutoTags
// and over RegisterAutoTags. Bad options fail the AWS resources that it reaches.
func WithAutoTags(ctx *pulumi.Context, tags pulumi.StringMapInput, opts ...autotag.Option) pulumi.ResourceOption {
	s := newScope(ctx, tags, opts)
	return pulumi.Composite(
		pulumi.Transformations([]pulumi.ResourceTransformation{inProcess(ctx, s.inProcess)}),
		pulumi.Transforms([]pulumi.ResourceTransform{s.inEngine}),
	)
}

// AutoTags is the same tagging as a plain transform, for pulumi.Transforms.
//
// The SDK drops DeletedWith, ReplaceWith, HideDiffs and ReplacementTrigger from each resource that it changes, and the
// property dependencies of the resource that carries the option. Mocks do not run it. WithAutoTags has none of these faults.
func AutoTags(ctx *pulumi.Context, tags pulumi.StringMapInput, opts ...autotag.Option) pulumi.ResourceTransform {
	return newScope(ctx, tags, opts).inEngine
}

// IgnoreAutoscaledSize is a pulumi.ResourceTransform that adds IgnoreChanges for the size that an autoscaler owns: a node
// group's scalingConfig.desiredSize, a Group's desiredCapacity and an ECS service's desiredCount.
//
// As a plain transform it loses what AutoTags loses. RegisterIgnoreAutoscaledSize and WithIgnoreAutoscaledSize do not.
func IgnoreAutoscaledSize(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	return ignoreSizeInEngine(args)
}

// RegisterIgnoreAutoscaledSize applies IgnoreAutoscaledSize to every resource that the program declares after the call.
func RegisterIgnoreAutoscaledSize(ctx *pulumi.Context) error {
	if err := ctx.RegisterStackTransformation(inProcess(ctx, ignoreSizeInProcess)); err != nil {
		return err
	}
	return ctx.RegisterResourceTransform(IgnoreAutoscaledSize)
}

// WithIgnoreAutoscaledSize applies IgnoreAutoscaledSize to one resource and everything under it.
func WithIgnoreAutoscaledSize(ctx *pulumi.Context) pulumi.ResourceOption {
	return pulumi.Composite(
		pulumi.Transformations([]pulumi.ResourceTransformation{inProcess(ctx, ignoreSizeInProcess)}),
		pulumi.Transforms([]pulumi.ResourceTransform{IgnoreAutoscaledSize}),
	)
}
