package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Path joins its arguments to the root of the repository.
func Path(elements ...string) string {
	return filepath.Join(root, filepath.Join(elements...))
}

// root is found at start-up, before a test can change the working directory.
var root = findRoot()

func findRoot() string {
	dir, _ := filepath.Abs(".")
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "tests", "rig")); err == nil {
			break
		}
	}
	return dir
}

// toolPath is a place for what the rig builds. It outlives a run, which lets the go command skip a link that is not needed.
func toolPath(elements ...string) string {
	return filepath.Join(Path(".tools", "rig"), filepath.Join(elements...))
}

// Pulumi is the path of the CLI: $RIG_PULUMI, or else bin/pulumi.
func Pulumi(t T) string {
	t.Helper()
	if path := os.Getenv("RIG_PULUMI"); path != "" {
		return path
	}
	path := Path("bin", "pulumi")
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("rig: %v; run `make tools` first", err)
	}
	return path
}

// Plumbline is the path of the product's binary, built from the work tree.
func Plumbline(t T) string {
	t.Helper()
	return build(t, ".", "plumbline")
}

// Build compiles the main package in a folder, given from the root of the
// repository, once for each process. The binary has the folder's name, and is
// alone in its own folder.
func Build(t T, folder string) string {
	t.Helper()
	return build(t, folder, filepath.Base(folder))
}

// builds maps a folder to the func() error that compiles it once.
var builds sync.Map

func build(t T, folder, name string) string {
	t.Helper()
	binary := toolPath("bin", folder, name)
	once, _ := builds.LoadOrStore(folder, sync.OnceValue(func() error { return compile(t, Path(folder), binary) }))
	if run, ok := once.(func() error); ok {
		must(t, run())
	}
	return binary
}

func compile(t T, dir, binary string) error {
	if err := os.MkdirAll(filepath.Dir(binary), 0o750); err != nil {
		return err
	}
	// Test packages are separate processes, and start together.
	unlock, err := lockedfile.MutexAt(binary + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()
	cmd := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, ".")
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", dir, err, out)
	}
	return nil
}
