package audit_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// sarifSchema returns the OASIS schema. go-sarif holds it in an unexported constant, and its Validate judges a log only
// after decoding has dropped and defaulted fields.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	folder, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif").Output()
	if err != nil {
		t.Fatal(err)
	}
	source := readFile(t, filepath.Join(strings.TrimSpace(string(folder)), "schema.go"))
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSARIFIsValid(t *testing.T) {
	t.Parallel()
	schema, env := sarifSchema(t), rig.New(t)
	if result, err := schema.Validate(gojsonschema.NewStringLoader(`{"version": "2.1.0", "runs": [{}]}`)); err != nil || result.Valid() {
		t.Fatalf("the schema let a run with no tool pass (%v)", err)
	}
	state := env.WriteFile("état 100%.json", `{"version": 3, "deployment": {"resources": [
		{"urn": "`+bareVPC+`", "type": "aws:ec2/vpc:Vpc"},
		{"urn": "`+bareVPC+`2", "type": "aws:ec2/vpc:Vpc", "sourcePosition": "project:///my%20dir/index.ts#3,9"},
		{"urn": "`+bareVPC+`3", "type": "aws:ec2/vpc:Vpc", "inputs": {"tags": "04da6b54-80e4-46f7-96ec-b56ff0331ba9"}}]}}`)
	base := env.WriteFile("base.json", `{"version": 3, "deployment": {"resources": [{"urn": "`+bareVPC+`2"}, {"urn": "`+bareVPC+`4"}]}}`)
	config := env.WriteFile("policy.json", `{"version": 2, "policies": `+requireOwner+`, "exceptions":
		{"a": {"reason": "r", "match": [{"policies": ["required-tags"], "targets": ["`+bareVPC+`", "`+follower+`"]}]}}}`)
	for name, test := range map[string]struct {
		args    []string
		results int
	}{
		"no findings": {[]string{"audit", filepath.Base(state)}, 0},
		"everything":  {[]string{"audit", "--config", config, state, "missing.json"}, 2},
		"base":        {[]string{"audit", "--config", config, "--base", base, state}, 2},
		"user data":   {[]string{"check", env.WriteFile("boot.sh", "#!/bin/bash\nif true; then\n")}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			out := env.Plumbline(filepath.Dir(state), append(test.args, "--format", "sarif")...)
			result, err := schema.Validate(gojsonschema.NewStringLoader(out.Stdout))
			if err != nil {
				t.Fatalf("%v in:\n%s", err, out)
			}
			for _, fault := range result.Errors() {
				t.Error(fault)
			}
			if log, err := sarif.FromString(out.Stdout); err != nil || len(log.Runs[0].Results) != test.results {
				t.Errorf("want %d results (%v) in:\n%s", test.results, err, out)
			}
		})
	}
}
