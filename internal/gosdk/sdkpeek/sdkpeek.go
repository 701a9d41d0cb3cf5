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
		value = reflect.NewAt(value.Type(), unsafe.Pointer(value.UnsafeAddr())).Elem()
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

// stateField reads a field of the ResourceState that a resource is, or embeds.
func stateField[T any](resource pulumi.Resource, name string) (T, bool) {
	if _, isState := resource.(*pulumi.ResourceState); isState {
		return fieldAs[T](resource, name)
	}
	return fieldAs[T](resource, "ResourceState", name)
}

// Transformations returns the in-process transformations that a child of parent inherits; with no parent, the stack's.
func Transformations(ctx *pulumi.Context, parent pulumi.Resource) []pulumi.ResourceTransformation {
	if parent == nil {
		parent, _ = fieldAs[pulumi.Resource](ctx, "state", "stack")
	}
	inherited, _ := stateField[[]pulumi.ResourceTransformation](parent, "transformations")
	return inherited
}

// RawOutputs returns all of a resource's outputs as one Output of a resource.PropertyMap.
func RawOutputs(resource pulumi.Resource) (pulumi.Output, bool) {
	return stateField[pulumi.Output](resource, "rawOutputs")
}

// CallsInFlight returns how many registrations and invokes the program has started and not finished.
func CallsInFlight(ctx *pulumi.Context) (int, bool) {
	lock, found := field(ctx, "state", "rpcsLock")
	if !found {
		return 0, false
	}
	mutex, isMutex := reflect.TypeAssert[*sync.Mutex](lock.Addr())
	if !isMutex {
		return 0, false
	}
	mutex.Lock()
	defer mutex.Unlock()
	return fieldAs[int](ctx, "state", "rpcs")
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
