package prop

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// encrypted is marked by a dependency that is no URN, so that no value of a program's can pass for it.
var encrypted = property.New(Hidden).WithSecret(true).WithDependencies([]urn.URN{encryptedMark})

const encryptedMark urn.URN = "encrypted"

// Encrypted returns what a driver puts in place of a secret that it cannot read.
func Encrypted() property.Value { return encrypted }

// IsEncrypted reports whether a driver could not read the value.
func IsEncrypted(value property.Value) bool {
	return value.IsString() && value.AsString() == Hidden && slices.Contains(value.Dependencies(), encryptedMark)
}

// MarkEncrypted puts Encrypted in place of each secret that Pulumi has blinded.
func MarkEncrypted(properties property.Map) property.Map {
	return replaceSecrets(property.New(properties), func(secret property.Value) property.Value {
		if secret.IsString() && secret.AsString() == Hidden {
			return encrypted
		}
		return secret
	}).AsMap()
}

// UnmarkEncrypted undoes MarkEncrypted, for values that go back to Pulumi.
func UnmarkEncrypted(properties property.Map) property.Map {
	return replaceSecrets(property.New(properties), func(secret property.Value) property.Value {
		if IsEncrypted(secret) {
			return secret.WithDependencies(nil)
		}
		return secret
	}).AsMap()
}

func replaceSecrets(value property.Value, replace func(property.Value) property.Value) property.Value {
	switch {
	case !value.HasSecrets():
		return value
	case value.IsMap():
		entries := value.AsMap().AsMap()
		for key, entry := range entries {
			entries[key] = replaceSecrets(entry, replace)
		}
		return property.WithGoValue(value, entries)
	case value.IsArray():
		items := value.AsArray().AsSlice()
		for i, item := range items {
			items[i] = replaceSecrets(item, replace)
		}
		return property.WithGoValue(value, items)
	}
	return replace(value)
}
