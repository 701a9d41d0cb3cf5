// Package resolve computes one Output from Outputs at any depth of a Go value.
//
// The SDK's own combinators stop at the first unknown, which drops the later inputs' dependencies and secretness and
// hides mistakes until the update. Here every input is awaited, and the computation runs on whatever is known.
package resolve

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"
)

// Scope records the Outputs that a computation awaited.
type Scope struct {
	// Unknown and Secret say whether any of them was.
	Unknown, Secret bool

	awaited []any
}

// Run calls compute in the background. Its result is unknown or secret if any Output that it awaited is, and depends on
// them all; its error counts even then. The program waits for the result as it does for the given inputs.
func Run[T any](inputs []pulumi.Output, compute func(*Scope) (T, error)) pulumix.Output[T] {
	computed, settle := pulumi.DeferredOutput[T](context.Background())
	go func() {
		var scope Scope
		value, err := compute(&scope)
		if err != nil {
			scope.awaited = nil
		}
		settle(pulumi.All(scope.awaited...).ApplyT(func([]any) (T, error) { return value, err }))
	}()

	// Only an Output derived from the inputs joins their context, which keeps the program alive for its callbacks.
	all := []any{computed}
	for _, input := range inputs {
		all = append(all, input)
	}
	nested := pulumi.All(all...).ApplyT(func([]any) pulumix.Output[T] { return computed }).(pulumix.Output[T])
	return pulumix.Flatten[T](pulumix.Output[pulumix.Output[T]](nested))
}

// Text is Run for a string made from one value, which is copied before Text returns. Errors start with name.
func Text(name string, input any, compute func(*Scope, Value) (string, error)) pulumi.StringOutput {
	var copier copier
	copied, copyErr := copier.copy(reflect.ValueOf(input))
	result := Run(copier.outputs, func(scope *Scope) (string, error) {
		if copyErr != nil {
			return "", fmt.Errorf("%s: %w", name, copyErr)
		}
		value, err := scope.fill(copied, false, nil)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		text, err := compute(scope, value)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		return text, nil
	})
	return pulumi.StringOutput(result)
}

// Output returns the Output of an input, and false if the input is nil or an Output that was never set.
func Output[T any](input pulumix.Input[T]) (pulumix.Output[T], bool) {
	if v := reflect.ValueOf(input); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return pulumix.Output[T]{}, false
	}
	output := input.ToOutput(context.Background())
	return output, output.OutputState != nil
}

// Await returns the value of an Output, or the zero value if it is unknown.
func Await[T any](scope *Scope, output pulumix.Output[T]) (T, error) {
	var value T
	if output.OutputState == nil {
		return value, errors.New("got nil, or an Output that was never set")
	}
	result, err := scope.await(output)
	if err != nil || result.Value == nil {
		return value, err
	}
	got, target := reflect.ValueOf(result.Value), reflect.ValueOf(&value).Elem()
	if !got.Type().AssignableTo(target.Type()) {
		return value, fmt.Errorf("the Output holds a %s, not a %s", got.Type(), target.Type())
	}
	target.Set(got)
	return value, nil
}

func (s *Scope) await(output pulumi.Output) (internals.UnsafeAwaitOutputResult, error) {
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	s.awaited = append(s.awaited, output)
	s.Unknown = s.Unknown || !result.Known
	s.Secret = s.Secret || result.Secret
	return result, err
}
