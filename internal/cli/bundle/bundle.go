// Package bundle writes a policy pack that holds built binaries, in the form that `pulumi policy publish` takes.
package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const manifestName = "PulumiPolicy.yaml"

// Write makes dir a bundle of the binaries. The folder must be new, empty, or a bundle for the same runtime.
func Write(dir string, runtime Runtime, binaries []Binary) error {
	if err := makeRoom(dir, runtime); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o755); err != nil {
		return err
	}
	// The manifest goes first, so that a second try may replace what a failed one left.
	if err := os.WriteFile(filepath.Join(dir, manifestName), []byte(runtime.manifest()), 0o644); err != nil {
		return err
	}
	for name, text := range runtime.launcher(binaries) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	for _, binary := range binaries {
		if err := os.WriteFile(filepath.Join(dir, binary.fileName()), binary.content, 0o755); err != nil {
			return err
		}
	}
	return nil
}

// makeRoom removes an earlier bundle's binaries, so that no platform is left with an old build.
func makeRoom(dir string, runtime Runtime) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || len(entries) == 0:
		return err
	}
	if manifest, _ := os.ReadFile(filepath.Join(dir, manifestName)); string(manifest) != runtime.manifest() {
		return fmt.Errorf("%s is not empty, and is not a bundle for %s; name a new folder", dir, runtime)
	}
	for _, pattern := range []string{"bin/*-*", "embed_*_*.go"} {
		stale, _ := fs.Glob(os.DirFS(dir), pattern) // It fails only for a malformed pattern.
		for _, name := range stale {
			if err := os.Remove(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
