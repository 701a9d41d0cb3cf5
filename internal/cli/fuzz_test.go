package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzAuditAndPlan gives the commands any inputs on the types that they treat specially, and any key to add.
func FuzzAuditAndPlan(f *testing.F) {
	for _, inputs := range []string{
		`{"tags": {"a": "b"}, "tagSpecifications": [{"resourceType": "instance", "tags": {"Owner": "x"}}], "rootBlockDevice": {}}`,
		`{"tags": [{"key": "a", "value": 1}], "launchTemplate": {"id": "lt-1", "version": "3"}, "instanceRefresh": {"triggers": ["tag"]}}`,
		`{"tags": ` + encrypted + `, "launchTemplate": ` + encrypted + `, "ebsBlockDevices": [null, [], {"tags": 1}]}`,
		`{"tagSpecifications": ` + secret(`[{"resourceType": "volume"}]`) + `, "launchTemplateData": "a", "mixedInstancesPolicy": [1]}`,
	} {
		f.Add(inputs, "Owner", "tags[\"a.b\"]")
		f.Add(inputs, "a\"]\\\x01.[*", "*")
	}
	config := filepath.Join(f.TempDir(), "policy.json")
	f.Fuzz(func(t *testing.T, inputs, key, path string) {
		if !json.Valid([]byte(inputs)) {
			return
		}
		settings := `{"required-tags": {"keys": ["Owner"]}, "auto-tag": {"tags": {` + quote(key) + `: "v"}, "tagSpecifications": true, "allowReplacement": true}}`
		if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
		options := `"ignoreChanges": [` + quote(path+"x") + `], "replaceOnChanges": [` + quote(path) + `], "outputs": {"id": "lt-1"}`
		var resources []string
		for _, typ := range []string{templateType, nodeGroupType, groupType, "aws:ec2/instance:Instance", "aws-native:ec2:LaunchTemplate"} {
			resources = append(resources, resource(typ, "r", inputs, options))
		}
		for _, command := range []string{"audit", "plan"} {
			got := run(plumbline(), export(resources...), command, "-c", config, "--format", "json", "-")
			if !json.Valid([]byte(got.stdout)) && got.status != 2 || strings.Contains(got.stdout, " panicked in ") {
				t.Errorf("%s gave:\n%s", command, got.stdout)
			}
		}
	})
}
