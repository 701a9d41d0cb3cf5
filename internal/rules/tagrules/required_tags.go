package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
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
		"So it is on an Instance whose launch template could supply the keys.\n\n" +
		"A node class of Karpenter or EKS Auto Mode needs the keys in `spec.tags`. An empty value of a required key is advisory, and so is " +
		"another case of it on an IAM role or user. A scope on stack tags is unchecked where those are not known.",
	RemediationSteps: "Add the tags to the resource or the provider's defaultTags, or let the auto-tag policy or Plumbline's transform add them.",
	Severity:         check.Medium,
	Level:            check.Mandatory,
	Settings: check.SettingsFor[settings.RequiredTags](map[string]string{
		"keys":          "The keys that every taggable resource must have.",
		"allowedValues": "For a key, the values that it may have. They may hold the variables of auto-tag, such as `${stack}`.",
		"patterns":      "For a key, a regular expression (RE2) that its value must match. Anchor it with `^` and `$`.",
		"forbiddenKeys": "The keys that no resource may have, by exact spelling.",
		"scopes":        "More rules for some resources, chosen by `stacks`, `stackTags` and `types`. Keys add up, and for one key's values the last matching scope wins.",
		"exempt":        "Lifts the rules for some `keys` on some `resources`, with a `reason`, `until` a last day in UTC.",
	}),
	Configure: func(config check.Config) (check.Checks, error) {
		all, err := read(config, settings.RequiredTagsPolicy)
		if err != nil || !all.Requires() {
			return check.Checks{}, err
		}
		return check.Checks{Resource: func(pass *check.Pass, resource *check.Resource) {
			if tags.Applies(resource.Type) {
				requirement{all.For(pass.Deployment, resource).Required, pass, resource, tagged.Of(resource)}.check()
			}
		}}, nil
	},
}

// requirement is one resource and its rules.
type requirement struct {
	settings.Requirement
	pass     *check.Pass
	resource *check.Resource
	subject  tags.Subject
}

func (r requirement) check() {
	limits := len(r.Values)+len(r.Forbidden) > 0
	if !limits && len(r.Keys)+len(r.Unjudged) == 0 {
		return
	}
	if !r.subject.Known {
		r.pass.Unchecked(r.resource, "", unknownType)
	}
	places := r.subject.Places()
	if len(places) > 0 && len(r.Unjudged) > 0 {
		r.pass.Unchecked(r.resource, "", r.Unjudged[0])
	}
	for _, place := range places {
		switch own := place.Role == tags.Own; {
		case !own && place.Role != tags.Nodes:
			if limits {
				r.checkLimits(place, place.Tags(), false)
			}
		case r.subject.InDirectoryBucket():
		case own && !r.subject.Takes():
			r.pass.Unchecked(r.resource, place.Node.Path(), mayNotTakeTags)
		case place.Node.Unknown():
			unchecked(r.pass, r.resource, place.Node)
		default:
			set := place.Effective()
			r.checkLimits(place, set, r.checkKeys(place, set))
		}
	}
}

// checkKeys reports whether it recorded hidden keys as unchecked.
func (r requirement) checkKeys(place tags.Place, set tags.Set) bool {
	var missing []string
	for _, key := range r.Keys {
		if tag, found := set.Find(key, place.Rules.FoldCase); found {
			r.checkPresent(place, key, tag)
		} else {
			missing = append(missing, key)
		}
	}
	if len(missing) == 0 {
		return false
	}
	if set.Hidden != nil {
		unchecked(r.pass, r.resource, *set.Hidden)
		return true
	}
	finding := missingKeys(r.resource, r.subject, place, missing)
	for _, key := range missing {
		if near, found := set.Find(key, true); found {
			finding.Effect = fmt.Sprintf("%s is there, but keys are case-sensitive", near.QuotedKey())
		}
	}
	if strings.HasSuffix(r.subject.Type, ":Instance") && !r.subject.Inputs.Get("launchTemplate").Absent() {
		finding.Effect, finding.Likely = "unless its launch template supplies them", true
	}
	r.pass.Report(withLapse(finding, r.Requirement, missing...))
	return false
}

// missingKeys words the finding for keys that a resource's own tags, or a node class's, lack.
func missingKeys(resource *check.Resource, subject tags.Subject, place tags.Place, missing []string) check.Finding {
	finding := check.Finding{
		Path: place.Node.Path(), Rule: "missing-key", Key: check.Keys(missing...),
		Fault: "missing required " + prop.Plural("key", missing), Fix: "add the tags here, or through auto-tagging",
	}
	if len(subject.Provider.Defaults.Missing(missing, false)) < len(missing) {
		finding.Effect = "the provider's defaultTags do not reach this resource"
	}
	switch {
	case !slices.ContainsFunc(missing, func(key string) bool { return !ignoresTag(resource, place, key) }):
		finding.Fix, finding.Likely = "ignoreChanges covers the tags, so lift it to add them", true
	case place.Fixed != "":
		finding.Fix = "add the tags here, or exclude the resource: " + place.Fixed
	case subject.Special.NodeClass == tags.AutoMode:
		finding.Fix = "let the cluster's role allow custom tags, or launches will stop, and then add them here"
	case subject.Special.NodeClass == tags.Karpenter:
		finding.Fix = "add the tags here, or with auto-tagging's nodeClasses option; either replaces the class's nodes"
	}
	return finding
}

// checkPresent reports a required key that is there, yet of no use to a cost report.
func (r requirement) checkPresent(place tags.Place, key string, tag tags.Tag) {
	finding := check.Finding{Path: pathOf(place, tag), Key: key, Likely: true}
	value, known := tag.Value.Text()
	switch {
	case tag.Key != key && !slices.Contains(r.Forbidden, tag.Key):
		finding.Rule, finding.Fault = "key-case", fmt.Sprintf("key %s%s stands for the required %q", tag.QuotedKey(), fromProvider(tag), key)
		finding.Effect, finding.Fix = "IAM takes them for one key, but cost reports and tag policies do not", "rename it"
	case known && strings.TrimSpace(value) == "" && !r.settles(key, value):
		finding.Rule, finding.Fault, finding.Fix = "empty-value", fmt.Sprintf("required key %q has an empty value%s", key, fromProvider(tag)), "give it one"
	default:
		return
	}
	r.pass.Report(finding)
}

// settles reports whether a key's own rule lists a value, or refuses it.
func (r requirement) settles(key, value string) bool {
	return slices.ContainsFunc(r.Values, func(rule settings.ValueRule) bool {
		return rule.Key == key && (rule.Allowed != nil || !rule.Allows(value))
	})
}

// checkLimits judges the keys that are forbidden, and those whose values have a rule.
func (r requirement) checkLimits(place tags.Place, set tags.Set, recorded bool) {
	if set.Hidden != nil && !recorded && len(r.Values)+len(r.Forbidden) > 0 {
		unchecked(r.pass, r.resource, *set.Hidden)
	}
	for _, key := range r.Forbidden {
		if tag, found := set.Find(key, false); found {
			r.pass.Report(withLapse(check.Finding{
				Path: pathOf(place, tag), Rule: "forbidden-key", Key: key, Fault: fmt.Sprintf("key %q is forbidden%s", key, fromProvider(tag)),
				Fix: "remove or rename it", Likely: ignoresTag(r.resource, place, key),
			}, r.Requirement, key))
		}
	}
	for _, rule := range r.Values {
		if tag, found := set.Find(rule.Key, place.Rules.FoldCase); found {
			r.checkValue(place, rule, tag)
		}
	}
}

func (r requirement) checkValue(place tags.Place, rule settings.ValueRule, tag tags.Tag) {
	if tag.Value.Unknown() {
		unchecked(r.pass, r.resource, tag.Value)
	}
	value, known := tag.Value.Text()
	if !known || rule.Allows(value) || stringified.In(value) {
		return
	}
	finding := check.Finding{
		Path: pathOf(place, tag), Rule: "value", Key: rule.Key, Likely: ignoresTag(r.resource, place, rule.Key),
		Fault: fmt.Sprintf("%s is not an allowed value of %q%s", tag.Value.Quoted(), rule.Key, fromProvider(tag)),
	}
	switch {
	case rule.Pattern != nil && !rule.Pattern.MatchString(value) && (rule.Allowed == nil || rule.Doubt != "" || slices.Contains(rule.Allowed, value)):
		finding.Fix = "it must match " + rule.Pattern.String()
	case rule.Doubt != "":
		r.pass.Unchecked(r.resource, finding.Path, "among its allowed values, "+rule.Doubt)
		return
	default:
		finding.Fix = useOneOf(rule.Allowed, tag)
	}
	r.pass.Report(withLapse(finding, r.Requirement, rule.Key))
}

// withLapse explains a finding that an exemption held back until lately.
func withLapse(finding check.Finding, rules settings.Requirement, keys ...string) check.Finding {
	for _, key := range keys {
		if exemption, lapsed := rules.Lapsed[key]; lapsed {
			finding.Effect = fmt.Sprintf("the exemption for %q (%s) ended on %s", key, prop.Quote(exemption.Reason, false), exemption.Until)
		}
	}
	return finding
}

func ignoresTag(resource *check.Resource, place tags.Place, key string) bool {
	if place.Form.IsList() {
		return prop.Ignored(resource.IgnoreChanges, place.Node.Path(), true)
	}
	return prop.IgnoredKey(resource.IgnoreChanges, place.Node.Path(), key)
}
