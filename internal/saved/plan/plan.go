// Package plan says what auto-tagging would change in saved stacks, and how disruptive each change would be.
package plan

import (
	"cmp"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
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
	state.Unread
}

// Stack is the forecast for one stack.
type Stack struct {
	Name, File string
	Resources  int
	// Incomplete says why a preview lacks some resources.
	Incomplete string
	Changes    []*Change
	Skips      []Skip
	// Refusals are tags that AWS would reject, or conflicts that are set to be errors. They would block the update.
	Refusals []Refusal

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
	// Groups are those that the change reaches, whether they would roll or not.
	Groups []Group
}

// Edit is one tag that would be added or overwritten. Key is "" for a map that becomes a list, or another setting.
type Edit struct {
	Path, Key, Value string
	// Deferred marks a value that only a deployment knows.
	Deferred bool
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

// Run forecasts every stack in the inputs.
func (p *Planner) Run(inputs state.Inputs) *Plan {
	plan := &Plan{}
	plan.Stacks, plan.Unread = state.Map(inputs, p.stack)
	plan.linkStrangers()
	return plan
}

func (p *Planner) stack(file string, saved *state.Stack) *Stack {
	stack := &Stack{Name: cmp.Or(saved.Name, file), File: file, Resources: len(saved.Resources), Incomplete: saved.Incomplete}
	disturbed := map[string]*Change{}
	for _, resource := range saved.Resources {
		if resource.External || !catalogue.IsAWS(resource.Type) {
			continue
		}
		named := Resource{resource.URN, resource.Type, resource.Name}
		if p.exclude.Match(resource.Type, resource.URN) {
			stack.Skips = append(stack.Skips, Skip{named, autotag.Skip{Reason: "it is excluded", Routine: true}})
			continue
		}
		result, _, err := p.auto.Merge(p.deployment, &resource.Resource)
		for _, refusal := range settings.Refusals(err) {
			stack.Refusals = append(stack.Refusals, Refusal{named, credential.Redact(refusal.Error())})
		}
		for _, skip := range result.Skips {
			stack.Skips = append(stack.Skips, Skip{named, skip})
		}
		if len(result.Changes) > 0 {
			change := p.change(named, resource, result.Changes)
			stack.Changes = append(stack.Changes, change)
			if !resource.New {
				disturbed[resource.URN] = change
			}
		}
	}
	stack.findGroups(saved, disturbed)
	return stack
}

func (p *Planner) change(named Resource, resource *state.Resource, changes []autotag.Change) *Change {
	change := &Change{Resource: named}
	for _, edit := range changes {
		value := prop.At(edit.Path, edit.Value)
		change.Edits = append(change.Edits, Edit{edit.Path, edit.Key, credential.Redact(value.Str()), value.Unknown()})
		switch {
		case resource.New:
		case edit.Effect == autotag.Replacement, prop.IgnoredKey(resource.ReplaceOnChanges, edit.Path, edit.Key):
			change.Effect = Replacement
		case edit.Effect == autotag.NewTemplateVersion:
			change.Effect = max(change.Effect, NewTemplateVersion)
		}
	}
	return change
}

// Counts sums up a stack or a run. A resource counts once, under its worst effect.
type Counts struct {
	Resources          int `json:"resources"`
	InPlace            int `json:"inPlace"`
	NewTemplateVersion int `json:"newTemplateVersion"`
	NodeRoll           int `json:"nodeRoll"`
	Replacement        int `json:"replacement"`
	Refused            int `json:"refused"`
}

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
	}
	return counts
}
