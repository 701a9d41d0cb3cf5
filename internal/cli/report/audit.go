package report

import (
	"io"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
)

// Audit writes the result of `audit`.
func Audit(w io.Writer, r *audit.Report, options Options) error {
	switch options.Format {
	case JSON:
		return auditJSON(w, r, options)
	case SARIF:
		return writeSARIF(w, r, options.stateLocation)
	case Markdown:
		return auditMarkdown(w, r, options)
	default:
		return newTerminal(w, options).audit(r)
	}
}

func (t terminal) audit(r *audit.Report) error {
	if len(r.Stacks) == 0 {
		return nil
	}
	t.verdict(r.Counts(), " in "+Count(len(r.Stacks), "stack")+"."+failures(r.Unread))
	t.line()
	t.table(summary(r, t.Verbose, printable.Line))
	t.line(t.paint(faint, coverageMeaning(r, printable.Line)))
	listed := sections(r, t.Verbose)
	if rows := commonFaults(r, listed, func(name string) string { return printable.Line(printable.Shorten(name, 100)) }); rows != nil {
		t.line()
		t.table(rows)
	}
	for _, each := range listed {
		t.section(each)
	}
	for _, each := range notes(r, t.Verbose) {
		t.line()
		t.line(t.paint(bold, each.title))
		for _, line := range each.lines {
			t.line("  ", t.paint(plain, line))
		}
	}
	return t.Flush()
}

func (t terminal) section(s section) {
	var previous entry
	for _, each := range s.entries {
		if each.stack != previous.stack {
			t.line()
			t.line(t.paint(bold, s.title+" in "+each.stack.Name), "  ", t.paint(faint, FileName(each.stack.File)))
		}
		if each.stack != previous.stack || each.URN != previous.URN {
			place := each.URN
			if source := t.source(each.Finding).String(); source != "" {
				place = source + "  " + place
			}
			t.line("  ", t.paint(bold, each.Name), "  ", t.paint(faint, place))
		}
		t.line("    ", t.level(*each.Finding), "  ", t.paint(bold, each.Policy), "  ", each.Message())
		t.excerpt("      ", each.Finding.Finding)
		for _, exception := range each.Exceptions {
			t.line("      ", t.paint(faint, exception.ID+": "+exception.Reason))
		}
		previous = each
	}
	if rest := s.rest(printable.Line); rest != "" {
		t.line()
		t.line(t.paint(faint, rest))
	}
}
