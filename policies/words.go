package policies

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/prop"
)

// quoteAll words a list of names that are not secret: "a", "b".
func quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prop.Quote(name, false)
	}
	return strings.Join(quoted, ", ")
}

// plural words a noun and its list: key "a", or keys "a", "b".
func plural(noun string, names []string) string {
	if len(names) > 1 {
		noun += "s"
	}
	return noun + " " + quoteAll(names)
}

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
func unchecked(pass *Pass, resource *Resource, node prop.Node) {
	pass.Unchecked(resource, node.Path(), node.WhyUnknown())
}
