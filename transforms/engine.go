package transforms

import (
	"context"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// inEngine is the scope's transform. It returns nil when nothing is left to add.
func (s *scope) inEngine(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	rec := s.program.recordInEngine(args)
	nearer, applies := rec.enter(inEngine, s)
	if !applies || !args.Custom {
		return nil
	}
	if !s.needsTags(args.Type) {
		if s.err == nil && tags.Applies(args.Type) {
			resource := autotag.Resource{Type: args.Type, Name: args.Name}
			passed, _ := s.tagger.Merge(resource, property.Map{}) // with no tags there is nothing to refuse
			s.program.explain(resource, passed.Skips)
		}
		return nil
	}
	props := pulumi.Map{}
	maps.Copy(props, args.Props)
	rec.narrow(ctx, props)
	fields, _ := sdkinput.Fields(props) // a map always has fields
	properties, err := s.resolve(args.Type, fields)
	var changed map[string]sdkinput.Resolved
	if err == nil {
		changed, err = s.tag(rec.subject(args.Type, args.Name, &args.Opts), nearer, properties)
	}
	if err == nil && len(changed) == 0 && !rec.hidesKeys(args.Type, properties) {
		return nil
	}
	for name, resolved := range changed {
		props[name] = resolved.Input(ctx)
		rec.noteSent(name, resolved.Value)
	}
	if err != nil {
		// A transform has no error result, but a failed Output fails the resource with its words.
		props["tags"] = sdkinput.Later(ctx, func() (sdkinput.Resolved, error) { return sdkinput.Resolved{}, err })
	} else {
		rec.warnOfLoss(args)
	}
	return &pulumi.ResourceTransformResult{Props: props, Opts: args.Opts}
}

// plain is inEngine under a name by which a link can tell that no link goes with it.
func (s *scope) plain(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	return s.inEngine(ctx, args)
}

// inEngineForStack passes over resources declared before RegisterAutoTags. Whether the engine shows them to it is a
// race, so their tags would come and go, and a tag's value may be waiting for them.
func (s *scope) inEngineForStack(ctx context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	if s.program.recordInEngine(args).declaredIn(s) {
		return s.inEngine(ctx, args)
	}
	if s.needsTags(args.Type) {
		s.program.sayOnce(s.program.ctx.Log.Warn, "declared early", "auto-tags: no tags added to %s %q, or others like it: "+
			"it, or its parent, was declared before RegisterAutoTags was called", args.Type, args.Name)
	}
	return nil
}

// On a resource that carries the Transforms option, a property with dependencies arrives as one Output, which is wholly
// secret or unknown if any part is. The rest of this file keeps that from showing.

// narrow puts such properties back as they were declared, or last sent, if nothing else has changed them.
func (r *record) narrow(ctx context.Context, props pulumi.Map) {
	if r.declared == nil || len(r.declared.options.Transforms) == 0 {
		return
	}
	declared, _ := sdkinput.Fields(r.declared.latest)
	for name, input := range props {
		if _, isOutput := input.(pulumi.Output); !isOutput {
			continue
		}
		arrived, err := sdkinput.Resolve(ctx, input)
		r.program.mutex.Lock()
		exact, wasSent := r.sent[name]
		r.program.mutex.Unlock()
		if !wasSent {
			resolved, _ := sdkinput.Resolve(noWait, declared[name]) // one that is pending was not what the SDK sent
			exact = resolved.Value
		}
		if err == nil && (exact.IsMap() || exact.IsArray()) && !prop.IsSecret(exact) && r.widensTo(exact, arrived.Value) {
			props[name] = sdkinput.Resolved{Value: exact, Dependencies: arrived.Dependencies}.Input(ctx)
		}
	}
}

func (r *record) widensTo(exact, arrived property.Value) bool {
	if arrived.IsComputed() {
		return exact.HasComputed() && !r.declared.shared
	}
	return exact.HasSecrets() && sdkinput.Revealed(exact).Equals(sdkinput.Revealed(arrived))
}

func (r *record) noteSent(name string, value property.Value) {
	r.program.mutex.Lock()
	defer r.program.mutex.Unlock()
	if r.sent == nil {
		r.sent = map[string]property.Value{}
	}
	r.sent[name] = value
}

// hidesKeys reports whether tags that could not be merged may be known in part to the engine. Left so, a policy would
// find keys missing that the update will have.
func (r *record) hidesKeys(typ string, properties map[string]sdkinput.Resolved) bool {
	if r.declared != nil && r.declared.edited {
		return false
	}
	written, _ := tags.Properties(typ)
	for _, name := range written {
		if properties[name].Value.IsComputed() && len(properties[name].Dependencies) > 0 {
			return true
		}
	}
	return false
}
