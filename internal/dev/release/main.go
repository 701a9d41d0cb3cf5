// Command release builds the release archives and their checksums. Run it with
// `make dist`, from the root of the repository.
//
//	release -version 1.2.3 -out dist [os/arch ...]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var allPlatforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	version := flag.String("version", "0.0.0-dev", "the release's version")
	out := flag.String("out", "dist", "the folder to write to")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	if err := release(*version, *out, platforms); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, platform := range platforms {
		goos, goarch, ok := strings.Cut(platform, "/")
		if !ok {
			return fmt.Errorf("the platform %q is not of the form linux/amd64", platform)
		}
		name, archive, err := target{version, goos, goarch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), []byte(checksums.String()), 0o644)
}

type target struct{ version, goos, goarch string }

func (t target) archive() (name string, content []byte, err error) {
	folder := fmt.Sprintf("plumbline-%s-%s-%s", t.version, t.goos, t.goarch)
	binary, extension, pack := "plumbline", ".tar.gz", packTar
	if t.goos == "windows" {
		binary, extension, pack = "plumbline.exe", ".zip", packZip
	}
	scratch, err := os.MkdirTemp("", "plumbline-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, binary)
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+t.version, "-o", built, "."); err != nil {
		return "", nil, err
	}
	files, err := t.documents()
	if err != nil {
		return "", nil, err
	}
	content, err = pack(folder, append(files, file{name: binary, source: built, mode: 0o755}))
	return folder + extension, content, err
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
