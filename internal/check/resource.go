package check

import (
	"maps"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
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
	memo    memo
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
	r.memo.mutex.Lock()
	defer r.memo.mutex.Unlock()
	deployed.memo.entries = maps.Clone(r.memo.entries)
	return deployed
}

func withInputs(r *Resource, inputs property.Map) *Resource {
	return &Resource{URN: r.URN, Type: r.Type, Name: r.Name, Inputs: inputs, Provider: r.Provider, IgnoreChanges: r.IgnoreChanges}
}

// Stack is every resource of a stack, in a stable order.
type Stack struct {
	Resources []*Resource

	memo memo
}

// Deployment is what the engine says about the stack being deployed. It is empty for saved state.
type Deployment struct {
	Organization string
	// Tags are the stack's tags.
	Tags map[string]string
}

// PerResource returns a function that runs compute once for each resource, so that policies can share the work.
func PerResource[T any](compute func(*Resource) T) func(*Resource) T {
	key := new(byte)
	return func(r *Resource) T { return remember(&r.memo, key, func() T { return compute(r) }) }
}

// PerStack returns a function that runs compute once for each stack.
func PerStack[T any](compute func(*Stack) T) func(*Stack) T {
	key := new(byte)
	return func(s *Stack) T { return remember(&s.memo, key, func() T { return compute(s) }) }
}

type memo struct {
	mutex   sync.Mutex
	entries map[*byte]any
}

func remember[T any](m *memo, key *byte, compute func() T) T {
	m.mutex.Lock()
	once, found := m.entries[key].(func() T)
	if !found {
		if m.entries == nil {
			m.entries = map[*byte]any{}
		}
		once = sync.OnceValue(compute)
		m.entries[key] = once
	}
	m.mutex.Unlock()
	return once()
}
