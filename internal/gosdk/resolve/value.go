package resolve

import (
	"errors"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Kind is the shape of a Value.
type Kind int

// The kinds of Value. Nil pointers and Outputs that were never set are Null.
const (
	Null Kind = iota
	Unknown
	Scalar
	List
	Map
	Struct
)

// Value is a copy of a Go value, with pointers followed and Outputs replaced by what they hold.
type Value struct {
	Kind Kind
	// Secret says that the value came out of a secret Output. What it holds may be secret even if it is not.
	Secret  bool
	Items   []Value
	Entries []Entry

	scalar reflect.Value
	// original is the Go value, where it has methods and holds no Input.
	original any
	// pending is the Output that an Unknown waits for.
	pending pulumi.Output
	// indirect says that the value was behind a pointer, so it is set even if it is zero.
	indirect bool
}

// Entry is an element of a map or a field of a struct.
type Entry struct {
	Key, Value Value

	tag      reflect.StructTag
	embedded bool
}

// Text returns a string's value, or "".
func (v Value) Text() string {
	if v.scalar.Kind() != reflect.String {
		return ""
	}
	return v.scalar.String()
}

// Field returns a struct's own field, or Null.
func (v Value) Field(name string) Value {
	for _, entry := range v.Entries {
		if entry.Key.Text() == name {
			return entry.Value
		}
	}
	return Value{}
}

// Known reports whether nothing in v is unknown.
func (v Value) Known() bool {
	return v.Kind != Unknown && !slices.ContainsFunc(v.Items, func(item Value) bool { return !item.Known() }) &&
		!slices.ContainsFunc(v.Entries, func(e Entry) bool { return !e.Key.Known() || !e.Value.Known() })
}

var errCycle = errors.New("the data refers to itself")

// fill awaits the Outputs in v. The Outputs that v came out of are within.
func (s *Scope) fill(v Value, secret bool, within []*pulumi.OutputState) (Value, error) {
	v.Secret = secret
	if v.pending != nil {
		return s.fillOutput(v, within)
	}
	var err error
	for i := range v.Items {
		if v.Items[i], err = s.fill(v.Items[i], secret, within); err != nil {
			return v, err
		}
	}
	for i := range v.Entries {
		entry := &v.Entries[i]
		if entry.Key, err = s.fill(entry.Key, secret, within); err != nil {
			return v, err
		}
		if entry.Value, err = s.fill(entry.Value, secret, within); err != nil {
			return v, err
		}
	}
	if v.Kind == Map {
		return v, sortEntries(v.Entries)
	}
	return v, nil
}

func (s *Scope) fillOutput(v Value, within []*pulumi.OutputState) (Value, error) {
	state, _ := stateOf(reflect.ValueOf(v.pending))
	if slices.Contains(within, state) {
		return v, errCycle
	}
	result, err := s.await(v.pending)
	v.Secret = v.Secret || result.Secret
	if err != nil || !result.Known {
		return v, err
	}
	inner, err := new(copier).copy(reflect.ValueOf(result.Value))
	if err != nil {
		return v, err
	}
	return s.fill(inner, v.Secret, append(slices.Clip(within), state))
}
