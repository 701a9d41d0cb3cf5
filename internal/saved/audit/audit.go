// Package audit runs a pack on saved stacks and applies the exceptions, as the engine would.
package audit

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Report is the result of one run.
type Report struct {
	Pack   check.Pack
	Stacks []*Stack
	state.Unread
	// CoverageKeys are the keys that tag coverage looks for. With none, any tag counts.
	CoverageKeys []string
	Unused       []Unused
}

// Stack is the result for one stack.
type Stack struct {
	Name, File string
	Resources  int
	// Incomplete says why a preview lacks some resources.
	Incomplete string
	Findings   []Finding
	Unchecked  []check.Unchecked
	Coverage   Coverage

	// targets are the stack's resources that exceptions name.
	targets map[string]bool
}

// Finding is a violation and what a saved stack adds to it.
type Finding struct {
	check.Finding
	Type, Name string
	// StateLine is where the resource starts in the state file.
	StateLine int
	// Exceptions exempt the finding.
	Exceptions []*packconfig.Exception
}

// Excepted reports whether an exception exempts the finding.
func (f Finding) Excepted() bool { return len(f.Exceptions) > 0 }

// Auditor audits stacks with one configuration.
type Auditor struct {
	pack       check.Pack
	runner     *harness.Runner
	exceptions packconfig.Exceptions
	coverage   coverageRule
}

// New configures a pack.
func New(pack check.Pack, config *packconfig.File) (*Auditor, error) {
	runner, err := harness.NewRunner(pack.Policies, config.Policies)
	if err != nil {
		return nil, err
	}
	coverage, err := newCoverageRule(config.Policies)
	return &Auditor{pack: pack, runner: runner, exceptions: config.Exceptions, coverage: coverage}, err
}

// Run audits every stack in the inputs.
func (a *Auditor) Run(inputs state.Inputs) *Report {
	return a.Report(state.Map(inputs, a.Judge))
}

// Report puts together the stacks that Judge gave.
func (a *Auditor) Report(stacks []*Stack, unread state.Unread) *Report {
	report := &Report{Pack: a.pack, Stacks: stacks, Unread: unread, CoverageKeys: a.coverage.keys}
	report.Except(a.exceptions)
	return report
}

// Judge runs the policies on one stack. It may be called concurrently.
func (a *Auditor) Judge(file string, saved *state.Stack) *Stack {
	stackWide := make(chan check.Result)
	go func() { stackWide <- a.runner.Stack(saved.Deployment(), saved.Checked()) }()
	result, coverage := a.resources(saved)
	result.Add(<-stackWide)
	stack := &Stack{
		Name: cmp.Or(saved.Name, file), File: file, Resources: len(saved.Resources), Incomplete: saved.Incomplete,
		Findings: make([]Finding, 0, len(result.Findings)), Unchecked: result.Unchecked, Coverage: coverage,
		targets: map[string]bool{},
	}
	byURN := make(map[string]*state.Resource, len(saved.Resources))
	for _, resource := range saved.Resources {
		byURN[resource.URN] = resource
		if a.exceptions.Names(resource.URN) {
			stack.targets[resource.URN] = true
		}
	}
	root := sync.OnceValue(func() *state.Resource { return rootOf(saved) })
	for _, finding := range result.Findings {
		resource, found := byURN[finding.URN]
		if !found {
			resource = root()
		}
		finding.URN = resource.URN
		stack.Findings = append(stack.Findings, Finding{Finding: finding, Type: resource.Type, Name: resource.Name, StateLine: resource.Line})
	}
	slices.SortStableFunc(stack.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.StateLine, b.StateLine), strings.Compare(a.URN, b.URN))
	})
	slices.SortStableFunc(stack.Unchecked, func(a, b check.Unchecked) int { return strings.Compare(a.URN, b.URN) })
	return stack
}

// rootOf returns the resource that the engine puts a finding on when it names none of the stack's.
func rootOf(saved *state.Stack) *state.Resource {
	const rootType = "pulumi:pulumi:Stack"
	if at := slices.IndexFunc(saved.Resources, func(r *state.Resource) bool { return r.Type == rootType }); at >= 0 {
		return saved.Resources[at]
	}
	project, stack, _ := strings.Cut(saved.Name, "/")
	name := project + "-" + stack
	return &state.Resource{Line: 1, Resource: check.Resource{
		URN: "urn:pulumi:" + stack + "::" + project + "::" + rootType + "::" + name, Type: rootType, Name: name,
	}}
}

// resources runs the resource checks on every core. The results keep the resources' order.
func (a *Auditor) resources(saved *state.Stack) (check.Result, Coverage) {
	const batchSize = 128
	batches := slices.Collect(slices.Chunk(saved.Resources, batchSize))
	results, coverages := make([]check.Result, len(batches)), make([]Coverage, len(batches))
	deployment := saved.Deployment()
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, batch := range batches {
		group.Go(func() error {
			for _, resource := range batch {
				// A deployment runs no resource check on what the program only reads.
				if !resource.External {
					results[i].Add(a.runner.Resource(deployment, &resource.Resource))
					coverages[i].Add(a.coverage.of(&resource.Resource))
				}
			}
			return nil
		})
	}
	_ = group.Wait()
	var result check.Result
	var coverage Coverage
	for i := range batches {
		result.Add(results[i])
		coverage.Add(coverages[i])
	}
	return result, coverage
}
