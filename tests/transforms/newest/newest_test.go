//go:build newest

package newest_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestTheMainJobInANewModule(t *testing.T) {
	const plumbline, sdk = "github.com/plumbline-iac/plumbline", "github.com/pulumi/pulumi/sdk/v3"
	env, dir := rig.New(t), t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(rig.Path("tests/install/testdata/consumer"))); err != nil {
		t.Fatal(err)
	}
	env.MustRun(dir, "go", "mod", "init", "example.com/consumer")
	env.MustRun(dir, "go", "mod", "edit", "-require", plumbline+"@v0.0.0", "-replace", plumbline+"="+rig.Path())
	env.MustRun(dir, "go", "get", sdk+"@latest")
	env.MustRun(dir, "go", "mod", "tidy")
	version := strings.TrimSpace(env.MustRun(dir, "go", "list", "-m", "-f", "{{.Version}}", sdk))
	if got, err := semver.ParseTolerant(version); err != nil || got.LT(semver.Version{Major: 3, Minor: 281}) {
		t.Fatalf("the module has the SDK %s, not the newest", version)
	}

	stack, pack := env.Project(dir), rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)
	stack.Preview(pack).MustBeClean()
	stack.Up(pack).MustBeClean()
	state := stack.Export()
	want := []rig.GroupTag{{Key: "Owner", Value: "payments", PropagateAtLaunch: true}}
	if got := rig.Decode[[]rig.GroupTag](t, state.Resource("web").Inputs["tags"]); !slices.Equal(got, want) {
		t.Errorf("on %s, the Group has the tags %v, want %v", version, got, want)
	}
	if got := rig.Decode[[]byte](t, state.Resource("template").Inputs["userData"]); !strings.Contains(string(got), "kind: NodeConfig") {
		t.Errorf("on %s, the user data is %q, want a NodeConfig", version, got)
	}
	stack.Up(pack).MustChangeNothing()
}
