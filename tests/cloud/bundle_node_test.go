//go:build languages

package cloud_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func init() {
	runners["nodejs"] = func(env *rig.Env) {
		env.UseNode()
		env.LimitPath("node", "npm", "sh")
		env.Setenv("npm_config_prefer_offline", "true")
		env.Setenv("npm_config_audit", "false")
	}
}

func export(t *testing.T, env *rig.Env, resources ...apitype.ResourceV3) string {
	t.Helper()
	deployment, err := json.Marshal(apitype.DeploymentV3{Resources: resources})
	if err != nil {
		t.Fatal(err)
	}
	return env.WriteFile("state.json", fmt.Sprintf(`{"version": 3, "deployment": %s}`, deployment))
}

// group launches instances that lack the Owner tag, which only the check of the whole stack can tell.
func group(name string) apitype.ResourceV3 {
	const token = "aws:eks/nodeGroup:NodeGroup"
	inputs := map[string]any{"clusterName": "main", "tags": map[string]string{"Owner": "web"}}
	return apitype.ResourceV3{URN: resource.NewURN("dev", "shop", "", token, name), Type: token, Custom: true, ID: "id", Inputs: inputs, Outputs: inputs}
}

func TestTheNodeLauncherNamesThePlatformsThatItHas(t *testing.T) {
	env := rig.New(t)
	dir, platform := env.Bundle("nodejs"), runtime.GOOS+"-"+runtime.GOARCH
	if err := os.Rename(filepath.Join(dir, "bin", platform), filepath.Join(dir, "bin", "windows-arm64.exe")); err != nil {
		t.Fatal(err)
	}
	result := env.Analyze(export(t, env, group("web")), rig.PolicyPack{Path: dir})
	if want := "no binary for " + platform + ", only for windows-arm64;"; result.Err == nil || !strings.Contains(result.Text, want) {
		t.Errorf("want a failure with %q, got:\n%s", want, result.Text)
	}
}

func TestTheNodeLauncherRunsABinaryThatLostItsMode(t *testing.T) {
	env := rig.New(t)
	dir := env.Bundle("nodejs")
	if err := os.Chmod(filepath.Join(dir, "bin", runtime.GOOS+"-"+runtime.GOARCH), 0o600); err != nil {
		t.Fatal(err)
	}
	env.Analyze(export(t, env, group("web")), rig.PolicyPack{Path: dir}).MustSucceed()
}

func TestAHugeReplyGetsThroughTheNodeProxy(t *testing.T) {
	env := rig.New(t)
	var groups []apitype.ResourceV3
	for i := range 500 {
		groups = append(groups, group(fmt.Sprint(strings.Repeat("w", 10_000), i)))
	}
	const config = `{"required-tags": {"keys": ["Owner"]}, "tag-propagation": "mandatory"}`
	result := env.Analyze(export(t, env, groups...), rig.PolicyPack{Path: env.Bundle("nodejs"), Config: config})
	blocks := slices.ContainsFunc(result.Violations, func(v rig.Violation) bool { return v.Level == "mandatory" })
	saysSo := slices.ContainsFunc(result.Violations, func(v rig.Violation) bool { return strings.Contains(v.Message, "left out") })
	if !blocks || !saysSo {
		t.Errorf("got %d findings; one blocks: %t; one says what was left out: %t; the error: %.300v", len(result.Violations), blocks, saysSo, result.Err)
	}
}
