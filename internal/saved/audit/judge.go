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
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// batchSize is how many resources a core takes at a time.
const batchSize = 128

// Judge runs the policies on one stack. It may be called concurrently.
func (a *Auditor) Judge(file string, saved *state.Stack) *Stack {
	deployment, resources := saved.Deployment(), saved.Checked()
	for _, resource := range resources {
		saved.Scope.Add(resource)
	}
	// A deployment runs no resource check or remediation on what the program only reads.
	managed := func(i int) bool { return !saved.Resources[i].External }
	var panics check.Result
	// Saved state is judged as it is. A preview is of a deployment yet to come, in which the remediations will run.
	if saved.Preview && a.runner.Remediates() {
		panics, _ = inBatches(len(resources), func(i int, result *check.Result, _ *Coverage) {
			if managed(i) {
				resources[i] = a.remediated(deployment, resources[i], result)
			}
		})
	}
	stackWide := make(chan check.Result)
	go func() { stackWide <- a.runner.Stack(deployment, resources) }()
	result, coverage := inBatches(len(resources), func(i int, result *check.Result, coverage *Coverage) {
		if managed(i) {
			result.Add(a.runner.Resource(deployment, resources[i]))
			coverage.Add(a.coverage.of(deployment, resources[i]))
		}
	})
	result.Add(panics)
	result.Add(<-stackWide)
	slices.SortStableFunc(result.Unchecked, func(a, b check.Unchecked) int { return strings.Compare(a.URN, b.URN) })
	stack := &Stack{
		Name: cmp.Or(saved.Name, file), File: file, Resources: len(resources), Incomplete: saved.Incomplete,
		Findings: located(result.Findings, saved), Unchecked: result.Unchecked, Coverage: coverage,
		targets: map[string]bool{}, excludes: a.excludes.matching(resources),
	}
	for _, resource := range resources {
		if a.config.Exceptions.Names(resource.URN) {
			stack.targets[resource.URN] = true
		}
	}
	return stack
}

func (a *Auditor) remediated(deployment check.Deployment, resource *check.Resource, result *check.Result) *check.Resource {
	changes, panics := a.runner.Remediate(deployment, resource)
	result.Findings = append(result.Findings, panics...)
	if len(changes) == 0 {
		return resource
	}
	return harness.WithInputs(resource, changes[len(changes)-1].Inputs)
}

// inBatches calls judge for each index, on every core. The results keep the indexes' order.
func inBatches(count int, judge func(int, *check.Result, *Coverage)) (result check.Result, coverage Coverage) {
	batches := make([]struct {
		check.Result
		Coverage
	}, (count+batchSize-1)/batchSize)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n := range batches {
		group.Go(func() error {
			for i := n * batchSize; i < min((n+1)*batchSize, count); i++ {
				judge(i, &batches[n].Result, &batches[n].Coverage)
			}
			return nil
		})
	}
	_ = group.Wait()
	var findings int
	for _, batch := range batches {
		findings += len(batch.Findings)
	}
	result.Findings = make([]check.Finding, 0, findings)
	for _, batch := range batches {
		result.Add(batch.Result)
		coverage.Add(batch.Coverage)
	}
	return result, coverage
}

// located gives findings their resources' names and places, in the file's order.
func located(findings []check.Finding, saved *state.Stack) []Finding {
	byURN := sync.OnceValue(func() map[string]*state.Resource { return index(saved) })
	find := func(urn string) *state.Resource { return byURN()[urn] }
	placed := make([]Finding, len(findings))
	for i, finding := range findings {
		if resource := find(finding.URN); resource != nil {
			placed[i] = Finding{Finding: finding, Type: resource.Type, Name: resource.Name, StateLine: resource.Line, Source: resource.Source(find)}
		} else {
			// The state lacks the root resource, on which the runner puts what names no other.
			placed[i] = Finding{Finding: finding, Type: state.RootType, Name: strings.ReplaceAll(saved.Name, "/", "-")}
		}
	}
	slices.SortStableFunc(placed, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.StateLine, b.StateLine), strings.Compare(a.URN, b.URN))
	})
	return placed
}

func index(saved *state.Stack) map[string]*state.Resource {
	byURN := make(map[string]*state.Resource, len(saved.Resources))
	for _, resource := range saved.Resources {
		byURN[resource.URN] = resource
	}
	return byURN
}
