package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

const tagLimitsName = "tag-limits"

var tagLimits = check.Policy{
	Name:        tagLimitsName,
	Description: "Tags must be within the service's limits on count, length, prefix, characters and case.",
	Details: "It judges the tags that reach AWS, provider defaults included. `plumbline explain TYPE` prints a type's limits.\n\n" +
		"- on most services 50 tags (10 on an S3 object), keys of 1 to 128 characters and values of up to 256; and no key that starts with `aws:`\n" +
		"- each service's character set, and empty values where a service refuses them\n" +
		"- keys that a service keeps for itself, such as `Name` on a Beanstalk environment, or Karpenter's on a node class\n" +
		"- keys that differ only in case, on IAM roles and users\n" +
		"- instance keys with a slash or a space, while `instanceMetadataTags` is enabled\n\n" +
		"Limits are generated from AWS's API models. One that only a model or documentation states, with no report of a refusal, gives a likely finding.\n\n" +
		"Needs the whole stack: the keys that a group propagates, against its template's metadata setting and tag count.",
	RemediationSteps: "Shorten, rename or remove the tag. For a provider default, change it on the provider, or override it on the resource.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Checks:           check.Checks{Resource: checkTagLimits, Stack: checkInstanceTagLimits},
}

func checkTagLimits(pass *check.Pass, resource *check.Resource) {
	if tags.IsProvider(resource.Type) {
		for _, tag := range tags.ReadProvider(resource.Inputs).Defaults.Tags {
			reportBreaches(pass, tag.Entry.Path(), tag, tags.Usual.Check(tag))
		}
	}
	if !tags.Applies(resource.Type) {
		return
	}
	subject := tagged.Of(resource)
	if tag, isTag := subject.Single(); isTag {
		reportBreaches(pass, tag.Entry.Get("key").Path(), tag, tags.RulesFor(resource.Type).Check(tag))
	}
	for _, place := range subject.Places() {
		if place.Role == tags.Own || !place.Node.Absent() {
			checkPlaceLimits(pass, resource, subject, place)
		}
	}
}

func checkPlaceLimits(pass *check.Pass, resource *check.Resource, subject tags.Subject, place tags.Place) {
	if subject.InDirectoryBucket() {
		if place.Node.Set() {
			pass.Report(check.Finding{Path: place.Node.Path(), Rule: "directory-bucket", Fault: "an object in a directory bucket takes no tags", Fix: "remove them"})
		}
		return
	}
	if place.Role == tags.Own && !subject.Takes() {
		return
	}
	set := place.Effective()
	if set.Hidden != nil {
		unchecked(pass, resource, *set.Hidden)
	}
	if place.Node.Unknown() {
		return // it may override any default
	}
	if place.Rules.FoldCase {
		checkKeyCase(pass, place, set)
	}
	for _, tag := range set.Tags {
		if tag.Value.Unknown() {
			unchecked(pass, resource, tag.Value)
		}
		checkTag(pass, subject, place, tag)
	}
	if len(set.Tags) > place.Rules.MaxTags {
		checkCount(pass, subject, place, set)
	}
}

func checkCount(pass *check.Pass, subject tags.Subject, place tags.Place, set tags.Set) {
	keys, defaults := map[string]bool{}, 0
	for _, tag := range set.Tags {
		keys[tag.Key] = true
		if tag.Default {
			defaults++
		}
	}
	if len(keys) > place.Rules.MaxTags {
		finding := check.Finding{Path: place.Node.Path(), Rule: "count", Fault: fmt.Sprintf("%d tags", len(keys)), Fix: fmt.Sprintf("remove %d", len(keys)-place.Rules.MaxTags)}
		if defaults > 0 {
			finding.Fault += fmt.Sprintf(", %d of them the provider's defaults", defaults)
		}
		finding.Fault += fmt.Sprintf(", and %s allows %d here", place.Rules.Service, place.Rules.MaxTags)
		if subject.Special.Object && defaults > 0 && !strings.HasSuffix(subject.Type, ":BucketObject") {
			finding.Fix += ", or drop the defaults with overrideProvider"
		}
		finding.Likely = place.Rules.Count() != tags.Certain
		pass.Report(finding)
	}
}

func checkKeyCase(pass *check.Pass, place tags.Place, tags tags.Set) {
	first := map[string]int{}
	for i, tag := range tags.Tags {
		at, seen := first[strings.ToLower(tag.Key)]
		if !seen {
			first[strings.ToLower(tag.Key)] = i
		} else if earlier := tags.Tags[at]; earlier.Key != tag.Key {
			pass.Report(check.Finding{
				Path: place.Node.Path(), Rule: "key-case", Key: tag.Identity(),
				Fault:  fmt.Sprintf("keys %s and %s%s differ only in case", earlier.QuotedKey(), tag.QuotedKey(), fromProvider(tag)),
				Effect: "IAM takes them for one key on a role or a user, and refuses the duplicate", Fix: "keep one spelling",
			})
		}
	}
}

func checkTag(pass *check.Pass, subject tags.Subject, place tags.Place, tag tags.Tag) {
	breaches := place.Check(tag)
	if len(breaches) == 0 {
		return
	}
	// A default that every service refuses is reported once, on the provider. v6 has copied it into the resource's tags.
	if inherited, found := subject.Provider.Defaults.Find(tag.Key, false); found && inherited.Value.Str() == tag.Value.Str() &&
		slices.ContainsFunc(tags.Usual.Check(inherited), func(b tags.Breach) bool { return b.Confidence == tags.Certain }) {
		return
	}
	for i := range breaches {
		breaches[i].Fault += fromProvider(tag)
	}
	reportBreaches(pass, pathOf(place, tag), tag, breaches)
}

func reportBreaches(pass *check.Pass, path string, tag tags.Tag, breaches []tags.Breach) {
	// A stringified Output is long and full of brackets, and is unresolved-output's finding.
	if len(breaches) == 0 || stringified.In(tag.Key) || stringified.In(tag.Value.Str()) {
		return
	}
	for _, breach := range breaches {
		pass.Report(check.Finding{Path: path, Rule: breach.Rule, Key: tag.Identity(), Fault: breach.Fault, Fix: breach.Fix, Likely: breach.Confidence == tags.Likely})
	}
}

// checkInstanceTagLimits judges what a group and its template put on an instance together.
func checkInstanceTagLimits(pass *check.Pass, stack *check.Stack) {
	for _, group := range groups.Of(stack).Groups {
		propagated := group.Propagated()
		for _, use := range group.Uses {
			if use.Unusable() != "" || len(propagated.Tags) == 0 {
				continue
			}
			launched := use.Template.Launched().Instance
			limit := tags.Usual.MaxTags
			if count := len(propagated.Over(launched).Tags); count > limit && len(propagated.Tags) <= limit && len(launched.Tags) <= limit {
				pass.Report(check.Finding{
					URN: group.URN, Path: "tags", Rule: "instance-count", Fix: "propagate fewer",
					Fault: fmt.Sprintf("with those of template %q, an instance gets %d tags, and EC2 allows %d", use.Template.Name, count, limit),
				})
			}
			if !use.Template.Subject().ServesMetadataTags() {
				continue
			}
			for _, tag := range propagated.Tags {
				if breach, broken := tags.CheckMetadataKey(tag); broken {
					pass.Report(check.Finding{
						URN: group.URN, Path: tag.Entry.Path(), Rule: breach.Rule, Key: tag.Identity(),
						Fault: fmt.Sprintf("%s, as it is in template %q", breach.Fault, use.Template.Name),
						// Reports disagree on whether EKS keeps the setting.
						Effect: "every launch will fail", Fix: breach.Fix, Likely: group.Managed,
					})
				}
			}
		}
	}
}
