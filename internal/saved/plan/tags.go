package plan

import (
	"cmp"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// taskSetting is the one input, other than tags, that a merge writes.
const taskSetting = "propagateTags"

// slot is a key at a place.
type slot struct{ path, key string }

// placesOf returns the places in some inputs of a resource that a merge may write to.
func placesOf(resource *state.Resource, inputs property.Map) []tags.Place {
	var provider tags.Provider
	if resource.Provider != nil {
		provider.Version = prop.Root(resource.Provider.Inputs).Get("version").Str()
	}
	return slices.DeleteFunc(tags.New(resource.Type, inputs, provider).Places(), func(place tags.Place) bool { return place.Role == tags.Child })
}

// strip takes out of a resource's inputs what a tagging would have put there: each tag that has its value, at a place to
// which a merge then returns it. A tag of the program's own with the same value cannot be told apart, and goes too.
func strip(resource *state.Resource, tagging settings.Tagging) (property.Map, map[slot]bool) {
	bare := without(resource, func(place tags.Place, tag tags.Tag) bool {
		given, found := tags.Read(prop.Root(tagging.Tags)).Find(tag.Key, place.Rules.FoldCase)
		return found && (given.Value.Unknown() || tag.Value.Unknown() || given.Value.Str() == tag.Value.Str())
	})
	if prop.Root(bare).Get(taskSetting).Str() == "SERVICE" {
		bare = bare.Delete(taskSetting)
	}
	result, _ := tagging.Merge(harness.WithInputs(&resource.Resource, bare))
	written := map[slot]bool{}
	for _, change := range result.Changes {
		if !change.Removed && change.From == "" {
			written[slot{change.Path, change.Key}] = true
		}
	}
	program := without(resource, func(place tags.Place, tag tags.Tag) bool { return written[slot{place.Node.Path(), tag.Key}] })
	if written[slot{path: taskSetting}] {
		program = program.Delete(taskSetting)
	}
	return program, written
}

// without returns a resource's inputs less some tags. A place that is emptied stays.
func without(resource *state.Resource, drop func(tags.Place, tags.Tag) bool) property.Map {
	inputs := resource.Inputs
	for _, place := range placesOf(resource, inputs) {
		var keys, entries []string
		for _, tag := range tags.Read(place.Node).Tags {
			if drop(place, tag) {
				keys, entries = append(keys, tag.Key), append(entries, tag.Entry.Path())
			}
		}
		if len(keys) == 0 {
			continue
		}
		inputs = prop.Alter(inputs, place.Node.Path(), func(stored property.Value) property.Value {
			if stored.IsMap() {
				return property.WithGoValue(stored, stored.AsMap().Delete(keys...))
			}
			kept := []property.Value{}
			for i, item := range place.Node.Items() {
				if !slices.Contains(entries, item.Path()) {
					kept = append(kept, stored.AsArray().Get(i))
				}
			}
			return property.WithGoValue(stored, kept)
		})
	}
	return inputs
}

// effectiveEdit is an edit with what it does to a resource that exists.
type effectiveEdit struct {
	Edit
	effect Effect
}

// diff compares the tags of the deployed inputs with those of a merge's result.
func diff(resource *state.Resource, before property.Map, result autotag.Result) []effectiveEdit {
	var edits []effectiveEdit
	add := func(place tags.Place, found []Edit) {
		for _, edit := range found {
			at := slices.IndexFunc(result.Changes, func(c autotag.Change) bool { return c.From != "" && c.Path == edit.Path && c.Key == edit.Key })
			if at >= 0 {
				edit.From = result.Changes[at].From
			}
			edits = append(edits, effectiveEdit{edit, effectAt(resource, place, edit.Key)})
		}
	}
	// An entry of tagSpecifications is known by what it tags, since its index can move.
	name := func(place tags.Place) string { return cmp.Or(place.ResourceType, place.Node.Path()) }
	old := placesOf(resource, before)
	for _, place := range placesOf(resource, result.Inputs) {
		var was prop.Node
		if at := slices.IndexFunc(old, func(p tags.Place) bool { return name(p) == name(place) }); at >= 0 {
			was = old[at].Node
			old = slices.Delete(old, at, at+1)
		}
		add(place, diffPlace(place.Node.Path(), was, place.Node))
	}
	for _, gone := range old {
		add(gone, diffPlace(gone.Node.Path(), gone.Node, prop.Node{}))
	}
	if was, next := prop.Root(before).Get(taskSetting), prop.Root(result.Inputs).Get(taskSetting); was.Absent() != next.Absent() {
		edits = append(edits, effectiveEdit{Edit: Edit{Path: taskSetting, Value: cmp.Or(next.Str(), was.Str()), Removed: next.Absent()}})
	}
	return edits
}

func diffPlace(path string, before, after prop.Node) []Edit {
	old, next := tags.Read(before), tags.Read(after)
	if old.Hidden != nil || next.Hidden != nil {
		if before.Value().Equals(after.Value()) {
			return nil
		}
		return []Edit{{Path: path, Deferred: true}}
	}
	var edits []Edit
	for _, tag := range next.Tags {
		was, existed := old.Find(tag.Key, false)
		if existed && same(was.Value, tag.Value) && was.Propagates().Str() == tag.Propagates().Str() {
			continue
		}
		edit := Edit{Path: path, Key: tag.Identity(), Value: shown(tag.Value), Deferred: tag.Value.Value().IsComputed()}
		if existed {
			edit.Was = new(shown(was.Value))
		}
		edits = append(edits, edit)
	}
	for _, tag := range old.Tags {
		if _, stays := next.Find(tag.Key, false); !stays {
			edits = append(edits, Edit{Path: path, Key: tag.Identity(), Was: new(shown(tag.Value)), Removed: true})
		}
	}
	return edits
}

// same takes a secret that cannot be read to be the same as another.
func same(before, after prop.Node) bool {
	if before.Unknown() || after.Unknown() {
		return before.Value().Equals(after.Value())
	}
	return before.Str() == after.Str()
}

func shown(value prop.Node) string {
	if value.Secret() || prop.IsEncrypted(value.Value()) {
		return prop.Hidden
	}
	return credential.Redact(value.Str())
}

// effectAt says what a change to a key at a place does to a resource that exists.
func effectAt(resource *state.Resource, place tags.Place, key string) Effect {
	switch {
	case place.Fixed != "", prop.IgnoredKey(resource.ReplaceOnChanges, place.Node.Path(), key):
		return Replacement
	case place.Role == tags.Nodes:
		return NodeRoll
	case place.Role == tags.Launch:
		return NewTemplateVersion
	}
	return InPlace
}
