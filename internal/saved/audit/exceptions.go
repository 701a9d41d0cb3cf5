package audit

import (
	"slices"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Cause says why part of an exception matched nothing.
type Cause string

// The causes. Only the first three show that the part can go.
const (
	NoFinding     Cause = "no-finding"
	NoResource    Cause = "no-resource"
	UnknownPolicy Cause = "unknown-policy"
	NotChecked    Cause = "not-checked"
	NotAudited    Cause = "not-audited"
)

// Unused is a target or a policy of an exception that matched no finding.
type Unused struct {
	ID string
	// Policies are the entry's, when Target is set. Else it is the one policy that matched on none of the targets.
	Policies []string
	Target   string
	Cause    Cause
	// Suggestion is the policy that an unknown one may be a slip of.
	Suggestion string
}

type pair struct{ policy, urn string }

// usage is what a run saw of the exceptions' targets.
type usage struct {
	matched, unchecked map[pair]bool
	present            map[string]bool
	// whole holds the stacks of which every resource was seen.
	whole map[string]bool
}

// Except applies exceptions to the findings, in place of any before, and lists what in them matches nothing.
func (r *Report) Except(exceptions packconfig.Exceptions) {
	seen := usage{matched: map[pair]bool{}, unchecked: map[pair]bool{}, present: map[string]bool{}, whole: map[string]bool{}}
	for _, stack := range r.Stacks {
		seen.whole[stack.Name] = seen.whole[stack.Name] || stack.Incomplete == ""
		for target := range stack.targets {
			seen.present[target] = true
		}
		for i := range stack.Findings {
			finding := &stack.Findings[i]
			if finding.Exceptions = exceptions.For(finding.Policy, finding.URN); finding.Excepted() {
				seen.matched[pair{finding.Policy, finding.URN}], seen.present[finding.URN] = true, true
			}
		}
		for _, unchecked := range stack.Unchecked {
			if stack.targets[unchecked.URN] {
				seen.unchecked[pair{unchecked.Policy, unchecked.URN}] = true
			}
		}
	}
	r.Unused = nil
	for _, exception := range exceptions.List {
		for _, match := range exception.Match {
			r.Unused = append(r.Unused, seen.unused(exception.ID, match, harness.Names(r.Pack.Policies))...)
		}
	}
}

// unused reports each target that no policy of the entry matched, and each policy that matched on no target. An entry
// is a product of the two lists, so nothing less can be taken out of it.
func (u usage) unused(id string, match packconfig.Match, packPolicies []string) []Unused {
	var unused []Unused
	var known []string
	for _, policy := range match.Policies {
		if slices.Contains(packPolicies, policy) {
			known = append(known, policy)
			continue
		}
		closest, _ := suggest.Closest(policy, packPolicies)
		unused = append(unused, Unused{ID: id, Policies: []string{policy}, Cause: UnknownPolicy, Suggestion: closest})
	}
	if len(known) == 0 {
		return unused
	}
	anyUsed, allSeen := false, true
	for _, target := range match.Targets {
		cause := NoFinding
		switch {
		case slices.ContainsFunc(known, func(policy string) bool { return u.matched[pair{policy, target}] }):
			anyUsed = true
			continue
		case slices.ContainsFunc(known, func(policy string) bool { return u.unchecked[pair{policy, target}] }):
			cause = NotChecked
		case u.present[target]:
		case u.whole[state.NameOf(target)]:
			cause = NoResource
		default:
			cause, allSeen = NotAudited, false
		}
		unused = append(unused, Unused{ID: id, Policies: known, Target: target, Cause: cause})
	}
	for _, policy := range known {
		needed := func(target string) bool { return u.matched[pair{policy, target}] || u.unchecked[pair{policy, target}] }
		if anyUsed && allSeen && !slices.ContainsFunc(match.Targets, needed) {
			unused = append(unused, Unused{ID: id, Policies: []string{policy}, Cause: NoFinding})
		}
	}
	return unused
}

// Targets returns, by policy, the URNs of the findings that block or would at level mandatory, and how many findings
// those are. A likely finding never blocks, and an exception for it would hide a later, certain one.
func (r *Report) Targets() (map[string][]string, int) {
	targets, count := map[string][]string{}, 0
	for _, stack := range r.Stacks {
		for _, finding := range stack.Findings {
			if !finding.Likely && !finding.Excepted() && !finding.Baselined {
				targets[finding.Policy] = append(targets[finding.Policy], finding.URN)
				count++
			}
		}
	}
	return targets, count
}
