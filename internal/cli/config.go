package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
)

var configCommands = []func(*app) *cobra.Command{(*app).configCheckCommand, (*app).configSchemaCommand, (*app).importTagPolicyCommand}

func (a *app) configCommand() *cobra.Command {
	config := &cobra.Command{
		Use:   "config",
		Short: "Work on the pack's config file",
		Args:  unknownCommand,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	for _, command := range configCommands {
		config.AddCommand(command(a))
	}
	return config
}

func (a *app) configSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the config file's JSON Schema, for editors",
		Example: fmt.Sprintf("  %s config schema > policy.schema.json", a.pack.Name),
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			schema, err := packconfig.Schema(a.pack)
			if err == nil {
				_, err = a.stdout.Write(schema)
			}
			return err
		},
	}
}

func (a *app) configCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE ...",
		Short: "Validate a config file",
		Long: `Validate a config file as a deployment would. It also refuses the mistakes that a deployment outlives, such as
a misspelt variable, and warns of what may have no effect. Exit status: 0 valid, 2 not.`,
		Example: fmt.Sprintf("  %s config check policy.json", a.pack.Name),
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 || slices.Contains(paths, "") {
				return errors.New("name a config file; if you did, is a variable unset?")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, paths []string) error {
			var errs []error
			for _, path := range paths {
				errs = append(errs, a.checkConfig(path))
			}
			return errors.Join(errs...)
		},
	}
}

func (a *app) checkConfig(path string) error {
	file, err := packconfig.Load(path)
	if err != nil {
		return err
	}
	var mistakes []error
	note := func(text string, mistake bool) {
		if mistake {
			mistakes = append(mistakes, errors.New(text))
		} else {
			a.say("warning", path+": "+text)
		}
	}
	for _, text := range slices.Concat(file.Warnings, file.Exceptions.TooLargeForCloud()) {
		note(text, slices.Contains(file.Mistakes, text))
	}
	runner, err := harness.NewRunner(a.pack.Policies, file.Policies)
	if err != nil {
		return inConfig(path, errors.Join(append(mistakes, err)...))
	}
	for _, warning := range runner.Warnings() {
		note(warning.String(), warning.Mistake)
	}
	for _, text := range unknownPolicies(file.Exceptions, harness.Names(a.pack.Policies)) {
		note(text, true)
	}
	if len(mistakes) > 0 {
		return inConfig(path, errors.Join(mistakes...))
	}
	_, err = fmt.Fprintln(a.stdout, printable.Line(path+" is valid."))
	return err
}

func unknownPolicies(exceptions packconfig.Exceptions, known []string) []string {
	var texts []string
	for _, exception := range exceptions.List {
		for _, match := range exception.Match {
			for _, policy := range match.Policies {
				if !slices.Contains(known, policy) {
					texts = append(texts, fmt.Sprintf("exception %q: unknown policy %q; %s", exception.ID, policy, suggest.Hint(policy, known)))
				}
			}
		}
	}
	return slices.Compact(texts)
}
