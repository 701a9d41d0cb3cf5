// Package outputtest makes and inspects Outputs in tests, with no engine.
package outputtest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)

// T is what testing.T and rapid.T have in common.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

type resource struct {
	pulumi.ResourceState
	name string
}

func typed[V any](output pulumi.Output) pulumix.Output[V] {
	result, settle := pulumi.DeferredOutput[V](context.Background())
	settle(output)
	return result
}

// From returns a known Output of the named resource.
func From[V any](name string, value V) pulumix.Output[V] {
	return typed[V](pulumi.OutputWithDependencies(context.Background(), pulumix.Val(value), &resource{name: name}))
}

// Unknown returns an unknown Output of the named resource.
func Unknown[V any](name string) pulumix.Output[V] {
	return typed[V](pulumi.UnsafeUnknownOutput([]pulumi.Resource{&resource{name: name}}))
}

// Secret returns the Output as a secret.
func Secret[V any](output pulumix.Output[V]) pulumix.Output[V] {
	return typed[V](pulumi.ToSecret(output))
}

// Failed returns an Output that is rejected.
func Failed[V any](err error) pulumix.Output[V] {
	return pulumix.ApplyErr(pulumix.Val(0), func(int) (none V, _ error) { return none, err })
}

// Pending returns an Output and the function that gives it its value.
func Pending() (pulumi.AnyOutput, func(any)) {
	output, settle := pulumi.DeferredOutput[any](context.Background())
	return pulumi.AnyOutput(output), func(value any) { settle(pulumix.Val(value)) }
}

// Describe words an Output on one line, such as `secret unknown from a, b` or `[1 2] from a`.
func Describe(output pulumi.Output) string {
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	if err != nil {
		return "error: " + err.Error()
	}
	text := "unknown"
	if result.Known {
		text = fmt.Sprint(result.Value)
	}
	if result.Secret {
		text = "secret " + text
	}
	var names []string
	for _, dependency := range result.Dependencies {
		if named, ok := dependency.(*resource); ok {
			names = append(names, named.name)
		}
	}
	if slices.Sort(names); len(names) > 0 {
		text += " from " + strings.Join(slices.Compact(names), ", ")
	}
	return text
}

// Text waits for a string. It is "" if unknown.
func Text(output pulumi.StringOutput) (string, error) {
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	text, _ := result.Value.(string)
	return text, err
}

// MustFail stops the test unless the Output is rejected with every one of the phrases, and returns the error's text.
func MustFail(t T, output pulumi.Output, phrases ...string) string {
	t.Helper()
	got := Describe(output)
	for _, phrase := range append(phrases, "error: ") {
		if !strings.Contains(got, phrase) {
			t.Fatalf("got %s\nwant an error with %q", got, phrase)
		}
	}
	return got
}
