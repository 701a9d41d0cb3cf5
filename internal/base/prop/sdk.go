package prop

import (
	"iter"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// Pulumi's SDK renamed Value.Secret and changed All in v3.278.0. These use only what every supported release has.

// IsSecret reports whether the value itself is marked secret, whatever it holds.
func IsSecret(value property.Value) bool { return property.WithGoValue(value, true).HasSecrets() }

// All yields a map's entries, in no fixed order.
func All(entries property.Map) iter.Seq2[string, property.Value] {
	return func(yield func(string, property.Value) bool) {
		for key := range entries.Keys() {
			if !yield(key, entries.Get(key)) {
				return
			}
		}
	}
}

// Items yields a list's elements.
func Items(list property.Array) iter.Seq2[int, property.Value] {
	return func(yield func(int, property.Value) bool) {
		for i := range list.Len() {
			if !yield(i, list.Get(i)) {
				return
			}
		}
	}
}
