package prop

import (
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
	return value.IsString() && value.AsString() == Hidden
}
