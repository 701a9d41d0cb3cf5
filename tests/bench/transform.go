package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/transforms"
)

func registerIdleTransform(ctx *pulumi.Context) error {
	return ctx.RegisterResourceTransform(func(context.Context, *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult { return nil })
}

// registerAutoTags adds keys that no resource has, so that each taggable one changes.
func registerAutoTags(ctx *pulumi.Context) error {
	return transforms.RegisterAutoTags(ctx, pulumi.StringMap{"CostCenter": pulumi.String("4200"), "Stack": pulumi.String(ctx.Stack())})
}

// program declares the mixed stack, after registering a transform.
func (b bench) program(resources int, register pulumi.RunFunc) pulumi.RunFunc {
	inputs := make([]pulumi.Input, resources)
	for i := range inputs {
		text, err := json.Marshal(mixed[i%len(mixed)].inputs(i / len(mixed)))
		b.check(err)
		inputs[i] = toInput(rig.Decode[any](b.t, json.RawMessage(text)))
	}
	return func(ctx *pulumi.Context) error {
		if err := register(ctx); err != nil {
			return err
		}
		for i, args := range inputs {
			k := mixed[i%len(mixed)]
			if err := ctx.RegisterResource(string(k.token), k.nameIn(i/len(mixed)), args, &pulumi.CustomResourceState{}); err != nil {
				return err
			}
		}
		return nil
	}
}

// toInput converts decoded JSON to plain inputs. pulumi.ToMap would make an Output of every value.
func toInput(value any) pulumi.Input {
	switch value := value.(type) {
	case map[string]any:
		object := pulumi.Map{}
		for key, item := range value {
			object[key] = toInput(item)
		}
		return object
	case []any:
		var list pulumi.Array
		for _, item := range value {
			list = append(list, toInput(item))
		}
		return list
	case float64:
		return pulumi.Float64(value)
	case bool:
		return pulumi.Bool(value)
	default:
		return pulumi.String(fmt.Sprint(value))
	}
}

func (b bench) previewJob(project string, register pulumi.RunFunc) func() time.Duration {
	stack := b.Inline(project, b.program(1000, register))
	return timed(func() {
		_, err := stack.Auto.Preview(b.t.Context())
		b.check(err)
	})
}

func (b bench) transform() {
	idle, tagged := b.previewJob("idle", registerIdleTransform), b.previewJob("tagged", registerAutoTags)
	times := interleave(b.rounds, idle, tagged)
	reportRatio("preview of 1000, auto-tags / idle transform", times[1], times[0], atMost(1.10))

	// The engine serialises the whole stack after each step, even in a preview, and that hides the transform's share.
	b.Setenv("PULUMI_SKIP_CHECKPOINTS", "true")
	defer b.Setenv("PULUMI_SKIP_CHECKPOINTS", "")
	times = interleave(b.rounds, idle, tagged)
	reportRatio("the same, with no checkpoints", times[1], times[0], noGoal)
}
