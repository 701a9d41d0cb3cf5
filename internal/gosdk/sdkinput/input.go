package sdkinput

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/mapper"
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

// Replace returns a copy of args, of the same type, in which each named property is computed later. A typed field cannot
// be secret or unknown in part, so it becomes wholly so. It reports false where the type cannot hold the properties.
func Replace(ctx context.Context, args pulumi.Input, names []string, compute func(name string) (Resolved, error)) (pulumi.Input, bool) {
	if entries, isMap := args.(pulumi.Map); isMap {
		replaced := make(pulumi.Map, len(entries))
		maps.Copy(replaced, entries)
		for _, name := range names {
			replaced[name] = Later(ctx, func() (Resolved, error) { return compute(name) })
		}
		return replaced, true
	}
	clone, isStruct := Clone(args)
	if !isStruct {
		return nil, false
	}
	fields := reflect.ValueOf(clone).Elem()
	indexes := fieldIndexes(fields.Type())
	for _, name := range names {
		index, exists := indexes[name]
		if !exists {
			continue
		}
		output, ok := typedLater(ctx, fields.Field(index).Type(), func() (Resolved, error) { return compute(name) })
		if !ok {
			return nil, false
		}
		fields.Field(index).Set(output)
	}
	return clone, true
}

// Clone returns a shallow copy of a pointer to an Args struct.
func Clone(args pulumi.Input) (pulumi.Input, bool) {
	value := reflect.ValueOf(args)
	if value.Kind() != reflect.Pointer || value.Type().Elem().Kind() != reflect.Struct {
		return args, false
	}
	clone := reflect.New(value.Type().Elem())
	if !value.IsNil() {
		clone.Elem().Set(value.Elem())
	}
	return reflect.TypeAssert[pulumi.Input](clone)
}

// typedLater returns an Output that is assignable to an Input interface such as autoscaling.GroupTagArrayInput.
func typedLater(ctx context.Context, inputType reflect.Type, compute func() (Resolved, error)) (reflect.Value, bool) {
	if inputType.Kind() != reflect.Interface {
		return reflect.Value{}, false
	}
	outputType := reflect.TypeFor[pulumi.AnyOutput]()
	for method := range inputType.Methods() {
		if strings.HasSuffix(method.Name, "Output") && method.Type.NumOut() == 1 {
			outputType = method.Type.Out(0)
		}
	}
	zero, isOutput := reflect.TypeAssert[pulumi.Output](reflect.Zero(outputType))
	if !isOutput || !outputType.Implements(inputType) {
		return reflect.Value{}, false
	}
	untyped := pulumi.Bool(true).ToBoolOutput().ApplyT(func(bool) (any, error) {
		resolved, err := compute()
		if err != nil {
			return nil, err
		}
		output := pulumi.UnsafeUnknownOutput(nil)
		if !resolved.Value.HasComputed() {
			plain, err := decode(resolved.Value, zero.ElementType())
			if err != nil {
				return nil, err
			}
			output = pulumi.Bool(true).ToBoolOutput().ApplyT(func(bool) any { return plain })
		}
		if resolved.Value.HasSecrets() {
			output = pulumi.ToSecret(output)
		}
		return pulumi.OutputWithDependencies(ctx, output, resolved.Dependencies...), nil
	})
	signature := reflect.FuncOf([]reflect.Type{reflect.TypeFor[any]()}, []reflect.Type{zero.ElementType()}, false)
	narrow := reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		result := reflect.New(zero.ElementType()).Elem()
		if !in[0].IsNil() {
			result.Set(in[0].Elem())
		}
		return []reflect.Value{result}
	})
	typed := reflect.ValueOf(untyped.ApplyT(narrow.Interface()))
	return typed, typed.Type().Implements(inputType)
}

// decode turns a known value into a plain SDK type such as []autoscaling.GroupTag.
func decode(value property.Value, into reflect.Type) (any, error) {
	holder := reflect.New(reflect.StructOf([]reflect.StructField{{Name: "Value", Type: into, Tag: `pulumi:"value"`}}))
	var reveal func(resource.PropertyValue) (any, bool)
	reveal = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return v.SecretValue().Element.MapRepl(nil, reveal), true
		}
		return nil, false
	}
	wire := map[string]any{"value": resource.ToResourcePropertyValue(value).MapRepl(nil, reveal)}
	if mapper.New(&mapper.Opts{IgnoreMissing: true}).Decode(wire, holder.Interface()) != nil {
		// The mapper's words are left out, since they can quote a secret.
		return nil, fmt.Errorf("the tagged value does not fit %v", into)
	}
	return holder.Elem().Field(0).Interface(), nil
}
