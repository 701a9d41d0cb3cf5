// Package transforms tags the AWS resources of a Go program, and keeps autoscaled sizes out of its diffs.
//
// The change is made in a resource transform, after all of the program's own transformations. The Register and With
// functions also work under pulumi.WithMocks, which runs no transforms, and keep the options that a Pulumi SDK older
// than v3.280.0 drops from a transform's result. For those two cases they make the change in the program itself.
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
	return s.program.register(s.inProcess, s.inEngineForStack)
}

// WithAutoTags tags one resource and everything under it. For a key that a farther WithAutoTags or RegisterAutoTags also
// sets, its value is used wherever either puts the key. Bad options fail the AWS resources that it reaches.
func WithAutoTags(ctx *pulumi.Context, tags pulumi.StringMapInput, opts ...autotag.Option) pulumi.ResourceOption {
	s := newScope(ctx, tags, opts)
	return s.program.option(s.inProcess, s.inEngine)
}

// WithoutAutoTags takes one resource, and everything under it, out of all the auto-tagging that reaches the resource. A
// WithAutoTags further down still applies. It has no effect on the policy pack's auto-tag policy.
func WithoutAutoTags(ctx *pulumi.Context) pulumi.ResourceOption {
	exit := exemption{programOf(ctx)}
	return pulumi.Composite(
		pulumi.Transformations([]pulumi.ResourceTransformation{exit.inProcess}),
		pulumi.Transforms([]pulumi.ResourceTransform{exit.inEngine}),
	)
}

// AutoTags is WithAutoTags as a plain transform, for pulumi.Transforms. Mocks do not run it, and a Pulumi SDK older than
// v3.280.0 drops DeletedWith, ReplaceWith, HideDiffs and ReplacementTrigger from each resource that it changes.
func AutoTags(ctx *pulumi.Context, tags pulumi.StringMapInput, opts ...autotag.Option) pulumi.ResourceTransform {
	return newScope(ctx, tags, opts).plain
}

// IgnoreAutoscaledSize is a pulumi.ResourceTransform that adds IgnoreChanges for the size that an autoscaler owns: a node
// group's scalingConfig.desiredSize, a Group's desiredCapacity and an ECS service's desiredCount.
//
// As a plain transform it has the limits of AutoTags.
func IgnoreAutoscaledSize(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	return ignoreSize(args)
}

// RegisterIgnoreAutoscaledSize applies IgnoreAutoscaledSize to every resource that the program declares after the call.
func RegisterIgnoreAutoscaledSize(ctx *pulumi.Context) error {
	p := programOf(ctx)
	return p.register(ignoreSizeInProcess, p.ignoreSizeInEngine)
}

// WithIgnoreAutoscaledSize applies IgnoreAutoscaledSize to one resource and everything under it.
func WithIgnoreAutoscaledSize(ctx *pulumi.Context) pulumi.ResourceOption {
	p := programOf(ctx)
	return p.option(ignoreSizeInProcess, p.ignoreSizeInEngine)
}
