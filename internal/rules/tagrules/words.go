package tagrules

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// typeName words a token with its article: an autoscaling Group.
func typeName(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 || parts[1] == "" {
		return token
	}
	module, _, _ := strings.Cut(parts[1], "/")
	if parts[0] == "aws-native" {
		module = "aws-native " + module
	}
	if strings.ContainsAny(parts[1][:1], "aeiou") || parts[0] == "aws-native" {
		return "an " + module + " " + parts[2]
	}
	return "a " + module + " " + parts[2]
}

// unchecked records that an unknown value could not be judged.
func unchecked(pass *check.Pass, resource *check.Resource, node prop.Node) {
	pass.Unchecked(resource, node.Path(), node.WhyUnknown())
}
