package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
)

const defaultReason = "Was there before the policy was enforced"

type auditFlags struct {
	config, reason  string
	writeExceptions bool
	output          report.Options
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
  %[1]s audit --config policy.json --write-exceptions --reason "OPS-12" exports/`, a.pack.Name),
		Args: needsFiles("a state file or a folder"),
		RunE: func(command *cobra.Command, args []string) error {
			if err := flags.validate(command.Flags().Changed("reason")); err != nil {
				return err
			}
			return a.audit(flags, args)
		},
	}
	addConfigFlag(command, &flags.config)
	a.addStackFlags(command)
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.SARIF, report.Markdown)
	command.Flags().BoolVar(&flags.output.Verbose, "verbose", false, "list excepted findings and unchecked values too")
	command.Flags().BoolVar(&flags.writeExceptions, "write-exceptions", false, "add an exception for today's findings to the --config file")
	command.Flags().StringVar(&flags.reason, "reason", defaultReason, "the written exception's `reason`")
	return command
}

func (f auditFlags) validate(reasonGiven bool) error {
	switch {
	case f.writeExceptions && f.config == "":
		return errors.New("--write-exceptions writes to the --config file; name one, which need not exist yet")
	case reasonGiven && !f.writeExceptions:
		return errors.New("--reason goes with --write-exceptions")
	case strings.TrimSpace(f.reason) == "":
		return errors.New("--reason is empty, and Pulumi refuses an exception without one")
	}
	return nil
}

func (a *app) audit(flags auditFlags, args []string) error {
	config, err := a.loadConfig(flags.config)
	if flags.writeExceptions && errors.Is(err, fs.ErrNotExist) {
		config, err = &packconfig.File{}, nil
	}
	if err != nil {
		return err
	}
	auditor, err := audit.New(a.pack, config)
	if err != nil {
		return inConfig(flags.config, err)
	}
	inputs, err := a.stateInputs(args, flags.config)
	if err != nil {
		return err
	}
	result := auditor.Run(inputs)
	var written string
	var writeErr error
	if flags.writeExceptions {
		written, writeErr = writeExceptions(flags, config, result)
	}
	flags.output.Colour = a.colour()
	err = report.Audit(a.stdout, result, flags.output)
	a.finish(result.Unread, result.Counts().Mandatory > 0)
	if written != "" {
		a.say("note", written+gaps(result))
	}
	return errors.Join(err, writeErr)
}

// writeExceptions only ever adds, so an input that could not be read costs no exception. The result then shows the
// findings as the new file has them.
func writeExceptions(flags auditFlags, config *packconfig.File, result *audit.Report) (string, error) {
	targets, count := result.Baseline()
	if count == 0 {
		return "no finding needs an exception, so " + flags.config + " was not written", nil
	}
	text, err := config.WithExceptions(flags.reason, targets)
	if err == nil {
		config, err = packconfig.Parse(text)
	}
	if err == nil {
		err = packconfig.Save(flags.config, text)
	}
	if err != nil {
		return "", fmt.Errorf("the exceptions were not written to %s: %w", flags.config, err)
	}
	result.Except(config.Exceptions)
	return "excepted " + report.Count(count, "finding") + " in " + flags.config, nil
}

// gaps words where an old fault may be that got no exception, and so would block.
func gaps(result *audit.Report) string {
	var text string
	if len(result.Failed) > 0 {
		text += "\nthe inputs that could not be read got no new exceptions; mend them and run this again"
	}
	if unchecked := result.Counts().Unchecked; unchecked > 0 {
		text += "\n" + report.Count(unchecked, "unchecked value") + " got no exception; to check secrets, export with --show-secrets"
	}
	return text
}
