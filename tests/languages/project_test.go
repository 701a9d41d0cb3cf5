//go:build languages

// Package languages_test deploys TypeScript and Python programs on the real engine, with the built packages installed
// outside the checkout. Run it with `make test-languages`.
package languages_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

// builtPackage is the one file of `make packages` that matches.
func builtPackage(t *testing.T, pattern string) string {
	t.Helper()
	found, _ := filepath.Glob(rig.Path("sdk", "build", pattern))
	if len(found) != 1 {
		t.Fatalf("found %v for %s; run `make packages`", found, pattern)
	}
	return found[0]
}

// project is a copy of a program, with its dependencies.
type project struct {
	*rig.Env
	dir string
}

func copyProject(t *testing.T, folder string) project {
	t.Helper()
	p := project{rig.New(t), t.TempDir()}
	check(t, os.CopyFS(p.dir, os.DirFS(rig.Path(folder))))
	p.UsePlugin(rig.Build(t, "cmd/pulumi-resource-plumbline"))
	return p
}

func nodeProject(t *testing.T, folder string) project {
	t.Helper()
	p := copyProject(t, folder)
	p.UseNode()
	// Only the tarball is installed. The rest are links to what tests/node and sdk have.
	check(t, os.WriteFile(filepath.Join(p.dir, "package.json"), []byte(`{"main": "index.ts"}`), 0o600))
	p.MustRun(p.dir, "npm", "install", "--offline", "--legacy-peer-deps", "--no-audit", builtPackage(t, "*.tgz"))
	p.LinkNodeModules(p.dir, "@pulumi/pulumi", "@pulumi/aws")
	check(t, os.Symlink(rig.Path("sdk", "node_modules", "typescript"), filepath.Join(p.dir, "node_modules", "typescript")))
	p.MustRun(p.dir, "node", "node_modules/typescript/bin/tsc", "--noEmit")
	p.Setenv("PULUMI_NODEJS_TRANSPILE_ONLY", "true")
	return p
}

func pythonProject(t *testing.T, folder string) project {
	t.Helper()
	p := copyProject(t, folder)
	tools, venv := rig.Path(".tools", "python", "bin"), t.TempDir()
	python := filepath.Join(venv, "bin", "python")
	p.MustRun(venv, filepath.Join(tools, "python"), "-m", "venv", "--system-site-packages", "--without-pip", venv)
	p.MustRun(venv, python, "-m", "pip", "install", "--no-deps", "--no-index", builtPackage(t, "*.whl"))
	p.UsePlugin(filepath.Join(tools, "pulumi-language-python"))
	p.Setenv("PULUMI_PYTHON_CMD", python)
	p.Setenv("PYTHONPATH", rig.Path("tests", "standin", "python"))
	p.Setenv("PYTHONPYCACHEPREFIX", rig.Path(".tools", "python", "cache"))
	return p
}
