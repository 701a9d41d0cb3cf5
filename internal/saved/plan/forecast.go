package plan

import (
	"reflect"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// forecast is the work on one stack.
type forecast struct {
	*Planner
	*Stack
	deployment check.Deployment
	// holdsOldTags is whether the inputs have been through the old config.
	holdsOldTags bool
}

func (f forecast) tagging(config *Config, resource *state.Resource) settings.Tagging {
	return config.settings.For(f.deployment, &resource.Resource).Auto.Forecast()
}

// ranUnderOldConfig reports whether the old config would add nothing to a preview.
func (f forecast) ranUnderOldConfig(saved *state.Stack) bool {
	return !slices.ContainsFunc(saved.Resources, func(resource *state.Resource) bool {
		result, _ := f.tagging(f.from, resource).Merge(&resource.Resource)
		return !resource.External && slices.ContainsFunc(result.Changes, func(c autotag.Change) bool { return !c.Value.IsComputed() })
	})
}

// deployed returns a resource as it is now, or nil for one that a preview creates.
func deployed(resource *state.Resource) *state.Resource {
	switch {
	case resource.Before != nil:
		return resource.Before
	case resource.New:
		return nil
	}
	return resource
}

// resource returns what would happen to a resource, or nil.
func (f forecast) resource(resource *state.Resource) *Change {
	change := &Change{Resource: Resource{resource.URN, resource.Type, resource.Name}}
	for _, pattern := range f.to.exclude.Matching(resource.Type, resource.URN) {
		f.excludes[pattern] = true
	}
	if tags.Applies(resource.Type) {
		f.editTags(resource, change)
	}
	change.noteProgramEdits(resource)
	if len(change.Edits)+len(change.ProgramEdits) == 0 && change.Effect == InPlace {
		return nil
	}
	return change
}

func (f forecast) editTags(resource *state.Resource, change *Change) {
	program, wasAuto := resource.Inputs, map[slot]bool{}
	if f.holdsOldTags {
		program, wasAuto = strip(resource, f.tagging(f.from, resource))
	}
	tagging := f.tagging(f.to, resource)
	result, err := tagging.Merge(harness.WithInputs(&resource.Resource, program))
	f.note(change.Resource, tagging, result, err)

	// Tags disturb nothing more on a resource that is made anew.
	before, exists := program, deployed(resource) != nil && !replacedByProgram(resource)
	if exists {
		before = deployed(resource).Inputs
	}
	if !before.Equals(result.Inputs) {
		for _, edit := range diff(resource, before, result) {
			if edit.Deferred && wasAuto[slot{edit.Path, edit.Key}] && f.sameSource(edit.Key) {
				continue
			}
			change.Edits = append(change.Edits, edit.Edit)
			if exists {
				change.Effect = max(change.Effect, edit.effect)
			}
		}
	}
	f.uncovered = f.uncovered || exists && f.mayUncover(resource, tagging.Excluded)
	if exists && change.Effect == InPlace {
		f.doubt(resource, change.Resource, tagging, result)
	}
}

func (f forecast) note(named Resource, tagging settings.Tagging, result autotag.Result, err error) {
	if tagging.Excluded {
		f.Skips = append(f.Skips, Skip{named, autotag.Skip{Reason: "it is excluded", Routine: true}})
	}
	for _, tag := range tagging.Unresolved {
		f.warnings[unresolvedWarning(tag)] = true
	}
	for _, refusal := range settings.Refusals(err) {
		f.Refusals = append(f.Refusals, Refusal{named, credential.Redact(refusal.Error())})
	}
	for _, skip := range result.Skips {
		f.Skips = append(f.Skips, Skip{named, skip})
	}
}

func (f forecast) mayUncover(resource *state.Resource, stops bool) bool {
	return f.holdsOldTags && f.uncovers(stops) && !f.tagging(f.from, resource).Excluded
}

// skipped reports whether a merge passed over a whole place, for want of an opt-in or for some other reason.
func skipped(skips []autotag.Skip, place tags.Place, forOptIn bool) bool {
	return slices.ContainsFunc(skips, func(skip autotag.Skip) bool {
		return skip.Path != "" && skip.Key == "" && (skip.Option != "") == forOptIn && strings.HasPrefix(place.Node.Path(), skip.Path)
	})
}

// doubt notes a resource that seems undisturbed, where the input cannot show all that decides that.
func (f forecast) doubt(resource *state.Resource, named Resource, tagging settings.Tagging, result autotag.Result) {
	fragile := slices.DeleteFunc(placesOf(resource, resource.Inputs), func(place tags.Place) bool {
		return effectAt(resource, place, "") == InPlace && (place.Role != tags.Own || !refreshesOn(prop.Root(resource.Inputs), "tags"))
	})
	if len(fragile) == 0 || f.from != nil && reflect.DeepEqual(f.from.written, f.to.written) && f.tagging(f.from, resource).Excluded == tagging.Excluded {
		return
	}
	var oldSkips []autotag.Skip
	if f.holdsOldTags {
		old, _ := f.tagging(f.from, resource).Merge(&resource.Resource)
		oldSkips = old.Skips
	}
	for _, place := range fragile {
		stops := tagging.Excluded || skipped(result.Skips, place, true)
		switch hidden := tags.Read(place.Node).Hidden; {
		case hidden != nil && skipped(slices.Concat(result.Skips, oldSkips), place, false):
			f.Doubts = append(f.Doubts, Doubt{named, place.Node.Path() + " cannot be read: " + hidden.WhyUnknown(), true})
		case f.mayUncover(resource, stops) && !skipped(oldSkips, place, true):
			f.Doubts = append(f.Doubts, Doubt{named, "tags that the old config renamed, removed or overwrote may come back; plan a preview made without the pack", true})
		case f.from == nil && !f.Preview && hasOwnTags(resource, tagging, place):
			f.Doubts = append(f.Doubts, Doubt{named, "it has tags that this config would not give it, which an earlier config may have; plan with --from", false})
		default:
			continue
		}
		return
	}
}

// hasOwnTags reports whether a place has a tag that the tagging does not account for.
func hasOwnTags(resource *state.Resource, tagging settings.Tagging, place tags.Place) bool {
	_, accounted := strip(resource, tagging)
	return slices.ContainsFunc(tags.Read(place.Node).Tags, func(tag tags.Tag) bool { return !accounted[slot{place.Node.Path(), tag.Key}] })
}
