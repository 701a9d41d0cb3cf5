// Package report writes the results of the CLI's commands as text, JSON, SARIF and Markdown.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// Format is the value of --format.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	Markdown Format = "markdown"
)

// Options say how a report is written.
type Options struct {
	Format Format
	Colour bool
	// Verbose lists, in text and Markdown, what is otherwise only counted.
	Verbose bool
	// ProjectDir goes before the names of a program's files. It has forward slashes.
	ProjectDir string
}

// FileName words an input's name.
func FileName(path string) string {
	if path == state.Stdin {
		return "standard input"
	}
	return printable.Line(path)
}

// Count words a number of things whose plural ends in s.
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return strconv.Itoa(n) + " " + thing + "s"
}

// levelOf tells a finding that would never block from one that is advisory by configuration.
func levelOf(finding audit.Finding) string {
	switch {
	case finding.Excepted():
		return "excepted"
	case finding.Status == audit.StatusOld, finding.Status == audit.StatusFixed:
		return string(finding.Status)
	case finding.Likely:
		return string(check.Advisory) + " (likely)"
	}
	return string(finding.Level)
}

func verdict(counts audit.Counts) string {
	var kind string
	if counts.Base != nil {
		kind = "new "
	}
	text := "No " + kind + "findings"
	if counts.Mandatory+counts.Advisory > 0 {
		text = fmt.Sprintf("%d %smandatory and %s", counts.Mandatory, kind, Count(counts.Advisory, kind+"advisory finding"))
	}
	if counts.Baselined > 0 {
		text += fmt.Sprintf(" (%d in the baseline)", counts.Baselined)
	}
	if counts.Base != nil {
		text += fmt.Sprintf(", %d fixed, %d old", counts.Base.Fixed, counts.Base.Old)
	}
	if counts.Excepted > 0 {
		text += fmt.Sprintf(", %d excepted", counts.Excepted)
	}
	if counts.Unchecked > 0 {
		text += ", " + Count(counts.Unchecked, "value") + " unchecked"
	}
	return text
}

func failures(unread state.Unread) string {
	var text string
	if len(unread.Failed) > 0 {
		text += " " + Count(len(unread.Failed), "input") + " could not be read."
	}
	if len(unread.Skipped) > 0 {
		text += " " + Count(len(unread.Skipped), "file") + " skipped."
	}
	return text
}

func coverage(c audit.Coverage) string {
	if c.Taggable == 0 {
		return "-"
	}
	// Rounded down, so that 100% means all.
	return fmt.Sprintf("%d/%d (%d%%)", c.Tagged, c.Taggable, 100*c.Tagged/c.Taggable)
}

func coverageMeaning(r *audit.Report, quote func(string) string) string {
	wanted := quote(strings.Join(r.CoverageKeys, ", "))
	if r.CoverageScoped {
		wanted = "every key that is asked of them"
	} else if len(r.CoverageKeys) == 0 {
		wanted = "any tag"
	}
	return "Tag coverage: taggable resources that have " + wanted + "."
}

// summary returns the table of an audit's stacks, with a total under several. Of many, it has those that most need work.
func summary(r *audit.Report, verbose bool, quote func(string) string) [][]string {
	type row struct {
		name   string
		counts audit.Counts
	}
	named := map[string]int{}
	for _, stack := range r.Stacks {
		named[stack.Name]++
	}
	var stacks []row
	for _, stack := range r.Stacks {
		stacks = append(stacks, row{quote(stackLabel(stack.Name, stack.File, named)), stack.Counts()})
	}
	rows := [][]string{{"Stack", "Resources", "Mandatory", "Advisory", "Excepted", "Unchecked", "Tag coverage"}}
	add := func(name string, c audit.Counts) {
		rows = append(rows, append(numbers(name, c.Resources, c.Mandatory, c.Advisory, c.Excepted, c.Unchecked), coverage(c.Coverage)))
	}
	more := len(stacks) - maxOthers
	if more > 1 && !verbose {
		slices.SortStableFunc(stacks, func(a, b row) int {
			return cmp.Or(b.counts.Mandatory-a.counts.Mandatory, b.counts.Advisory-a.counts.Advisory)
		})
		stacks = stacks[:maxOthers]
	}
	for _, stack := range stacks {
		add(stack.name, stack.counts)
	}
	if len(stacks) < len(r.Stacks) {
		add(fmt.Sprintf("Total, with %d more", more), r.Counts())
	} else if len(stacks) > 1 {
		add("Total", r.Counts())
	}
	return rows
}

func stackLabel(name, file string, named map[string]int) string {
	if named[name] > 1 {
		return name + " (" + FileName(file) + ")"
	}
	return name
}

func numbers(name string, values ...int) []string {
	row := []string{name}
	for _, value := range values {
		row = append(row, strconv.Itoa(value))
	}
	return row
}

// unusedMessage words one part of an exception that matched nothing.
func unusedMessage(unused audit.Unused) string {
	policies := strings.Join(unused.Policies, ", ")
	switch {
	case unused.Cause == audit.UnknownPolicy && unused.Suggestion != "":
		return fmt.Sprintf("the pack has no policy %q; did you mean %q?", policies, unused.Suggestion)
	case unused.Cause == audit.UnknownPolicy:
		return fmt.Sprintf("the pack has no policy %q", policies)
	case unused.Target == "":
		return policies + " has no finding on any of the entry's targets"
	case unused.Cause == audit.NoResource:
		return "the stack has no resource " + unused.Target
	case unused.Cause == audit.NotChecked:
		return policies + " could not check " + unused.Target + ", so a deployment may still need the exception"
	case unused.Cause == audit.NotAudited:
		return unused.Target + " is in none of the audited state"
	}
	return policies + " has no finding on " + unused.Target
}

// unusedLines words the unused exceptions for people. One config file serves many stacks, so the targets in stacks
// that were not audited are only counted.
func unusedLines(all []audit.Unused, verbose bool) []string {
	var lines, ids []string
	elsewhere := map[string]int{}
	for _, unused := range all {
		if unused.Cause != audit.NotAudited || verbose {
			lines = append(lines, unused.ID+": "+unusedMessage(unused))
		} else if elsewhere[unused.ID]++; elsewhere[unused.ID] == 1 {
			ids = append(ids, unused.ID)
		}
	}
	for _, id := range ids {
		lines = append(lines, id+": "+Count(elsewhere[id], "target")+" outside the audited state, which may still be needed")
	}
	return lines
}
