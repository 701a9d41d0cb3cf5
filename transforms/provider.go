package transforms

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkpeek"
)

// providerInputs returns a provider's settings, once the provider is registered.
type providerInputs func() property.Map

var providerSettings = []string{"version", "defaultTags", "ignoreTags"}

func providerType(resourceType string) string {
	pkg, _, _ := strings.Cut(resourceType, ":")
	return "pulumi:providers:" + pkg
}

// providerInProcess finds a resource's provider as the SDK does.
func (p *program) providerInProcess(resourceType string, options *pulumi.ResourceOptions) providerInputs {
	candidates := slices.Concat([]pulumi.ProviderResource{options.Provider}, options.Providers)
	if parent, ok := options.Parent.(interface {
		GetProvider(token string) pulumi.ProviderResource
	}); ok {
		candidates = append(candidates, parent.GetProvider(resourceType))
	}
	for _, candidate := range candidates {
		if candidate == nil {
			continue
		}
		// A reference, as a component provider gets from its caller, has no type and no settings.
		if typ := candidate.PulumiResourceType(); typ == providerType(resourceType) || typ == "" {
			return p.explicitProvider(candidate)
		}
	}
	return func() property.Map { return p.defaultProvider(resourceType) }
}

// noteProviders remembers those that a component is given, for its remote children.
func (p *program) noteProviders(options *pulumi.ResourceOptions) {
	p.providerInProcess("aws:index:Child", options)
	p.providerInProcess("aws-native:index:Child", options)
}

func (p *program) explicitProvider(provider pulumi.ProviderResource) providerInputs {
	read := sync.OnceValue(func() property.Map {
		if raw, found := sdkpeek.RawOutputs(provider); found {
			// A provider that failed fails its resources too.
			result, _ := internals.UnsafeAwaitOutput(p.ctx.Context(), raw)
			if outputs, ok := result.Value.(resource.PropertyMap); ok {
				return resource.FromResourcePropertyMap(outputs)
			}
		}
		return property.Map{}
	})
	p.providers.put(name{provider.PulumiResourceType(), provider.PulumiResourceName()}, read)
	return read
}

func (p *program) defaultProvider(resourceType string) property.Map {
	pkg, _, _ := strings.Cut(resourceType, ":")
	settings := map[string]property.Value{}
	for _, key := range providerSettings {
		if text, set := p.ctx.GetConfig(pkg + ":" + key); set && key != "version" {
			settings[key] = property.New(text).WithSecret(p.ctx.IsConfigSecret(pkg + ":" + key))
		}
	}
	return property.NewMap(settings)
}

// noteProviderInEngine remembers a provider that the engine shows, such as one made by a remote component.
func (p *program) noteProviderInEngine(ctx context.Context, args *pulumi.ResourceTransformArgs) {
	settings := map[string]property.Value{}
	for _, key := range providerSettings {
		if resolved, err := sdkinput.Resolve(ctx, args.Props[key]); err == nil {
			settings[key] = resolved.Value
		}
	}
	inputs := withVersion(property.NewMap(settings), args.Opts.Version)
	p.providers.put(name{args.Type, args.Name}, func() property.Map { return inputs })
}

func (p *program) providerInEngine(ctx context.Context, args *pulumi.ResourceTransformArgs, rec *record) property.Map {
	rec.mutex.Lock()
	seen := rec.provider
	rec.mutex.Unlock()
	if seen != nil {
		return *seen
	}
	var inputs property.Map
	if args.Opts.Provider == nil {
		inputs = p.defaultProvider(args.Type)
	} else if read, found := p.providers.get(nameOf(ctx, args.Opts.Provider)); found {
		inputs = read()
	}
	return withVersion(inputs, args.Opts.Version)
}

func (r *record) setProvider(inputs property.Map) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.provider = &inputs
}

// withVersion falls back on the version that the resource's SDK asks for.
func withVersion(inputs property.Map, version string) property.Map {
	if !inputs.Get("version").IsNull() || version == "" {
		return inputs
	}
	return inputs.Set("version", property.New(version))
}
