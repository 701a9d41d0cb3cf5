package transforms

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
)

var autoscaledSize = map[string]string{
	"aws:eks/nodeGroup:NodeGroup":             "scalingConfig.desiredSize",
	"aws:autoscaling/group:Group":             "desiredCapacity",
	"aws:ecs/service:Service":                 "desiredCount",
	"aws-native:eks:Nodegroup":                "scalingConfig.desiredSize",
	"aws-native:autoscaling:AutoScalingGroup": "desiredCapacity",
	"aws-native:ecs:Service":                  "desiredCount",
}

func sizeToIgnore(typ string, props pulumi.Input) (string, bool) {
	path, autoscaled := autoscaledSize[typ]
	if holder, _, nested := strings.Cut(path, "."); nested {
		// The engine refuses to ignore a path whose parent is missing.
		fields, err := sdkinput.Fields(props)
		return path, err == nil && fields[holder] != nil
	}
	return path, autoscaled
}

func ignoreSizeInProcess(d *declaration) *edit {
	if path, wanted := sizeToIgnore(d.Type, d.Props); wanted {
		return &edit{props: d.Props, extra: []pulumi.ResourceOption{pulumi.IgnoreChanges([]string{path})}}
	}
	return nil
}

func ignoreSizeInEngine(args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	path, wanted := sizeToIgnore(args.Type, args.Props)
	if !wanted || slices.Contains(args.Opts.IgnoreChanges, path) {
		return nil
	}
	opts := args.Opts
	opts.IgnoreChanges = append(slices.Clip(opts.IgnoreChanges), path)
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: opts}
}
