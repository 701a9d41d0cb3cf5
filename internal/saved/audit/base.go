package audit

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Status says how a finding compares with the base.
type Status string

// The statuses.
const (
	StatusNew   Status = "new"
	StatusOld   Status = "old"
	StatusFixed Status = "fixed"
)

// baseStack is judged when a stack of its name first asks for it.
type baseStack struct {
	file     string
	saved    *state.Stack
	findings func() []Finding
}

// Compare audits the inputs, and tells their new faults from those that the stacks of base had already. It also
// returns the names of the stacks that base lacks, in which every fault is new.
func (a *Auditor) Compare(base, inputs state.Inputs) (*Report, []string) {
	whole := a.Unabridged()
	byName, baseUnread := whole.readBase(base)
	stacks, unread := state.Map(inputs, func(file string, saved *state.Stack) *Stack {
		var before []Finding
		if old, found := byName[saved.Name]; found {
			saved.Complete(old.saved)
			before = old.findings()
		}
		stack := whole.Judge(file, saved)
		stack.compare(before, saved)
		return stack
	})
	var unknown []string
	for _, stack := range stacks {
		if _, found := byName[stack.Name]; !found {
			unknown = append(unknown, stack.Name)
		}
	}
	unread.Failed, unread.Skipped = append(baseUnread.Failed, unread.Failed...), append(baseUnread.Skipped, unread.Skipped...)
	return whole.Report(stacks, unread), unknown
}

func (a *Auditor) readBase(base state.Inputs) (map[string]baseStack, state.Unread) {
	stacks, unread := state.Map(base, func(file string, saved *state.Stack) baseStack {
		return baseStack{file, saved, sync.OnceValue(func() []Finding { return a.Judge(file, saved).Findings })}
	})
	byName := map[string]baseStack{}
	for _, stack := range stacks {
		var err error
		switch first, twice := byName[stack.saved.Name]; {
		case stack.saved.Name == "":
			// A stack that was never deployed has no faults.
		case twice:
			err = fmt.Errorf("the base has %s in %s too, and must have each stack once", stack.saved.Name, first.file)
		case stack.saved.Incomplete != "" && !stack.saved.Failed:
			err = fmt.Errorf("the base must be whole. %s", stack.saved.Incomplete)
		default:
			byName[stack.saved.Name] = stack
		}
		if err != nil {
			unread.Failed = append(unread.Failed, state.Failure{File: stack.file, Err: err})
		}
	}
	return byName, unread
}

// fault is what a baseline would record. A likely one does not excuse a certain one.
type fault struct {
	policy, urn, id string
	likely          bool
}

// compare pairs each fault with one of the base's. What is left over on this side is new, and on the other fixed.
func (s *Stack) compare(before []Finding, saved *state.Stack) {
	s.Compared = true
	renamed := map[string]string{}
	for _, resource := range saved.Resources {
		if resource.FormerURN != "" {
			renamed[resource.FormerURN] = resource.URN
		}
	}
	now := func(urn string) string { return cmp.Or(renamed[urn], urn) }
	unpaired := map[fault]int{}
	for _, finding := range before {
		for _, id := range harness.Faults(finding.Finding) {
			unpaired[fault{finding.Policy, now(finding.URN), id, finding.Likely}]++
		}
	}
	take := func(f fault) bool {
		found := unpaired[f] > 0
		if found {
			unpaired[f]--
		}
		return found
	}
	unsure := map[[2]string]bool{}
	for _, unchecked := range s.Unchecked {
		unsure[[2]string{unchecked.Policy, unchecked.URN}] = true
	}
	// Certain findings choose first, since a likely one may take a fault of either kind.
	for _, likely := range []bool{false, true} {
		for i := range s.Findings {
			finding := &s.Findings[i]
			if finding.Likely != likely {
				continue
			}
			finding.Status = StatusOld
			isNew := func(id string) bool {
				return !take(fault{finding.Policy, finding.URN, id, likely}) && !take(fault{finding.Policy, finding.URN, id, false})
			}
			if finding.Rule == harness.PanicRule {
				finding.Status, unsure[[2]string{finding.Policy, finding.URN}] = StatusNew, true
			}
			finding.mark(StatusNew, isNew)
		}
	}
	// What a preview did not reach, or could not read, is not shown to be fixed.
	if s.Incomplete != "" {
		return
	}
	for _, finding := range before {
		urn := now(finding.URN)
		if !unsure[[2]string{finding.Policy, urn}] && finding.mark(StatusFixed, func(id string) bool { return take(fault{finding.Policy, urn, id, finding.Likely}) }) {
			s.Fixed = append(s.Fixed, finding)
		}
	}
}

// mark gives the finding a status if that holds for any of its faults, and says which where it does not for all.
func (f *Finding) mark(status Status, holds func(id string) bool) bool {
	faults := harness.Faults(f.Finding)
	var keys []string
	for i, key := range strings.Split(f.Key, "\n")[:len(faults)] {
		if holds(faults[i]) {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return false
	}
	if f.Status = status; len(keys) < len(faults) {
		f.Fault += fmt.Sprintf(" (%s: %s)", status, prop.QuoteAll(keys))
	}
	return true
}
