package autotag_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"pgregory.net/rapid"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/policies"
)

func drawTags(t *rapid.T, label string) map[string]property.Value {
	value := rapid.Custom(func(t *rapid.T) property.Value {
		if rapid.IntRange(0, 9).Draw(t, "unknown") == 0 {
			return property.New(property.Computed)
		}
		return property.New(rapid.SampledFrom([]string{"a", "b", "", "R&D", "é"}).Draw(t, "text")).WithSecret(rapid.Bool().Draw(t, "secret"))
	})
	key := rapid.SampledFrom([]string{"Owner", "owner", "a.b", `q"[0]`, "k8s.io/x", "Cost Center", "語", "*", "A", "B", "C", "D"})
	return rapid.MapOf(key, value).Draw(t, label)
}

func inForm(t *rapid.T, wanted map[string]property.Value, form catalogue.Form) property.Value {
	if !form.IsList() || rapid.Bool().Draw(t, "as a map") {
		return property.New(property.NewMap(wanted))
	}
	entries := []property.Value{}
	for _, key := range rapid.Permutation(slices.Sorted(maps.Keys(wanted))).Draw(t, "order") {
		entry := property.Map{}.Set("key", property.New(key)).Set("value", wanted[key])
		if form == catalogue.GroupList {
			entry = entry.Set("propagateAtLaunch", property.New(rapid.Bool().Draw(t, "propagate")))
		}
		entries = append(entries, property.New(entry))
	}
	return property.New(entries)
}

func tagShapeFindings(t interface{ Fatal(...any) }, typ string, inputs property.Map) []check.Finding {
	runner, err := harness.NewRunner(policies.All(), map[string]harness.PolicyConfig{"all": {Level: check.Disabled}, "tag-shape": {Level: check.Mandatory}})
	if err != nil {
		t.Fatal(err)
	}
	return runner.Resource(check.Deployment{}, &check.Resource{Type: typ, Inputs: inputs}).Findings
}

func seed(t *testing.T) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMergeProperties(t *testing.T) {
	seed(t)
	special := []string{vpc, group, instance, template, object, role, "aws-native:autoscaling:AutoScalingGroup", "aws-native:ec2:LaunchTemplate", "aws-native:iam:Role"}
	types := rapid.OneOf(rapid.SampledFrom(special), rapid.SampledFrom(catalogue.Types()))
	rapid.Check(t, func(t *rapid.T) {
		resource := autotag.Resource{Type: types.Draw(t, "type")}
		own, wanted := drawTags(t, "own"), property.NewMap(drawTags(t, "auto"))
		entry, _ := catalogue.Lookup(resource.Type, "")
		if entry.Form.Holds() {
			resource.Inputs = resource.Inputs.Set(entry.Property, inForm(t, own, entry.Form).WithSecret(rapid.Bool().Draw(t, "secret")))
		}
		if resource.Type == instance {
			resource.Inputs = resource.Inputs.Set(rapid.SampledFrom([]string{"volumeTags", "rootBlockDevice"}).Draw(t, "volumes"), property.New(property.Map{}))
		}
		winner := rapid.SampledFrom([]autotag.Conflict{autotag.ResourceWins, autotag.AutoTagWins, autotag.ConflictIsError}).Draw(t, "winner")
		tagger, err := autotag.New(autotag.OnConflict(winner), autotag.TagSpecifications(), autotag.AllowReplacement(), autotag.PropagateToECSTasks())
		if err != nil {
			t.Fatal(err)
		}
		before := show(resource.Inputs)
		first, _ := tagger.Merge(resource, wanted)
		if again, _ := tagger.Merge(resource, wanted); show(again.Inputs) != show(first.Inputs) || show(resource.Inputs) != before {
			t.Fatalf("not deterministic, or the inputs were changed")
		}
		if second, _ := tagger.Merge(autotag.Resource{Type: resource.Type, Inputs: first.Inputs}, wanted); len(second.Changes) > 0 {
			t.Fatalf("not idempotent: %+v", second.Changes)
		}
		if findings := tagShapeFindings(t, resource.Type, first.Inputs); len(findings) > 0 {
			t.Fatalf("fails tag-shape: %s", findings[0].Message())
		}
		was, holds := tags.New(resource.Type, resource.Inputs, tags.Provider{}).Own()
		now, _ := tags.New(resource.Type, first.Inputs, tags.Provider{}).Own()
		for i, tag := range tags.Read(was.Node).Tags {
			kept, found := tags.Read(now.Node).Find(tag.Key, false)
			if holds && (!found || winner != autotag.AutoTagWins && !kept.Value.Value().Equals(tag.Value.Value())) {
				t.Fatalf("lost the user's tag %q", tag.Key)
			}
			if was.Node.Value().IsArray() && (tags.Read(now.Node).Tags[i].Key != tag.Key || kept.Propagates().Str() != tag.Propagates().Str()) {
				t.Fatalf("moved the user's tag %q, or changed its flag", tag.Key)
			}
		}
	})
}

func TestEveryTypeIsTaggedOrHasAReason(t *testing.T) {
	tagger, err := autotag.New()
	if err != nil {
		t.Fatal(err)
	}
	tagged := 0
	for _, typ := range catalogue.Types() {
		result, err := tagger.Merge(autotag.Resource{Type: typ}, props(t, `{'Owner':'pay'}`))
		if err != nil || len(result.Changes)+len(result.Skips) == 0 || len(tagShapeFindings(t, typ, result.Inputs)) > 0 {
			t.Errorf("%s: %+v, %v", typ, result, err)
		}
		tagged += min(len(result.Changes), 1)
	}
	if tagged < 1700 {
		t.Errorf("only %d types were tagged", tagged)
	}
}
