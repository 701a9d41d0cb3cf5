package transforms

import (
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkpeek"
)

// The SDK gives every in-process transformation the resource's original options, and keeps only those of the last one
// that returns a result. So ours, to lose nothing, must return the options that the one before it chose. This file
// finds them.

// declaration is a resource as the program declares it.
type declaration struct {
	*pulumi.ResourceTransformationArgs
	options *pulumi.ResourceOptions
	// othersFollow is set where a transformation of the program's own runs later, and may assert the type of Props.
	othersFollow bool
}

// edit is what one of our transformations changes.
type edit struct {
	props pulumi.Input
	extra []pulumi.ResourceOption
}

// link is one of our transformations in a resource's chain.
type link struct {
	program *program
	decide  func(*declaration) *edit
}

// progress is how far a resource has come through a chain that holds more than one of our links.
type progress struct {
	next    int
	opts    []pulumi.ResourceOption
	pending []pulumi.ResourceTransformation
}

func inProcess(ctx *pulumi.Context, decide func(*declaration) *edit) pulumi.ResourceTransformation {
	return (&link{program: programOf(ctx), decide: decide}).run
}

// isLink compares code, which all method values of link.run share.
func isLink(transformation pulumi.ResourceTransformation) bool {
	return reflect.ValueOf(transformation).Pointer() == reflect.ValueOf((&link{}).run).Pointer()
}

func (l *link) run(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	options, err := pulumi.NewResourceOptions(args.Opts...)
	if err != nil || options.URN != "" || sdkpeek.InRead() {
		return nil
	}
	// The SDK ignores a parent that was never registered, but fails a transformation that hands it back.
	var orphan []pulumi.ResourceOption
	if options.Parent != nil && options.Parent.URN().OutputState == nil {
		options.Parent, orphan = nil, []pulumi.ResourceOption{pulumi.Parent(nil)}
	}
	chain := slices.Concat(options.Transformations, sdkpeek.Transformations(l.program.ctx, options.Parent))
	at, resumed := l.program.chains.take(args.Resource)
	if !resumed {
		at = &progress{opts: args.Opts}
	}
	rest := chain[min(at.next, len(chain)):]
	if self := slices.IndexFunc(rest, isLink); self >= 0 {
		at.pending, at.next, rest = append(at.pending, rest[:self]...), at.next+self+1, rest[self+1:]
	}
	if slices.ContainsFunc(rest, isLink) {
		defer l.program.chains.put(args.Resource, at)
	}

	othersFollow := slices.ContainsFunc(rest, func(t pulumi.ResourceTransformation) bool { return !isLink(t) })
	change := l.decide(&declaration{ResourceTransformationArgs: args, options: options, othersFollow: othersFollow})
	if change == nil {
		return nil
	}
	for _, earlier := range slices.Backward(at.pending) {
		if opts, chose := askAgain(earlier, *args); chose {
			at.opts = opts
			break
		}
	}
	at.pending, at.opts = nil, slices.Concat(at.opts, change.extra, orphan)
	return &pulumi.ResourceTransformationResult{Props: change.props, Opts: at.opts}
}

// askAgain calls an earlier transformation for its options, on a copy of the properties.
func askAgain(earlier pulumi.ResourceTransformation, args pulumi.ResourceTransformationArgs) (opts []pulumi.ResourceOption, chose bool) {
	// One that changed the type of Props may not take its own result.
	defer func() { _ = recover() }()
	args.Props, _ = sdkinput.Clone(args.Props)
	args.Opts = slices.Clone(args.Opts)
	if result := earlier(&args); result != nil {
		return result.Opts, true
	}
	return nil, false
}
