// Package sdkpeek reads the few things that the Pulumi Go SDK knows and does not export. It only reads, and where a
// release of the SDK has moved a field it reports nothing; its tests fail then.
package sdkpeek

import (
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// field follows pointers and field names from a value, and returns the last field in a form that can be read.
func field(from any, names ...string) (reflect.Value, bool) {
	value := reflect.ValueOf(from)
	for _, name := range names {
		for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			return value, false
		}
		described, found := value.Type().FieldByName(name)
		if !found {
			return value, false
		}
		var err error
		if value, err = value.FieldByIndexErr(described.Index); err != nil || !value.CanAddr() {
			return value, false
		}
		value = reflect.NewAt(value.Type(), unsafe.Pointer(value.UnsafeAddr())).Elem() //nolint:gosec // read only
	}
	return value, true
}

func fieldAs[T any](from any, names ...string) (T, bool) {
	if value, found := field(from, names...); found {
		return reflect.TypeAssert[T](value)
	}
	var zero T
	return zero, false
}

// Transformations returns the in-process transformations that a child of parent inherits; with no parent, the stack's.
func Transformations(ctx *pulumi.Context, parent pulumi.Resource) []pulumi.ResourceTransformation {
	if parent == nil {
		parent, _ = fieldAs[pulumi.Resource](ctx, "state", "stack")
	}
	inherited, _ := fieldAs[[]pulumi.ResourceTransformation](parent, "ResourceState", "transformations")
	return inherited
}

// RawOutputs returns all of a resource's outputs as one Output of a resource.PropertyMap.
func RawOutputs(resource pulumi.Resource) (pulumi.Output, bool) {
	return fieldAs[pulumi.Output](resource, "ResourceState", "rawOutputs")
}

// Sources returns the resources that an Output is known to wait for, even while it is pending.
func Sources(output pulumi.Output) []pulumi.Resource {
	cond, found := fieldAs[*sync.Cond](output, "cond")
	if !found || cond == nil {
		return nil
	}
	cond.L.Lock()
	defer cond.L.Unlock()
	deps, found := field(output, "deps")
	if !found || deps.Kind() != reflect.Slice {
		return nil
	}
	var sources []pulumi.Resource
	for i := range deps.Len() {
		if source, ok := reflect.TypeAssert[pulumi.Resource](deps.Index(i)); ok {
			sources = append(sources, source)
		}
	}
	return sources
}

// InRead reports whether the calling transformation is being run for Get or ReadResource, which its arguments don't say.
func InRead() bool {
	var callers [8]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for {
		frame, more := frames.Next()
		if strings.HasSuffix(frame.Function, "(*Context).readPackageResource") {
			return true
		}
		if !more || strings.HasSuffix(frame.Function, "(*Context).registerResource") {
			return false
		}
	}
}
