package tagrules

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

var autoTag = check.Policy{
	Name:        settings.AutoTagPolicy,
	Description: "Adds the configured tags to every AWS resource, and renames and removes keys, in a program of any language.",
	Details: "It is idle until `tags`, `scopes`, `rename` or `remove` is set. At level `remediate` it does the same merge as the Go transforms, and honours " +
		"`ignoreChanges`. At any other level it changes nothing and reports what it would do. `{\"all\": LEVEL}` sets its level too.\n\n" +
		"**The tags last only while the remediation runs.** An update without the pack, or with this policy at another level, removes them.\n\n" +
		"A value may hold `${project}`, `${stack}`, `${organization}` and `${tag:NAME}` for a stack tag; `$${` is a literal `${`. " +
		"A tag whose variable has no value is left out, and reported once for the stack as advisory.\n\n" +
		"A tag that AWS would refuse is left out and blocks, unless `tag-limits` is advisory. Two spellings of a key that disagree both stay, and are reported as advisory.\n\n" +
		"A remediation runs after the provider's check, so it cannot repair tags that the provider has already refused.",
	RemediationSteps: "Set the policy's level to remediate, or add the tags in the program. For a tag that AWS would refuse, change it or exclude the type.",
	Severity:         check.Low,
	Level:            check.Remediate,
	Settings: check.SettingsFor[settings.AutoTag](map[string]string{
		"tags":                "The tags to add.",
		"scopes":              "More tags for some resources, chosen by `stacks`, `stackTags` and `types`. For one key the last matching scope wins.",
		"rename":              "For a key, its old spellings, best first. A tag that has one gets the key, and keeps its value.",
		"remove":              "Keys to take off every resource.",
		"onConflict":          "Who wins when a resource has the key with another value: `resource` (the default), `auto-tag`, or `error`.",
		"include":             "Tag only the types that match one of these patterns.",
		"propagateAtLaunch":   "The flag of each key that is added to an autoscaling group. The default is true.",
		"tagSpecifications":   "Also tag what launch templates launch: `true`, or a list from `instance`, `volume` and `network-interface`. A change can roll nodes.",
		"nodeClasses":         "Also tag the nodes of Kubernetes node classes: `true` for Karpenter's, or a list from `karpenter` and `auto-mode`. A change replaces the nodes.",
		"allowReplacement":    "Also add tags that can be set only at creation. A change replaces the resource.",
		"propagateToEcsTasks": "Set `propagateTags` to `SERVICE` on ECS services that leave it unset.",
	}),
	Configure: func(config check.Config) (check.Checks, error) {
		all, err := read(config, settings.AutoTagPolicy)
		if err != nil || !all.AutoTags() {
			return check.Checks{}, err
		}
		// The engine spreads `all` over the policies, so their levels are the only sign of it.
		tagger := autoTagger{all, advisory(config, tagLimitsName), advisory(config, tagLimitsName, tagShape.Name, settings.RequiredTagsPolicy)}
		return check.Checks{Remediate: tagger.remediate, Resource: tagger.checkResource, Stack: tagger.checkVariables}, nil
	},
}

type autoTagger struct {
	*settings.Settings
	// Level remediate blocks, and cannot be lowered without losing the tags. So a refusal blocks only while tag-limits
	// does, and a conflict only while any tag policy does.
	refusalsAdvise, conflictsAdvise bool
}

func (a autoTagger) remediate(pass *check.Pass, resource *check.Resource) (property.Map, bool) {
	if !tags.Applies(resource.Type) {
		return resource.Inputs, false
	}
	tagging := a.For(pass.Deployment, resource).Auto
	// A saved preview may lack the organization and the stack's tags, which its update will have.
	if pass.Deployment.Preview {
		tagging = tagging.Forecast()
	}
	// checkResource meets the same error next, and reports it.
	result, _ := tagging.Merge(resource)
	return result.Inputs, len(result.Changes) > 0
}

func (a autoTagger) checkResource(pass *check.Pass, resource *check.Resource) {
	if tags.IsProvider(resource.Type) {
		a.checkDefaults(pass, resource)
	}
	if !tags.Applies(resource.Type) {
		return
	}
	result, err := a.For(pass.Deployment, resource).Auto.Merge(resource)
	for _, cause := range settings.Refusals(err) {
		refusal, _ := errors.AsType[tags.RefusedError](cause)
		finding := check.Finding{Path: refusal.Path, Rule: "refused", Key: refusal.Key, Fault: cmp.Or(refusal.Reason, cause.Error()), NonBlocking: a.refusalsAdvise}
		if refusal.Conflict {
			finding.Rule, finding.NonBlocking = "conflict", a.conflictsAdvise
		}
		pass.Report(finding)
	}
	for _, skip := range result.Skips {
		switch key := "key " + prop.Quote(skip.Key, false); {
		case skip.Routine, skip.Option != "":
		case skip.Clash:
			pass.Report(check.Finding{
				Path: skip.Path, Rule: "rename-clash", Key: skip.Key, Fault: key + " is not renamed: " + skip.Reason, Fix: "keep one in the program", Likely: true,
			})
		case skip.Key != "":
			pass.Unchecked(resource, skip.Path, key+" is left as it is: "+skip.Reason)
		default:
			pass.Unchecked(resource, skip.Path, "not tagged: "+skip.Reason)
		}
	}
	for _, change := range result.Changes {
		// Once the remediation has run there are no changes, and this is tag-shape's finding.
		tag := tags.Tag{Key: change.Key, Value: prop.At(change.Path, change.Value)}
		if (change.Effect == autotag.NewTemplateVersion || change.Effect == autotag.NodeRoll) && tags.Volatile(tag) {
			pass.Report(volatileFinding(change.Path, tag, "each new value can roll nodes", "leave it out, or add it in a scope whose types hold no template or node class"))
		}
	}
	if pass.Level != check.Remediate {
		reportPending(pass, result.Changes)
	}
}

// checkDefaults reports, once and where it can be mended, a key that no resource of the provider can lose.
func (a autoTagger) checkDefaults(pass *check.Pass, provider *check.Resource) {
	for _, tag := range tags.ReadProvider(provider.Inputs).Defaults.Tags {
		if a.Retires(tag.Key) {
			pass.Report(check.Finding{
				Path: tag.Entry.Path(), Rule: "default-stays", Key: tag.Key, Likely: true,
				Fault:  "key " + prop.Quote(tag.Key, false) + " is to be renamed or removed, but is one of the provider's defaultTags",
				Effect: "it stays on the provider's resources", Fix: "change it on the provider",
			})
		}
	}
}

// reportPending gives one finding for each place. Changes come grouped by place.
func reportPending(pass *check.Pass, changes []autotag.Change) {
	for len(changes) > 0 {
		path, edits, keys := changes[0].Path, map[string][]string{}, []string{}
		for previous := (autotag.Change{}); len(changes) > 0 && changes[0].Path == path; previous, changes = changes[0], changes[1:] {
			change := changes[0]
			key, value := prop.Quote(change.Key, false), prop.At(path, change.Value).Quoted()
			switch {
			case change.Removed && previous.From == change.Key:
				continue
			case change.Removed:
				edits["remove"] = append(edits["remove"], key)
			case change.From != "":
				edits["rename"] = append(edits["rename"], prop.Quote(change.From, false)+" to "+key)
			case change.Key == "":
				edits["add"] = append(edits["add"], value)
			default:
				edits["add"] = append(edits["add"], key+"="+value)
			}
			keys = append(keys, change.Key)
		}
		var clauses []string
		for _, verb := range slices.Sorted(maps.Keys(edits)) {
			clauses = append(clauses, verb+" "+strings.Join(edits[verb], ", "))
		}
		pass.Report(check.Finding{
			Path: path, Rule: "pending", Key: check.Keys(keys...),
			Fault: "would " + strings.Join(clauses, " and "), Fix: "set auto-tag to remediate, or do it in the program",
		})
	}
}

// checkVariables reports each tag that is left out once, however many resources lack it.
func (a autoTagger) checkVariables(pass *check.Pass, stack *check.Stack) {
	seen := map[settings.Unresolved]bool{}
	for _, resource := range stack.Resources {
		for _, tag := range a.For(pass.Deployment, resource).Auto.Unresolved {
			fault := "tag " + prop.Quote(tag.Key, false) + ": " + tag.Reason
			switch {
			case seen[tag]:
			case tag.Scoped:
				pass.Unchecked(resource, "", fault)
			default:
				pass.Report(check.Finding{Rule: "unfilled-variable", Key: tag.Key, Fault: fault, Effect: "the tag is not added", Likely: true})
			}
			seen[tag] = true
		}
	}
}
