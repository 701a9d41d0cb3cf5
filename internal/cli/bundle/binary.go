package bundle

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
)

const modulePath = "github.com/plumbline-iac/plumbline"

// Binary is a build of a pack for one platform.
type Binary struct {
	Path, OS, Arch string
	// NeedsLibc marks a Linux build with cgo, which does not start where the C library is another or older.
	NeedsLibc bool

	program string
	content []byte
}

// Platform is the binary's name in a bundle, such as linux-amd64.
func (b Binary) Platform() string { return b.OS + "-" + b.Arch }

func (b Binary) fileName() string {
	if b.OS == "windows" {
		return "bin/" + b.Platform() + ".exe"
	}
	return "bin/" + b.Platform()
}

// ReadBinaries reads builds of one pack, each for a platform of its own. A file's name says nothing: the go command
// records the platform inside it.
func ReadBinaries(paths []string) ([]Binary, error) {
	var binaries []Binary
	for _, path := range paths {
		binary, err := readBinary(path)
		if err != nil {
			return nil, err
		}
		for _, other := range binaries {
			if other.program != binary.program {
				return nil, fmt.Errorf("%s is a build of %s, and %s of %s; a bundle holds one pack", other.Path, other.program, path, binary.program)
			}
			if other.Platform() == binary.Platform() {
				return nil, fmt.Errorf("%s and %s are both for %s; give one binary for each platform", other.Path, path, binary.Platform())
			}
		}
		binaries = append(binaries, binary)
	}
	return binaries, nil
}

func readBinary(path string) (Binary, error) {
	if stat, err := os.Stat(path); err == nil && !stat.Mode().IsRegular() {
		return Binary{}, errors.New(path + " is not a file; name each binary")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return Binary{}, err
	}
	info, err := buildinfo.Read(bytes.NewReader(content))
	if err != nil {
		return Binary{}, errors.New(path + " is not a Go program; if it is an archive, unpack it and name the binary")
	}
	isPlumbline := func(module *debug.Module) bool { return module.Path == modulePath }
	if !isPlumbline(&info.Main) && !slices.ContainsFunc(info.Deps, isPlumbline) || info.Path == modulePath+"/cmd/pulumi-resource-plumbline" {
		return Binary{}, fmt.Errorf("%s is a build of %s, which is not a pack made with policies.Serve", path, info.Path)
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	return Binary{
		Path: path, OS: settings["GOOS"], Arch: settings["GOARCH"],
		NeedsLibc: settings["GOOS"] == "linux" && settings["CGO_ENABLED"] == "1",
		program:   info.Path, content: content,
	}, nil
}
