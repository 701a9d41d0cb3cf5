package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// What the reports for people list, and what they only count unless they are verbose.

// How many of each kind of thing are listed.
const (
	maxMandatory = 40
	maxOthers    = 10
)

type entry struct {
	stack *audit.Stack
	*audit.Finding
}

// section is the findings that call for one kind of action.
type section struct {
	title   string
	entries []entry
	// omitted counts, by policy, the findings that entries lacks.
	omitted map[string]int
}

// sections sorts a run's findings by how much they need doing, and leaves out those that have none.
func sections(r *audit.Report, verbose bool) []section {
	mandatory, advisory := section{title: "Mandatory"}, section{title: "Advisory"}
	fixed, old := section{title: "Fixed"}, section{title: "Old"}
	baselined, excepted := section{title: "In the baseline"}, section{title: "Excepted"}
	for _, stack := range r.Stacks {
		if stack.Compared {
			mandatory.title, advisory.title = "New and mandatory", "New and advisory"
		}
		for i := range stack.Findings {
			finding, into := &stack.Findings[i], &advisory
			switch {
			case finding.Excepted():
				into = &excepted
			case finding.Status == audit.StatusOld:
				into = &old
			case finding.Baselined:
				into = &baselined
			case finding.Level == check.Mandatory:
				into = &mandatory
			}
			into.entries = append(into.entries, entry{stack, finding})
		}
		for i := range stack.Fixed {
			fixed.entries = append(fixed.entries, entry{stack, &stack.Fixed[i]})
		}
	}
	all := []section{mandatory, advisory, fixed, old, baselined, excepted}
	if !verbose {
		all = []section{mandatory.cut(maxMandatory), advisory.cut(maxOthers), fixed.cut(maxOthers), old.cut(maxOthers), baselined.cut(maxOthers)}
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.entries) == 0 })
}

// cut shares the room among the rules, so that a thousand missing tags cannot bury one broken node.
func (s section) cut(room int) section {
	if len(s.entries) <= room {
		return s
	}
	byRule := map[[2]string]int{}
	for _, each := range s.entries {
		byRule[[2]string{each.Policy, each.Rule}]++
	}
	share, counts := 0, slices.Sorted(maps.Values(byRule))
	for i, count := range counts {
		if share = max(room/(len(counts)-i), 1); count > share {
			break
		}
		room -= count
	}
	clear(byRule)
	s.omitted = map[string]int{}
	s.entries = slices.DeleteFunc(slices.Clone(s.entries), func(each entry) bool {
		rule := [2]string{each.Policy, each.Rule}
		if byRule[rule]++; byRule[rule] > share {
			s.omitted[each.Policy]++
		}
		return byRule[rule] > share
	})
	return s
}

// rest words what the section leaves out, or is "".
func (s section) rest(quote func(string) string) string {
	var parts []string
	for _, policy := range slices.Sorted(maps.Keys(s.omitted)) {
		parts = append(parts, fmt.Sprintf("%d more of %s", s.omitted[policy], quote(policy)))
	}
	if len(parts) == 0 {
		return ""
	}
	return "And " + strings.Join(parts, ", ") + "; --verbose lists all."
}

// commonFaults returns a table of the faults that a run has most of, or nil where the sections list every finding.
func commonFaults(r *audit.Report, listed []section, quote func(string) string) [][]string {
	if !slices.ContainsFunc(listed, func(s section) bool { return len(s.omitted) > 0 && s.entries[0].Status == "" }) {
		return nil
	}
	counts, stacks, last := map[string]int{}, map[string]int{}, map[string]*audit.Stack{}
	for _, stack := range r.Stacks {
		for _, finding := range stack.Findings {
			faults := harness.Faults(finding.Finding)
			if finding.Excepted() {
				continue
			} else if finding.Rule+finding.Key == "" {
				faults = []string{finding.Fault}
			}
			for _, fault := range faults {
				name := finding.Policy + "  " + fault
				if counts[name]++; last[name] != stack {
					stacks[name], last[name] = stacks[name]+1, stack
				}
			}
		}
	}
	rows := [][]string{{"Most common faults", "Count", "Stacks"}}
	for _, name := range mostFirst(counts)[:min(len(counts), maxOthers)] {
		rows = append(rows, numbers(quote(name), counts[name], stacks[name]))
	}
	return rows
}

func mostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}

// note is a list of what a run did not judge, or did not use.
type note struct {
	title string
	lines []string
}

func notes(r *audit.Report, verbose bool) []note {
	var incomplete, excludes, stale []string
	for _, stack := range r.Stacks {
		if stack.Incomplete != "" {
			incomplete = append(incomplete, stack.Name+": "+stack.Incomplete)
		}
	}
	for _, exclude := range r.UnusedExcludes {
		excludes = append(excludes, exclude.Policy+": "+exclude.Pattern)
	}
	for _, gone := range r.Stale {
		stale = append(stale, gone.Policy+": "+gone.Fault+" on "+gone.URN)
	}
	all := []note{
		{"Not audited", incomplete},
		{"Unchecked", uncheckedLines(r, verbose)},
		{"Exceptions that match nothing", unusedLines(r.Unused, verbose)},
		{"Exclude patterns that match nothing in the audited state", excludes},
		{"Gone, and still in the baseline until --write-baseline --prune", stale},
	}
	for i, each := range all {
		if more := len(each.lines) - maxOthers; more > 1 && !verbose {
			all[i].lines = append(all[i].lines[:maxOthers], fmt.Sprintf("and %d more", more))
		}
	}
	return slices.DeleteFunc(all, func(n note) bool { return len(n.lines) == 0 })
}

func uncheckedLines(r *audit.Report, verbose bool) []string {
	var lines []string
	byReason := map[string]int{}
	for _, stack := range r.Stacks {
		if verbose {
			for _, unchecked := range stack.Unchecked {
				lines = append(lines, unchecked.Policy+"  "+unchecked.Message()+"  "+unchecked.URN)
			}
			continue
		}
		for _, unchecked := range stack.UncheckedValues() {
			byReason[unchecked.Reason]++
		}
	}
	for _, reason := range mostFirst(byReason) {
		lines = append(lines, Count(byReason[reason], "value")+": "+reason)
	}
	return lines
}

// source returns where the program declares a finding's resource, as seen from the working folder.
func (o Options) source(finding *audit.Finding) state.Position {
	position := finding.Source
	if position.File != "" {
		position.File = path.Join(o.ProjectDir, position.File)
	}
	return position
}
