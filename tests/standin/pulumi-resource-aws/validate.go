package main

import (
	"fmt"
	"math"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

type failures = []*pulumirpc.CheckFailure

// validate compares inputs with the SDK's argument struct.
func validate(args reflect.Type, inputs resource.PropertyMap) failures {
	return validateStruct(nil, args, inputs)
}

func validateValue(path resource.PropertyPath, want reflect.Type, value resource.PropertyValue) failures {
	value = reveal(value)
	if value.IsNull() || value.IsComputed() {
		return nil
	}
	if want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	if name, ok := matches(want.Kind(), value); !ok {
		return failure(path, "Attribute must be "+name)
	}
	var found failures
	switch want.Kind() {
	case reflect.Slice:
		for i, item := range value.ArrayValue() {
			found = append(found, validateValue(extend(path, i), want.Elem(), item)...)
		}
	case reflect.Map:
		for _, key := range value.ObjectValue().StableKeys() {
			found = append(found, validateValue(extend(path, string(key)), want.Elem(), value.ObjectValue()[key])...)
		}
	case reflect.Struct:
		found = validateStruct(path, want, value.ObjectValue())
	}
	return found
}

func matches(kind reflect.Kind, value resource.PropertyValue) (name string, ok bool) {
	switch kind {
	case reflect.String:
		return "a string", value.IsString()
	case reflect.Bool:
		return "a boolean", value.IsBool()
	case reflect.Int:
		return "a whole number", value.IsNumber() && value.NumberValue() == math.Trunc(value.NumberValue())
	case reflect.Float64:
		return "a number", value.IsNumber()
	case reflect.Slice:
		return "a list", value.IsArray()
	case reflect.Map:
		return "a map", value.IsObject()
	case reflect.Struct:
		return "an object", value.IsObject()
	default: // The SDK gives unions and assets an interface type.
		return "", true
	}
}

func validateStruct(path resource.PropertyPath, want reflect.Type, given resource.PropertyMap) failures {
	var found failures
	surplus := given.Copy()
	for field := range want.Fields() {
		name := field.Tag.Get("pulumi")
		value := given[resource.PropertyKey(name)]
		delete(surplus, resource.PropertyKey(name))
		if value.IsNull() && required(field.Type) {
			found = append(found, failure(extend(path, name), "Missing required argument")...)
		}
		found = append(found, validateValue(extend(path, name), field.Type, value)...)
	}
	for _, key := range surplus.StableKeys() {
		found = append(found, failure(extend(path, string(key)), "Invalid or unknown key")...)
	}
	return found
}

// required reports whether the SDK's type has no way to leave a field out.
func required(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface:
		return false
	default:
		return true
	}
}

func extend[Step int | string](path resource.PropertyPath, step Step) resource.PropertyPath {
	return append(path[:len(path):len(path)], step)
}

func failure(path resource.PropertyPath, reason string) failures {
	return failures{{Reason: fmt.Sprintf("%s. Examine values at '%s'.", reason, path)}}
}

// reveal is a value without its secret wrapper.
func reveal(value resource.PropertyValue) resource.PropertyValue {
	for value.IsSecret() {
		value = value.SecretValue().Element
	}
	return value
}
