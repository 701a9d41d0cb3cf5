// Package audit_test holds the plumbline command to the real Pulumi CLI: its files, its verdicts and its updates.
package audit_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

const (
	requireOwner = `{"required-tags": {"keys": ["Owner"]}}`
	urnPrefix    = "urn:pulumi:dev::shop::"
	bareVPC      = urnPrefix + "aws:ec2/vpc:Vpc::without-defaults"
	follower     = urnPrefix + "aws:eks/nodeGroup:NodeGroup::follows"
)

func newStack(env *rig.Env) *rig.Stack {
	stack := env.Project("tests/audit/program")
	stack.SetConfig("aws:defaultTags", `{"tags": {"Owner": "payments"}}`)
	return stack
}

type verdicts struct {
	// findings has a line for each, sorted.
	findings []string
	blocks   bool
}

func (v verdicts) mustEqual(t *testing.T, want verdicts) {
	t.Helper()
	if !slices.Equal(v.findings, want.findings) || v.blocks != want.blocks {
		t.Errorf("got (blocks: %t)\n%s\nwant (blocks: %t)\n%s", v.blocks, strings.Join(v.findings, "\n"), want.blocks, strings.Join(want.findings, "\n"))
	}
}

func (v verdicts) has(name, policy string) bool {
	return slices.ContainsFunc(v.findings, func(line string) bool { return strings.HasPrefix(line, name+" "+policy+" ") })
}

func line(urn, policy, level string, exceptions int, message string) string {
	return fmt.Sprintf("%s %s %s %d %s", rig.Name(urn), policy, level, exceptions, message)
}

func audit(t *testing.T, env *rig.Env, config, input string) verdicts {
	t.Helper()
	out := env.Plumbline(env.Home, "audit", "--format", "json", "--config", env.WriteFile("policy.json", config), input)
	var report struct {
		Findings, Excepted []struct {
			URN, Policy, Level, Message string
			Exceptions                  []json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil || out.Code > 1 {
		t.Fatalf("audit ended with status %d (%v):\n%s", out.Code, err, out)
	}
	result := verdicts{blocks: out.Code == 1}
	for _, f := range slices.Concat(report.Findings, report.Excepted) {
		result.findings = append(result.findings, line(f.URN, f.Policy, f.Level, len(f.Exceptions), f.Message))
	}
	slices.Sort(result.findings)
	return result
}

func fromEngine(t *testing.T, run *rig.Result) verdicts {
	t.Helper()
	result := verdicts{blocks: run.Err != nil}
	for _, event := range run.Events {
		if e := event.PolicyEvent; e != nil {
			// The engine's message has the excerpt on a line of its own.
			message, _, _ := strings.Cut(strings.TrimSpace(e.Message), "\n")
			result.findings = append(result.findings, line(e.ResourceURN, e.PolicyName, e.EnforcementLevel, len(e.Exceptions), message))
		}
	}
	if result.blocks && len(result.findings) == 0 {
		t.Fatalf("the engine failed: %v", run.Err)
	}
	slices.Sort(result.findings)
	return result
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAuditGivesTheEnginesVerdicts(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := newStack(env)
	stack.Up().MustSucceed()
	export := stack.ExportFile("--show-secrets")
	all := audit(t, env, requireOwner, export)
	if !all.has("without-defaults", "required-tags") || all.has("with-defaults", "required-tags") ||
		!all.has("stringified", "unresolved-output") || !all.has("secret", "user-data-syntax") || !all.has("follows", "tag-propagation") {
		t.Fatalf("the program's faults are not the findings:\n%s", strings.Join(all.findings, "\n"))
	}
	for name, config := range map[string]string{
		"empty":      " ",
		"settings":   requireOwner,
		"all":        `{"all": "advisory", "required-tags": {"keys": ["Owner"]}}`,
		"all but":    `{"all": "disabled", "required-tags": {"enforcementLevel": "remediate", "keys": ["Owner"]}, "tag-propagation": "advisory"}`,
		"exclude":    `{"required-tags": {"keys": ["Owner"], "exclude": ["aws:ec2/*"]}, "unresolved-output": {"exclude": ["*::stringified"]}}`,
		"remediates": `{"auto-tag": {"tags": {"Team": "${project}"}}, "required-tags": {"keys": ["Team"]}}`,
		"would add":  `{"auto-tag": {"enforcementLevel": "advisory", "tags": {"Stack": "${stack}", "Org": "${organization}"}}}`,
		"exceptions": `{"version": 2, "policies": ` + requireOwner + `, "exceptions": {
			"a": {"reason": "r", "match": [{"policies": ["required-tags", "tag-propagation"], "targets": ["` + bareVPC + `", "` + follower + `"]}]},
			"b": {"reason": "r", "match": [{"policies": ["required-tags", "no-such-policy"], "targets": ["` + bareVPC + `"]}]}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			audit(t, env, config, export).mustEqual(t, fromEngine(t, env.Analyze(export, rig.Pack(config))))
		})
	}
	t.Run("encrypted", func(t *testing.T) {
		encrypted := stack.ExportFile()
		env.Setenv("PULUMI_CONFIG_PASSPHRASE", "another")
		got := audit(t, env, requireOwner, encrypted)
		got.mustEqual(t, fromEngine(t, env.Analyze(encrypted, rig.Pack(requireOwner))))
		if got.has("secret", "user-data-syntax") || got.has("secret", "user-data-encoding") {
			t.Error("an encrypted secret drew a finding")
		}
	})
}

func TestAuditReadsWhatTheCLIWrites(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := newStack(env)
	preview := func(flags ...string) string {
		out := stack.Pulumi(append([]string{"preview", "--json"}, flags...)...)
		if out.Code != 0 {
			t.Fatalf("the preview failed:\n%s", out)
		}
		return env.WriteFile("preview.json", out.Stdout)
	}
	first := preview()
	stack.Up().MustSucceed()
	want := audit(t, env, requireOwner, stack.ExportFile())
	for name, input := range map[string]string{
		"first preview": first,
		"later preview": preview("--show-sames"),
		"refresh":       preview("--show-sames", "--refresh"),
		"backend":       env.Backend,
	} {
		t.Run(name, func(t *testing.T) { audit(t, env, requireOwner, input).mustEqual(t, want) })
	}
	t.Run("preview without sames", func(t *testing.T) {
		if out := env.Plumbline(env.Home, "audit", preview()); !strings.Contains(out.Stdout, "--show-sames") {
			t.Errorf("nothing says that resources are left out:\n%s", out)
		}
	})
	for _, compression := range [][2]string{{"GZIP", "gz"}, {"ZSTD", "zst"}} {
		t.Run(compression[0]+" backend", func(t *testing.T) {
			env.Setenv("PULUMI_DIY_BACKEND_"+compression[0], "true")
			defer env.Setenv("PULUMI_DIY_BACKEND_"+compression[0], "false")
			stack.Up().MustSucceed()
			if _, err := os.Stat(filepath.Join(env.Backend, ".pulumi", "stacks", "shop", "dev.json."+compression[1])); err != nil {
				t.Fatal(err)
			}
			audit(t, env, requireOwner, env.Backend).mustEqual(t, want)
		})
	}
	t.Run("backend's stack tags", func(t *testing.T) {
		const scoped = `{"required-tags": {"scopes": [{"stackTags": {"team": "web"}, "keys": ["Owner"]}]}}`
		if audit(t, env, scoped, env.Backend).has("without-defaults", "required-tags") {
			t.Error("the scope applies to a stack without the tag")
		}
		env.MustRun(stack.Dir, rig.Pulumi(t), "stack", "tag", "set", "team", "web")
		audit(t, env, scoped, env.Backend).mustEqual(t, want)
	})
}

func TestWrittenExceptionsLetOnlyOldFaultsThrough(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	stack := newStack(env)
	stack.Up().MustSucceed()
	stack.Preview(rig.Pack(requireOwner)).MustBeBlockedBy("required-tags")

	// The exceptions are written while the pack is advisory, and must hold once it is not.
	config := env.WriteFile("policy.json", `{"all": "advisory", `+requireOwner[1:])
	if out := env.Plumbline(env.Home, "audit", "--config", config, "--write-exceptions", stack.ExportFile("--show-secrets")); out.Code != 0 {
		t.Fatalf("audit failed:\n%s", out)
	}
	mandatory := rig.Pack(strings.Replace(readFile(t, config), `"advisory"`, `"mandatory"`, 1))
	stack.Preview(mandatory).MustSucceed()
	stack.Up(mandatory).MustSucceed()

	stack.SetConfig("newFault", "true")
	got := fromEngine(t, stack.Preview(mandatory))
	blocking := slices.DeleteFunc(got.findings, func(line string) bool { return !strings.Contains(line, " mandatory 0 ") })
	if !got.blocks || len(blocking) != 1 || !strings.HasPrefix(blocking[0], "newcomer required-tags") {
		t.Errorf("the new fault alone should block, and these do: %q", blocking)
	}
}
