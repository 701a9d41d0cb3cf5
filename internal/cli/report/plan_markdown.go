package report

import (
	"io"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/saved/plan"
)

func planMarkdown(w io.Writer, forecast *plan.Plan) error {
	var c comment
	c.text.WriteString("## Auto-tag plan\n\n**" + planVerdict(forecast) + "**" + failures(forecast.Unread) + "\n")
	for _, limit := range planLimits(forecast) {
		c.text.WriteString("\n" + limit + "\n")
	}
	if len(forecast.Stacks) > 0 {
		c.table(planSummary(forecast, code, false))
	}
	c.failures(forecast.Unread)
	for _, stack := range forecast.Stacks {
		c.section(code(stack.Name) + ": take note")
		if stack.Incomplete != "" {
			c.item(stack.Incomplete)
		}
		for _, refusal := range stack.Refusals {
			c.item("**refused** in " + code(refusal.Name) + ": " + code(refusal.Message) + "<br>" + code(refusal.URN))
		}
		for _, doubt := range stack.Doubts {
			if doubt.Blocks {
				c.item("**unknown** for " + code(doubt.Name) + ": " + code(doubt.Reason) + "<br>" + code(doubt.URN))
			}
		}
	}
	c.section("Exclude patterns that match nothing")
	for _, pattern := range forecast.UnusedExcludes {
		c.item(code(pattern))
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
	for _, line := range details(change, stack) {
		lines = append(lines, code(line))
	}
	c.item(strings.Join(lines, "<br>"))
}
