// Package cli is the command line of a pack: its commands, their flags and their exit statuses.
package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// The exit statuses.
const (
	passed      = 0
	blocked     = 1
	couldNotRun = 2
)

type app struct {
	pack           check.Pack
	stdin          io.Reader
	stdout, stderr io.Writer
	stacks         stackFlags
	status         int
}

// Main runs the command that args name, without the program's own name, and returns the exit status.
func Main(pack check.Pack, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{pack: pack, stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	// Given nil, cobra would read os.Args.
	root.SetArgs(append([]string{}, args...))
	if err := root.Execute(); err != nil {
		a.say("error", err.Error())
		return couldNotRun
	}
	return a.status
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   a.pack.Name,
		Short: a.pack.Description,
		Long: strings.TrimSpace(a.pack.Description + `

This program is also a Pulumi policy pack: give its path to "pulumi preview --policy-pack".
Exit status: 0 no mandatory finding, 1 at least one, 2 could not run.`),
		Version:       a.pack.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          unknownCommand,
		RunE:          func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.AddCommand(a.auditCommand(), a.planCommand(), a.tagsCommand(), a.checkCommand(), a.explainCommand(), a.configCommand(), a.bundleCommand())
	return root
}

func unknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	return fmt.Errorf("unknown command %q; %s", args[0], suggest.Hint(args[0], names))
}

func needsFiles(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("name " + what + ", or - for standard input; see " + command.CommandPath() + " --help")
		}
		return nil
	}
}

// say writes to standard error. Every line is marked, and made safe, since it may hold users' text.
func (a *app) say(kind, text string) {
	for line := range strings.SplitSeq(credential.Redact(text), "\n") {
		_, _ = fmt.Fprintf(a.stderr, "%s: %s\n", kind, printable.Line(line))
	}
}

// finish names the inputs that gave nothing, and sets the exit status. An unreadable input outranks a finding, since
// the verdict is then not whole.
func (a *app) finish(unread state.Unread, block bool) {
	for _, skipped := range unread.Skipped {
		a.say("note", "skipped "+report.FileName(skipped.File)+": "+skipped.Err.Error())
	}
	for _, failure := range unread.Failed {
		a.say("error", report.FileName(failure.File)+": "+failure.Err.Error())
	}
	switch {
	case len(unread.Failed) > 0:
		a.status = couldNotRun
	case block:
		a.status = blocked
	default:
		a.status = passed
	}
}
