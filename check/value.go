package check

import (
	"iter"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Value is a property and its place in a resource. No method panics, whatever the value is. What is inside a secret is
// secret, what is inside an unknown is unknown, and what is inside anything else that has no such part is absent.
type Value struct {
	node prop.Node
}

// ValueAt returns a value that stands at path.
func ValueAt(path string, value property.Value) Value { return Value{prop.At(path, value)} }

// Path returns the place, for [Finding.Path]: `tagSpecifications[0].tags`.
func (v Value) Path() string { return v.node.Path() }

// Absent reports whether there is no value.
func (v Value) Absent() bool { return v.node.Absent() }

// Unknown reports whether there is a value that cannot be read: one that is not known yet, or an encrypted secret.
func (v Value) Unknown() bool { return v.node.Unknown() }

// Secret reports whether the value, or anything that holds it, is secret. Judge it, but keep it out of findings.
func (v Value) Secret() bool { return v.node.Secret() }

// Get descends through map keys.
func (v Value) Get(keys ...string) Value { return Value{v.node.Get(keys...)} }

// Text returns a known string, or a number or bool as providers spell it.
func (v Value) Text() (string, bool) { return v.node.Text() }

// Number returns a known number.
func (v Value) Number() (float64, bool) {
	if value := v.node.Value(); value.IsNumber() {
		return value.AsNumber(), true
	}
	return 0, false
}

// Bool returns a known bool.
func (v Value) Bool() (value, ok bool) {
	if value := v.node.Value(); value.IsBool() {
		return value.AsBool(), true
	}
	return false, false
}

// Items yields the elements of a known list.
func (v Value) Items() iter.Seq2[int, Value] { return values(v.node.Items()) }

// Entries yields the entries of a known map, in key order. The keys of a secret map are secret too.
func (v Value) Entries() iter.Seq2[string, Value] { return values(v.node.Entries()) }

func values[K int | string](nodes iter.Seq2[K, prop.Node]) iter.Seq2[K, Value] {
	return func(yield func(K, Value) bool) {
		nodes(func(key K, node prop.Node) bool { return yield(key, Value{node}) })
	}
}

// String returns the value as a finding may show it: text as [Quote] does, and anything else by its kind.
func (v Value) String() string {
	if _, isText := v.Text(); isText || v.Secret() {
		return v.node.Quoted()
	}
	if v.Unknown() {
		return "[unknown]"
	}
	return v.node.Kind()
}

// GoString is String, so that %#v shows no secret either.
func (v Value) GoString() string { return v.String() }

// Quote returns text as a finding may show it: quoted, shortened and with known forms of credentials redacted, or
// [secret] when it is secret.
func Quote(text string, secret bool) string { return prop.Quote(text, secret) }
