package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// choice is a flag that takes one of a few words, in any case.
type choice[T ~string] struct {
	value *T
	words []string
}

// addChoice adds a flag with completion. Its default is what value holds.
func addChoice[T ~string](command *cobra.Command, value *T, name, usage string, choices ...T) {
	flag := choice[T]{value: value}
	for _, word := range choices {
		flag.words = append(flag.words, string(word))
	}
	command.Flags().Var(flag, name, usage)
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return strings.Join(c.words, "|") }

func (c choice[T]) Set(word string) error {
	if word = strings.ToLower(word); !slices.Contains(c.words, word) {
		return errors.New(suggest.Hint(word, c.words))
	}
	*c.value = T(word)
	return nil
}

// pathFlag refuses "", which an unset variable gives and which would pass for the flag left out.
type pathFlag struct{ path *string }

func (p pathFlag) String() string { return *p.path }

func (pathFlag) Type() string { return "file" }

func (p pathFlag) Set(path string) error {
	if strings.TrimSpace(path) == "" {
		return errors.New("it names no file; is a variable unset?")
	}
	*p.path = path
	return nil
}

// addPathFlag adds a flag that names a JSON file.
func addPathFlag(command *cobra.Command, path *string, name, usage string) {
	command.Flags().Var(pathFlag{path}, name, usage)
	_ = command.MarkFlagFilename(name, "json")
}

func addConfigFlag(command *cobra.Command, path *string) {
	command.Flags().VarP(pathFlag{path}, "config", "c", "Pulumi's policy-pack config `file`, of either version")
	_ = command.MarkFlagFilename("config", "json")
}

func explainFlagError(command *cobra.Command, err error) error {
	// The flags of a misspelt command are unknown too.
	if command.HasSubCommands() && command.Flags().NArg() > 0 {
		return unknownCommand(command, command.Flags().Args())
	}
	return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
}
