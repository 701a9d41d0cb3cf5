package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

const defaultReason = "Was there before the policy was enforced"

type auditFlags struct {
	config, base, reason                  string
	writeBaseline, prune, writeExceptions bool
	output                                report.Options
}

func (a *app) auditCommand() *cobra.Command {
	flags := auditFlags{output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "audit [flags] FILE|DIR|- ...",
		Short: "Run the policies on saved state",
		Long: `Run the policies on stack exports, a file backend's checkpoints, or the output of "pulumi preview --json".
It needs no login. A secret that is still encrypted is counted as unchecked.`,
		Example: fmt.Sprintf(`  pulumi stack export | %[1]s audit -
  %[1]s audit --config policy.json --format markdown exports/
  %[1]s audit --config policy.json --write-baseline --prune exports/
  %[1]s audit --config policy.json --base state.json preview.json`, a.pack.Name),
		Args: needsFiles("a state file or a folder"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.validate(command.Flags().Changed("reason"), args); err != nil {
				return err
			}
			return a.audit(flags, args)
		},
	}
	addConfigFlag(command, &flags.config)
	a.addStackFlags(command)
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.SARIF, report.Markdown)
	addPathFlag(command, &flags.base, "base", "earlier `state` of the same stacks; only faults that it lacks decide the exit status")
	command.Flags().StringVar(&flags.output.ProjectDir, "project-dir", "", "the `folder` of Pulumi.yaml, to put before the program's file names")
	command.Flags().BoolVar(&flags.output.Verbose, "verbose", false, "list every finding, stack and unchecked value")
	command.Flags().BoolVar(&flags.writeBaseline, "write-baseline", false, "record today's faults in the --config file, so that only new ones block")
	command.Flags().BoolVar(&flags.prune, "prune", false, "also take the faults that are gone out of the baseline")
	command.Flags().BoolVar(&flags.writeExceptions, "write-exceptions", false, "add Pulumi exceptions for today's findings to the --config file")
	command.Flags().StringVar(&flags.reason, "reason", defaultReason, "the written exceptions' `reason`")
	return command
}

func (f auditFlags) writes() bool { return f.writeBaseline || f.writeExceptions }

func (f auditFlags) validate(reasonGiven bool, args []string) error {
	switch {
	case f.writeBaseline && f.writeExceptions:
		return errors.New("give --write-baseline or --write-exceptions; an exception would let new faults past the baseline")
	case f.writeBaseline && f.config == "":
		return errors.New("--write-baseline writes to the --config file; name one, which need not exist yet")
	case f.writeExceptions && f.config == "":
		return errors.New("--write-exceptions writes to the --config file; name one, which need not exist yet")
	case f.writes() && f.base != "":
		return errors.New("--base only compares; record faults in a run of its own")
	case f.base == state.Stdin && slices.Contains(args, state.Stdin):
		return errors.New("standard input can be the base or what is compared with it, but not both")
	case f.prune && !f.writeBaseline:
		return errors.New("--prune goes with --write-baseline")
	case reasonGiven && !f.writeExceptions:
		return errors.New("--reason goes with --write-exceptions")
	case strings.TrimSpace(f.reason) == "":
		return errors.New("--reason is empty, and Pulumi refuses an exception without one")
	}
	return nil
}

func (a *app) audit(flags auditFlags, args []string) error {
	config, err := a.loadConfig(flags.config)
	if flags.writes() && errors.Is(err, fs.ErrNotExist) {
		config, err = &packconfig.File{}, nil
	}
	if err != nil {
		return err
	}
	auditor, err := audit.New(a.pack, config)
	if err != nil {
		return inConfig(flags.config, err)
	}
	for _, warning := range auditor.Warnings() {
		a.say("warning", flags.config+": "+warning.String())
	}
	result, err := a.runAudit(auditor, flags, args)
	if err != nil {
		return err
	}
	written, writeErr := record(flags, result)
	flags.output.Colour, flags.output.ProjectDir = a.colour(), filepath.ToSlash(flags.output.ProjectDir)
	err = report.Audit(a.stdout, result, flags.output)
	a.finish(result.Unread, result.Counts().Mandatory > 0)
	if written != "" {
		a.say("note", written)
	}
	return errors.Join(err, writeErr)
}

func (a *app) runAudit(auditor *audit.Auditor, flags auditFlags, args []string) (*audit.Report, error) {
	inputs, err := a.stateInputs(args, flags.config)
	switch {
	case err != nil:
		return nil, err
	case flags.writeBaseline:
		return auditor.Unabridged().Run(inputs), nil
	case flags.base == "":
		return auditor.Run(inputs), nil
	}
	base, err := a.stateInputs([]string{flags.base}, flags.config)
	if err != nil {
		return nil, err
	}
	// Where both lie in one folder, a file that was named belongs to the side that named it.
	base.Files, inputs.Files = state.Except(base.Files, inputs.Files), state.Except(inputs.Files, base.Files)
	result, unknown := auditor.Compare(base, inputs)
	for _, stack := range unknown {
		a.say("note", "the base has no stack "+stack+", so each of its findings is new")
	}
	return result, nil
}
