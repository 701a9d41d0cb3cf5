package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/census"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type tagsFlags struct {
	config string
	by     census.By
	output report.Options
}

func (a *app) tagsCommand() *cobra.Command {
	flags := tagsFlags{output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "tags [flags] FILE|DIR|- ...",
		Short: "Count the tags in saved state",
		Long: `Count the share of resources that carries each key, provider defaults included, and list values and near misses.
It judges nothing: the exit status is 0 unless an input cannot be read.`,
		Example: fmt.Sprintf(`  %[1]s tags exports/
  %[1]s tags --by tag:team --stack-tags stacks.json --format csv exports/
  %[1]s tags --config policy.json --format html exports/ > census.html`, a.pack.Name),
		Args: needsFiles("a state file or a folder"),
		RunE: func(_ *cobra.Command, args []string) error { return a.tags(flags, args) },
	}
	addConfigFlag(command, &flags.config)
	a.addStackFlags(command)
	command.Flags().Func("by", "group by `stack|project|type|tag:KEY`; KEY is the stack's tag, or else the resource's", func(text string) (err error) {
		flags.by, err = census.ParseBy(text)
		return err
	})
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.CSV, report.HTML)
	command.Flags().BoolVar(&flags.output.Verbose, "verbose", false, "list every key and value in the text")
	return command
}

func (a *app) tags(flags tagsFlags, args []string) error {
	config, err := a.loadConfig(flags.config)
	if err != nil {
		return err
	}
	auditor, err := audit.New(a.pack, config)
	if err != nil {
		return inConfig(flags.config, err)
	}
	counter, err := census.NewCounter(config.Policies)
	if err != nil {
		return inConfig(flags.config, err)
	}
	inputs, err := a.stateInputs(args, flags.config)
	if err != nil {
		return err
	}
	withFindings := flags.config != "" && flags.output.Format == report.HTML
	type result struct {
		counted *census.Stack
		audited *audit.Stack
	}
	results, unread := state.Map(inputs, func(file string, saved *state.Stack) result {
		r := result{counted: counter.Stack(file, saved)}
		if withFindings {
			r.audited = auditor.Judge(file, saved)
		}
		return r
	})
	var counted []*census.Stack
	var audited []*audit.Stack
	for _, r := range results {
		counted, audited = append(counted, r.counted), append(audited, r.audited)
		if r.counted.Incomplete != "" {
			a.say("warning", r.counted.Name+": "+r.counted.Incomplete)
		}
	}
	if flags.by == "" && flags.output.Format == report.HTML {
		flags.by = census.ByTeam(counted)
	}
	out := report.Counted{Census: census.Sum(counted, flags.by), Unread: unread}
	if withFindings {
		out.Audit = auditor.Report(audited, unread)
	}
	flags.output.Colour = a.colour()
	err = report.Census(a.stdout, out, flags.output)
	a.finish(unread, false)
	return err
}
