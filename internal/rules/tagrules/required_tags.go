package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

var requiredTags = check.Policy{
	Name:        settings.RequiredTagsPolicy,
	Description: "Every taggable AWS resource must have the required keys, with allowed values.",
	Details: "It is idle until configured. It judges the tags that reach AWS: the provider's `defaultTags` count, on v6 and v7, except on " +
		"autoscaling groups and on an S3 object that overrides them. A type that takes no tags passes.\n\n" +
		"A key under `allowedValues` or `patterns` is checked wherever it is set, volumes and `tagSpecifications` included, and is " +
		"required only if it is also in `keys`. Where `ignoreChanges` covers the tags, the program cannot change them, so the finding is likely. " +
		"So it is on an Instance whose launch template could supply the keys.",
	RemediationSteps: "Add the tags to the resource or the provider's defaultTags, or let transforms.RegisterAutoTags or the auto-tag policy add them.",
	Severity:         check.Medium,
	Level:            check.Mandatory,
	Settings: []check.Setting{
		{Name: "keys", Description: "The keys that every taggable resource must have.", Schema: `{"type":"array","items":{"type":"string","minLength":1}}`},
		{
			Name: "allowedValues", Description: "For a key, the values that it may have.",
			Schema: `{"type":"object","additionalProperties":{"type":"array","items":{"type":"string"},"minItems":1}}`,
		},
		{
			Name: "patterns", Description: "For a key, a regular expression (RE2) that its value must match. Anchor it with `^` and `$`.",
			Schema: `{"type":"object","additionalProperties":{"type":"string"}}`,
		},
	},
	Configure: func(config check.Config) (check.Checks, error) {
		required, err := settings.ReadRequired(config)
		if err != nil || len(required.Keys)+len(required.Constrained) == 0 {
			return check.Checks{}, err
		}
		return check.Checks{Resource: requirement{required}.checkResource}, nil
	},
}

type requirement struct{ *settings.Required }

func (r requirement) checkResource(pass *check.Pass, resource *check.Resource) {
	if !catalogue.IsAWS(resource.Type) {
		return
	}
	subject := tagged.Of(resource)
	if !subject.Known {
		pass.Unchecked(resource, "", "this release of Plumbline does not know the type")
	}
	for _, place := range subject.Places() {
		switch {
		case place.Role != tags.Own && len(r.Constrained) == 0:
		case place.Role != tags.Own:
			r.checkValues(pass, resource, place, tags.Read(place.Node))
		case subject.InDirectoryBucket():
		case !subject.Takes():
			pass.Unchecked(resource, place.Node.Path(), "this provider version is not known to take tags on the type")
		case place.Node.Unknown():
			unchecked(pass, resource, place.Node)
		default:
			tags := place.Effective()
			r.checkKeys(pass, resource, subject, place, tags)
			r.checkValues(pass, resource, place, tags)
		}
	}
}

func (r requirement) checkKeys(pass *check.Pass, resource *check.Resource, subject tags.Subject, place tags.Place, tags tags.Set) {
	missing := tags.Missing(r.Keys, place.Rules.FoldCase)
	if len(missing) == 0 {
		return
	}
	if tags.Hidden != nil {
		unchecked(pass, resource, *tags.Hidden)
		return
	}
	finding := check.Finding{Path: place.Node.Path(), Fault: "missing required " + prop.Plural("key", missing), Fix: "add the tags here, or through auto-tagging"}
	for _, key := range missing {
		if near, found := tags.Find(key, true); found {
			finding.Effect = fmt.Sprintf("%s is there, but keys are case-sensitive", near.QuotedKey())
		} else if _, found := subject.Provider.Defaults.Find(key, false); found {
			finding.Effect = "the provider's defaultTags do not reach this resource"
		}
	}
	if place.Fixed != "" {
		finding.Fix = "add the tags here, or exclude the resource: " + place.Fixed
	}
	if strings.HasSuffix(subject.Type, ":Instance") && !subject.Inputs.Get("launchTemplate").Absent() {
		finding.Effect, finding.Likely = "unless its launch template supplies them", true
	}
	if !slices.ContainsFunc(missing, func(key string) bool { return !ignoresTag(resource, place, key) }) {
		finding.Fix, finding.Likely = "ignoreChanges covers the tags, so lift it to add them", true
	}
	pass.Report(finding)
}

func (r requirement) checkValues(pass *check.Pass, resource *check.Resource, place tags.Place, tags tags.Set) {
	for _, key := range r.Constrained {
		tag, found := tags.Find(key, place.Rules.FoldCase)
		if !found {
			continue
		}
		value, known := tag.Value.Text()
		if tag.Value.Unknown() {
			unchecked(pass, resource, tag.Value)
		}
		finding := check.Finding{Path: tag.Entry.Path(), Fault: fmt.Sprintf("%s is not an allowed value of %q%s", tag.Value.Quoted(), key, fromProvider(tag))}
		if tag.Default {
			finding.Path = place.Node.Path()
		}
		switch allowed, expression := r.AllowedValues[key], r.Patterns[key]; {
		case !known:
			continue
		case allowed != nil && !slices.Contains(allowed, value):
			finding.Fix = "use one of " + prop.QuoteAll(allowed)
		case expression != nil && !expression.MatchString(value):
			finding.Fix = "it must match " + expression.String()
		default:
			continue
		}
		if finding.Likely = ignoresTag(resource, place, key); !stringified.In(value) {
			pass.Report(finding)
		}
	}
}

func ignoresTag(resource *check.Resource, place tags.Place, key string) bool {
	if place.Form.IsList() {
		return prop.Ignored(resource.IgnoreChanges, place.Node.Path(), true)
	}
	return prop.IgnoredKey(resource.IgnoreChanges, place.Node.Path(), key)
}
