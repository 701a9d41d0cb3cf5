// Package checktest runs a policy on resources that a test makes up, as a deployment would: configuration is validated,
// and exclusions, the baseline, levels and redaction apply.
package checktest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Case is a stack and the policy's configuration.
type Case struct {
	// Settings is the policy's entry in a config file, as a JSON object: `{"allowed": ["t3.small"]}`.
	Settings string
	// Level replaces the policy's default level.
	Level check.Level
	// Deployment gets its Project and Stack from the resources' URNs when it has none.
	Deployment check.Deployment
	Resources  []*check.Resource
}

// Outcome is what the policy said and did.
type Outcome struct {
	check.Result
	// Remediated has the new inputs of each resource that a remediation changed, by the resource's name.
	Remediated map[string]property.Map
}

// Run runs the remediation and the resource check on each resource, and then the stack check. It returns an error for
// configuration that the pack would refuse, and for a panic.
func Run(policy check.Policy, c Case) (Outcome, error) {
	config, err := c.config()
	if err != nil {
		return Outcome{}, err
	}
	runner, err := harness.NewRunner([]check.Policy{policy}, map[string]harness.PolicyConfig{policy.Name: config})
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Remediated: map[string]property.Map{}}
	stack := slices.Clone(c.Resources)
	for i, resource := range stack {
		remediations, panics := runner.Remediate(c.Deployment, resource)
		for _, remediation := range remediations {
			stack[i], outcome.Remediated[resource.Name] = harness.WithInputs(resource, remediation.Inputs), remediation.Inputs
		}
		outcome.Add(check.Result{Findings: panics})
		outcome.Add(runner.Resource(c.Deployment, stack[i]))
	}
	outcome.Add(runner.Stack(c.Deployment, stack))
	for _, finding := range outcome.Findings {
		if finding.Rule == harness.PanicRule {
			return outcome, errors.New(finding.Fault)
		}
	}
	return outcome, nil
}

func (c Case) config() (harness.PolicyConfig, error) {
	var config harness.PolicyConfig
	var entry struct {
		Level check.Level `json:"enforcementLevel"`
	}
	text := []byte(cmp.Or(c.Settings, "{}"))
	if err := cmp.Or(json.Unmarshal(text, &config.Settings), json.Unmarshal(text, &entry)); err != nil {
		return config, fmt.Errorf("the settings must be a JSON object: %w", err)
	}
	delete(config.Settings, "enforcementLevel")
	if config.Level = cmp.Or(c.Level, entry.Level); config.Level != "" && !slices.Contains(harness.Levels(), string(config.Level)) {
		return config, fmt.Errorf("%q is not an enforcement level", config.Level)
	}
	return config, nil
}

// Lines words each finding as "NAME LEVEL: MESSAGE", and then each unchecked value as "NAME unchecked: MESSAGE". NAME is
// the resource's.
func (o Outcome) Lines() []string {
	name := func(urn string) string { return urn[strings.LastIndex(urn, ":")+1:] }
	var lines []string
	for _, finding := range o.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", name(finding.URN), finding.Level, finding.Message()))
	}
	for _, unchecked := range o.Unchecked {
		lines = append(lines, fmt.Sprintf("%s unchecked: %s", name(unchecked.URN), unchecked.Message()))
	}
	return lines
}

// Expect runs the case, and fails the test unless the wants and [Outcome.Lines] pair up, in any order. A want is a line
// of whose message any part will do: "web mandatory: not reserved". A surplus line fails as a missing one does.
func Expect(t testing.TB, policy check.Policy, c Case, wants ...string) Outcome {
	t.Helper()
	outcome, err := Run(policy, c)
	if err != nil {
		t.Fatalf("%v", err)
	}
	missing, surplus := pair(wants, outcome.Lines())
	for _, want := range missing {
		t.Errorf("missing: %s", want)
	}
	for _, line := range surplus {
		t.Errorf("surplus: %s", line)
	}
	return outcome
}

// pair gives each want a line of its own, and moves an earlier want to another line where that frees one.
func pair(wants, lines []string) (missing, surplus []string) {
	takenBy := map[int]string{}
	var place func(want string, tried map[int]bool) bool
	place = func(want string, tried map[int]bool) bool {
		head, words, _ := strings.Cut(want, ": ")
		for i, line := range lines {
			if message, fits := strings.CutPrefix(line, head+": "); !fits || !strings.Contains(message, words) || tried[i] {
				continue
			}
			tried[i] = true
			if earlier, taken := takenBy[i]; !taken || place(earlier, tried) {
				takenBy[i] = want
				return true
			}
		}
		return false
	}
	for _, want := range wants {
		if !place(want, map[int]bool{}) {
			missing = append(missing, want)
		}
	}
	for i, line := range lines {
		if _, taken := takenBy[i]; !taken {
			surplus = append(surplus, line)
		}
	}
	return missing, surplus
}
