package transforms

import (
	"context"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
)

func sizeToIgnore(typ string, props pulumi.Input) (string, bool) {
	path := compute.Of(typ).Size
	if holder, _, nested := strings.Cut(path, "."); nested {
		// The engine refuses to ignore a path whose parent is missing.
		fields, err := sdkinput.Fields(props)
		return path, err == nil && fields[holder] != nil
	}
	return path, path != ""
}

func ignoreSize(args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	path, wanted := sizeToIgnore(args.Type, args.Props)
	if !wanted || slices.Contains(args.Opts.IgnoreChanges, path) {
		return nil
	}
	opts := args.Opts
	opts.IgnoreChanges = append(slices.Clip(opts.IgnoreChanges), path)
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: opts}
}

func (p *program) ignoreSizeInEngine(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	result := ignoreSize(args)
	if result != nil {
		rec := p.recordInEngine(args)
		rec.narrow(ctx, result.Props)
		rec.warnOfLoss(args)
	}
	return result
}

func ignoreSizeInProcess(_ *record, now turn) *edit {
	if path, wanted := sizeToIgnore(now.Type, now.Props); wanted && now.needed {
		return &edit{props: now.Props, option: pulumi.IgnoreChanges([]string{path})}
	}
	return nil
}
