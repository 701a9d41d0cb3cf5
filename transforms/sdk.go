package transforms

import (
	"reflect"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// sdkDropsOptions is set for a release that leaves four options, and some dependencies, out of a transform's result.
var sdkDropsOptions = sdk.Version.LT(semver.Version{Major: 3, Minor: 280})

const dependencies = "property dependencies"

// dropped names what such a release is known to drop from the resource, or returns "".
func (r *record) dropped() string {
	switch options := r.declared.options; {
	case r.orAncestor(func(a *record) bool { return a.declared.options.DeletedWith != nil }): // children inherit it
		return "DeletedWith"
	case len(options.ReplaceWith) > 0:
		return "ReplaceWith"
	case len(options.HideDiffs) > 0:
		return "HideDiffs"
	case options.ReplacementTrigger != nil:
		return "ReplacementTrigger"
	case len(options.Transforms) > 0:
		return dependencies
	}
	return ""
}

// mayLose is also true under a parent whose declaration we did not see.
func (r *record) mayLose() bool {
	return r.dropped() != "" || r.orAncestor(func(a *record) bool { return a.parent == nil && a.declared.options.Parent != nil })
}

// warnOfLoss is called before a transform returns a result.
func (r *record) warnOfLoss(args *pulumi.ResourceTransformArgs) {
	if !sdkDropsOptions {
		return
	}
	const options = "DeletedWith, ReplaceWith, HideDiffs or ReplacementTrigger"
	log, topic, loss := r.program.ctx.Log.Warn, "may lose", "any "+options+" that it has"
	switch {
	case r.declared == nil:
	case r.dropped() != "" && (r.dropped() != dependencies || len(args.Opts.DependsOn) > 0):
		topic, loss = "loses", "its "+r.dropped()
	case r.declared.shared:
		log, topic, loss = r.program.ctx.Log.Info, "may lose a transformation's", "any "+options+" that a transformation gave it"
	case !r.mayLose():
		return
	}
	r.program.sayOnce(log, topic, "plumbline: %s %q loses %s, as may others: this Pulumi SDK, v%s, drops them from a transform's result; "+
		"upgrade github.com/pulumi/pulumi/sdk/v3 to v3.280.0 or later", args.Type, args.Name, loss, sdk.Version)
}

// stackTransformations counts those that have been registered, or returns 0 if the SDK has moved them. Nothing exported
// tells of one that runs before ours, and a result of ours would silently undo its options. Only the paths for mocks and
// for the releases before v3.280.0 depend on the count.
func stackTransformations(ctx *pulumi.Context) int {
	value := reflect.ValueOf(ctx)
	for _, field := range []string{"state", "stack", "transformations"} {
		for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			return 0
		}
		value = value.FieldByName(field)
	}
	if value.Kind() != reflect.Slice {
		return 0
	}
	return value.Len()
}
