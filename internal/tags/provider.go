package tags

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Provider is what a provider's configuration says about tags.
type Provider struct {
	// Version is "" when it is not known.
	Version string
	// DefaultTags is the whole setting, decoded, and Defaults the tags in it.
	DefaultTags prop.Node
	Defaults    Set

	ignoredKeys, ignoredPrefixes []string
}

// IsProvider reports whether a type is one of the two AWS providers.
func IsProvider(typ string) bool {
	return typ == "pulumi:providers:aws" || typ == "pulumi:providers:aws-native"
}

// ReadProvider reads a provider's inputs.
func ReadProvider(inputs property.Map) Provider {
	root := prop.Root(inputs)
	provider := Provider{Version: root.Get("version").Str(), DefaultTags: decodeSetting(root.Get("defaultTags"))}
	provider.Defaults = asDefaults(Read(provider.DefaultTags.Get("tags")))
	ignore := decodeSetting(root.Get("ignoreTags"))
	for _, key := range ignore.Get("keys").Items() {
		provider.ignoredKeys = append(provider.ignoredKeys, key.Str())
	}
	for _, prefix := range ignore.Get("keyPrefixes").Items() {
		if prefix.Set() {
			provider.ignoredPrefixes = append(provider.ignoredPrefixes, prefix.Str())
		}
	}
	return provider
}

// Ignores reports whether the provider's ignoreTags covers a key.
func (p Provider) Ignores(key string) bool {
	return slices.Contains(p.ignoredKeys, key) ||
		slices.ContainsFunc(p.ignoredPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

func asDefaults(set Set) Set {
	for i := range set.Tags {
		set.Tags[i].Default = true
	}
	return set
}

// decodeSetting undoes the JSON text in which stack configuration and most SDKs pass a provider's nested settings.
func decodeSetting(setting prop.Node) prop.Node {
	if !setting.Value().IsString() || setting.Unknown() {
		return setting
	}
	var wire any
	if err := json.Unmarshal([]byte(setting.Str()), &wire); err != nil {
		return setting
	}
	return prop.At(setting.Path(), fromJSON(wire).WithSecret(setting.Secret()))
}

func fromJSON(wire any) property.Value {
	switch wire := wire.(type) {
	case map[string]any:
		entries := make(map[string]property.Value, len(wire))
		for key, value := range wire {
			entries[key] = fromJSON(value)
		}
		return property.New(entries)
	case []any:
		items := make([]property.Value, len(wire))
		for i, item := range wire {
			items[i] = fromJSON(item)
		}
		return property.New(items)
	case string:
		return property.New(wire)
	case float64:
		return property.New(wire)
	case bool:
		return property.New(wire)
	}
	return property.Value{}
}
