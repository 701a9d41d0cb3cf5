package bundle

import (
	_ "embed" // for the launchers
	"fmt"
	"strings"
)

// Runtime is the language host that starts a bundle's launcher. Pulumi has none for a bare executable.
type Runtime string

// The runtimes.
const (
	Node Runtime = "nodejs"
	Go   Runtime = "go"
)

var (
	//go:embed nodelauncher/index.js
	nodeLauncher string
	//go:embed golauncher/main.go
	goLauncher string
)

// packageJSON has a name and a version only because `npm pack` wants them.
const packageJSON = `{
  "name": "policy-pack-bundle",
  "version": "0.0.0",
  "private": true,
  "main": "index.js",
  "files": ["PulumiPolicy.yaml", "index.js", "bin", "licenses"],
  "dependencies": {
    "@pulumi/pulumi": "^3.0.0"
  }
}
`

// embedFile is compiled only for its own platform, which the go command reads from the file's name.
const embedFile = `package main

import _ "embed"

//go:embed %s
var embedded []byte

func init() { binary = embedded }
`

// manifest leaves the version out, since one there would hide the binary's own.
func (r Runtime) manifest() string {
	const header = "# Written by the pack's bundle command. The binaries give the pack's name and version.\n"
	if r == Go {
		return header + "runtime: go\n"
	}
	return header + "runtime:\n  name: nodejs\n  options:\n    typescript: false\n"
}

// launcher maps the name of each of the launcher's files to its text.
func (r Runtime) launcher(binaries []Binary) map[string]string {
	if r == Node {
		return map[string]string{"index.js": nodeLauncher, "package.json": packageJSON}
	}
	files := map[string]string{
		"main.go":      goLauncher,
		"go.mod":       "module policy-pack-bundle\n\ngo 1.18\n",
		"platforms.go": fmt.Sprintf("package main\n\nfunc init() { platforms = %q }\n", Platforms(binaries)),
	}
	for _, binary := range binaries {
		files["embed_"+binary.OS+"_"+binary.Arch+".go"] = fmt.Sprintf(embedFile, binary.fileName())
	}
	return files
}

// Platforms lists the binaries' platforms, for a message.
func Platforms(binaries []Binary) string {
	var names []string
	for _, binary := range binaries {
		names = append(names, binary.Platform())
	}
	return strings.Join(names, ", ")
}
