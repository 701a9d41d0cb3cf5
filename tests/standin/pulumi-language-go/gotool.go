package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/rogpeppe/go-internal/lockedfile"
)

func goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

// compile builds the program in dir. The real host links it afresh on every
// run, which takes seconds; here a program under $STANDIN_SOURCE_ROOT keeps its
// binary in $STANDIN_BINARIES, where the go command finds it up to date.
func compile(ctx context.Context, dir string) (binary string, remove func(), err error) {
	folder, remove, err := outputFolder(dir)
	if err != nil {
		return "", nil, err
	}
	binary = filepath.Join(folder, "program")
	unlock, err := lockedfile.MutexAt(binary + ".lock").Lock()
	if err == nil {
		defer unlock()
		_, err = goCommand(ctx, dir, "build", "-ldflags=-s -w", "-o", binary)
	}
	if err != nil {
		remove()
		return "", nil, err
	}
	return binary, remove, nil
}

func outputFolder(dir string) (folder string, remove func(), err error) {
	if relative, err := filepath.Rel(os.Getenv("STANDIN_SOURCE_ROOT"), dir); err == nil && filepath.IsLocal(relative) {
		folder = filepath.Join(os.Getenv("STANDIN_BINARIES"), relative)
		return folder, func() {}, os.MkdirAll(folder, 0o750)
	}
	folder, err = os.MkdirTemp("", "pulumi-go-")
	return folder, func() { _ = os.RemoveAll(folder) }, err
}

var providerModule = regexp.MustCompile(`^github\.com/pulumi/pulumi-([a-z-]+)/sdk(/v\d+)?$`)

// providerPackages lists the provider SDKs that a program's module requires.
// The engine takes a default provider's version from here.
func providerPackages(ctx context.Context, dir string) ([]*pulumirpc.PackageDependency, error) {
	out, err := goCommand(ctx, dir, "mod", "edit", "-json")
	if err != nil {
		return nil, err
	}
	var module struct {
		Require []struct{ Path, Version string }
	}
	if err := json.Unmarshal(out, &module); err != nil {
		return nil, err
	}
	var packages []*pulumirpc.PackageDependency
	for _, required := range module.Require {
		if match := providerModule.FindStringSubmatch(required.Path); match != nil {
			packages = append(packages, &pulumirpc.PackageDependency{Kind: "resource", Name: match[1], Version: required.Version})
		}
	}
	return packages, nil
}
