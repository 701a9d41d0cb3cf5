package report

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Policies lists a pack's policies with their default levels.
func Policies(w io.Writer, policies []check.Policy) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, policy := range policies {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", policy.Name, harness.DefaultLevel(policy), policy.Description)
	}
	return table.Flush()
}

// Type says how a known resource type is tagged.
func Type(w io.Writer, token string) error {
	subject := tags.New(token, property.Map{}, tags.Provider{})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\n\n", token)
	row := func(label, text string) {
		if text != "" {
			_, _ = fmt.Fprintf(table, "%s\t%s\n", label, text)
		}
	}
	switch own, holds := subject.Own(); {
	case holds:
		row("Tags", own.Node.Path()+", "+own.Form.String())
		row("Releases", releases(subject.Entry))
		row("Auto-tagging", ownTreatment(own))
		row("Limits", fmt.Sprintf("%d tags, keys of %d characters, values of %d", own.Rules.MaxTags, own.Rules.MaxKey, own.Rules.MaxText))
		row("Characters", own.Rules.Characters())
		if own.Rules.FoldCase {
			row("Case", "keys that differ only in case are one key")
		}
	case subject.Special.Filter != "":
		row("Tags", "none: "+subject.Special.Filter+", so they are never touched")
	case subject.Special.Single != "":
		row("Tags", "none: it is itself one tag on another resource")
	default:
		row("Tags", "none: the type takes no tags of its own")
	}
	row("Note", subject.Special.Note)
	for _, nested := range subject.Special.Nested {
		row("Also", nested.Path+" "+nested.Note)
		row("", nestedTreatment(nested))
	}
	return table.Flush()
}

func releases(entry catalogue.Entry) string {
	if entry.Since != "" {
		return "older provider releases take no tags; " + entry.Since + " is the first that is known to"
	}
	if !entry.Sure {
		return "not every provider release takes tags"
	}
	return ""
}

func ownTreatment(own tags.Place) string {
	if own.Fixed != "" {
		return "only with the allowReplacement option: " + own.Fixed
	}
	return "adds tags in place"
}

func nestedTreatment(nested tags.Nested) string {
	switch {
	case nested.Role == tags.Child:
		return "checked, and never added to"
	case nested.Role == tags.Launch:
		return "added to only with the tagSpecifications option"
	case nested.Fixed != "":
		return "added to only with the allowReplacement option: " + nested.Fixed
	default:
		return "added to where the program uses it"
	}
}
