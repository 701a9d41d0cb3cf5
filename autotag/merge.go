package autotag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

const ignoredReason = "ignoreChanges covers it"

// mergeInto renames, removes and then adds the tags at one place.
func (m *merger) mergeInto(place tags.Place) {
	path := place.Node.Path()
	if place.Fixed != "" && !m.options.allowReplacement {
		m.offer(place.Node, place.Fixed, "allowReplacement")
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
	d, before := newDraft(place, own), len(m.result.Changes)
	if converts {
		m.note(d, Change{})
	}
	var repeats []repeat
	for _, rename := range m.options.renames {
		repeats = append(repeats, m.rename(d, rename)...)
	}
	for _, key := range m.options.remove {
		if tag, found := d.own.exact[key]; m.removable(d, key) && found {
			m.remove(d, tag)
		}
	}
	m.add(d)
	// Only now is the right key's value final.
	for _, repeat := range repeats {
		m.dropRepeat(d, repeat.key, repeat.old)
	}
	if len(m.result.Changes) > before {
		m.commit(d)
	}
}

func (m *merger) add(d *draft) {
	folded := map[string]bool{}
	for _, tag := range m.tags {
		if d.Rules.FoldCase {
			key := strings.ToLower(tag.Key)
			if folded[key] {
				m.skipKey(d, tag.Key, "another auto-tag has the same key in another case, which is one key on this type")
				continue
			}
			folded[key] = true
		}
		// Where case is folded, another spelling of a default's key would be a duplicate.
		if inherited, found := d.defaults.find(tag.Key); found && !d.own.has(tag.Key) {
			tag.Key = inherited.Key
		}
		switch existing, exists := d.own.find(tag.Key); {
		case m.ignored(d, tag.Key):
			m.skipKey(d, tag.Key, ignoredReason)
		case exists:
			m.settle(d, existing, tag)
		case m.fits(d, tag) && m.allowed(d, tag):
			m.write(d, tag, "")
		}
	}
}

func (m *merger) skipKey(d *draft, key, reason string) {
	m.skip(Skip{Path: d.Node.Path(), Key: key, Reason: reason})
}

func (m *merger) ignored(d *draft, key string) bool {
	return len(m.resource.IgnoreChanges) > 0 && !d.Form.IsList() && prop.IgnoredKey(m.resource.IgnoreChanges, d.Node.Path(), key)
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
func (m *merger) settle(d *draft, existing, tag tags.Tag) {
	have, haveKnown := existing.Value.Text()
	want, wantKnown := tag.Value.Text()
	switch {
	case haveKnown && wantKnown && have == want, existing.Value.Unknown() && !wantKnown:
	case m.options.conflict == AutoTagWins:
		if m.allowed(d, tag) {
			tag.Key = existing.Key
			m.write(d, tag, "")
		}
	case m.options.conflict == ConflictIsError && haveKnown && wantKnown:
		reason := fmt.Sprintf("key %s is %s on the resource and %s in the auto-tags, and a conflict is set to be an error",
			tag.QuotedKey(), existing.Value.Quoted(), tag.Value.Quoted())
		m.errs = append(m.errs, tags.RefusedError{Path: d.Node.Path(), Key: tag.Identity(), Reason: reason, Conflict: true})
	default:
		m.skip(Skip{Path: d.Node.Path(), Key: tag.Key, Reason: "the resource has its own value", Routine: true})
	}
}

// fits reports whether there is room for one more key.
func (m *merger) fits(d *draft, tag tags.Tag) bool {
	isObject := m.subject.Special.Object
	switch {
	case d.reaches(tag.Key):
		return true
	case isObject && d.Defaults.Hidden != nil:
		m.skipKey(d, tag.Key, "an S3 object holds ten tags, and the provider's defaults cannot be counted")
	case d.count < d.Rules.MaxTags, d.Rules.Count() != tags.Certain:
		return true
	case isObject:
		m.skipKey(d, tag.Key, "an S3 object holds ten tags, provider defaults included")
	default:
		m.refuse(d.Node.Path(), tag, fmt.Sprintf("key %s would be tag number %d, and %s allows %d", tag.QuotedKey(), d.count+1, d.Rules.Service, d.Rules.MaxTags))
	}
	return false
}

// allowed reports whether AWS takes the tag at the place. A rule that is only likely is left to the tag-limits policy.
func (m *merger) allowed(d *draft, tag tags.Tag) bool {
	breaches := slices.DeleteFunc(d.Check(tag), func(b tags.Breach) bool { return b.Confidence != tags.Certain })
	for _, breach := range breaches {
		m.refuse(d.Node.Path(), tag, breach.Fault+"; "+breach.Fix+", or exclude the type")
	}
	return len(breaches) == 0
}

func (m *merger) refuse(path string, tag tags.Tag, reason string) {
	m.errs = append(m.errs, tags.RefusedError{Path: path, Key: tag.Identity(), Reason: reason})
}

func (m *merger) write(d *draft, tag tags.Tag, from string) {
	d.write(tag)
	m.note(d, Change{Key: tag.Key, Value: tag.Value.Value(), From: from})
}

func (m *merger) note(d *draft, change Change) {
	change.Path, change.Effect = d.Node.Path(), InPlace
	switch {
	case d.Fixed != "":
		change.Effect = Replacement
	case d.Role == tags.Launch:
		change.Effect = NewTemplateVersion
	case d.Role == tags.Nodes:
		change.Effect = NodeRoll
	}
	m.result.Changes = append(m.result.Changes, change)
}

func (m *merger) commit(d *draft) {
	edit := d.editedMap
	if d.Form.IsList() {
		edit = func(stored property.Value) property.Value { return d.editedList(stored, m.options.propagate) }
	}
	m.result.Inputs = prop.Alter(m.result.Inputs, d.Node.Path(), edit)
	// A remediation runs after the provider's check, which has already copied the tags to tagsAll.
	if all := m.result.Inputs.Get("tagsAll"); d.Role == tags.Own && !d.Form.IsList() && all.IsMap() {
		m.result.Inputs = m.result.Inputs.Set("tagsAll", edit(all))
	}
}
