package packconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Survey is what an audit saw.
type Survey struct {
	// Policies are those that ran and take a baseline. Others' baselines are left alone.
	Policies []string
	// Findings are all that an unabridged runner gave, baselined or not.
	Findings  []check.Finding
	Unchecked []check.Unchecked
	// Whole names, as project/stack, the stacks of which every resource was judged.
	Whole []string
}

// Entry is one fault in a baseline.
type Entry struct {
	Policy, URN, Fault string
}

// Tally is how a baseline differs from a survey.
type Tally struct {
	// Added are the faults that it lacked.
	Added []Entry
	// Stale are its faults that are known to be gone.
	Stale []Entry
}

// WithBaseline returns the text of a file that holds all that f does, with the survey's faults in their policies'
// baselines. prune also takes out the stale ones. The text is nil when nothing changes.
func (f *File) WithBaseline(survey Survey, prune bool) ([]byte, Tally, error) {
	tally, baselines, err := f.compare(survey)
	if err != nil {
		return nil, tally, err
	}
	changed := map[string]bool{}
	for _, entry := range tally.Added {
		baseline := baselines[entry.Policy]
		baseline[entry.URN], changed[entry.Policy] = append(baseline[entry.URN], entry.Fault), true
	}
	for i := 0; prune && i < len(tally.Stale); i++ {
		entry := tally.Stale[i]
		baseline := baselines[entry.Policy]
		baseline[entry.URN], changed[entry.Policy] = without(baseline[entry.URN], []string{entry.Fault}), true
	}
	if len(changed) == 0 {
		return nil, tally, nil
	}
	var settings []setting
	for _, policy := range slices.Sorted(maps.Keys(changed)) {
		value, err := encodeBaseline(baselines[policy])
		if err != nil {
			return nil, tally, err
		}
		settings = append(settings, setting{policy, value})
	}
	text, err := f.withSettings(harness.BaselineKey, settings)
	return text, tally, err
}

func encodeBaseline(baseline harness.Baseline) ([]byte, error) {
	maps.DeleteFunc(baseline, func(_ string, faults []string) bool { return len(faults) == 0 })
	if len(baseline) == 0 {
		return nil, nil
	}
	for _, faults := range baseline {
		slices.Sort(faults)
	}
	return json.Marshal(baseline, json.Deterministic(true))
}

// Stale returns the faults in f's baselines that the survey shows to be gone.
func (f *File) Stale(survey Survey) ([]Entry, error) {
	tally, _, err := f.compare(survey)
	return tally.Stale, err
}

func (f *File) compare(survey Survey) (Tally, map[string]harness.Baseline, error) {
	var tally Tally
	baselines, seen := map[string]harness.Baseline{}, survey.observe()
	for _, policy := range survey.Policies {
		baseline, err := harness.ParseBaseline(f.Policies[policy].Settings[harness.BaselineKey])
		if err != nil {
			return tally, nil, fmt.Errorf("%s: %w", policy, err)
		}
		baselines[policy] = baseline
		for target, faults := range seen.faults[policy] {
			for _, fault := range without(faults, baseline[target]) {
				tally.Added = append(tally.Added, Entry{policy, target, fault})
			}
		}
		for target, faults := range baseline {
			gone := without(faults, seen.faults[policy][target])
			for i := 0; i < len(gone) && seen.judged(policy, target); i++ {
				tally.Stale = append(tally.Stale, Entry{policy, target, gone[i]})
			}
		}
	}
	slices.SortFunc(tally.Added, compareEntries)
	slices.SortFunc(tally.Stale, compareEntries)
	return tally, baselines, nil
}

func compareEntries(a, b Entry) int {
	return cmp.Or(strings.Compare(a.Policy, b.Policy), strings.Compare(a.URN, b.URN), strings.Compare(a.Fault, b.Fault))
}

// without takes one fault out of a copy for each of others.
func without(faults, others []string) []string {
	faults = slices.Clone(faults)
	for _, other := range others {
		if at := slices.Index(faults, other); at >= 0 {
			faults = slices.Delete(faults, at, at+1)
		}
	}
	return faults
}

type observations struct {
	faults map[string]harness.Baseline
	whole  map[string]bool
	// unsure holds the URNs, and after a panic the stacks, in which a policy may have missed a fault.
	unsure map[[2]string]bool
}

func (s Survey) observe() observations {
	seen := observations{faults: map[string]harness.Baseline{}, whole: map[string]bool{}, unsure: map[[2]string]bool{}}
	for _, stack := range s.Whole {
		seen.whole[stack] = true
	}
	for _, unchecked := range s.Unchecked {
		seen.unsure[[2]string{unchecked.Policy, unchecked.URN}] = true
	}
	// A stack that was given twice has each finding twice, and each fault once.
	counted := make(map[check.Finding]bool, len(s.Findings))
	for _, finding := range s.Findings {
		if finding.Rule == harness.PanicRule {
			seen.unsure[[2]string{finding.Policy, stackOf(finding.URN)}] = true
		}
		if counted[finding] {
			continue
		}
		counted[finding] = true
		if seen.faults[finding.Policy] == nil {
			seen.faults[finding.Policy] = harness.Baseline{}
		}
		faults := seen.faults[finding.Policy]
		faults[finding.URN] = append(faults[finding.URN], harness.Faults(finding)...)
	}
	return seen
}

func (o observations) judged(policy, target string) bool {
	stack := stackOf(target)
	return o.whole[stack] && !o.unsure[[2]string{policy, target}] && !o.unsure[[2]string{policy, stack}]
}

func stackOf(target string) string {
	stack, rest, _ := strings.Cut(strings.TrimPrefix(target, "urn:pulumi:"), "::")
	project, _, _ := strings.Cut(rest, "::")
	return project + "/" + stack
}
