// Package install_test installs Plumbline in each documented way, outside the
// checkout. Those tests are slow, and need the build tag "install": run them
// with `make test-install`.
package install_test

import (
	"os"
	"regexp"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestRootModuleStaysLight(t *testing.T) {
	text, err := os.ReadFile(rig.Path("go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	module, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(module.Replace)+len(module.Exclude) > 0 {
		t.Error("go.mod has a replace or exclude directive, which `go install` refuses")
	}
	heavy := regexp.MustCompile(`^github\.com/(pulumi/pulumi-aws|pulumi/pulumi/pkg|aws/aws-sdk-go)`)
	for _, required := range module.Require {
		if heavy.MatchString(required.Mod.Path) {
			t.Errorf("go.mod requires %s, which every runner in an organisation would have to download", required.Mod.Path)
		}
	}
}
