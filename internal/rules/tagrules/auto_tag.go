package tagrules

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

var autoTag = check.Policy{
	Name:        settings.AutoTagPolicy,
	Description: "Adds the configured tags to every AWS resource, in a program of any language.",
	Details: "It is idle until `tags` is set. At level `remediate` it does the same merge as the Go transforms, and honours " +
		"`ignoreChanges`. At any other level it changes nothing and reports what it would add. `{\"all\": LEVEL}` sets its level too.\n\n" +
		"**The tags last only while the remediation runs.** An update without the pack, or with this policy at another level, removes them.\n\n" +
		"A value may hold `${project}`, `${stack}`, `${organization}` and `${tag:NAME}` for a stack tag; `$${` is a literal `${`. " +
		"A tag whose variable has no value is left out, and reported once for the stack as advisory.\n\n" +
		"A remediation runs after the provider's check, so it cannot repair tags that the provider has already refused.",
	RemediationSteps: "Set the policy's level to remediate, or add the tags in the program. For a tag that AWS would refuse, change it or exclude the type.",
	Severity:         check.Low,
	Level:            check.Remediate,
	Settings: []check.Setting{
		{Name: "tags", Description: "The tags to add.", Schema: `{"type":"object","additionalProperties":{"type":"string"}}`},
		{
			Name: "onConflict", Description: "Who wins when a resource has the key with another value: `resource` (the default), `auto-tag`, or `error`.",
			Schema: `{"type":"string","enum":["resource","auto-tag","error"]}`,
		},
		{Name: "include", Description: "Tag only the types that match one of these patterns.", Schema: `{"type":"array","items":{"type":"string"}}`},
		{
			Name: "propagateAtLaunch", Description: "The flag of each key that is added to an autoscaling group. The default is true.",
			Schema: `{"type":"object","additionalProperties":{"type":"boolean"}}`,
		},
		{
			Name:        "tagSpecifications",
			Description: "Also tag what launch templates launch: `true`, or a list from `instance`, `volume` and `network-interface`. A change can roll nodes.",
			Schema:      `{"type":["boolean","array"],"items":{"type":"string","enum":["instance","volume","network-interface"]}}`,
		},
		{Name: "allowReplacement", Description: "Also add tags that can be set only at creation. A change replaces the resource.", Schema: `{"type":"boolean"}`},
		{Name: "propagateToEcsTasks", Description: "Set `propagateTags` to `SERVICE` on ECS services that leave it unset.", Schema: `{"type":"boolean"}`},
	},
	Configure: func(config check.Config) (check.Checks, error) {
		auto, err := settings.ReadAuto(config)
		if err != nil || len(auto.Keys) == 0 {
			return check.Checks{}, err
		}
		tagger := autoTagger{auto}
		return check.Checks{Remediate: tagger.remediate, Resource: tagger.checkResource, Stack: tagger.checkVariables}, nil
	},
}

type autoTagger struct{ *settings.Auto }

func (a autoTagger) remediate(pass *check.Pass, resource *check.Resource) (property.Map, bool) {
	if !catalogue.IsAWS(resource.Type) {
		return resource.Inputs, false
	}
	// checkResource meets the same error next, and reports it.
	result, _, _ := a.Merge(pass.Deployment, resource)
	return result.Inputs, len(result.Changes) > 0
}

func (a autoTagger) checkResource(pass *check.Pass, resource *check.Resource) {
	if !catalogue.IsAWS(resource.Type) {
		return
	}
	result, _, err := a.Merge(pass.Deployment, resource)
	for _, refusal := range settings.Refusals(err) {
		pass.Report(check.Finding{Fault: refusal.Error()})
	}
	for _, skip := range result.Skips {
		if reason := "not tagged: " + skip.Reason; !skip.Routine {
			if skip.Key != "" {
				reason = "key " + prop.Quote(skip.Key, false) + " not added: " + skip.Reason
			}
			pass.Unchecked(resource, skip.Path, reason)
		}
	}
	if pass.Level != check.Remediate {
		reportWouldAdd(pass, result.Changes)
	}
}

// reportWouldAdd gives one finding for each place. Changes come grouped by place.
func reportWouldAdd(pass *check.Pass, changes []autotag.Change) {
	for len(changes) > 0 {
		path, added := changes[0].Path, []string{}
		for ; len(changes) > 0 && changes[0].Path == path; changes = changes[1:] {
			value := prop.At(path, changes[0].Value)
			if changes[0].Key == "" {
				added = append(added, value.Quoted())
			} else {
				added = append(added, prop.Quote(changes[0].Key, false)+"="+value.Quoted())
			}
		}
		pass.Report(check.Finding{Path: path, Fault: "would add " + strings.Join(added, ", "), Fix: "set auto-tag to remediate, or add it in the program"})
	}
}

func (a autoTagger) checkVariables(pass *check.Pass, stack *check.Stack) {
	if len(stack.Resources) == 0 {
		return
	}
	_, unresolved := a.Tags(pass.Deployment, stack.Resources[0].URN)
	for _, tag := range unresolved {
		pass.Report(check.Finding{Fault: "tag " + prop.Quote(tag.Key, false) + ": " + tag.Reason, Effect: "the tag is not added", Likely: true})
	}
}
