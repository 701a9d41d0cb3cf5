package report

import (
	"io"
	"strconv"

	"github.com/plumbline-iac/plumbline/internal/saved/audit"
)

// Check writes the result of `check`, in which each of the report's stacks is a user-data file.
func Check(w io.Writer, r *audit.Report, options Options) error {
	switch options.Format {
	case JSON:
		return checkJSON(w, r)
	case SARIF:
		return writeSARIF(w, r, userDataLocation)
	case Markdown:
		return checkMarkdown(w, r)
	default:
		return newTerminal(w, options).check(r)
	}
}

func (t terminal) check(r *audit.Report) error {
	for _, file := range r.Stacks {
		for _, finding := range file.Findings {
			t.line(t.paint(bold, position(file, finding)+":"), " ", t.level(finding), ": ", withoutLine(finding), " ",
				t.paint(faint, "["+finding.Policy+"]"))
			t.excerpt("  ", finding.Finding)
		}
		for _, unchecked := range file.Unchecked {
			t.line(FileName(file.File), ": unchecked: ", unchecked.Message(), " ", t.paint(faint, "["+unchecked.Policy+"]"))
		}
	}
	if len(r.Stacks) > 0 {
		t.verdict(r.Counts(), " in "+Count(len(r.Stacks), "file")+"."+failures(r.Unread))
	}
	return t.Flush()
}

// position is file:line:column, as editors read it. A fault of the whole file is put at its start.
func position(file *audit.Stack, finding audit.Finding) string {
	return FileName(file.File) + ":" + strconv.Itoa(max(finding.Line, 1)) + ":" + strconv.Itoa(max(finding.Column, 1))
}

func withoutLine(finding audit.Finding) string {
	finding.Line = 0
	return finding.Message()
}
