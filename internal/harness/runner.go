package harness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// Runner runs configured policies. It is safe for concurrent use.
type Runner struct {
	policies   []*active
	warnings   []Warning
	unabridged bool
}

type active struct {
	name    string
	level   check.Level
	exclude pattern.List
	// baseline is nil for a policy that takes none.
	baseline Baseline
	checks   check.Checks
}

func (a *active) excludes(r *check.Resource) bool { return a.exclude.Match(r.Type, r.URN) }

func (a *active) remediates() bool { return a.checks.Remediate != nil && a.level == check.Remediate }

// NewRunner validates the configuration and configures the policies. As in Pulumi's config file, the entry "all" sets
// the level of every policy that names none. Its error names every policy and key that is wrong.
func NewRunner(policies []check.Policy, config map[string]PolicyConfig) (*Runner, error) {
	if err := Validate(policies); err != nil {
		return nil, err
	}
	var errs []error
	names := Names(policies)
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if name != allPolicies && !slices.Contains(names, name) {
			errs = append(errs, fmt.Errorf("unknown policy %q; %s", name, suggest.Hint(name, names)))
		}
	}
	runner := &Runner{}
	for _, key := range slices.Sorted(maps.Keys(config[allPolicies].Settings)) {
		text := fmt.Sprintf("%q has no effect here, where Pulumi reads only the level; set it on each policy", key)
		runner.warnings = append(runner.warnings, Warning{Policy: allPolicies, Text: text, Mistake: true})
	}
	config = withDefaults(policies, config)
	for _, policy := range policies {
		configured, err := activate(policy, view{policy: policy.Name, all: config, warnings: &runner.warnings})
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", policy.Name, err))
		} else if configured.level != check.Disabled {
			runner.policies = append(runner.policies, configured)
		}
	}
	return runner, errors.Join(errs...)
}

func activate(policy check.Policy, source view) (*active, error) {
	config, settings := check.Config{Source: source}, source.all[policy.Name].Settings
	if err := validateSettings(policy, settings); err != nil {
		return nil, err
	}
	configured := &active{name: policy.Name, level: cmp.Or(LevelOf(config), DefaultLevel(policy)), checks: policy.Checks}
	var err error
	if configured.exclude, err = Excluded(config); err != nil {
		return nil, err
	}
	if !declares(policy, BaselineKey) {
		if configured.baseline, err = ParseBaseline(settings[BaselineKey]); err != nil {
			return nil, err
		}
	}
	strays := slices.DeleteFunc(slices.Collect(maps.Keys(configured.baseline)), func(key string) bool { return strings.HasPrefix(key, "urn:pulumi:") })
	if len(strays) > 0 {
		Mistake(config, fmt.Sprintf("baseline: %q is not a URN; for a pattern, use exclude", slices.Min(strays)))
	}
	if policy.Configure != nil {
		configured.checks, err = policy.Configure(config)
	}
	return configured, err
}

// Warnings returns what in the configuration can have no effect.
func (r *Runner) Warnings() []Warning { return r.warnings }

// Unabridged returns a runner that leaves none of a resource's findings out, as writing or comparing faults needs.
func (r *Runner) Unabridged() *Runner {
	return &Runner{policies: r.policies, warnings: r.warnings, unabridged: true}
}

// Baselined returns the names of the policies that run and take a baseline.
func (r *Runner) Baselined() []string {
	var names []string
	for _, policy := range r.policies {
		if policy.baseline != nil {
			names = append(names, policy.name)
		}
	}
	return names
}

// located fills in the project and the stack where the driver has only URNs.
func located(deployment check.Deployment, urn string) check.Deployment {
	if rest, isURN := strings.CutPrefix(urn, "urn:pulumi:"); isURN {
		stack, rest, _ := strings.Cut(rest, "::")
		project, _, _ := strings.Cut(rest, "::")
		deployment.Project, deployment.Stack = cmp.Or(deployment.Project, project), cmp.Or(deployment.Stack, stack)
	}
	return deployment
}

// Resource runs the resource checks.
func (r *Runner) Resource(deployment check.Deployment, resource *check.Resource) check.Result {
	var result check.Result
	deployment, pass := located(deployment, resource.URN), new(check.Pass)
	for _, policy := range r.policies {
		if policy.checks.Resource != nil && !policy.excludes(resource) {
			*pass = check.Pass{Level: policy.level, Deployment: deployment}
			run(pass, policy, policy.checks.Resource, resource)
			r.collect(&result, policy, pass.Reported(), func(string) (string, bool) { return resource.URN, true })
		}
	}
	return result
}

func run[T check.Resource | check.Stack](pass *check.Pass, policy *active, function func(*check.Pass, *T), subject *T) {
	defer guard(pass, policy, function)
	function(pass, subject)
}

// Stack runs the stack checks. A finding that names no resource of the stack is put on its root, as the engine does.
func (r *Runner) Stack(deployment check.Deployment, resources []*check.Resource) check.Result {
	// The engine sends resources in no fixed order.
	stack := &check.Stack{Resources: slices.SortedFunc(slices.Values(resources), func(a, b *check.Resource) int {
		return strings.Compare(a.URN, b.URN)
	})}
	var root string
	if len(resources) > 0 {
		deployment = located(deployment, resources[0].URN)
		root = fmt.Sprintf("urn:pulumi:%[1]s::%[2]s::pulumi:pulumi:Stack::%[2]s-%[1]s", deployment.Stack, deployment.Project)
	}
	byURN := make(map[string]*check.Resource, len(resources))
	for _, resource := range resources {
		byURN[resource.URN] = resource
		if resource.Type == "pulumi:pulumi:Stack" {
			root = resource.URN
		}
	}
	var result check.Result
	for _, policy := range r.policies {
		if policy.checks.Stack == nil {
			continue
		}
		pass := &check.Pass{Level: policy.level, Deployment: deployment}
		run(pass, policy, policy.checks.Stack, stack)
		r.collect(&result, policy, pass.Reported(), func(urn string) (string, bool) {
			if resource, found := byURN[urn]; found {
				return urn, !policy.excludes(resource)
			}
			return root, true
		})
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
func (r *Runner) Remediate(deployment check.Deployment, resource *check.Resource) ([]Remediation, []check.Finding) {
	var remediations []Remediation
	var panics check.Result
	for _, policy := range r.policies {
		if !policy.remediates() || policy.excludes(resource) {
			continue
		}
		var failure check.Pass
		func() {
			defer guard(&failure, policy, policy.checks.Remediate)
			quiet := &check.Pass{Level: policy.level, Deployment: located(deployment, resource.URN)}
			if inputs, changed := policy.checks.Remediate(quiet, resource); changed {
				remediations = append(remediations, Remediation{Policy: policy.name, Inputs: inputs})
				resource = WithInputs(resource, inputs)
			}
		}()
		r.collect(&panics, policy, failure.Reported(), func(string) (string, bool) { return resource.URN, true })
	}
	return remediations, panics.Findings
}

// WithInputs returns a resource as a remediation leaves it.
func WithInputs(r *check.Resource, inputs property.Map) *check.Resource {
	changed := &check.Resource{
		URN: r.URN, Type: r.Type, Name: r.Name, Inputs: inputs, Provider: r.Provider, IgnoreChanges: r.IgnoreChanges,
		PropertyDependencies: r.PropertyDependencies, Parent: r.Parent, Protect: r.Protect,
	}
	changed.SetOutputs(r.Outputs)
	membershipOf(r).scope.Add(changed)
	return changed
}
