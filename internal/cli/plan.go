package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/plan"
)

type planFlags struct {
	config, organization string
	stackTags            []string
	failOnDisruption     bool
	output               report.Options
}

func (a *app) planCommand() *cobra.Command {
	flags := planFlags{output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "plan --config FILE [flags] FILE|DIR|- ...",
		Short: "Say what auto-tagging would change, and how disruptive each change is",
		Long: `Say what the config's auto-tag settings would add to each resource of saved state, and sort each change into:
in place, new launch-template version, node roll, or replacement. It changes nothing.
It exits with 1 when a tag would be refused.`,
		Example: fmt.Sprintf(`  pulumi stack export | %[1]s plan --config policy.json -
  %[1]s plan --config policy.json --fail-on-disruption exports/`, a.pack.Name),
		Args: needsFiles("a state file or a folder"),
		RunE: func(_ *cobra.Command, args []string) error { return a.plan(flags, args) },
	}
	addConfigFlag(command, &flags.config)
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.Markdown)
	command.Flags().BoolVar(&flags.output.Verbose, "verbose", false, "list every skip")
	command.Flags().BoolVar(&flags.failOnDisruption, "fail-on-disruption", false, "exit with 1 if nodes may roll or a resource would be replaced")
	command.Flags().StringVar(&flags.organization, "organization", "", "the `name` that ${organization} stands for")
	command.Flags().StringArrayVar(&flags.stackTags, "stack-tag", nil, "a stack tag, `KEY=VALUE`, for ${tag:KEY}; may be repeated")
	return command
}

func (a *app) plan(flags planFlags, args []string) error {
	if flags.config == "" {
		return errors.New("plan needs --config, a file with auto-tag's settings")
	}
	deployment := check.Deployment{Organization: flags.organization, Tags: map[string]string{}}
	for _, tag := range flags.stackTags {
		key, value, found := strings.Cut(tag, "=")
		if !found {
			return fmt.Errorf("--stack-tag takes KEY=VALUE, not %q", tag)
		}
		deployment.Tags[key] = value
	}
	config, err := a.loadConfig(flags.config)
	if err != nil {
		return err
	}
	planner, err := plan.New(a.pack, config.Policies, deployment)
	if err != nil {
		return inConfig(flags.config, err)
	}
	for _, warning := range planner.Warnings {
		a.say("warning", warning)
	}
	inputs, err := a.stateInputs(args, flags.config)
	if err != nil {
		return err
	}
	forecast := planner.Run(inputs)
	flags.output.Colour = a.colour()
	err = report.Plan(a.stdout, forecast, flags.output)
	counts := plan.Count(forecast.Stacks...)
	a.finish(forecast.Unread, counts.Refused > 0 || flags.failOnDisruption && counts.NodeRoll+counts.Replacement > 0)
	return err
}
