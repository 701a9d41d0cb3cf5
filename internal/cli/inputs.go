package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// loadConfig returns the pack's defaults when path is empty.
func (a *app) loadConfig(path string) (*packconfig.File, error) {
	if path == "" {
		return &packconfig.File{}, nil
	}
	config, err := packconfig.Load(path)
	if err != nil {
		return nil, err
	}
	for _, warning := range config.Warnings {
		a.say("warning", path+": "+warning)
	}
	return config, nil
}

// inConfig puts the file's name before each of the errors that configuring a pack gives.
func inConfig(path string, err error) error {
	if path == "" {
		return err
	}
	return fmt.Errorf("%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "\n"+path+": "))
}

// stackFlags say what saved state does not hold about its stacks.
type stackFlags struct {
	organization, tagsFile string
	tags                   []string
}

// addStackFlags adds the flags from which stateInputs fills each stack's organization and tags.
func (a *app) addStackFlags(command *cobra.Command) {
	command.Flags().StringVar(&a.stacks.organization, "organization", "", "the `name` that ${organization} stands for")
	command.Flags().StringArrayVar(&a.stacks.tags, "stack-tag", nil, "a tag of every stack, `KEY=VALUE`; may be repeated")
	addPathFlag(command, &a.stacks.tagsFile, "stack-tags", "a JSON `file` of each stack's tags: {\"project/stack\": {\"KEY\": \"VALUE\"}}")
}

func (f stackFlags) metadata() (state.Metadata, error) {
	metadata := state.Metadata{Organization: f.organization, Tags: map[string]string{}}
	for _, tag := range f.tags {
		key, value, found := strings.Cut(tag, "=")
		if !found {
			return metadata, fmt.Errorf("--stack-tag takes KEY=VALUE, not %q", tag)
		}
		metadata.Tags[key] = value
	}
	if f.tagsFile == "" {
		return metadata, nil
	}
	var err error
	if metadata.Stacks, err = state.ReadStackTags(f.tagsFile); err != nil {
		return metadata, fmt.Errorf("--stack-tags %s: %w", f.tagsFile, err)
	}
	return metadata, nil
}

// stateInputs lists the files that args name, less the run's own, which often lie beside them: the config files, the
// stacks' tags, and the report that the shell has just created.
func (a *app) stateInputs(args []string, configPaths ...string) (state.Inputs, error) {
	metadata, err := a.stacks.metadata()
	if err != nil {
		return state.Inputs{}, err
	}
	own := a.ownFiles(append([]string{a.stacks.tagsFile}, configPaths...))
	files := slices.DeleteFunc(state.Files(args), func(file state.File) bool {
		info, err := os.Stat(file.Path)
		return err == nil && slices.ContainsFunc(own, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
	})
	if len(files) == 0 {
		return state.Inputs{}, errors.New("the only file named is the config file or the report; name a stack export, a checkpoint or a preview too")
	}
	tuneCollector(files)
	return state.Inputs{Files: files, Stdin: a.stdin, Metadata: metadata, Progress: a.progress()}, nil
}

func (a *app) ownFiles(paths []string) []fs.FileInfo {
	var own []fs.FileInfo
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			own = append(own, info)
		}
	}
	for _, stream := range []io.Writer{a.stdout, a.stderr} {
		if file, isFile := stream.(*os.File); isFile {
			if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
				own = append(own, info)
			}
		}
	}
	return own
}
