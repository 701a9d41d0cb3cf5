// Package audit runs a pack on saved stacks and applies the exceptions, as the engine would. It also compares stacks
// with an earlier state of theirs, and finds what in the configuration matched nothing.
package audit

import (
	"runtime"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Report is the result of one run.
type Report struct {
	Pack   check.Pack
	Stacks []*Stack
	state.Unread
	// CoverageKeys are the keys that tag coverage looks for. With none, any tag counts, unless CoverageScoped says
	// that they differ from resource to resource.
	CoverageKeys   []string
	CoverageScoped bool
	Unused         []Unused
	UnusedExcludes []Exclude
	// Stale are the faults in the baseline that are known to be gone.
	Stale []packconfig.Entry

	// baselined are the policies that ran and take a baseline.
	baselined []string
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
	// Compared is set when the run had a base, and Fixed are then the findings that only the base has.
	Compared bool
	Fixed    []Finding

	// targets are the stack's resources that exceptions name, and excludes the patterns that matched one of them all.
	targets  map[string]bool
	excludes map[Exclude]bool
}

// Finding is a violation and what a saved stack adds to it.
type Finding struct {
	check.Finding
	Type, Name string
	// StateLine is where the resource starts in the state file, and Source where the program declares it.
	StateLine int
	Source    state.Position
	// Status is empty unless the run had a base.
	Status Status
	// Exceptions exempt the finding.
	Exceptions []*packconfig.Exception
}

// Excepted reports whether an exception exempts the finding.
func (f Finding) Excepted() bool { return len(f.Exceptions) > 0 }

// Auditor audits stacks with one configuration.
type Auditor struct {
	pack     check.Pack
	config   *packconfig.File
	runner   *harness.Runner
	coverage coverageRule
	excludes excludeLists
}

// New configures a pack.
func New(pack check.Pack, config *packconfig.File) (*Auditor, error) {
	runner, err := harness.NewRunner(pack.Policies, config.Policies)
	if err != nil {
		return nil, err
	}
	auditor := &Auditor{pack: pack, config: config, runner: runner}
	if auditor.excludes, err = readExcludes(pack.Policies, config.Policies); err != nil {
		return nil, err
	}
	auditor.coverage, err = newCoverageRule(config.Policies)
	return auditor, err
}

// Warnings returns what in the configuration can have no effect.
func (a *Auditor) Warnings() []harness.Warning { return a.runner.Warnings() }

// Unabridged returns an auditor that leaves out none of a resource's findings, as recording them needs.
func (a *Auditor) Unabridged() *Auditor {
	whole := *a
	whole.runner = a.runner.Unabridged()
	return &whole
}

// Run audits every stack in the inputs.
func (a *Auditor) Run(inputs state.Inputs) *Report {
	// A file is read on one core, which leaves another for its user data.
	if len(inputs.Files) < runtime.GOMAXPROCS(0) {
		inputs.Prepare = boot.Prepare
	}
	return a.Report(state.Map(inputs, a.Judge))
}

// Report puts together the stacks that Judge gave.
func (a *Auditor) Report(stacks []*Stack, unread state.Unread) *Report {
	report := &Report{
		Pack: a.pack, Stacks: stacks, Unread: unread, CoverageKeys: a.coverage.keys, CoverageScoped: a.coverage.scoped,
		UnusedExcludes: a.excludes.unused(stacks), baselined: a.runner.Baselined(),
	}
	report.Except(a.config.Exceptions)
	report.findStale(a.config)
	return report
}
