package bundle

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func script(goos, goarch, body string) Binary {
	return Binary{OS: goos, Arch: goarch, content: []byte("#!/bin/sh\n" + body + "\n")}
}

func TestReadBinaries(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	binaries, err := ReadBinaries([]string{self})
	must(t, err)
	if got, want := Platforms(binaries), runtime.GOOS+"-"+runtime.GOARCH; got != want {
		t.Errorf("got the platform %s, want %s", got, want)
	}

	goCommand, err := exec.LookPath("go")
	must(t, err)
	for want, paths := range map[string][]string{
		"are both for":       {self, self},
		"not a Go program":   {"bundle.go"},
		"is not a file":      {t.TempDir()},
		"missing":            {"missing"},
		"is not a pack made": {goCommand},
	} {
		if _, err := ReadBinaries(paths); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got the error %v, want %q", paths, err, want)
		}
	}
}

func TestASecondBundleLeavesNoOldBinary(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "pack [1]")
	must(t, Write(dir, Go, []Binary{script("linux", "arm64", ""), script("darwin", "arm64", "")}))
	must(t, Write(dir, Go, []Binary{script("windows", "amd64", "")}))
	binaries, _ := fs.Glob(os.DirFS(dir), "bin/*")
	embeds, _ := fs.Glob(os.DirFS(dir), "embed*")
	if got, want := slices.Concat(binaries, embeds), []string{"bin/windows-amd64.exe", "embed_windows_amd64.go"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOtherFoldersAreLeftAlone(t *testing.T) {
	binaries := []Binary{script("linux", "amd64", "")}
	ownPack, otherRuntime := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(ownPack, manifestName), []byte("runtime: go\n"), 0o600))
	must(t, Write(otherRuntime, Node, binaries))
	for _, dir := range []string{ownPack, otherRuntime} {
		if err := Write(dir, Go, binaries); err == nil || !strings.Contains(err.Error(), "is not empty") {
			t.Errorf("got the error %v", err)
		}
		if _, err := os.Stat(filepath.Join(dir, "main.go")); err == nil {
			t.Error("the refused folder was written to")
		}
	}
}

func TestTheGoLauncher(t *testing.T) {
	elsewhere := []Binary{script("plan9", "arm", ""), script("windows", "386", "")}
	for _, test := range []struct {
		binaries []Binary
		want     string
		status   int
	}{
		{append(elsewhere, script(runtime.GOOS, runtime.GOARCH, `echo "got $*"; exit 7`)), "got -v=3 127.0.0.1:1", 7},
		{elsewhere, "no binary for " + runtime.GOOS + "-" + runtime.GOARCH + ", only for plan9-arm, windows-386", 2},
	} {
		dir, scratch := t.TempDir(), t.TempDir()
		must(t, Write(dir, Go, test.binaries))
		build := exec.Command("go", "build", "-C", dir, "-o", "launcher")
		build.Env = append(os.Environ(), "GOPROXY=off")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		launcher := exec.Command(filepath.Join(dir, "launcher"), "-v=3", "127.0.0.1:1")
		launcher.Env = append(os.Environ(), "TMPDIR="+scratch)
		out, _ := launcher.CombinedOutput()
		if status := launcher.ProcessState.ExitCode(); status != test.status || !strings.Contains(string(out), test.want) {
			t.Errorf("got status %d and %q, want %d and %q", status, out, test.status, test.want)
		}
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("the launcher left %v", left)
		}
	}
}
