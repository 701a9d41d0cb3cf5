package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/cli/bundle"
)

func (a *app) bundleCommand() *cobra.Command {
	runtime := bundle.Node
	command := &cobra.Command{
		Use:   "bundle DIR [BINARY...]",
		Short: "Write a folder for pulumi policy publish that holds built binaries",
		Long: `Write a policy pack that holds built binaries and a launcher, so that runners compile nothing.

Give one build of the pack for each platform that runs Pulumi. With none, the bundle holds this program.
With --runtime nodejs a runner needs Node and npm, as for Pulumi's own packs. With --runtime go it needs Go,
but no module proxy.`,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errors.New("name the folder to write; see " + command.CommandPath() + " --help")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return a.writeBundle(args[0], runtime, args[1:]) },
	}
	addChoice(command, &runtime, "runtime", "the Pulumi language host that starts the binary", bundle.Node, bundle.Go)
	return command
}

func (a *app) writeBundle(dir string, runtime bundle.Runtime, paths []string) error {
	if len(paths) == 0 {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		paths = []string{self}
	}
	binaries, err := bundle.ReadBinaries(paths)
	if err != nil {
		return err
	}
	if err := bundle.Write(dir, runtime, binaries); err != nil {
		return err
	}
	if len(binaries) == 1 {
		a.say("note", "the bundle runs only on "+binaries[0].Platform()+", and fails every update elsewhere; name a binary for each platform in use")
	}
	for _, binary := range binaries {
		if binary.NeedsLibc {
			a.say("note", binary.Path+" needs the C library that it was built with; build it with CGO_ENABLED=0 to run on any Linux")
		}
	}
	publish := "pulumi policy publish"
	if runtime == bundle.Node {
		publish = "npm install && " + publish
	}
	_, err = fmt.Fprintf(a.stdout, "Wrote %s for %s. To publish it, run there:\n  %s\n", printable.Line(dir), bundle.Platforms(binaries), publish)
	return err
}
