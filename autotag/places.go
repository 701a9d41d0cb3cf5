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

func (m *merger) run(subject tags.Subject, wanted property.Map) {
	m.subject = subject
	for _, tag := range tags.Read(prop.Root(wanted)).Tags {
		switch {
		case subject.Provider.Ignores(tag.Key):
			m.skip(Skip{Key: tag.Key, Reason: "the provider's ignoreTags covers the key, so it would show as a change for ever"})
		case !tag.Value.Unknown() && !tag.Value.Value().IsString():
			m.errs = append(m.errs, fmt.Errorf("the value of %s is %s, not a string", tag.QuotedKey(), tag.Value.Kind()))
		default:
			m.tags = append(m.tags, tag)
		}
	}
	m.tagOwn()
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
		case tags.Child:
			m.skip(Skip{Path: place.Node.Path(), Reason: "it is left to the program: it " + place.Note, Routine: true})
		}
	}
	if hasVolumes && !tagsVolumes {
		m.skip(Skip{Path: "volumeTags", Reason: "the program sets neither volumeTags nor rootBlockDevice, so its volumes stay untagged"})
	}
}

func (m *merger) tagLaunches(template tags.Template) {
	list := template.Specifications()
	if len(m.tags) == 0 {
		return
	}
	if len(m.options.launchTypes) == 0 {
		m.skip(Skip{Path: list.Path(), Reason: "tagging what a template launches makes a new version, which can roll nodes; opt in with the tagSpecifications option"})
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
		if at >= 0 {
			m.mergeInto(places[at])
		} else if reason := template.MayNotCreate(resourceType); reason != "" {
			m.skip(Skip{Path: list.Path(), Reason: "no " + resourceType + " tags: " + reason})
		} else {
			m.addSpecification(list.Path(), resourceType)
		}
	}
}

// addSpecification appends an entry to tagSpecifications, and takes it back if no tag could go in: EC2 refuses an empty one.
func (m *merger) addSpecification(path, resourceType string) {
	before, changes := m.result.Inputs, len(m.result.Changes)
	m.result.Inputs = prop.Alter(before, path, func(list property.Value) property.Value {
		return appended(list, property.New(map[string]property.Value{"resourceType": property.New(resourceType)}))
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
		m.skip(Skip{Path: setting.Path(), Reason: "tasks stay untagged; opt in with the propagateToEcsTasks option"})
	case prop.Ignored(m.resource.IgnoreChanges, setting.Path(), false):
		m.skip(Skip{Path: setting.Path(), Reason: ignoredReason})
	default:
		value := property.New("SERVICE")
		m.result.Inputs = m.result.Inputs.Set(setting.Path(), value)
		m.result.Changes = append(m.result.Changes, Change{Path: setting.Path(), Value: value, Effect: InPlace})
	}
}
