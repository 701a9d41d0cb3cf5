package tagrules

import (
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

const (
	unknownType    = "this release of Plumbline does not know the type"
	mayNotTakeTags = "this provider version is not known to take tags on the type"
	// listedValues is how many allowed values a message shows.
	listedValues = 6
)

// useOneOf words the fix for a value that is not allowed.
func useOneOf(allowed []string, tag tags.Tag) string {
	if len(allowed) <= listedValues {
		return "use one of " + prop.QuoteAll(allowed)
	}
	// The nearest value would give a secret away.
	if closest, found := suggest.Closest(tag.Value.Str(), allowed); found && !tag.Value.Secret() {
		return fmt.Sprintf("did you mean %s, of the %d allowed?", prop.Quote(closest, false), len(allowed))
	}
	return fmt.Sprintf("use one of %s and %d more", prop.QuoteAll(allowed[:listedValues]), len(allowed)-listedValues)
}

// pathOf returns a tag's place, which for a provider's default is the tags that it joins.
func pathOf(place tags.Place, tag tags.Tag) string {
	if tag.Default {
		return place.Node.Path()
	}
	return tag.Entry.Path()
}

func fromProvider(tag tags.Tag) string {
	if tag.Default {
		return " (from the provider's defaultTags)"
	}
	return ""
}

// typeName words a token with its article: an autoscaling Group.
func typeName(token string) string {
	parts := strings.Split(token, ":")
	if len(parts) != 3 || parts[1] == "" {
		return token
	}
	if parts[0] == "kubernetes" {
		return "a node class"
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
