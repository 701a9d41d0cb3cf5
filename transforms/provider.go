package transforms

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
)

// subject returns what a merge needs besides the resource's properties. It waits for an explicit provider.
func (r *record) subject(typ, name string, options *pulumi.ResourceOptions) autotag.Resource {
	subject := autotag.Resource{Type: typ, Name: name, Provider: r.program.providerSettings(typ, options.Provider)}
	version := property.New(options.Version)
	if subject.Provider.Get("version").IsNull() && options.Version != "" {
		subject.Provider = subject.Provider.Set("version", version)
	}
	// Where the catalogue is unsure, the SDK of the provider's own version settles it: empty tags show that the type takes them.
	entry, _ := catalogue.Lookup(typ, options.Version)
	if !entry.Sure && entry.Form.Holds() && subject.Provider.Get("version").Equals(version) && r.hasField(entry.Property) {
		empty := property.New(property.Map{})
		if entry.Form.IsList() {
			empty = property.New([]property.Value{})
		}
		subject.Inputs = subject.Inputs.Set(entry.Property, empty)
	}
	return subject
}

// hasField reports whether the resource was declared with an Args struct that has a field for a property.
func (r *record) hasField(name string) bool {
	if r.declared == nil || !isArgsStruct(r.declared.props) {
		return false
	}
	fields, _ := sdkinput.Fields(r.declared.props)
	_, exists := fields[name]
	return exists
}

// providerInProcess finds a resource's explicit provider as the SDK does.
func providerInProcess(typ string, options *pulumi.ResourceOptions) pulumi.ProviderResource {
	candidates := slices.Concat([]pulumi.ProviderResource{options.Provider}, options.Providers)
	if parent, ok := options.Parent.(interface {
		GetProvider(token string) pulumi.ProviderResource
	}); ok {
		candidates = append(candidates, parent.GetProvider(typ))
	}
	pkg, _, _ := strings.Cut(typ, ":")
	for _, candidate := range candidates {
		// A reference, as a component provider gets from its caller, has no type.
		if candidate != nil && slices.Contains([]string{"pulumi:providers:" + pkg, ""}, candidate.PulumiResourceType()) {
			return candidate
		}
	}
	return nil
}

// noteProviders remembers those that a declaration uses or hands down. The caller holds the mutex.
func (p *program) noteProviders(options *pulumi.ResourceOptions) {
	for _, typ := range []string{"aws:index:Any", "aws-native:index:Any"} {
		if provider := providerInProcess(typ, options); provider != nil && provider.PulumiResourceType() != "" {
			p.declaredProviders[provider] = true
		}
	}
}

// providerSettings reads an explicit provider's, or the default provider's from the stack's config.
func (p *program) providerSettings(typ string, provider pulumi.ProviderResource) property.Map {
	pkg, _, _ := strings.Cut(typ, ":")
	if provider != nil && catalogue.IsAWS(typ) {
		_, _ = sdkinput.Resolve(p.ctx.Context(), provider.URN()) // a provider that failed fails its resources too
		address, _ := urnOf(provider)
		cached, _ := p.providers.LoadOrStore(address, sync.OnceValue(func() resource.PropertyMap { return p.outputsOf(address) }))
		if read, ok := cached.(func() resource.PropertyMap); ok && read() != nil {
			return resource.FromResourcePropertyMap(read())
		}
	}
	var settings property.Map
	for _, key := range []string{"defaultTags", "ignoreTags"} {
		if text, set := p.ctx.GetConfig(pkg + ":" + key); set {
			settings = settings.Set(key, property.New(text).WithSecret(p.ctx.IsConfigSecret(pkg+":"+key)))
		}
	}
	return settings
}

// outputsOf returns an explicit provider's outputs, or nil for a default provider.
func (p *program) outputsOf(provider urn.URN) resource.PropertyMap {
	p.mutex.Lock()
	declared := slices.Collect(maps.Keys(p.declaredProviders))
	p.mutex.Unlock()
	for _, candidate := range declared {
		embedded := reflect.Indirect(reflect.ValueOf(candidate)).FieldByName("ResourceState")
		if address, _ := urnOf(candidate); address != provider || !embedded.CanAddr() {
			continue
		}
		if state, ok := reflect.TypeAssert[*pulumi.ResourceState](embedded.Addr()); ok {
			result, _ := internals.UnsafeAwaitOutput(p.ctx.Context(), pulumi.InternalGetRawOutputs(state))
			outputs, _ := result.Value.(resource.PropertyMap)
			return outputs
		}
	}
	if provider == "" || provider.Name() == "default" || strings.HasPrefix(provider.Name(), "default_") {
		return nil
	}
	// Asking the engine comes last, since it adds Pulumi's built-in provider to the state.
	var found struct {
		State map[string]any `pulumi:"state"`
	}
	secret, err := p.ctx.InvokePackageRaw("pulumi:pulumi:getResource", map[string]string{"urn": string(provider)}, &found, "")
	if err != nil {
		p.sayOnce(p.ctx.Log.Warn, string(provider), "auto-tags: cannot read the ignoreTags and defaultTags of %s: %v", provider, err)
	}
	outputs := resource.NewPropertyMapFromMap(found.State)
	if secret && outputs.HasValue("defaultTags") {
		outputs["defaultTags"] = resource.MakeSecret(outputs["defaultTags"])
	}
	return outputs
}
