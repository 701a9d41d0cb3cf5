package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// Runner runs configured policies. It is safe for concurrent use.
type Runner struct {
	policies []*active
}

type active struct {
	name    string
	level   Level
	exclude pattern.List
	checks  Checks
}

func (a *active) excludes(r *Resource) bool { return a.exclude.Match(r.Type, r.URN) }

func (a *active) remediates() bool { return a.checks.Remediate != nil && a.level == Remediate }

// NewRunner configures the policies. As in Pulumi's config file, the entry "all" sets the level of every policy that
// names none. Its error names every policy and key that is wrong.
func NewRunner(policies []Policy, config map[string]PolicyConfig) (*Runner, error) {
	if err := Validate(policies); err != nil {
		return nil, err
	}
	var errs []error
	names := Names(policies)
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if name != "all" && !slices.Contains(names, name) {
			errs = append(errs, fmt.Errorf("unknown policy %q; %s", name, suggest.Hint(name, names)))
		}
	}
	runner := &Runner{}
	for _, policy := range policies {
		configured, err := activate(policy, config)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", policy.Name, err))
		} else if configured.level != Disabled {
			runner.policies = append(runner.policies, configured)
		}
	}
	return runner, errors.Join(errs...)
}

// Validate reports mistakes in the policies' own definitions.
func Validate(policies []Policy) error {
	seen := map[string]bool{}
	for _, policy := range policies {
		switch {
		case policy.Name == "" || policy.Name == "all":
			return fmt.Errorf("a policy cannot be named %q", policy.Name)
		case seen[policy.Name]:
			return fmt.Errorf("two policies are named %q", policy.Name)
		case !slices.Contains([]Level{Advisory, Mandatory, Remediate, Disabled}, DefaultLevel(policy)):
			return fmt.Errorf("%s: %q is not an enforcement level", policy.Name, policy.Level)
		}
		seen[policy.Name] = true
		for _, setting := range policy.Settings {
			var schema map[string]json.RawMessage
			if err := json.Unmarshal([]byte(setting.Schema), &schema); err != nil || schema == nil {
				return fmt.Errorf("%s: the schema of setting %q is not a JSON object", policy.Name, setting.Name)
			}
		}
	}
	return nil
}

func activate(policy Policy, all map[string]PolicyConfig) (*active, error) {
	own, config := all[policy.Name], NewConfig(all, policy.Name)
	if err := refuseUnknownKeys(policy, own); err != nil {
		return nil, err
	}
	exclude, err := Excluded(config)
	if err != nil {
		return nil, err
	}
	checks := policy.Checks
	if policy.Configure != nil {
		if checks, err = policy.Configure(config); err != nil {
			return nil, err
		}
	}
	level := cmp.Or(own.Level, all["all"].Level, DefaultLevel(policy))
	return &active{name: policy.Name, level: level, exclude: exclude, checks: checks}, nil
}

// Resource runs the resource checks.
func (r *Runner) Resource(deployment Deployment, resource *Resource) Result {
	var result Result
	pass := new(Pass)
	for _, policy := range r.policies {
		if policy.checks.Resource != nil && !policy.excludes(resource) {
			*pass = Pass{Level: policy.level, Deployment: deployment, policy: policy, resource: resource, result: &result}
			guard(pass, func() { policy.checks.Resource(pass, resource) })
		}
	}
	return result
}

// Stack runs the stack checks. A finding that names no resource is put on the root stack resource, as the engine does.
func (r *Runner) Stack(deployment Deployment, resources []*Resource) Result {
	// The engine sends resources in no fixed order.
	stack := &Stack{Resources: slices.SortedFunc(slices.Values(resources), func(a, b *Resource) int {
		return strings.Compare(a.URN, b.URN)
	})}
	byURN := make(map[string]*Resource, len(resources))
	var root string
	for _, resource := range resources {
		byURN[resource.URN] = resource
		if resource.Type == "pulumi:pulumi:Stack" {
			root = resource.URN
		}
	}
	var result Result
	for _, policy := range r.policies {
		if policy.checks.Stack != nil {
			pass := &Pass{Level: policy.level, Deployment: deployment, policy: policy, result: &result, byURN: byURN}
			guard(pass, func() { policy.checks.Stack(pass, stack) })
		}
	}
	for i := range result.Findings {
		result.Findings[i].URN = cmp.Or(result.Findings[i].URN, root)
	}
	return result
}

// Remediates reports whether any policy would run a remediation.
func (r *Runner) Remediates() bool { return slices.ContainsFunc(r.policies, (*active).remediates) }

// Remediation is a resource's inputs as one policy changed them.
type Remediation struct {
	Policy string
	Inputs property.Map
}

// Remediate runs the remediations in order, each on the result of the last. The findings are of those that panicked.
func (r *Runner) Remediate(deployment Deployment, resource *Resource) ([]Remediation, []Finding) {
	var remediations []Remediation
	var panics Result
	for _, policy := range r.policies {
		if !policy.remediates() || policy.excludes(resource) {
			continue
		}
		pass := &Pass{Level: policy.level, Deployment: deployment, policy: policy, resource: resource, result: &panics}
		guard(pass, func() {
			quiet := *pass
			quiet.result = new(Result)
			if inputs, changed := policy.checks.Remediate(&quiet, resource); changed {
				remediations = append(remediations, Remediation{Policy: policy.name, Inputs: inputs})
				resource = withInputs(resource, inputs)
			}
		})
	}
	return remediations, panics.Findings
}

// guard turns a panic into a finding. It is advisory, since a fault in a policy is no reason to stop a deployment.
func guard(pass *Pass, run func()) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		// Only the runtime's own words are shown: any other panic value could hold a secret.
		cause := fmt.Sprintf("a %T", value)
		if runtimeError, ok := value.(runtime.Error); ok {
			cause = runtimeError.Error()
		}
		pass.Report(Finding{
			Fault:  fmt.Sprintf("policy %s panicked%s with %s", pass.policy.name, panicSite(), cause),
			Effect: "its check did not finish",
			Fix:    "report this to the policy's authors",
			Likely: true,
		})
	}()
	run()
}

// panicSite names the function that panicked; it must be called from the deferred function.
func panicSite() string {
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function != "" && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "sync.") {
			return fmt.Sprintf(" in %s (line %d)", frame.Function[strings.LastIndexByte(frame.Function, '/')+1:], frame.Line)
		}
		if !more {
			return ""
		}
	}
}
