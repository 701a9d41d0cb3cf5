package outputs

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Map returns the values of the Outputs that transform gives for the items, in order.
func Map[T, U any, O pulumix.Input[U]](items []T, transform func(T) O) pulumix.Output[[]U] {
	return gather("outputs.Map", items, transform, func(list []U, _ T, value U) []U { return append(list, value) })
}

// Filter returns the items for which keep gives true, in order. Outputs inside the items are left as they are.
func Filter[T any, O pulumix.Input[bool]](items []T, keep func(T) O) pulumix.Output[[]T] {
	return gather("outputs.Filter", items, keep, func(list []T, item T, kept bool) []T {
		if kept {
			return append(list, item)
		}
		return list
	})
}

// FlatMap joins the lists that expand gives for the items, in order.
func FlatMap[T, U any, O pulumix.Input[[]U]](items []T, expand func(T) O) pulumix.Output[[]U] {
	return gather("outputs.FlatMap", items, expand, func(list []U, _ T, values []U) []U { return append(list, values...) })
}

// MapOutput is Map for an Output of a slice. While the slice is unknown, transform is not called.
func MapOutput[T, U any, O pulumix.Input[U]](items pulumix.Input[[]T], transform func(T) O) pulumix.Output[[]U] {
	return then("outputs.MapOutput", items, func(items []T) pulumix.Output[[]U] { return Map[T, U](items, transform) })
}

// FilterOutput is Filter for an Output of a slice. While the slice is unknown, keep is not called.
func FilterOutput[T any, O pulumix.Input[bool]](items pulumix.Input[[]T], keep func(T) O) pulumix.Output[[]T] {
	return then("outputs.FilterOutput", items, func(items []T) pulumix.Output[[]T] { return Filter(items, keep) })
}

// FlatMapOutput is FlatMap for an Output of a slice. While the slice is unknown, expand is not called.
func FlatMapOutput[T, U any, O pulumix.Input[[]U]](items pulumix.Input[[]T], expand func(T) O) pulumix.Output[[]U] {
	return then("outputs.FlatMapOutput", items, func(items []T) pulumix.Output[[]U] { return FlatMap[T, U](items, expand) })
}

// gather asks for an Output for each item at once, and folds their values into a list when they arrive.
func gather[T, V, U any, O pulumix.Input[V]](
	name string, items []T, ask func(T) O, add func([]U, T, V) []U,
) pulumix.Output[[]U] {
	items = slices.Clone(items)
	answers := make([]pulumix.Output[V], len(items))
	var inputs []pulumi.Output
	for i, item := range items {
		if answer, ok := resolve.Output[V](ask(item)); ok {
			answers[i], inputs = answer, append(inputs, answer)
		}
	}
	return resolve.Run(inputs, func(scope *resolve.Scope) ([]U, error) {
		list := []U{}
		for i, answer := range answers {
			value, err := resolve.Await(scope, answer)
			if err != nil {
				return nil, fmt.Errorf("%s: item %d: %w", name, i, err)
			}
			list = add(list, items[i], value)
		}
		return list, nil
	})
}

// then passes a list to next when it arrives. A nil or unknown list is passed as an empty one.
func then[T, U any](name string, items pulumix.Input[[]T], next func([]T) pulumix.Output[[]U]) pulumix.Output[[]U] {
	list, ok := resolve.Output(items)
	if !ok {
		return next(nil)
	}
	return resolve.Run([]pulumi.Output{list}, func(scope *resolve.Scope) ([]U, error) {
		items, err := resolve.Await(scope, list)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return resolve.Await(scope, next(items))
	})
}
