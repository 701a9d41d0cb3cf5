package transforms

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// inEngine tags what the program could not. It returns nil when nothing is left to add, which is what keeps a resource's
// options: the SDK drops some of them from any result.
func (s *scope) inEngine(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	if tags.IsProvider(args.Type) {
		s.program.noteProviderInEngine(ctx, args)
	}
	if !catalogue.IsAWS(args.Type) {
		return nil
	}
	id := identityInEngine(ctx, args)
	rec := s.program.recordOf(id)
	resource := autotag.Resource{Type: args.Type, Name: args.Name, Provider: s.program.providerInEngine(ctx, args, rec)}
	if !s.needsTags(args.Type) {
		if s.err == nil {
			passed, _ := s.tagger.Merge(resource, property.Map{}) // with no tags there is nothing to refuse
			s.program.explain(resource, passed.Skips)
		}
		return nil
	}
	// One with a parent may belong to a remote component, and so be no call of this program's.
	if _, counted := s.declared.get(id); !counted && id.parent == (name{}) {
		s.waiting.Add(1)
	}
	fields, err := sdkinput.Fields(args.Props)
	var result tagged
	if err == nil {
		written, read := tags.Properties(args.Type)
		result, err = s.tag(resource, fields, slices.Concat(written, read), rec, true)
	}
	if err == nil && len(result.changed) == 0 {
		return nil
	}
	props := pulumi.Map{}
	maps.Copy(props, args.Props)
	for _, name := range result.changed {
		props[name] = result.properties[name].Input(ctx)
	}
	if err != nil {
		// A transform has no error result, but a failed Output fails the resource with its words.
		props["tags"] = sdkinput.Later(ctx, func() (sdkinput.Resolved, error) { return sdkinput.Resolved{}, err })
	}
	return &pulumi.ResourceTransformResult{Props: props, Opts: args.Opts}
}

// inEngineForStack passes over resources declared before RegisterAutoTags. Whether the engine shows them to it is a
// race, so their tags would come and go, and a tag's value may be waiting for them.
func (s *scope) inEngineForStack(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	id := identityInEngine(ctx, args)
	if s.reaches(id) {
		return s.inEngine(ctx, args)
	}
	if catalogue.IsAWS(args.Type) {
		s.program.sayOnce(s.program.ctx.Log.Warn, "declared early", fmt.Sprintf("auto-tags: no tags added to %s %q, or others like it: "+
			"it, or its parent, was declared before RegisterAutoTags was called", args.Type, args.Name))
	}
	return nil
}

// reaches reports whether the scope saw the resource, or an ancestor of it, being declared.
func (s *scope) reaches(id identity) bool {
	_, declared := s.declared.get(id)
	_, inherited := s.ancestors.get(id.parent)
	if declared || inherited {
		s.ancestors.put(id.self, true)
	}
	return declared || inherited
}

func identityInEngine(ctx context.Context, args *pulumi.ResourceTransformArgs) identity {
	id := identity{self: name{args.Type, args.Name}}
	if parent := nameOf(ctx, args.Opts.Parent); parent.typ != rootType {
		id.parent = parent
	}
	return id
}

// nameOf reads the type and name of a resource that the engine passed as a reference.
func nameOf(ctx context.Context, reference pulumi.Resource) name {
	if reference == nil {
		return name{}
	}
	resolved, err := sdkinput.Resolve(ctx, reference.URN())
	if err != nil || !resolved.Value.IsString() || !urn.URN(resolved.Value.AsString()).IsValid() {
		return name{}
	}
	parsed := urn.URN(resolved.Value.AsString())
	return name{string(parsed.Type()), parsed.Name()}
}
