// Package prop walks Pulumi property values while keeping each value's path, and whether it is secret or unknown.
package prop

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// Hidden is what the Pulumi CLI puts in place of a secret that it cannot or will not decrypt, and what messages say
// in place of a secret.
const Hidden = "[secret]"

// bridgeMarker is bookkeeping that bridged providers leave in every map of checked inputs.
const bridgeMarker = "__defaults"

// Node is a value and its place in a resource's properties. Children of a secret are secret, and children of an
// unknown are that unknown.
type Node struct {
	value property.Value
	// The last step of the path is joined on only when asked for: most nodes are read and never named.
	parent, key string
	hasKey      bool
}

// Root returns the node of a resource's properties.
func Root(properties property.Map) Node { return Node{value: property.New(properties)} }

// At returns the node of a value that stands at path.
func At(path string, value property.Value) Node { return Node{value: value, parent: path} }

// Value returns the property value.
func (n Node) Value() property.Value { return n.value }

// Path returns the place in Pulumi's property path syntax.
func (n Node) Path() string {
	if n.hasKey {
		return Join(n.parent, n.key)
	}
	return n.parent
}

// Secret reports whether the value, or anything that holds it, is secret.
func (n Node) Secret() bool { return IsSecret(n.value) }

// Absent reports whether there is no value.
func (n Node) Absent() bool { return n.value.IsNull() }

// Unknown reports whether there is a value that cannot be read.
func (n Node) Unknown() bool {
	return n.value.IsComputed() || IsEncrypted(n.value)
}

// WhyUnknown words the reason that an unknown value cannot be read.
func (n Node) WhyUnknown() string {
	if n.value.IsComputed() {
		return "the value is not known yet"
	}
	return "the value is an encrypted secret"
}

// Set reports whether the node is known to hold something other than a zero value.
func (n Node) Set() bool {
	switch v := n.value; {
	case n.Unknown(), v.IsNull():
		return false
	case v.IsString():
		return v.AsString() != ""
	case v.IsBool():
		return v.AsBool()
	case v.IsNumber():
		return v.AsNumber() != 0
	case v.IsArray():
		return v.AsArray().Len() > 0
	case v.IsMap():
		_, marked := v.AsMap().GetOk(bridgeMarker)
		return v.AsMap().Len() > 1 || v.AsMap().Len() == 1 && !marked
	}
	return true
}

// Text returns a known string, or a number or bool as providers spell it.
func (n Node) Text() (string, bool) {
	switch v := n.value; {
	case n.Unknown():
		return "", false
	case v.IsString():
		return v.AsString(), true
	case v.IsBool():
		return strconv.FormatBool(v.AsBool()), true
	case v.IsNumber():
		return strconv.FormatFloat(v.AsNumber(), 'f', -1, 64), true
	}
	return "", false
}

// Str returns the node's text, or "" when it has none.
func (n Node) Str() string {
	text, _ := n.Text()
	return text
}

// Get descends through map keys.
func (n Node) Get(keys ...string) Node {
	for _, key := range keys {
		if n.Unknown() {
			return n
		}
		var value property.Value
		if n.value.IsMap() {
			value = n.value.AsMap().Get(key)
		}
		n = Node{value: inherit(value, n.Secret()), parent: n.Path(), key: key, hasKey: true}
	}
	return n
}

// Items yields the elements of a list.
func (n Node) Items() iter.Seq2[int, Node] {
	return func(yield func(int, Node) bool) {
		if !n.value.IsArray() {
			return
		}
		path, secret := n.Path(), n.Secret()
		for i, item := range Items(n.value.AsArray()) {
			if !yield(i, At(path+"["+strconv.Itoa(i)+"]", inherit(item, secret))) {
				return
			}
		}
	}
}

// Entries yields the entries of a map in key order. The keys of a secret map stay out of the paths.
func (n Node) Entries() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if !n.value.IsMap() {
			return
		}
		path := n.Path()
		entries := n.value.AsMap()
		keys, secret := slices.AppendSeq(make([]string, 0, entries.Len()), entries.Keys()), n.Secret()
		slices.Sort(keys)
		for _, key := range keys {
			if key != bridgeMarker && !yield(key, Node{value: inherit(entries.Get(key), secret), parent: path, key: key, hasKey: !secret}) {
				return
			}
		}
	}
}

func inherit(child property.Value, secret bool) property.Value {
	if secret && !IsSecret(child) {
		return child.WithSecret(true)
	}
	return child
}

// Kind names the value's kind for a message: "a map", "a list".
func (n Node) Kind() string {
	switch v := n.value; {
	case v.IsNull():
		return "null"
	case v.IsMap():
		return "a map"
	case v.IsArray():
		return "a list"
	case v.IsString():
		return "a string"
	case v.IsNumber():
		return "a number"
	case v.IsBool():
		return "a boolean"
	}
	return "an asset or a resource"
}

// Quoted returns the node's text as a message may show it.
func (n Node) Quoted() string { return Quote(n.Str(), n.Secret()) }

// Join appends a map key to a property path.
func Join(path, key string) string {
	plain := key != "" && (key[0] < '0' || key[0] > '9') && !strings.ContainsFunc(key, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	switch {
	case !plain:
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	}
	return path + "." + key
}
