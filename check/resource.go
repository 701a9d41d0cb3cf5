package check

import (
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/memo"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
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
	// Parent is the parent's URN. It is empty for the root stack resource.
	Parent string
	// Protect is the resource option that forbids deletion.
	Protect bool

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

// SetOutputs gives a resource its outputs, which are decoded on first use. It is for tests and for what runs a pack.
func (r *Resource) SetOutputs(decode func() property.Map) { r.outputs = sync.OnceValue(decode) }

// Input returns the input that the keys lead to. With no keys it is the map of all inputs.
func (r *Resource) Input(keys ...string) Value { return Value{prop.Root(r.Inputs).Get(keys...)} }

// Output is as Input, for the outputs.
func (r *Resource) Output(keys ...string) Value { return Value{prop.Root(r.Outputs()).Get(keys...)} }

// Stack is every resource of a stack, in a stable order.
type Stack struct {
	Resources []*Resource

	shared memo.Table
}

// Deployment is what the engine says about the stack being deployed. For saved state it has only Project and Stack.
type Deployment struct {
	Organization string
	// Tags are the stack's tags.
	Tags map[string]string
	// Project and Stack are their names, as in a URN.
	Project, Stack string
	// Preview is set in a preview, and in the one that comes before an update.
	Preview bool
}

// PerResource returns a function that runs compute once for each resource, so that policies can share the work.
func PerResource[T any](compute func(*Resource) T) func(*Resource) T {
	return memo.Per(func(r *Resource) *memo.Table { return &r.shared }, compute)
}

// PerStack returns a function that runs compute once for each stack.
func PerStack[T any](compute func(*Stack) T) func(*Stack) T {
	return memo.Per(func(s *Stack) *memo.Table { return &s.shared }, compute)
}
