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
)

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func blocks(t *testing.T, page, language string) []string {
	t.Helper()
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, rig.Path(page)), -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return found
}

const preamble = `package snippets

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)
`

func TestTheCodeCompiles(t *testing.T) {
	t.Parallel()
	source := []string{preamble}
	for _, snippet := range append(blocks(t, "README.md", "go"), blocks(t, "docs/tagging.md", "go")...) {
		declared, _, _ := strings.Cut(snippet, " := ")
		source = append(source, "func _(ctx *pulumi.Context, cluster *eks.Cluster) {", snippet, "_ = "+declared, "}")
	}
	env := rig.New(t)
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		rig.Path("tests/docs/snippets/snippets.go"): env.WriteFile("snippets.go", strings.Join(source, "\n")),
		rig.Path("tests/docs/pack/main.go"):         env.WriteFile("main.go", blocks(t, "docs/custom-policies.md", "go")[0]),
	}})
	if err != nil {
		t.Fatal(err)
	}
	env.MustRun(rig.Path("tests"), "go", "build", "-overlay", env.WriteFile("overlay.json", string(overlay)), "./docs/snippets", "./docs/pack")
}

func TestTheReadmesFindingIsReal(t *testing.T) {
	t.Parallel()
	address := regexp.MustCompile(`0x[0-9a-f]+`)
	got := rig.New(t).Project("examples/stringified-output").Preview(rig.Pack("")).MustBeBlockedBy("unresolved-output").Message
	if want := blocks(t, "README.md", "text")[0]; !strings.Contains(address.ReplaceAllString(got, ""), strings.TrimSpace(address.ReplaceAllString(want, ""))) {
		t.Errorf("the engine prints\n%s", got)
	}
}

func TestTheConfigsAreValid(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	state := env.WriteFile("state.json", `{"version": 3, "deployment": {"resources": []}}`)
	for _, page := range []string{"docs/tagging.md", "docs/policy-pack.md", "docs/rollout.md"} {
		for _, config := range blocks(t, page, "json") {
			if out := env.Plumbline(rig.Path(), "audit", "--config", env.WriteFile("policy.json", config), state); out.Code != 0 {
				t.Errorf("%s: %s", page, out)
			}
		}
	}
}

func TestTheLinksLeadSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^a-z0-9# \n-]`)
	err := filepath.WalkDir(rig.Path(), func(page string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(page) != ".md" {
			return err
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !strings.Contains(strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(read(t, target)), ""), " ", "-"), "#-"+match[2]+"\n") {
				t.Errorf("%s: %s has no heading %s", page, target, match[2])
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
