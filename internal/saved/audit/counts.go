package audit

import (
	"cmp"

	"github.com/plumbline-iac/plumbline/check"
)

// Counts sums up a stack or a run. An excepted finding counts as that alone, and so does an old one.
type Counts struct {
	Resources int `json:"resources"`
	Mandatory int `json:"mandatory"`
	Advisory  int `json:"advisory"`
	Excepted  int `json:"excepted"`
	// Baselined are those of the advisory ones that the baseline holds.
	Baselined int `json:"baselined"`
	// Unchecked counts a value once, however many policies could not judge it.
	Unchecked int      `json:"unchecked"`
	Coverage  Coverage `json:"tagCoverage"`
	// Base is set when the run had one.
	Base *BaseCounts `json:"base,omitempty"`
}

// BaseCounts sums up a comparison.
type BaseCounts struct {
	New   int `json:"new"`
	Fixed int `json:"fixed"`
	Old   int `json:"old"`
}

// Counts sums up the stack.
func (s *Stack) Counts() Counts {
	counts := Counts{Resources: s.Resources, Unchecked: len(s.UncheckedValues()), Coverage: s.Coverage}
	var old int
	for _, finding := range s.Findings {
		switch {
		case finding.Excepted():
			counts.Excepted++
		case finding.Status == StatusOld:
			old++
		case finding.Baselined:
			counts.Advisory++
			counts.Baselined++
		case finding.Level == check.Mandatory:
			counts.Mandatory++
		default:
			counts.Advisory++
		}
	}
	if s.Compared {
		counts.Base = &BaseCounts{New: counts.Mandatory + counts.Advisory, Fixed: len(s.Fixed), Old: old}
	}
	return counts
}

// UncheckedValues returns the first record of each value that could not be judged.
func (s *Stack) UncheckedValues() []check.Unchecked {
	var values []check.Unchecked
	seen := map[[2]string]bool{}
	for _, unchecked := range s.Unchecked {
		if key := [2]string{unchecked.URN, unchecked.Path}; !seen[key] {
			seen[key] = true
			values = append(values, unchecked)
		}
	}
	return values
}

// Counts sums up the run.
func (r *Report) Counts() Counts {
	var total Counts
	for _, stack := range r.Stacks {
		counts := stack.Counts()
		total.Resources += counts.Resources
		total.Mandatory += counts.Mandatory
		total.Advisory += counts.Advisory
		total.Excepted += counts.Excepted
		total.Unchecked += counts.Unchecked
		total.Baselined += counts.Baselined
		total.Coverage.Add(counts.Coverage)
		if base := counts.Base; base != nil {
			sum := cmp.Or(total.Base, new(BaseCounts))
			total.Base = &BaseCounts{New: sum.New + base.New, Fixed: sum.Fixed + base.Fixed, Old: sum.Old + base.Old}
		}
	}
	return total
}
