package policies

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/catalogue"
	"github.com/plumbline-iac/plumbline/internal/fleet"
	"github.com/plumbline-iac/plumbline/internal/prop"
	"github.com/plumbline-iac/plumbline/internal/suggest"
	"github.com/plumbline-iac/plumbline/internal/tagging"
)

const (
	spotRequestType = "spot-instances-request"
	launchFails     = "every launch will fail, since it creates none"
)

func checkVolumeTags(pass *Pass, places []tagging.Place) {
	if !slices.ContainsFunc(places, func(p tagging.Place) bool { return p.Role == tagging.AllVolumes && p.Node.Set() }) {
		return
	}
	if at := slices.IndexFunc(places, func(p tagging.Place) bool { return p.Role == tagging.OneVolume && p.Node.Set() }); at >= 0 {
		pass.Report(Finding{Path: "volumeTags", Fault: "it conflicts with " + places[at].Node.Path(), Effect: providerRefuses, Fix: "use one of the two"})
	}
}

func checkSpecifications(pass *Pass, subject tagging.Subject) {
	if compute := subject.Inputs.Get("computeResources"); compute.Get("tags").Set() && strings.HasPrefix(compute.Get("type").Str(), "FARGATE") {
		pass.Report(Finding{Path: "computeResources.tags", Fault: "a Fargate environment has no instances to tag", Effect: "Batch refuses it", Fix: "remove them", Likely: true})
	}
	template, isTemplate := subject.Template()
	if !isTemplate {
		return
	}
	if list := template.Specifications(); !list.Absent() && !list.Unknown() && !list.Value().IsArray() {
		pass.Report(Finding{Path: list.Path(), Fault: "got " + list.Kind() + ", but it takes a list of {resourceType, tags}", Effect: providerRefuses})
	}
	seen := map[string]bool{}
	for _, specification := range template.Specifications().Items() {
		kind := specification.Get("resourceType")
		if finding, faulty := judgeSpecification(template, kind, seen[kind.Str()]); faulty {
			finding.Path = kind.Path()
			pass.Report(finding)
		}
		seen[kind.Str()] = true
	}
	if !catalogue.IsNative(subject.Type) {
		return
	}
	for _, specification := range subject.Inputs.Get("tagSpecifications").Items() {
		if kind := specification.Get("resourceType"); kind.Set() && kind.Str() != "launch-template" {
			pass.Report(Finding{
				Path: kind.Path(), Fault: "got " + kind.Quoted() + `, but the top-level list takes only "launch-template"`,
				Effect: "EC2 will refuse it", Fix: "move the entry to launchTemplateData.tagSpecifications",
			})
		}
	}
}

func judgeSpecification(template tagging.Template, kind prop.Node, repeated bool) (Finding, bool) {
	allowed := slices.Concat(tagging.LaunchTypes, []string{spotRequestType})
	switch name := kind.Str(); {
	case kind.Unknown():
		return Finding{}, false
	case name == "":
		return Finding{Fault: "it is missing", Effect: "EC2 will refuse the entry", Fix: suggest.Hint("", allowed), Likely: true}, true
	case name == "elastic-gpu":
		finding := Finding{Fault: "it tags an elastic GPU", Effect: launchFails, Fix: "remove the entry"}
		return finding, template.Data.Get("elasticGpuSpecifications").Absent()
	case !slices.Contains(allowed, name):
		return Finding{Fault: "a launch creates no " + kind.Quoted(), Effect: "EC2 will refuse it", Fix: suggest.Hint(name, allowed)}, true
	case repeated:
		return Finding{Fault: kind.Quoted() + " is listed twice", Effect: "EC2 refuses that", Fix: "merge the entries", Likely: true}, true
	case name == "network-interface" && template.OnlyExistingInterfaces():
		return Finding{Fault: "it tags new network interfaces, but the template only attaches existing ones", Effect: launchFails, Fix: "remove the entry"}, true
	}
	return Finding{}, false
}

func checkSpotRequestTags(pass *Pass, stack *Stack) {
	for _, template := range fleet.Of(stack).Templates {
		for _, specification := range template.Data.Get("tagSpecifications").Items() {
			kind := specification.Get("resourceType")
			if kind.Str() != spotRequestType {
				continue
			}
			if at := slices.IndexFunc(template.Uses, func(u *fleet.Use) bool { return u.Unusable() == "" && u.LaunchesOnDemand() }); at >= 0 {
				pass.Report(Finding{
					URN: template.URN, Path: kind.Path(), Fix: "remove the entry",
					Fault:  fmt.Sprintf("it tags Spot requests, but group %q launches On-Demand instances", template.Uses[at].Group.Name),
					Effect: "each of those launches will fail, since it creates no request",
				})
			}
		}
	}
}

// checkSeparateTags reports a Tag resource on a parent whose tags the stack also manages.
func checkSeparateTags(pass *Pass, stack *Stack) {
	report := func(tagResource, parent *Resource, tag tagging.Tag) {
		own, holds := tagging.Of(parent).Own()
		if _, declared := own.Effective().Find(tag.Key, false); !holds || declared || parent.Inputs.Len() == 0 ||
			tagging.ProviderOf(parent).Ignores(tag.Key) || prop.Ignored(parent.IgnoreChanges, own.Node.Path(), true) {
			return
		}
		pass.Report(Finding{
			URN: tagResource.URN, Fault: fmt.Sprintf("it puts key %s on %q, whose tags this stack also manages", tag.QuotedKey(), parent.Name),
			Effect: "after each refresh the one will remove what the other adds",
			Fix:    "put the tag on the resource itself, or the key in the provider's ignoreTags", Likely: true,
		})
	}
	for _, group := range fleet.Of(stack).Groups {
		for _, member := range group.Tags {
			// Only once a refresh has shown the key on the group: until then it is a working way to tag instances.
			tag, known := member.Subject().Single()
			if _, refreshed := tagging.Read(group.Output("tags")).Find(tag.Key, false); known && refreshed && !group.Managed {
				report(member.Resource, group.Resource, tag)
			}
		}
	}
	var byURN map[string]*Resource
	for _, resource := range stack.Resources {
		if resource.Type != "aws:ec2/tag:Tag" {
			continue
		}
		if byURN == nil {
			byURN = make(map[string]*Resource, len(stack.Resources))
			for _, other := range stack.Resources {
				byURN[other.URN] = other
			}
		}
		tag, known := tagging.Of(resource).Single()
		target := prop.Root(resource.Inputs).Get("resourceId")
		for _, urn := range resource.PropertyDependencies["resourceId"] {
			// The id must match: a dependency alone may be an EKS cluster that hands out its security group.
			if parent := byURN[urn]; known && parent != nil && target.Set() && prop.Root(parent.Outputs()).Get("id").Str() == target.Str() {
				report(resource, parent, tag)
			}
		}
	}
}
