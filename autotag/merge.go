package autotag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

const ignoredReason = "ignoreChanges covers it"

// mergeInto adds the tags at one place, in key order.
func (m *merger) mergeInto(place tags.Place) {
	path := place.Node.Path()
	if place.Fixed != "" && !m.options.allowReplacement {
		m.skip(Skip{Path: path, Reason: place.Fixed + "; opt in with the allowReplacement option"})
		return
	}
	converts := place.Form.IsList() && place.Node.Value().IsMap()
	if reason := m.unwritable(place.Node, place.Form.IsList() && !converts); reason != "" {
		m.skip(Skip{Path: path, Reason: reason, Routine: place.Node.Unknown()})
		return
	}
	own := tags.Read(place.Node)
	if own.Hidden != nil {
		m.skip(Skip{Path: path, Reason: "one of its keys cannot be read: " + own.Hidden.WhyUnknown(), Routine: true})
		return
	}
	if converts {
		m.apply(place, Change{}, func(stored property.Value) property.Value { return m.asList(stored, place.Form) })
	}
	reaching := own.Over(place.Defaults)
	for i, tag := range m.tags {
		// Where case is folded, another spelling of a default's key would be a duplicate.
		if inherited, found := reaching.Find(tag.Key, place.Rules.FoldCase); found && inherited.Default {
			tag.Key = inherited.Key
		}
		existing, exists := own.Find(tag.Key, place.Rules.FoldCase)
		switch {
		case place.Rules.FoldCase && slices.ContainsFunc(m.tags[:i], func(t tags.Tag) bool { return strings.EqualFold(t.Key, tag.Key) }):
			m.skip(Skip{Path: path, Key: tag.Key, Reason: "another auto-tag has the same key in another case, which is one key on this type"})
		case !place.Form.IsList() && prop.IgnoredKey(m.resource.IgnoreChanges, path, tag.Key):
			m.skip(Skip{Path: path, Key: tag.Key, Reason: ignoredReason})
		case exists:
			m.settle(place, existing, tag)
		case m.fits(place, reaching, tag) && m.allowed(place, tag):
			m.write(place, tag.Key, tag.Value.Value())
			added := tags.Set{Tags: []tags.Tag{tag}}
			own, reaching = added.Over(own), added.Over(reaching)
		}
	}
}

// unwritable says why a list or a map cannot be added to, or returns "".
func (m *merger) unwritable(node prop.Node, wantList bool) string {
	switch value := node.Value(); {
	case node.Unknown():
		return node.WhyUnknown()
	case prop.Ignored(m.resource.IgnoreChanges, node.Path(), wantList):
		return ignoredReason
	case value.IsNull(), wantList && value.IsArray(), !wantList && value.IsMap():
		return ""
	}
	return "it is " + node.Kind() + ", which the type does not take"
}

// settle decides between a resource's own tag and an auto-tag with its key.
func (m *merger) settle(place tags.Place, existing, tag tags.Tag) {
	have, haveKnown := existing.Value.Text()
	want, wantKnown := tag.Value.Text()
	switch {
	case haveKnown && wantKnown && have == want, existing.Value.Unknown() && !wantKnown:
	case m.options.conflict == AutoTagWins:
		if m.allowed(place, tag) {
			m.write(place, existing.Key, tag.Value.Value())
		}
	case m.options.conflict == ConflictIsError && haveKnown && wantKnown:
		m.errs = append(m.errs, fmt.Errorf("%s: key %s is %s on the resource and %s in the auto-tags, and a conflict is set to be an error",
			place.Node.Path(), tag.QuotedKey(), existing.Value.Quoted(), tag.Value.Quoted()))
	default:
		m.skip(Skip{Path: place.Node.Path(), Key: tag.Key, Reason: "the resource has its own value", Routine: true})
	}
}

// fits reports whether there is room for one more key.
func (m *merger) fits(place tags.Place, reaching tags.Set, tag tags.Tag) bool {
	if _, counted := reaching.Find(tag.Key, false); counted {
		return true
	}
	isObject := m.subject.Special.Object
	switch {
	case isObject && reaching.Hidden != nil:
		m.skip(Skip{Path: place.Node.Path(), Key: tag.Key, Reason: "an S3 object holds ten tags, and the provider's defaults cannot be counted"})
	case len(reaching.Tags) < place.Rules.MaxTags:
		return true
	case isObject:
		m.skip(Skip{Path: place.Node.Path(), Key: tag.Key, Reason: "an S3 object holds ten tags, provider defaults included"})
	default:
		m.errs = append(m.errs, fmt.Errorf("%s: key %s would be tag number %d, and %s allows %d",
			place.Node.Path(), tag.QuotedKey(), len(reaching.Tags)+1, place.Rules.Service, place.Rules.MaxTags))
	}
	return false
}

// allowed reports whether AWS takes the tag at the place. A rule that is only likely is left to the tag-limits policy.
func (m *merger) allowed(place tags.Place, tag tags.Tag) bool {
	breaches := place.Rules.Check(tag)
	if breach, broken := tags.CheckMetadataKey(tag); broken && place.InMetadata {
		breaches = append(breaches, breach)
	}
	breaches = slices.DeleteFunc(breaches, func(b tags.Breach) bool { return b.Confidence != tags.Certain })
	for _, breach := range breaches {
		m.errs = append(m.errs, fmt.Errorf("%s: %s; %s, or exclude the type", place.Node.Path(), breach.Fault, breach.Fix))
	}
	return len(breaches) == 0
}

func (m *merger) write(place tags.Place, key string, value property.Value) {
	set := func(stored property.Value) property.Value { return withEntry(stored, key, value) }
	if place.Form.IsList() {
		set = func(stored property.Value) property.Value { return m.withListed(stored, place.Form, key, value) }
	}
	m.apply(place, Change{Key: key, Value: value}, set)
	// A remediation runs after the provider's check, which has already copied the tags to tagsAll.
	if all := m.result.Inputs.Get("tagsAll"); place.Role == tags.Own && !place.Form.IsList() && all.IsMap() {
		m.result.Inputs = m.result.Inputs.Set("tagsAll", set(all))
	}
}

func (m *merger) apply(place tags.Place, change Change, alter func(property.Value) property.Value) {
	change.Path, change.Effect = place.Node.Path(), InPlace
	if place.Fixed != "" {
		change.Effect = Replacement
	} else if place.Role == tags.Launch {
		change.Effect = NewTemplateVersion
	}
	m.result.Inputs = prop.Alter(m.result.Inputs, change.Path, alter)
	m.result.Changes = append(m.result.Changes, change)
}

// withListed sets the value of a key's entry, which keeps its place and flag, or else appends an entry.
func (m *merger) withListed(list property.Value, form catalogue.Form, key string, value property.Value) property.Value {
	for i, entry := range prop.At("", list).Items() {
		if keyField, valueField := tags.EntryFields(entry); entry.Get(keyField).Str() == key {
			items := list.AsArray().AsSlice()
			items[i] = withEntry(items[i], valueField, value)
			return property.WithGoValue(list, items)
		}
	}
	return appended(list, m.entry(form, key, value))
}

// asList converts a map that a program gave to a type that takes a list.
func (m *merger) asList(stored property.Value, form catalogue.Form) property.Value {
	entries := []property.Value{}
	for _, tag := range tags.Read(prop.At("", stored.WithSecret(false))).Tags {
		value := tag.Value.Value()
		if text, known := tag.Value.Text(); known {
			value = property.WithGoValue(value, text)
		}
		entries = append(entries, m.entry(form, tag.Key, value))
	}
	return property.WithGoValue(stored, entries)
}

func (m *merger) entry(form catalogue.Form, key string, value property.Value) property.Value {
	fields := map[string]property.Value{"key": property.New(key), "value": value}
	if form == catalogue.GroupList {
		propagate, chosen := m.options.propagate[key]
		fields["propagateAtLaunch"] = property.New(propagate || !chosen)
	}
	return property.New(fields)
}

func withEntry(stored property.Value, key string, value property.Value) property.Value {
	var entries property.Map
	if stored.IsMap() {
		entries = stored.AsMap()
	}
	return property.WithGoValue(stored, entries.Set(key, value))
}

func appended(list, item property.Value) property.Value {
	var items property.Array
	if list.IsArray() {
		items = list.AsArray()
	}
	return property.WithGoValue(list, items.Append(item))
}
