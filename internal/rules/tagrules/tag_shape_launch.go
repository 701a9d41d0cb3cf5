package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

const (
	spotRequestType = "spot-instances-request"
	launchFails     = "every launch will fail, since it creates none"
)

func checkVolumeTags(pass *check.Pass, places []tags.Place) {
	if !slices.ContainsFunc(places, func(p tags.Place) bool { return p.Role == tags.AllVolumes && p.Node.Set() }) {
		return
	}
	if at := slices.IndexFunc(places, func(p tags.Place) bool { return p.Role == tags.OneVolume && p.Node.Set() }); at >= 0 {
		pass.Report(check.Finding{Path: "volumeTags", Rule: "volume-conflict", Fault: "it conflicts with " + places[at].Node.Path(), Effect: providerRefuses, Fix: "use one of the two"})
	}
}

func checkSpecifications(pass *check.Pass, subject tags.Subject) {
	if compute := subject.Inputs.Get("computeResources"); compute.Get("tags").Set() && strings.HasPrefix(compute.Get("type").Str(), "FARGATE") {
		pass.Report(check.Finding{
			Path: "computeResources.tags", Rule: "fargate",
			Fault: "a Fargate environment has no instances to tag", Effect: "Batch refuses it", Fix: "remove them", Likely: true,
		})
	}
	template, isTemplate := subject.Template()
	if !isTemplate {
		return
	}
	if list := template.Specifications(); !list.Absent() && !list.Unknown() && !list.Value().IsArray() {
		pass.Report(check.Finding{Path: list.Path(), Rule: "form", Fault: "got " + list.Kind() + ", but it takes a list of {resourceType, tags}", Effect: providerRefuses})
	}
	seen := map[string]bool{}
	for _, specification := range template.Specifications().Items() {
		kind := specification.Get("resourceType")
		if finding, faulty := judgeSpecification(template, kind, seen[kind.Str()]); faulty {
			finding.Path, finding.Rule, finding.Key = kind.Path(), "resource-type", typeIdentity(kind)
			pass.Report(finding)
		}
		seen[kind.Str()] = true
	}
	if !catalogue.IsNative(subject.Type) {
		return
	}
	for _, specification := range subject.Inputs.Get("tagSpecifications").Items() {
		if kind := specification.Get("resourceType"); kind.Set() && kind.Str() != "launch-template" {
			pass.Report(check.Finding{
				Path: kind.Path(), Rule: "resource-type", Key: typeIdentity(kind),
				Fault:  "got " + kind.Quoted() + `, but the top-level list takes only "launch-template"`,
				Effect: "EC2 will refuse it", Fix: "move the entry to launchTemplateData.tagSpecifications",
			})
		}
	}
}

func typeIdentity(kind prop.Node) string {
	return tags.Tag{Key: kind.Str(), SecretKey: kind.Secret()}.Identity()
}

func judgeSpecification(template tags.Template, kind prop.Node, repeated bool) (check.Finding, bool) {
	allowed := slices.Concat(tags.LaunchTypes, []string{spotRequestType})
	switch name := kind.Str(); {
	case kind.Unknown():
		return check.Finding{}, false
	case name == "":
		return check.Finding{Fault: "it is missing", Effect: "EC2 will refuse the entry", Fix: suggest.Hint("", allowed), Likely: true}, true
	case name == "elastic-gpu":
		finding := check.Finding{Fault: "it tags an elastic GPU", Effect: launchFails, Fix: "remove the entry"}
		return finding, template.Data.Get("elasticGpuSpecifications").Absent()
	case !slices.Contains(allowed, name):
		return check.Finding{Fault: "a launch creates no " + kind.Quoted(), Effect: "EC2 will refuse it", Fix: suggest.Hint(name, allowed)}, true
	case repeated:
		return check.Finding{Fault: kind.Quoted() + " is listed twice", Effect: "EC2 refuses that", Fix: "merge the entries", Likely: true}, true
	case name == "network-interface" && template.OnlyExistingInterfaces():
		return check.Finding{Fault: "it tags new network interfaces, but the template only attaches existing ones", Effect: launchFails, Fix: "remove the entry"}, true
	}
	return check.Finding{}, false
}

func checkSpotRequestTags(pass *check.Pass, stack *check.Stack) {
	for _, template := range groups.Of(stack).Templates {
		for _, specification := range template.Data.Get("tagSpecifications").Items() {
			kind := specification.Get("resourceType")
			if kind.Str() != spotRequestType {
				continue
			}
			if at := slices.IndexFunc(template.Uses, func(u *groups.Use) bool { return u.Unusable() == "" && u.LaunchesOnDemand() }); at >= 0 {
				pass.Report(check.Finding{
					URN: template.URN, Path: kind.Path(), Rule: "spot-on-demand", Fix: "remove the entry",
					Fault:  fmt.Sprintf("it tags Spot requests, but group %q launches On-Demand instances", template.Uses[at].Group.Name),
					Effect: "each of those launches will fail, since it creates no request",
				})
			}
		}
	}
}

// checkSeparateTags reports a Tag resource on a parent whose tags the stack also manages.
func checkSeparateTags(pass *check.Pass, stack *check.Stack) {
	report := func(tagResource, parent *check.Resource, tag tags.Tag) {
		own, holds := tagged.Of(parent).Own()
		if _, declared := own.Effective().Find(tag.Key, false); !holds || declared || parent.Inputs.Len() == 0 ||
			tagged.ProviderOf(parent).Ignores(tag.Key) || prop.Ignored(parent.IgnoreChanges, own.Node.Path(), true) {
			return
		}
		pass.Report(check.Finding{
			URN: tagResource.URN, Rule: "separate-tag", Key: tag.Identity(),
			Fault:  fmt.Sprintf("it puts key %s on %q, whose tags this stack also manages", tag.QuotedKey(), parent.Name),
			Effect: "after each refresh the one will remove what the other adds",
			Fix:    "put the tag on the resource itself, or the key in the provider's ignoreTags", Likely: true,
		})
	}
	for _, group := range groups.Of(stack).Groups {
		for _, member := range group.Tags {
			// Only once a refresh has shown the key on the group: until then it is a working way to tag instances.
			tag, known := member.Subject().Single()
			if _, refreshed := tags.Read(group.Output("tags")).Find(tag.Key, false); known && refreshed && !group.Managed {
				report(member.Resource, group.Resource, tag)
			}
		}
	}
	var byURN map[string]*check.Resource
	for _, resource := range stack.Resources {
		if resource.Type != "aws:ec2/tag:Tag" {
			continue
		}
		if byURN == nil {
			byURN = make(map[string]*check.Resource, len(stack.Resources))
			for _, other := range stack.Resources {
				byURN[other.URN] = other
			}
		}
		tag, known := tagged.Of(resource).Single()
		target := prop.Root(resource.Inputs).Get("resourceId")
		for _, urn := range resource.PropertyDependencies["resourceId"] {
			// The id must match: a dependency alone may be an EKS cluster that hands out its security group.
			if parent := byURN[urn]; known && parent != nil && target.Set() && prop.Root(parent.Outputs()).Get("id").Str() == target.Str() {
				report(resource, parent, tag)
			}
		}
	}
}
