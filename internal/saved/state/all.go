package state

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-iac/plumbline/check"
)

// Inputs are the files of one run.
type Inputs struct {
	Files    []File
	Stdin    io.Reader
	Metadata Metadata
	// Progress, if set, is told how many files are done. It is not called concurrently.
	Progress func(done, total int)
	// Prepare, if set, gets some of saved state's resources before their file ends, and may read only their type, URN
	// and inputs. It is for work that checks keep on the resource.
	Prepare func(*check.Resource)
}

// Failure is a file that gave no stack, and why.
type Failure struct {
	File string
	Err  error
}

// Unread lists the files that were not judged in full.
type Unread struct {
	// Failed could not be read, or are previews that failed. Skipped were found in a folder and are not state.
	Failed, Skipped []Failure
}

var errFailedPreview = errors.New("it is a preview that failed, so the resources that it did not reach were not judged")

// read calls each for every stack in the file, and even for as much of one as a failed preview holds.
func (in Inputs) read(file File, each func(*Stack)) error {
	saved, err := backendTags(file.Path)
	if err != nil {
		return err
	}
	var failed error
	err = file.Read(in.Stdin, in.Prepare, func(stack *Stack) {
		in.Metadata.describe(stack, saved)
		if stack.Failed {
			failed = errFailedPreview
		}
		each(stack)
	})
	return cmp.Or(err, failed)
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
			errs[i] = inputs.read(file, func(stack *Stack) { results[i] = append(results[i], judge(file.Path, stack)) })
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
