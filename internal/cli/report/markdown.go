package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// GitHub refuses a comment of over 65,536 characters. Tables get a part of that, so that findings are always shown.
const (
	commentSize = 60_000
	tableSize   = 20_000
	// maxListed keeps a list that needs no action from crowding out the findings.
	maxListed = 20
)

// comment is Markdown that stops growing when a pull-request comment is full.
type comment struct {
	text    strings.Builder
	heading string
	dropped int
}

// section starts a heading, which is written only if an item follows.
func (c *comment) section(heading string) { c.heading = "\n### " + heading + "\n\n" }

func (c *comment) item(text string) {
	if c.dropped > 0 || c.text.Len()+len(c.heading)+len(text) > commentSize {
		c.dropped++
		return
	}
	c.text.WriteString(c.heading + "- " + text + "\n")
	c.heading = ""
}

// table always keeps its last row, the total.
func (c *comment) table(rows [][]string) {
	c.text.WriteString("\n")
	var dropped int
	for n, row := range rows {
		if n > 0 && n < len(rows)-1 && c.text.Len() > tableSize {
			dropped++
			continue
		}
		if dropped > 0 {
			c.text.WriteString("| and " + Count(dropped, "more stack") + " |" + strings.Repeat(" |", len(row)-1) + "\n")
		}
		for _, cell := range row {
			c.text.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		c.text.WriteString("|\n")
		if n == 0 {
			c.text.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
		}
	}
}

func (c *comment) failures(unread state.Unread) {
	c.section("Could not be read")
	for _, failure := range unread.Failed {
		c.item(code(FileName(failure.File) + ": " + failure.Err.Error()))
	}
	c.section("Skipped files")
	for _, skipped := range unread.Skipped[:min(len(unread.Skipped), maxListed)] {
		c.item(code(FileName(skipped.File) + ": " + skipped.Err.Error()))
	}
	if more := len(unread.Skipped) - maxListed; more > 0 {
		c.item("and " + Count(more, "more file"))
	}
}

func (c *comment) finding(subject string, finding audit.Finding, message string) {
	text := fmt.Sprintf("**%s** %s in %s<br>%s", levelOf(finding), code(finding.Policy), subject, code(message))
	if finding.Excerpt != "" {
		text += "<br>" + code(fmt.Sprintf("%d | %s", finding.Line, finding.Excerpt))
	}
	c.item(text)
}

func (c *comment) write(w io.Writer) error {
	if c.dropped > 0 {
		c.text.WriteString("\nThis comment has no room for " + Count(c.dropped, "more item") + ". The text and JSON formats list all.\n")
	}
	_, err := io.WriteString(w, c.text.String())
	return err
}

// code puts users' text in a code span, the one place where it can be no link, tag, mention or emphasis.
func code(text string) string {
	text = printable.Line(printable.Shorten(text, 2000))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func auditMarkdown(w io.Writer, r *audit.Report, options Options) error {
	var c comment
	c.text.WriteString("## Policy audit\n\n**" + verdict(r.Counts()) + "** in " + Count(len(r.Stacks), "stack") + "." + failures(r.Unread) + "\n")
	listed := sections(r, options.Verbose)
	if len(r.Stacks) > 0 {
		c.table(summary(r, options.Verbose, code))
		c.text.WriteString("\n" + coverageMeaning(r, code) + "\n")
	}
	if rows := commonFaults(r, listed, func(name string) string { return code(printable.Shorten(name, 100)) }); rows != nil {
		c.table(rows)
	}
	c.failures(r.Unread)
	// What blocks comes first, so that it is never what is cut.
	for _, section := range listed {
		c.section(section.title)
		for _, each := range section.entries {
			subject := code(each.URN)
			if source := options.source(each.Finding).String(); source != "" {
				subject += " at " + code(source)
			}
			c.finding(subject, *each.Finding, each.Message())
		}
		if rest := section.rest(code); rest != "" {
			c.item(rest)
		}
	}
	for _, note := range notes(r, options.Verbose) {
		c.section(note.title)
		for _, line := range note.lines {
			c.item(code(line))
		}
	}
	return c.write(w)
}

func checkMarkdown(w io.Writer, r *audit.Report) error {
	var c comment
	c.text.WriteString("## User-data check\n\n**" + verdict(r.Counts()) + "** in " + Count(len(r.Stacks), "file") + "." + failures(r.Unread) + "\n")
	c.failures(r.Unread)
	c.section("Findings")
	for _, file := range r.Stacks {
		for _, finding := range file.Findings {
			c.finding(code(position(file, finding)), finding, withoutLine(finding))
		}
	}
	return c.write(w)
}
