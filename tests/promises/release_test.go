//go:build promises

// Package promises_test holds the work tree to what was released: its API, its examples and the files that it wrote.
// It reads the release from git's history. Run it with `make test-promises`.
package promises_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

const (
	releasedCommit = "82defc5"
	module         = "github.com/plumbline-iac/plumbline"
	// The folder is the same on each run, so that the build cache serves it.
	released = ".tools/released"
)

func TestMain(m *testing.M) {
	if err := unpackRelease(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func unpackRelease() error {
	archive, err := exec.Command("git", "-C", rig.Path(), "archive", "--format=zip", releasedCommit).Output()
	if err != nil {
		return fmt.Errorf("these tests need commit %s, and git did not give it (%w): run them in a clone, "+
			"after `git fetch --unshallow` if it is shallow", releasedCommit, err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err == nil {
		err = os.RemoveAll(rig.Path(released))
	}
	if err != nil {
		return err
	}
	return os.CopyFS(rig.Path(released), files)
}

func goCommand(t *testing.T, folder string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = rig.Path(filepath.FromSlash(folder))
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go %v in %s: %v\n%s", args, folder, err, out)
	}
}
