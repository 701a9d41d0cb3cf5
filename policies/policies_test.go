package policies_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/dev/fixture"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/policies"
)

// These names are in users' configuration and exceptions.
func TestNamesAndSettingsArePermanent(t *testing.T) {
	released := map[string]string{
		"auto-tag":      "tags onConflict include propagateAtLaunch tagSpecifications allowReplacement propagateToEcsTasks",
		"required-tags": "keys allowedValues patterns",
		"tag-shape":     "", "tag-limits": "", "tag-propagation": "", "unresolved-output": "", "user-data-encoding": "", "user-data-size": "",
		"user-data-placeholder": "", "user-data-syntax": "", "user-data-secrets": "", "nodeadm-config": "", "eks-bootstrap": "", "eks-launch-template": "",
	}
	for name, keys := range released {
		at := slices.Index(harness.Names(policies.All()), name)
		if at < 0 {
			t.Fatalf("policy %s is gone", name)
		}
		policy := policies.All()[at]
		if policy.Description == "" || policy.Details == "" || policy.RemediationSteps == "" || policy.Severity == "" {
			t.Errorf("%s lacks metadata", name)
		}
		for key := range strings.FieldsSeq("exclude " + keys) {
			if !slices.ContainsFunc(harness.SettingsOf(policy), func(s policies.Setting) bool { return s.Name == key }) {
				t.Errorf("%s has lost setting %s", name, key)
			}
		}
	}
}

func TestBadConfigurationNamesItsKey(t *testing.T) {
	for config, want := range map[string]string{
		`{"tag-shap": {}}`:                                     `unknown policy "tag-shap"; did you mean "tag-shape"?`,
		`{"required-tags": {"key": ["a"]}}`:                    `required-tags: unknown key "key"; did you mean "keys"?`,
		`{"required-tags": {"Keys": ["a"]}}`:                   `unknown key "Keys"`,
		`{"required-tags": {"keys": "Owner"}}`:                 `required-tags: keys: got a JSON string where a list belongs`,
		`{"required-tags": {"patterns": {"Cost": "[0-9"}}}`:    `required-tags: patterns: key "Cost": error parsing regexp`,
		`{"required-tags": {"allowedValues": {"Env": []}}}`:    `allowedValues: key "Env" has an empty list`,
		`{"tag-limits": {"exclude": ["aws:s3/["]}}`:            `tag-limits: exclude: bad pattern "aws:s3/["`,
		`{"tag-limits": {"exclude": ["aws:s3/.*"]}}`:           `* is the only wildcard`,
		`{"tag-limits": {"exclude": ["my-bucket"]}}`:           `not a whole type token`,
		`{"tag-limits": {"exclude": [""]}}`:                    `it is empty`,
		`{"auto-tag": {"include": ["urn:pulumi:*"]}}`:          `auto-tag: include: bad pattern`,
		`{"auto-tag": {"tags": {"Cost": 1234}}}`:               `auto-tag: tags.Cost: got a JSON number where a string belongs`,
		`{"auto-tag": {"onConflict": "autotag"}}`:              `did you mean "auto-tag"?`,
		`{"auto-tag": {"tagSpecifications": ["elastic-gpu"]}}`: `tagSpecifications[0]: "elastic-gpu" is not allowed`,
	} {
		var raw map[string]map[string]json.RawMessage
		if err := json.Unmarshal([]byte(config), &raw); err != nil {
			t.Fatal(err)
		}
		parsed := map[string]harness.PolicyConfig{}
		for name, settings := range raw {
			parsed[name] = harness.PolicyConfig{Settings: settings}
		}
		if _, err := harness.NewRunner(policies.All(), parsed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", config, err, want)
		}
	}
}

func TestOutputsInAssets(t *testing.T) {
	text := &asset.Asset{Text: "url={0xc000137180}"}
	inputs := property.Map{}.Set("source", property.New(text)).Set("code", property.New(&archive.Archive{Assets: map[string]any{"index.js": text}}))
	result := run(t, fixture.Fixture{}, []*check.Resource{{Type: "aws:lambda/function:Function", Inputs: inputs}})
	compare(t, "unresolved-output", []string{" mandatory: source: a Go Output", " advisory: code: a Go Output was turned into a string in an archive"}, result.Findings)
}
