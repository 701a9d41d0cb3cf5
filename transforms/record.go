package transforms

import (
	"context"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// pass is one of the two trips that a resource makes past its scopes. Each goes from the nearest scope outwards.
type pass int

const (
	inProcess pass = iota
	inEngine
)

// record is what is known of one resource.
type record struct {
	program *program
	parent  *record
	// declared is nil for a resource that only the engine has shown, such as a remote component's child.
	declared *declaration
	// reached lists the scopes that each pass has met. A nil scope is a WithoutAutoTags.
	reached [2][]*scope
	// sent holds the properties as our last transform returned them.
	sent map[string]property.Value
}

// name is a resource's type and name. With its parent's URN, it gives the resource's own.
type name struct{ typ, name string }

// recordInEngine finds the record of a resource that the engine shows, or starts one.
func (p *program) recordInEngine(args *pulumi.ResourceTransformArgs) *record {
	parent, _ := urnOf(args.Opts.Parent)
	var parentType tokens.Type
	if parent != "" {
		parentType = parent.QualifiedType()
	}
	own := urn.New(tokens.QName(p.ctx.Stack()), tokens.PackageName(p.ctx.Project()), parentType, tokens.Type(args.Type), args.Name)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.byURN[own] == nil {
		p.byURN[own] = &record{program: p, parent: p.byURN[parent]}
		for _, candidate := range p.byName[name{args.Type, args.Name}] {
			if under, registered := urnOf(candidate.declared.options.Parent); registered && under == parent {
				p.byURN[own] = candidate
			}
		}
	}
	return p.byURN[own]
}

// noWait makes an await return at once.
var noWait = func() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}()

// urnOf returns a resource's URN if it has one yet. The stack's is "", as is that of no resource.
func urnOf(resource pulumi.Resource) (found urn.URN, registered bool) {
	if resource == nil {
		return "", true
	}
	result, err := internals.UnsafeAwaitOutput(noWait, resource.URN())
	text, _ := result.Value.(pulumi.URN)
	if found = urn.URN(text); !found.IsValid() || found.QualifiedType() == "pulumi:pulumi:Stack" {
		found = ""
	}
	return found, err == nil
}

// enter notes that a scope has reached the resource. It returns the nearer scopes, and whether this one applies.
func (r *record) enter(at pass, s *scope) (nearer []*scope, applies bool) {
	r.program.mutex.Lock()
	defer r.program.mutex.Unlock()
	if !slices.Contains(r.reached[at], s) {
		r.reached[at] = append(r.reached[at], s)
	}
	nearer = slices.Clone(r.reached[at][:slices.Index(r.reached[at], s)])
	if slices.Contains(nearer, nil) || r.exemptFrom(s) {
		return nil, false
	}
	return slices.DeleteFunc(nearer, r.exemptFrom), true
}

// exemptFrom reports whether the scope reaches the resource through one that carries WithoutAutoTags, wherever that
// stands among its options.
func (r *record) exemptFrom(s *scope) bool {
	return r.orAncestor(func(a *record) bool {
		return a.declared != nil && a.declared.exempt && (slices.Contains(a.reached[inProcess], s) || slices.Contains(a.reached[inEngine], s))
	})
}

// declaredIn reports whether the program declared the resource, or an ancestor of it, within the scope.
func (r *record) declaredIn(s *scope) bool {
	r.program.mutex.Lock()
	defer r.program.mutex.Unlock()
	return r.orAncestor(func(a *record) bool { return slices.Contains(a.reached[inProcess], s) })
}

func (r *record) orAncestor(holds func(*record) bool) bool {
	return r != nil && (holds(r) || r.parent.orAncestor(holds))
}

// exemption is a WithoutAutoTags.
type exemption struct{ program *program }

func (e exemption) inProcess(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	if rec := e.program.recordInProcess(args); rec != nil {
		rec.enter(inProcess, nil)
	}
	return nil
}

func (e exemption) inEngine(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	e.program.recordInEngine(args).enter(inEngine, nil)
	return nil
}
