package sdkinput

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Input returns an Input that marshals to the resolved value, with its dependencies.
func (r Resolved) Input(ctx context.Context) pulumi.Input {
	input := toInput(r.Value)
	if len(r.Dependencies) == 0 {
		return input
	}
	output, isOutput := input.(pulumi.Output)
	if !isOutput {
		output = holding(input)
	}
	return pulumi.OutputWithDependencies(ctx, output, r.Dependencies...)
}

// holding returns an Output whose value is an Input. Unlike pulumi.ToOutput, it does not spread a secret or an unknown
// inside the Input over the whole.
func holding(input pulumi.Input) pulumi.Output {
	return pulumi.Bool(true).ToBoolOutput().ApplyT(func(bool) any { return input })
}

func toInput(value property.Value) pulumi.Input {
	var input pulumi.Input
	switch {
	case value.IsComputed():
		input = pulumi.UnsafeUnknownOutput(nil)
	case value.IsString():
		input = pulumi.String(value.AsString())
	case value.IsBool():
		input = pulumi.Bool(value.AsBool())
	case value.IsNumber():
		input = pulumi.Float64(value.AsNumber())
	case value.IsArray():
		items := make(pulumi.Array, value.AsArray().Len())
		for i, item := range prop.Items(value.AsArray()) {
			items[i] = toInput(item)
		}
		input = items
	case value.IsMap():
		entries := make(pulumi.Map, value.AsMap().Len())
		for key, entry := range prop.All(value.AsMap()) {
			entries[key] = toInput(entry)
		}
		input = entries
	default:
		return nil
	}
	if prop.IsSecret(value) {
		return pulumi.ToSecret(input)
	}
	return input
}

// Later returns an Output that marshals as the result of compute, which may block.
func Later(ctx context.Context, compute func() (Resolved, error)) pulumi.Output {
	return pulumi.Bool(true).ToBoolOutput().ApplyT(func(bool) (any, error) {
		resolved, err := compute()
		return resolved.Input(ctx), err
	})
}
