package harness_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

type settings struct {
	Keys   []string `json:"keys"`
	Limit  int      `json:"limit"`
	Scopes []struct {
		Stacks []string `json:"stacks" required:"true"`
		Mode   string   `json:"mode" enum:"allow,deny"`
	} `json:"scopes"`
}

func configure(t *testing.T, policy check.Policy, text string) (*harness.Runner, error) {
	t.Helper()
	var entries map[string]map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		t.Fatal(err)
	}
	config := map[string]harness.PolicyConfig{}
	for name, settings := range entries {
		config[name] = harness.PolicyConfig{Settings: settings}
	}
	return harness.NewRunner([]check.Policy{policy}, config)
}

func TestSettingsAreHeldToTheirSchemas(t *testing.T) {
	policy := check.Policy{Name: "p", Settings: check.SettingsFor[settings](nil)}
	for text, want := range map[string]string{
		`{"keys": null}`:                                 `keys: got a JSON null where a list belongs`,
		`{"keys": ["a", 1]}`:                             `keys[1]: got a JSON number where a string belongs`,
		`{"limit": 1.5}`:                                 `limit: got a JSON number where a whole number belongs`,
		`{"scopes": [{}]}`:                               `scopes[0]: it needs "stacks"`,
		`{"scopes": [{"stacks": [], "mod": ""}]}`:        `scopes[0]: unknown key "mod"; did you mean "mode"?`,
		`{"scopes": [{"stacks": [], "mode": "Allows"}]}`: `scopes[0].mode: "Allows" is not allowed; did you mean "allow"?`,
		`{"exclude": null}`:                              `exclude: got a JSON null where a list belongs`,
		`{"exclude": "aws:*"}`:                           `exclude: got a JSON string where a list belongs`,
		`{"baseline": {"urn:pulumi:a": [null]}}`:         `baseline["urn:pulumi:a"][0]: got a JSON null where a string belongs`,
		`{"baseline": []}`:                               `baseline: it must look like`,
		`{"key": 1, "keys": 1}`:                          "unknown key \"key\"; did you mean \"keys\"?\np: keys: got",
	} {
		if _, err := configure(t, policy, `{"p": `+text+`}`); err == nil || !strings.HasPrefix(err.Error(), "p: "+want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWhatCanHaveNoEffectIsAWarning(t *testing.T) {
	runner, err := configure(t, check.Policy{Name: "p"}, `{"all": {"exclude": []},
		"p": {"exclude": ["aws:ec2:Vpc", "aws:ec2:Vcp", "kubernetes:*", "*::web"], "baseline": {"*::web": []}}}`)
	if err != nil {
		t.Fatal(err)
	}
	want := []harness.Warning{
		{Policy: "all", Text: `"exclude" has no effect here, where Pulumi reads only the level; set it on each policy`, Mistake: true},
		{Policy: "p", Text: `exclude: pattern "aws:ec2:Vcp" matches no known type; did you mean "aws:ec2:Vpc"?`},
		{Policy: "p", Text: `baseline: "*::web" is not a URN; for a pattern, use exclude`, Mistake: true},
	}
	if !slices.Equal(runner.Warnings(), want) {
		t.Errorf("got %v", runner.Warnings())
	}
}

func TestASchemasDefaultAppliesAsInTheEngine(t *testing.T) {
	policy := check.Policy{Name: "p", Settings: []check.Setting{{Name: "limit", Schema: `{"type":"integer","default":7}`}}}
	policy.Configure = func(config check.Config) (check.Checks, error) {
		var given settings
		err := config.Decode(&given)
		return reporting(false, check.Finding{Fault: fmt.Sprint("limit ", given.Limit)}).Checks, err
	}
	checktest.Expect(t, policy, checktest.Case{Resources: []*check.Resource{vpc}}, "main advisory: limit 7")
	checktest.Expect(t, policy, checktest.Case{Settings: `{"limit": 2}`, Resources: []*check.Resource{vpc}}, "main advisory: limit 2")
}

func TestNoSchemaIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was fetched") }))
	defer server.Close()
	policy := check.Policy{Name: "p", Settings: []check.Setting{{Name: "a", Schema: `{"$ref":"` + server.URL + `/a.json"}`}}}
	if _, err := configure(t, policy, `{"p": {"a": 1}}`); err != nil {
		t.Error(err)
	}
}

func TestKindsAndTheCheckCommand(t *testing.T) {
	stack, resource := reporting(true).Checks, reporting(false).Checks
	for _, c := range []struct {
		policy   check.Policy
		kind     check.Kind
		userData bool
	}{
		{check.Policy{Name: "user-data-mine", Checks: resource}, check.ResourcePolicy, true},
		{check.Policy{Checks: stack, ChecksUserData: true}, check.StackPolicy, true},
		{check.Policy{Kind: check.StackPolicy}, check.StackPolicy, false},
	} {
		if harness.KindOf(c.policy) != c.kind || harness.ChecksUserData(c.policy) != c.userData {
			t.Errorf("%+v", c)
		}
	}
}

func TestAScopeSharesWorkAmongItsResources(t *testing.T) {
	counter := harness.PerRun(func() *int { return new(int) })
	var one, other harness.Scope
	a, b, c := new(check.Resource), new(check.Resource), new(check.Resource)
	one.Add(a)
	one.Add(b)
	other.Add(c)
	if counter(a) != counter(harness.WithInputs(b, b.Inputs)) || counter(a) == counter(c) || counter(a) == counter(new(check.Resource)) {
		t.Error("the wrong resources share a value")
	}
}
