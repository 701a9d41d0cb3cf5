package cli_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestBundle(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pack")
	run(plumbline(), "", "bundle", dir).expect(t, 0, "runs only on "+runtime.GOOS+"-"+runtime.GOARCH, "npm install && pulumi policy publish")
	if manifest := readFile(t, filepath.Join(dir, "PulumiPolicy.yaml")); !strings.Contains(manifest, "name: nodejs") {
		t.Errorf("the default runtime is not Node:\n%s", manifest)
	}
	run(plumbline(), "", "bundle", dir, "--runtime", "go").expect(t, 2, "is not a bundle for go")
	run(plumbline(), "", "bundle", t.TempDir(), "--runtime", "go").expect(t, 0).lacks(t, "npm")
	run(plumbline(), "", "bundle", dir, "--runtime", "node").expect(t, 2, "nodejs")
	run(plumbline(), "", "bundle").expect(t, 2, "name the folder")
}
