// Command release builds the release's archives, and the checksums of all its files. Run it with `make dist` or
// `make pack`, from the root of the repository.
//
//	release -version 1.2.3 -out dist [-pack-only] [os/arch ...]
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

var allPlatforms = []string{"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64"}

type release struct {
	version, out string
	packOnly     bool
	// scratch holds the binaries.
	scratch string
}

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "0.0.0-dev", "the release's version")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	flag.BoolVar(&r.packOnly, "pack-only", false, "write only the bundle")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	if err := r.write(platforms); err != nil {
		log.Fatal(err)
	}
}

func (r release) write(platforms []string) (err error) {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "plumbline-release-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	var packs []program
	for _, platform := range platforms {
		pack, err := r.writePlatform(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		packs = append(packs, pack)
	}
	if err := r.writeBundle(packs); err != nil {
		return err
	}
	return r.writeChecksums()
}

// writePlatform writes one platform's archives, and returns its build of the pack.
func (r release) writePlatform(platform string) (program, error) {
	goos, goarch, ok := strings.Cut(platform, "/")
	if !ok {
		return program{}, fmt.Errorf("a platform has the form %s", allPlatforms[0])
	}
	t := target{r, goos, goarch}
	pack, err := t.build(".", "plumbline")
	if err != nil || r.packOnly {
		return pack, err
	}
	if err := t.writePackArchive(pack); err != nil {
		return pack, err
	}
	return pack, t.writeProviderArchive()
}

func (r release) writeArchive(name, folder string, pack packer, files []file) error {
	content, err := pack(folder, files)
	if err != nil {
		return err
	}
	path := filepath.Join(r.out, name)
	fmt.Println(path)
	return os.WriteFile(path, content, 0o644)
}

// writeChecksums also covers the npm tarball and the wheel, which `make dist` builds first.
func (r release) writeChecksums() error {
	out := os.DirFS(r.out)
	names, err := fs.Glob(out, "*plumbline*")
	if err != nil {
		return err
	}
	var checksums strings.Builder
	for _, name := range names {
		content, err := fs.ReadFile(out, name)
		if err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), []byte(checksums.String()), 0o644)
}
