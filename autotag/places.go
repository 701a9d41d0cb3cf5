package autotag

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// merger is one merge in progress. This file decides which places get tags; merge.go puts them in.
type merger struct {
	options  options
	resource Resource
	subject  tags.Subject
	tags     []tags.Tag
	result   Result
	errs     []error
}

func (m *merger) skip(skip Skip) { m.result.Skips = append(m.result.Skips, skip) }

// offer records that a place needs an opt-in. Without tags to add, only a place that holds some has anything to miss.
func (m *merger) offer(node prop.Node, reason, option string) {
	if len(m.tags) > 0 || len(m.options.retired) == 0 || node.Set() {
		m.skip(Skip{Path: node.Path(), Reason: reason + "; opt in with the " + option + " option", Option: option})
	}
}

func (m *merger) run(subject tags.Subject, wanted property.Map) {
	m.subject = subject
	for _, tag := range tags.Read(prop.Root(wanted)).Tags {
		switch {
		case subject.Provider.Ignores(tag.Key):
			m.skip(Skip{Key: tag.Key, Reason: providerIgnores})
		case m.options.retired[tag.Key]:
			m.skip(Skip{Key: tag.Key, Reason: "the options also rename or remove the key"})
		case !tag.Value.Unknown() && !tag.Value.Value().IsString():
			m.errs = append(m.errs, fmt.Errorf("the value of %s is %s, not a string", tag.QuotedKey(), tag.Value.Kind()))
		default:
			m.tags = append(m.tags, tag)
		}
	}
	if subject.Special.NodeClass == "" {
		m.tagOwn()
	}
	m.tagNested()
	if template, isTemplate := subject.Template(); isTemplate {
		m.tagLaunches(template)
	}
	if subject.Special.Tasks {
		m.propagateToTasks()
	}
}

func (m *merger) tagOwn() {
	own, holds := m.subject.Own()
	switch {
	case m.subject.Special.Filter != "":
		m.skip(Skip{Reason: m.subject.Special.Filter + ", and are not resource tags", Routine: true})
	case !holds && m.subject.Entry.Since != "":
		m.skip(Skip{Reason: "its type takes tags only in later provider releases, such as " + m.subject.Entry.Since})
	case !holds:
		m.skip(Skip{Reason: "its type takes no tags of its own", Routine: true})
	case m.subject.InDirectoryBucket():
		m.skip(Skip{Reason: "an object in a directory bucket takes no tags"})
	case !m.subject.Takes():
		m.skip(Skip{Reason: "not every provider release takes tags on its type, and this one is not known to; give it any tag, and the rest follow"})
	default:
		m.mergeInto(own)
	}
}

func (m *merger) tagNested() {
	places := m.subject.Places()
	usesVolumeTags := slices.ContainsFunc(places, func(p tags.Place) bool { return p.Role == tags.AllVolumes && !p.Node.Absent() })
	// An empty volumeTags beside tagged devices is a leftover, not a choice.
	if slices.ContainsFunc(places, func(p tags.Place) bool { return p.Role == tags.OneVolume && p.Node.Set() }) {
		usesVolumeTags = false
	}
	hasVolumes, tagsVolumes := false, false
	for _, place := range places {
		switch place.Role {
		case tags.AllVolumes, tags.OneVolume:
			hasVolumes = true
			if usesVolumeTags == (place.Role == tags.AllVolumes) {
				tagsVolumes = true
				m.mergeInto(place)
			}
		case tags.Nodes:
			m.tagNodes(place)
		case tags.Child:
			m.skip(Skip{Path: place.Node.Path(), Reason: "it is left to the program: it " + place.Note, Routine: true})
		}
	}
	if hasVolumes && !tagsVolumes && len(m.tags) > 0 {
		m.skip(Skip{Path: "volumeTags", Reason: "the program sets neither volumeTags nor rootBlockDevice, so its volumes stay untagged"})
	}
}

func (m *merger) tagNodes(place tags.Place) {
	switch kind := m.subject.Special.NodeClass; {
	case slices.Contains(m.options.nodeClasses, kind):
		m.mergeInto(place)
	case kind == tags.AutoMode:
		m.offer(place.Node, `Auto Mode stops launching nodes unless the cluster's role allows their tags, so it must be named as "auto-mode"`, "nodeClasses")
	default:
		m.offer(place.Node, "a change to a node class's tags replaces its nodes", "nodeClasses")
	}
}

func (m *merger) tagLaunches(template tags.Template) {
	list := template.Specifications()
	if len(m.tags)+len(m.options.retired) == 0 {
		return
	}
	if len(m.options.launchTypes) == 0 {
		m.offer(list, "tagging what a template launches makes a new version, which can roll nodes", "tagSpecifications")
		return
	}
	if reason := m.unwritable(list, true); reason != "" {
		m.skip(Skip{Path: list.Path(), Reason: reason, Routine: list.Unknown()})
		return
	}
	places := m.subject.Places()
	if slices.ContainsFunc(places, func(p tags.Place) bool { return p.Role == tags.Launch && p.ResourceType == "" }) {
		m.skip(Skip{Path: list.Path(), Reason: "the resourceType of an entry is missing or not known yet"})
		return
	}
	for _, resourceType := range tags.LaunchTypes {
		if !slices.Contains(m.options.launchTypes, resourceType) {
			continue
		}
		at := slices.IndexFunc(places, func(p tags.Place) bool { return p.Role == tags.Launch && p.ResourceType == resourceType })
		switch reason := template.MayNotCreate(resourceType); {
		case at >= 0:
			m.mergeInto(places[at])
		case len(m.tags) == 0:
		case reason != "":
			m.skip(Skip{Path: list.Path(), Reason: "no " + resourceType + " tags: " + reason})
		default:
			m.addSpecification(list.Path(), resourceType)
		}
	}
	m.dropEmptied(list)
}

// dropEmptied takes out each entry of tagSpecifications that lost its last tag, since EC2 refuses an empty one.
func (m *merger) dropEmptied(before prop.Node) {
	if !slices.ContainsFunc(m.result.Changes, func(c Change) bool { return c.Removed && c.Effect == NewTemplateVersion }) {
		return
	}
	hasTags := func(entry property.Value) bool { return prop.At("", entry).Get("tags").Set() }
	m.result.Inputs = prop.Alter(m.result.Inputs, before.Path(), func(list property.Value) property.Value {
		items := list.AsArray().AsSlice()
		for i, old := range slices.Backward(before.Value().AsArray().AsSlice()) {
			if hasTags(old) && !hasTags(items[i]) {
				items = slices.Delete(items, i, i+1)
			}
		}
		return property.WithGoValue(list, items)
	})
}

// addSpecification appends an entry to tagSpecifications, and takes it back if no tag could go in: EC2 refuses an empty one.
func (m *merger) addSpecification(path, resourceType string) {
	before, changes := m.result.Inputs, len(m.result.Changes)
	m.result.Inputs = prop.Alter(before, path, func(list property.Value) property.Value {
		var items property.Array
		if list.IsArray() {
			items = list.AsArray()
		}
		return property.WithGoValue(list, items.Append(property.New(map[string]property.Value{"resourceType": property.New(resourceType)})))
	})
	for _, place := range tags.New(m.subject.Type, m.result.Inputs, m.subject.Provider).Places() {
		if place.Role == tags.Launch && place.ResourceType == resourceType {
			m.mergeInto(place)
		}
	}
	if len(m.result.Changes) == changes {
		m.result.Inputs = before
	}
}

func (m *merger) propagateToTasks() {
	setting := m.subject.Inputs.Get("propagateTags")
	switch {
	case !setting.Absent():
	case !m.options.tasks:
		m.offer(setting, "tasks stay untagged", "propagateToEcsTasks")
	case prop.Ignored(m.resource.IgnoreChanges, setting.Path(), false):
		m.skip(Skip{Path: setting.Path(), Reason: ignoredReason})
	default:
		value := property.New("SERVICE")
		m.result.Inputs = m.result.Inputs.Set(setting.Path(), value)
		m.result.Changes = append(m.result.Changes, Change{Path: setting.Path(), Value: value, Effect: InPlace})
	}
}
