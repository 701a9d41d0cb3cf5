package check

import (
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/memo"
)

// Resource is a resource as a check sees it. Checks must not change it.
type Resource struct {
	URN, Type, Name string
	// Inputs are the properties after transforms, the provider's own check, and remediations.
	Inputs property.Map
	// Provider is the provider resource, or nil where there is none.
	Provider      *Resource
	IgnoreChanges []string
	// PropertyDependencies maps an input to the URNs that it was computed from. Only stack checks can rely on it.
	PropertyDependencies map[string][]string

	outputs func() property.Map
	shared  memo.Table
}

// Outputs returns the resource's outputs. Only stack checks can rely on them.
func (r *Resource) Outputs() property.Map {
	if r.outputs == nil {
		return property.Map{}
	}
	return r.outputs()
}

// SetOutputs gives a resource its outputs. They are decoded on first use, since checks read those of few types.
func SetOutputs(r *Resource, decode func() property.Map) { r.outputs = sync.OnceValue(decode) }

// Deployed returns a resource with what the engine adds for stack checks. It keeps the work done on the inputs.
func Deployed(r *Resource, dependencies map[string][]string, outputs func() property.Map) *Resource {
	deployed := withInputs(r, r.Inputs)
	deployed.PropertyDependencies = dependencies
	SetOutputs(deployed, outputs)
	deployed.shared.CopyFrom(&r.shared)
	return deployed
}

func withInputs(r *Resource, inputs property.Map) *Resource {
	return &Resource{URN: r.URN, Type: r.Type, Name: r.Name, Inputs: inputs, Provider: r.Provider, IgnoreChanges: r.IgnoreChanges}
}

// Stack is every resource of a stack, in a stable order.
type Stack struct {
	Resources []*Resource

	shared memo.Table
}

// Deployment is what the engine says about the stack being deployed. It is empty for saved state.
type Deployment struct {
	Organization string
	// Tags are the stack's tags.
	Tags map[string]string
}

// PerResource returns a function that runs compute once for each resource, so that policies can share the work.
func PerResource[T any](compute func(*Resource) T) func(*Resource) T {
	return memo.Per(func(r *Resource) *memo.Table { return &r.shared }, compute)
}

// PerStack returns a function that runs compute once for each stack.
func PerStack[T any](compute func(*Stack) T) func(*Stack) T {
	return memo.Per(func(s *Stack) *memo.Table { return &s.shared }, compute)
}
