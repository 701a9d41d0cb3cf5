package bootrules

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// noteUnreadUserData records each input that is named as user data, on a type that is not known to carry any.
func noteUnreadUserData(pass *check.Pass, resource *check.Resource) {
	launches := strings.HasPrefix(resource.Type, "aws") || strings.HasPrefix(resource.Type, "spotinst:")
	// Paths cost more than the search, so they are made only where there is something to say.
	if !launches || len(compute.Of(resource.Type).UserData) > 0 || !holdsUserData(property.New(resource.Inputs)) {
		return
	}
	var visit func(node prop.Node)
	visit = func(node prop.Node) {
		for _, item := range node.Items() {
			visit(item)
		}
		for key, entry := range node.Entries() {
			if namesUserData(key) && (entry.Unknown() || entry.Value().IsString() && entry.Set()) {
				pass.Unchecked(resource, entry.Path(), "Plumbline does not know how this type passes on its user data")
			} else if !isUsersOwnMap(key) {
				visit(entry)
			}
		}
	}
	visit(prop.Root(resource.Inputs))
}

func namesUserData(key string) bool {
	return strings.HasPrefix(key, "userData") || strings.HasSuffix(key, "UserData")
}

func isUsersOwnMap(key string) bool { return key == "tags" || key == "tagsAll" || key == "variables" }

func holdsUserData(value property.Value) bool {
	switch {
	case value.IsMap():
		for key, entry := range prop.All(value.AsMap()) {
			if namesUserData(key) || !isUsersOwnMap(key) && holdsUserData(entry) {
				return true
			}
		}
	case value.IsArray():
		for _, item := range prop.Items(value.AsArray()) {
			if holdsUserData(item) {
				return true
			}
		}
	}
	return false
}
