package random_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

var (
	seeds  = flag.Uint64("seeds", 4, "how many random programs to deploy")
	oldSDK = sdk.Version.LT(semver.Version{Major: 3, Minor: 280})
)

// stacks are the orders of the stack's own calls. Each seed takes the next.
var stacks = [][]hook{
	{{scoped, "Owner", "stack"}},
	{{kind: transformation}, {kind: transform}, {scoped, "Owner", "stack"}, {scoped, "Team", "stack"}},
	{{scoped, "Team", "stack"}, {kind: transformation}, {kind: transform}},
	{{kind: transformation}},
}

func has(hooks []hook, kind hookKind) bool {
	return slices.ContainsFunc(hooks, func(h hook) bool { return h.kind == kind })
}

// chain lists the hooks that a node meets, nearest first, with no key in the scopes that a WithoutAutoTags takes out.
func (s spec) chain(n *node) []hook {
	var chain []hook
	out := false
	add := func(hooks []hook) {
		out = out || has(hooks, without)
		for _, h := range hooks {
			if out {
				h.key = ""
			}
			chain = append(chain, h)
		}
	}
	for ; n != nil; n = n.parent {
		add(n.hooks)
	}
	add(s.stack)
	return chain
}

func splitAtLastScope(chain []hook) (before, after []hook) {
	last := len(chain)
	for last > 0 && chain[last-1].kind != scoped {
		last--
	}
	return chain[:last], chain[last:]
}

// wantedTags is the model: the nearest scope gives each key its value.
func (s spec) wantedTags(n *node, provider string) map[string]string {
	tags := map[string]string{}
	for _, h := range slices.Backward(s.chain(n)) {
		if h.kind <= plain && h.key != "" && (h.key != "Team" || !strings.Contains(provider, "::picky::")) {
			tags[h.key] = h.value
		}
	}
	return tags
}

// mayLose lists the fields that an old SDK may drop from a resource whatever we do, as docs/tagging.md says.
func (s spec) mayLose(n *node, r apitype.ResourceV3) (fields []string, warned bool) {
	chain := s.chain(n)
	before, _ := splitAtLastScope(chain)
	switch {
	case !oldSDK:
	case n.typ == remote || has(chain, plain) || has(before, transformation):
		return []string{"deletedWith", "replaceWith", "hideDiff", "replacementTrigger", "propertyDependencies"}, true
	case r.Type == group && has(chain, transform) && len(n.hooks) > 0:
		return []string{"propertyDependencies"}, false
	}
	return nil, false
}

// takeAutoTags removes the scopes' keys from a resource's tags, and returns them.
func takeAutoTags(properties map[string]any) map[string]string {
	taken := map[string]string{}
	take := func(key, value any) bool {
		if key == "Owner" || key == "Team" {
			taken[key.(string)] = fmt.Sprint(value)
		}
		return key == "Owner" || key == "Team"
	}
	for _, name := range []string{"tagsAll", "tags"} {
		switch tags := properties[name].(type) {
		case map[string]any:
			maps.DeleteFunc(tags, func(key string, value any) bool { return take(key, value) })
		case []any:
			properties[name] = slices.DeleteFunc(tags, func(tag any) bool { return take(tag.(map[string]any)["key"], tag.(map[string]any)["value"]) })
		}
	}
	return taken
}

// fields returns each field of a resource's state as text, less what differs between any two runs.
func fields(t *testing.T, r apitype.ResourceV3) map[string]string {
	r.Created, r.Modified, r.SourcePosition, r.StackTrace, r.Outputs = nil, nil, "", nil, nil
	r.Provider = r.Provider[:max(strings.LastIndex(r.Provider, "::"), 0)]
	if strings.HasPrefix(string(r.Type), "pulumi:providers:") {
		r.ID = ""
	}
	slices.Sort(r.Dependencies)
	texts := map[string]string{}
	for name, value := range rig.Decode[map[string]json.RawMessage](t, r) {
		texts[name] = string(value)
	}
	return texts
}

func TestStateDiffersInTagsAlone(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := generate(seed, stacks[seed%uint64(len(stacks))])
			untagged, tagged := rig.New(t).Inline("shop", s.program(false)), rig.New(t).Inline("shop", s.program(true))
			untagged.Up().MustSucceed()
			upgrade := slices.ContainsFunc(tagged.Up().MustSucceed().Messages("warning"), func(m string) bool { return strings.Contains(m, "v3.280.0") })
			if upgrade && !oldSDK {
				t.Error("a warning asks for an upgrade that has been made")
			}
			want, got := untagged.Export().Resources, tagged.Export().Resources
			// A plain transform has to ask the engine for a provider's settings, which adds the built-in provider.
			if !has(s.stack, scoped) {
				got = slices.DeleteFunc(got, func(r apitype.ResourceV3) bool { return r.Type == "pulumi:providers:pulumi" })
			}
			if len(got) != len(want) {
				t.Fatalf("got %d resources, want %d", len(got), len(want))
			}
			for _, r := range got {
				s.compare(t, r, want[slices.IndexFunc(want, func(w apitype.ResourceV3) bool { return w.URN == r.URN })], upgrade)
			}
		})
	}
}

func (s spec) compare(t *testing.T, got, want apitype.ResourceV3, upgrade bool) {
	var losable []string
	var needsWarning bool
	if got.Type == vpc || got.Type == group {
		owner := got.URN
		if got.Parent.Type() == remote {
			owner = got.Parent
		}
		n := s.nodes[slices.IndexFunc(s.nodes, func(n *node) bool { return "urn:pulumi:dev::shop::"+n.path == string(owner) })]
		if tags, wanted := takeAutoTags(got.Inputs), s.wantedTags(n, got.Provider); !maps.Equal(tags, wanted) {
			t.Errorf("%s: got the tags %v, want %v", got.URN, tags, wanted)
		}
		losable, needsWarning = s.mayLose(n, got)
	}
	gotFields, wantFields := fields(t, got), fields(t, want)
	all := maps.Clone(gotFields)
	maps.Copy(all, wantFields)
	for name := range all {
		if gotFields[name] != wantFields[name] && (!slices.Contains(losable, name) || needsWarning && !upgrade) {
			t.Errorf("%s: %s\n got %s\nwant %s", got.URN, name, gotFields[name], wantFields[name])
		}
	}
}
