package report

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
)

// style is a parameter of the terminal's Select Graphic Rendition sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// terminal writes lines of text. An error in writing shows in Flush.
type terminal struct {
	*bufio.Writer
	Options
}

func newTerminal(w io.Writer, options Options) terminal { return terminal{bufio.NewWriter(w), options} }

func (t terminal) line(parts ...string) {
	for _, part := range parts {
		_, _ = t.WriteString(part)
	}
	_ = t.WriteByte('\n')
}

// paint makes text safe for the terminal, and colours it.
func (t terminal) paint(s style, text string) string {
	text = printable.Line(text)
	if !t.Colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t terminal) level(finding audit.Finding) string {
	switch {
	case finding.Status == audit.StatusFixed:
		return t.paint(green, levelOf(finding))
	case finding.Excepted(), finding.Status == audit.StatusOld:
		return t.paint(faint, levelOf(finding))
	case finding.Level == check.Mandatory:
		return t.paint(red, levelOf(finding))
	}
	return t.paint(yellow, levelOf(finding))
}

func (t terminal) verdict(counts audit.Counts, rest string) {
	s := green
	if counts.Mandatory > 0 {
		s = red
	} else if counts.Advisory > 0 {
		s = yellow
	}
	t.line(t.paint(s, verdict(counts)), rest)
}

// excerpt shows the faulty line of user data, and points at the column.
func (t terminal) excerpt(indent string, finding check.Finding) {
	if finding.Excerpt == "" {
		return
	}
	number := ""
	if finding.Line > 0 {
		number = strconv.Itoa(finding.Line)
	}
	t.line(indent, t.paint(faint, number+" | "), t.paint(plain, finding.Excerpt))
	characters := []rune(finding.Excerpt)
	if finding.Column < 1 || finding.Column > len(characters) {
		return
	}
	// An escape, a redaction or a wide character before the column has moved it.
	if !strings.ContainsFunc(string(characters[:finding.Column-1]), func(r rune) bool { return r == '\\' || r == '[' || r > '~' }) {
		t.line(indent, t.paint(faint, strings.Repeat(" ", len(number))+" | "), strings.Repeat(" ", finding.Column-1), t.paint(bold, "^"))
	}
}

// table aligns the first column to the left and the others, which are numbers, to the right.
func (t terminal) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for n, row := range rows {
		var text strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if i == 0 {
				text.WriteString(cell + padding)
			} else {
				text.WriteString("  " + padding + cell)
			}
		}
		if n == 0 {
			t.line(t.paint(bold, text.String()))
		} else {
			t.line(text.String())
		}
	}
}
