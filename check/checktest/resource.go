package checktest

import (
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Props are properties as a test writes them. A value is nil, a bool, a number, a string, a property.Value, or a slice or
// a string-keyed map of these.
type Props map[string]any

// Map converts the properties. It panics on a value of any other type.
func (p Props) Map() property.Map { return convert(map[string]any(p)).AsMap() }

// Unknown returns a value that is not known yet, as in a preview.
func Unknown() property.Value { return property.New(property.Computed) }

// Encrypted returns a secret that cannot be read, as in saved state.
func Encrypted() property.Value { return prop.Encrypted() }

// Secret returns a secret that can be read. It takes what [Props] does.
func Secret(value any) property.Value { return convert(value).WithSecret(true) }

// Resource returns a resource of the stack "dev" of the project "test". typ is a token, such as "aws:ec2/vpc:Vpc".
// Set its other fields as the test needs.
func Resource(typ, name string, inputs Props) *check.Resource {
	return &check.Resource{URN: "urn:pulumi:dev::test::" + typ + "::" + name, Type: typ, Name: name, Inputs: inputs.Map()}
}

func convert(plain any) property.Value {
	if value, converted := plain.(property.Value); converted {
		return value
	}
	switch value := reflect.ValueOf(plain); {
	case !value.IsValid():
		return property.Value{}
	case value.Kind() == reflect.Bool:
		return property.New(value.Bool())
	case value.Kind() == reflect.String:
		return property.New(value.String())
	case value.CanInt(), value.CanUint(), value.CanFloat():
		return property.New(value.Convert(reflect.TypeFor[float64]()).Float())
	case value.Kind() == reflect.Slice:
		items := make([]property.Value, value.Len())
		for i := range items {
			items[i] = convert(value.Index(i).Interface())
		}
		return property.New(items)
	case value.Kind() == reflect.Map && value.Type().Key().Kind() == reflect.String:
		entries := map[string]property.Value{}
		for key, entry := range value.Seq2() {
			entries[key.String()] = convert(entry.Interface())
		}
		return property.New(entries)
	}
	value, err := property.Any(plain)
	if err != nil {
		panic(fmt.Sprintf("checktest: a property cannot be a %T", plain))
	}
	return value
}
