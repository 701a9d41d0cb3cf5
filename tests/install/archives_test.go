//go:build install

package install_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

const (
	releaseVersion = "9.8.7"
	platform       = runtime.GOOS + "-" + runtime.GOARCH
)

func TestArchives(t *testing.T) {
	env := rig.New(t)
	clone, dist := repository(t, env), filepath.Join(t.TempDir(), "dist")
	env.MustRun(clone, "make", "archives", "VERSION="+releaseVersion, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	check(t, os.Rename(filepath.Join(clone, "dist"), dist))
	check(t, os.RemoveAll(clone))

	var checksums strings.Builder
	for _, archive := range []struct {
		name string
		test func(t *testing.T, path string)
	}{
		{"plumbline-" + releaseVersion + "-" + platform, testBinaryArchive},
		{"plumbline-pack-" + releaseVersion, testBundleArchive},
		{"pulumi-resource-plumbline-v" + releaseVersion + "-" + platform, testProviderArchive},
	} {
		path := filepath.Join(dist, archive.name+".tar.gz")
		content, err := os.ReadFile(path)
		check(t, err)
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), filepath.Base(path))
		t.Run(archive.name, func(t *testing.T) { archive.test(t, path) })
	}
	if got, err := os.ReadFile(filepath.Join(dist, "checksums.txt")); err != nil || string(got) != checksums.String() {
		t.Errorf("got the checksums %q and the error %v, want %q", got, err, &checksums)
	}
}

// unpack returns the archive's one folder.
func unpack(t *testing.T, env *rig.Env, archive string) string {
	t.Helper()
	target := t.TempDir()
	env.MustRun(target, "tar", "-xzf", archive)
	return filepath.Join(target, strings.TrimSuffix(filepath.Base(archive), ".tar.gz"))
}

func checkFiles(t *testing.T, dir string, more ...string) {
	t.Helper()
	for _, file := range append(more, "LICENSE", "third-party/github.com/pulumi/pulumi/sdk/v3/LICENSE") {
		_, err := os.Stat(filepath.Join(dir, file))
		check(t, err)
	}
}

func testBinaryArchive(t *testing.T, archive string) {
	env := rig.New(t)
	dir := unpack(t, env, archive)
	checkFiles(t, dir, "README.md", "docs/install.md")
	checkBinary(t, env, filepath.Join(dir, "plumbline"), releaseVersion)
}

// tests/cloud publishes and runs bundles. This one has to be the same, with the release's binary.
func testBundleArchive(t *testing.T, archive string) {
	env := rig.New(t)
	dir, again := unpack(t, env, archive), t.TempDir()
	checkFiles(t, filepath.Join(dir, "licenses"))
	binary := filepath.Join(dir, "bin", platform)
	if got := env.MustRun(dir, binary, "--version"); !strings.Contains(got, releaseVersion) {
		t.Errorf("--version printed %q", got)
	}
	env.MustRun(dir, binary, "bundle", again)
	env.MustRun(dir, "diff", "--recursive", "--exclude=licenses", dir, again)
}

func testProviderArchive(t *testing.T, archive string) {
	env := rig.New(t)
	env.MustRun(env.Home, rig.Pulumi(t), "plugin", "install", "resource", "plumbline", releaseVersion, "--file", archive)
	checkFiles(t, filepath.Join(env.Home, "plugins", "resource-plumbline-v"+releaseVersion))
	schema := env.MustRun(env.Home, rig.Pulumi(t), "package", "get-schema", "plumbline@"+releaseVersion)
	for _, want := range []string{`"version": "` + releaseVersion + `"`, "plumbline:userdata:al2023"} {
		if !strings.Contains(schema, want) {
			t.Errorf("the installed provider's schema lacks %s", want)
		}
	}
}
