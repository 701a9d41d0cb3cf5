package tagrules

import (
	"fmt"
	"slices"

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
		"- as likely, tags that show as a change for ever: a key under the provider's `ignoreTags`, or a separate Tag resource on a parent that the stack manages\n\n" +
		"Needs the whole stack: Spot request tags on a template that launches On-Demand instances, and separate Tag resources.",
	RemediationSteps: "Write the tags in the form that the finding names, or let transforms.RegisterAutoTags or the auto-tag policy add them.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks: check.Checks{Resource: checkTagShape, Stack: func(pass *check.Pass, stack *check.Stack) {
		checkSpotRequestTags(pass, stack)
		checkSeparateTags(pass, stack)
	}},
}

const providerRefuses = "the provider will refuse it"

func checkTagShape(pass *check.Pass, resource *check.Resource) {
	if tags.IsProvider(resource.Type) {
		checkDefaultTagsShape(pass, resource)
	}
	if !catalogue.IsAWS(resource.Type) {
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
			Path: setting.Path(), Fault: "the tags are not in a map under `tags`", Effect: "the provider will refuse or ignore them",
			Fix: `write {"tags": {"Key": "value"}}`, Likely: true,
		})
	}
}

// checkStrayTags looks for a `tags` input on a type that has none.
func checkStrayTags(pass *check.Pass, resource *check.Resource, subject tags.Subject) {
	tags := subject.Inputs.Get("tags")
	if !tags.Set() || subject.Entry.Property == "tags" {
		return
	}
	finding := check.Finding{Path: tags.Path(), Fault: typeName(subject.Type) + " takes no tags", Effect: providerRefuses, Fix: "remove them"}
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
			fix = "use transforms.RegisterAutoTags, or write the list"
		}
		pass.Report(check.Finding{Path: node.Path(), Fault: fmt.Sprintf("got %s, but %s takes %s", node.Kind(), typeName(subject.Type), place.Form), Fix: fix})
		return
	}
	for _, entry := range node.Items() {
		checkEntry(pass, resource, subject, place.Form, entry)
	}
	entries, seen := tags.Read(node).Tags, map[string]int{}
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
				Path: tag.Entry.Path(), Fault: "the provider's ignoreTags covers key " + tag.QuotedKey(),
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
		pass.Report(check.Finding{Path: entry.Path(), Fault: fmt.Sprintf("got %s, but %s takes %s", entry.Kind(), typeName(subject.Type), form), Effect: providerRefuses})
		return
	}
	key, value := tags.EntryFields(entry)
	fields := []string{key, value}
	if form == catalogue.GroupList {
		fields = append(fields, "propagateAtLaunch")
	}
	for name, field := range entry.Entries() {
		if !slices.Contains(fields, name) && !field.Absent() {
			pass.Report(check.Finding{
				Path: entry.Path(), Fault: "unknown field " + prop.Quote(name, entry.Secret()), Effect: providerRefuses, Fix: suggest.Hint(name, fields),
			})
			return
		}
	}
	missing := slices.DeleteFunc(slices.Clone(fields), func(name string) bool { return !entry.Get(name).Absent() })
	if len(missing) > 0 {
		pass.Report(check.Finding{
			Path: entry.Path(), Fault: "the entry has no " + prop.Plural("field", missing), Effect: providerRefuses,
			Fix: `write every field; "" and false are valid`,
			// Some CloudFormation types let the value be left out.
			Likely: form == catalogue.List && slices.Equal(missing, []string{value}),
		})
	}
	if name := entry.Get(key); name.Value().IsMap() || name.Value().IsArray() {
		pass.Report(check.Finding{Path: name.Path(), Fault: "got " + name.Kind() + ", but a key is one string", Effect: providerRefuses})
	}
	if flag := entry.Get("propagateAtLaunch"); !flag.Absent() && !flag.Unknown() && !slices.Contains([]string{"true", "false", "1", "0"}, flag.Str()) {
		pass.Report(check.Finding{Path: flag.Path(), Fault: "got " + flag.Kind() + ", but it takes true or false", Effect: providerRefuses})
	}
}

func checkValueShape(pass *check.Pass, subject tags.Subject, tag tags.Tag) {
	value := tag.Value
	finding := check.Finding{Path: value.Path(), Fault: "got " + value.Kind() + ", but a tag holds one string", Fix: "convert it to a string"}
	_, scalar := value.Text()
	version := subject.Provider.Version
	switch {
	case value.Absent() || value.Unknown() || value.Value().IsString():
	case !scalar:
		pass.Report(finding)
	// v6 spells a number or a boolean as text.
	case version != "" && !catalogue.IsNative(subject.Type) && !catalogue.Before(version, "7.0.0") && subject.Entry.Form == catalogue.Map:
		finding.Effect, finding.Likely = "pulumi-aws v7 turns it into an empty value", true
		pass.Report(finding)
	}
}

func reportRepeatedKey(pass *check.Pass, subject tags.Subject, earlier, tag tags.Tag) {
	finding := check.Finding{
		Path: tag.Entry.Path(), Fault: fmt.Sprintf("key %s is also at %s", tag.QuotedKey(), earlier.Entry.Path()),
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
