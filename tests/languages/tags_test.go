//go:build languages

package languages_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/userdata"
)

// programs maps the name of each program in testdata to its test, which gets a new stack.
var programs = map[string]func(*testing.T, *rig.Stack){
	"everyResourceOption": testNothingElseChanges,
	"values":              testValues,
	"options":             testOptions,
	"many":                testMoreResourcesThanThreads,
	"builder":             testBuilder,
}

func TestBothLanguages(t *testing.T) {
	t.Parallel()
	for language, install := range map[string]func(*testing.T, string) project{"nodejs": nodeProject, "python": pythonProject} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := install(t, "tests/languages/testdata/"+language)
			for name, test := range programs {
				t.Run(name, func(t *testing.T) {
					env := p.For(t)
					env.Setenv("PULUMI_BACKEND_URL", "file://"+t.TempDir())
					stack := env.Project(p.dir)
					stack.SetConfig("program", name)
					test(t, stack)
				})
			}
		})
	}
}

// text is a value of the state as JSON, with a secret's wrapper shortened.
func text(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	check(t, err)
	return strings.ReplaceAll(string(encoded), fmt.Sprintf(`%q:%q,"plaintext"`, sig.Key, sig.Secret), `"secret"`)
}

func withoutTags(r apitype.ResourceV3) apitype.ResourceV3 {
	for _, properties := range []map[string]any{r.Inputs, r.Outputs} {
		delete(properties, "tags")
		delete(properties, "tagsAll")
		if disk, isMap := properties["rootBlockDevice"].(map[string]any); isMap {
			delete(disk, "tags")
			delete(disk, "tagsAll")
		}
	}
	slices.Sort(r.Dependencies)
	for name, dependencies := range r.PropertyDependencies {
		if slices.Sort(dependencies); len(dependencies) == 0 {
			delete(r.PropertyDependencies, name)
		}
	}
	r.Modified, r.StackTrace = nil, nil
	return r
}

func testNothingElseChanges(t *testing.T, stack *rig.Stack) {
	stack.Up().MustSucceed()
	before := stack.Export()
	if subnet := before.Resource("subnet"); len(subnet.HideDiff) == 0 || len(subnet.ReplaceWith) == 0 || subnet.ReplacementTrigger == nil {
		t.Fatalf("the untagged run did not record the options: %+v", subnet)
	}
	stack.SetConfig("tagged", "true")
	contains(t, stack.Up().MustSucceed().Text, "the hook ran")
	after := stack.Export()

	contains(t, text(t, after.Resource("subnet").Inputs["tags"]), `"Token":{"secret":"\"hunter2\""}`)
	for _, old := range before.Resources {
		now := after.Resources[slices.IndexFunc(after.Resources, func(r apitype.ResourceV3) bool { return r.URN == old.URN })]
		if strings.HasPrefix(string(old.Type), "aws:") {
			contains(t, old.URN.Name()+text(t, now.Inputs["tags"]), `"Owner"`, `"pay"`)
		}
		equal(t, old.URN.Name(), text(t, withoutTags(now)), text(t, withoutTags(old)))
	}
	stack.Preview().MustSucceed().MustChangeNothing()
}

func testValues(t *testing.T, stack *rig.Stack) {
	stack.SetConfig("aws:ignoreTags", `{"keys": ["Token"]}`)
	preview := stack.Preview(rig.Pack(`{"required-tags": {"keys": ["Network"], "exclude": ["aws:ec2/*"]}, "tag-propagation": "disabled"}`))
	equal(t, "a Group with an unknown tag", preview.MustSucceed().Verdict("map", "required-tags"), rig.Passed)
	if result := stack.Up().MustSucceed(); strings.Contains(result.Text, "hunter2") {
		t.Errorf("the secret was printed:\n%s", result.Text)
	}

	state := stack.Export()
	network := string(state.Resource("early").ID)
	entry := func(key, value string, propagate bool) string {
		return fmt.Sprintf(`{"key":%q,"propagateAtLaunch":%t,"value":%q}`, key, propagate, value)
	}
	added := entry("Network", network, true) + "," + entry("Owner", "pay", true) + "]"
	for name, want := range map[string]string{
		"early":            `null`,
		"map":              "[" + entry("Name", "web", true) + "," + added,
		"list":             "[" + entry("Name", "web", false) + "," + entry("Zone", network, true) + "," + added,
		"output":           "[" + entry("Name", "web", true) + "," + added,
		"default-provider": `{"Network":"` + network + `","Owner":"pay"}`,
		"own-provider":     `{"Owner":"pay","Token":{"secret":"\"hunter2\""}}`,
		"ignored":          `{"Name":"mine"}`,
	} {
		equal(t, name, text(t, state.Resource(name).Inputs["tags"]), want)
	}
}

func testOptions(t *testing.T, stack *rig.Stack) {
	stack.SetConfig("tags", `{"Owner": "pay"}`)
	stack.SetConfig("options", `{
		"onConflict": "auto-tag", "include": ["aws:ec*", "aws:autoscaling/*", "aws:iam/*", "aws:ec3/*"], "exclude": ["aws:iam/*"],
		"propagateAtLaunch": {"Owner": false}, "tagSpecifications": ["instance"], "nodeClasses": true, "allowReplacement": true,
		"propagateToEcsTasks": true, "rename": {"Team": ["team"]}, "remove": ["Commit"]}`)
	contains(t, strings.Join(stack.Up().MustSucceed().Messages("warning"), "\n"), "aws:ec3/*")
	state := stack.Export()
	for _, want := range []struct{ resource, input, value string }{
		{"vpc", "tags", `{"Owner":"pay","Team":"blue"}`},
		{"group", "tags", `[{"key":"Owner","propagateAtLaunch":false,"value":"pay"}]`},
		{"template", "tagSpecifications", `[{"resourceType":"instance","tags":{"Owner":"pay"}}]`},
		{"service", "propagateTags", `"SERVICE"`},
		{"role", "tags", `null`},
		{"bucket", "tags", `null`},
	} {
		equal(t, want.resource, text(t, state.Resource(want.resource).Inputs[want.input]), want.value)
	}

	for _, bad := range []struct{ tags, options, want string }{
		{`{"Owner": "pay"}`, `{"onConflict": "autotag"}`, `did you mean "auto-tag"?`},
		{`{"aws:owner": "pay"}`, `{}`, "cannot tag aws:"},
	} {
		stack.SetConfig("tags", bad.tags)
		stack.SetConfig("options", bad.options)
		if result := stack.Preview(); result.Err == nil || !strings.Contains(result.Text, bad.want) {
			t.Errorf("want a failure with %q, got:\n%s", bad.want, result.Text)
		}
	}
}

// Python's SDK has four threads for each parallel operation, and a resource holds one while it is transformed.
func testMoreResourcesThanThreads(t *testing.T, stack *rig.Stack) {
	if out := stack.Pulumi("up", "--stack", rig.StackName, "--yes", "--skip-preview", "--parallel", "2"); out.Code != 0 {
		t.Fatal(out)
	}
	equal(t, "tagged resources", strings.Count(text(t, stack.Export().OfType("aws:ec2/vpc:Vpc")), `"tags":{"Owner":"pay"}`), 2*40)
}

func testBuilder(t *testing.T, stack *rig.Stack) {
	equal(t, "user data from an unknown", stack.Preview(rig.Pack("")).MustBeClean().Verdict("unknown", "user-data-syntax"), rig.NotApplicable)
	stack.Up().MustSucceed()
	state := stack.Export()
	inGo := rig.New(t).Inline("go", func(ctx *pulumi.Context) error {
		ctx.Export("userData", userdata.AL2023(userdata.AL2023Args{Labels: pulumi.StringMap{"pool": pulumi.String("web")}}))
		return nil
	}).Up().MustSucceed().Outputs["userData"].Value
	equal(t, "plain user data", state.Resource("plain").Inputs["userData"], inGo)
	equal(t, "secret user data", text(t, state.Resource("secret").Inputs["userData"]), fmt.Sprintf(`{"secret":"\"%s\""}`, inGo))
	contains(t, string(rig.Decode[[]byte](t, state.Resource("unknown").Inputs["userData"])), "pool="+string(state.Resource("vpc").ID))

	stack.SetConfig("pool", "not a label")
	if result := stack.Preview(); result.Err == nil || !strings.Contains(result.Text, "labels") {
		t.Errorf("want a failure that names the argument, got:\n%s", result.Text)
	}
}
