package userdata

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/build"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// bind fills a plain argument from the resolved Inputs of its twin, whose fields have the same names.
func bind(plain reflect.Value, given resolve.Value, path string) []build.Fault {
	var faults []build.Fault
	switch target := plain.Addr().Interface().(type) {
	case *bool:
		*target = given.Plain() == true
	case *build.Text:
		*target = text(given)
	case *build.Labels:
		for _, entry := range given.Entries {
			*target = append(*target, build.Label{Key: text(entry.Key), Value: text(entry.Value)})
		}
	case *serialize.Node:
		var err error
		if *target, err = given.Document(); err != nil {
			faults = append(faults, build.ErrorAt(build.Place{Argument: path}, err))
		}
	default:
		return bindInner(plain, given, path)
	}
	return faults
}

func bindInner(plain reflect.Value, given resolve.Value, path string) []build.Fault {
	var faults []build.Fault
	switch {
	case given.Kind == resolve.Null:
	case plain.Kind() == reflect.Pointer:
		plain.Set(reflect.New(plain.Type().Elem()))
		return bind(plain.Elem(), given, path)
	case plain.Kind() == reflect.Slice:
		plain.Set(reflect.MakeSlice(plain.Type(), len(given.Items), len(given.Items)))
		for i, item := range given.Items {
			faults = append(faults, bind(plain.Index(i), item, fmt.Sprintf("%s[%d]", path, i))...)
		}
	default:
		for _, field := range given.Entries {
			name := field.Key.Text()
			faults = append(faults, bind(plain.FieldByName(name), field.Value, strings.TrimPrefix(path+"."+name, "."))...)
		}
	}
	return faults
}

func text(v resolve.Value) build.Text {
	return build.Text{Value: v.Text(), Secret: v.Secret, Unknown: !v.Known()}
}
