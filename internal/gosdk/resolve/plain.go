package resolve

import (
	"fmt"
	"reflect"
)

var basicTypes = map[reflect.Kind]reflect.Type{
	reflect.String:  reflect.TypeFor[string](),
	reflect.Bool:    reflect.TypeFor[bool](),
	reflect.Int:     reflect.TypeFor[int](),
	reflect.Float64: reflect.TypeFor[float64](),
}

// Plain returns v as ordinary Go data. A struct becomes a map of its fields, promoted ones included; a value with
// methods and no Inputs is returned as it was given.
func (v Value) Plain() any {
	if v.original != nil {
		return v.original
	}
	switch v.Kind {
	case Scalar:
		// Such Inputs as pulumi.String and what pulumi.StringPtr points to are named types.
		if basic, ok := basicTypes[v.scalar.Kind()]; ok {
			return v.scalar.Convert(basic).Interface()
		}
		return v.scalar.Interface()
	case List:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Plain()
		}
		return items
	case Map, Struct:
		entries := map[any]any{}
		for _, entry := range v.visible(func(e Entry) (string, bool) { return e.Key.Text(), true }) {
			key := entry.Key.Plain()
			if key != nil && !reflect.ValueOf(key).Comparable() {
				key = fmt.Sprint(key)
			}
			entries[key] = entry.Value.Plain()
		}
		return entries
	default:
		return nil
	}
}

// visible returns a map's entries, or a struct's with those of its embedded structs. For each field, describe gives
// its name ("" hides it) and whether its own fields are promoted if it is embedded. As in Go, the shallowest field of
// a name hides the others, and two at the same depth hide each other.
func (v Value) visible(describe func(Entry) (name string, promote bool)) []Entry {
	if v.Kind != Struct {
		return v.Entries
	}
	var all []Entry
	var depths []int
	var collect func(Value, int)
	collect = func(of Value, depth int) {
		for _, entry := range of.Entries {
			name, promote := describe(entry)
			if name != "" {
				entry.Key = text(name)
				all, depths = append(all, entry), append(depths, depth)
			}
			if promote && entry.embedded {
				collect(entry.Value, depth+1)
			}
		}
	}
	collect(v, 0)
	var shown []Entry
	for i, entry := range all {
		hidden := false
		for j, other := range all {
			hidden = hidden || j != i && depths[j] <= depths[i] && other.Key.Text() == entry.Key.Text()
		}
		if !hidden {
			shown = append(shown, entry)
		}
	}
	return shown
}
