package report

import (
	"io"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
)

// Audit writes the result of `audit`.
func Audit(w io.Writer, r *audit.Report, options Options) error {
	switch options.Format {
	case JSON:
		return auditJSON(w, r)
	case SARIF:
		return writeSARIF(w, r, stateLocation)
	case Markdown:
		return auditMarkdown(w, r)
	default:
		return newTerminal(w, options).audit(r)
	}
}

func (t terminal) audit(r *audit.Report) error {
	for _, stack := range r.Stacks {
		t.stack(stack)
	}
	if lines := unusedLines(r.Unused, t.Verbose); len(lines) > 0 {
		t.line(t.paint(bold, "Exceptions that match nothing"))
		for _, line := range lines {
			t.line("  ", t.paint(plain, line))
		}
		t.line()
	}
	if len(r.Stacks) > 0 {
		t.table(summary(r, printable.Line))
		t.line(t.paint(faint, coverageMeaning(r.CoverageKeys, printable.Line)))
		t.line()
		t.verdict(r.Counts(), " in "+Count(len(r.Stacks), "stack")+"."+failures(r.Unread))
	}
	return t.Flush()
}

func (t terminal) stack(stack *audit.Stack) {
	shown := slices.DeleteFunc(slices.Clone(stack.Findings), func(f audit.Finding) bool { return f.Excepted() && !t.Verbose })
	if len(shown)+len(stack.Unchecked) == 0 && stack.Incomplete == "" {
		return
	}
	t.line(t.paint(bold, stack.Name), "  ", t.paint(faint, FileName(stack.File)))
	for i, finding := range shown {
		if i == 0 || shown[i-1].URN != finding.URN {
			t.line()
			t.line("  ", t.paint(bold, finding.Name), "  ", t.paint(faint, finding.URN))
		}
		t.line("    ", t.level(finding), "  ", t.paint(bold, finding.Policy), "  ", finding.Message())
		t.excerpt("      ", finding.Finding)
		for _, exception := range finding.Exceptions {
			t.line("      ", t.paint(faint, exception.ID+": "+exception.Reason))
		}
	}
	if len(shown) > 0 {
		t.line()
	}
	t.unchecked(stack)
	if stack.Incomplete != "" {
		t.line("  ", t.paint(yellow, stack.Incomplete))
	}
	if len(stack.Unchecked) > 0 || stack.Incomplete != "" {
		t.line()
	}
}

func (t terminal) unchecked(stack *audit.Stack) {
	if t.Verbose {
		for _, unchecked := range stack.Unchecked {
			t.line("  unchecked  ", t.paint(bold, unchecked.Policy), "  ", unchecked.Message(), "  ", t.paint(faint, unchecked.URN))
		}
		return
	}
	byReason := map[string]int{}
	for _, unchecked := range stack.UncheckedValues() {
		byReason[unchecked.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		t.line("  ", t.paint(faint, Count(byReason[reason], "value")+" unchecked: "+reason))
	}
}
