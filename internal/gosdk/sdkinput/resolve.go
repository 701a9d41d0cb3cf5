// Package sdkinput converts between the Pulumi SDK's Inputs and property values, keeping secrets and unknowns at the
// depth where they stand.
package sdkinput

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Resolved is an Input once its Outputs have resolved.
type Resolved struct {
	Value        property.Value
	Dependencies []pulumi.Resource
}

// Resolve waits for every Output in an Input.
func Resolve(ctx context.Context, input any) (Resolved, error) {
	var r resolver
	value, err := r.resolve(ctx, reflect.ValueOf(input))
	return Resolved{Value: value, Dependencies: r.dependencies}, err
}

// Sketch returns an Input without waiting: each Output in it is unknown. What cannot be an Input is null.
func Sketch(input any) property.Value {
	r := resolver{sketching: true}
	value, _ := r.resolve(context.Background(), reflect.ValueOf(input))
	return value
}

// Revealed returns a value with no part of it marked secret.
func Revealed(value property.Value) property.Value {
	switch {
	case value.IsMap():
		entries := value.AsMap().AsMap()
		for key, entry := range entries {
			entries[key] = Revealed(entry)
		}
		return property.New(entries)
	case value.IsArray():
		items := value.AsArray().AsSlice()
		for i, item := range items {
			items[i] = Revealed(item)
		}
		return property.New(items)
	}
	return value.WithSecret(false)
}

type resolver struct {
	sketching    bool
	dependencies []pulumi.Resource
}

func (r *resolver) resolve(ctx context.Context, value reflect.Value) (property.Value, error) {
	switch kind := value.Kind(); {
	case kind == reflect.Invalid:
		return property.Value{}, nil
	case (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Map || kind == reflect.Slice) && value.IsNil():
		return property.Value{}, nil
	case kind == reflect.Pointer || kind == reflect.Interface:
		return r.resolve(ctx, value.Elem())
	case kind == reflect.String:
		return property.New(value.String()), nil
	case kind == reflect.Bool:
		return property.New(value.Bool()), nil
	case value.CanInt() || value.CanUint() || value.CanFloat():
		return property.New(value.Convert(reflect.TypeFor[float64]()).Float()), nil
	case kind == reflect.Slice || kind == reflect.Array:
		return r.resolveList(ctx, value)
	}
	if output, isOutput := reflect.TypeAssert[pulumi.Output](value); isOutput {
		return r.resolveOutput(ctx, output)
	}
	fields, err := Fields(value.Interface())
	if err != nil {
		return property.Value{}, err
	}
	entries := make(map[string]property.Value, len(fields))
	for key, field := range fields {
		entry, err := r.resolve(ctx, reflect.ValueOf(field))
		if err != nil {
			return property.Value{}, err
		}
		if !entry.IsNull() {
			entries[key] = entry
		}
	}
	return property.New(entries), nil
}

func (r *resolver) resolveList(ctx context.Context, list reflect.Value) (property.Value, error) {
	items := make([]property.Value, list.Len())
	for i := range items {
		var err error
		if items[i], err = r.resolve(ctx, list.Index(i)); err != nil {
			return property.Value{}, err
		}
	}
	return property.New(items), nil
}

func (r *resolver) resolveOutput(ctx context.Context, output pulumi.Output) (property.Value, error) {
	if r.sketching {
		return property.New(property.Computed), nil
	}
	result, err := internals.UnsafeAwaitOutput(ctx, output)
	if err != nil {
		return property.Value{}, err
	}
	r.dependencies = append(r.dependencies, result.Dependencies...)
	value := property.New(property.Computed)
	if result.Known {
		if value, err = r.resolve(ctx, reflect.ValueOf(result.Value)); err != nil {
			return property.Value{}, err
		}
	}
	if result.Secret {
		value = value.WithSecret(true)
	}
	return value, nil
}

// Bag is a resource's inputs by property name. The SDK takes it in place of an Args struct.
type Bag map[string]any

// ElementType makes Bag an Input.
func (Bag) ElementType() reflect.Type { return reflect.TypeFor[map[string]any]() }

// Fields returns the entries of a map, or the fields of an Args struct by property name, unset ones included.
func Fields(args any) (Bag, error) {
	bag := Bag{}
	value := reflect.Indirect(reflect.ValueOf(args))
	switch {
	case !value.IsValid():
	case value.Kind() == reflect.Map && value.Type().Key().Kind() == reflect.String:
		for key, entry := range value.Seq2() {
			bag[key.String()] = entry.Interface()
		}
	case value.Kind() == reflect.Struct:
		for name, index := range fieldIndexes(value.Type()) {
			bag[name] = value.Field(index).Interface()
		}
	default:
		return nil, fmt.Errorf("a %T cannot be an input", args)
	}
	return bag, nil
}

// fieldIndexes maps property names to the fields of a struct. A resource's Args have no tags of their own: these are on
// the fields of the same name in its element type.
func fieldIndexes(args reflect.Type) map[string]int {
	tagged := args
	if input, isInput := reflect.TypeAssert[pulumi.Input](reflect.New(args)); isInput {
		element := input.ElementType()
		if element.Kind() == reflect.Pointer {
			element = element.Elem()
		}
		if element.Kind() == reflect.Struct {
			tagged = element
		}
	}
	names := make(map[string]string, tagged.NumField())
	for field := range tagged.Fields() {
		names[field.Name], _, _ = strings.Cut(field.Tag.Get("pulumi"), ",")
	}
	indexes := make(map[string]int, len(names))
	for field := range args.Fields() {
		if name := names[field.Name]; name != "" && field.IsExported() {
			indexes[name] = field.Index[0]
		}
	}
	return indexes
}
