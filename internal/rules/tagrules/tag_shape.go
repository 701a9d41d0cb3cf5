package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

var tagShape = check.Policy{
	Name:        "tag-shape",
	Description: "Tags must be in the form that the resource type takes.",
	Details: "It checks every place that holds tags, on pulumi-aws and aws-native, and never a `tags` that is a filter. It reports:\n\n" +
		"- a map where a list belongs, or the reverse, and tags on a type that takes none\n" +
		"- a list entry with a missing or unknown field, a key listed twice, and a value that is not a string\n" +
		"- an Instance with both `volumeTags` and block-device tags\n" +
		"- a `tagSpecifications` entry for something that the launch does not create\n" +
		"- provider `defaultTags` without the `tags` wrapper\n" +
		"- as likely, tags that show as a change for ever: a key under the provider's `ignoreTags`, or a separate Tag resource on a parent that the stack manages\n" +
		"- as likely, a value that changes each run, such as a commit or the time, where each change rolls nodes\n\n" +
		"Needs the whole stack: Spot request tags on a template that launches On-Demand instances, separate Tag resources, and values that roll nodes.",
	RemediationSteps: "Write the tags in the form that the finding names, or let the auto-tag policy or Plumbline's transform add them.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks: check.Checks{Resource: checkTagShape, Stack: func(pass *check.Pass, stack *check.Stack) {
		checkSpotRequestTags(pass, stack)
		checkSeparateTags(pass, stack)
		checkVolatileTags(pass, stack)
	}},
}

const providerRefuses = "the provider will refuse it"

func checkTagShape(pass *check.Pass, resource *check.Resource) {
	if tags.IsProvider(resource.Type) {
		checkDefaultTagsShape(pass, resource)
	}
	if !tags.Applies(resource.Type) {
		return
	}
	subject := tagged.Of(resource)
	checkStrayTags(pass, resource, subject)
	places := subject.Places()
	for _, place := range places {
		checkPlaceShape(pass, resource, subject, place)
	}
	checkVolumeTags(pass, places)
	checkSpecifications(pass, subject)
}

func checkDefaultTagsShape(pass *check.Pass, resource *check.Resource) {
	provider := tags.ReadProvider(resource.Inputs)
	setting := provider.DefaultTags
	tags := setting.Get("tags")
	if tags.Unknown() {
		unchecked(pass, resource, tags)
		return
	}
	malformed := setting.Set() && !setting.Value().IsMap() || tags.Set() && !tags.Value().IsMap()
	for key := range setting.Entries() {
		malformed = malformed || key != "tags"
	}
	if malformed {
		pass.Report(check.Finding{
			Path: setting.Path(), Rule: "default-tags", Fault: "the tags are not in a map under `tags`", Effect: "the provider will refuse or ignore them",
			Fix: `write {"tags": {"Key": "value"}}`, Likely: true,
		})
	}
}

// checkStrayTags looks for a `tags` input on a type that has none.
func checkStrayTags(pass *check.Pass, resource *check.Resource, subject tags.Subject) {
	tags := subject.Inputs.Get("tags")
	if !tags.Set() || subject.Entry.Property == "tags" || subject.Special.NodeClass != "" {
		return
	}
	finding := check.Finding{Path: tags.Path(), Rule: "stray-tags", Fault: typeName(subject.Type) + " takes no tags", Effect: providerRefuses, Fix: "remove them"}
	switch {
	case !subject.Known || !subject.Entry.Sure:
		pass.Unchecked(resource, tags.Path(), "this release of Plumbline does not know whether this provider version takes tags on the type")
		return
	case subject.Entry.Form.Holds():
		finding.Fault, finding.Fix = typeName(subject.Type)+" has no `tags` input", "move them to "+subject.Entry.Property
	case subject.Entry.Since != "":
		finding.Fix += ", or upgrade the provider to " + subject.Entry.Since
	}
	pass.Report(finding)
}

func checkPlaceShape(pass *check.Pass, resource *check.Resource, subject tags.Subject, place tags.Place) {
	node := place.Node
	switch value := node.Value(); {
	case node.Absent(), place.Form == catalogue.Untyped:
		return
	case node.Unknown():
		unchecked(pass, resource, node)
		return
	case place.Form.IsList() && !value.IsArray(), !place.Form.IsList() && !value.IsMap():
		fix := "write the map"
		if place.Form.IsList() {
			fix = "write the list, or let the auto-tagging transform convert it (RegisterAutoTags in Go, registerAutoTags in TypeScript, register_auto_tags in Python)"
		}
		pass.Report(check.Finding{
			Path: node.Path(), Rule: "form", Fault: fmt.Sprintf("got %s, but %s takes %s", node.Kind(), typeName(subject.Type), place.Form), Fix: fix,
		})
		return
	}
	for _, entry := range node.Items() {
		checkEntry(pass, resource, subject, place.Form, entry)
	}
	entries, seen := place.Tags().Tags, map[string]int{}
	for i, tag := range entries {
		checkValueShape(pass, subject, tag)
		if earlier, repeated := seen[tag.Key]; repeated {
			reportRepeatedKey(pass, subject, entries[earlier], tag)
		}
		seen[tag.Key] = i
		if place.Role != tags.Own || !subject.Provider.Ignores(tag.Key) {
			continue
		}
		if _, inherited := place.Defaults.Find(tag.Key, false); !inherited {
			pass.Report(check.Finding{
				Path: tag.Entry.Path(), Rule: "ignored-key", Key: tag.Identity(), Fault: "the provider's ignoreTags covers key " + tag.QuotedKey(),
				Effect: "it will show as a change for ever", Fix: "remove it from one of the two", Likely: true,
			})
		}
	}
}

func checkEntry(pass *check.Pass, resource *check.Resource, subject tags.Subject, form catalogue.Form, entry prop.Node) {
	if entry.Unknown() {
		unchecked(pass, resource, entry)
		return
	}
	if !entry.Value().IsMap() {
		pass.Report(check.Finding{Path: entry.Path(), Rule: "entry-form", Fault: fmt.Sprintf("got %s, but %s takes %s", entry.Kind(), typeName(subject.Type), form), Effect: providerRefuses})
		return
	}
	key, value := tags.EntryFields(entry)
	about := tags.Tag{Key: entry.Get(key).Str(), SecretKey: entry.Get(key).Secret()}.Identity()
	fields := []string{key, value}
	if form == catalogue.GroupList {
		fields = append(fields, "propagateAtLaunch")
	}
	for name, field := range entry.Entries() {
		if !slices.Contains(fields, name) && !field.Absent() {
			pass.Report(check.Finding{
				Path: entry.Path(), Rule: "unknown-field", Key: about,
				Fault: "unknown field " + prop.Quote(name, entry.Secret()), Effect: providerRefuses, Fix: suggest.Hint(name, fields),
			})
			return
		}
	}
	missing := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !entry.Get(name).Absent() })
	if len(missing) > 0 {
		pass.Report(check.Finding{
			Path: entry.Path(), Rule: "missing-field", Key: about, Fault: "the entry has no " + prop.Plural("field", missing), Effect: providerRefuses,
			Fix: `write every field; "" and false are valid`,
			// Some CloudFormation types let the value be left out.
			Likely: form == catalogue.List && slices.Equal(missing, []string{value}),
		})
	}
	if name := entry.Get(key); name.Value().IsMap() || name.Value().IsArray() {
		pass.Report(check.Finding{Path: name.Path(), Rule: "key-type", Fault: "got " + name.Kind() + ", but a key is one string", Effect: providerRefuses})
	}
	if flag := entry.Get("propagateAtLaunch"); !flag.Absent() && !flag.Unknown() && !slices.Contains([]string{"true", "false", "t", "f", "1", "0"}, strings.ToLower(flag.Str())) {
		pass.Report(check.Finding{Path: flag.Path(), Rule: "flag-type", Key: about, Fault: "got " + flag.Kind() + ", but it takes true or false", Effect: providerRefuses})
	}
}

func checkValueShape(pass *check.Pass, subject tags.Subject, tag tags.Tag) {
	value := tag.Value
	if value.Absent() || value.Unknown() || value.Value().IsString() {
		return
	}
	finding := check.Finding{Path: value.Path(), Rule: "value-type", Key: tag.Identity(), Fault: "got " + value.Kind() + ", but a tag holds one string", Fix: "convert it to a string"}
	_, scalar := value.Text()
	version := subject.Provider.Version
	switch {
	// A custom resource's schema takes no number or boolean for a string.
	case !scalar, subject.Special.NodeClass != "":
		pass.Report(finding)
	// v6 spells a number or a boolean as text.
	case version != "" && !catalogue.IsNative(subject.Type) && !catalogue.Before(version, "7.0.0") && subject.Entry.Form == catalogue.Map:
		finding.Effect, finding.Likely = "pulumi-aws v7 turns it into an empty value", true
		pass.Report(finding)
	}
}

func reportRepeatedKey(pass *check.Pass, subject tags.Subject, earlier, tag tags.Tag) {
	finding := check.Finding{
		Path: tag.Entry.Path(), Rule: "repeated-key", Key: tag.Identity(),
		Fault:  fmt.Sprintf("key %s is also at %s", tag.QuotedKey(), earlier.Entry.Path()),
		Effect: "AWS refuses a key that is listed twice", Fix: "keep one",
	}
	if !catalogue.IsNative(subject.Type) {
		// The provider holds a Group's entries as a set, so an exact repeat is one entry.
		if earlier.Value.Str() == tag.Value.Str() && earlier.Propagates().Str() == tag.Propagates().Str() {
			return
		}
		finding.Effect, finding.Likely = "only one of them can apply, and the other will show as a change for ever", true
	}
	pass.Report(finding)
}
