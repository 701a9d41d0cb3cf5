package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// target is a release's platform.
type target struct {
	release
	goos, goarch string
}

// program is a binary, with the licences of all that it contains.
type program struct {
	binary   file
	licences []file
}

func (p program) files() []file { return append(slices.Clone(p.licences), p.binary) }

func (t target) platform() string { return t.goos + "-" + t.goarch }

func (t target) build(mainPackage, name string) (program, error) {
	if t.goos == "windows" {
		name += ".exe"
	}
	built := filepath.Join(t.scratch, t.platform(), name)
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+t.version, "-o", built, mainPackage); err != nil {
		return program{}, err
	}
	licences, err := t.licences(mainPackage)
	return program{file{name, built, 0o755}, licences}, err
}

func (t target) writePackArchive(pack program) error {
	manual, err := filesIn(".", "docs")
	if err != nil {
		return err
	}
	files := slices.Concat(pack.files(), manual, []file{{"README.md", "README.md", 0o644}})
	folder := "plumbline-" + t.version + "-" + t.platform()
	if t.goos == "windows" {
		return t.writeArchive(folder+".zip", folder, packZip, files)
	}
	return t.writeArchive(folder+".tar.gz", folder, packTar, files)
}

// writeProviderArchive uses the name and the flat tar file that `pulumi plugin install` expects on every platform.
func (t target) writeProviderArchive() error {
	const name = "pulumi-resource-plumbline"
	provider, err := t.build("./cmd/"+name, name)
	if err != nil {
		return err
	}
	return t.writeArchive(name+"-v"+t.version+"-"+t.platform()+".tar.gz", "", packTar, provider.files())
}

func (t target) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch, "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return string(out), nil
}
