package docs_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// fakeGH stands in for `gh release download`: it copies the folder $RELEASE to its last argument, and notes the call.
const fakeGH = `#!/bin/bash
echo "$*" >> "$RUNNER_TEMP/downloads"
cp "$RELEASE"/* "${@: -1}"
`

// runner runs action.yml's steps as GitHub does, as far as they use it.
type runner struct {
	*testing.T
	env             *rig.Env
	workspace, temp string
}

func newRunner(t *testing.T, env *rig.Env, workspace string) runner {
	t.Helper()
	r := runner{t, env, workspace, t.TempDir()}
	gh := env.WriteFile("gh", fakeGH)
	env.MustRun(r.temp, "chmod", "+x", gh)
	env.UsePlugin(gh)
	for name, value := range map[string]string{
		"RUNNER_OS": "Linux", "RUNNER_ARCH": "X64", "RUNNER_TEMP": r.temp, "RUNNER_TOOL_CACHE": t.TempDir(), "GITHUB_ACTION_PATH": rig.Path(),
	} {
		env.Setenv(name, value)
	}
	for _, name := range []string{"GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} {
		env.Setenv(name, filepath.Join(r.temp, name))
	}
	return r
}

// release lays out the work tree's binary as the release of its version, and returns the path of the checksums.
func (r runner) release() string {
	version := regexp.MustCompile(`(?m)^version: (\S+)`).FindStringSubmatch(read(r.T, rig.Path("PulumiPolicy.yaml")))[1]
	name, folder := "plumbline-"+version+"-linux-amd64", r.TempDir()
	r.env.MustRun(folder, "bash", "-ec", `mkdir "$1"; ln -s "$2" "$1/"; tar -czf "$1.tar.gz" "$1"; rm -r "$1"`, "-", name, rig.Plumbline(r))
	sum := sha256.Sum256([]byte(read(r.T, filepath.Join(folder, name+".tar.gz"))))
	write(r.T, filepath.Join(folder, "checksums.txt"), fmt.Sprintf("%x  %s.tar.gz\n", sum, name))
	r.env.Setenv("RELEASE", folder)
	return filepath.Join(folder, "checksums.txt")
}

func (r runner) use(with map[string]string, status int, want string) {
	r.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(r.T, rig.Path("action.yml"))), &action); err != nil {
		r.Fatal(err)
	}
	context := map[string]string{"github.action_repository": "acme/plumbline"}
	for name, input := range action.Inputs {
		context["inputs."+name] = input.Default
	}
	for name, value := range with {
		context["inputs."+name] = value
	}
	var out rig.Output
	for _, step := range action.Runs.Steps {
		for name, expression := range step.Env {
			r.env.Setenv(name, r.evaluate(expression, context))
		}
		if out = r.env.Run(r.workspace, "bash", "-eo", "pipefail", "-c", step.Run); out.Code != 0 {
			break
		}
		r.env.UsePlugin(filepath.Join(strings.Fields(r.file("GITHUB_PATH"))[0], "plumbline"))
	}
	if out.Code != status || !regexp.MustCompile(want).MatchString(out.String()) {
		r.Fatalf("got status %d, want %d and a match for %q:\n%s", out.Code, status, want, out)
	}
}

// evaluate reads `${{ a || b }}`.
func (r runner) evaluate(expression string, context map[string]string) string {
	for name := range strings.SplitSeq(strings.Trim(expression, "${} "), " || ") {
		if value, known := context[name]; !known {
			r.Fatalf("the action has no %s", name)
		} else if value != "" {
			return value
		}
	}
	return ""
}

func (r runner) file(name string) string { return read(r.T, filepath.Join(r.temp, name)) }

func TestTheAction(t *testing.T) {
	t.Parallel()
	env, stack := deployedShop(t)
	r := newRunner(t, env, filepath.Dir(stack.Dir))
	with := map[string]string{
		"stack": "organization/shop/dev", "work-dir": filepath.Base(stack.Dir),
		"config": env.WriteFile("policy.json", `{"required-tags": {"scopes": [{"stackTags": {"tier": "gold"}, "keys": ["Owner"]}]}}`),
	}
	checksums := r.release()
	right := read(t, checksums)
	write(t, checksums, "0"+right)
	r.use(with, 2, "does not match")
	write(t, checksums, right)

	stack.SetConfig("newFault", "true")
	r.use(with, 0, "No new findings")
	env.MustRun(stack.Dir, rig.Pulumi(t), "stack", "tag", "set", "tier", "gold")
	r.use(with, 1, "1 new mandatory")
	if got := strings.Count(r.file("downloads"), "--repo acme/plumbline "); got != 2 {
		t.Errorf("got %d downloads, want the damaged one and one more", got)
	}
	outputs := strings.Fields(r.file("GITHUB_OUTPUT"))
	if sarif := read(t, strings.TrimPrefix(outputs[len(outputs)-1], "sarif=")); !strings.Contains(sarif, `main.go"`) ||
		!strings.Contains(r.file("GITHUB_STEP_SUMMARY"), "::newcomer` at `") {
		t.Errorf("the reports do not point at the program:\n%s\n%s", sarif, r.file("GITHUB_STEP_SUMMARY"))
	}

	with["previous-config"] = with["config"]
	with["config"] = env.WriteFile("policy.json", `{"auto-tag": {"tags": {"Team": "a"}, "tagSpecifications": ["instance"]}}`)
	r.use(with, 1, "(?s)No new findings.*roll")
	with["config"] = ""
	r.use(with, 2, "'config' is empty")
	if left, _ := filepath.Glob(filepath.Join(r.temp, "plumbline-state.*")); len(left) > 0 {
		t.Errorf("state was left on the runner: %q", left)
	}
}
