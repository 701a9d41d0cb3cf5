package resolve

import (
	"reflect"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
)

// Origins remembers the Value behind each map in a result of Plain, which has lost the order and tags of structs' fields.
type Origins map[uintptr]Value

// OriginsOf indexes plain, a result of v.Plain.
func OriginsOf(v Value, plain any) Origins {
	origins := Origins{}
	origins.add(v, plain)
	return origins
}

func (o Origins) add(v Value, plain any) {
	if v.original != nil {
		return
	}
	switch plain := plain.(type) {
	case []any:
		for i, item := range plain {
			o.add(v.Items[i], item)
		}
	case map[any]any:
		o[reflect.ValueOf(plain).Pointer()] = v
		for _, entry := range v.visible(func(e Entry) (string, bool) { return e.Key.Text(), true }) {
			if key := entry.Key.Plain(); key != nil && reflect.ValueOf(key).Comparable() {
				o.add(entry.Value, plain[key])
			}
		}
	}
}

// Document is Value.Document for a part of the plain data, or for any other value without Outputs.
func (o Origins) Document(part any) (serialize.Node, error) {
	switch part := part.(type) {
	case map[any]any:
		if origin, found := o[reflect.ValueOf(part).Pointer()]; found {
			return origin.Document()
		}
	case []any:
		list := serialize.Node{Kind: serialize.List, Items: make([]serialize.Node, len(part))}
		for i, item := range part {
			var err error
			if list.Items[i], err = o.Document(item); err != nil {
				return list, err
			}
		}
		return list, nil
	}
	value, err := new(copier).copy(reflect.ValueOf(part))
	if err != nil {
		return serialize.Node{}, err
	}
	return value.Document()
}
