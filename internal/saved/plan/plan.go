// Package plan says what auto-tagging would change in saved stacks, and how disruptive each change would be.
//
// For each resource it works out what the program asks for, merges the config into that, and compares the result with
// what is deployed. A preview holds the program's inputs. In an export they are what is left once the old config's
// tags are taken out.
package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Effect is how disruptive a change is. A greater one is worse.
type Effect int

// The effects.
const (
	InPlace Effect = iota
	NewTemplateVersion
	NodeRoll
	Replacement
)

// Plan is the forecast for the stacks of one run.
type Plan struct {
	Stacks []*Stack
	// Warnings are about tags whose variables have no value.
	Warnings []string
	// UnusedExcludes are the config's patterns that match no resource.
	UnusedExcludes []string
	// FromUnknown is set where an export was planned without the config that it was deployed with.
	FromUnknown bool
	// Uncovers is set where the old config may have hidden tags of the program's own that the new one lets through.
	Uncovers bool
	state.Unread
}

// Stack is the forecast for one stack.
type Stack struct {
	Name, File string
	Resources  int
	Preview    bool
	// Incomplete says why a preview lacks some resources.
	Incomplete string
	Changes    []*Change
	Skips      []Skip
	// Refusals are tags that AWS would reject, or conflicts that are set to be errors. They would block the update.
	Refusals []Refusal
	Doubts   []Doubt

	uncovered          bool
	warnings, excludes map[string]bool
	// versions are the stack's templates that get a new version, and strangers its users of templates that it may not have.
	versions  []version
	strangers []user
}

// Resource names a resource.
type Resource struct{ URN, Type, Name string }

// Change is what would happen to one resource.
type Change struct {
	Resource
	Effect Effect
	Edits  []Edit
	// ProgramEdits are the inputs, other than tags, that a preview shows the program to change.
	ProgramEdits []string
	// Groups are those that the change reaches, whether they would roll or not.
	Groups []Group
}

// Edit is one tag that would be added, changed or removed. Key is "" for a setting, or for tags whose keys are unknown.
type Edit struct {
	Path, Key, Value string
	// Deferred marks a value that only a deployment knows.
	Deferred bool
	// Was is the deployed value, where the tag has one.
	Was *string
	// From is the old spelling that a rename takes the value from.
	From    string
	Removed bool
}

// Skip is something that would be left alone.
type Skip struct {
	Resource
	autotag.Skip
}

// Refusal is a tag that cannot be added.
type Refusal struct {
	Resource
	Message string
}

// Doubt is a resource that may be disturbed in a way that the input cannot show.
type Doubt struct {
	Resource
	Reason string
	// Blocks is set where the config is known to touch the tags in doubt.
	Blocks bool
}

// Run forecasts every stack in the inputs.
func (p *Planner) Run(inputs state.Inputs) *Plan {
	plan := &Plan{UnusedExcludes: slices.Clone(p.to.exclude.Patterns())}
	plan.Stacks, plan.Unread = state.Map(inputs, p.stack)
	plan.linkStrangers()
	warnings := map[string]bool{}
	for _, stack := range plan.Stacks {
		maps.Copy(warnings, stack.warnings)
		plan.UnusedExcludes = slices.DeleteFunc(plan.UnusedExcludes, func(pattern string) bool { return stack.excludes[pattern] })
		plan.Uncovers = plan.Uncovers || stack.uncovered
		plan.FromUnknown = plan.FromUnknown || p.from == nil && !stack.Preview
	}
	plan.Warnings = slices.Sorted(maps.Keys(warnings))
	return plan
}

func (p *Planner) stack(file string, saved *state.Stack) *Stack {
	stack := &Stack{
		Name: cmp.Or(saved.Name, file), File: file, Resources: len(saved.Resources), Incomplete: saved.Incomplete,
		Preview: saved.Preview, warnings: map[string]bool{}, excludes: map[string]bool{},
	}
	f := forecast{Planner: p, Stack: stack, deployment: saved.Deployment()}
	f.holdsOldTags = p.from != nil && (!saved.Preview || f.ranUnderOldConfig(saved))
	disturbed := map[*state.Resource]*Change{}
	for _, resource := range saved.Resources {
		if resource.External {
			continue
		}
		if change := f.resource(resource); change != nil {
			stack.Changes = append(stack.Changes, change)
			disturbed[resource] = change
		}
	}
	stack.findGroups(saved, disturbed)
	return stack
}

// Counts sums up a stack or a run. A resource counts once, under its worst effect.
type Counts struct {
	Resources          int `json:"resources"`
	InPlace            int `json:"inPlace"`
	NewTemplateVersion int `json:"newTemplateVersion"`
	NodeRoll           int `json:"nodeRoll"`
	Replacement        int `json:"replacement"`
	Refused            int `json:"refused"`
	// Unknown counts the doubts that block.
	Unknown int `json:"unknown"`
}

// Changed counts the resources that would change.
func (c Counts) Changed() int { return c.InPlace + c.NewTemplateVersion + c.NodeRoll + c.Replacement }

// Disruptive reports whether nodes may roll or a resource may be replaced.
func (c Counts) Disruptive() bool { return c.NodeRoll+c.Replacement+c.Unknown > 0 }

// Count sums up stacks.
func Count(stacks ...*Stack) Counts {
	var counts Counts
	byEffect := [...]*int{&counts.InPlace, &counts.NewTemplateVersion, &counts.NodeRoll, &counts.Replacement}
	for _, stack := range stacks {
		counts.Resources += stack.Resources
		counts.Refused += len(stack.Refusals)
		for _, change := range stack.Changes {
			*byEffect[change.Effect]++
		}
		for _, doubt := range stack.Doubts {
			if doubt.Blocks {
				counts.Unknown++
			}
		}
	}
	return counts
}
