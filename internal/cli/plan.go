package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/plan"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type planFlags struct {
	config, from     string
	failOnDisruption bool
	output           report.Options
}

func (a *app) planCommand() *cobra.Command {
	flags := planFlags{output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "plan [--from FILE] [--config FILE] [flags] FILE|DIR|- ...",
		Short: "Say what auto-tagging would change, and how disruptive each change is",
		Long: `Say what the config's auto-tag settings would change in each resource of saved state, and sort each change into:
in place, new launch-template version, node roll, or replacement. It changes nothing.
With --from, it also sees changed values, dropped keys and tagging that stops. Given a preview, it also reports the
rolls that the program's own edits cause. It exits with 1 when a tag would be refused.`,
		Example: fmt.Sprintf(`  pulumi stack export | %[1]s plan --config policy.json -
  %[1]s plan --from deployed.json --config policy.json --fail-on-disruption exports/
  pulumi preview --json --show-sames | %[1]s plan --config policy.json --fail-on-disruption -`, a.pack.Name),
		Args: needsFiles("a state file or a folder"),
		RunE: func(_ *cobra.Command, args []string) error { return a.plan(flags, args) },
	}
	addConfigFlag(command, &flags.config)
	addPathFlag(command, &flags.from, "from", "the config `file` that the stacks were last deployed with")
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.Markdown)
	command.Flags().BoolVar(&flags.output.Verbose, "verbose", false, "list every change and every skip")
	command.Flags().BoolVar(&flags.failOnDisruption, "fail-on-disruption", false, "exit with 1 if nodes may roll or a resource would be replaced")
	a.addStackFlags(command)
	return command
}

func (a *app) plan(flags planFlags, args []string) error {
	planner, err := a.planner(flags)
	if err != nil {
		return err
	}
	inputs, err := a.stateInputs(args, flags.config, flags.from)
	if err != nil {
		return err
	}
	forecast := planner.Run(inputs)
	if planner.Idle() && forecast.FromUnknown {
		return inConfig(flags.config, errors.New(`there is nothing to plan for saved state: it needs --config with tags, as in `+
			`{"auto-tag": {"tags": {"Owner": "payments"}}}, or --from with the deployed config to plan their removal`))
	}
	for _, warning := range forecast.Warnings {
		a.say("warning", warning)
	}
	for _, stack := range forecast.Stacks {
		// The groups that would roll are unchanged in the preview, so they are what it leaves out.
		failed := func(failure state.Failure) bool { return failure.File == stack.File }
		if flags.failOnDisruption && stack.Incomplete != "" && !slices.ContainsFunc(forecast.Failed, failed) {
			forecast.Failed = append(forecast.Failed, state.Failure{File: stack.File, Err: errors.New(stack.Incomplete)})
		}
	}
	flags.output.Colour = a.colour()
	err = report.Plan(a.stdout, forecast, flags.output)
	counts := plan.Count(forecast.Stacks...)
	a.finish(forecast.Unread, counts.Refused > 0 || flags.failOnDisruption && counts.Disruptive())
	return err
}

func (a *app) planner(flags planFlags) (*plan.Planner, error) {
	if flags.config == "" && flags.from != "" {
		return nil, errors.New("--from needs --config, the file to deploy")
	}
	to, err := a.planConfig(flags.config, flags.from != "")
	if err != nil {
		return nil, err
	}
	for _, warning := range to.Warnings {
		a.say("warning", flags.config+": "+warning.String())
	}
	if flags.from == "" {
		return plan.New(to), nil
	}
	from, err := a.planConfig(flags.from, true)
	if err != nil {
		return nil, err
	}
	return plan.NewChange(from, to), nil
}

func (a *app) planConfig(path string, levelCounts bool) (*plan.Config, error) {
	file, err := a.loadConfig(path)
	if err != nil {
		return nil, err
	}
	config, err := plan.ReadConfig(a.pack, file.Policies)
	if err != nil {
		return nil, inConfig(path, err)
	}
	if levelCounts && config.Level != check.Remediate {
		a.say("note", fmt.Sprintf("%s: auto-tag is %s, so it adds no tags", path, config.Level))
	}
	return config, nil
}
