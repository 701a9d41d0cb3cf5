package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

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

// stateInputs lists the files that args name, less the config file, which often lies beside them.
func (a *app) stateInputs(args []string, configPath string) (state.Inputs, error) {
	files := state.Files(args)
	if config, err := os.Stat(configPath); err == nil {
		files = slices.DeleteFunc(files, func(file state.File) bool {
			info, err := os.Stat(file.Path)
			return err == nil && os.SameFile(info, config)
		})
	}
	if len(files) == 0 {
		return state.Inputs{}, errors.New("the only file named is the config file; name a stack export, a checkpoint or a preview too")
	}
	if slices.ContainsFunc(files, isLarge) && os.Getenv("GOGC") == "" {
		// The default lets the heap reach twice a stack's size. This takes a sixth off the peak, for a tenth more time.
		debug.SetGCPercent(70)
	}
	return state.Inputs{Files: files, Stdin: a.stdin, Progress: a.progress()}, nil
}

func isLarge(file state.File) bool {
	info, err := os.Stat(file.Path)
	return err == nil && info.Size() > 64<<20
}
