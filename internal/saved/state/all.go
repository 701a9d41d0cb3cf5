package state

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Inputs are the files of one run.
type Inputs struct {
	Files []File
	Stdin io.Reader
	// Progress, if set, is told how many files are done. It is not called concurrently.
	Progress func(done, total int)
}

// Failure is a file that gave no stack, and why.
type Failure struct {
	File string
	Err  error
}

// Unread lists the files that gave no stack.
type Unread struct {
	// Failed could not be read. Skipped were found in a folder and are JSON of some other kind.
	Failed, Skipped []Failure
}

// Map reads the files in parallel and returns judge's result for each stack, in the files' order. A stack is let go
// once it is judged, so memory follows the largest files and not their number.
func Map[T any](inputs Inputs, judge func(file string, stack *Stack) T) ([]T, Unread) {
	results, errs := make([][]T, len(inputs.Files)), make([]error, len(inputs.Files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var mutex sync.Mutex
	var done int
	for i, file := range inputs.Files {
		group.Go(func() error {
			errs[i] = file.Read(inputs.Stdin, func(stack *Stack) { results[i] = append(results[i], judge(file.Path, stack)) })
			mutex.Lock()
			defer mutex.Unlock()
			if done++; inputs.Progress != nil {
				inputs.Progress(done, len(inputs.Files))
			}
			return nil
		})
	}
	_ = group.Wait()
	all := slices.Concat(results...)
	var unread Unread
	for i, file := range inputs.Files {
		// A run that found no stack at all has failed, whatever the files were.
		if file.Found && errors.Is(errs[i], ErrNotState) && len(all) > 0 {
			unread.Skipped = append(unread.Skipped, Failure{file.Path, errs[i]})
		} else if errs[i] != nil {
			unread.Failed = append(unread.Failed, Failure{file.Path, errs[i]})
		}
	}
	return all, unread
}
