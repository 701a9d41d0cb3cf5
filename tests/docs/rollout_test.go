package docs_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/tests/standin/cloud"
)

// guide runs the commands of docs/rollout.md in a stack's folder.
type guide struct {
	*testing.T
	env   *rig.Env
	stack *rig.Stack
	// blocks holds, by heading, the commands that have not run yet.
	blocks map[string][]string
}

// deployedShop deploys a stack with old faults, one of them in a secret, with plumbline and pulumi on PATH.
func deployedShop(t *testing.T) (*rig.Env, *rig.Stack) {
	t.Helper()
	env := rig.New(t)
	env.UsePlugin(rig.Pulumi(t))
	stack := env.Project("tests/audit/program")
	stack.SetConfig("aws:defaultTags", `{"tags": {"Owner": "payments"}}`)
	stack.Up().MustSucceed()
	return env, stack
}

func newGuide(t *testing.T) *guide {
	t.Helper()
	g := &guide{T: t, blocks: map[string][]string{}}
	g.env, g.stack = deployedShop(t)
	g.env.UsePlugin(rig.Plumbline(t))
	g.env.UsePlugin(rig.Build(t, "tests/docs/jq"))
	for section := range strings.SplitSeq(read(t, rig.Path("docs/rollout.md")), "\n## ") {
		heading, _, _ := strings.Cut(section, "\n")
		for _, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
			g.blocks[heading] = append(g.blocks[heading], match[1])
		}
	}
	write(t, g.path("policy.json"), blocks(t, "docs/rollout.md", "json")[0])
	return g
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (g *guide) path(name string) string { return filepath.Join(g.stack.Dir, name) }

func (g *guide) config() string { return read(g.T, g.path("policy.json")) }

// next takes the next block of a section.
func (g *guide) next(heading string) string {
	g.Helper()
	if len(g.blocks[heading]) == 0 {
		g.Fatalf("%q has no more commands", heading)
	}
	block := g.blocks[heading][0]
	g.blocks[heading] = g.blocks[heading][1:]
	return block
}

func (g *guide) run(env *rig.Env, script string, status int, want string) {
	g.Helper()
	out := env.Run(g.stack.Dir, "bash", "-eo", "pipefail", "-c", script)
	if out.Code != status || !regexp.MustCompile(want).MatchString(out.String()) {
		g.Fatalf("%s\nended with status %d, want %d and a match for %q:\n%s", script, out.Code, status, want, out)
	}
}

func (g *guide) step(heading, want string) {
	g.Helper()
	g.run(g.env, g.next(heading), 0, want)
}

// edited returns a config in which a policy's key, or with no key the whole entry, is set to a JSON value or removed.
func (g *guide) edited(config, policy, key, value string) string {
	g.Helper()
	set := func(object, key, value string) string {
		members := map[string]json.RawMessage{}
		if err := json.Unmarshal([]byte(object), &members); err != nil && object != "" {
			g.Fatal(err)
		}
		if members[key] = json.RawMessage(value); value == "" {
			delete(members, key)
		}
		return string(rig.Decode[json.RawMessage](g, members))
	}
	if key != "" {
		value = set(string(rig.Decode[map[string]json.RawMessage](g, json.RawMessage(config))[policy]), key, value)
	}
	return set(config, policy, value)
}

func (g *guide) edit(policy, key, value string) {
	g.Helper()
	write(g.T, g.path("policy.json"), g.edited(g.config(), policy, key, value))
}

// inCloud publishes the pack to the stand-in, and runs a script there. It returns the environment of a runner.
func (g *guide) inCloud(script string) *rig.Env {
	g.Helper()
	service := cloud.Start()
	g.Cleanup(service.Close)
	env := rig.New(g)
	env.UsePlugin(rig.Pulumi(g))
	env.UsePlugin(rig.Plumbline(g))
	env.Setenv("PULUMI_BACKEND_URL", service.URL)
	env.Setenv("PULUMI_ACCESS_TOKEN", cloud.Token)
	bundle := filepath.Join(g.TempDir(), "bundle")
	env.MustRun(env.Home, rig.Plumbline(g), "bundle", "--runtime", "go", bundle)
	env.MustRun(bundle, rig.Pulumi(g), "policy", "publish", cloud.Organization)
	env.Setenv("version", service.Pack().VersionTag)
	g.run(env, script, 0, "is valid")
	return env
}

func TestTheRolloutGuide(t *testing.T) {
	t.Parallel()
	g := newGuide(t)
	g.step("1. Export", "")
	g.step("2. Audit", `(?s)is valid.*0 mandatory and \d+ advisory.*encrypted secret.*Owner`)
	g.step("2. Audit", "user-data-syntax")
	g.step("3. Plan", "shop/dev")
	g.step("4. Advisory", `(?s)advisory.*required-tags`)
	enable := g.next("4. Advisory")

	g.edit("auto-tag", "enforcementLevel", `"remediate"`)
	g.stack.Up(rig.Pack(g.config())).MustSucceed()
	g.step("6. Baseline", `added \d+ faults to the baseline`)
	if strings.Contains(g.config(), "missing-key Stack") || !strings.Contains(g.config(), "missing-key Owner") {
		t.Errorf("the baseline should have Owner, and not the key that was added:\n%s", g.config())
	}
	g.edit("all", "", "")
	g.step("7. Mandatory", `0 mandatory and \d+ advisory findings \(\d+ in the baseline\)`)
	g.stack.Preview(rig.Pack(g.config())).MustSucceed()
	g.mustHoldNoSecret()

	// The baseline reaches Cloud: a first preview of the same program has the old faults, and only a new one blocks.
	fresh := g.inCloud(enable).Project("tests/audit/program")
	fresh.SetConfig("aws:defaultTags", `{"tags": {"Owner": "payments"}}`)
	// The stand-in cannot encrypt.
	fresh.SetConfig("noSecret", "true")
	fresh.Preview().MustSucceed()
	fresh.SetConfig("newFault", "true")
	fresh.Preview().MustBeBlockedBy("required-tags")

	g.run(g.env, "pulumi stack export --file exports/organization_shop_dev.json", 0, "")
	write(t, g.path("deployed.json"), g.config())
	change := g.next("Changing the tags later")
	g.run(g.env, change, 0, "")
	g.edit("auto-tag", "tagSpecifications", `["instance"]`)
	g.run(g.env, change, 1, "roll")
	g.edit("auto-tag", "tagSpecifications", "")

	gate := g.next("A pull-request gate")
	g.run(g.env, gate, 0, "No new findings, 0 fixed")
	g.stack.SetConfig("newFault", "true")
	g.run(g.env, gate, 1, `(?s)1 new mandatory and 0 new advisory.*newcomer  \S*main\.go:\d+`)
	g.mustHoldNoSecret()
	g.backOut()

	for heading, left := range g.blocks {
		if len(left) > 0 {
			t.Errorf("%q has commands that did not run: %q", heading, left)
		}
	}
}

func (g *guide) mustHoldNoSecret() {
	g.Helper()
	// The program's secret script, as text and in base64.
	secret := regexp.MustCompile("planted-marker|IyEvYmluL2Jhc2gKaWYgbG9naW4g")
	err := filepath.WalkDir(g.stack.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && secret.MatchString(read(g.T, path)) {
			g.Errorf("%s holds the secret", path)
		}
		return err
	})
	if err != nil {
		g.Fatal(err)
	}
}

// backOut tries the rows of the table on a stack whose program has a new fault.
func (g *guide) backOut() {
	g.Helper()
	blocked := g.config()
	g.stack.Preview(rig.Pack(blocked)).MustBeBlockedBy("required-tags")
	g.run(g.env, "plumbline audit --config policy.json --write-baseline preview.json", 0, "added 1 fault ")
	g.stack.Preview(rig.Pack(g.config())).MustSucceed()

	// The groups lack the key too, so tag-propagation has findings of its own.
	stricter := g.edited(blocked, "required-tags", "keys", `["Owner", "Stack", "CostCenter"]`)
	g.stack.Preview(rig.Pack(g.edited(stricter, "required-tags", "enforcementLevel", `"advisory"`))).MustSucceed()

	refused := g.edited(g.edited(stricter, "auto-tag", "onConflict", `"error"`), "auto-tag", "tags", `{"Stack": "shop/dev", "Tier": "auto"}`)
	g.stack.SetConfig("ownTier", "true")
	g.stack.Preview(rig.Pack(g.edited(refused, "required-tags", "enforcementLevel", `"advisory"`))).MustBeBlockedBy("auto-tag")
	g.stack.Up(rig.Pack(g.edited(refused, "all", "", `"advisory"`))).MustSucceed()
	tagged := func() bool {
		return rig.Decode[map[string]json.RawMessage](g, g.stack.Export().Resource("without-defaults").Inputs["tags"])["Stack"] != nil
	}
	if !tagged() {
		g.Error("stopping all blocking removed the tags")
	}
	g.stack.Up(rig.Pack(g.edited(g.edited(blocked, "all", "", `"advisory"`), "auto-tag", "enforcementLevel", `"disabled"`))).MustSucceed()
	if tagged() {
		g.Error("the table warns that switching auto-tag off removes the tags, and they are still there")
	}
}
