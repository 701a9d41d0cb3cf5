package report

import (
	"io"

	"github.com/plumbline-iac/plumbline/internal/saved/plan"
)

type jsonResource struct {
	Stack string `json:"stack"`
	URN   string `json:"urn"`
	Type  string `json:"type"`
	Name  string `json:"name"`
}

type jsonChange struct {
	jsonResource
	Effect       string      `json:"effect"`
	Edits        []jsonEdit  `json:"edits"`
	Groups       []jsonGroup `json:"groups"`
	ProgramEdits []string    `json:"programEdits,omitempty"`
}

type jsonEdit struct {
	Path     string  `json:"path"`
	Key      string  `json:"key"`
	Value    string  `json:"value"`
	Deferred bool    `json:"deferred,omitzero"`
	Was      *string `json:"was,omitzero"`
	From     string  `json:"from,omitzero"`
	Removed  bool    `json:"removed,omitzero"`
}

type jsonDoubt struct {
	jsonResource
	Reason string `json:"reason"`
	Blocks bool   `json:"blocks"`
}

type jsonGroup struct {
	jsonResource
	Outcome plan.Outcome `json:"outcome"`
	Reason  string       `json:"reason"`
}

type jsonSkip struct {
	jsonResource
	Path   string `json:"path,omitempty"`
	Key    string `json:"key,omitempty"`
	Reason string `json:"reason"`
}

type jsonPlannedStack struct {
	Stack string `json:"stack"`
	File  string `json:"file"`
	plan.Counts
	Incomplete string `json:"incomplete,omitempty"`
}

func planJSON(w io.Writer, forecast *plan.Plan) error {
	document := struct {
		Changes      []jsonChange       `json:"changes"`
		Refused      []jsonSkip         `json:"refused"`
		Skipped      []jsonSkip         `json:"skipped"`
		Doubts       []jsonDoubt        `json:"doubts"`
		Limits       []string           `json:"limits"`
		Excludes     []string           `json:"unusedExcludes"`
		SkippedFiles []jsonError        `json:"skippedFiles"`
		Stacks       []jsonPlannedStack `json:"stacks"`
		Errors       []jsonError        `json:"errors"`
		Summary      plan.Counts        `json:"summary"`
	}{
		Limits: planLimits(forecast), Excludes: forecast.UnusedExcludes, SkippedFiles: jsonSkipped(forecast.Unread),
		Errors: jsonErrors(forecast.Unread), Summary: plan.Count(forecast.Stacks...),
	}
	for _, stack := range forecast.Stacks {
		document.Stacks = append(document.Stacks, jsonPlannedStack{stack.Name, stack.File, plan.Count(stack), stack.Incomplete})
		for _, change := range stack.Changes {
			entry := jsonChange{jsonResource: inStack(stack.Name, change.Resource), Effect: effects[change.Effect].name, ProgramEdits: change.ProgramEdits}
			for _, edit := range change.Edits {
				entry.Edits = append(entry.Edits, jsonEdit(edit))
			}
			for _, group := range change.Groups {
				entry.Groups = append(entry.Groups, jsonGroup{inStack(group.Stack, group.Resource), group.Outcome, group.Reason})
			}
			document.Changes = append(document.Changes, entry)
		}
		for _, refusal := range stack.Refusals {
			document.Refused = append(document.Refused, jsonSkip{jsonResource: inStack(stack.Name, refusal.Resource), Reason: refusal.Message})
		}
		for _, doubt := range stack.Doubts {
			document.Doubts = append(document.Doubts, jsonDoubt{inStack(stack.Name, doubt.Resource), doubt.Reason, doubt.Blocks})
		}
		for _, skip := range stack.Skips {
			document.Skipped = append(document.Skipped, jsonSkip{inStack(stack.Name, skip.Resource), skip.Path, skip.Key, skip.Reason})
		}
	}
	return writeJSON(w, document)
}

func inStack(stack string, resource plan.Resource) jsonResource {
	return jsonResource{stack, resource.URN, resource.Type, resource.Name}
}
