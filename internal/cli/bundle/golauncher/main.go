// Command golauncher starts the policy pack's binary for this platform. It is written by the pack's `bundle` command,
// and needs only the standard library of Go 1.18.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// The files beside this one set these. The binary is embedded because Pulumi runs the launcher from a temporary file,
// in the user's folder, so it cannot find the pack's.
var (
	binary    []byte
	platforms string
)

func main() {
	err := run()
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(2)
	}
}

func run() error {
	if len(binary) == 0 {
		return fmt.Errorf("this policy pack has no binary for %s-%s, only for %s; publish a bundle that has one",
			runtime.GOOS, runtime.GOARCH, platforms)
	}
	folder, err := os.MkdirTemp("", "policy-pack-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	// Windows needs the extension, and the others ignore it.
	path := filepath.Join(folder, "policy-pack.exe")
	if err := os.WriteFile(path, binary, 0o700); err != nil {
		return err
	}
	pack := exec.Command(path, os.Args[1:]...)
	pack.Stdout, pack.Stderr = tidyingStdout{folder}, os.Stderr
	return pack.Run()
}

// tidyingStdout removes the binary once it runs and prints its port, because Pulumi may kill the launcher.
type tidyingStdout struct{ folder string }

func (t tidyingStdout) Write(text []byte) (int, error) {
	_ = os.RemoveAll(t.folder) // Windows keeps a running program's file.
	return os.Stdout.Write(text)
}
