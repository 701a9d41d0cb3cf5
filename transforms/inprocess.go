package transforms

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// inProcess replaces the properties that may get tags with Outputs, and merges when the SDK asks for them. It never
// blocks the program.
func (s *scope) inProcess(d *declaration) *edit {
	id := identityOf(d.options.Parent, d.Type, d.Name)
	s.declared.put(id, true)
	if !catalogue.IsAWS(d.Type) {
		s.program.noteProviders(d.options)
		return nil
	}
	if !s.needsTags(d.Type) {
		return nil // the engine's pass says why
	}
	written, read := tags.Properties(d.Type)
	fields, err := sdkinput.Fields(d.Props)
	if err != nil {
		return nil // the SDK says why
	}
	rec, provider := s.program.recordOf(id), s.program.providerInProcess(d.Type, d.options)
	s.waiting.Add(1)
	sdkHasTags := hasField(d, fields, written[0])
	outcome := sync.OnceValues(func() (tagged, error) {
		resource := autotag.Resource{Type: d.Type, Name: d.Name, Provider: withVersion(provider(), d.options.Version)}
		rec.setProvider(resource.Provider)
		// Where the catalogue is unsure, the SDK of the provider's own version settles it.
		if sdkHasTags && resource.Provider.Get("version").Equals(property.New(d.options.Version)) {
			resource.Inputs = emptyTags(d.Type, d.options.Version)
		}
		return s.tag(resource, fields, slices.Concat(written, read), rec, false)
	})
	compute := func(name string) (sdkinput.Resolved, error) {
		result, err := outcome()
		return result.properties[name], err
	}

	ctx := s.program.ctx.Context()
	if d.othersFollow {
		if props, ok := sdkinput.Replace(ctx, d.Props, written, compute); ok {
			return &edit{props: props}
		}
	}
	bag := maps.Clone(fields)
	for _, name := range written {
		bag[name] = sdkinput.Later(ctx, func() (sdkinput.Resolved, error) { return compute(name) })
	}
	return &edit{props: bag}
}

// hasField reports whether the resource's Args struct has a field for a property.
func hasField(d *declaration, fields sdkinput.Bag, name string) bool {
	_, exists := fields[name]
	return exists && reflect.Indirect(reflect.ValueOf(d.Props)).Kind() == reflect.Struct
}

// emptyTags returns inputs whose tags are present and empty, which shows the merge that the type takes them.
func emptyTags(typ, version string) property.Map {
	switch entry, _ := catalogue.Lookup(typ, version); {
	case entry.Sure || !entry.Form.Holds():
		return property.Map{}
	case entry.Form.IsList():
		return property.Map{}.Set(entry.Property, property.New([]property.Value{}))
	default:
		return property.Map{}.Set(entry.Property, property.New(property.Map{}))
	}
}
