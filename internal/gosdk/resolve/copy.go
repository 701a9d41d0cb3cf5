package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// copier turns Go values into Values, and collects the Outputs that it meets.
type copier struct {
	outputs []pulumi.Output
	// inputs counts the other Inputs, such as a pulumi.String.
	inputs int
	// within holds the pointers, maps and slices on the way to the value being copied.
	within map[reference]bool
}

type reference struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (c *copier) copy(v reflect.Value) (Value, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return Value{}, nil
	}
	var original any
	if v.CanInterface() && v.Type().NumMethod() > 0 {
		original = v.Interface()
	}
	output, hasMethods := original.(pulumi.Output)
	if state, isOutput := stateOf(v); hasMethods && isOutput {
		if state == nil {
			return Value{}, nil
		}
		c.outputs = append(c.outputs, output)
		return Value{Kind: Unknown, pending: output}, nil
	}

	before := c.inputs + len(c.outputs)
	if _, ok := original.(pulumi.Input); ok {
		c.inputs++
	}
	copied, err := c.enter(v)
	if original != nil && c.inputs+len(c.outputs) == before {
		copied.original = original
	}
	return copied, err
}

// enter copies v unless that is already under way.
func (c *copier) enter(v reflect.Value) (Value, error) {
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
		at := reference{address: v.Pointer(), of: v.Type()}
		if kind == reflect.Slice {
			at.length = v.Len()
		}
		if c.within[at] {
			return Value{}, fmt.Errorf("%w, through a %s", errCycle, v.Type())
		}
		if c.within == nil {
			c.within = map[reference]bool{}
		}
		c.within[at] = true
		defer delete(c.within, at)
	}
	switch v.Kind() {
	case reflect.Pointer:
		copied, err := c.copy(v.Elem())
		copied.indirect = true
		return copied, err
	case reflect.Slice, reflect.Array:
		return c.copyList(v)
	case reflect.Map:
		return c.copyMap(v)
	case reflect.Struct:
		return c.copyStruct(v)
	default:
		// The value itself may be a field that the caller goes on to change.
		return Value{Kind: Scalar, scalar: reflect.ValueOf(v.Interface())}, nil
	}
}

func (c *copier) copyList(v reflect.Value) (Value, error) {
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
		return Value{Kind: Scalar, scalar: reflect.ValueOf(slices.Clone(v.Bytes()))}, nil
	}
	list := Value{Kind: List, Items: make([]Value, v.Len())}
	for i := range list.Items {
		var err error
		if list.Items[i], err = c.copy(v.Index(i)); err != nil {
			return Value{}, err
		}
	}
	return list, nil
}

func (c *copier) copyMap(v reflect.Value) (Value, error) {
	copied := Value{Kind: Map}
	for k, element := range v.Seq2() {
		key, keyErr := c.copy(k)
		value, err := c.copy(element)
		if err := cmp.Or(keyErr, err); err != nil {
			return Value{}, err
		}
		copied.Entries = append(copied.Entries, Entry{Key: key, Value: value})
	}
	return copied, nil
}

func (c *copier) copyStruct(v reflect.Value) (Value, error) {
	copied := Value{Kind: Struct}
	if isResourceState(v.Type()) {
		if v.CanAddr() {
			if resource, ok := reflect.TypeAssert[pulumi.CustomResource](v.Addr()); ok {
				id, err := c.copy(reflect.ValueOf(resource.ID()))
				return Value{Kind: Struct, Entries: []Entry{{Key: text("ID"), Value: id, tag: `pulumi:"id"`}}}, err
			}
		}
		return copied, nil
	}
	for i := range v.NumField() {
		field := v.Type().Field(i)
		target := field.Type
		if target.Kind() == reflect.Pointer {
			target = target.Elem()
		}
		embedded := field.Anonymous && target.Kind() == reflect.Struct
		if !field.IsExported() && !embedded {
			continue
		}
		value, err := c.copy(v.Field(i))
		if err != nil {
			return Value{}, err
		}
		copied.Entries = append(copied.Entries, Entry{Key: text(field.Name), Value: value, tag: field.Tag, embedded: embedded})
	}
	return copied, nil
}

// isResourceState picks out the SDK's bookkeeping, of which only the id is data.
func isResourceState(t reflect.Type) bool {
	return t == reflect.TypeFor[pulumi.ResourceState]() || t == reflect.TypeFor[pulumi.CustomResourceState]() ||
		t == reflect.TypeFor[pulumi.ProviderResourceState]()
}

func text(s string) Value { return Value{Kind: Scalar, scalar: reflect.ValueOf(s)} }

// stateOf returns what identifies an Output, which is nil if it was never set. A struct that only embeds an Output
// has its methods, but is not one.
func stateOf(v reflect.Value) (state *pulumi.OutputState, isOutput bool) {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct || v.NumField() == 0 || !v.Field(0).CanInterface() {
		return nil, false
	}
	return reflect.TypeAssert[*pulumi.OutputState](v.Field(0))
}

// sortEntries gives a map the one order that it is always written in.
func sortEntries(entries []Entry) error {
	order := func(a, b Entry) int { return cmp.Compare(fmt.Sprint(a.Key.Plain()), fmt.Sprint(b.Key.Plain())) }
	slices.SortFunc(entries, order)
	for i, entry := range entries {
		if i > 0 && entry.Key.Known() && order(entries[i-1], entry) == 0 {
			return errors.New("two keys of a map have the same value")
		}
	}
	return nil
}
