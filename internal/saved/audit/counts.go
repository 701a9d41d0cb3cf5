package audit

import "github.com/plumbline-iac/plumbline/check"

// Counts sums up a stack or a run. An excepted finding counts as that alone.
type Counts struct {
	Resources int `json:"resources"`
	Mandatory int `json:"mandatory"`
	Advisory  int `json:"advisory"`
	Excepted  int `json:"excepted"`
	// Unchecked counts a value once, however many policies could not judge it.
	Unchecked int      `json:"unchecked"`
	Coverage  Coverage `json:"tagCoverage"`
}

// Counts sums up the stack.
func (s *Stack) Counts() Counts {
	counts := Counts{Resources: s.Resources, Unchecked: len(s.UncheckedValues()), Coverage: s.Coverage}
	for _, finding := range s.Findings {
		switch {
		case finding.Excepted():
			counts.Excepted++
		case finding.Level == check.Mandatory:
			counts.Mandatory++
		default:
			counts.Advisory++
		}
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
		total.Coverage.Add(counts.Coverage)
	}
	return total
}
