package autotag_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"pgregory.net/rapid"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

const (
	nodeClass = "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass"
	autoMode  = "kubernetes:eks.amazonaws.com/v1:NodeClass"
	none      = `{}`
)

func cleaning(more ...autotag.Option) opts {
	return append(opts{autotag.Rename("Owner", "owner", "Team"), autotag.Remove("Old")}, more...)
}

var cleanups = []mergeCase{
	{name: "a rename", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'owner':'a','Old':'x'},'tagsAll':{'owner':'a','Old':'x'}}`, want: `{'tags':{'Owner':'a'},'tagsAll':{'Owner':'a'}}`},
	{name: "nothing to rename", typ: vpc, tags: none, opts: cleaning()},
	{name: "a secret is carried", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'Team':SECRET('a')}}`, want: `{'tags':{'Owner':SECRET('a')}}`},
	{name: "a secret map stays one", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':SECRET({'Team':'a'})}`, want: `{'tags':SECRET({'Owner':'a'})}`},
	{name: "an unknown is carried", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'Team':UNKNOWN}}`, want: `{'tags':{'Owner':UNKNOWN}}`},
	{name: "a carried value beats the auto-tag", typ: vpc, opts: cleaning(), inputs: `{'tags':{'Team':'a'}}`, want: `{'tags':{'Owner':'a'}}`},
	{name: "unless the auto-tag wins", typ: vpc, opts: cleaning(autotag.OnConflict(autotag.AutoTagWins)), inputs: `{'tags':{'Team':'a'}}`, want: `{'tags':{'Owner':'pay'}}`},
	{name: "spellings that agree", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'owner':'a','Team':'a'}}`, want: `{'tags':{'Owner':'a'}}`},
	{
		name: "spellings that disagree", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'Team':SECRET('b'),'owner':'a'}}`,
		want: `{'tags':{'Owner':'a','Team':SECRET('b')}}`, skip: `it is [secret] and "Owner" is "a"`,
	},
	{name: "an unknown cannot be compared", typ: vpc, tags: none, opts: cleaning(), inputs: `{'tags':{'Owner':'a','Team':UNKNOWN}}`, skip: "can be compared"},
	{
		name: "a Group's entry keeps its place and flag", typ: group, tags: none, opts: cleaning(),
		inputs: `{'tags':[{'key':'Team','value':'a','propagateAtLaunch':false},{'key':'Old','value':'','propagateAtLaunch':true},{'key':'A','value':'','propagateAtLaunch':true}]}`,
		want:   `{'tags':[{'key':'Owner','value':'a','propagateAtLaunch':false},{'key':'A','value':'','propagateAtLaunch':true}]}`,
	},
	{
		name: "the only entry that propagates stays", typ: group, tags: none, opts: cleaning(), skip: "it reaches the instances",
		inputs: `{'tags':[{'key':'Owner','value':'a','propagateAtLaunch':false},{'key':'Team','value':'a','propagateAtLaunch':true}]}`,
	},
	{name: "a role's key changes case", typ: role, opts: cleaning(), inputs: `{'tags':{'owner':'a'}}`, want: `{'tags':{'Owner':'a'}}`},
	{name: "a role never gets two cases", typ: role, tags: none, opts: cleaning(), inputs: `{'tags':{'OWNER':'a','Team':'b'}}`, skip: "both stay"},
	{name: "nor from a default", typ: role, tags: none, opts: cleaning(), provider: `{'defaultTags':{'tags':{'owner':'a'}}}`, skip: "provider's defaultTags"},
	{name: "a default cannot be removed", typ: vpc, tags: none, opts: cleaning(), provider: `{'defaultTags':{'tags':{'Old':'a'}}}`, inputs: `{'tags':{'Old':'a'}}`, skip: "provider's defaultTags"},
	{name: "a default is copied", typ: vpc, tags: none, opts: cleaning(), provider: `{'defaultTags':{'tags':{'Team':'a'}}}`, want: `{'tags':{'Owner':'a'}}`, skip: "provider's defaultTags"},
	{
		name: "a resource's value beats a default, which v6 has copied", typ: vpc, tags: none, opts: cleaning(), provider: `{'version':'6.83.4','defaultTags':{'tags':{'Owner':'all'}}}`,
		inputs: `{'tags':{'Owner':'all','Team':'a'}}`, want: `{'tags':{'Owner':'a'}}`,
	},
	{name: "ignoreTags holds a key", typ: vpc, tags: none, opts: cleaning(), provider: `{'ignoreTags':{'keys':['Owner']}}`, inputs: `{'tags':{'Team':'a'}}`, skip: "ignoreTags"},
	{name: "a removal makes room", typ: object, opts: cleaning(), inputs: `{'tags':{'Old':'a',` + numbered(9) + `}}`, want: `{'tags':{'Owner':'pay',` + numbered(9) + `}}`},
	{name: "a key that AWS refuses", typ: role, tags: none, opts: opts{autotag.Rename("R&D", "rd")}, inputs: `{'tags':{'rd':'a'}}`, err: `holds "&"`},
	{name: "a removed key is not added", typ: vpc, tags: `{'Old':'a'}`, opts: cleaning(), skip: "also rename or remove"},
	{name: "no replacement without the opt-in", typ: "aws:detective/graph:Graph", tags: none, opts: cleaning(), inputs: `{'tags':{'Old':'a'}}`, skip: "allowReplacement"},
	{name: "no new version without the opt-in", typ: template, tags: none, opts: cleaning(), inputs: `{'tagSpecifications':[{'resourceType':'instance','tags':{'Old':'a'}}]}`, skip: "tagSpecifications option"},
	{
		name: "an emptied specification goes", typ: template, tags: none, opts: cleaning(autotag.TagSpecifications()), effect: autotag.NewTemplateVersion,
		inputs: `{'tagSpecifications':[{'resourceType':'instance','tags':{'Old':'a'}},{'resourceType':'volume','tags':{'Team':'a'}}]}`,
		want:   `{'tagSpecifications':[{'resourceType':'volume','tags':{'Owner':'a'}}]}`,
	},

	{name: "a node class needs its own opt-in", typ: nodeClass, opts: opts{autotag.TagSpecifications(), autotag.AllowReplacement()}, inputs: `{'spec':{}}`, skip: "nodeClasses option"},
	{
		name: "a node class's selectors are left alone", typ: nodeClass, opts: cleaning(autotag.NodeClasses()), effect: autotag.NodeRoll,
		inputs: `{'spec':{'subnetSelectorTerms':[{'tags':{'Old':'a'}}]}}`, want: `{'spec':{'subnetSelectorTerms':[{'tags':{'Old':'a'}}],'tags':{'Owner':'pay'}}}`,
	},
	{name: "an unknown spec", typ: nodeClass, opts: opts{autotag.NodeClasses()}, inputs: `{'spec':UNKNOWN}`, skip: "not known yet"},
	{name: "a key that Karpenter refuses", typ: nodeClass, tags: `{'karpenter.sh/nodepool':'a'}`, opts: opts{autotag.NodeClasses()}, inputs: `{'spec':{}}`, err: "Karpenter keeps for itself"},
	{name: "Auto Mode is not the default", typ: autoMode, opts: opts{autotag.NodeClasses()}, inputs: `{'spec':{}}`, skip: "cluster's role"},
	{name: "Auto Mode by name", typ: autoMode, opts: opts{autotag.NodeClasses("auto-mode")}, inputs: `{'spec':{}}`, want: `{'spec':{'tags':{'Owner':'pay'}}}`},
}

func TestCleanupThatContradictsItselfIsRefused(t *testing.T) {
	for want, given := range map[string]opts{
		`"A" is both a right spelling and an old spelling of "A"`:       {autotag.Rename("A", "A")},
		`"B" is both an old spelling of "A" and a right spelling`:       {autotag.Rename("B", "c"), autotag.Rename("A", "B")},
		`"x" is both an old spelling of "A" and an old spelling of "B"`: {autotag.Rename("A", "x"), autotag.Rename("B", "x")},
		`"x" is both an old spelling of "A" and to be removed`:          {autotag.Rename("A", "x"), autotag.Remove("x")},
		"has no old spellings":      {autotag.Rename("A")},
		"belongs to Karpenter":      {autotag.Rename("Cluster", "karpenter.sh/discovery")},
		"remove: a key is empty":    {autotag.Remove("")},
		`did you mean "karpenter"?`: {autotag.NodeClasses("Karpenter")},
	} {
		if _, err := autotag.New(given...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestARenameLosesNoValueAndSettlesAtOnce(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		winner := rapid.SampledFrom([]autotag.Conflict{autotag.ResourceWins, autotag.AutoTagWins}).Draw(t, "winner")
		tagger, err := autotag.New(autotag.OnConflict(winner), autotag.Rename("Owner", "owner", "A", "B"), autotag.Rename("C", "D"), autotag.Remove("*"))
		if err != nil {
			t.Fatal(err)
		}
		typ := rapid.SampledFrom([]string{vpc, group, role, "aws-native:s3:Bucket"}).Draw(t, "type")
		own, defaults := drawTags(t, "own"), property.New(map[string]property.Value{"tags": property.New(drawTags(t, "defaults"))})
		provider := property.Map{}.Set("defaultTags", defaults).Set("version", property.New("7.30.0"))
		place, _ := tags.New(typ, property.Map{}, tags.Provider{}).Own()
		resource := autotag.Resource{Type: typ, Provider: provider, Inputs: property.Map{}.Set("tags", inForm(t, own, place.Form))}
		wanted := property.NewMap(drawTags(t, "auto"))
		result, _ := tagger.Merge(resource, wanted)
		now := tags.Read(prop.Root(result.Inputs).Get("tags"))
		for _, key := range slices.Sorted(maps.Keys(own)) {
			homes := map[string][]string{"owner": {"Owner"}, "A": {"Owner", "owner"}, "B": {"Owner", "owner"}, "D": {"C"}}[key]
			if winner == autotag.ResourceWins && key != "*" && !slices.ContainsFunc(append(homes, key), func(home string) bool {
				tag, found := now.Over(tags.ReadProvider(provider).Defaults).Find(home, false)
				return found && tag.Value.Value().WithSecret(false).Equals(own[key].WithSecret(false))
			}) {
				t.Fatalf("lost the value of %q: %s", key, show(result.Inputs))
			}
		}
		resource.Inputs = result.Inputs
		if again, _ := tagger.Merge(resource, wanted); len(again.Changes) > 0 {
			t.Fatalf("not idempotent: %+v after %s", again.Changes, show(result.Inputs))
		}
	})
}

// The time for each tag stays flat as the count grows.
func BenchmarkMerge(b *testing.B) {
	tagger, err := autotag.New(autotag.OnConflict(autotag.AutoTagWins))
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{10, 1000, 100000} {
		resource := autotag.Resource{Type: role, Inputs: props(b, `{'tags':{`+numbered(count)+`}}`)}
		wanted := props(b, `{`+strings.ReplaceAll(numbered(count), "'v'", "'w'")+`}`)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if result, err := tagger.Merge(resource, wanted); err != nil || len(result.Changes) != count {
					b.Fatal(len(result.Changes), err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/tag")
		})
	}
}

func ExampleRename() {
	tagger, err := autotag.New(autotag.Rename("Owner", "owner", "Team"), autotag.Remove("GitCommit"))
	if err != nil {
		panic(err)
	}
	own := property.Map{}.Set("owner", property.New("payments")).Set("GitCommit", property.New("1f3fe75"))
	result, err := tagger.Merge(autotag.Resource{Type: "aws:ec2/vpc:Vpc", Inputs: property.Map{}.Set("tags", property.New(own))}, property.Map{})
	if err != nil {
		panic(err)
	}
	merged := result.Inputs.Get("tags").AsMap()
	fmt.Println(merged.Len(), merged.Get("Owner").AsString())
	// Output: 1 payments
}
