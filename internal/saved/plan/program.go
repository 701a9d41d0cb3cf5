package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// This file reads, from a preview, the rolls that the program's own edits cause. A preview made without the pack also
// shows the loss of every auto-tag, and all that would follow from it, so its steps alone prove nothing.

var nodeRoles = []compute.Role{
	compute.LaunchTemplate, compute.AutoscalingGroup, compute.NodeGroup, compute.Instance, compute.Fleet, compute.Batch, compute.NodeClass,
}

// noteProgramEdits adds the program's edits of a resource that runs or describes instances, where they disturb any.
func (c *Change) noteProgramEdits(resource *state.Resource) {
	role := compute.Of(resource.Type).Role
	if resource.Before == nil || !slices.Contains(nodeRoles, role) {
		return
	}
	edits := programEdits(resource)
	rolls := func(outcome Outcome, reason string) {
		c.add(Group{Resource: c.Resource, Outcome: outcome, Reason: reason})
	}
	switch replaced := replacedByProgram(resource); {
	case replaced:
		c.Effect = Replacement
	case role == compute.LaunchTemplate:
		edits = slices.DeleteFunc(edits, func(path string) bool { return path == "defaultVersion" || path == "updateDefaultVersion" })
		if len(edits) > 0 {
			c.Effect = max(c.Effect, NewTemplateVersion)
		}
	default:
		edits = slices.DeleteFunc(edits, func(path string) bool { return !rollsOn(role, prop.Root(resource.Inputs), path) })
		if len(edits) > 0 && role == compute.NodeClass && !slices.Contains(edits, "spec.userData") {
			rolls(MayRoll, "Karpenter replaces the nodes that no longer match their class")
		} else if len(edits) > 0 {
			rolls(Rolls, "the program changes "+strings.Join(edits, ", "))
		}
	}
	c.ProgramEdits = edits
}

// rollsOn reports whether a change at a path replaces the instances of a group or a node class.
func rollsOn(role compute.Role, inputs prop.Node, path string) bool {
	input := topLevel(path)
	switch role {
	case compute.NodeGroup:
		return slices.Contains([]string{"launchTemplate", "version", "releaseVersion"}, input)
	case compute.AutoscalingGroup:
		launches := slices.Contains([]string{"launchTemplate", "launchConfiguration", "mixedInstancesPolicy"}, input)
		return launches && !inputs.Get("instanceRefresh").Absent() || refreshesOn(inputs, input)
	case compute.NodeClass:
		return input == "spec"
	default:
		return false
	}
}

// refreshesOn reports whether a Group's instanceRefresh names an input, as the provider spells it or as Pulumi does.
func refreshesOn(inputs prop.Node, input string) bool {
	plain := func(name string) string {
		return strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(name, "_", "")), "s")
	}
	for _, trigger := range inputs.Get("instanceRefresh", "triggers").Items() {
		if plain(trigger.Str()) == plain(input) {
			return true
		}
	}
	return false
}

func topLevel(path string) string { return path[:strings.IndexAny(path+".", ".[")] }

// replacedByProgram reports whether a preview replaces a resource for some other reason than its tags.
func replacedByProgram(resource *state.Resource) bool {
	return resource.New && resource.Before != nil && (len(programEdits(resource)) > 0 || resource.Inputs.Equals(resource.Before.Inputs))
}

// programEdits lists the paths at which a step changes something other than tags.
func programEdits(resource *state.Resource) []string {
	return differences(prop.Root(resource.Before.Inputs), prop.Root(resource.Inputs), resource.Diffs)
}

// differences leaves out a template's version that is not known yet, which is judged from the template's side. Two
// masked secrets differ if the step's own list says so.
func differences(before, after prop.Node, diffs []string) []string {
	old, next := before.Value(), after.Value()
	var found []string
	switch {
	case old.IsMap() && next.IsMap():
		keys := old.AsMap().AsMap()
		maps.Copy(keys, next.AsMap().AsMap())
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			follows := key == "version" && after.Path() != "" && after.Get(key).Value().IsComputed()
			if !follows && !slices.Contains([]string{"tags", "tagsAll", "tagSpecifications", "volumeTags"}, key) {
				found = append(found, differences(before.Get(key), after.Get(key), diffs)...)
			}
		}
	case old.IsArray() && next.IsArray() && old.AsArray().Len() == next.AsArray().Len():
		for i, item := range after.Items() {
			found = append(found, differences(prop.At(item.Path(), old.AsArray().Get(i)), item, diffs)...)
		}
	case prop.IsEncrypted(next) && slices.Contains(diffs, topLevel(after.Path())), !old.WithSecret(false).Equals(next.WithSecret(false)):
		// Keys within a secret are not shown.
		if after.Secret() || before.Secret() {
			return []string{topLevel(after.Path())}
		}
		return []string{after.Path()}
	}
	return slices.Compact(found)
}
