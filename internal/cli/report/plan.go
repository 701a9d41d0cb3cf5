package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/saved/plan"
)

// effects words each forecast.Effect for people and for JSON.
var effects = [...]struct {
	words, name string
	style       style
}{
	plan.InPlace:            {"in place", "in-place", green},
	plan.NewTemplateVersion: {"new template version", "new-template-version", yellow},
	plan.NodeRoll:           {"node roll", "node-roll", red},
	plan.Replacement:        {"replacement", "replacement", red},
}

// Plan writes the result of `plan`.
func Plan(w io.Writer, forecast *plan.Plan, options Options) error {
	switch options.Format {
	case JSON:
		return planJSON(w, forecast)
	case Markdown:
		return planMarkdown(w, forecast)
	default:
		return newTerminal(w, options).plan(forecast)
	}
}

func (t terminal) plan(forecast *plan.Plan) error {
	for _, stack := range forecast.Stacks {
		t.line(t.paint(bold, stack.Name), "  ", t.paint(faint, FileName(stack.File)))
		// The worst comes last, next to the summary.
		for _, change := range slices.SortedStableFunc(slices.Values(stack.Changes), func(a, b *plan.Change) int { return cmp.Compare(a.Effect, b.Effect) }) {
			effect := effects[change.Effect]
			t.line("  ", t.paint(effect.style, effect.words), "  ", t.paint(bold, change.Name), "  ", t.paint(faint, change.Type))
			for _, line := range editLines(change.Edits) {
				t.line("      ", t.paint(plain, line))
			}
			for _, group := range change.Groups {
				t.line("      ", t.paint(plain, groupLine(group, stack.Name)))
			}
		}
		for _, refusal := range stack.Refusals {
			t.line("  ", t.paint(red, "refused"), "  ", t.paint(bold, refusal.Name), "  ", t.paint(plain, refusal.Message))
		}
		for _, line := range skipLines(stack.Skips, t.Verbose) {
			t.line("  ", t.paint(faint, "skipped  "+line))
		}
		if stack.Incomplete != "" {
			t.line("  ", t.paint(yellow, stack.Incomplete))
		}
		t.line()
	}
	if len(forecast.Stacks) > 0 {
		t.table(planSummary(forecast, printable.Line))
		t.line()
		t.line(t.paint(bold, planVerdict(forecast)), failures(forecast.Unread))
	}
	return t.Flush()
}

// editLines gives a line for each place. Edits come grouped by place.
func editLines(edits []plan.Edit) []string {
	var lines []string
	for i, edit := range edits {
		text := fmt.Sprintf("%s=%q", edit.Key, edit.Value)
		switch {
		case edit.Deferred:
			text = edit.Key + "=(known at deployment)"
		case edit.Key == "" && edit.Value == "":
			text = "the map becomes a list"
		case edit.Key == "":
			text = edit.Value
		}
		if i > 0 && edits[i-1].Path == edit.Path {
			lines[len(lines)-1] += ", " + text
		} else {
			lines = append(lines, "+ "+edit.Path+": "+text)
		}
	}
	return lines
}

func groupLine(group plan.Group, stack string) string {
	place := group.Type
	if group.Stack != stack {
		place += " in " + group.Stack
	}
	return fmt.Sprintf("%s (%s) %s: %s", group.Name, place, strings.ReplaceAll(string(group.Outcome), "-", " "), group.Reason)
}

// skipLines gives a line for each reason, or when verbose for each skip.
func skipLines(skips []plan.Skip, verbose bool) []string {
	var lines []string
	byReason := map[string][]string{}
	for _, skip := range skips {
		if verbose {
			place := strings.Join(strings.Fields(skip.Path+" "+skip.Key), " ")
			lines = append(lines, strings.TrimSpace(skip.Name+" ("+skip.Type+") "+place)+": "+skip.Reason)
		} else if names := byReason[skip.Reason]; len(names) == 0 || names[len(names)-1] != skip.Name {
			byReason[skip.Reason] = append(names, skip.Name)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		const shown = 3
		names := byReason[reason]
		line := strings.Join(names[:min(len(names), shown)], ", ")
		if len(names) > shown {
			line += fmt.Sprintf(" and %d more", len(names)-shown)
		}
		lines = append(lines, line+": "+reason)
	}
	return lines
}

func planSummary(forecast *plan.Plan, quote func(string) string) [][]string {
	rows := [][]string{{"Stack", "Resources", "In place", "New version", "Node roll", "Replacement", "Refused"}}
	add := func(name string, c plan.Counts) {
		rows = append(rows, numbers(name, c.Resources, c.InPlace, c.NewTemplateVersion, c.NodeRoll, c.Replacement, c.Refused))
	}
	named := map[string]int{}
	for _, stack := range forecast.Stacks {
		named[stack.Name]++
	}
	for _, stack := range forecast.Stacks {
		add(quote(stackLabel(stack.Name, stack.File, named)), plan.Count(stack))
	}
	if len(forecast.Stacks) > 1 {
		add("Total", plan.Count(forecast.Stacks...))
	}
	return rows
}

func planVerdict(forecast *plan.Plan) string {
	c := plan.Count(forecast.Stacks...)
	text := "Auto-tagging would change nothing."
	if changed := c.InPlace + c.NewTemplateVersion + c.NodeRoll + c.Replacement; changed > 0 {
		text = fmt.Sprintf("Auto-tagging would change %s, with %s and %s.",
			Count(changed, "resource"), Count(c.NodeRoll, "node roll"), Count(c.Replacement, "replacement"))
	}
	if c.Refused > 0 {
		text += " " + Count(c.Refused, "tag") + " would be refused."
	}
	return text
}

func planMarkdown(w io.Writer, forecast *plan.Plan) error {
	var c comment
	c.text.WriteString("## Auto-tag plan\n\n**" + planVerdict(forecast) + "**" + failures(forecast.Unread) + "\n")
	if len(forecast.Stacks) > 0 {
		c.table(planSummary(forecast, code))
	}
	c.failures(forecast.Unread)
	for _, stack := range forecast.Stacks {
		c.section(code(stack.Name) + ": take note")
		if stack.Incomplete != "" {
			c.item(stack.Incomplete)
		}
		for _, refusal := range stack.Refusals {
			c.item("**refused** in " + code(refusal.Name) + ": " + code(refusal.Message))
		}
	}
	for effect := plan.Replacement; effect >= plan.InPlace; effect-- {
		for _, stack := range forecast.Stacks {
			c.section(code(stack.Name) + ": " + effects[effect].words)
			for _, change := range stack.Changes {
				if change.Effect == effect {
					c.change(change, stack.Name)
				}
			}
		}
	}
	return c.write(w)
}

func (c *comment) change(change *plan.Change, stack string) {
	lines := []string{code(change.Name) + " (" + code(change.Type) + ")"}
	for _, line := range editLines(change.Edits) {
		lines = append(lines, code(line))
	}
	for _, group := range change.Groups {
		lines = append(lines, code(groupLine(group, stack)))
	}
	c.item(strings.Join(lines, "<br>"))
}
