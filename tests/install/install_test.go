//go:build install

package install_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

const modulePath = "github.com/plumbline-iac/plumbline"

func packVersion(t *testing.T) string {
	t.Helper()
	pack, err := workspace.LoadPolicyPack(rig.Path("PulumiPolicy.yaml"))
	check(t, err)
	return pack.Version
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// repository commits the work tree to a new git repository, and tags it.
func repository(t *testing.T, env *rig.Env) string {
	t.Helper()
	dir := t.TempDir()
	env.Setenv("GIT_CONFIG_GLOBAL", env.WriteFile("gitconfig", "[user]\nname = test\nemail = test@example.com\n"))
	env.Setenv("GIT_ALLOW_PROTOCOL", "file")
	env.MustRun(dir, "git", "init", "--quiet", "--initial-branch=main")
	env.MustRun(dir, "git", "--work-tree", rig.Path(), "add", "--all")
	env.MustRun(dir, "git", "commit", "--quiet", "--message", "Release")
	env.MustRun(dir, "git", "tag", "v"+packVersion(t))
	env.MustRun(dir, "git", "checkout", "--quiet", "--", ".")
	return dir
}

// outsider is a machine that is set up as docs/install.md says, to fetch the module from a git URL.
func outsider(t *testing.T) *rig.Env {
	t.Helper()
	env := rig.New(t)
	url := "file://" + repository(t, env)
	env.MustRun(env.Home, "git", "config", "--global", "url."+url+".insteadOf", "https://"+modulePath)
	env.Setenv("GOPRIVATE", modulePath)

	// This copy of the module must stay out of the user's module cache, which serves as the first proxy instead.
	goEnv := func(name string) string { return strings.TrimSpace(env.MustRun(env.Home, "go", "env", name)) }
	env.Setenv("GOPROXY", "file://"+filepath.Join(goEnv("GOMODCACHE"), "cache", "download")+","+goEnv("GOPROXY"))
	env.Setenv("GOSUMDB", "off")
	env.Setenv("GOMODCACHE", t.TempDir())
	// With the release's flags, these builds share its compiled packages.
	env.Setenv("GOFLAGS", goEnv("GOFLAGS")+" -modcacherw -trimpath")
	env.Setenv("CGO_ENABLED", "0")
	return env
}

func checkBinary(t *testing.T, env *rig.Env, binary, version string) {
	t.Helper()
	if got := env.MustRun(env.Home, binary, "--version"); !strings.Contains(got, version) {
		t.Errorf("--version printed %q, want %s", got, version)
	}
	state := rig.CheckMainJob(t, rig.PolicyPack{Path: binary}).ExportFile()
	env.MustRun(env.Home, binary, "audit", state)
}

func TestFromGitURL(t *testing.T) {
	env := outsider(t)

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		env.Setenv("GOBIN", bin)
		env.MustRun(env.Home, "go", "install", modulePath+"@v"+packVersion(t))
		checkBinary(t, rig.New(t), filepath.Join(bin, "plumbline"), packVersion(t))
	})

	program := t.TempDir()
	check(t, os.CopyFS(program, os.DirFS("testdata/consumer")))
	env.MustRun(program, "go", "mod", "init", "example.com/consumer")
	env.MustRun(program, "go", "get", modulePath+"@main")
	env.MustRun(program, "go", "mod", "tidy")

	stack := env.Project(program)
	stack.Up(rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)).MustBeClean()
	state := stack.Export()
	want := []rig.GroupTag{{Key: "Owner", Value: "payments", PropagateAtLaunch: true}}
	if got := rig.Decode[[]rig.GroupTag](t, state.Resource("web").Inputs["tags"]); !slices.Equal(got, want) {
		t.Errorf("got the Group's tags %v, want %v", got, want)
	}
	if got := rig.Decode[[]byte](t, state.Resource("template").Inputs["userData"]); !strings.Contains(string(got), "kind: NodeConfig") {
		t.Errorf("got the user data %q, want a NodeConfig", got)
	}
}
