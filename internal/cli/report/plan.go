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

// fewLines is how many harmless changes, stacks or doubts a report lists without --verbose.
const fewLines = 20

func (t terminal) plan(forecast *plan.Plan) error {
	if len(forecast.Stacks) == 0 {
		return t.Flush()
	}
	t.line(t.paint(bold, planVerdict(forecast)), failures(forecast.Unread))
	for _, limit := range planLimits(forecast) {
		t.line(t.paint(yellow, limit))
	}
	t.line()
	t.table(planSummary(forecast, printable.Line, t.Verbose))
	for _, stack := range forecast.Stacks {
		t.planSection(stack, t.needsAction(stack))
	}
	if len(forecast.UnusedExcludes) > 0 {
		t.line()
		t.line(t.paint(yellow, "Exclude patterns that match nothing: "+strings.Join(forecast.UnusedExcludes, ", ")))
	}
	counts := plan.Count(forecast.Stacks...)
	if harmless := counts.InPlace + counts.NewTemplateVersion; !t.Verbose && (harmless > fewLines || len(forecast.Stacks) > fewLines) {
		t.line()
		t.line(t.paint(faint, fmt.Sprintf("--verbose lists the rest: %s that disturb nothing, and what is skipped.", Count(harmless, "change"))))
		return t.Flush()
	}
	for _, stack := range forecast.Stacks {
		t.planSection(stack, t.harmless(stack))
	}
	return t.Flush()
}

// planSection writes painted lines under a stack's name, if there are any.
func (t terminal) planSection(stack *plan.Stack, lines []string) {
	if len(lines) > 0 {
		t.line()
		t.line(t.paint(bold, stack.Name), "  ", t.paint(faint, FileName(stack.File)))
	}
	for _, line := range lines {
		t.line("  ", line)
	}
}

// needsAction lists what would block or disturb, each with the URN that `exclude` takes.
func (t terminal) needsAction(stack *plan.Stack) []string {
	var lines []string
	if stack.Incomplete != "" {
		lines = append(lines, t.paint(yellow, stack.Incomplete))
	}
	trouble := func(label string, resource plan.Resource, text string) {
		lines = append(lines, t.paint(red, label)+"  "+t.paint(bold, resource.Name)+"  "+t.paint(plain, text), "    "+t.paint(faint, resource.URN))
	}
	for _, refusal := range stack.Refusals {
		trouble("refused", refusal.Resource, refusal.Message)
	}
	lines = append(lines, t.changeLines(stack, plan.Replacement, plan.NodeRoll)...)
	for _, doubt := range stack.Doubts {
		if doubt.Blocks {
			trouble("unknown", doubt.Resource, doubt.Reason)
		}
	}
	return lines
}

func (t terminal) harmless(stack *plan.Stack) []string {
	lines := t.changeLines(stack, plan.NewTemplateVersion, plan.InPlace)
	for _, doubt := range stack.Doubts {
		if !doubt.Blocks {
			lines = append(lines, t.paint(yellow, "in doubt")+"  "+t.paint(bold, doubt.Name)+"  "+t.paint(plain, doubt.Reason))
		}
	}
	for _, line := range skipLines(stack.Skips, t.Verbose) {
		lines = append(lines, t.paint(faint, "skipped  "+line))
	}
	return lines
}

func (t terminal) changeLines(stack *plan.Stack, wanted ...plan.Effect) []string {
	var lines []string
	for _, effect := range wanted {
		for _, change := range stack.Changes {
			if change.Effect != effect {
				continue
			}
			lines = append(lines, t.paint(effects[effect].style, effects[effect].words)+"  "+t.paint(bold, change.Name)+"  "+t.paint(faint, change.Type))
			for _, line := range details(change, stack.Name) {
				lines = append(lines, "    "+t.paint(plain, line))
			}
		}
	}
	return lines
}

// details gives a change's edits, a line for each place and kind, then the groups that it reaches.
func details(change *plan.Change, stack string) []string {
	var lines []string
	if change.Effect >= plan.NodeRoll {
		lines = append(lines, change.URN)
	}
	at := map[string]int{}
	for _, edit := range change.Edits {
		sign, text := editText(edit)
		start := sign + " " + edit.Path + ": "
		if i, started := at[start]; started {
			lines[i] += ", " + text
		} else {
			at[start], lines = len(lines), append(lines, start+text)
		}
	}
	if len(change.ProgramEdits) > 0 {
		lines = append(lines, "~ the program changes "+strings.Join(change.ProgramEdits, ", "))
	}
	for _, group := range change.Groups {
		lines = append(lines, groupLine(group, stack))
	}
	return lines
}

func editText(edit plan.Edit) (sign, text string) {
	sign, text = "+", fmt.Sprintf("%s=%q", edit.Key, edit.Value)
	switch {
	case edit.Removed:
		return "-", cmp.Or(edit.Key, edit.Value)
	case edit.Deferred && edit.Key == "":
		return "~", "(known at deployment)"
	case edit.Deferred:
		text = edit.Key + "=(known at deployment)"
	case edit.Key == "":
		text = edit.Value
	}
	switch {
	case edit.From != "":
		text += " (from " + edit.From + ")"
	case edit.Was != nil && *edit.Was == edit.Value && !edit.Deferred:
		sign, text = "~", text+" (propagateAtLaunch changes)"
	case edit.Was != nil:
		sign, text = "~", fmt.Sprintf("%s (was %q)", text, *edit.Was)
	}
	return sign, text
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

// planSummary has a row for each stack or, of many, for each that needs action.
func planSummary(forecast *plan.Plan, quote func(string) string, all bool) [][]string {
	rows := [][]string{{"Stack", "Resources", "In place", "New version", "Node roll", "Replacement", "Refused"}}
	add := func(name string, c plan.Counts) {
		rows = append(rows, numbers(name, c.Resources, c.InPlace, c.NewTemplateVersion, c.NodeRoll, c.Replacement, c.Refused))
	}
	named := map[string]int{}
	for _, stack := range forecast.Stacks {
		named[stack.Name]++
	}
	var quiet []*plan.Stack
	for _, stack := range forecast.Stacks {
		if counts := plan.Count(stack); all || len(forecast.Stacks) <= fewLines || counts.Disruptive() || counts.Refused > 0 {
			add(quote(stackLabel(stack.Name, stack.File, named)), counts)
		} else {
			quiet = append(quiet, stack)
		}
	}
	if len(quiet) > 0 {
		add(Count(len(quiet), "undisturbed stack"), plan.Count(quiet...))
	}
	if len(forecast.Stacks) > 1 {
		add("Total", plan.Count(forecast.Stacks...))
	}
	return rows
}

func planVerdict(forecast *plan.Plan) string {
	c, subject := plan.Count(forecast.Stacks...), "Auto-tagging"
	for _, stack := range forecast.Stacks {
		if stack.Preview {
			subject = "Tagging and the program's edits to nodes"
		}
	}
	text := subject + " would change nothing."
	switch {
	case c.Changed() > 0:
		text = fmt.Sprintf("%s would change %s, with %s and %s.", subject, Count(c.Changed(), "resource"), Count(c.NodeRoll, "node roll"), Count(c.Replacement, "replacement"))
	case forecast.FromUnknown:
		text = "Auto-tagging would add nothing."
	case forecast.Uncovers:
		text = "Auto-tagging would change nothing that state shows."
	}
	if c.Refused > 0 {
		text += " " + Count(c.Refused, "tag") + " would be refused."
	}
	if c.Unknown > 0 {
		text += " " + Count(c.Unknown, "resource") + " may be disturbed in a way that the input cannot show."
	}
	return text
}

// planLimits says what a forecast could not know.
func planLimits(forecast *plan.Plan) []string {
	if forecast.Uncovers {
		return []string{"State has no trace of the tags that the old config renamed, removed or overwrote, and they would come back; a preview made without the pack shows them."}
	}
	if !forecast.FromUnknown {
		return nil
	}
	text := "State does not say who wrote a tag, so a changed value, a dropped key or a new exclusion cannot be seen without --from and the deployed config."
	doubts := -plan.Count(forecast.Stacks...).Unknown
	for _, stack := range forecast.Stacks {
		doubts += len(stack.Doubts)
	}
	if doubts > 0 {
		text += " Such a change could disturb " + Count(doubts, "resource") + " beyond those counted here."
	}
	return []string{text}
}
