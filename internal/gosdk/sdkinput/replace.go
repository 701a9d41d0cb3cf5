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

// Replace returns a copy of args in which each named property is computed later. Its maps, lists and structs keep their Go
// types as far as the sketch of the result shows their keys; the parts that change are Outputs. It reports false where
// the types cannot hold the result.
func Replace(ctx context.Context, args pulumi.Input, names []string, sketch property.Map, compute func(name string) (Resolved, error)) (pulumi.Input, bool) {
	value := reflect.ValueOf(args)
	if args == nil {
		value = reflect.ValueOf(pulumi.Map{})
	}
	clone := shallowCopy(value)
	for _, name := range names {
		if !setEntry(clone, name, part{ctx, sketch.Get(name), func() (Resolved, error) { return compute(name) }}) {
			return nil, false
		}
	}
	return reflect.TypeAssert[pulumi.Input](clone)
}

// Overwrite makes args equal to a result of Replace, in place. It reports whether it could.
func Overwrite(args, with pulumi.Input) bool {
	to, from := reflect.ValueOf(args), reflect.ValueOf(with)
	if args == nil || to.Type() != from.Type() || to.IsZero() {
		return false
	}
	switch to.Kind() {
	case reflect.Pointer:
		to.Elem().Set(from.Elem())
	case reflect.Map:
		for key, entry := range from.Seq2() {
			to.SetMapIndex(key, entry)
		}
	default:
		return false
	}
	return true
}

// part is some of a result: its sketch, and the way to compute it.
type part struct {
	ctx     context.Context
	sketch  property.Value
	compute func() (Resolved, error)
}

func (p part) within(step func(prop.Node) prop.Node) part {
	return part{p.ctx, step(prop.At("", p.sketch)).Value(), func() (Resolved, error) {
		resolved, err := p.compute()
		resolved.Value = step(prop.At("", resolved.Value)).Value()
		return resolved, err
	}}
}

// shallowCopy copies a map, a struct or a pointer to one.
func shallowCopy(value reflect.Value) reflect.Value {
	clone := reflect.New(value.Type()).Elem()
	switch value.Kind() {
	case reflect.Map:
		clone.Set(reflect.MakeMap(value.Type()))
		for key, entry := range value.Seq2() {
			clone.SetMapIndex(key, entry)
		}
	case reflect.Pointer:
		clone.Set(reflect.New(value.Type().Elem()))
		if !value.IsNil() {
			clone.Elem().Set(value.Elem())
		}
	default:
		clone.Set(value)
	}
	return clone
}

// setEntry fits a part into a map's entry or a struct's field.
func setEntry(holder reflect.Value, name string, p part) bool {
	holder = reflect.Indirect(holder)
	if holder.Kind() == reflect.Map {
		key := reflect.ValueOf(name).Convert(holder.Type().Key())
		entry := reflect.New(holder.Type().Elem()).Elem()
		if existing := holder.MapIndex(key); existing.IsValid() {
			entry.Set(existing)
		}
		fits := p.fit(entry)
		if entry.IsZero() {
			entry = reflect.Value{}
		}
		holder.SetMapIndex(key, entry)
		return fits
	}
	if index, exists := fieldIndexes(holder.Type())[name]; exists {
		return p.fit(holder.Field(index))
	}
	return p.sketch.IsNull()
}

// fit sets a variable, which holds the program's own Input or nothing, to an Input for the part.
func (p part) fit(slot reflect.Value) bool {
	before := Sketch(slot.Interface())
	switch {
	case p.sketch.Equals(before) && (!before.HasComputed() || isText(slot)):
		return true
	case p.sketch.IsNull():
		slot.SetZero()
		return true
	case slot.Kind() != reflect.Interface:
		return false
	case p.sketch.IsString() && !p.sketch.HasSecrets() && reflect.TypeFor[pulumi.String]().Implements(slot.Type()):
		slot.Set(reflect.ValueOf(pulumi.String(p.sketch.AsString())))
		return true
	}
	own := slot.Elem()
	if empty := reflect.ValueOf(pulumi.StringMap{}); slot.IsNil() && slot.Type() == reflect.TypeFor[pulumi.StringMapInput]() {
		own, before = empty, property.New(property.Map{})
	}
	switch {
	case before.IsMap() && p.sketch.IsMap():
		clone, keys := shallowCopy(own), before.AsMap().AsMap()
		maps.Copy(keys, p.sketch.AsMap().AsMap())
		for key := range keys {
			if !setEntry(clone, key, p.within(func(n prop.Node) prop.Node { return n.Get(key) })) {
				return false
			}
		}
		slot.Set(clone)
		return true
	// A list that has not grown may yet, once its keys are known.
	case before.IsArray() && p.sketch.IsArray() && p.sketch.AsArray().Len() > own.Len():
		clone := reflect.MakeSlice(own.Type(), p.sketch.AsArray().Len(), p.sketch.AsArray().Len())
		reflect.Copy(clone, own)
		for i := range clone.Len() {
			if !p.within(func(n prop.Node) prop.Node { return itemOf(n, i) }).fit(clone.Index(i)) {
				return false
			}
		}
		slot.Set(clone)
		return true
	}
	output, fits := typedLater(p.ctx, slot.Type(), p.compute)
	if fits {
		slot.Set(output)
	}
	return fits
}

// isText reports whether an Input is one of a single string, such as a tag's value.
func isText(slot reflect.Value) bool {
	input, isInput := reflect.TypeAssert[pulumi.Input](slot)
	return isInput && input.ElementType().Kind() == reflect.String
}

func itemOf(list prop.Node, index int) prop.Node {
	for i, item := range list.Items() {
		if i == index {
			return item
		}
	}
	return prop.Node{}
}

// typedLater returns an Output that is assignable to an Input interface such as autoscaling.GroupTagArrayInput.
func typedLater(ctx context.Context, inputType reflect.Type, compute func() (Resolved, error)) (reflect.Value, bool) {
	if inputType.Kind() != reflect.Interface {
		return reflect.Value{}, false
	}
	outputType := reflect.TypeFor[pulumi.AnyOutput]()
	if outputType.Implements(inputType) {
		return reflect.ValueOf(Later(ctx, compute)), true
	}
	for method := range inputType.Methods() {
		if strings.HasSuffix(method.Name, "Output") && method.Type.NumOut() == 1 && method.Type.Out(0).Implements(inputType) {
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
	wire := map[string]any{"value": resource.ToResourcePropertyValue(Revealed(value)).Mappable()}
	if mapper.New(&mapper.Opts{IgnoreMissing: true}).Decode(wire, holder.Interface()) != nil {
		// The mapper's words are left out, since they can quote a secret.
		return nil, fmt.Errorf("the tagged value does not fit %v", into)
	}
	return holder.Elem().Field(0).Interface(), nil
}
