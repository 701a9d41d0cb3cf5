package transforms

import (
	"maps"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// inProcess puts Outputs where tags may go, and merges when the SDK asks for them.
func (s *scope) inProcess(rec *record, now turn) *edit {
	nearer, applies := rec.enter(inProcess, s)
	if !now.needed || !applies || !s.needsTags(now.Type) {
		return nil
	}
	fields, err := sdkinput.Fields(now.Props)
	if err != nil {
		return nil // the SDK says why
	}
	options := *rec.declared.options
	options.Provider = providerInProcess(now.Type, &options)
	outcome := sync.OnceValues(func() (map[string]sdkinput.Resolved, error) {
		properties, err := s.resolve(now.Type, fields)
		if err != nil {
			return nil, err
		}
		changed, err := s.tag(rec.subject(now.Type, now.Name, &options), nearer, properties)
		own, _ := s.tags() // tag has returned its error
		for name, resolved := range changed {
			properties[name] = sdkinput.Resolved{Value: resolved.Value, Dependencies: slices.Concat(resolved.Dependencies, own.Dependencies)}
		}
		return properties, err
	})
	compute := func(name string) (sdkinput.Resolved, error) {
		properties, err := outcome()
		return properties[name], err
	}

	ctx := s.program.ctx.Context()
	written, _ := tags.Properties(now.Type)
	if rec.declared.shared && s.err == nil {
		if sketch, err := s.sketchMerge(rec, now, nearer, fields, &options); err == nil {
			if props, ok := sdkinput.Replace(ctx, now.Props, written, sketch, compute); ok {
				return &edit{props: props}
			}
		}
	}
	bag := maps.Clone(fields)
	for _, name := range written {
		bag[name] = sdkinput.Later(ctx, func() (sdkinput.Resolved, error) { return compute(name) })
	}
	return &edit{props: bag}
}

// sketchMerge merges with every Output taken as unknown. That shows which keys the result will have, so that the program's
// own transformations can be given the types that they expect.
func (s *scope) sketchMerge(rec *record, now turn, nearer []*scope, fields sdkinput.Bag, options *pulumi.ResourceOptions) (property.Map, error) {
	resource := rec.subject(now.Type, now.Name, options)
	for _, name := range slices.Concat(tags.Properties(now.Type)) {
		if value := sdkinput.Sketch(fields[name]); !value.IsNull() {
			resource.Inputs = resource.Inputs.Set(name, value)
		}
	}
	result, err := s.merge(resource, nearer, func(of *scope) (property.Value, error) { return of.sketch, of.err })
	return result.Inputs, err
}
