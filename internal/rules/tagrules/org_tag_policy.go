package tagrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/stringified"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

var orgTagPolicy = check.Policy{
	Name:        settings.OrgTagPolicy,
	Description: "Tags must comply with an AWS Organizations tag policy, wherever they land.",
	Details: "It is idle until `policy` is set, which `plumbline config import-tag-policy` does. It makes no call to AWS.\n\n" +
		"- A key in the wrong case, or a value that is not allowed, blocks on a type under `enforced_for`, where AWS would refuse it. " +
		"Elsewhere AWS would only report it, and it is advisory.\n" +
		"- A missing key blocks on a type under `report_required_tag_for`.\n\n" +
		"Provider defaults count. What a group propagates, a template's `tagSpecifications`, a Batch environment's instance tags and a node " +
		"class's `spec.tags` meet the rules for instances and volumes: AWS takes such a group, and then refuses every launch. " +
		"An auto-tag that AWS would refuse is an error in the configuration.\n\n" +
		"Needs the whole stack: a template's instance tags, and the required keys of what groups and templates launch.",
	RemediationSteps: "Spell the key and its value as the tag policy does, or import the policy again if it has changed.",
	Severity:         check.High,
	Level:            check.Mandatory,
	Settings: check.SettingsFor[settings.OrgTags](map[string]string{
		"policy": "The tag policy, in its effective or its source form.",
	}),
	Configure: func(config check.Config) (check.Checks, error) {
		all, err := read(config, settings.OrgTagPolicy)
		if err != nil || !all.HasOrgPolicy() {
			return check.Checks{}, err
		}
		of := func(pass *check.Pass, resource *check.Resource, subject func(*check.Resource) tags.Subject) compliance {
			return compliance{all.For(pass.Deployment, resource).Org, pass, resource, subject(resource)}
		}
		return check.Checks{
			Resource: func(pass *check.Pass, resource *check.Resource) {
				if tags.Applies(resource.Type) {
					of(pass, resource, tagged.Of).check()
				}
			},
			Stack: func(pass *check.Pass, stack *check.Stack) {
				overrides := map[*groups.Template][]tags.Set{}
				for _, landing := range groups.Landings(stack) {
					of(pass, landing.Resource, tagged.Unread).checkLanding(landing)
					if landing.Use != nil {
						overrides[landing.Use.Template] = append(overrides[landing.Use.Template], landing.Direct)
					}
				}
				for _, template := range groups.Of(stack).Templates {
					of(pass, template.Resource, tagged.Unread).checkTemplate(overrides[template])
				}
			},
		}, nil
	},
}

// nodeClassTargets are all that a node class's tags go on.
var nodeClassTargets = []string{tags.OnInstances, tags.OnVolumes, "ec2:network-interface", "ec2:launch-template", "ec2:fleet"}

// compliance is one resource and the tag policy.
type compliance struct {
	policy   *orgpolicy.Policy
	pass     *check.Pass
	resource *check.Resource
	subject  tags.Subject
}

func (c compliance) check() {
	if !c.subject.Known {
		c.pass.Unchecked(c.resource, "", unknownType)
	}
	if tag, isTag := c.subject.Single(); isTag {
		c.judge(tags.Place{Node: tag.Entry}, tag, orgpolicy.TypeOfID(c.subject.Inputs.Get("resourceId").Str()), propagatesTo(tag))
	}
	places := c.subject.Places()
	for _, place := range places {
		switch {
		case place.Role == tags.Launch && place.Lands == tags.OnInstances: // a group may override them
		case place.Role == tags.Own && c.subject.InDirectoryBucket():
		case place.Role == tags.Own && !c.subject.Takes():
			c.pass.Unchecked(c.resource, place.Node.Path(), mayNotTakeTags)
		case place.Role == tags.Own:
			c.checkOwn(place, places)
		case place.Role == tags.Nodes:
			set := c.judgeAll(place, place.Tags(), func(tags.Tag) []string { return nodeClassTargets })
			c.checkRequired(place, set, tags.OnInstances, tags.OnVolumes)
		default:
			c.judgeAll(place, place.Tags(), func(tags.Tag) []string { return []string{place.Lands} })
		}
	}
}

func (c compliance) checkOwn(place tags.Place, places []tags.Place) {
	if place.Node.Unknown() {
		unchecked(c.pass, c.resource, place.Node)
		return
	}
	typ := orgpolicy.TypeOf(c.subject.Type, c.subject.Inputs)
	set := c.judgeAll(place, place.Effective(), func(tag tags.Tag) []string {
		if place.Form == catalogue.GroupList {
			return []string{typ, propagatesTo(tag)}
		}
		if typ == tags.OnInstances && c.reachesRootVolume(tag, places) {
			return []string{typ, tags.OnVolumes}
		}
		return []string{typ}
	})
	// An instance's template may supply keys, which checkLanding can see.
	if typ != tags.OnInstances || c.subject.Inputs.Get("launchTemplate").Absent() {
		c.checkRequired(place, set, typ)
	}
}

// reachesRootVolume reports whether a tag of an instance also goes on its root volume.
func (c compliance) reachesRootVolume(tag tags.Tag, places []tags.Place) bool {
	if catalogue.IsNative(c.subject.Type) {
		return c.subject.Inputs.Get("propagateTagsToVolumeOnCreation").Set()
	}
	inherited, found := c.subject.Provider.Defaults.Find(tag.Key, false)
	return found && inherited.Value.Str() == tag.Value.Str() && !slices.ContainsFunc(places, func(p tags.Place) bool {
		return p.Lands == tags.OnVolumes && !p.Node.Get(tag.Key).Absent()
	})
}

func propagatesTo(tag tags.Tag) string {
	if flag := tag.Propagates().Str(); flag == "true" || flag == "1" {
		return tags.OnInstances
	}
	return ""
}

func (c compliance) judgeAll(place tags.Place, set tags.Set, targets func(tags.Tag) []string) tags.Set {
	if set.Hidden != nil {
		unchecked(c.pass, c.resource, *set.Hidden)
	}
	for _, tag := range set.Tags {
		if c.policy.Rule(tag.Key) != nil {
			c.judge(place, tag, targets(tag)...)
		}
	}
	return set
}

// judge reports a tag that does not comply. The types are those that it lands on.
func (c compliance) judge(place tags.Place, tag tags.Tag, types ...string) {
	rule := c.policy.Rule(tag.Key)
	if rule == nil {
		return
	}
	value, known := tag.Value.Text()
	finding := check.Finding{URN: c.resource.URN, Key: rule.Key}
	switch {
	case rule.Values != nil && len(rule.Values) == 0:
		finding.Rule, finding.Fault, finding.Fix = "value", "the tag policy allows no value of key "+tag.QuotedKey(), "remove it"
	case tag.Key != rule.Key:
		finding.Rule, finding.Fault, finding.Fix = "key-case", "key "+tag.QuotedKey()+" is in the wrong case", "the tag policy spells it "+prop.Quote(rule.Key, false)
	case tag.Value.Unknown() && !rule.AllowsAny():
		unchecked(c.pass, c.resource, tag.Value)
		return
	case known && !rule.Allows(value) && !stringified.In(value):
		finding.Rule, finding.Fix = "value", useOneOf(rule.Values, tag)
		finding.Fault = fmt.Sprintf("the tag policy does not allow %s as the value of %s", tag.Value.Quoted(), tag.QuotedKey())
	default:
		return
	}
	finding.Path, finding.Fault = pathOf(place, tag), finding.Fault+fromProvider(tag)
	switch enforced := rule.EnforcedOn(types...); {
	case enforced != "" && enforced == orgpolicy.TypeOf(c.subject.Type, c.subject.Inputs), enforced != "" && c.subject.Special.Single == ".":
		finding.Effect = "AWS will refuse it on " + enforced
	case enforced != "":
		finding.Effect = "AWS will refuse it on " + enforced + ", so every launch will fail"
	case finding.Rule == "key-case" && c.needsExactly(rule, types):
		finding.Effect = "AWS will report the required key as missing"
	default:
		finding.Effect, finding.Likely = "AWS will report it as noncompliant", true
	}
	finding.Likely = finding.Likely || place.Form != 0 && ignoresTag(c.resource, place, tag.Key)
	c.pass.Report(finding)
}

// needsExactly reports whether a type requires the key in this case. A lower-case key may be one that the policy left
// unspelt, which any case satisfies.
func (c compliance) needsExactly(rule *orgpolicy.Rule, types []string) bool {
	return rule.Key != strings.ToLower(rule.Key) && slices.ContainsFunc(types, func(typ string) bool {
		return slices.Contains(c.policy.Required(typ), orgpolicy.Required{Key: rule.Key, Supported: true})
	})
}

// required returns the keys that some types must have, and whether AWS lets all those types have required keys.
func (c compliance) required(types ...string) (keys []string, supported bool) {
	supported = true
	for _, typ := range types {
		for _, key := range c.policy.Required(typ) {
			if supported = supported && key.Supported; len(types) == 1 || !slices.Contains(keys, key.Key) {
				keys = append(keys, key.Key)
			}
		}
	}
	return keys, supported
}

// checkRequired takes a key in any case, since judge has reported a wrong one.
func (c compliance) checkRequired(place tags.Place, set tags.Set, types ...string) {
	keys, supported := c.required(types...)
	if missing := set.Missing(keys, true); len(missing) > 0 && set.Hidden == nil {
		finding := missingKeys(c.resource, c.subject, place, missing)
		finding.Fault, finding.Likely = finding.Fault+" of the tag policy", finding.Likely || !supported
		c.pass.Report(finding)
	}
}

// checkTemplate judges a template's instance tags. One that every user of the template overrides never lands.
func (c compliance) checkTemplate(overrides []tags.Set) {
	lands := func(tag tags.Tag) []string {
		overridden := len(overrides) > 0 && !slices.ContainsFunc(overrides, func(set tags.Set) bool {
			_, found := set.Find(tag.Key, false)
			return !found && set.Hidden == nil
		})
		if overridden {
			return nil
		}
		return []string{tags.OnInstances}
	}
	for _, place := range c.subject.Places() {
		if place.Role == tags.Launch && place.Lands == tags.OnInstances {
			c.judgeAll(place, place.Tags(), lands)
		}
	}
}

// checkLanding reports required keys that do not reach what a resource launches.
func (c compliance) checkLanding(landing groups.Landing) {
	if c.subject.Special.NodeClass != "" {
		return
	}
	role := compute.Of(c.resource.Type).Role
	for _, kind := range []string{"instance", "volume"} {
		if kind == "instance" && landing.Use == nil && orgpolicy.TypeOf(c.subject.Type, c.subject.Inputs) == tags.OnInstances {
			continue // checkOwn has judged it
		}
		keys, _ := c.required("ec2:" + kind)
		if finding, lacks := lacking(c.pass, landing, kind, keys, true); lacks {
			finding.Fault += ", which the tag policy requires"
			// An image may boot from instance store, and make no volume. EKS's never do.
			finding.Likely = finding.Likely || kind == "volume" && !landing.MakesVolume && role != compute.NodeGroup
			c.pass.Report(finding)
		}
	}
}
