package analyzer

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// resources turns the protocol's resources into those of package check.
//
// It keeps the inputs that Analyze brings, because AnalyzeStack brings only outputs, in which a value that the program
// set looks the same as one that AWS filled in.
type resources struct {
	// deploying is set in a preview or an update, where the engine can read every secret.
	deploying atomic.Bool
	scope     harness.Scope
	mutex     sync.Mutex
	analyzed  map[string]*check.Resource
	providers map[uint64]*check.Resource
}

// unmarshal marks what `pulumi policy analyze` puts in place of a secret that it cannot decrypt.
func (r *resources) unmarshal(wire *structpb.Struct) (property.Map, error) {
	properties, err := propertyrpc.Unmarshal(wire)
	if err != nil || r.deploying.Load() {
		return properties, err
	}
	return prop.MarkEncrypted(properties), nil
}

// properties decodes a resource's inputs or, in AnalyzeStack, its outputs.
func (r *resources) properties(resource proto.Message) (property.Map, error) {
	data := deferred(resource, propertiesField)
	if properties, err := plainMap(data); err == nil {
		return properties, nil
	}
	var wire structpb.Struct
	if err := proto.Unmarshal(data, &wire); err != nil {
		return property.Map{}, err
	}
	return r.unmarshal(&wire)
}

func (r *resources) decode(request *pulumirpc.AnalyzeRequest) (*check.Resource, error) {
	inputs, err := r.properties(request)
	if err != nil {
		return nil, err
	}
	provider, err := r.provider(request)
	return &check.Resource{
		URN: request.GetUrn(), Type: request.GetType(), Name: request.GetName(),
		Inputs: inputs, Provider: provider, IgnoreChanges: request.GetOptions().GetIgnoreChanges(),
		Parent: request.GetOptions().GetParent(), Protect: request.GetOptions().GetProtect(),
	}, err
}

// provider decodes each provider once, though it comes with every resource.
func (r *resources) provider(of proto.Message) (*check.Resource, error) {
	data, wire := deferred(of, providerField), new(pulumirpc.AnalyzerProviderResource)
	if len(data) == 0 {
		return nil, nil // a component has none
	}
	key := fingerprint(data, wire.ProtoReflect().Descriptor())
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known, found := r.providers[key]; found {
		return known, nil
	}
	if err := proto.Unmarshal(data, wire); err != nil {
		return nil, err
	}
	inputs, err := r.unmarshal(wire.GetProperties())
	if err != nil {
		return nil, err
	}
	if r.providers == nil {
		r.providers = map[uint64]*check.Resource{}
	}
	r.providers[key] = &check.Resource{URN: wire.GetUrn(), Type: wire.GetType(), Name: wire.GetName(), Inputs: inputs}
	return r.providers[key], nil
}

func (r *resources) remember(resource *check.Resource) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.analyzed == nil {
		r.analyzed = map[string]*check.Resource{}
	}
	r.scope.Add(resource)
	r.analyzed[resource.URN] = resource
}

// deployed returns a resource of AnalyzeStack. One that was only read, or left out by --target, has no inputs.
func (r *resources) deployed(wire *pulumirpc.AnalyzerResource) *check.Resource {
	r.mutex.Lock()
	resource, found := r.analyzed[wire.GetUrn()]
	r.mutex.Unlock()
	if !found {
		provider, _ := r.provider(wire)
		resource = &check.Resource{
			URN: wire.GetUrn(), Type: wire.GetType(), Name: wire.GetName(),
			Provider: provider, IgnoreChanges: wire.GetOptions().GetIgnoreChanges(), Protect: wire.GetOptions().GetProtect(),
		}
	}
	dependencies := make(map[string][]string, len(wire.GetPropertyDependencies()))
	for name, urns := range wire.GetPropertyDependencies() {
		dependencies[name] = urns.GetUrns()
	}
	resource.PropertyDependencies, resource.Parent = dependencies, cmp.Or(wire.GetParent(), resource.Parent)
	resource.SetOutputs(func() property.Map {
		// Checks treat missing outputs as not known yet.
		outputs, _ := r.properties(wire)
		return outputs
	})
	return resource
}
